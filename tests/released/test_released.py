"""Files as each release wrote them. They never change, and every later release must open them."""

import shutil
from dataclasses import replace
from pathlib import Path

import games
import pytest

from playfield import Replay, Snapshot
from playfield.agents.evaluate.playing import play_episodes
from playfield.agents.lookup import lineup_for
from playfield.agents.train.run import Budget, Run
from playfield.agents.train.trainer import Trainer
from playfield.app.play.library import Library
from playfield.app.shell.store import Progress, SavedFile, Settings


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda it: it.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "copy")


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_a_replay_from_a_snapshot_reaches_its_end(release, entry):
    replay = Replay.load(release / f"{entry.name}.json")
    assert isinstance(replay.origin, Snapshot)
    assert replay.verify().steps > len(replay.steps) > 0


def test_a_snapshot_opens(release):
    env = games.make(games.GAMES["survival"])
    env.set_state(Snapshot.load(release / "snapshot.json"))
    assert env.describe() == Replay.load(release / "survival.json").begin().describe()


def test_a_run_plays_and_goes_on(release):
    run = Run.load(release / "run")
    assert play_episodes(lineup_for(str(release / "run"), run.setup, None, None), 1)[0].steps
    trainer = Trainer(replace(run, budget=Budget(steps=192)))
    trainer.restore(release / "run")
    assert [trainer.steps for _ in trainer.train(release / "run")] == [192]


def test_the_apps_data_opens(release):
    data = release / "data"
    assert SavedFile(Settings, data / "settings.json", pytest.fail).value.nickname == "Мира"
    stars = SavedFile(Progress, data / "progress.json", pytest.fail).value.stars
    assert stars["squad-defense"] == {"01-the-gatehouse": 3}
    (saved,) = Library(data).games()
    assert saved.card.outcome == "The torch went out"
    assert Replay.load(saved.path).verify().report(0)["score"] == 0
