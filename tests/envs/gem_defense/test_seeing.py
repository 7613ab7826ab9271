"""The picture and the observation without hints show what matters, and nothing hidden."""

from functools import partial

import pytest
from battles import (
    NO_HINTS,
    PIXELS,
    PLAIN_PIXELS,
    after,
    check_edits,
    check_hints,
    check_row,
)
from gem_scenes import MEADOW, Scene, monsters

WAVES = [
    {"groups": [{"enemy": "dummy"}, {"enemy": "dummy", "delay": 100}]},
    {"groups": [{"enemy": "wisp", "count": 5}, {"enemy": "wisp", "count": 5}], "health": 2},
    {"groups": [{"enemy": "knight", "count": 3}]},
]

# Each is an edit of the state.
MATTERS = [
    *("gold += 1", "mana -= 100", "tally.lives -= 1", "tally.tick_limit //= 9"),
    *("boosted = 50", "spell_ready_at[1] = 40", "spell_ready_at[1] = 41"),
    *("bag[0].damage += 1", "bag[0].powers[0] += 500", "bag[0].powers[3] = 500"),
    *("towers[0].gem.damage += 1", "towers[0].gem.powers[1] += 500", "towers[0].gem.damage = 0"),
    *(f"towers[0].level = {level}" for level in (1, 2, 3)),
    *(f"towers[0].targeting = {preset}" for preset in (1, 2, 3, 4)),
    *("towers[1].aim += 1", "towers[2].aim += 1", "towers[3].soldiers[0].health -= 5"),
    *("monsters[0].health -= 10", "monsters[0].walker.x += 32", "monsters[0].kind = 0"),
    *(f"monsters[0].{it} = 99" for it in ("slowed", "poisoned", "shattered", "frozen", "hastened")),
    *("schedule.groups[2].count += 1", "schedule.groups[2].kind = 1", "schedule.entering += 1"),
    *("schedule.groups[2].health = state.schedule.groups[3].health = 300", "board.terrain[0] = 0"),
    *(f"order.command = {command}" for command in (*range(2, 15), 20, 26, 27)),
    *(f"order.command, state.order.cell = 4, {cell}" for cell in (9, 10)),
]
HIDDEN = [
    *("stream.key += 1", "schedule.groups[2].delay += 5", "schedule.groups[1].due += 5"),
    *("schedule.groups[4].kind = 0", "schedule.groups[4].count = 9", "forecast[12] = 99"),
]
WORKED_OUT = ["board.onward[18] = 34", "planes[4][5] = 99", "board.firepower[20] = 999"]


@pytest.fixture(scope="module")
def match():
    scene = Scene(waves=WAVES).gem_tower((12, 0), "blue").order("buy_red")
    scene.order("build_line", (14, 2), (11, 1), "build_mortar", (8, 2), (10, 1))
    return scene.order("build_barracks", (6, 2)).run(9).env.match


@pytest.mark.parametrize("kind", [PIXELS, PLAIN_PIXELS, NO_HINTS], ids=str)
def test_all_that_matters_shows_and_nothing_hidden(match, kind):
    check_edits(match, kind, MATTERS, HIDDEN)


def test_routes_show_only_with_hints(match):
    check_hints(match, WORKED_OUT)


def test_the_tables_hold_what_their_names_say(match):
    expect = partial(check_row, match)
    gem, line = {"gem_damage": 13 / 53, "slow": 0.2, "critical": 0}, {"aim_x": 11.5 / 16}
    expect(
        "towers", 0, x=12.5 / 16, y=0.05, is_gem=1, target_first=1, upgrade_price=65 / 215, **gem
    )
    expect("towers", 1, is_line=1, is_gem=0, damage=31 / 71, range=5 / 8, sale=28 / 178, **line)
    expect("towers", 3, is_barracks=1, soldiers=2 / 3, soldier_health=160 / 560)
    expect("towers", 4, present=0)
    # Nine ticks at a quarter of a cell each, from the middle of the first cell.
    expect("monsters", 0, x=2.75 / 16, dx=0.5, dy=0, health=1000 / 1400, health_share=1, speed=0.5)
    expect("next_wave", 4, gate_1=0.5, gate_2=0, health=52 / 452, flying=1, bounty=6 / 16)
    expect("next_wave", 2, gate_1=0, health=0)
    expect("bag", 0, damage=14 / 54, critical=0.1)
    expect("status", None, lives=20 / 30, waves_begun=1 / 6, waves_left=2 / 7, entering=1 / 11)


def test_each_kind_of_monster_looks_different():
    kinds = monsters(**{f"copy_{number}": {} for number in range(6)})
    match = Scene(board=MEADOW, monsters=kinds).run(5).env.match
    assert len({after(match, f"monsters[0].kind = {kind}", PIXELS) for kind in range(16)}) == 16
