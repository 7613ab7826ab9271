"""The kernel against an independent statement of the rules, over thousands of random games."""

import numpy as np
import pytest
from referees.survival import Referee

import playfield

KINDS = ("broccoli", "orange", "rice", "pizza", "mushroom", "beer")
# Small, crowded and poisonous, with stats so near that ties and exact zeros are common.
CROWDED = {"health": [19, 22], "power": [14, 16], "odds": dict.fromkeys(KINDS, 1), "step_limit": 8}
ZONE = {"drain": 10, "delay": 1, "pace": 2, "last_radius": 0, "last_stand": 2}
TEAMS = CROWDED | {"teams": 4, "support": 5000, "step_limit": 20}


def facts(heroes):
    keys = ("x", "y", "health", "power", "alive")
    return [[hero[key] for key in keys] for hero in heroes]


@pytest.mark.parametrize(
    ("games", "config"),
    [
        (1500, CROWDED | {"width": 3, "height": 2, "heroes": 3, "consumables": 3}),
        (1000, CROWDED | {"width": 4, "height": 4, "heroes": 6, "consumables": 7}),
        (300, CROWDED | {"width": 3, "height": 3, "heroes": 9, "health": 5, "power": [1, 2]}),
        (300, CROWDED | {"width": 5, "height": 5, "heroes": 4, "consumables": 8, "zone": ZONE}),
        (100, CROWDED | {"width": 4, "height": 4, "heroes": 2, "consumables": 14, "health": 300}),
        (20, {"step_limit": 60}),
        (600, TEAMS | {"width": 3, "height": 3, "heroes": 4, "teams": 2, "consumables": 4}),
        (300, TEAMS | {"width": 4, "height": 4, "heroes": 9, "teams": 3, "support": 10_000}),
        (200, TEAMS | {"width": 5, "height": 5, "heroes": 8, "consumables": 12, "zone": ZONE}),
        (200, TEAMS | {"width": 3, "height": 3, "heroes": 8, "health": 5, "power": [1, 2]}),
    ],
)
def test_the_referee_agrees(games, config):
    batch = playfield.make_batch("survival", games, preset="none", config=config)
    batch.reset(seed=0)
    views = {env: batch.describe(env) for env in range(games)}
    teams = config.get("teams", 0), config.get("support", 0) // 100
    referees = {env: Referee(view, *teams) for env, view in views.items()}
    rng, earned = np.random.default_rng(0), np.zeros((games, batch.num_seats))
    while referees:
        actions = rng.integers(4, size=earned.shape)
        _, rewards, _, _, info = batch.step(actions)
        earned += rewards
        for env, referee in list(referees.items()):
            referee.play_round(actions[env], views[env]["zone"])
            view = views[env] = batch.describe(env)
            assert facts(view["heroes"]) == facts(referee.heroes)
            assert {
                (c["x"], c["y"]): (c["kind"], c["level"]) for c in view["consumables"]
            } == referee.food
            playing = sum(hero["team"] in referee.living() for hero in referee.heroes)
            assert info["alive"][env].sum() in (0, playing)
            assert info["ended"][env] == (
                len(referee.living()) < 2 or view["round"] == view["step_limit"]
            )
            if info["ended"][env]:
                assert np.abs(info["score"][env] - referee.scores()).max() < 1e-6
                assert np.abs(earned[env] - referee.scores()).max() < 1e-5
                del referees[env]
