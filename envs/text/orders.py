"""Typed orders for the tower defences, where one command stands for several clicks."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ...core.errors import InputError
from ..defense.orders import CANCEL, WAIT
from ..defense.units import TICKS_PER_SECOND
from .reading import number, pick
from .situation import Command, Situation

T = TypeVar("T")

MOST_WAITS = 60

_MOST_NAMED = 8
_FILLERS = frozenset(
    {
        "a",
        "and",
        "at",
        "cell",
        "for",
        "from",
        "in",
        "into",
        "of",
        "on",
        "the",
        "to",
        "with",
        "x",
        "y",
    }
)


class Grid(NamedTuple):
    """Cell (x, y) is the action `first + y * width + x`."""

    first: int
    width: int

    def name(self, action: int) -> str:
        y, x = divmod(action - self.first, self.width)
        return f"{x} {y}"

    def legal(self, mask: np.ndarray) -> list[int]:
        return (self.first + np.flatnonzero(mask[self.first :])).tolist()

    def listing(self, mask: np.ndarray) -> str:
        """The legal cells: one by one if they are few, and else as runs along each row."""
        cells = self.legal(mask)
        if len(cells) <= 6:
            return ", ".join(map(self.name, cells))
        rows = []
        for y, row in groupby(cells, lambda cell: (cell - self.first) // self.width):
            xs = [(cell - self.first) % self.width for cell in row]
            runs = [[x for _, x in run] for _, run in groupby(enumerate(xs), lambda p: p[1] - p[0])]
            spans = (f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs)
            rows.append(f"y={y}: x={','.join(spans)}")
        return "; ".join(rows)


class Order:
    """Turns the words after a verb into clicks, each checked against what is legal by then.

    Names and numbers are taken separately, so `target 3 4 first` and `target first 3 4` agree.
    """

    def __init__(self, now: Situation, grid: Grid, words: list[str], usage: str) -> None:
        self._now, self._grid, self._usage = now, grid, usage
        self._numbers = [word for word in words if re.fullmatch(r"[-.\d]+", word)]
        self._names = [word for word in words if word not in self._numbers and word not in _FILLERS]
        self._clicks: list[int] = []

    @property
    def has_name(self) -> bool:
        return bool(self._names)

    @property
    def has_number(self) -> bool:
        return bool(self._numbers)

    def name(self, what: str, choices: Mapping[str, T]) -> T:
        return pick(what, self._next(self._names), choices)

    def number(self, what: str, least: int, most: int) -> int:
        return number(what, self._next(self._numbers), least, most)

    def cell(self) -> int:
        """The action for the next two numbers."""
        view, grid = self._now.view, self._grid
        x = self.number("X", 0, view["width"] - 1)
        return grid.first + self.number("Y", 0, view["height"] - 1) * grid.width + x

    def click(self, action: int, refusal: str) -> Self:
        if not self._now.mask_after(*self._clicks)[action]:
            raise InputError(refusal)
        self._clicks.append(action)
        return self

    def click_cell(self, purpose: str) -> Self:
        """`purpose` finishes the sentence "You cannot ... X Y"."""
        cell, mask = self.cell(), self._now.mask_after(*self._clicks)
        choices = self._grid.listing(mask)
        advice = f" These would do: {choices}." if choices else ""
        return self.click(cell, f"You cannot {purpose} {self._grid.name(cell)}.{advice}")

    def finish(self) -> list[int]:
        if self._names or self._numbers:
            raise InputError(f"Say it like this: {self._usage}.")
        return self._clicks

    def _next(self, words: list[str]) -> str:
        if not words:
            raise InputError(f"Say it like this: {self._usage}.")
        return words.pop(0)


def example_cell(now: Situation, grid: Grid, *clicks: int) -> int | None:
    """The middle one of the cells that may follow `clicks`."""
    cells = grid.legal(now.mask_after(*clicks))
    return cells[len(cells) // 2] if cells else None


def waiting_commands(now: Situation) -> list[Command]:
    """An order is half made only if something other than a typed command began it."""
    if now.mask[CANCEL]:
        return [Command("cancel", "drop the order that is half made")]
    return [
        Command("wait", f"let {step_length(now.config)} pass"),
        Command("wait N", f"do that up to {MOST_WAITS} times", "wait 5"),
    ]


def parse_waiting(words: list[str], now: Situation) -> list[int] | None:
    """The clicks for `wait` and `cancel`, or None for any other command."""
    if words[0] == "cancel":
        if not now.mask[CANCEL]:
            raise InputError("There is no order to cancel.")
        return [CANCEL]
    if now.mask[CANCEL]:
        raise InputError("An order is half made. `cancel` it first.")
    if words[0] not in ("wait", "w"):
        return None
    times = [word for word in words[1:] if word not in ("for", "second", "seconds", "times")]
    if len(times) > 1:
        raise InputError("Say it like this: wait 5.")
    return [WAIT] * (number("A wait", times[0], 1, MOST_WAITS) if times else 1)


def step_length(config: Any) -> str:
    return f"{config.ticks_per_step / TICKS_PER_SECOND:g} s"


def battle_report(now: Situation, enemies: list[dict[str, Any]]) -> str:
    """The picture, the news, the first few of `enemies`, and the routes."""
    view = now.view
    lines = [" ".join(_news(now))]
    if enemies and not view["result"]:
        told = [
            f"{enemy['kind']} at {int(enemy['x'])} {int(enemy['y'])} "
            f"({enemy['health']}/{enemy['full_health']})"
            for enemy in enemies[:_MOST_NAMED]
        ]
        told += [f"and {len(enemies) - _MOST_NAMED} more"] * (len(enemies) > _MOST_NAMED)
        lines.append(f"On the board, with their health: {', '.join(told)}.")
    if not view["result"]:
        lines += [f"Route: {_corners(route)}." for route in view["routes"]]
    return "\n".join([now.picture, "", *filter(None, lines)]).rstrip()


def _news(now: Situation) -> list[str]:
    view, before = now.view, now.before or now.view
    news = [view["hint"]] if view["hint"] and view["tick"] == 0 else []
    if killed := view["killed"] - before["killed"]:
        news.append(f"You defeated {killed} more.")
    if lost := before["lives"] - view["lives"]:
        news.append(f"You lost {'a life' if lost == 1 else f'{lost} lives'}.")
    if not view["result"] and view["waves"]["next_in"] is not None:
        news.append(f"The next wave comes in {view['waves']['next_in']:g} s.")
    return news


def _corners(route: list[list[int]]) -> str:
    turns = [
        cell
        for before, cell, after in zip(route, route[1:], route[2:], strict=False)
        if before[0] != after[0] and before[1] != after[1]
    ]
    return " > ".join(f"{x} {y}" for x, y in (route[0], *turns, route[-1]))
