"""Turns observations into a network's inputs. That needs no weights, so they can be stored."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.memory import copy, part
from ...core.compile.records import Array, f32, i32, i64
from ...core.errors import InputError, check_choice, hint
from ...core.observe.layout import Layout
from .boards import BOARD, BoardReader
from .navigation import AROUND_SIZE, WAY_SIZE, Navigator
from .ops import Ops, Tensor
from .recipe import NetworkRecipe

ROWS = "rows of "  # before a table's name: those of its rows whose actions are legal
PLANES = "planes"  # the whole board, in the rows that need it


class Items(NamedTuple):
    """Things of which each observation has its own number: entities, or legal cells or rows."""

    counts: np.ndarray  # int64 (rows,)
    numbers: np.ndarray  # int64 (items,): each item's place in its table or on its board
    inputs: Tensor  # (items, width)

    def take(self, ops: Ops, rows: np.ndarray) -> "Items":
        counts, ends = self.counts[rows], self.counts.cumsum()[rows]
        kept = np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts)
        return Items(counts, self.numbers[kept], ops.take(self.inputs, kept))


class Features(NamedTuple):
    inputs: Tensor  # of the trunk, with a row for each observation
    items: dict[str, Items]  # by the name of the observation's part

    def map(self, change: Callable[[Tensor], Tensor]) -> "Features":
        items = {name: it._replace(inputs=change(it.inputs)) for name, it in self.items.items()}
        return Features(change(self.inputs), items)

    def uploaded(self, ops: Ops) -> "Features":
        inputs, *others = ops.upload([self.inputs, *(it.inputs for it in self.items.values())])
        pairs = zip(self.items.items(), others, strict=True)
        return Features(inputs, {name: it._replace(inputs=new) for (name, it), new in pairs})

    def take(self, ops: Ops, rows: np.ndarray) -> "Features":
        items = {name: it.take(ops, rows) for name, it in self.items.items()}
        return Features(ops.take(self.inputs, rows), items)

    @staticmethod
    def concat(ops: Ops, pieces: Sequence["Features"]) -> "Features":
        items = {}
        for name in pieces[0].items:
            counts, numbers, inputs = zip(*(it.items[name] for it in pieces), strict=True)
            items[name] = Items(np.concatenate(counts), np.concatenate(numbers), ops.concat(inputs))
        return Features(ops.concat([it.inputs for it in pieces]), items)


class Reader:
    """Reads vectors as `recipe` says.

    The trunk's inputs are the parts that are kept as they are, then what a navigator adds, and
    then a summary of the board.
    """

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        self._layout, self._entities = layout, list(dict.fromkeys(recipe.entities))
        self._firsts, self._convolves = recipe.rows, bool(recipe.board_convolutions)
        self.board = (
            BoardReader(layout, choices, recipe.cell_reach) if recipe.kind == "cells" else None
        )
        for name in self._entities:
            # A table may have a first axis of kinds. Unlike planes, it has named columns.
            axes = 3 if name in layout and all(layout[name].axes[2:] or [()]) else 2
            check_part(layout, name, axes, "network.entities", "a table with a row for each entity")
        self._tags = {it: _tags(layout[it].shape, bool(recipe.compasses)) for it in self._entities}
        self.navigator = recipe.navigation and Navigator(layout, self._entities, recipe.navigation)
        for name in self.navigator.tables if self.navigator else ():
            self._tags[name] = np.pad(self._tags[name], [(0, 0), (0, WAY_SIZE)])
        for name in recipe.windows:
            check_part(layout, name, 3, "network.windows", "planes that are centred on the player")
        read_apart = {*self._entities, BOARD if self.board else None}
        for name in recipe.ignored:
            check_choice("part in network.ignored", name, list(layout))
            if name in {*read_apart, *recipe.rows, *recipe.windows}:
                raise InputError(f"network.ignored: {name!r} is read by another key of `network`.")
        # A table that scores actions is always among the trunk's inputs.
        left_out = {*read_apart, *recipe.ignored} - {*recipe.rows}
        kept = [np.empty(0, np.int64)]
        for name in (it for it in layout if it not in left_out):
            places = layout.take(np.arange(layout.size), name)
            kept.append(_centre(places, recipe.windows.get(name)).ravel())
        self._runs = _runs(np.concatenate(kept))
        self._kept = sum(map(len, kept))
        self.size = self._kept + (AROUND_SIZE if self.navigator else 0)
        self.size += self.board.summary_size if self.board else 0
        if not self.size:
            raise InputError(
                "network.entities and network.ignored must leave some part of the observation."
            )

    def read(self, observations: np.ndarray, masks: np.ndarray, notes: Any) -> Features:
        """As `Network.read`."""
        look = self.navigator and self.navigator.look(observations, notes)
        inputs = observations = look.observations if look else observations
        size = self._layout.size
        if not self._kept == size == self.size:
            inputs = np.empty((len(observations), self.size), np.float32)
            _copy_runs(observations, size, self._runs, inputs, self.size)
        items = {name: self._rows_in_use(observations, name) for name in self._entities}
        if self.navigator and look:
            self.navigator.describe(look, notes, items)
            inputs[:, self._kept : self._kept + AROUND_SIZE] = look.around
        for name, first in self._firsts.items():
            table = self._layout.take(observations, name)
            rows, numbers = masks[:, first : first + table.shape[1]].nonzero()
            counts = np.bincount(rows, minlength=len(masks))
            items[ROWS + name] = Items(counts, numbers, table[rows, numbers])
        if self.board:
            self.board.summarise(observations, inputs)
            items[BOARD] = Items(*self.board.legal_cells(observations, masks))
            if self._convolves:
                items[PLANES] = Items(*self.board.whole(observations, items[BOARD].counts))
        return Features(inputs, items)

    def _rows_in_use(self, observations: np.ndarray, name: str) -> Items:
        table, rows = self._layout[name], len(observations)
        length, width = math.prod(table.shape[:-1]), table.shape[-1]
        counts, numbers = np.zeros(rows, np.int64), np.empty(rows * length, np.int64)
        inputs = np.empty((rows * length, width), np.float32)
        words = observations.view(np.int32)  # whole numbers are compared with 0 many at a time
        found = _gather_rows(words, table.slice.start, length, width, counts, numbers, inputs)
        numbers = numbers[:found].copy()
        return Items(counts, numbers, np.hstack([inputs[:found], self._tags[name][numbers]]))

    def entity_size(self, name: str) -> int:
        return self._layout[name].shape[-1] + self._tags[name].shape[1]


def check_part(layout: Layout, name: str, axes: int, key: str, wanted: str) -> None:
    fitting = [other for other, it in layout.items() if len(it.shape) == axes]
    if name not in fitting:
        raise InputError(
            f"{key}: {name!r:.60} must name a part of the observation that is {wanted}. "
            f"{hint(name, fitting)}".strip()
        )


def _tags(shape: tuple[int, ...], ranked: bool) -> np.ndarray:
    """What a row's place in its table says: its kind, and with `ranked` how early it comes.

    Tables of bearings list the nearest first, and that is the one to point at.
    """
    kinds, ranks = np.divmod(np.arange(math.prod(shape[:-1])), shape[-2])
    columns = [kinds == kind for kind in range(shape[0])] if len(shape) == 3 else []
    columns += [0.5**ranks] if ranked else []
    return np.array(columns, np.float32).reshape(-1, len(ranks)).T.copy()


def _centre(planes: np.ndarray, reach: int | None) -> np.ndarray:
    if reach is None:
        return planes
    y, x = (slice(max(0, side // 2 - reach), side // 2 + reach + 1) for side in planes.shape[1:])
    return planes[:, y, x]


def _runs(places: np.ndarray) -> np.ndarray:
    """The start and length of each run of places that follow one another."""
    runs = np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)
    return np.array([(run[0], len(run)) for run in runs if len(run)], np.int64)


@kernel("the networks")
def _copy_runs(
    observations: Array[f32], size: i64, runs: Array[i64], inputs: Array[f32], width: i64
) -> None:
    for row in range(len(observations) // size):
        at = row * width
        for run in range(len(runs) // 2):
            start, length = runs[2 * run], runs[2 * run + 1]
            copy(part(inputs, at, length), part(observations, row * size + start, length))
            at += length


@kernel("the networks")
def _gather_rows(
    observations: Array[i32],
    start: i64,
    length: i64,
    width: i64,
    counts: Array[i64],
    numbers: Array[i64],
    inputs: Array[i32],
) -> int:
    """Copies the rows of a table that are not all zeros. Returns how many there are."""
    found = 0
    for row in range(len(counts)):
        first = row * (len(observations) // len(counts)) + start
        # Rows in use usually come first, so one long pass over the rest saves many short ones.
        for number in range(length):
            entity = part(observations, first + number * width, width)
            if _any_bits(entity):
                copy(part(inputs, found * width, width), entity)
                numbers[found] = number
                counts[row] += 1
                found += 1
            elif not _any_bits(
                part(observations, first + number * width, (length - number) * width)
            ):
                break
    return found


@rule
def _any_bits(words: Array[i32]) -> bool:
    bits = np.int32(0)
    for index in range(len(words)):
        bits |= words[index]
    return bool(bits)
