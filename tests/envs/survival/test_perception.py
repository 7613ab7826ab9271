"""Pixels, the observation without hints, and what stays hidden from both."""

import numpy as np
import pytest
from perception import (
    KINDS,
    NO_HINTS_PIXELS,
    PIXELS,
    WITHOUT_HINTS,
    assert_all_differ,
    assert_redraw_is_sound,
    moments,
    observed,
    perceived,
    redraw,
    setting,
    unassisted,
)
from survival_scenes import hero, item

from playfield.core.engine.match import Match
from playfield.core.setup import Setup
from playfield.envs.survival import GAME
from playfield.envs.survival.pixels.sprites import GREEN, RED, WHITE

HEROES = [hero(1, 5), hero(4, 3, health=60, power=30), hero(1, 6, power=9), hero(12, 12)]


def started(heroes=HEROES, consumables=(), **config):
    scene = {"heroes": heroes, "consumables": list(consumables), "shuffle_turns": False}
    match = Match(Setup.create(GAME, "arena", scene | config))
    match.reset(0)
    return match


def test_without_hints_it_has_kinds_levels_and_raw_stats():
    match = started(consumables=[item("beer", 2, 2, 5), item("rice", 5, 0, 2)])
    window = {name: np.array(plane) for name, plane in unassisted(match, 0, "window").items()}
    filled = {name: np.argwhere(plane).tolist() for name, plane in window.items() if plane.any()}
    rivals = [[1, 6], [4, 3]]
    assert filled == {
        "rice": [[0, 2]],
        "beer": [[3, 4]],
        **dict.fromkeys(("rival", "rival_health", "rival_power"), rivals),
        "off_field": [[row, column] for row in range(7) for column in range(2)],
    }
    assert (window["rice"][0, 2], window["beer"][3, 4]) == pytest.approx((1, 0.4))
    near, far, none = unassisted(match, 0, "rivals")
    expected = {"present": 1, "dx": 1, "dy": -2 / 3, "health": 0.5, "power": 0.5, "turn": 1 / 3}
    assert {name: it for name, it in far.items() if it} == pytest.approx(expected)
    assert (near["dx"], near["dy"], near["power"]) == pytest.approx((0, 1 / 3, 9 / 39))
    assert not any(none.values())


@pytest.mark.parametrize("sight", [3, 7])
def test_all_that_a_decision_needs_shows(sight):
    match = started(consumables=[item("rice", 2, 2, 5)], sight=sight)
    state, (own, rival, other, _) = match.state, match.state.heroes
    cell = list(state.cells).index(min(state.cells))

    def consumable(number):
        return lambda: state.cells.__setitem__(cell, -1 - number)

    changes = {
        **{f"item {number}": consumable(number) for number in range(30) if number != 11},
        **{f"own {stat}": setting(own, **{stat: 11}) for stat in ("health", "power")},
        **{f"rival's {stat}": setting(rival, **{stat: 31}) for stat in ("health", "power")},
        "a mushroom": setting(own.mushrooms, count=1, lasting=[1]),
        "a longer mushroom": setting(own.mushrooms, count=1, lasting=[0, 1]),
        "two mushrooms": setting(own.mushrooms, count=2, lasting=[1, 1]),
        "a beer": setting(own.beers, count=1, lasting=[1]),
        "a rival's beer": setting(rival.beers, count=1, lasting=[1]),
        "the order": lambda: (setting(rival, turn=2)(), setting(other, turn=1)()),
        "whose turn": setting(state, turn=2),
        "a death": setting(state, living=3),
        "the zone's wait": setting(state.zone, wait=11),
        "the zone's radius": setting(state.zone, radius=4),
        "the zone's centre": setting(state.zone, x=state.zone.x + 1),
    }
    assert_all_differ(match, 0, changes)


def test_what_is_outside_the_window_changes_nothing():
    here = started(consumables=[item("pizza", 1, 5, 5)])
    there = started([*HEROES[:3], hero(1, 9, power=99)], [item("beer", 3, 1, 1)])
    there.state.zone = here.state.zone
    assert perceived(here, 0) == perceived(there, 0)


@pytest.mark.parametrize(
    ("kind", "power", "colour"),
    [
        (PIXELS, 9, GREEN),
        (PIXELS, 11, RED),
        (NO_HINTS_PIXELS, 9, WHITE),
        (NO_HINTS_PIXELS, 11, WHITE),
    ],
)
def test_only_hints_colour_a_rivals_power_by_who_would_win(kind, power, colour):
    picture = observed(started([hero(1, 5), hero(2, 5, power=power)]), 0, kind)
    shown = {int.from_bytes(pixel.tobytes()) for pixel in picture[43:48, 48:60].reshape(-1, 3)}
    assert shown & {GREEN, RED, WHITE} == {colour}


def test_the_dead_see_nothing():
    matches = [started(), started([hero(9, 9), *HEROES[1:]])]
    for match in matches:
        match.state.heroes[0].alive = False
    assert perceived(matches[0], 0, WITHOUT_HINTS) == perceived(matches[1], 0, WITHOUT_HINTS)


def test_sizes_are_the_same_on_every_level_and_pictures_fit():
    setups = [Setup.create(GAME, level=level) for level in (None, "banquet")]
    assert [kind.shape(setups[0]) for kind in KINDS] == [kind.shape(setups[1]) for kind in KINDS]
    for sight in range(1, 8):
        height, width, _ = PIXELS.shape(Setup.create(GAME, config={"sight": sight}))
        assert 64 <= height <= width <= 160


@pytest.mark.parametrize("config", [None, {"width": 9, "height": 2, "heroes": 12, "sight": 1}])
def test_a_redraw_keeps_what_is_known_and_depends_on_nothing_else(config):
    for match in moments(GAME, "arena", range(4), 7, config=config):
        assert all(assert_redraw_is_sound(match, seat) for seat in (0, 5))


def test_redrawn_fields_are_like_real_ones():
    def measured(match):
        rivals = [hero for hero in list(match.state.heroes)[1:] if hero.alive]
        stats = np.mean([(hero.health, hero.power) for hero in rivals], 0)
        return *stats, match.state.food

    real, redrawn = [], []
    for seed, match in enumerate(moments(GAME, "arena", range(40), 10)):
        if match.state.heroes[0].alive and 0 < match.steps <= 40:
            real.append(measured(match))
            redraw(match, 0, seed)
            redrawn.append(measured(match))
    assert np.mean(redrawn, 0) == pytest.approx(np.mean(real, 0), rel=0.15)


@pytest.mark.parametrize("sight", [1, 3, 7])
def test_without_hints_the_ground_shows_the_edge_and_the_zone(sight):
    match = started(sight=sight, zone={"drain": 1, "delay": 1, "pace": 1})
    for _ in range(10):
        match.step()
        own, zone = match.state.heroes[0], match.state.zone
        y, x = np.mgrid[-sight : sight + 1, -sight : sight + 1] + [[[own.y]], [[own.x]]]
        off = (np.minimum(x, y) < 0) | (np.maximum(x, y) >= 16)
        outside = ~off & (np.maximum(abs(x - zone.x), abs(y - zone.y)) > zone.radius)
        window = unassisted(match, 0, "window")
        assert np.array_equal([window["off_field"], window["outside_zone"]], [off, outside])
