"""An agent of one observation plays as it was written: with its own memory and its own luck."""

import functools
import random

import games
import numpy as np
import pytest
import torch

import playfield
from playfield.envs.seating.agent_copies import may_remember

GENERATORS = {
    "numpy": (np.random.default_rng, lambda it: it.integers(4)),
    "old numpy": (np.random.RandomState, lambda it: it.randint(4)),
    "python": (random.Random, lambda it: it.randrange(4)),
    "torch": (torch.Generator().manual_seed, lambda it: torch.randint(4, (), generator=it).item()),
}
COUNTS = []


def openings(agent, record):
    record.clear()
    result = playfield.evaluate("coin-run", agent, episodes=40)
    return list(record), result["scores"]


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("form", ["class", "object", "partial"])
def test_each_episode_draws_its_own_random_numbers(generator, form):
    make, draw = GENERATORS[generator]
    firsts = []

    class Wanders:
        def __init__(self):
            self.parts, self.moved = {"chance": [copy_of(make(7))]}, False

        def __call__(self, observation):
            action = draw(self.parts["chance"][0])
            if not self.moved:
                self.moved = True
                firsts.append(action)
            return action

    def copy_of(it):
        return it.clone_state() if isinstance(it, torch.Generator) else it

    agent = {"class": Wanders, "object": Wanders(), "partial": functools.partial(Wanders())}[form]
    first = openings(agent, firsts)
    assert set(first[0]) == {0, 1, 2, 3}
    assert openings(agent, firsts) == first


def test_a_random_object_scores_what_random_does():
    class Guesses:
        def __init__(self, seed):
            self.rng = np.random.default_rng(seed)

        def __call__(self, observation):
            return self.rng.choice(np.flatnonzero(observation["action_mask"]))

    agents = ["random", *map(Guesses, range(3))]
    truth, *results = playfield.evaluate("coin-run", agents, episodes=400, observation="masked")
    for result in results:
        assert abs(result["score"] - truth["score"]) < 1.5 * np.hypot(truth["ci95"], result["ci95"])


def test_a_function_with_a_memory_sees_one_game_after_another():
    def new_agent():
        moves = iter(range(10**6))
        return lambda observation: int(next(moves) ** 0.6) % 4

    env, agent, scores = games.make(games.COIN_RUN, split="test"), new_agent(), []
    for seed in range(10):
        observation, info = env.reset(seed=seed)
        while "score" not in info:
            observation, *_, info = env.step(agent(observation))
        scores.append(info["score"])
    assert playfield.evaluate("coin-run", new_agent(), episodes=10)["scores"] == scores


def counts(observation):
    COUNTS.append(1)


def rebinds(observation):
    global LAST
    LAST = 1


def test_only_a_function_that_can_reach_no_memory_plays_side_by_side():
    assert not may_remember(lambda observation: int(np.argmax(observation)) % 4)
    for function in (counts, rebinds, lambda it: counts(it), lambda it, seen=COUNTS: 0):
        assert may_remember(function)


def test_an_opponent_that_is_trained_plays_its_next_episode_as_it_is_then():
    class Rival:
        action = 0

        def __call__(self, observation):
            return self.action

    rival = Rival()
    env = games.make(games.GAMES["survival"], opponents=rival)
    for rival.action in (1, 3):
        env.reset(seed=0)
        env.step(0)
        assert set(env.match.engine.actions[0, 1:].ravel().tolist()) == {rival.action}


@pytest.mark.parametrize(
    ("agent", "dimensions"),
    [
        (lambda observation, validate=False: observation.ndim, 1),
        (lambda observation, use_mask=True: observation.ndim, 1),
        (lambda observation, invalidator=None: observation.ndim, 1),
        (lambda rows, action_masks=None: np.full(len(rows), rows.ndim), 2),
        (lambda rows, legal=None: np.full(len(rows), rows.ndim), 2),
    ],
)
def test_an_option_is_not_taken_for_the_masks(agent, dimensions):
    env = games.make(games.COIN_RUN)
    assert playfield.make_agent(agent, env)(env.reset(seed=0)[0]) == dimensions


def test_a_rollout_plays_any_form_of_agent():
    class Right:
        def __call__(self, observation):
            return 1

    class Compares(playfield.Planner):
        def plan(self, simulator):
            worlds, stepped = simulator.sample(6), None
            for agent in (Right, Right(), lambda observation: 1):
                played, stepped = worlds.branch(range(6)), worlds.branch(range(6))
                played.rollout(agent, steps=2)
                stepped.step([1] * 6), stepped.step([1] * 6)
                assert np.array_equal(played.observe()[0], stepped.observe()[0])
            with pytest.raises(playfield.InputError, match="not a policy"):
                worlds.rollout(3)
            return 0

    result = playfield.evaluate("survival", Compares(), episodes=1, config={"step_limit": 2})
    assert result["simulations"] > 0


def test_a_result_has_the_share_of_masked_actions():
    def masked_if_it_can(observations, masks):
        return masks.argmin(1)

    legal, masked = playfield.evaluate("gem-defense", ["random", masked_if_it_can], episodes=2)
    assert (legal["illegal_actions"], masked["illegal_actions"]) == (0, 1)
