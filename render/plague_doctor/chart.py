"""The map that Tab opens."""

from functools import partial

from pygame import FRect, Vector2

from ...envs.plague_doctor.state import Tile
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import EDGE, GOLD, GREEN, INK, MUTED, PANEL, RED, faded, mix
from ..scene import View
from ..widgets import panel
from . import art, tiles
from .reading import figure_of, is_doctor, place_of
from .scenery import Camera, Scenery

_CAMERA = Camera(Vector2(262, 64), 16)
_SHADE = (24, 28, 52)


def draw_map(canvas: Canvas, view: View, scenery: Scenery) -> None:
    sheet = FRect(_CAMERA.origin, Vector2(scenery.width, scenery.height) * _CAMERA.size)
    frame = sheet.inflate(16, 16)
    panel(canvas, frame, PANEL, EDGE)
    canvas.layer(("map", scenery.key), sheet, partial(_paint, scenery))

    def spot(thing: View) -> Vector2:
        return _CAMERA.spot(place_of(view, thing))

    for light in view["map"]["lights"]:
        canvas.sprite(icons.glow, spot(light), 46, GOLD)
        canvas.sprite(art.flame, spot(light), 16)
    for flag in view["map"]["flags"]:
        _plant(canvas, spot(flag), RED)
    for doctor in view["map"]["doctors"]:
        canvas.circle(faded(RED, 0.45), spot(doctor), 19)
        canvas.sprite(art.mask, spot(doctor), 30)
    you = view["you"] and figure_of(view, view["you"]["seat"])
    if you:
        canvas.circle(GREEN, spot(you), 7, rim=2)
        _plant(canvas, spot(you), GREEN)
    _draw_legend(
        canvas, Vector2(frame.right + 6, frame.top), not you or not is_doctor(view, you["seat"])
    )


def _plant(canvas: Canvas, foot: Vector2, colour: tuple[int, ...]) -> None:
    canvas.sprite(icons.flag, foot + Vector2(7, -11), 28, colour)


def _paint(scenery: Scenery, canvas: Canvas) -> None:
    size = _CAMERA.size
    for (x, y), tile in scenery.tiles.items():
        shade = {Tile.WALL: 0.15, Tile.EAVES: 0.75, Tile.DOOR: 0.5}.get(tile, 0.55)
        canvas.box(mix(tiles.COLOURS[tile], _SHADE, shade), (*_CAMERA.spot((x, y)), size, size))
        if tile == Tile.SOIL and (x + y) % 3 == 0:
            canvas.circle((170, 96, 40), _CAMERA.spot((x + 0.5, y + 0.5)), 3)


def _draw_legend(canvas: Canvas, corner: Vector2, tasks: bool) -> None:
    rows = [
        ("You", icons.flag, (GREEN,)),
        *([("Your task", icons.flag, (RED,))] if tasks else []),
        ("A light", art.flame, ()),
        ("Doctor", art.mask, ()),
    ]
    panel(canvas, (*corner, 132, 30 * len(rows) + 44), faded(INK, 0.9))
    for row, (words, painter, arguments) in enumerate(rows):
        y = corner.y + 22 + 30 * row
        canvas.sprite(painter, (corner.x + 22, y), 22, *arguments)
        canvas.text(words, (corner.x + 42, y), fonts.SMALL)
    canvas.text("Tab closes", (corner.x + 12, corner.y + 30 * len(rows) + 24), 12, MUTED)
