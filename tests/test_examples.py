"""Each file in examples/, run as a user would."""

import re
import runpy
import sys
from pathlib import Path

import pytest

import playfield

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
