from typing import Annotated

import numpy as np
import pytest

from playfield.core.compile.records import (
    Array,
    Record,
    allocate,
    as_numpy,
    bytes_of,
    clone,
    i8,
    i16,
    layout_hash,
    load,
    plain,
)


class Hero(Record):
    health: i16
    alive: bool
    doses: Annotated[Array[i8], 3]


class Field(Record):
    turn: i16
    heroes: Array[Hero]
    grid: Array[i8]


def test_a_record_is_its_bytes():
    hero = Hero(health=-2, alive=True, doses=[7, 8, 9])
    assert bytes_of(hero).tolist() == [254, 255, 1, 7, 8, 9]
    assert np.frombuffer(bytes_of(hero), np.dtype(Hero))["health"].tolist() == [-2]


def test_arrays_of_chosen_length_travel_with_their_record():
    field = allocate(Field, heroes=2, grid=5)
    field.heroes[1].health, field.grid[4] = 30, 4
    twin = clone(field)
    field.heroes[1].health = 0
    assert [hero.health for hero in twin.heroes] == [0, 30]
    assert as_numpy(twin.grid).tolist() == [0, 0, 0, 0, 4]


def test_plain_data_makes_the_same_bytes():
    field, other = allocate(Field, heroes=2, grid=3), allocate(Field, heroes=2, grid=3)
    field.turn, field.heroes[0], field.grid = 9, Hero(health=5, doses=[1, 2, 3]), [3, 2, 1]
    load(other, plain(field))
    assert bytes_of(other).tolist() == bytes_of(field).tolist()


def test_a_value_that_does_not_fit_is_refused():
    with pytest.raises(OverflowError, match=r"40000 does not fit in Hero\.health"):
        Hero(health=40_000)
    with pytest.raises(OverflowError, match="128"):
        Hero().doses[0] = 128
    with pytest.raises(AttributeError, match="helth"):
        Hero().helth = 1


def test_the_layout_hash_follows_the_fields():
    class Twin(Record):
        health: i16
        alive: bool
        doses: Annotated[Array[i8], 3]

    class Wider(Record):
        health: i16
        alive: bool
        doses: Annotated[Array[i16], 3]

    assert layout_hash(Hero) == layout_hash(Twin) != layout_hash(Wider)
