"""The teacher `search:N:self`."""

import numpy as np
import pytest
from games import EVERY_GAME
from trained import TINY, started, train, trainer_for

import playfield
from playfield.agents.train.learning.lookahead import draw_distinct, improved
from playfield.agents.train.learning.rollouts import UNLABELLED
from playfield.core.errors import InputError

TEACHER = {"teacher": "search:4:self", "imitate": 10_000}


def test_candidates_are_the_best_action_and_then_the_nearest_that_differ_in_one_head():
    scores, masks = np.array([[1, 5, 9, 0.5, 2]] * 2), np.array([[1] * 5, [1, 1, 0, 0, 1]], "i1")
    first, second = draw_distinct(scores, masks, (3, 2), 3).tolist()
    assert first == [[2, 1], [2, 0], [1, 1]]
    assert second == [[1, 1], [0, 1], [UNLABELLED] * 2]


def test_the_target_leans_toward_better_returns_and_is_the_policy_where_they_tie():
    logits, tried = np.log([[0.5, 0.3, 0.2]] * 3), np.array([[1, 1, 1], [1, 1, 0], [0, 0, 0]], bool)
    returns = np.array([[7.0, 7, 7], [0, 1, 0], [0, 0, 0]])
    tied, leaning, untried = shares = improved(logits, returns, tried)
    assert tied == pytest.approx([0.5, 0.3, 0.2]) and not untried.any()
    assert leaning[1] > 0.3 / 0.8 and leaning[:2].sum() == pytest.approx(1)
    assert improved(logits, 1000 * returns, tried) == pytest.approx(shares, abs=1e-6)


@pytest.mark.parametrize("entry", EVERY_GAME, ids=lambda entry: entry.name)
def test_it_tries_legal_actions_and_leaves_the_real_games_alone(entry, tmp_path):
    learner = started(trainer_for(entry.name, tmp_path, memory=True, **TEACHER))
    rollout, _ = learner.gather()
    (actions, shares), choices = rollout.labels, learner.model.network.choices
    samples, candidates = np.nonzero(actions[..., 0] != UNLABELLED)
    places = actions[samples, candidates] + np.cumsum((0, *choices[:-1]))
    assert len(samples) and rollout.masks[samples[:, None], places].all()
    assert shares[samples].sum(1) == pytest.approx(1, abs=1e-5)
    collector, weights = learner.collector, learner.model.for_acting()
    look, before = collector._look(weights, collector._playing()), collector.engine.memory.copy()
    learner._teacher.label(weights, collector.engine, look, np.random.default_rng(0))
    assert np.array_equal(collector.engine.memory, before)


def test_a_new_network_learns_from_it_with_no_ppo(tmp_path):
    recipe = "validation_episodes = 0\nppo = { envs = 128, horizon = 16 }\nimitation.batch = 256"
    options = TEACHER | {"steps": 40_000, "imitate": 40_000}
    folder = train("coin-run", tmp_path, recipe=recipe, **options)
    ours, random = playfield.evaluate("coin-run", [folder, "random"], episodes=200)
    assert ours["score"] - ours["ci95"] > random["score"] + random["ci95"] + 0.1


@pytest.mark.parametrize(
    ("teacher", "key", "problem"),
    [
        ("search:1:self", "batch=8", "at least 2"),
        ("search:4:self", "weight=1", "imitation.weight has no effect"),
        ("scripted", "depth=2", "imitation.depth has no effect"),
    ],
)
def test_what_would_do_nothing_is_refused(tmp_path, teacher, key, problem):
    options = {"teacher": teacher, "imitate": 10, "set": [f"imitation.{key}"]}
    with pytest.raises(InputError, match=problem):
        trainer_for("coin-run", tmp_path, recipe=TINY, **options)
