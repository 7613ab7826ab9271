"""Checks the parts of a loaded state that the two tower defences share. Each raises ValueError."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...core.compile.packing import Packed
from ...core.compile.records import Record, clone
from ...core.files.state_checks import check_ranges, require, values
from .orders import CANCEL, MAX_ACTIONS, clear_order
from .units import CELL


def check_tally(battle: Any, tick_limit: int, lives: int) -> None:
    ranges = {
        "tally.tick_limit": {tick_limit},
        "tally.full_lives": {lives},
        "tally.scheduled": {battle.schedule.total},
        "casualties": {0},
    }
    check_ranges(battle, ranges)


def check_schedule(battle: Any, pacing: Packed, kinds: int, gates: int, on_board: int) -> None:
    """`on_board` is how many of the scheduled enemies are on the board."""
    schedule = battle.schedule
    size, begun = schedule.size, schedule.begun
    wave, count, left = (values(schedule, f"groups.{name}") for name in ("wave", "count", "left"))
    in_order = wave[0] == 0 and np.isin(np.diff(wave[:size]), (0, 1)).all()
    require(in_order, "schedule.groups must be in the order of their waves, with none left out")
    first, last = (int((wave[:size] < later).sum()) for later in (begun - 1, begun))
    ranges = {
        "schedule.begun": (0, wave[size - 1] + 1),
        "schedule.first": {first},
        "schedule.last": {last},
        "schedule.countdown": (0, max(pacing.first_wave, pacing.between_waves)),
        "schedule.groups.kind": (0, kinds - 1),
        "schedule.groups.gate": (0, gates - 1),
        "schedule.groups.left": (count * (wave >= begun), count * (wave >= begun - 1)),
        "schedule.entering": {int(left[first:last].sum())},
        "schedule.total": {int(count[:size].sum())},
        "tally.killed": (0, (count - left)[:size].sum() - on_board),
    }
    check_ranges(battle, ranges, {"schedule.groups": size})


def walker_ranges(path: str, width: int, height: int) -> dict[str, tuple[int, int]]:
    """Keeps the `Walker` at `path` on a board of this size."""
    limits = {"x": width * CELL, "y": height * CELL, "target": width * height}
    return {f"{path}.{field}": (0, limit - 1) for field, limit in limits.items()}


def check_derived(battle: Record, rebuilt: Record, paths: Iterable[str]) -> None:
    """Each of `paths` must be as in `rebuilt`, where it was computed from the rest of the state."""
    for path in paths:
        expected = values(rebuilt, path)
        check_ranges(battle, {path: (expected, expected)})


def check_order(
    battle: Any,
    rules: Any,
    clicks: Iterable[int],
    mask: Callable[..., None],
    click: Callable[..., bool],
) -> None:
    """The half-made order must be the one that `clicks` make, and each of them must be legal."""
    trial, problem = clone(battle), "order is not one that legal clicks could have made"
    clear_order(trial.order)
    for action in clicks:
        legal = np.zeros(MAX_ACTIONS, np.int8)
        mask(trial, rules, 0, legal)
        require(CANCEL < action < MAX_ACTIONS and legal[action], problem)
        require(not click(trial, rules, action), problem)
    require(bytes(trial.order) == bytes(battle.order), problem)
