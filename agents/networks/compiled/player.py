"""Lets a program choose the actions of an engine's seats, with no array made on the way."""

import math
from typing import Any

import numpy as np

from ....core.compile.compiler import kernel
from ....core.compile.memory import part
from ....core.compile.records import Array, f32, i8, i64
from ....core.engine.engine import Engine
from ....core.engine.kernels import Batch
from ....core.observe.kinds import ObservationKind
from ....envs.seating.policy import seed_of_move
from ..sampling import draw_head, seeded_chance
from .instructions import Code
from .program import Program, execute, scratch

_BLOCK = 1 << 17  # floats of observations. They are still in the cache when the program reads them


def play(
    program: Program, engine: Engine, kind: ObservationKind, seated: np.ndarray, size: int
) -> bool:
    """For the seats that are `seated` and playing. Returns whether all the logits were finite.

    The program's result is the logits, at the temperature of play. `size` is an observation's.
    """
    rows, width = max(1, _BLOCK // size), engine.shapes[1][-1]
    observations = scratch("observations", rows * size, np.float32)[: rows * size]
    masks = scratch("masks", rows * width, np.int8)[: rows * width]
    memory: Any = engine.memory
    workspace, is_finite = program.workspace(), True
    for first in range(0, seated.size, rows):
        if count := _list_slots(memory, seated, first, min(first + rows, seated.size)):
            engine.observe_chosen(count, kind, observations, masks)
            is_finite &= _choose(*workspace, memory, count, observations, masks)
    return is_finite


@kernel("the networks")
def _list_slots(batch: Batch, seated: Array[bool], first: i64, last: i64) -> int:
    count = 0
    for slot in range(first, last):
        if seated[slot] and batch.playing[slot] and not batch.episodes[slot // batch.seats].ended:
            batch.chosen[count] = slot
            count += 1
    return count


@kernel("the networks")
def _choose(
    code: Code,
    constants: Array[f32],
    memory: Array[f32],
    groups: Array[i64],
    batch: Batch,
    count: i64,
    observations: Array[f32],
    masks: Array[i8],
) -> bool:
    logits, heads = part(memory, code.results[0].at, code.mask_size), len(batch.choices)
    for row, slot in enumerate(part(batch.chosen, 0, count)):
        observation = part(observations, row * code.observation_size, code.observation_size)
        mask = part(masks, row * code.mask_size, code.mask_size)
        execute(code, constants, memory, groups, observation, mask, part(memory, 0, 0))
        finite = 0
        for action in range(len(logits)):
            finite += math.isfinite(logits[action])
        if finite < len(logits):
            return False
        episode, at = batch.episodes[slot // batch.seats], 0
        seed = seed_of_move(episode.seed, episode.steps, batch.seats, slot % batch.seats)
        for head, size in enumerate(batch.choices):
            odds, legal = part(logits, at, size), part(mask, at, size)
            batch.actions[slot * heads + head] = draw_head(odds, legal, seeded_chance(seed, head))
            at += size
    return True
