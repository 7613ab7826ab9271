"""The agents that ship."""

import games
import pytest

from playfield.agents.evaluation import mean_score, play_episodes
from playfield.agents.lineups import Cast
from playfield.agents.policies import roles_of
from playfield.agents.recipe_files import load_recipe
from playfield.core.observations import DEFAULT_KIND
from playfield.core.setup import Setup
from playfield.envs.table import GAMES, load_game


# Each floor is about four standard errors under the score in docs/baselines.md.
@pytest.mark.parametrize(
    ("game", "role", "episodes", "floor"),
    [
        ("gem-defense", None, 48, 0.65),
        ("squad-defense", None, 48, 0.5),
        ("treasure-dungeon", None, 512, 0.5),
        ("survival", None, 256, 0.43),
        ("plague-doctor", "survivor", 32, 0.72),
        ("plague-doctor", "doctor", 32, 0.75),
    ],
)
def test_each_stays_above_its_floor(game, role, episodes, floor):
    setup = Setup.create(load_game(game), GAMES[game].benchmark, split="validation")
    outcomes = play_episodes(Cast.named("pretrained", setup, role, None), episodes)
    assert mean_score(outcomes)[0] > floor


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_each_is_small_and_comes_with_its_recipe(entry):
    setup = games.make(entry).match.setup
    assert (setup.game.folder / "pretrained.safetensors").stat().st_size < 2_000_000
    recipe = load_recipe(setup, DEFAULT_KIND, setup.game.folder / "pretrained.toml")
    for role in roles_of(setup):
        shipped = Cast.named("pretrained", setup, role, None).agent.network.recipe
        assert shipped == recipe.for_role(role).network


@pytest.mark.parametrize("entry", games.MULTI_AGENT, ids=lambda entry: entry.name)
def test_they_play_as_opponents(entry):
    hashes = set()
    for opponents in ("pretrained", "scripted", "random"):
        env = games.make(entry, opponents=opponents)
        env.reset(seed=0)
        list(games.play(env, "scripted", 10))
        hashes.add(env.state_hash())
    assert len(hashes) == 3


def test_they_play_with_no_torch(run_python):
    code = """
import sys
sys.modules["torch"] = None
import playfield
print(playfield.evaluate("treasure-dungeon", "pretrained", episodes=200)["score"])
"""
    assert float(run_python(code).stdout) > 0.45
