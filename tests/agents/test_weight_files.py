"""Damaged weights, checkpoints and run files are refused, whatever their checksum."""

import json
import random
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from fuzz import scratched, twisted
from trained import started, train

from playfield import InputError
from playfield.agents.evaluate.playing import play_episodes
from playfield.agents.lookup import WEIGHTS, lineup_for
from playfield.agents.networks.tensor_files import read_tensors, write_tensors
from playfield.agents.networks.training import CHECKPOINT, RUN_FILE
from playfield.agents.networks.weights import load_trained
from playfield.agents.plots import draw_scores
from playfield.agents.train.run import Budget, Run
from playfield.agents.train.trainer import Trainer

RELEASED = Path(__file__).parents[1] / "released/0.1/run"
CHANGES = (
    lambda tensor: None,
    lambda tensor: -tensor - 1,
    lambda tensor: tensor * 1e36,
    lambda tensor: tensor * float("nan"),
    lambda tensor: tensor.flatten()[1:],
    lambda tensor: tensor[None],
    lambda tensor: np.zeros(0, tensor.dtype),
    *(lambda tensor, kind=kind: tensor.astype(kind) for kind in (bool, "i1", "f2", "f8", "c8")),
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train("coin-run", tmp_path_factory.mktemp("trained"))


def test_weights_whose_end_is_zeroed_are_refused(trained, tmp_path):
    for folder, count in ((trained, 4), (RELEASED, (RELEASED / WEIGHTS).stat().st_size // 2)):
        content, setup = (folder / WEIGHTS).read_bytes(), Run.load(folder).setup
        assert load_trained(folder / WEIGHTS, setup, None)
        (tmp_path / WEIGHTS).write_bytes(content[:-count] + bytes(count))
        with pytest.raises(InputError, match="is damaged"):
            load_trained(tmp_path / WEIGHTS, setup, None)


def damage(path, chance):
    if chance.random() < 0.15:
        path.write_bytes(scratched(path.read_bytes(), chance))
    elif path.name == RUN_FILE:
        path.write_text(json.dumps(twisted(json.loads(path.read_text()), chance)))
    else:
        tensors, about = read_tensors(path, path.stem)
        name = chance.choice(sorted(tensors))
        if chance.random() < 0.4:
            about = twisted(about, chance)
        elif (changed := chance.choice(CHANGES)(tensors.pop(name))) is not None:
            tensors[name] = changed
        write_tensors(path, path.stem, tensors, about)


@pytest.mark.parametrize("name", [WEIGHTS, CHECKPOINT, RUN_FILE])
def test_a_damaged_run_is_refused_or_works(trained, tmp_path, monkeypatch, name):
    monkeypatch.setattr("playfield.agents.train.trainer.draw_curves", lambda *_: None)  # slow
    chance, fates = random.Random(0), Counter()
    for number in range(30):
        folder = shutil.copytree(trained, tmp_path / str(number))
        damage(folder / name, chance)
        try:
            run = Run.load(folder)
            play_episodes(lineup_for(str(folder), run.setup, None, None), 1)
            if name != WEIGHTS:
                trainer = Trainer(replace(run, budget=Budget(steps=192)))
                trainer.restore(folder)
                next(trainer.train(folder), None)
            fates["taken"] += 1
        except InputError as error:
            assert "A policy was given" not in str(error)
            fates["refused"] += 1
    assert fates["refused"] > 10 and fates["taken"]


def test_a_run_of_rllib_goes_on_with_the_keys_that_it_had_on_ray():
    folder = RELEASED.parents[1] / "ray-0.1"
    trainer = Trainer(replace(Run.load(folder), backend="local"))
    trainer.restore(folder)
    ppo = trainer.run.recipe.for_role("player").ppo
    assert (ppo.envs, ppo.horizon, ppo.batch, ppo.epochs, ppo.learning_rate) == (
        4,
        64,
        128,
        1,
        0.0015,
    )
    learner = started(trainer)
    assert np.array_equal(
        learner.selves.past[3].weights["actor.bias"], learner.policy.weights["actor.bias"]
    )
    learner.update(1.0)
    assert learner.steps == 256 + 256


def test_names_in_a_plot_are_not_read_as_maths(tmp_path):
    name = "cost_$5_$10 \\$x^$ \x1b"
    draw_scores(tmp_path / "plot.svg", name, {name: (0.5, None)})
    assert (tmp_path / "plot.svg").stat().st_size
