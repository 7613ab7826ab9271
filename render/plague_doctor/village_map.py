"""The map of the village."""

from functools import partial

from pygame import FRect, Vector2

from ...envs.plague_doctor.state import Tile
from ...envs.plague_doctor.view import PlaceView, PrivateView, View
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import EDGE, GOLD, GREEN, INK, MUTED, PANEL, RED, faded, mix
from ..widgets import panel
from .controls import KEYS
from .overhead import art, tiles
from .overhead.scenery import Camera, Scenery
from .queries import Pose, flags_of, is_doctor, name_of, place_of

_AREA = FRect(262, 64, 864, 560)
_LARGEST_TILE = 30
_SHADE = (24, 28, 52)


def draw_map(
    canvas: Canvas, view: View, scenery: Scenery, you: PrivateView | None, own: Pose | None
) -> None:
    """`you` is the seat that the camera is on, and `own` its pose."""
    camera, sheet = _fit(scenery)
    frame = sheet.inflate(16, 16)
    panel(canvas, frame, PANEL, EDGE)
    canvas.layer(("map", scenery.key), sheet, partial(_paint, scenery, camera))

    def spot(thing: PlaceView) -> Vector2:
        return camera.spot(place_of(view, thing))

    for light in view["map"]["lights"]:
        canvas.sprite(icons.glow, spot(light), 46, GOLD)
        canvas.sprite(art.flame, spot(light), 16)
    for flag in flags_of(view, you):
        _plant(canvas, spot(flag), RED)
    for doctor in view["map"]["doctors"]:
        canvas.circle(faded(RED, 0.45), spot(doctor), 19)
        canvas.sprite(art.mask, spot(doctor), 30)
    if own:
        here = camera.spot(own.place)
        ahead = [here + Vector2(44, 0).rotate(own.degrees + turn) for turn in range(-40, 41, 20)]
        canvas.polygon(faded(GREEN, 0.3), [here, *ahead])
        canvas.circle(GREEN, here, 7, rim=2)
        _plant(canvas, here, GREEN)
    _draw_legend(canvas, Vector2(_AREA.right + 14, frame.top), view, you)


def _fit(scenery: Scenery) -> tuple[Camera, FRect]:
    """A small village is shown larger, without most of the wood around it."""
    used = scenery.clearing.inflate(2, 2)
    size = min(_LARGEST_TILE, _AREA.width // used.width, _AREA.height // used.height)
    sheet = FRect(_AREA.topleft, Vector2(used.size) * size)
    return Camera(sheet.topleft - Vector2(used.topleft) * size, size), sheet


def _plant(canvas: Canvas, foot: Vector2, colour: tuple[int, ...]) -> None:
    canvas.sprite(icons.flag, foot + Vector2(7, -11), 28, colour)


def _paint(scenery: Scenery, camera: Camera, canvas: Canvas) -> None:
    size = camera.size
    for (x, y), tile in scenery.tiles.items():
        shade = {Tile.WALL: 0.15, Tile.EAVES: 0.75, Tile.DOOR: 0.5}.get(tile, 0.55)
        canvas.box(mix(tiles.COLOURS[tile], _SHADE, shade), (*camera.spot((x, y)), size, size))
        if tile == Tile.SOIL and (x + y) % 3 == 0:
            canvas.circle((170, 96, 40), camera.spot((x + 0.5, y + 0.5)), 3)


def _draw_legend(canvas: Canvas, corner: Vector2, view: View, you: PrivateView | None) -> None:
    own = you is not None and you["seat"] == view["seat"]
    player = "You" if own else you and name_of(view, you["seat"])
    task = "Your task" if own else "Their task" if you else "A task"
    rows = [
        *([(player, icons.flag, (GREEN,))] if player else []),
        *([] if you and is_doctor(view, you["seat"]) else [(task, icons.flag, (RED,))]),
        ("A light", art.flame, ()),
        ("Doctor", art.mask, ()),
    ]
    panel(canvas, (*corner, 132, 30 * len(rows) + 44), faded(INK, 0.9))
    for row, (words, painter, arguments) in enumerate(rows):
        y = corner.y + 22 + 30 * row
        canvas.sprite(painter, (corner.x + 22, y), 22, *arguments)
        canvas.text(words, (corner.x + 42, y), fonts.SMALL, room=86)
    foot = corner.x + 12, corner.y + 30 * len(rows) + 24
    canvas.text(KEYS.fill("{map} closes"), foot, 12, MUTED, room=110)
