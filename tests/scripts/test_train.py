import csv
import json
import signal

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from trained import TINY

from playfield.agents.networks.weights import training_of
from playfield.agents.setups import make_setup
from playfield.agents.train.learning.learner import Learner
from playfield.agents.train.run import Run

LINE = "train coin-run --recipe tiny.toml --seed 0"


@pytest.fixture(autouse=True)
def _recipe(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY.replace("episodes = 0", "episodes = 4"))


def test_a_run_folder_holds_all_of_the_run(command, tmp_path):
    (tmp_path / "mine.toml").write_text("coins = 3")
    result = command(f"{LINE} --steps 640 --config mine.toml --json").json
    assert (result["run"], result["steps"], result["finished"]) == ("runs/coin-run", 640, True)
    folder = tmp_path / "runs/coin-run"
    run = json.loads((folder / "run.json").read_text())
    assert run["config"] == {"coins": 3, "step_limit": 60, "coin_reward": 1.0}
    assert run["recipe"]["roles"]["player"]["ppo"]["envs"] == 4
    with (folder / "curve.csv").open() as file:
        checks = [row for row in csv.DictReader(file) if row["kind"] == "validation"]
    assert [int(row["steps"]) for row in checks] == list(range(64, 641, 64))
    logs = EventAccumulator(str(folder / "tensorboard")).Reload()
    assert logs.Scalars("validation/score")[-1].value == pytest.approx(float(checks[-1]["score"]))
    assert len(logs.Scalars("train/value_loss")) == 10
    with Image.open(folder / "curve.png") as picture:
        assert picture.width > 600
    line = "eval coin-run --agent runs/coin-run --config mine.toml --split validation --episodes 4"
    assert command(f"{line} --json").json["score"] == result["validation"]["player"]["score"]


def test_the_commands_that_it_prints_play_under_the_rules_of_the_run(
    command, tmp_path, monkeypatch
):
    (tmp_path / "near.toml").write_text("sight = 2")  # which changes the spaces
    line = "train survival --recipe tiny.toml --steps 1 --preset expert --config near.toml"
    monkeypatch.setattr("sys.argv", ["playfield", *line.split()])
    evaluate, watch = (it.split(maxsplit=1)[1] for it in command(line).out.splitlines()[-2:])
    assert command(f"{evaluate} --episodes 1 --json").json["preset"] == "expert"
    command(f"{watch} --json")
    assert evaluate == "eval survival --agent runs/survival"


@pytest.mark.parametrize("name", ["pretrained", "random", "search", "search:2", "llm:a", "-a"])
def test_a_folder_with_an_agents_name_is_scored_as_itself(command, tmp_path, name):
    line = f"train treasure-dungeon --recipe tiny.toml --steps 1 --out={name}"
    evaluate = command(line).out.splitlines()[-2].split(maxsplit=1)[1]
    printed, itself = (
        command(f"{it} --episodes 20 --json").json
        for it in (evaluate, f"eval treasure-dungeon --agent {tmp_path / name}")
    )
    assert printed | {"agent": name} == itself | {"agent": name}


def test_a_seed_is_drawn_recorded_and_printed(command, tmp_path):
    first, other = (command("train coin-run --recipe tiny.toml --steps 1 --json") for _ in "ab")
    seed = first.json["seed"]
    assert seed != other.json["seed"] and f"with seed {seed}." in first.err
    assert (
        training_of(first.json["run"]).seed == Run.load(tmp_path / first.json["run"]).seed == seed
    )
    again = command(f"train coin-run --recipe tiny.toml --steps 1 --seed {seed} --json").json
    weights = [(tmp_path / it["run"] / "weights.safetensors") for it in (first.json, again)]
    assert np.array_equal(*(load_file(it)["player/actor.weight"] for it in weights))


def test_set_goes_over_the_recipe_and_tensorboard_has_it(command, tmp_path):
    settings = "--set ppo.envs=2 --set ppo.optimizer=muon --set network.hidden=[4,4] --set steps=64"
    assert command(f"{LINE} {settings} --set config.coins=3 --out a --json").json["steps"] == 64
    run = Run.load(tmp_path / "a")
    own = run.recipe.for_role("player")
    assert (own.ppo.envs, own.ppo.optimizer, own.network.hidden) == (2, "muon", [4, 4])
    assert (own.ppo.horizon, run.setup.config.coins) == (16, 3)
    logs = EventAccumulator(str(tmp_path / "a/tensorboard")).Reload()
    assert (
        b"ppo.optimizer = muon"
        in logs.Tensors("settings/text_summary")[0].tensor_proto.string_val[0]
    )
    assert b"ppo.optimizer" in logs.PluginTagToContent("hparams")["_hparams_/session_start_info"]
    assert (
        logs.Scalars("last/validation/score")[0].value == logs.Scalars("validation/score")[-1].value
    )
    assert "takes no --set" in command("train --resume a --set ppo.envs=8", status=2).err


def test_seeds_gives_a_folder_to_each_task_and_seed_and_goes_on_with_them(command, tmp_path):
    line = "train plague-doctor --recipe tiny.toml --set validation_episodes=0 --seeds 2 --json"
    results = command(f"{line} --steps 1").json
    names = ["survivor-0", "doctor-0", "survivor-1", "doctor-1"]
    assert [it["run"] for it in results] == [f"runs/{it}" for it in names]
    runs = [Run.load(tmp_path / it["run"]) for it in results]
    assert [f"{it.roles[0]}-{it.seed}" for it in runs] == names
    assert [it["steps"] for it in command(f"{line} --steps 128").json] == [256, 128] * 2
    assert "already holds a run" in command(f"{line} --memory", status=2).err
    assert "Put {task} in --out" in command(f"{line} --out a{{seed}}", status=2).err
    (named,) = command(
        "train coin-run --recipe tiny.toml --steps 1 --seeds 1 --seed 7 --out s{seed} --json"
    ).json
    assert (named["run"], named["seed"]) == ("s7", 7)


def test_an_expert_id_trains_the_expert_task(command, tmp_path):
    line = "train playfield/GemDefenseExpert-v0 --steps 1 --set validation_episodes=0"
    command(f"{line} --set ppo.envs=2 --out a")
    run, expert = Run.load(tmp_path / "a"), make_setup("gem-defense", "expert")
    own = run.recipe.for_role("player")
    assert (run.kind.hints, own.network.entities) == (False, ["next_wave"])
    assert run.setup.config.model_copy(update={"rewards": expert.config.rewards}) == expert.config


def test_the_picture_compares_with_random_and_scripted(command, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        "playfield.agents.train.trainer.draw_curves", lambda *given: drawn.append(given)
    )
    command(f"{LINE} --steps 64")
    results = command("eval coin-run --split validation --episodes 4 --json").json
    assert drawn[-1][-1] == {"player": {result["agent"]: result["score"] for result in results}}


def test_one_role_trains_and_plays_only_its_own_side(command, tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    train, doctor = "train plague-doctor --recipe tiny.toml --steps 1", "runs/plague-doctor-doctor"
    assert command(f"{train} --role doctor --json").json["steps"] == 4 * 16
    survivors = command(f"{train} --role survivor --opponents {doctor} --json").json
    assert survivors["steps"] == 4 * 16 * 4  # the whole side learns
    recipe = json.loads((tmp_path / survivors["run"] / "run.json").read_text())["recipe"]
    assert recipe["roles"]["survivor"]["opponents"]["training"] == [str(tmp_path / doctor)]
    evaluate = f"eval plague-doctor --episodes 1 --json --agent random --agent {doctor}"
    assert [result["role"] for result in command(evaluate).json] == ["doctor", "doctor"]
    assert "to play doctor, not survivor" in command(f"{evaluate} --role survivor", status=2).err
    assert "Leave out --role" in command(f"{train} --role doctor --opponents past", status=2).err


def test_a_run_on_pixels_resumes_and_is_scored_and_faced_on_pixels(command, tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    command("train survival --recipe tiny.toml --observation pixels --no-hints --steps 1 --out a")
    steps = command("train --resume a --steps 600 --json").json["steps"]
    run = json.loads((tmp_path / "a/run.json").read_text())
    assert (run["version"], run["recipe"]["network"]["kind"], steps >= 600) == (3, "cnn", True)
    result = command("eval survival --agent a/weights.safetensors --episodes 1 --json").json
    assert (result["observation"], result["hints"]) == ("pixels", False)
    refused = command("eval survival --agent a --observation vector", status=2)
    assert "was trained on observation='pixels', hints=False" in refused.err
    command("train survival --recipe tiny.toml --opponents a --steps 1 --out b")
    assert command("eval survival --agent b --episodes 1 --json").json["steps"] > 0


def test_a_run_is_never_overwritten(command, tmp_path):
    command(f"{LINE} --steps 64")
    before = {file: file.read_bytes() for file in tmp_path.glob("runs/coin-run/*.*")}
    assert "--agent runs/coin-run-2" in command(f"{LINE} --minutes 0.0001").out
    assert "--resume runs/coin-run" in command(f"{LINE} --out runs/coin-run", status=2).err
    assert "is in use" in command(f"{LINE} --out runs", status=2).err
    assert "has spent its budget" in command("train --resume runs/coin-run", status=2).err
    assert "takes no --seed" in command("train --resume runs/coin-run --seed 0", status=2).err
    assert "takes no --no-hints" in command("train --resume runs/coin-run --no-hints", 2).err
    assert "not of survival" in command("train survival --resume runs/coin-run", status=2).err
    assert before == {file: file.read_bytes() for file in before}


def test_ctrl_c_keeps_the_work_and_resume_goes_on(command, tmp_path, monkeypatch):
    gather, handler = Learner.gather, signal.getsignal(signal.SIGINT)

    def interrupted(learner):
        if learner.updates == 2:
            signal.raise_signal(signal.SIGINT)
        return gather(learner)

    monkeypatch.setattr(Learner, "gather", interrupted)
    stopped = command(f"{LINE} --steps 320 --out a --json", status=130)
    assert (stopped.json["steps"], stopped.json["finished"]) == (192, False)
    assert "playfield train --resume a" in stopped.err
    assert signal.getsignal(signal.SIGINT) is handler
    command("eval coin-run --agent a --episodes 2")
    curve = (tmp_path / "a/curve.csv").read_text()
    assert command("train --resume a --json").json["steps"] == 320
    assert command("train coin-run --resume a --steps 384 --json").json["steps"] == 384
    assert (tmp_path / "a/curve.csv").read_text().startswith(curve)


@pytest.mark.parametrize(
    ("recipe", "options", "words"),
    [
        ("ppo.horizen = 8", "", "bad.toml: ppo.horizen: unknown key. Did you mean 'horizon'?"),
        ("ppo.gamma = 1.5", "", "ppo.gamma: should be less than or equal to 1"),
        ("version = 2", "", "bad.toml has format version 2"),
        ("roles.playr.ppo.envs = 8", "", "roles.playr: unknown role. Did you mean 'player'?"),
        ("config.coinz = 2", "", "bad.toml: config: coinz: unknown key"),
        ('network.kind = "cells"', "", 'Use "mlp" for this one'),
        ("ppo = { envs = 16384, horizon = 4096 }", "", "past the limit of 8 GiB"),
        ('network.kind = "cnn"', "", "and --observation pixels go together"),
        ("imitation = { steps = 9, envs = 16384, rollouts = 1024 }", "", "Lower imitation.envs"),
        ("imitation = { steps = 9, envs = 1 }", "--workers 2", "need imitation.envs"),
        ("ppo = { envs = 16384, horizon = 4096 }", "--workers 4", "past the limit of 8 GiB"),
        ("ppo.envs = 4096", "--workers 4096", "takes at most"),
        ("", "--set ppo.entropy", "takes KEY=VALUE"),
        ("", "--set ppo.entrpy=0", "--set: ppo.entrpy: unknown key. Did you mean 'entropy'?"),
        ("", "--seeds 0", "seeds must be a whole number"),
        ("", "--observation pixls", "Did you mean 'pixels'?"),
        ("", "--steps 0", "steps: should be greater than or equal to 1"),
        ("", "--minutes nan", "minutes: should be a finite number"),
        ("", "--opponents random", "takes no opponents"),
    ],
)
def test_a_bad_recipe_leaves_no_folder(command, tmp_path, recipe, options, words):
    (tmp_path / "bad.toml").write_text(recipe)
    assert words in command(f"train coin-run --recipe bad.toml {options}", status=2).err
    assert not (tmp_path / "runs").exists()
