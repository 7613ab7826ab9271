import gymnasium
import numpy as np
import pytest

import playfield
from playfield.agents.networks.mirrors import MIRRORS, observation_swap
from playfield.core.errors import InputError

SIDE = 7
HEROES = [(1, 1, 8), (2, 3, 5), (3, 1, 11), (0, 4, 9)]  # x, y and power, with no tie for nearest
FOOD = [(3, 0, "pizza"), (1, 2, "beer")]
# Up, left, right and down, after each of `MIRRORS`.
MIRRORED_MOVES = [[0, 2, 1, 3], [3, 1, 2, 0], [1, 0, 3, 2]]


def view_through(mirror, hints):
    """The first hero's observation and its layout, on a field that is seen in this mirror."""

    def placed(x, y):
        x, y = (mirror @ [x - SIDE // 2, y - SIDE // 2] + SIDE // 2).tolist()
        return {"x": x, "y": y}

    config = {
        **{"width": SIDE, "height": SIDE, "shuffle_turns": False, "zone": {"drain": 0}},
        "heroes": [placed(x, y) | {"power": power, "health": 50} for x, y, power in HEROES],
        "consumables": [placed(x, y) | {"kind": kind, "level": 2} for x, y, kind in FOOD],
    }
    env = gymnasium.make("playfield/Survival-v0", config=config, hints=hints).unwrapped
    return env.reset(seed=0)[0], env.layout


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize("mirror", MIRRORS)
def test_a_swap_gives_what_is_seen_on_the_mirrored_field(mirror, hints):
    (plain, layout), (mirrored, _) = (
        view_through(it, hints) for it in (np.eye(2, dtype=int), mirror)
    )
    sources, signs = observation_swap(layout, mirror)
    assert not np.array_equal(plain, mirrored)
    assert np.array_equal(signs * plain[sources], mirrored)


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize("symmetric", [True, False])
def test_a_trained_network_mirrors_its_moves_only_if_it_is_symmetric(symmetric, hints, tmp_path):
    recipe = {"ppo": {"envs": 4, "horizon": 8, "symmetric": symmetric}, "validation_episodes": 0}
    options = {"steps": 400, "hints": hints, "recipe": recipe, "seed": 0, "workers": 1}
    agent = playfield.load_agent(playfield.train("survival", out=tmp_path, **options)["run"])
    env = gymnasium.make_vec("playfield/Survival-v0", 16, hints=hints)
    observations, info = env.reset(seed=0)
    plain, agree = agent.assess(observations, info["action_mask"]), []
    for mirror, moves in zip(MIRRORS, MIRRORED_MOVES, strict=True):
        sources, signs = observation_swap(agent.network.layout, mirror)
        mirrored = agent.assess(signs * observations[:, sources], info["action_mask"])
        agree += [
            np.allclose(*it, atol=1e-3)
            for it in zip((plain[0][:, moves], plain[1]), mirrored, strict=True)
        ]
    assert plain[0].std() > 0.01
    assert agree == [symmetric] * 6


@pytest.mark.parametrize(
    ("game", "settings", "problem"),
    [
        ("plague-doctor", {}, "actions are the four directions"),
        ("survival", {"network.hidden": [20]}, "multiples of 8"),
        ("survival", {"network.memory": 8}, "ppo.symmetric has no effect unless"),
        ("survival", {"ppo.prior": [1]}, "no move may be favoured"),
        ("gem-defense", {}, "ppo.symmetric has no effect unless"),
    ],
)
def test_it_is_refused_where_it_cannot_hold(game, settings, problem, tmp_path):
    with pytest.raises(InputError, match=problem):
        playfield.train(game, steps=1, out=tmp_path, recipe={"ppo.symmetric": True} | settings)
