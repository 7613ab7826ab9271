"""The ground of the picture: each tile in view, shaded by the player's sight and by firelight."""

from ....core.compile.compiler import rule
from ....core.compile.memory import copy, local_ints, part
from ....core.compile.records import Array
from ....core.observe.painting import Canvas
from ....core.observe.pixel_runs import copy_run, prefetch
from ..config import Rules
from ..rules.geometry import clear_line, within
from ..rules.sight import can_see
from ..state import HEIGHT, TILE, TILE_BITS, WIDTH, Player, Tile, Village
from . import sprites

VIEW = 96  # pixels a side, with the player in the middle
TILE_PIXELS = 8
PIXEL_BITS = TILE_BITS - 3  # a length in the state, shifted by this, is in pixels

_SIDE = VIEW // TILE_PIXELS + 1  # tiles that the view can touch, each way
_RADIUS = _SIDE // 2
_CELLS = _SIDE * _SIDE
_SHADES = sprites.SIGHT_LEVELS * sprites.FIRE_LEVELS
_LINE_BYTES = 3 * TILE_PIXELS
_TILE_BYTES = _LINE_BYTES * TILE_PIXELS


@rule
def to_view(player: Player, x: int, y: int) -> tuple[int, int]:
    """The pixel of a point of the village."""
    return (
        (x >> PIXEL_BITS) - (player.x >> PIXEL_BITS) + VIEW // 2,
        (y >> PIXEL_BITS) - (player.y >> PIXEL_BITS) + VIEW // 2,
    )


@rule
def paint_ground(canvas: Canvas, village: Village, rules: Rules, player: Player) -> None:
    """Every tile is drawn, because the map shows them all. It paints a little past the view."""
    left, top = (player.x >> TILE_BITS) - _RADIUS, (player.y >> TILE_BITS) - _RADIUS
    sight, fire = local_ints(_CELLS), local_ints(_CELLS)
    _mark_sight(village, rules, player, left, top, sight)
    _mark_fire(village, rules, left, top, fire)
    x, y = to_view(player, left * TILE, top * TILE)
    starts = local_ints(_SIDE)
    for row in range(_SIDE):
        first = max(0, min(HEIGHT - 1, top + row)) * WIDTH
        for column in range(_SIDE):
            tile = village.tiles[first + max(0, min(WIDTH - 1, left + column))]
            at = row * _SIDE + column
            shade = sight[at] * sprites.FIRE_LEVELS + fire[at]
            if tile >= Tile.WALL:
                shade = _shade_of_wall(sight, fire, column, row)
            starts[column] = (tile * _SHADES + shade) * _TILE_BYTES
        _copy_tiles(canvas, starts, x, y + row * TILE_PIXELS)


@rule
def _copy_tiles(canvas: Canvas, starts: Array[int], x: int, y: int) -> None:
    """A row of tiles, a line of pixels at a time. It is faster than a `draw_tile` for each.

    What lies left of the picture falls on the panel in the line above, which is painted later.
    """
    ground = part(canvas.tiles, sprites.GROUND_START, len(canvas.tiles) - sprites.GROUND_START)
    for line in range(max(0, -y), min(TILE_PIXELS, VIEW - y)):
        at = 3 * ((y + line) * canvas.width + x)
        if at < 0:  # the first line has none above it
            copy(canvas.pixels, part(ground, starts[0] + line * _LINE_BYTES - at, _LINE_BYTES + at))
        for column in range(int(at < 0), _SIDE):
            target = part(canvas.pixels, at + column * _LINE_BYTES, _LINE_BYTES)
            source = part(ground, starts[column] + line * _LINE_BYTES, _LINE_BYTES)
            copy_run(_LINE_BYTES, target, source)
            prefetch(target, len(canvas.pixels))


@rule
def _shade_of_wall(sight: Array[int], fire: Array[int], column: int, row: int) -> int:
    """Nobody sees the middle of a wall, so it has the shade of the tiles before it."""
    across = max(-1, min(1, _RADIUS - column))
    down = max(-1, min(1, _RADIUS - row)) * _SIDE
    at = row * _SIDE + column
    seen = max(sight[at], sight[at + across], sight[at + down], sight[at + across + down])
    return seen * sprites.FIRE_LEVELS + max(fire[at + across], fire[at + down])


@rule
def _mark_sight(
    village: Village, rules: Rules, player: Player, left: int, top: int, out: Array[int]
) -> None:
    """0 where the player does not see the middle of a tile, 1 near the limit of sight, else 2."""
    box = player.glance
    right = min(WIDTH, left + _SIDE, (box.right >> TILE_BITS) + 1)
    bottom = min(HEIGHT, top + _SIDE, (box.bottom >> TILE_BITS) + 1)
    for row in range(max(0, top, box.top >> TILE_BITS), bottom):
        for column in range(max(0, left, box.left >> TILE_BITS), right):
            x, y = column * TILE + TILE // 2, row * TILE + TILE // 2
            if can_see(village, rules, player, x, y):
                near = within(x - player.x, y - player.y, player.sight - TILE)
                out[(row - top) * _SIDE + column - left] = 1 + near


@rule
def _mark_fire(village: Village, rules: Rules, left: int, top: int, out: Array[int]) -> None:
    """0 where no light falls on the middle of a tile, 1 near the edge of a light, else 2."""
    for item in part(village.items, 0, rules.lights):
        if not item.lit:
            continue
        pool = rules.pools[item.kind]
        last_row = min(HEIGHT - 1, top + _SIDE - 1, item.y + pool >> TILE_BITS)
        last_column = min(WIDTH - 1, left + _SIDE - 1, item.x + pool >> TILE_BITS)
        for row in range(max(0, top, item.y - pool >> TILE_BITS), last_row + 1):
            for column in range(max(0, left, item.x - pool >> TILE_BITS), last_column + 1):
                x, y = column * TILE + TILE // 2, row * TILE + TILE // 2
                dx, dy, at = x - item.x, y - item.y, (row - top) * _SIDE + column - left
                if within(dx, dy, pool) and clear_line(village.tiles, item.x, item.y, x, y):
                    out[at] = max(out[at], 1 + within(dx, dy, pool * 5 // 8))
