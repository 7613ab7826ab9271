"""Each file in examples/, run as a user would."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import playfield
from playfield.scripts.main import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def figures(capsys, monkeypatch):
    """Runs an example, and returns the scores or returns that it printed."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        printed = capsys.readouterr().out
        return [float(it) for it in re.findall(r"(?:score|return) (-?\d\S*)", printed)], printed

    return run


@pytest.mark.parametrize("name", ["sb3_ppo", "sb3_dqn"])
def test_stock_algorithms_train_with_no_code_of_ours(figures, name):
    assert not re.search(r"(import|from) playfield", (EXAMPLES / f"{name}.py").read_text())
    (mean_return,), _ = figures(name, "1000")
    assert -1 < mean_return < 3


def test_the_curriculum_moves_on_to_larger_dungeons(figures):
    scores, printed = figures("curriculum", "8192", "0")
    assert "now up to 12 rooms" in printed
    assert 0 <= scores[-1] <= 1


def test_the_generalization_example_scores_seen_and_unseen_levels(figures):
    scores, printed = figures("generalization", "2048")
    assert len(scores) == 2
    assert all(0 <= score <= 1 for score in scores)
    assert "200 training levels" in printed


def test_scripted_survivors_beat_a_random_doctor(figures):
    *survivors, doctor = figures("pettingzoo_loop")[0]
    assert survivors == [1] * 4
    assert doctor < 0.5


def test_the_planner_is_scored_beside_the_bot_that_it_builds_on(figures):
    (scripted, planner), printed = figures("tree_search", "3")
    assert planner > scripted / 2 > 0
    assert re.search(r"lookahead: .* [1-9]\d+ simulations", printed)


def test_the_text_agent_gets_out_with_points(figures):
    scores, printed = figures("text_agent")
    assert scores[-1] > 0
    assert "with 0 invalid commands" in printed


def test_the_custom_level_is_won(figures):
    assert figures("custom_level")[0][-1] > 0.5


@pytest.mark.parametrize("name", ["ppo_tower_placement", "ppo_teams_self_play"])
def test_a_trainer_in_one_file_is_short_and_uses_only_public_names(figures, name):
    source = (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")
    assert len(source.splitlines()) < 250
    assert set(re.findall(r"\bplayfield\.(\w+)", source)) <= set(playfield.__all__)
    scores, _ = figures(name, "50000")
    assert 0 < scores[-1] < 1


def test_ppo_in_jax_learns_the_dungeon(figures):
    (random, learned, _), _ = figures("jax_ppo", "200000")
    assert learned > random + 0.1


def test_the_search_in_jax_sees_nothing_hidden_and_follows_the_rewards(monkeypatch):
    import jax
    import jax.numpy as jnp

    monkeypatch.syspath_prepend(EXAMPLES)
    example = runpy.run_path(str(EXAMPLES / "jax_search.py"))
    env, keys = example["env"], jax.random.split(jax.random.key(0), (3, 60))
    # With no opinion and no values, only what the search finds can choose between the doors.
    sizes = {"actor": env.num_actions, "critic": 1}
    blank = {name: [(jnp.zeros((80, size)), jnp.zeros(size))] for name, size in sizes.items()}
    search = jax.jit(jax.vmap(example["search"], (None, 0, 0)))
    states = jax.vmap(env.reset)(keys[0])[1]
    lookalikes = jax.vmap(env.redraw)(keys[1], states)
    actions = search(blank, keys[2], states)
    assert (actions == search(blank, keys[2], lookalikes)).all()
    priors = jax.vmap(example["prior"], (None, 0, 0))(blank, keys[2], states)
    found, alone = (jax.vmap(env.step)(keys[2], states, it)[2] for it in (actions, priors))
    assert found.sum() > alone.sum()


def test_a_clone_of_the_bot_learns_from_a_dataset(figures, monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="0"):
        main(["dataset", "treasure-dungeon", "--steps", "20000", "--minari", "bot-v0"])
    (random, clone, _), _ = figures("behaviour_cloning", "bot-v0", "6")
    assert clone > random + 0.1
