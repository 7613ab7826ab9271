"""Typed orders for the tower defences, where one command stands for several clicks."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple, Self, TypeVar

import numpy as np

from ...core.errors import InputError
from .reading import is_number, number, pick, without_axes
from .situation import Situation

T = TypeVar("T")

_PLACING = frozenset({"from", "in", "on", "with"})  # these come before a tower, not its target
_FILLERS = _PLACING | {"a", "and", "at", "cell", "for", "into", "of", "the", "to"}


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
    Numbers that stand together stay together, so `socket 3 4 with 0` is `socket 0 in 3 4`.
    """

    def __init__(self, now: Situation, grid: Grid, words: list[str], usage: str) -> None:
        self._now, self._grid, self._usage = now, grid, usage
        words = without_axes([word for word in words if word != "and"])
        self._names = [word for word in words if not is_number(word) and word not in _FILLERS]
        runs = [(are_numbers, list(run)) for are_numbers, run in groupby(words, is_number)]
        self._numbers = [run for are_numbers, run in runs if are_numbers]
        if self._puts_target_first(runs):
            raise self._misworded()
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
        """The next number that is not half of a cell."""
        return number(what, self._take(1)[0], least, most)

    def cell(self) -> int:
        """The action for the next two numbers."""
        view, grid = self._now.view, self._grid
        x, y = self._take(2)
        column = number("X", x, 0, view["width"] - 1)
        return grid.first + number("Y", y, 0, view["height"] - 1) * grid.width + column

    def click(self, action: int, refusal: str) -> Self:
        if not self._now.mask_after(*self._clicks)[action]:
            raise InputError(refusal)
        self._clicks.append(action)
        return self

    def click_cell(self, purpose: str) -> Self:
        """`purpose` finishes the sentence "You cannot ... X Y"."""
        cell, mask = self.cell(), self._now.mask_after(*self._clicks)
        choices = "" if mask[cell] else self._grid.listing(mask)
        advice = f" These would do: {choices}." if choices else ""
        return self.click(cell, f"You cannot {purpose} {self._grid.name(cell)}.{advice}")

    def finish(self) -> list[int]:
        if self._names or self._numbers:
            raise self._misworded()
        return self._clicks

    def _next(self, words: list[str]) -> str:
        if not words:
            raise self._misworded()
        return words.pop(0)

    def _take(self, count: int) -> list[str]:
        """`count` numbers that stand together. A run of just that kind of length goes first."""
        runs = [run for run in self._numbers if len(run) >= count]
        if not runs:
            raise self._misworded()
        run = next((run for run in runs if len(run) % 2 == count % 2), runs[0])
        taken, run[:] = run[:count], run[count:]
        self._numbers = list(filter(None, self._numbers))
        return taken

    def _puts_target_first(self, runs: list[tuple[bool, list[str]]]) -> bool:
        """As in `build mortar at 5 6 from 3 4`."""
        cells = [at for at, (are_numbers, run) in enumerate(runs) if are_numbers and len(run) == 2]
        return len(cells) == 2 and not _PLACING.isdisjoint(runs[cells[1] - 1][1])

    def _misworded(self) -> InputError:
        return InputError(f"Say it like this: {self._usage}.")


def example_cell(now: Situation, grid: Grid, *clicks: int) -> int | None:
    """The middle one of the cells that may follow `clicks`."""
    (cells,) = now.mask_after(*clicks)[grid.first :].nonzero()
    return grid.first + int(cells[len(cells) // 2]) if len(cells) else None
