"""The editor of a game that brings none: a line of TOML for each key, and the game's own scene."""

import contextlib
import tomllib
from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect

from ...core.errors import InputError
from ...core.files.disk import read_table
from ...render.canvas import HEIGHT, WIDTH, Canvas
from ...render.level_editor import Data, LevelEditor, Row, Text
from ..menus.choices import GameChoices
from ..menus.levels import shipped_levels
from ..menus.posters import draw_first_view
from .level_text import value_text

_LONGEST_LINE = 20_000


class PlainEditor(LevelEditor):
    def __init__(self, choices: GameChoices) -> None:
        super().__init__(None)
        self._choices = choices

    def new(self) -> Data:
        return next(map(read_table, shipped_levels(self._choices.game)), {})

    def arrange(self, data: Data, area: FRect) -> None:
        self._box = FRect(0, 0, area.width, area.width * HEIGHT / WIDTH).move_to(center=area.center)

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        canvas.layer((self._choices.key, repr(data)), self._box, partial(self._draw_scene, data))

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        def line(label: str, key: str | None) -> Row:
            text = "" if key is None else f"{key} = {value_text(data[key])}"
            change = partial(_set_line, data, key)
            return [Text(label, text, change, _LONGEST_LINE, "key = value", live=False)]

        keys = (key for key, value in data.items() if value is not None)
        return {"Level": [*(line(key, key) for key in keys), line("Add a key", None)]}

    def _draw_scene(self, data: Data, canvas: Canvas) -> None:
        with contextlib.suppress(InputError):  # the page says what is wrong
            draw_first_view(canvas, self._choices.setup(data), self._box)


def _set_line(data: Data, key: str | None, line: str) -> None:
    try:
        changes = tomllib.loads(line)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'Write key = value, as in name = "Mine". {error}.') from None
    if key is not None and key not in changes:
        del data[key]
    data.update(changes)
