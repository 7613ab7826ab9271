"""What the two tower defences' menu entries share."""

from functools import partial
from typing import Any

from pygame import FRect

from ..canvas import Canvas
from ..menus import Choices, GameOptions, MenuEntry, Option, generated
from ..palette import EARTH, GRASS, STONE, Colour, darker
from . import landmarks
from .board import Board

_WILD = darker(GRASS, 0.5)
_GROUND = {"=": EARTH, "S": EARTH, "B": EARTH, "o": darker(STONE, 0.25), "^": STONE}
_LANDMARKS = {"S": landmarks.gate, "B": landmarks.base}
_DIFFICULTY = Option("Difficulty", [(x, x.title()) for x in ("easy", "normal", "hard")], "normal")


def defense_menu(title: str, genre: str, open_ground: Colour) -> MenuEntry:
    return MenuEntry(title, genre, [_DIFFICULTY], _choose, partial(_draw_map, open_ground))


def _choose(choices: Choices) -> GameOptions:
    difficulty = choices[_DIFFICULTY.label]
    label = f"Random map, {difficulty}" if generated(choices) else difficulty
    return GameOptions(label, difficulty)


def _draw_map(open_ground: Colour, canvas: Canvas, level: Any, box: FRect) -> None:
    rows = level.rows
    canvas.clear(_WILD)
    board = Board(len(rows[0]), len(rows), box.inflate(-8, -8))
    colours = {".": open_ground, **_GROUND}
    for x, y in board.cells():
        if (mark := rows[y][x]) in colours:
            raised = mark in "o^"
            tile = board.tile((x, y)).inflate(-2 * raised, -2 * raised)
            canvas.box(colours[mark], tile, 2 * raised)
    for x, y in board.cells():
        if rows[y][x] in _LANDMARKS:
            canvas.sprite(_LANDMARKS[rows[y][x]], board.centre((x, y)), board.side * 1.5)
