"""The first files that carry a kind of observation. Like the others here, they never change."""

import shutil
from dataclasses import replace
from pathlib import Path

import playfield
from playfield.agents.train.run import Budget, Run
from playfield.agents.train.trainer import Trainer
from playfield.core.observe.kinds import ObservationKind

FOLDER = Path(__file__).parent / "observations"


def test_a_replay_of_pixels_reaches_its_end():
    replay = playfield.Replay.load(FOLDER / "gem-defense.json")
    assert replay.kind == ObservationKind("pixels", hints=False)
    assert replace(replay, kind=ObservationKind()).verify().steps == 40


def test_a_run_without_hints_plays_and_goes_on(tmp_path):
    folder = shutil.copytree(FOLDER / "run", tmp_path / "run")
    assert playfield.evaluate("treasure-dungeon", folder, episodes=1)["hints"] is False
    trainer = Trainer(replace(Run.load(folder), budget=Budget(steps=192)))
    trainer.restore(folder)
    assert [trainer.steps for _ in trainer.train(folder)] == [192]
