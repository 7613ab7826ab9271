import re
from enum import IntEnum
from typing import Annotated

import numpy as np
import pytest

from playfield.core.compile.records import Array, Record, allocate, f32, i8, i16
from playfield.core.files.state_checks import check_distinct, check_ranges, require, values


class Kind(IntEnum):
    ARCHER = 0
    KNIGHT = 2


class Unit(Record):
    kind: i8
    route: Annotated[Array[i16], 3]


class Clock(Record):
    speed: f32


class Army(Record):
    count: i16
    clock: Clock
    units: Array[Unit]


@pytest.fixture
def army():
    army = allocate(Army, units=3)
    army.count, army.clock.speed, army.units[2].kind, army.units[1].route[2] = 9, np.nan, 1, 7
    return army


@pytest.mark.parametrize(
    ("ranges", "used", "message"),
    [
        ({"count": (0, 3)}, None, "count is 9, and must be from 0 to 3"),
        ({"clock.speed": (0, 1)}, None, "clock.speed is nan"),
        ({"units.kind": Kind}, None, "units[2].kind is 1, and must be one of [0, 2]"),
        ({"units.route": (0, 6)}, {"units": 2}, "units[1].route[2] is 7, and must be from 0 to 6"),
        ({"units.route": {0}}, {"units.route": [0, 3, 0]}, "units[1].route[2] is 7"),
        ({"units.kind": (0, np.array([5, 5, 0]))}, None, "kind is 1, and must be from 0 to 0"),
    ],
)
def test_a_number_out_of_range_is_named(army, ranges, used, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check_ranges(army, ranges, used)


def test_items_that_are_not_in_use_are_not_checked(army):
    check_ranges(army, {"count": (9, 9), "units.kind": Kind}, {"units": 2})
    check_ranges(army, {"units.route": (0, 0)}, {"units": [True, False, True]})
    check_ranges(army, {"units.route": (0, 0)}, {"units.route": [3, 2, 3]})
    check_distinct(army, "units.kind", {"units": [False, True, True]})
    with pytest.raises(ValueError, match=r"units\.kind has 0 more than once"):
        check_distinct(army, "units.kind")


def test_values_are_wide_enough_for_arithmetic(army):
    assert (values(army, "units.kind") * 1000).tolist() == [0, 0, 1000]
    with pytest.raises(ValueError, match="a unit is lost"):
        require(values(army, "units.route") < 7, "a unit is lost")
