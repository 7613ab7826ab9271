"""Turns observations into a network's inputs. That needs no weights, so they can be stored."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import InputError, check_choice, hint
from ...core.observe.layout import Layout
from .boards import BOARD, BoardReader
from .compiled.instructions import Op
from .compiled.program import Program, Result
from .compiled.recorder import ONE, Recorder
from .navigation import AROUND_SIZE, WAY_SIZE, Navigator
from .ops import Items, Ops, Tensor
from .placed import PlacedReader
from .recipe import NetworkRecipe
from .room_map import RoomMap

ROWS = "rows of "  # before a table's name: those of its rows whose actions are legal
PLACED = "placed."  # before a table's name: those of its rows that stand on the board
PLANES = "planes"  # the whole board, in the rows that need it


class Features(NamedTuple):
    inputs: Tensor  # of the trunk, with a row for each observation
    items: dict[str, Items]  # by the name of the observation's part

    @staticmethod
    def of(names: Sequence[str], results: Sequence[Result]) -> "Features":
        """From what a program gives for `tensors`."""
        items = {name: Items(*it) for name, it in zip(names, results[1:], strict=True)}
        return Features(results[0].values, items)

    @property
    def tensors(self) -> list[Tensor]:
        return [self.inputs, *(it.inputs for it in self.items.values())]

    def map(self, change: Callable[[Tensor], Tensor]) -> "Features":
        items = {name: it._replace(inputs=change(it.inputs)) for name, it in self.items.items()}
        return Features(change(self.inputs), items)

    def uploaded(self, ops: Ops) -> "Features":
        inputs, *others = ops.upload(self.tensors)
        pairs = zip(self.items.items(), others, strict=True)
        return Features(inputs, {name: it._replace(inputs=new) for (name, it), new in pairs})

    def take(self, ops: Ops, rows: np.ndarray) -> "Features":
        items = {name: it.take(ops, rows) for name, it in self.items.items()}
        return Features(ops.take(self.inputs, rows), items)


class Reader:
    """Reads vectors as `recipe` says.

    The trunk's inputs are the parts that are kept as they are, then what a navigator adds, and
    then a summary of the board.
    """

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        self._room_map = RoomMap(layout) if recipe.room_map else None
        self.layout = layout = self._room_map.layout if self._room_map else layout
        self._entities = list(dict.fromkeys(recipe.entities))
        self._mask_size = sum(choices)
        self._firsts, self._convolves = recipe.rows, bool(recipe.board_convolutions)
        self.board = BoardReader(layout, choices, recipe) if recipe.kind == "cells" else None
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
        self.placed: dict[str, PlacedReader] = {}
        if self.board:
            for name in recipe.placed:
                check_part(layout, name, 2, "network.placed", "a table with a row for each unit")
                self.placed[name] = PlacedReader(layout[name], name, self.board)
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
        self.places = np.concatenate(kept)  # in the observation, of the trunk's first inputs
        self._runs, self._kept = _runs(self.places), len(self.places)
        self.size = self._kept + (AROUND_SIZE if self.navigator else 0)
        self.size += self.board.summary_size if self.board else 0
        if not self.size:
            raise InputError(
                "network.entities and network.ignored must leave some part of the observation."
            )

    def record(self, recorder: Recorder) -> Features:
        """With symbols in the place of tensors. A navigator's columns are left to be filled."""
        inputs, first, items = recorder.new(ONE, self.size), 0, {}
        for start, length in self._runs.tolist():
            recorder.emit(Op.LOAD, inputs.columns(first, length), start=start)
            first += length
        for name in self._entities:
            table, tags = self.layout[name], self._tags[name]
            rows = recorder.new(recorder.group(len(tags)), self.entity_size(name))
            given = {"start": table.slice.start, "size": len(tags), "constants": tags}
            observed = rows.columns(0, table.shape[-1])
            items[name] = recorder.emit(Op.ROWS_IN_USE, rows, observed, **given)
        for name, action in self._firsts.items():
            (length, width), start = self.layout[name].shape, self.layout[name].slice.start
            rows = items[ROWS + name] = recorder.new(recorder.group(length), self.row_size(name))
            recorder.emit(Op.LEGAL, rows, start=action, size=length)
            recorder.emit(Op.ROWS_OF_ACTIONS, rows.columns(0, width), start=start)
        if self.board:
            summary = inputs.columns(self.size - self.board.summary_size, self.board.summary_size)
            board, items[BOARD] = self.board.record(recorder, summary)
            for name, placed in self.placed.items():
                items[PLACED + name] = placed.record(recorder, board)
                if name in self._firsts:
                    placed.record_areas(recorder, board, items[ROWS + name])
            if self._convolves:
                items[PLANES] = self.board.where_needed(recorder, board, items[BOARD])
        return Features(inputs, {name: Items(it.group, it.group, it) for name, it in items.items()})

    @cached_property
    def _program(self) -> tuple[Program, list[str]]:
        recorder = Recorder(self.layout.size, self._mask_size)
        features = self.record(recorder)
        return recorder.finish(features.tensors), list(features.items)

    def read(self, observations: np.ndarray, masks: np.ndarray, notes: Any) -> Features:
        """As `Network.read`."""
        if self._room_map:
            observations = self._room_map.look(observations, notes)
        look = self.navigator and self.navigator.look(observations, notes)
        program, names = self._program
        features = Features.of(names, program(look.observations if look else observations, masks))
        if self.navigator and look:
            self.navigator.describe(look, notes, features.items)
            features.inputs[:, self._kept : self._kept + AROUND_SIZE] = look.around
        return features

    def row_size(self, name: str) -> int:
        return self.placed[name].size if name in self.placed else self.layout[name].shape[1]

    def entity_size(self, name: str) -> int:
        return self.layout[name].shape[-1] + self._tags[name].shape[1]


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
