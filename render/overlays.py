"""The cards that lie over any game: help, and the result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from . import fonts, icons
from .canvas import HEIGHT, WIDTH, Canvas
from .effects import ease_out
from .palette import EDGE, FAINT, GOLD, INK, MUTED, PANEL, RED, TEXT, faded
from .scene import Result, Scene
from .widgets import Widgets, keycap, panel

MARGIN = 36
ROW = 28


class Choice(NamedTuple):
    """A button under the result."""

    label: str
    on_click: Callable[[], object]
    key: int | None = None


def draw_card(canvas: Canvas, width: float, height: float, shown: float = 1) -> FRect:
    canvas.clear(faded(INK, 0.62 * shown))
    box = FRect(0, 0, width, height).move_to(center=(WIDTH / 2, HEIGHT / 2 + 40 * (1 - shown)))
    panel(canvas, box, PANEL, EDGE)
    return box


def _height(text: str, size: float, room: float) -> float:
    return len(fonts.wrap(text, size, room)) * size * fonts.LEADING if text else 0


def draw_help(canvas: Canvas, scene: Scene, controls: Sequence[tuple[str, str]]) -> None:
    columns = 2 if len(controls) > 8 else 1
    width = 1040 if columns == 2 else 680
    room, rows = width - 2 * MARGIN, -(-len(controls) // columns)
    box = draw_card(canvas, width, 190 + _height(scene.goal, 18, room) + rows * ROW)
    canvas.text(scene.title, (box.centerx, box.top + 52), 36, GOLD, "center")
    top = canvas.paragraph(scene.goal, (box.left + MARGIN, box.top + 90), room, 18, centred=True)
    for column in range(columns):
        part = controls[column * rows : (column + 1) * rows]
        indent = max((fonts.width(keys, fonts.SMALL) for keys, _ in part), default=0) + 12
        x = box.left + MARGIN + column * (room + 16) / columns + indent
        for row, (keys, meaning) in enumerate(part):
            y = top + 38 + row * ROW
            keycap(canvas, keys, (x, y), "midright", fonts.SMALL)
            canvas.text(meaning, (x + 12, y), colour=MUTED, room=room / columns - indent - 20)
    prompt = "Click or press a key to " + ("play" if scene.seats else "go on")
    canvas.text(prompt, (box.centerx, box.bottom - 36), colour=GOLD, anchor="center")


def draw_result(
    canvas: Canvas, ui: Widgets, result: Result, choices: Sequence[Choice], seconds: float
) -> None:
    """`seconds` is how long the card has been up."""
    width = max(560, 2 * MARGIN + 172 * len(choices))
    room = width - 2 * MARGIN
    height = 124 + _height(result.detail, 18, room)
    height += 76 * (result.stars is not None) + 68 * bool(choices)
    box = draw_card(canvas, width, height, ease_out(min(1, seconds / 0.3)))
    colour = TEXT if result.won is None else GOLD if result.won else RED
    size = max(fonts.HEADING, min(fonts.TITLE, room // max(1, fonts.width(result.title, 1))))
    canvas.text(result.title, (box.centerx, box.top + 56), size, colour, "center", room=room)
    y = box.top + 96
    if result.stars is not None:
        for n in range(3):
            earned = n < result.stars
            centre = box.centerx + 72 * (n - 1), y + 30
            canvas.sprite(icons.star, centre, 64, GOLD if earned else FAINT, earned)
        y += 76
    canvas.paragraph(result.detail, (box.left + MARGIN, y), room, 18, MUTED, centred=True)
    for n, choice in enumerate(choices):
        button = box.centerx + 172 * (n - len(choices) / 2) + 6, box.bottom - 72, 160, 44
        ui.button(canvas, choice.label, button, choice.on_click, key=choice.key, primary=n == 0)
