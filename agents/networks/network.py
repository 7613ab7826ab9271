"""A network: from observations to logits and a value."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import InputError
from ...core.observe.layout import Layout
from . import navigation, room_map
from .boards import BOARD
from .compiled.instructions import Op
from .compiled.program import Program
from .compiled.recorder import ONE, Recorder
from .features import PLACED, PLANES, ROWS, Features, Reader, check_part
from .layers import Linear, MinGru, Past, Scorer, Slots, Trunk
from .ops import NUMPY, Items, Tensor, Weights
from .recipe import NetworkRecipe
from .spatial import BoardConvolutions, Pointer

PIXELS = "pixels"  # the one part of a picture's layout

# Past so many weights, they leave the processor's cache between one observation and the next.
_MOST_COMPILED = 1 << 19


class Output(NamedTuple):
    logits: Tensor  # (rows, choices), with the heads end to end. No mask is applied yet
    values: Tensor  # (rows,)
    context: Tensor = None  # (rows, width): what both are made from
    state: Tensor = None  # (rows, width): the memory after each row


class Network:
    """An encoder, a memory if the recipe has one, and the heads. A subclass is the encoder."""

    is_quick_in_numpy = True  # then training on a CPU acts in NumPy, whose calls cost less
    is_compiled = False  # whether it runs as machine code, where its weights are in NumPy

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        self.layout, self.choices, self.recipe = layout, choices, recipe
        self.slots, self.memory_size = Slots(), recipe.memory
        self.notes_size = navigation.NOTES_SIZE if recipe.navigation else 0  # bytes for each seat
        self.notes_size += room_map.NOTES_SIZE if recipe.room_map else 0
        self.has_memory = recipe.has_memory
        self.input_size = layout.size  # of a row of `Features.inputs`
        self.input_dtype = np.dtype(np.uint8 if list(layout) == [PIXELS] else np.float32)
        self.context_size = recipe.hidden[-1]

    def _add_heads(self, encoded: int, logits: int) -> None:
        slots, context = self.slots, self.context_size
        self._actor = Linear(slots, "actor", context, logits, gain=0.01)
        self._critic = Linear(slots, "critic", context, 1, gain=0.1)
        if self.memory_size:
            self._memory = MinGru(slots, "memory", encoded, self.memory_size)
            self._recall = Linear(slots, "recall", encoded + self.memory_size, context)

    def initial_weights(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return self.slots.initial(rng)

    def read(self, observations: np.ndarray, masks: np.ndarray, notes: Any = None) -> Features:
        """From `input_dtype` (rows, size) and int8 (rows, width), both contiguous.

        With a `notes_size`, it also adds to `notes`: int8 (rows, that size), at first all zeros.
        """
        return Features(observations, {})

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        """`past` is needed if, and only if, the network has a memory."""
        return self._heads(weights, self._encode(weights, features), past)

    def _heads(self, weights: Weights, encoded: Tensor, past: Past | None) -> Output:
        context, state = self._remember(weights, encoded, past)
        values = self._critic(weights, context)[:, 0]
        return Output(self._actor(weights, context), values, context, state)

    def act(
        self, weights: Weights, observations: np.ndarray, masks: np.ndarray, state: Any, notes: Any
    ) -> tuple[Features, Output]:
        """Reads one step, and runs on it. `state` is None, or the memory as a NumPy array."""
        features = self.read(observations, masks, notes).uploaded(weights.ops)
        past = None if state is None else Past(weights.ops.array(state))
        return features, self(weights, features, past)

    def _remember(self, weights: Weights, context: Tensor, past: Past | None) -> tuple[Tensor, ...]:
        """The context with the memory in it, and the memory's state."""
        if past is None:
            return context, None
        ops, state = weights.ops, self._memory(weights, context, past)
        return ops.relu(self._recall(weights, ops.concat([context, state], 1))), state

    def adapt(self, weights: Weights, features: Features, share: float) -> None:
        """Moves the standardisation of the inputs this share of the way to a sample's."""

    def _encode(self, weights: Weights, features: Features) -> Tensor:
        raise NotImplementedError


class VectorNetwork(Network):
    """An MLP. Its recipe may add weights that are shared between rows, entities or cells."""

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        super().__init__(layout, choices, recipe)
        self.reader = reader = Reader(layout, choices, recipe)
        slots, context, width = self.slots, self.context_size, recipe.traits
        self.input_size, widths = reader.size, [width] * recipe.scorer_layers
        self._trunk = Trunk(slots, "trunk", reader.size, recipe.hidden)
        self._add_heads(context, reader.board.commands if reader.board else sum(choices))
        self._rows: dict[str, Scorer] = {}
        for index, name in enumerate(recipe.rows):
            self._check_rows(name)
            self._rows[name] = Scorer(
                slots, f"rows.{index}", reader.row_size(name), context, widths
            )
        if reader.board:
            self._cells = Scorer(slots, "cells", reader.board.cell_size, context, widths)
        self._board = self._pointer = None
        if reader.board and (layers := recipe.board_convolutions):
            self._board = BoardConvolutions(slots, reader.board, layers, recipe.hidden[0], width)
        self._entities = {
            name: Trunk(slots, f"entities.{name}", reader.entity_size(name), [width])
            for name in recipe.entities
        }
        for name, placed in reader.placed.items():
            self._entities[PLACED + name] = Trunk(slots, PLACED + name, placed.size, [width])
        if self._entities:
            self._pooled = Linear(slots, "pooled", len(self._entities) * width, recipe.hidden[0], 1)
        if recipe.compasses:
            tables = {name: layout[name] for name in recipe.entities}
            self._pointer = Pointer(slots, tables, recipe, sum(choices))
            # A second trunk sees the chosen bearing beside the inputs, and so can go round a wall.
            self._steering = Trunk(slots, "steering", reader.size, recipe.hidden)
            self._chosen = Linear(
                slots, "chosen", context + self._pointer.size, recipe.hidden[0], 1
            )
        size = sum(map(math.prod, slots.shapes.values()))
        self.is_compiled = not (recipe.compasses or self.notes_size or size > _MOST_COMPILED)
        self.is_quick_in_numpy = self.is_compiled or not self._board  # torch convolves faster

    def _check_rows(self, name: str) -> None:
        first = self.recipe.rows[name]
        wanted = f"a table with a row for each action from {first} on"
        check_part(self.layout, name, 2, "network.rows", wanted)
        if first + self.layout[name].shape[0] > sum(self.choices):
            raise InputError(f"network.rows: {name!r} has too many rows to be {wanted}.")

    def read(self, observations: np.ndarray, masks: np.ndarray, notes: Any = None) -> Features:
        return self.reader.read(observations, masks, notes)

    def act(
        self, weights: Weights, observations: np.ndarray, masks: np.ndarray, state: Any, notes: Any
    ) -> tuple[Features, Output]:
        if not self.is_compiled or weights.ops is not NUMPY:
            return super().act(weights, observations, masks, state, notes)
        program, names = weights.derived("acting", lambda: self._acting_program(weights))
        results = program(observations, masks, state)
        outputs = [it.values for it in results[len(names) + 1 :]]
        return Features.of(names, results[: len(names) + 1]), Output(*outputs)

    def _acting_program(self, weights: Weights) -> tuple[Program, list[str]]:
        recorder, features, output = self.record(weights)
        outputs = [it for it in output if it is not None]
        return recorder.finish(features.tensors + outputs), list(features.items)

    def record(self, weights: Weights) -> tuple[Recorder, Features, Output]:
        """One step, with symbols in the place of tensors."""
        recorder = Recorder(self.layout.size, sum(self.choices), self.memory_size)
        features, past = self.reader.record(recorder), None
        if self.memory_size:
            past = Past(recorder.emit(Op.RECALL, recorder.new(ONE, self.memory_size)))
        return recorder, features, self(Weights(weights, recorder), features, past)

    def adapt(self, weights: Weights, features: Features, share: float) -> None:
        features = features.map(weights.ops.floats)
        self._trunk.adapt(weights, features.inputs, share)
        if self._pointer:
            self._steering.adapt(weights, features.inputs, share)
        for name, scorer in self._rows.items():
            scorer.encoder.adapt(weights, features.items[ROWS + name].inputs, share)
        for name, encoder in self._entities.items():
            encoder.adapt(weights, features.items[name].inputs, share)
        if self.reader.board:
            self._cells.encoder.adapt(weights, features.items[BOARD].inputs, share)

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        ops, (inputs, items) = weights.ops, features.map(weights.ops.floats)
        encodings = {name: it(weights, items[name].inputs) for name, it in self._entities.items()}
        pools = [ops.pool_rows(it, items[name].counts) for name, it in encodings.items()]
        extra = self._pooled(weights, ops.concat(pools, 1)) if pools else None
        at_cells = None
        if self._board:
            pooled, at_cells = self._board(weights, items[PLANES], items[BOARD])
            extra = pooled if extra is None else extra + pooled
        context, state = self._remember(weights, self._trunk(weights, inputs, extra), past)
        values = self._critic(weights, context)[:, 0]
        if self._pointer:
            chosen = self._pointer.choose(weights, context, items, encodings)
            both = ops.concat([context, chosen.reshape(len(context), self._pointer.size)], 1)
            last = self._steering(weights, inputs, self._chosen(weights, both))
            logits = self._logits(weights, items, last, at_cells)
            logits = logits + self._pointer.logits(weights, last, chosen)
        else:
            logits = self._logits(weights, items, context, at_cells)
        return Output(logits, values, context, state)

    def _logits(
        self, weights: Weights, items: dict[str, Items], context: Tensor, at_cells: Tensor
    ) -> Tensor:
        ops, logits = weights.ops, self._actor(weights, context)
        if board := self.reader.board:
            scores = self._cells(weights, context, items[BOARD], at_cells)
            logits = ops.add_at(
                ops.widen(logits, board.cells), scores, items[BOARD], board.commands
            )
        for name, scorer in self._rows.items():
            rows = items[ROWS + name]
            logits = ops.add_at(
                logits, scorer(weights, context, rows), rows, self.recipe.rows[name]
            )
        return logits
