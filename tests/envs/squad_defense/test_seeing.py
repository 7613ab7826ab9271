"""The picture and the observation without hints show what matters, and nothing hidden."""

from functools import partial

import pytest
from battles import (
    NO_HINTS,
    PIXELS,
    PLAIN_PIXELS,
    check_edits,
    check_hints,
    check_row,
    named,
    seen,
)
from squad_scenes import ABILITY, PLAZA, Skirmish

WAVES = [
    {"groups": [{"enemy": "moth", "count": 5}], "health": 2},
    {"groups": [{"enemy": "keg", "count": 3}]},
]
BRANN, JUNIPER = "units[2]", "units[6]"

# Each is an edit of the state.
MATTERS = [
    *("currency -= 1", "tally.lives -= 1", "limit -= 1", "schedule.countdown = 50"),
    *(
        f"{BRANN}.{edit}"
        for edit in ("health -= 20", "shield = 100", "shield = 200", "holding = 1")
    ),
    *(f"{BRANN}.{edit}" for edit in ("charged_at -= 1", "charged_at = 0", "facing = 0")),
    *(f"{BRANN}.active, state.{BRANN}.active_until = True, {until}" for until in (30, 31)),
    *(f"{JUNIPER}.facing = {facing}" for facing in (0, 1, 2)),
    *("units[0].returns_at = 50", "units[0].returns_at = 51", "squad -= 1"),
    *("enemies[0].health -= 10", "enemies[0].walker.x += 32", "enemies[0].kind = 1"),
    *("enemies[0].stunned_until = 9", "enemies[0].slowed_until = 9", "barrier_until[17] -= 1"),
    *("schedule.groups[0].count += 1", "schedule.groups[0].kind = 1", "terrain[0] = 0"),
    *("schedule.groups[0].health = 300", *(f"order.command = {8 + who}" for who in range(12))),
    *(f"order.command, state.order.cell = 8, {cell}" for cell in (13, 14)),
    *("order.command, state.order.cell = 10, 31", "order.command, state.order.cell = 2, 41"),
]
HIDDEN = [
    *("stream.key += 1", "schedule.groups[0].delay += 5", "schedule.groups[0].gap += 5"),
    *("schedule.groups[1].kind = 0", "schedule.groups[1].count = 9"),
]
WORKED_OUT = ["routes[0].onward[25] = 13", "planes[500] = 99", "routes[1].incoming[0] = 0"]


@pytest.fixture(scope="module")
def match():
    scene = Skirmish(PLAZA, WAVES).place("brann", 8, 2).place("juniper", 3, 0, "down")
    scene.place("moss", 5, 3).charge("moss").order("moss", ABILITY, (5, 1)).add("ironclad", 2, 2)
    return scene.match


@pytest.mark.parametrize("kind", [PIXELS, PLAIN_PIXELS, NO_HINTS], ids=str)
def test_all_that_matters_shows_and_nothing_hidden(match, kind):
    check_edits(match, kind, MATTERS, HIDDEN)


def test_routes_show_only_with_hints(match):
    check_hints(match, WORKED_OUT)


def test_the_tables_hold_what_their_names_say(match):
    expect = partial(check_row, match)
    expect("squad", "brann", on_board=1, x=8.5 / 12, y=2.5 / 8, dx=-1, dy=0, is_guard=1, ready=0)
    expect("squad", "brann", attack=290 / 540, block=0.5, health_share=1, ready_in=14 / 19)
    expect("squad", "knell", on_board=0, placeable=1, price=18 / 38, magic_resistance=0.4)
    expect("enemies", 0, x=2.5 / 12, health=0.4, defence=170 / 250, attack=300 / 550, flying=0)
    expect("enemies", 1, present=0)
    expect("next_wave", "moth", gate_1=0.5, health=840 / 2340, flying=1)
    expect("next_wave", "keg", gate_1=0, blast=0)
    expect("status", None, standing=3 / 8, room=9 / 14, waves_begun=0, waves_left=2 / 7)


def test_each_facings_range_shows_while_one_is_chosen():
    scene = Skirmish(PLAZA).order("wren", (4, 2))
    board = named(scene.match, "board")
    assert list(zip(*board["range_left"].nonzero(), strict=True)) == [(2, 2), (2, 3), (2, 4)]
    assert list(zip(*board["range_down"].nonzero(), strict=True)) == [(2, 4), (3, 4), (4, 4)]


def test_more_characters_get_a_second_row_of_cards_and_looks_of_their_own():
    twin = Skirmish().config.characters["wren"].model_dump(by_alias=True) | {"look": "wren"}
    picture = seen(Skirmish(characters={"twin": twin}).match, PIXELS)
    assert picture.shape == (150, 144, 3)
    assert (picture[114:132, :12] != picture[132:, :12]).any()
    assert (picture[132:, :12] != picture[132:, 12:24]).any()
