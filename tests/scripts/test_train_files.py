"""A run folder under kills, hang-ups, second writers and files that cannot be written."""

import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest
from trained import TINY, trainer_for

from playfield import InputError
from playfield.agents.networks.weights import training_of
from playfield.agents.train import trainer as training
from playfield.agents.train.learning.learner import Learner
from playfield.agents.train.run import Run

LINE = "train coin-run --recipe tiny.toml --seed 0"
FILES = {"run.json", "checkpoint.safetensors", "weights.safetensors", "curve.csv", "curve.png"}


@pytest.fixture(autouse=True)
def _recipe(tmp_path, monkeypatch):
    (tmp_path / "tiny.toml").write_text(f"{TINY}config.step_limit = 5")
    monkeypatch.setattr("playfield.agents.plots.Figure.savefig", lambda *_, **__: None)  # slow


def files_in(folder):
    return {
        it.name: it.read_bytes() for it in folder.iterdir() if it.name != ".lock" and it.is_file()
    }


def test_a_run_that_is_killed_at_any_write_can_be_finished(command, tmp_path, monkeypatch):
    replace, killed = Path.replace, []

    def copy_first(draft, target):
        """A copy of the folder is what a kill at this moment would leave."""
        killed.append(shutil.copytree(tmp_path / "run", tmp_path / f"killed-{len(killed)}"))
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_first)
        patch.setattr(training, "SECONDS_BETWEEN_SAVES", -1)
        command(f"{LINE} --steps 128 --out run")
    assert len(killed) == 2 + 3 * 4
    for folder in killed:
        assert list(folder.glob(".*.tmp"))
        if not (folder / "run.json").exists():
            command(f"{LINE} --steps 128 --out {folder}")
        elif folder in killed[:-4]:  # the last save writes what the one before it did
            assert command(f"train --resume {folder} --json").json["steps"] == 128
            assert set(files_in(folder)) == FILES
        command(f"eval coin-run --agent {folder} --episodes 1")
        assert "has spent its budget" in command(f"train --resume {folder}", status=2).err


def test_resume_writes_the_weights_of_a_finished_checkpoint(command, tmp_path):
    command(f"{LINE} --steps 64 --out run")
    weights = tmp_path / "run/weights.safetensors"
    score = command("eval coin-run --agent run --episodes 20 --json").json["reward"]
    weights.unlink()
    assert command("train --resume run --json").json["steps"] == 64
    assert command("eval coin-run --agent run --episodes 20 --json").json["reward"] == score


def test_a_run_folder_has_one_writer(command, tmp_path):
    folder, first, second = tmp_path / "run", *(trainer_for("coin-run", tmp_path) for _ in "ab")
    updates = first.train(folder)
    next(updates)
    before, late = files_in(folder), training.Trainer(Run.load(folder))
    late.restore(folder)
    with pytest.raises(InputError, match="being trained by another process"):
        next(second.train(folder))
    assert "being trained by another process" in command("train --resume run", status=2).err
    assert files_in(folder) == before
    list(updates)
    before = files_in(folder)
    for trainer, words in ((second, "already holds a run"), (late, "meanwhile")):
        with pytest.raises(InputError, match=words):
            next(trainer.train(folder))
    assert files_in(folder) == before


@pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")
@pytest.mark.parametrize(("handler", "steps"), [(signal.SIG_DFL, 64), (signal.SIG_IGN, 192)])
def test_a_hang_up_saves_the_work_unless_it_is_ignored(command, monkeypatch, handler, steps):
    gather, before = Learner.gather, signal.signal(signal.SIGHUP, handler)

    def hung_up(learner):
        for _ in range(2):
            assert signal.getsignal(signal.SIGHUP) != signal.SIG_DFL
            signal.raise_signal(signal.SIGHUP)
        return gather(learner)

    monkeypatch.setattr(Learner, "gather", hung_up)
    try:
        done = command(f"{LINE} --steps 192 --out run --json", status=0 if steps == 192 else 130)
    finally:
        assert signal.signal(signal.SIGHUP, before) == handler
    assert done.json["steps"] == steps
    command("eval coin-run --agent run --episodes 1")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_sigterm_to_every_process_saves_the_work(command, monkeypatch):
    gather, others = Learner.gather, psutil.Process().children()

    def terminated(learner):
        if learner.updates == 1:
            (worker,) = (it for it in psutil.Process().children() if it not in others)
            for _ in range(2):  # as from a wrapper that passes it on
                assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
                worker.terminate()
                signal.raise_signal(signal.SIGTERM)
        return gather(learner)

    monkeypatch.setattr(Learner, "gather", terminated)
    done = command(f"{LINE} --steps 640 --workers 2 --out run --json", status=130)
    assert done.json["steps"] == training_of("run").steps == 128


def refuse(monkeypatch, name, error):
    replace = Path.replace

    def refusing(draft, target):
        if target.name == name:
            raise error
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("playfield.core.files.disk._RENAME_WAITS", [0])


@pytest.mark.parametrize(
    ("name", "status"), [("curve.csv", 0), ("curve.png", 0), ("weights.safetensors", 2)]
)
def test_a_file_that_another_program_holds_loses_no_training(command, monkeypatch, name, status):
    with monkeypatch.context() as patch:
        patch.setattr(training, "SECONDS_BETWEEN_SAVES", -1)
        refuse(patch, name, PermissionError(13, "Access is denied"))
        assert f"{name}: Access is denied" in command(f"{LINE} --steps 192 --out run", status).err
    monkeypatch.setattr(Learner, "gather", lambda _: pytest.fail("it trains again"))
    assert command("train --resume run --json").json["steps"] == 192
    assert set(files_in(Path("run"))) == FILES


def test_training_goes_on_while_another_program_holds_the_checkpoint(command, monkeypatch):
    gather = Learner.gather
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", -1)
    with monkeypatch.context() as patch:

        def hold_for_one_update(learner):
            patch.undo()
            if learner.updates == 1:
                refuse(patch, "checkpoint.safetensors", PermissionError(13, "Access is denied"))
            return gather(learner)

        monkeypatch.setattr(Learner, "gather", hold_for_one_update)
        printed = command(f"{LINE} --steps 192 --out run").err
    assert printed.count("checkpoint.safetensors: Access is denied. Training goes on") == 1
    assert "has spent its budget" in command("train --resume run", status=2).err


def test_a_full_disk_is_named_and_the_last_save_stays(command, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    command(f"{LINE} --steps 64 --out run")
    before, gather = files_in(Path("run")), Learner.gather

    def fill_the_disk(learner):
        monkeypatch.setattr(os, "fsync", full)
        monkeypatch.setattr("playfield.agents.train.event_logs.SummaryWriter.add_scalar", full)
        return gather(learner)

    monkeypatch.setattr(Learner, "gather", fill_the_disk)
    printed = command("train --resume run --steps 256", status=2).err
    assert printed.count("TensorBoard's log stops here") == 1
    assert "checkpoint.safetensors: No space left on device" in printed
    assert files_in(Path("run")) | {"run.json": b""} == before | {"run.json": b""}


@pytest.mark.parametrize("episodes", [0, 4])
@pytest.mark.parametrize("value", [float("nan"), 1e38])
def test_a_run_that_diverges_says_so(command, tmp_path, monkeypatch, episodes, value):
    update = Learner.update

    def diverge(learner, remaining):
        for name in ("trunk.first.weight", "actor.weight"):
            learner.model.tensors[name].data.fill_(value)
        return update(learner, remaining)

    (tmp_path / "tiny.toml").write_text(TINY.replace("episodes = 0", f"episodes = {episodes}"))
    monkeypatch.setattr(Learner, "update", diverge)
    assert "Training has diverged" in command(f"{LINE} --steps 128 --out run", status=2).err
    assert not (tmp_path / "run/weights.safetensors").exists()


def test_a_name_that_is_not_text_survives_in_run_json(tmp_path):
    run = trainer_for("coin-run", tmp_path, command="playfield train --out caf\udce9").run
    run.save(tmp_path)
    assert Run.load(tmp_path).command == run.command
