"""Pixels, the observation without hints, and what stays hidden from both."""

from functools import partial

import pytest
from perception import (
    KINDS,
    PIXELS,
    WITHOUT_HINTS,
    assert_all_differ,
    assert_redraw_is_sound,
    moments,
    perceived,
    redraw,
    setting,
    unassisted,
)
from villages import DOCTOR, EAST, NORTH, WEST, Scene

from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.state import Act


def listed(rows):
    return [
        {name: round(it, 2) for name, it in row.items() if it} for row in rows if row["nearness"]
    ]


def test_without_hints_it_lists_what_is_in_sight_nearest_first():
    scene = Scene()
    scene.put(0, 20.5, 14.5, EAST)
    scene.put(DOCTOR, 23.5, 14.5, NORTH)
    for x, y in ((23.5, 14.5), (21.5, 14.5), (17.5, 14.5)):  # the last is behind it
        scene.lay("pumpkin", x, y)
    scene.lay("lantern", 20.5, 5.5, lit=True)
    part = partial(unassisted, scene.match, 0)
    assert {kind: listed(rows) for kind, rows in part("items").items() if listed(rows)} == {
        "pumpkin": [{"east": 1, "nearness": 0.75, "aimed_at": 1}, {"east": 1, "nearness": 0.5}]
    }
    doctor = {"doctor": 1, "health": 1, "in_sight": 1, "on_map": 1, "east": 1, "nearness": 0.5}
    assert listed(part("others")) == [doctor | {"facing_south": -1}]
    assert listed(part("lights")) == [{"south": -1, "nearness": 0.25, "lantern": 1}]
    # In the dark it sees 2 tiles all round, and 4.5 ahead.
    assert part("ground")["in_sight"][7] == [0] * 5 + [1] * 7 + [0] * 3
    assert len(listed(part("flags"))) == 3


def test_without_hints_each_skull_can_be_aimed_at():
    scene = Scene()
    scene.give(0, "candle")
    scene.at_task(0, "skulls")
    scene.step(0, Act.PRIMARY)
    scene.step(0, Act.USE)
    skulls, prop = unassisted(scene.match, 0, "skulls"), unassisted(scene.match, 0, "props")[0]
    assert [skull["lit"] for skull in skulls] == [1, 0, 0]
    assert [round(skull["south"], 1) for skull in skulls] == [0, 0.3, -0.3]
    assert (prop["skulls"], prop["own"], prop["progress"]) == pytest.approx((1, 1, 1 / 3))


def test_all_that_a_survivor_needs_shows():
    scene = Scene()
    scene.give(0, "candle", "pumpkin")
    task, own = scene.at_task(0, "potion"), scene.state.players[0]
    x, y = scene.place(0)
    changes = {
        **{f"facing {n}": partial(scene.put, 0, x, y, 11.25 * n) for n in range(1, 32)},
        "a small step": partial(scene.put, 0, x - 0.15, y),
        "health": setting(own, health=99),
        "a teammate's health": setting(scene.state.players[2], health=99),
        "stamina": setting(own, stamina=own.stamina * 98 // 100),
        "winded": setting(own, winded=True),
        "struck": setting(own, jolt=5),
        "the slot": setting(own, hand=1),
        "a flame": partial(scene.step, act=Act.PRIMARY),
        "progress": setting(task, progress=1),
        "tasks done": setting(scene.state, done=1),
        "a second": setting(scene.state, tick=30),
        **{kind: partial(scene.lay, kind, x, y + 1.5) for kind in ("candle", "crowbar", "pumpkin")},
        "a far light": partial(scene.lay, "lantern", 3.5, 18.5, lit=True),
        "a teammate": partial(scene.put, 1, x, y + 1.8),
        "the doctor": partial(scene.put, DOCTOR, x, y + 1.8),
        "the doctor, turned": partial(scene.put, DOCTOR, x, y + 1.8, NORTH),
        "the doctor on the map": partial(scene.put, DOCTOR, 10.5, 18.5),
    }
    assert_all_differ(scene.match, 0, changes)


def test_all_that_a_doctor_needs_shows():
    scene = Scene()
    scene.put(DOCTOR, 3.6, 4.5, EAST)  # against the west wall of the house
    changes = {
        "recovery": setting(scene.state.players[DOCTOR], recovery=1),
        "more recovery": setting(scene.state.players[DOCTOR], recovery=2),
        "a survivor through the wall": partial(scene.put, 0, 6.5, 4.5),
        "a survivor beyond the view": partial(scene.put, 0, 11.5, 4.5),
        "a tile nearer": partial(scene.put, 0, 10.5, 4.5),
        "a far candle": partial(scene.lay, "candle", 30.5, 15.5, lit=True),
    }
    assert_all_differ(scene.match, DOCTOR, changes)


@pytest.mark.parametrize("seat", [0, DOCTOR])
def test_what_is_behind_it_or_behind_a_wall_changes_nothing(seat):
    scene = Scene()
    scene.put(DOCTOR, 5.5, 6.5)  # indoors, and so off the map
    scene.put(seat, 14.5, 4.5, WEST)
    before = perceived(scene.match, seat)
    scene.put(1, 11.5, 4.5)
    scene.put(2, 17.5, 5.5)
    scene.give(2, "crowbar")
    scene.lay("pumpkin", 11.5, 4.5)
    scene.lay("candle", 17.5, 4.5)
    next(task for task in scene.state.tasks if task.owner == 3).progress = 1
    if seat != DOCTOR:
        scene.put(DOCTOR, 10.5, 4.5)
    assert perceived(scene.match, seat) == before


def test_without_hints_nothing_is_remembered():
    looked, did_not = Scene(), Scene()
    for scene in (looked, did_not):
        scene.put(DOCTOR, 5.5, 6.5)
        scene.lay("crowbar", 17.5, 10.5)
    looked.put(0, 18.5, 8.5, WEST)
    for scene in (looked, did_not):
        scene.put(0, 20.5, 11.5, EAST)
    assert perceived(looked.match, 0, WITHOUT_HINTS) == perceived(did_not.match, 0, WITHOUT_HINTS)
    assert perceived(looked.match, 0, [PIXELS]) != perceived(did_not.match, 0, [PIXELS])


def test_sizes_are_the_same_on_every_level():
    setups = [Setup.create(GAME, level=level) for level in (None, "hamlet")]
    assert [kind.shape(setups[0]) for kind in KINDS] == [kind.shape(setups[1]) for kind in KINDS]


@pytest.mark.parametrize(
    ("preset", "level"), [("standard", None), ("crowd", None), ("duel", "hamlet")]
)
def test_a_redraw_keeps_what_is_known_and_depends_on_nothing_else(preset, level):
    for match in moments(GAME, preset, range(2), 45, level=level):
        for seat in (0, len(match.state.players) - 1):
            alive = match.state.players[seat].health > 0  # the dead watch a teammate
            assert assert_redraw_is_sound(match, seat, same_view=alive)


def test_the_bots_can_finish_a_redrawn_match():
    endings = []
    for match in moments(GAME, "standard", range(6), 150):
        redraw(match, 0, len(endings))
        while not match.ended:
            match.step_unseen()
        endings.append(match.describe()["outcome"])
    assert {"survivors", "doctors"} <= set(endings) and endings.count("nobody") < len(endings) / 4
