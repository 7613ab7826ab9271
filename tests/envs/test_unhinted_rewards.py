"""With `hints=False`, a reward or an info tells nothing that the observations do not."""

import games
import numpy as np
import pytest

from playfield.core.registry import GAMES, load_game
from playfield.envs.plague_doctor.state import LeadKind

# Survival in teams is left out. It pays a place as another team goes out, wherever that happens.
REDRAWN = [it for it in games.SHIPPED if load_game(it.key).redraw_hidden]


def told(env, action):
    observation, reward, terminated, truncated, info = env.step(action)
    info = {
        key: np.hstack([value]).ravel().tolist()
        for key, value in info.items()
        if key != "action_mask"
    }
    return (observation.tobytes(), terminated or truncated), (
        reward,
        info,
        env.action_masks().tolist(),
    )


@pytest.mark.parametrize("entry", REDRAWN, ids=games.label)
def test_two_games_that_look_the_same_pay_the_same(entry):
    env, twin = (games.make(entry, hints=False) for _ in range(2))
    twin.reset(seed=0)
    alike = paid = 0
    for seed in range(3):
        env.reset(seed=seed)
        for step in range(150):
            twin.set_state(env.get_state(), reseed=step, redraw_hidden=True)
            action = games.choose(env, "scripted")
            (seen, given), (twin_seen, twin_given) = told(env, action), told(twin, action)
            if seen[1]:
                break
            if seen == twin_seen:
                assert given == twin_given, (seed, step)
                alike, paid = alike + 1, paid + (given[0] != 0)
    assert alike >= 10 and paid


@pytest.mark.parametrize("role", ["survivor", "doctor"])
@pytest.mark.parametrize("hints", [True, False])
def test_only_with_hints_does_a_reward_follow_the_lead(role, hints):
    env, twin = (games.make(GAMES["plague-doctor"], hints=hints, role=role) for _ in range(2))
    env.reset(seed=0)
    twin.reset(seed=0)
    differs = False
    for _ in range(60):
        twin.set_state(env.get_state())
        twin.match.state.players[twin.seat].lead.kind = LeadKind.NOTHING
        action = games.choose(env, "scripted")
        differs |= env.step(action)[1] != twin.step(action)[1]
    assert differs == hints
