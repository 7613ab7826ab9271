"""The cards that lie over any game: help, and the result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from .. import fonts, icons
from ..canvas import HEIGHT, WIDTH, Canvas
from ..effects import ease_out
from ..palette import EDGE, FAINT, GOLD, INK, MUTED, PANEL, RED, TEXT, faded
from ..scene import Result, Scene
from ..widgets import Widgets, keycap, panel

MARGIN = 36
ROW = 28
CHOICES_IN_A_ROW = 4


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
    goal = scene.keys.fill(scene.goal)
    box = draw_card(canvas, width, 190 + _height(goal, 18, room) + rows * ROW)
    canvas.text(scene.title, (box.centerx, box.top + 52), 36, GOLD, "center")
    top = canvas.paragraph(goal, (box.left + MARGIN, box.top + 90), room, 18, centred=True)
    for column in range(columns):
        part = controls[column * rows : (column + 1) * rows]
        indent = max((fonts.width(keys, fonts.SMALL) for keys, _ in part), default=0) + 12
        x = box.left + MARGIN + column * (room + 16) / columns + indent
        for row, (keys, meaning) in enumerate(part):
            y = top + 38 + row * ROW
            keycap(canvas, keys, (x, y), "midright", fonts.SMALL)
            canvas.text(meaning, (x + 12, y), colour=MUTED, room=room / columns - indent - 20)
    how = "Tap" if scene.ui.touching else "Click or press a key"
    prompt = f"{how} to {'play' if scene.seats else 'go on'}"
    canvas.text(prompt, (box.centerx, box.bottom - 36), colour=GOLD, anchor="center")


def draw_result(
    canvas: Canvas,
    ui: Widgets,
    result: Result,
    choices: Sequence[Choice],
    seconds: float,
    table: Sequence[tuple[str, str]] = (),
) -> None:
    """`seconds` is how long the card has been up, and `table` has rows of a name and a value."""
    rows = -(-len(choices) // CHOICES_IN_A_ROW)
    columns = -(-len(choices) // max(1, rows))
    pitch = max([172, *(fonts.width(choice.label) + 36 for choice in choices)])
    width = min(WIDTH - 32, max(560, 2 * MARGIN + pitch * columns))
    room = width - 2 * MARGIN
    height = 124 + _height(result.detail, 18, room) + 76 * (result.stars is not None)
    height += (ROW * len(table) + 14) * bool(table) + (54 * rows + 14) * bool(rows)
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
    y = canvas.paragraph(result.detail, (box.left + MARGIN, y), room, 18, MUTED, centred=True)
    _draw_table(canvas, table, y + 12 if result.detail else y - 12)
    pitch = min(pitch, room / max(1, columns))
    for n, choice in enumerate(choices):
        row, column = divmod(n, columns)
        in_row = min(columns, len(choices) - row * columns)
        x, y = box.centerx + pitch * (column - in_row / 2) + 6, box.bottom - 18 - 54 * (rows - row)
        button = x, y, pitch - 12, 44
        ui.button(canvas, choice.label, button, choice.on_click, key=choice.key, primary=n == 0)


def _draw_table(canvas: Canvas, table: Sequence[tuple[str, str]], top: float) -> None:
    for row, (name, value) in enumerate(table):
        line = FRect(WIDTH / 2 - 200, top + row * ROW, 400, ROW - 2)
        canvas.box(faded(INK, 0.4), line, 6)
        used = canvas.text(value, (line.right - 12, line.centery), anchor="midright", room=240)
        canvas.text(name, (line.left + 12, line.centery), colour=MUTED, room=364 - used.width)
