"""The routine of a paper: several seeds, one score for the suite, and a picture."""

import shutil
from pathlib import Path

import games
import pytest
from trained import TINY, train

from playfield.agents.evaluate import suite


def test_the_suite_has_one_score(command):
    result = command(
        "eval all --track expert --agent scripted --episodes 3 --submit rows --json"
    ).json
    tasks = {it["task"]: it for it in result["tasks"]}
    assert list(tasks) == [task.name for entry in games.SHIPPED for task in entry.tasks]
    alone = command(
        "eval plague-doctor --role doctor --track expert --agent scripted --episodes 3 --json"
    ).json
    assert tasks["doctor"]["score"] == alone["score"]
    scores = sorted(it["score"] for it in tasks.values())
    assert scores[1] <= result["iqm"] <= scores[-2] and result["ci95"] > 0
    assert {it.stem for it in Path("rows").iterdir()} == set(tasks)
    assert "interquartile mean" in command("eval all --episodes 2").out
    assert "belongs to one game" in command("eval all --preset none", 2).err


def test_a_name_stands_for_each_task_and_each_seed(command, tmp_path, monkeypatch):
    monkeypatch.setattr(suite, "suite_tasks", lambda: [(games.COIN_RUN, games.COIN_RUN.tasks[0])])
    line = "eval all --agent runs[1]/{task}-{seed} --episodes 20 --json"
    assert "Nothing is named like" in command(line, 2).err
    for seed in (10, 2):
        train("coin-run", tmp_path, f"runs[1]/coin-run-{seed}", seed=seed)
    shutil.copytree("runs[1]/coin-run-2", "runs[1]/coin-run-old")
    each = [
        command(f"eval coin-run --agent runs[1]/coin-run-{it} --episodes 20 --json").json
        for it in (2, 10)
    ]
    assert command(line).json["tasks"][0]["runs"] == pytest.approx([it["score"] for it in each])


def test_runs_are_compared_in_groups_beside_the_baselines(command, tmp_path):
    recipe = TINY.replace("validation_episodes = 0", "validation_episodes = 2")
    for name, seed, steps in (("a-0", 0, 128), ("a-1", 1, 128), ("long", 0, 192)):
        train("gem-defense", tmp_path, name, recipe=recipe, seed=seed, steps=steps)
    (panel,) = command("compare a-{seed} long --episodes 10 --plot a.pdf --json").json
    assert panel["title"] == "Gem Defense, standard track"
    assert {name: len(it["curves"]) for name, it in panel["groups"].items()} == {"a": 2, "long": 1}
    own = command("eval gem-defense --agent long --episodes 10 --json").json
    assert panel["groups"]["long"]["score"] == own["score"]
    assert all(curve[0][0] < 100_000 for curve in panel["published"]["ppo"]["curves"])
    assert Path("a.pdf").stat().st_size
    assert "scripted (published)" in command("compare long --episodes 2").out


def test_verify_says_first_what_a_replay_cannot_show(command):
    Path("mine.py").write_text("def agent(observation):\n    return 1\n")
    command("eval coin-run --agent mine:agent --episodes 4 --submit moves.json")
    command("eval coin-run --agent random --submit random.json")
    assert "cannot show" in command("verify moves.json").out.split("\n")[0]
    assert "run again" in command("verify random.json --seed 1000").out.split("\n")[0]
    first, second = (command("verify random.json --seed 5000 --json").json for _ in range(2))
    assert first == second and {"evidence", "claimed", "score", "ci95"} <= first.keys()
