"""The agents that ship."""

import games
import gymnasium
import numpy as np
import pytest

import playfield
from playfield.agents.evaluate.playing import mean_score, play_episodes
from playfield.agents.lookup import lineup_for
from playfield.agents.networks.weights import training_of
from playfield.agents.train.recipe_files import load_recipe
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import GAMES, load_game
from playfield.core.setup import Setup
from playfield.envs.seating.roles import roles_of


# Each floor is about four standard errors under the agent's score among `scripted` opponents.
@pytest.mark.parametrize(
    ("game", "role", "episodes", "floor", "expert_floor"),
    [
        ("gem-defense", None, (48, 48), 0.8, 0.2),
        ("squad-defense", None, (48, 128), 0.5, 0.14),
        ("treasure-dungeon", None, (512, 512), 0.5, 0.38),
        ("survival", None, (256, 256), 0.43, 0.35),
        ("plague-doctor", "survivor", (32, 96), 0.72, 0.045),
        ("plague-doctor", "doctor", (32, 128), 0.75, 0.06),
    ],
)
def test_each_stays_above_its_floor(game, role, episodes, floor, expert_floor):
    presets, floors = (GAMES[game].benchmark, "expert"), (floor, expert_floor)
    for preset, count, least in zip(presets, episodes, floors, strict=True):
        setup = Setup.create(load_game(game), preset, split="validation")
        outcomes = play_episodes(lineup_for("pretrained", setup, role, None), count)
        assert mean_score(outcomes)[0] > least, preset
    # Or else an agent that had lost all of its skill would pass.
    options = {"preset": "expert", "split": "validation", "episodes": episodes[1]}
    assert playfield.evaluate(game, "random", role=role, **options)["score"] < expert_floor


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
