"""What a weights file says of how it was trained."""

import json
import shutil
from pathlib import Path

import pytest
from trained import TINY, train

import playfield
from playfield.agents.networks.weights import training_of
from playfield.agents.train.run import Run
from playfield.core.files.setup_files import setup_keys
from playfield.core.registry import load_game

RELEASED = Path(__file__).parents[1] / "released"


def test_weights_alone_say_how_they_were_trained(tmp_path):
    options = {"opponents": ["self", "random"], "seed": 4, "imitate": 1, "hints": False}
    recipe = TINY.replace("episodes = 0", "episodes = 1") + 'opponents.validation = ["dodger"]'
    folder = train("survival", tmp_path, recipe=recipe, steps=1, **options)
    steps = playfield.train(resume=folder, steps=training_of(folder).steps + 1)["steps"]
    training = training_of(shutil.copy(folder / "weights.safetensors", tmp_path / "a.safetensors"))
    assert training.model_dump() == {
        "rules": setup_keys(Run.load(folder).setup),
        "seed": 4,
        "steps": steps,
        "splits": ["train"],
        "opponents": ["dodger", "random"],
        "teachers": ["scripted"],
        "hints": False,
        "hinted_rewards": False,
        "untraced": [],
    }


@pytest.mark.parametrize("use", ["opponent", "teacher", "guide"])
def test_what_a_teacher_or_an_opponent_met_is_inherited(tmp_path, use):
    first = train("survival", tmp_path, "first", opponents=["hunter"], split="test")
    options = {"opponents": [str(first)]} if use == "opponent" else {"opponents": ["random"]}
    if use != "opponent":
        options |= {
            "imitate": 1,
            "teacher": str(first) if use == "teacher" else f"search:1:{first}",
        }
        options |= {"recipe": f"{TINY}imitation = {{ envs = 1, horizon = 2 }}"}
    training = training_of(train("survival", tmp_path, steps=1, hints=False, **options))
    assert (training.split, training.splits, training.hints) == ("train", ["test", "train"], True)
    assert "hunter" in training.opponents
    assert "run:first" in (training.opponents if use == "opponent" else training.teachers)


def test_a_resume_forgets_nothing_that_was_met(tmp_path):
    folder = train("survival", tmp_path, steps=1, opponents=["hunter"])
    run = json.loads((folder / "run.json").read_text())
    run["recipe"]["roles"]["hero"]["opponents"]["training"] = ["random"]
    (folder / "run.json").write_text(json.dumps(run))
    playfield.train(resume=folder, steps=128)
    assert training_of(folder).opponents == ["hunter", "random"]


def test_a_copy_of_a_shipped_agent_is_known_and_an_old_file_is_untraced(tmp_path):
    copy = shutil.copy(
        load_game("survival").folder / "rival.safetensors", tmp_path / "a.safetensors"
    )
    old = shutil.copy(RELEASED / "0.1-c4c5fc2/trained/league/weights.safetensors", tmp_path / "old")
    training = training_of(train("survival", tmp_path, steps=1, opponents=[str(copy), str(old)]))
    assert training_of(old) is None
    assert {"rival", "run:old"} <= {*training.opponents} and training.untraced == ["run:old"]


@pytest.mark.parametrize(("weight", "is_hinted"), [(0.01, True), (0, False)])
def test_a_reward_that_follows_the_hidden_route_is_marked(tmp_path, weight, is_hinted):
    options = {"role": "doctor", "hints": False, "config": {"rewards": {"approach": weight}}}
    training = training_of(train("plague-doctor", tmp_path, steps=1, **options))
    assert (training.hinted_rewards, training.opponents) == (is_hinted, ["scripted"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("0.1/run", (0, 128, [], [], True)),
        ("ray-0.1", (0, 256, [], [], True)),
        ("0.1-c4c5fc2/trained/memory", (5, 128, [], ["scripted"], False)),
    ],
)
def test_an_earlier_runs_record_comes_from_its_folder(name, expected):
    it = training_of(RELEASED / name)
    assert (it.seed, it.steps, it.opponents, it.teachers, it.hints) == expected
    assert training_of(RELEASED / "0.1-c4c5fc2/trained/league").opponents == ["hunter"]
