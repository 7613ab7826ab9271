"""Refuses a state from a file that the rules or a view could not work with."""

from typing import Any

import numpy as np

from ...core.files.state_checks import check_ranges, require, values
from ...core.grids import Direction
from ...core.setup import Setup
from ...core.streams import CERTAIN
from .config import ANY, Rules
from .rules.board import cell_at
from .rules.step import is_over, mover
from .state import EMPTY, ITEMS, LOG_LENGTH, MAX_LEVEL, Cause, Field

_LARGE = 1 << 30  # more than any game reaches, and what a game can add to it still fits 32 bits


def check_state(field: Field, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    ranges = {
        "round": (0, rules.step_limit),
        "growth": (0, CERTAIN - 1),
        "stream.drawn": (0, _LARGE**2),
        "zone.x": (0, rules.width - 1),
        "zone.y": (0, rules.height - 1),
        "zone.radius": (-1, max(rules.width, rules.height)),
        "zone.wait": (1, max(rules.pace, rules.delay + rules.last_stand)),
    }
    check_ranges(field, ranges)
    _check_heroes(field, rules)
    _check_turns(field, rules)
    _check_cells(field, rules)
    _check_log(field)


def _check_heroes(field: Field, rules: Rules) -> None:
    seats, alive = len(field.heroes), values(field, "heroes.alive")
    ranges = {
        "living": {int(alive.sum())},
        "heroes.x": (0, rules.width - 1),
        "heroes.y": (0, rules.height - 1),
        "heroes.health": (np.where(alive, 0, -_LARGE), _LARGE),
        "heroes.power": (0, _LARGE),
        "heroes.meals": (0, field.round + 1),
        "heroes.died": (0, field.round),
        "heroes.kills": (0, seats - field.living),
        "heroes.place": (0, 2 * seats - 2),
        "heroes.paid": (0, 2 * seats - 2),
        "heroes.facing": Direction,
    }
    check_ranges(field, ranges)
    for doses in ("heroes.mushrooms", "heroes.beers"):
        count = values(field, f"{doses}.lasting").sum(axis=1)
        check_ranges(field, {f"{doses}.lasting": (0, MAX_LEVEL), f"{doses}.count": (count, count)})


def _check_turns(field: Field, rules: Rules) -> None:
    seats = len(field.heroes)
    check_ranges(field, {"turn": (0, seats - 1), "order": (0, seats - 1)})
    turns = values(field, "heroes.turn")[values(field, "order")]
    require(turns == np.arange(seats), "order and the heroes' turns do not agree")
    moves = is_over(field, rules) or field.heroes[mover(field, rules)].alive
    require(moves, "it is the turn of a dead hero")


def _check_cells(field: Field, rules: Rules) -> None:
    check_ranges(field, {"cells": (-ITEMS, len(field.heroes)), "food": (0, rules.food)})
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
    check_ranges(field, {"logged": (0, _LARGE)})
    last_seat, cause = len(field.heroes) - 1, values(field, "log.cause")
    fight, meal = cause >= Cause.POWER, cause == Cause.MEAL
    ranges = {
        "log.cause": Cause,
        "log.round": (0, field.round),
        "log.seat": (0, last_seat),
        "log.rival": (np.where(fight, 0, ANY), np.where(fight, last_seat, ANY)),
        "log.mine": (np.where(meal, 0, -_LARGE), np.where(meal, ITEMS - 1, _LARGE)),
    }
    check_ranges(field, ranges, {"log": min(field.logged, LOG_LENGTH)})
