"""What a hero sees, and what it does not."""

import numpy as np
import pytest
from survival_scenes import LEFT, RIGHT, UP, deal, hero, item, of, turns

import playfield


def parts(env, agent, name):
    part = env.layout[name]
    return dict(zip(part.names, env.layout.take(env.observe(agent), name), strict=True))


@pytest.mark.parametrize("sight", [1, 2, 3, 4, 7])
def test_the_window_holds_just_what_is_in_sight(sight):
    config = {"sight": sight, "heroes": 40, "consumables": 120}
    batch = playfield.make_batch("survival", 2, preset="none", config=config)
    windows = batch.layout.take(batch.reset(seed=sight)[0], "window")
    for env, seat in np.ndindex(2, 40):
        whole, expected = batch.describe(env), np.zeros((3, 46, 46))
        own = whole["heroes"][seat]
        for one in whole["heroes"]:
            wins = (own["power"], own["health"]) > (one["power"], one["health"])
            expected[0, one["y"] + sight, one["x"] + sight] = 0 if one is own else 2 * wins - 1
        for one in whole["consumables"]:
            expected[1:, one["y"] + sight, one["x"] + sight] = np.sign(
                [one["health"], one["power"]]
            )
        x, y, side = own["x"], own["y"], 2 * sight + 1
        expected = expected[:, y : y + side, x : x + side]
        assert (np.sign(windows[env, seat, [0, 3, 4]]) == expected).all()
        view = batch.describe(env, seat)
        assert len(view["consumables"]) == expected[1:].any(0).sum()
        assert sum(one["x"] is not None for one in view["heroes"]) == 1 + abs(expected[0]).sum()


def test_the_odds_allow_for_poison_and_the_order_follows_the_turn():
    env = deal([hero(0, power=20), hero(3, power=10)], [item("beer", 2, 1)])
    before = parts(env, "hero_1", "window")
    assert before["rival_odds"][3, 0] < -0.5 and before["rival_first"][3, 0] == 1
    turns(env, RIGHT)
    after = parts(env, "hero_1", "window")
    assert after["rival_odds"][3, 1] > 0.5 and after["rival_first"][3, 1] == -1
    own = parts(env, "hero_0", "hero")
    assert [name for name, value in own.items() if value and "s_" in name] == ["beers_2"]


def test_the_ground_shows_the_edge_and_the_zone():
    env = deal([hero(1), hero(5)], width=7, zone={"drain": 1, "delay": 1})
    while env.describe()["zone"]["x"] != 3:
        env.reset()
    turns(env, UP, UP)
    ground = parts(env, "hero_0", "ground")
    assert ground["columns"].tolist() == [-1, -1, 1, 0, 0, 0, 0]
    assert ground["rows"].tolist() == [-1, -1, -1, 0, -1, -1, -1]


def test_nothing_out_of_sight_reaches_a_seat_or_its_bot_but_state_has_it():
    def seen(rival, food):
        env = deal([hero(0), rival], [food])
        turns(env, UP, LEFT)
        moves = [env.match.suggest(style, 0).item() for style in env.match.setup.game.styles]
        return (env.observe("hero_0").tobytes(), env.describe("hero_0"), moves), env.state()

    one, other = seen(hero(5), item("rice", 1, 4)), seen(hero(9, 0, 7, 70), item("beer", 5, 6))
    assert one[0] == other[0]
    assert of(one[0][1]["heroes"], "x", "power", "alive") == [(0, 10, True), (None, None, True)]
    assert (one[1] != other[1]).any()


@pytest.mark.parametrize("sight", [3, 5])
def test_the_kernel_observes_as_plain_python_does(sight):
    batch = playfield.make_batch("survival", preset="arena", config={"sight": sight})
    batch.reset(seed=0)
    setup = batch.engine.setup
    for _ in range(40):
        observations, *_ = batch.step(batch.engine.suggest("wanderer"))
        out = np.ones(setup.plan.layout.size, np.float32)
        setup.game.observe(batch.engine.state(), setup.plan.rules, 0, out)
        assert out == pytest.approx(observations[0, 0], abs=1e-6)
