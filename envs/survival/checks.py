"""What must hold between the fields of a state from a file. `state.py` has their bounds."""

from typing import Any

import numpy as np

from ...core.files.state_checks import check_ranges, require, values
from ...core.setup import Setup
from .config import ANY, Rules
from .rules.board import cell_at
from .rules.step import is_over, mover
from .state import EMPTY, ITEMS, LARGE, LOG_LENGTH, Cause, Field


def check_state(field: Field, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    zone = rules.zone
    check_ranges(field, {"zone.wait": (1, max(zone.pace, zone.delay + zone.last_stand))})
    _check_heroes(field)
    _check_turns(field, rules)
    _check_cells(field, rules)
    _check_log(field)


def _check_heroes(field: Field) -> None:
    alive = values(field, "heroes.alive")
    check_ranges(field, {"living": {int(alive.sum())}})
    check_ranges(field, {"heroes.health": (0, LARGE)}, {"heroes": alive})
    for doses in ("heroes.mushrooms", "heroes.beers"):
        count = values(field, f"{doses}.lasting").sum(axis=1)
        check_ranges(field, {f"{doses}.count": (count, count)})


def _check_turns(field: Field, rules: Rules) -> None:
    turns = values(field, "heroes.turn")[values(field, "order")]
    require(turns == np.arange(len(turns)), "order and the heroes' turns do not agree")
    moves = is_over(field, rules) or field.heroes[mover(field, rules)].alive
    require(moves, "it is the turn of a dead hero")


def _check_cells(field: Field, rules: Rules) -> None:
    cells, seats = values(field, "cells"), np.flatnonzero(values(field, "heroes.alive"))
    x, y = values(field, "heroes.x")[seats], values(field, "heroes.y")[seats]
    places: Any = cell_at(rules, x, y)  # pyright: ignore[reportArgumentType]
    require(cells[places] == seats + 1, "a living hero is not on its cell")
    require((cells > EMPTY).sum() == field.living, "a cell holds a hero that is not there")
    check_ranges(field, {"food": {int((cells < EMPTY).sum())}})
    rows = cells[cell_at(rules, 0, 0) :][: rules.height * rules.stride].reshape(-1, rules.stride)
    inside = np.count_nonzero(rows[:, : rules.width])
    require(inside == np.count_nonzero(cells), "a cell off the field is not empty")


def _check_log(field: Field) -> None:
    last_seat, cause = len(field.heroes) - 1, values(field, "log.cause")
    fight, meal = cause >= Cause.POWER, cause == Cause.MEAL
    ranges = {
        "log.rival": (np.where(fight, 0, ANY), np.where(fight, last_seat, ANY)),
        "log.mine": (np.where(meal, 0, -LARGE), np.where(meal, ITEMS - 1, LARGE)),
    }
    check_ranges(field, ranges, {"log": min(field.logged, LOG_LENGTH)})
