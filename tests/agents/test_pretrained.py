"""The agents that ship."""

import json
from pathlib import Path

import games
import gymnasium
import numpy as np
import pytest

import playfield
from playfield.agents.lookup import lineup_for
from playfield.agents.networks.weights import training_of
from playfield.agents.train.recipe_files import load_recipe
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import GAMES, load_game
from playfield.core.setup import Setup
from playfield.envs.seating.roles import roles_of

SUBMISSIONS = Path(__file__).parents[2] / "benchmarks" / "submissions"
TASKS = {task.name: (entry.key, task) for entry in games.SHIPPED for task in entry.tasks}


def score_on(track, name, episodes):
    game, task = TASKS[name]
    options = {"role": task.role, "preset": task.preset, "episodes": episodes}
    return playfield.evaluate(game, "pretrained", track=track, **options)["score"]


# A floor is a few standard errors under the agent's published score.
@pytest.mark.parametrize(
    ("task", "episodes", "floor"),
    [
        ("gem-defense", 48, 0.8),
        ("squad-defense", 48, 0.75),
        ("treasure-dungeon", 512, 0.5),
        ("survival", 256, 0.46),
        ("teams", 256, 0.51),
        ("survivor", 32, 0.76),
        ("doctor", 32, 0.77),
    ],
)
def test_each_stays_above_its_floor(task, episodes, floor):
    assert score_on("standard", task, episodes) > floor


@pytest.mark.parametrize(
    ("task", "episodes", "floor"),
    [
        ("gem-defense", 48, 0.55),
        ("squad-defense", 128, 0.46),
        ("treasure-dungeon", 1000, 0.55),
        ("survival", 256, 0.5),
        ("teams", 256, 0.58),
        ("survivor", 32, 0.8),
        ("doctor", 48, 0.3),
    ],
)
def test_each_expert_stays_above_a_floor_that_no_short_policy_reaches(task, episodes, floor):
    short = json.loads((SUBMISSIONS / f"expert-{task}-short.json").read_text())["result"]
    assert score_on("expert", task, episodes) > floor > short["score"]


@pytest.mark.parametrize("game", ["gem-defense", "squad-defense"])
def test_they_can_play_each_level_of_a_campaign(game):
    levels = map(str, range(1, 11))
    scores = [
        playfield.evaluate(game, "pretrained", level=it, episodes=4)["score"] for it in levels
    ]
    assert min(scores) > 0.3 and np.mean(scores) > 0.8


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_each_is_small_and_comes_with_its_recipe(entry):
    game = load_game(entry.key)
    for file in game.folder.glob("*.safetensors"):
        assert file.stat().st_size < 2_000_000
        preset = file.stem.partition("-")[2]
        is_expert, setup = bool(preset), Setup.create(game, preset or entry.benchmark)
        recipe = load_recipe(setup, ObservationKind(hints=not is_expert), file.with_suffix(".toml"))
        for role in roles_of(setup):
            shipped = lineup_for(file.stem, setup, role, None).agent.network.recipe
            assert shipped == recipe.for_role(role).network, (file.stem, role)
        training = training_of(file)
        assert (training.splits, training.hints) == (["train"], not is_expert)
        assert recipe.steps <= training.steps < 1.01 * recipe.steps


def test_under_the_expert_preset_pretrained_is_the_expert_agent():
    standard = load_game("survival").folder / "pretrained.safetensors"
    pretrained, expert, other = (
        playfield.evaluate("survival", name, preset="expert", episodes=20)["scores"]
        for name in ("pretrained", "pretrained-expert", standard)
    )
    assert pretrained == expert != other


@pytest.mark.parametrize("entry", games.MULTI_AGENT, ids=lambda entry: entry.name)
def test_they_play_as_opponents(entry):
    hashes = set()
    for opponents in ("pretrained", "scripted", "random"):
        env = games.make(entry, opponents=opponents)
        env.reset(seed=0)
        list(games.play(env, "scripted", 10))
        hashes.add(env.state_hash())
    assert len(hashes) == 3


@pytest.mark.parametrize("game", ["gem-defense", "survival"])
def test_a_rollout_scores_as_an_evaluation_does(game):
    envs = gymnasium.make_vec(GAMES[game].env_id, 8, split="test")
    envs.reset(seed=list(range(8)))
    expected = playfield.evaluate(game, "pretrained", episodes=8, seed=0)["scores"]
    assert envs.rollout("pretrained").tolist() == pytest.approx(expected)


def test_in_a_rollout_each_role_of_a_batch_has_its_own_network():
    batch = playfield.make_batch("plague-doctor", 2)
    batch.reset(seed=0)
    assert np.isfinite(batch.rollout("pretrained")).all()


def test_they_play_with_no_torch(run_python):
    code = """
import sys
sys.modules["torch"] = None
import playfield
print(playfield.evaluate("treasure-dungeon", "pretrained", episodes=200)["score"])
"""
    assert float(run_python(code).stdout) > 0.45
