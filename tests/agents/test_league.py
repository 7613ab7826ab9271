"""Who a learner meets, and which levels it plays."""

import csv

import numpy as np
import pytest
from trained import TINY, WITH_PAST, started, train, trainer_for

from playfield.agents.train.learning.curriculum import LevelReplay
from playfield.agents.train.recipes import CurriculumRecipe


def test_the_pool_holds_earlier_selves(tmp_path):
    trainer = trainer_for("survival", tmp_path, 192, WITH_PAST, opponents=["past"])
    selves = trainer.learners.by_name["hero"].selves
    sums = [selves.present.weights["actor.weight"].sum() for _ in trainer.train(tmp_path / "run")]
    assert len(set(sums)) == 3
    assert {policy.weights["actor.weight"].sum() for policy in selves.past} == set(sums[1:])


def test_two_roles_take_turns_against_each_others_networks(tmp_path):
    trainer = trainer_for("plague-doctor", tmp_path, 768, opponents=["self"])
    survivor, doctor = trainer.learners.by_name.values()
    assert survivor.league.players == [None, doctor.policy]
    assert doctor.league.players == [None, survivor.policy]
    turns = [(survivor.updates, doctor.updates) for _ in trainer.train(tmp_path / "run")]
    assert turns == [(1, 0), (1, 1), (1, 2), (1, 3), (1, 4), (2, 4)]  # four seats against one


def test_a_name_that_is_repeated_is_met_more_often(tmp_path):
    opponents = ["random", "past", "random", "scripted"]
    trainer = trainer_for("survival", tmp_path, recipe=WITH_PAST, opponents=opponents)
    league = trainer.learners.by_name["hero"].league
    assert league.chances("hero").tolist() == [0, 0.5, 0.125, 0.125, 0.25]


def test_a_league_prefers_those_who_beat_the_learner(tmp_path):
    recipe = TINY.replace("envs = 4, horizon = 16, batch = 32", "envs = 64, horizon = 64")
    recipe += "opponents.by_record = true"
    learner = started(
        trainer_for("survival", tmp_path, recipe=recipe, opponents=["random", "scripted"])
    )
    for _ in range(4):
        learner.update(0.0)  # at a rate of 0, it stays as good as `random`
    league = learner.league
    assert league.win_rates[1] == pytest.approx(0.5, abs=0.1) and league.win_rates[2] > 0.7
    assert league.chances("hero")[2] > 0.65
    assert (learner.collector.seating.seated[:, 1:] == 2).mean() > 0.55


def test_an_exploiter_plays_the_other_side_and_only_against_the_present_network(tmp_path):
    trainer = trainer_for("plague-doctor", tmp_path, 2000, role="survivor", league=True)
    survivor, exploiter = trainer.learners.by_name.values()
    assert (exploiter.role, exploiter.league.players) == ("doctor", [None, survivor.policy])
    assert survivor.league.players == [None, "scripted", exploiter.policy]
    list(trainer.train(tmp_path / "run"))
    assert exploiter.steps / trainer.steps == pytest.approx(0.15, abs=0.03)


def test_a_leagues_curve_has_its_rating(tmp_path):
    recipe = TINY.replace("episodes = 0", "episodes = 16")
    folder = train("survival", tmp_path, steps=64, recipe=recipe, league=True)
    with (folder / "curve.csv").open() as file:
        (rating,) = [row for row in csv.DictReader(file) if row["kind"] == "rating"]
    assert float(rating["score"]) + float(rating["ci95"]) < 1000  # untrained, it is below the bot


def test_levels_are_replayed_by_the_rank_of_their_advantages():
    levels = LevelReplay(CurriculumRecipe(kind="replay", levels=3, share=0.5, staleness=0))
    rng = np.random.default_rng(0)
    assert len(set(levels.draw(100, rng).tolist())) == 100
    # Level 7 is cut by the end of a rollout. Over its whole episode, its mean size is 2.
    levels.record(np.array([5, 6, 7, 8, 5]), np.array([-4, 1, 0, 0.5, 2]), np.array([7]))
    levels.record(np.array([7]), np.array([4.0]), np.array([9]))
    seeds = levels.draw(44_000, rng)
    shares = [np.mean(seeds == seed) for seed in (5, 7, 6, 8)]
    assert shares == pytest.approx([6 / 22, 3 / 22, 2 / 22, 0], abs=0.01)  # as 1, 1/2 and 1/3


def test_a_curriculum_plays_seeds_again(tmp_path):
    recipe = f"{TINY}curriculum = {{ levels = 2, share = 1 }}\nconfig.step_limit = 4"
    learner = started(trainer_for("coin-run", tmp_path, recipe=recipe, curriculum="replay"))
    learner.update(1.0)
    kept = set(learner.to_tensors()["curriculum/seeds"].tolist())
    learner.gather()
    assert len(kept) == 2 and set(learner.collector.engine.episodes["seed"].tolist()) <= kept
