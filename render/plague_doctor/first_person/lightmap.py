"""Which tiles the camera can see, and how much firelight falls on each part of the ground."""

import math

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, part
from ....envs.plague_doctor.state import HEIGHT, WIDTH, Tile
from .records import LIGHT_CELLS, LIGHT_HEIGHT, LIGHT_WIDTH, Frame, Light

FAR = 20  # tiles; the fog hides all that is low beyond this
_RAYS = 240
_RAY_SPREAD = 2.9  # radians; wider than the picture, whose corners spread as one looks up or down


@inlined_rule
def tile_index(x: float, y: float) -> int:
    return min(HEIGHT - 1, max(0, int(y))) * WIDTH + min(WIDTH - 1, max(0, int(x)))


@rule
def mark_visible(frame: Frame) -> None:
    """Casts rays until they meet a wall. Marks the tiles on their way, and those beside them."""
    camera, visible = frame.camera, frame.visible
    clear(visible)
    facing = math.atan2(camera.ahead.y, camera.ahead.x)
    see_through = frame.mood.wall_sight + 1 if frame.mood.peephole > 0 else 0.0
    for ray in range(_RAYS):
        angle = facing + _RAY_SPREAD * (ray / (_RAYS - 1) - 0.5)
        east, south = math.cos(angle), math.sin(angle)
        for step in range(-4, 3 * FAR):
            index = tile_index(camera.place.x + east * step / 3, camera.place.y + south * step / 3)
            for near in (index - WIDTH, index - 1, index, index + 1, index + WIDTH):
                visible[min(len(visible) - 1, max(0, near))] = 1
            if frame.tiles[index] == Tile.WALL and step / 3 > see_through:
                break


@rule
def spread_lights(frame: Frame) -> None:
    for cell in frame.light_map:
        cell.fire = cell.source.x = cell.source.y = cell.source.z = 0
    for light in part(frame.lights, 0, frame.light_count):
        eye, ahead = frame.camera.place, frame.camera.ahead
        east, south = light.place.x - eye.x, light.place.y - eye.y
        behind = east * ahead.x + south * ahead.y < -light.radius - 2
        if not behind and math.sqrt(east * east + south * south) < FAR + light.radius:
            _spread(frame, light)


@rule
def _spread(frame: Frame, light: Light) -> None:
    x, y, radius = light.place.x, light.place.y, light.radius
    top, left = max(0, int((y - radius) * LIGHT_CELLS)), max(0, int((x - radius) * LIGHT_CELLS))
    for row in range(top, min(LIGHT_HEIGHT, int((y + radius) * LIGHT_CELLS) + 1)):
        for column in range(left, min(LIGHT_WIDTH, int((x + radius) * LIGHT_CELLS) + 1)):
            to_x, to_y = (column + 0.5) / LIGHT_CELLS, (row + 0.5) / LIGHT_CELLS
            share = math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2) / radius
            if share < 1 and _reaches(frame, x, y, to_x, to_y):
                fire = light.strength * (1 - share * share) ** 2 / (1 + 2.2 * share) + 1e-4
                cell = frame.light_map[row * LIGHT_WIDTH + column]
                cell.fire += fire
                cell.source.x += fire * x
                cell.source.y += fire * y
                cell.source.z += fire * light.place.z


@rule
def _reaches(frame: Frame, x: float, y: float, to_x: float, to_y: float) -> bool:
    """A tree's own tile is lit, since its trunk and branches stand inside that tile."""
    steps, target = int(4 * (abs(to_x - x) + abs(to_y - y))) + 1, tile_index(to_x, to_y)
    dx, dy = (to_x - x) / steps, (to_y - y) / steps
    for step in range(1, steps + 1):
        index = tile_index(x + dx * step, y + dy * step)
        tile = frame.tiles[index]
        if tile == Tile.WALL or (tile == Tile.TREE and index != target):
            return False
    return True


@inlined_rule
def light_at(frame: Frame, x: float, y: float) -> tuple[float, float, float, float, float]:
    """The moonlight and the firelight at a place, then the `source` of `LightCell`."""
    across, down = x * LIGHT_CELLS - 0.5, y * LIGHT_CELLS - 0.5
    column, row = (
        min(LIGHT_WIDTH - 2, max(0, int(across))),
        min(LIGHT_HEIGHT - 2, max(0, int(down))),
    )
    east, south = min(1.0, max(0.0, across - column)), min(1.0, max(0.0, down - row))
    cells, first = frame.light_map, row * LIGHT_WIDTH + column
    a, b = cells[first], cells[first + 1]
    c, d = cells[first + LIGHT_WIDTH], cells[first + LIGHT_WIDTH + 1]
    wd = east * south
    wb, wc, wa = east - wd, south - wd, 1 - east - south + wd
    moon = a.moon * wa + b.moon * wb + c.moon * wc + d.moon * wd
    fire = a.fire * wa + b.fire * wb + c.fire * wc + d.fire * wd
    if fire <= 0:
        return moon, 0.0, 0.0, 0.0, 0.0
    return (
        moon,
        fire,
        a.source.x * wa + b.source.x * wb + c.source.x * wc + d.source.x * wd,
        a.source.y * wa + b.source.y * wb + c.source.y * wc + d.source.y * wd,
        a.source.z * wa + b.source.z * wb + c.source.z * wc + d.source.z * wd,
    )
