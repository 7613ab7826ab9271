"""What a game declares once: its settings, the bounds of its state, and its rows' lengths."""

import re
from dataclasses import replace
from enum import IntEnum
from typing import Annotated

import pytest
from games import COIN_RUN, EVERY_GAME
from pydantic import Field

from playfield import InputError
from playfield.core.compile.compiler import rule
from playfield.core.compile.packing import Packed, Unit, pack, pack_levels, setting, tables_in
from playfield.core.compile.records import Array, Record, allocate, i8, i16, load, plain
from playfield.core.config import Settings
from playfield.core.engine.engine import Engine
from playfield.core.files.state_checks import Below, IndexOf, Used, Within, check_declared
from playfield.core.game import Observer
from playfield.core.observe.kinds import ObservationKind
from playfield.core.observe.layout import Layout
from playfield.core.registry import load_game
from playfield.core.setup import Setup

Seconds = Annotated[float, Field(ge=0, le=60), Unit("seconds", lambda it: round(it * 5))]


class Odds(Settings):
    imp: int = 3
    ogre: int = 1


class Config(Settings):
    name: str = "left out"
    most_mana: int = setting("That can be held", 9, ge=1, le=99)
    rest_seconds: Seconds = 2
    waits: Annotated[list[Seconds], Field(max_length=3)] = [0.4, 1]
    reward: float = 0.5
    table: Odds = Odds()
    odds: Odds = Odds()


class Rules(Packed):
    settings = Config
    odds: Annotated[Array[i8], 2]
    extra: Array[i8]


def test_settings_are_packed_in_their_units():
    assert plain(pack(Rules, Config(), reward=2, extra=[7])) == {
        "most_mana": 9,
        "rest_ticks": 10,
        "waits": [2, 5, 0],
        "reward": 2,
        "table": {"imp": 3, "ogre": 1},
        "odds": [3, 1],
        "extra": [7],
    }


class Bow(Settings):
    price: Annotated[list[int], Field(max_length=2)] = [5, 9]
    seconds: Seconds | None = None


class Trap(Settings):
    price: Annotated[list[int], Field(max_length=2)] = [1, 2]
    depth: int = 4


class Shop(Settings):
    tax: int = 1
    bow: Bow = Bow()
    trap: Trap = Trap()


class Ware(Packed):
    settings = tables_in(Shop)
    by_level = True


def test_a_record_holds_one_level_of_any_table():
    def levels(settings):
        return [tuple(plain(ware).values()) for ware in pack_levels(Ware, settings)]

    assert list(Ware._offsets_) == ["price", "ticks", "depth"]
    assert levels(Bow()) == [(5, 0, 0), (9, 0, 0)]
    assert levels(Bow(seconds=3)) == [(5, 15, 0), (9, 15, 0)]
    assert levels(Trap()) == [(1, 0, 4), (2, 0, 4)]


class Kind(IntEnum):
    IMP = 0
    OGRE = 2


class Monster(Record):
    kind: Annotated[i8, Kind]
    health: Annotated[i16, Within(0, "monsters.full_health")]
    full_health: i16


class Cave(Record):
    mana: Annotated[i16, Below("rules.most_mana")]
    chosen: Annotated[i8, IndexOf("monsters", least=-1)]
    count: i8
    marks: Annotated[Array[Annotated[i8, Within(0, lambda cave, rules: cave.count)]], Kind]
    monsters: Annotated[Array[Monster], Used("count")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"mana": 9}, "mana is 9, and must be from 0 to 8"),
        ({"chosen": 2}, "chosen is 2, and must be from -1 to 1"),
        ({"count": 4}, "count is 4, and must be from 0 to 3"),
        ({"count": 3}, "monsters[2].kind is 1, and must be one of [0, 2]"),
        ({"marks": [0, 3]}, "marks[1] is 3, and must be from 0 to 2"),
        ({"monsters": [{}, {"health": 6}]}, "monsters[1].health is 6, and must be from 0 to 5"),
    ],
)
def test_a_state_outside_its_declared_bounds_is_named(edit, message):
    cave, rules = allocate(Cave, monsters=3), pack(Rules, Config(), extra=[])
    monsters = [{}, {"kind": 2, "health": 5, "full_health": 5}, {"kind": 1}]
    load(cave, {"mana": 8, "chosen": -1, "count": 2, "marks": [2, 0], "monsters": monsters})
    check_declared(cave, rules)
    load(cave, edit)
    with pytest.raises(ValueError, match=re.escape(message)):
        check_declared(cave, rules)


@rule
def one_too_many(state, rules, seat, out):
    for index in range(len(out) + 1):
        out[index] = 0


@pytest.mark.parametrize("hook", ["mask", "observe"])
def test_a_hook_that_writes_past_its_row_is_refused(hook):
    game = replace(load_game(COIN_RUN.key), **{hook: one_too_many})
    with pytest.raises(InputError, match=f"Coin Run has a fault: `{hook}` writes past the"):
        Engine(Setup.create(game))


def test_an_observation_without_hints_that_writes_past_its_row_is_refused():
    observer = Observer(lambda setup: Layout(seen=3), one_too_many)
    setup = Setup.create(replace(load_game(COIN_RUN.key), unassisted=observer))
    with pytest.raises(InputError, match="`observe` writes past the 3 values"):
        Engine(setup, kind=ObservationKind(hints=False))


@pytest.mark.parametrize("entry", EVERY_GAME, ids=lambda entry: entry.key)
def test_an_empty_level_is_refused(entry, tmp_path):
    game, file = load_game(entry.key), tmp_path / "level.toml"
    file.write_text("version = 1")
    for level in ({}, file):
        with pytest.raises(InputError):
            Setup.create(game, level=level)
    with pytest.raises(InputError, match="this level is empty"):
        Setup.create(load_game("survival"), level={})


def test_a_falsy_level_is_stored_and_read_as_a_level(monkeypatch):
    class Nothing(Settings):
        def __len__(self):
            return 0

    game = replace(load_game(COIN_RUN.key), parse_level=lambda *_: Nothing())
    monkeypatch.setattr("playfield.core.setup.load_game", lambda *_: game)
    stored = Setup(game, Setup.create(game).config, Nothing(), "train").to_plain()
    assert stored["level"] == {}
    assert Setup.from_plain(stored, "a file").level == Nothing()


def test_a_failed_contract_test_names_the_game_the_seed_the_step_and_the_action(
    tmp_path, run_python
):
    (tmp_path / "test_wrong.py").write_text("""
import games
def test_wrong():
    env = games.make(games.COIN_RUN)
    env.reset(seed=7)
    assert env.step(2)[-1]["illegal_action"]
""")
    code = "import pytest; pytest.main(['-p', 'playfield.contract.plugin', 'test_wrong.py'])"
    assert (
        "`env` is Coin Run with seed 7, at step 1, after the action 2." in run_python(code).stdout
    )
