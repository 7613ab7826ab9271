"""What a game gives the level editor: `EDITOR`, a subclass of `LevelEditor`, in its `editor.py`.

A level is edited as plain data, just as its file holds it. The editor page owns undo, checking,
saving and playing. A game's part only draws the data and changes it in place.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pygame import FRect

from .canvas import Canvas
from .defense.board import Board, Cell
from .palette import INK, Colour

Data = dict[str, Any]


class Tool(NamedTuple):
    name: str
    tip: str = ""
    colour: Colour = INK
    figure: tuple[Any, ...] = ()  # a painter and its arguments

    def draw(self, canvas: Canvas, box: FRect) -> None:
        canvas.box(self.colour, box)
        if self.figure:
            canvas.sprite(self.figure[0], box.center, box.width, *self.figure[1:])


class Number(NamedTuple):
    label: str
    value: Any
    set: Callable[[Any], object]
    low: float
    high: float
    step: float = 1  # with a whole step, only whole numbers are taken
    blank: str = ""  # if not empty, the number may be None, and this says what that means


class Text(NamedTuple):
    label: str
    value: str
    set: Callable[[str], object]
    limit: int = 60
    blank: str = ""  # shown while it is empty
    live: bool = True  # whether `set` is called for each letter, or only when the field is left


class Pick(NamedTuple):
    label: str
    value: Any
    set: Callable[[Any], object]
    values: Sequence[tuple[Any, str]]


class Button(NamedTuple):
    label: str
    press: Callable[[], object]
    enabled: bool = True
    chosen: bool = False


Field = Number | Text | Pick | Button
Row = Sequence[Field]  # side by side


class LevelEditor:
    suffix = ".toml"  # of a new file
    tools: Sequence[Tool] = ()
    eraser = ""  # the name of the tool that the right mouse button uses
    board = Board(1, 1, (0, 0, 1, 1))  # where the cells are; `arrange` sets it

    def __init__(self, config: Any) -> None:
        """`config` is that of the game's benchmark preset."""
        self.config = config

    def new(self) -> Data:
        """A small valid level to start from."""
        return {}

    def adopt(self, data: Data, level: Any) -> Data:
        """The data of an opened file, made ready to edit. `level` is None if it is not valid.

        Any error from here, or from the first drawing, means that the file cannot be shown.
        """
        return data

    def arrange(self, data: Data, area: FRect) -> None:
        """Fits `board` into `area`. It is not called during a stroke, so the cells stay still."""

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        """Draws the level and its routes. The level may not be valid."""

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        """Applies a whole stroke to the data as it was before the stroke began."""

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        """The rows of the side panel, by the name of their tab."""
        return {}


def put(table: Data, key: str, default: Any = None) -> Callable[[Any], None]:
    """A field's `set`. None takes the key out of `table`, and the default adds none."""
    return partial(_put, table, key, default)


def _put(table: Data, key: str, default: Any, value: Any) -> None:
    if value is None:
        table.pop(key, None)
    elif value != default or key in table:
        table[key] = value
