from enum import IntEnum
from typing import Annotated

import numpy as np
import pytest

from playfield import InputError
from playfield.core.compile.compiler import compile_kernel, rule
from playfield.core.compile.memory import clear, copy
from playfield.core.compile.records import Array, f32, i8
from playfield.core.observe.layout import Layout
from playfield.core.observe.rows import (
    Row,
    as_rounding,
    as_row,
    milestones_of,
    names_of,
    take,
    take_row,
    take_rows,
    values_of,
    write_bits,
    write_scaled,
)


class Kind(IntEnum):
    IMP = 0
    OGRE = 1


class Place(Row):
    x: float
    y: float


class Monster(Row):
    place: Place
    kind: Annotated[Array[float], names_of(Kind, "is_")]
    health: float


@rule
def observe(out, numbers):
    clear(out)
    scaled, out = take(out, 4)
    write_scaled(scaled, numbers, 127)
    write_scaled(take(scaled, 2)[1], numbers, 100)
    monsters, out = take_rows(Monster, out, 2)
    monsters[1].place.y, monsters[1].kind[Kind.OGRE], monsters[1].health = -1, True, 0.3
    place, out = take_row(Place, out)
    place.x = 0.5  # 63.5 goes to the even neighbour
    as_row(Place, out).y = max(place.x, 0.25)
    write_bits(3, take(out, 2)[1], ~0b010)


def in_floats(row: Array[f32], numbers: Array[i8]) -> None:
    observe(row, numbers)


def in_bytes(row: Array[i8], numbers: Array[i8]) -> None:
    observe(as_rounding(row), numbers)


@pytest.mark.parametrize("compiled", [True, False])
def test_one_rule_writes_floats_and_bytes_by_name(compiled):
    floats, rounded = np.full(22, 9, np.float32), np.full(22, 9, np.int8)
    for write, row in ((in_floats, floats), (in_bytes, rounded)):
        (compile_kernel(write, "a test") if compiled else write)(row, np.array([100, -10], np.int8))
    monsters = [0, 0, 0, 0, 0, 0, -1, 0, 1, 0.3]
    assert floats == pytest.approx(
        [100 / 127, -10 / 127, 1, -0.1, *monsters, 0.5, 0, 0, 0.5, 1, 0, 1, 0]
    )
    assert rounded.tolist() == [
        100,
        -10,
        127,
        -13,
        *[0] * 6,
        -127,
        0,
        127,
        38,
        64,
        0,
        0,
        64,
        127,
        0,
        127,
        0,
    ]


@rule
def copy_monster(out, kept):
    copy(values_of(take_rows(Monster, out, 2)[0][1]), values_of(as_row(Monster, kept)))


def copy_to_floats(row: Array[f32], kept: Array[f32]) -> None:
    copy_monster(row, kept)


def copy_to_bytes(row: Array[i8], kept: Array[f32]) -> None:
    copy_monster(as_rounding(row), kept)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_kept_row_is_copied_whole_and_is_rounded_for_bytes(compiled):
    kept = np.array([0.25, -1, 0, 1, 0.5], np.float32)
    floats, rounded = np.full(11, 9, np.float32), np.full(11, 9, np.int8)
    for write, row in ((copy_to_floats, floats), (copy_to_bytes, rounded)):
        (compile_kernel(write, "a test") if compiled else write)(row, kept)
    assert floats.tolist() == [*[9] * 5, *kept, 9]
    assert rounded.tolist() == [*[9] * 5, 32, -127, 0, 127, 64, 9]


def test_a_layout_takes_its_names_from_rows_enums_and_lists():
    layout = Layout(monsters=(3, Monster), seen=Kind, status=["bombs", "time"], grid=(2, 2))
    assert [part.shape for part in layout.values()] == [(3, 5), (2,), (2,), (2, 2)]
    assert layout["monsters"].axes == ((), ("x", "y", "is_imp", "is_ogre", "health"))
    assert (layout["seen"].names, layout["status"].names) == (("imp", "ogre"), ("bombs", "time"))


@pytest.mark.parametrize("shape", ["bombs", (3, "bombs")])
def test_a_word_is_never_an_axis_of_letters(shape):
    with pytest.raises(InputError, match="An axis of 'status' is the text 'bombs'"):
        Layout(status=shape)


def test_a_row_holds_only_named_floats_and_a_report_starts_with_its_score():
    class Counted(Row):
        bombs: int

    with pytest.raises(TypeError, match=r"Counted\.bombs must be a float"):
        Layout(status=Counted)
    with pytest.raises(TypeError, match="must be score, not x"):
        milestones_of(Place)
