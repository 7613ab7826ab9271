import csv
from pathlib import Path

import numpy as np
import pytest

ON_RAY = "--backend ray --workers 2"
DYING = """
import os, signal
from pathlib import Path

calls = 0

def policy(observations, masks):
    global calls
    calls += 1
    if calls == 20 and Path("armed").exists():
        try:
            Path("armed").rename("killed")
        except FileNotFoundError:
            pass  # the other worker was first
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return (observations.sum(1) * 100).astype(int) % 4
"""


def training_scores(folder: Path):
    with (folder / "curve.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "training"]
    return np.array([(float(row["score"]), int(row["episodes"])) for row in rows])


@pytest.mark.parametrize(
    ("task", "steps", "gain"),
    [("gem-defense", 60_000, 0.03), ("survival --opponents wanderer", 50_000, 0.1)],
)
def test_rllib_learns(playfield, tmp_path, task, steps, gain):
    (tmp_path / "recipe.toml").write_text("validation_episodes = 0")
    result = playfield(f"train {task} {ON_RAY} --steps {steps} --recipe recipe.toml --out run")
    assert result["finished"]
    first, *_, last = (
        np.average(part[:, 0], weights=part[:, 1])
        for part in np.array_split(training_scores(tmp_path / "run"), 3)
    )
    assert last > first + gain
    trained, random = playfield(f"eval {task} --agent run --agent random --episodes 100")
    assert trained["score"] - trained["ci95"] > random["score"] + random["ci95"]


def test_each_role_gets_a_policy_and_a_run_goes_on(playfield, tmp_path):
    (tmp_path / "recipe.toml").write_text(
        "validation_episodes = 0\nray.samples = 512\nray.envs = 2"
    )
    first = playfield(f"train plague-doctor {ON_RAY} --steps 500 --recipe recipe.toml --out run")
    assert set(first["validation"]) == {"survivor", "doctor"}
    second = playfield(f"train --resume run --workers 1 --steps {first['steps'] + 1}")
    assert first["steps"] < second["steps"] < 3 * first["steps"]
    assert playfield("eval plague-doctor --agent run --role doctor --episodes 1")["steps"] > 0


@pytest.mark.parametrize("options", ["--observation pixels", "--no-hints"])
def test_rllib_trains_on_other_observations(playfield, tmp_path, options):
    (tmp_path / "recipe.toml").write_text(
        "validation_episodes = 0\nray = { samples = 128, envs = 2, epochs = 1 }"
    )
    line = "train treasure-dungeon --backend ray --workers 1 --steps 128 --recipe recipe.toml"
    assert playfield(f"{line} {options} --out run")["finished"]
    result = playfield("eval treasure-dungeon --agent run --episodes 2")
    assert result.get("observation") == "pixels" or result["hints"] is False


def test_evaluation_is_exact_even_if_a_worker_is_killed(playfield, tmp_path):
    (tmp_path / "dying.py").write_text(DYING)
    line = "eval survival --agent dying:policy --agent pretrained --episodes 600"
    alone = playfield(line)
    (tmp_path / "armed").touch()
    assert playfield(f"{line} {ON_RAY}") == alone
    assert (tmp_path / "killed").exists()
