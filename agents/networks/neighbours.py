"""Adds up the power that stands near each hero in a window of Survival.

A fight between teams goes to the larger sum, and who can join it depends on the order of turns. It
reads only the observation, and has no weights.
"""

from collections.abc import Sequence

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.records import Array, f32, i64
from ...core.observe.rows import Row, take_rows

_REACH = 3  # steps
_SIDES = 3  # the hero's own team, else the player's, else any other
_ORDERS = 2  # it moves after the hero, or before
_MOST = 4.0  # times the player's power
_LEAST_POWER = 0.05  # so that nothing is divided by 0

SUMS = 1 + _REACH * _SIDES * _ORDERS  # the first is of the hero alone


class _Hero(Row):
    x: float
    y: float
    power: float  # as observed: from 0 up to 1
    turn: float
    team: float  # 0 for the player's


def power_nearby(counts: np.ndarray, columns: Sequence[np.ndarray]) -> np.ndarray:
    """(heroes, `SUMS`), in units of the player's power.

    `counts` has the heroes of each observation, of which the player is the last. `columns` are the
    fields of `_Hero`.
    """
    sums = np.zeros((len(columns[0]), SUMS), np.float32)
    _add_up(counts, np.stack(columns, 1, dtype=np.float32), sums)
    return np.minimum(sums, _MOST, out=sums)


@rule
def _raw_power(hero: _Hero) -> float:
    """Observed powers are squashed, and so they do not add up."""
    return hero.power / max(1 - hero.power, 1e-6) + _LEAST_POWER


@kernel("the networks")
def _add_up(counts: Array[i64], table: Array[f32], sums: Array[f32]) -> None:
    first, rest = 0, table
    for count in counts:
        heroes, rest = take_rows(_Hero, rest, count)
        unit = _raw_power(heroes[count - 1])
        for other in heroes:
            power = _raw_power(other) / unit
            for index, hero in enumerate(heroes):
                steps = int(abs(other.x - hero.x) + abs(other.y - hero.y))
                side = (other.team != hero.team) * (1 + (other.team != 0))
                at = 1 + ((steps - 1) * _SIDES + side) * _ORDERS + (other.turn < hero.turn)
                if steps <= _REACH:
                    sums[(first + index) * SUMS + max(at, 0)] += power
        first += count
