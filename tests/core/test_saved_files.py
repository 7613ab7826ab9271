"""Snapshots and replays on disk."""

import json
import os
import re
import signal
import stat
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from games import COIN_RUN, GAMES, finish, make, midgame

from playfield import InputError, Replay, Snapshot
from playfield.core import setup
from playfield.core.files import documents, replays
from playfield.core.files.disk import write_atomically
from playfield.core.files.documents import read_document, write_document


@pytest.fixture
def replay_file(tmp_path):
    env = make(COIN_RUN)
    env.reset(seed=2**64 - 1)
    finish(env, "scripted")
    env.save_replay(tmp_path / "game.json")
    return tmp_path / "game.json"


def rewrite(file, kind, **changes):
    write_document(file, kind, 1, read_document(file, kind, 1) | changes)


def test_a_replay_saved_again_by_an_editor_still_opens(replay_file):
    data = json.loads(replay_file.read_text())
    replay_file.write_text(json.dumps(data, indent=2, sort_keys=True), encoding="utf-16")
    assert Replay.load(replay_file).verify().report(0)["score"] == 1


@pytest.mark.parametrize("name", ["gem-defense", "squad-defense"])
def test_sorting_a_files_keys_does_not_renumber_the_monsters(name, tmp_path):
    env, file = midgame(GAMES[name]), tmp_path / "game.json"
    env.set_state(env.get_state())
    env.step(0)
    env.save_replay(file)
    file.write_text(json.dumps(json.loads(file.read_text()), sort_keys=True))
    assert Replay.load(file).verify().describe() == env.describe()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"coins":5', '"coins":6', "checksum"),
        ('"version":1', '"version":2', "format version 2"),
        ("playfield-replay", "playfield-snapshot", "It is a playfield-snapshot"),
        ('"}\n', "", "not valid JSON"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(replay_file, old, new, message):
    replay_file.write_text(replay_file.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        Replay.load(replay_file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"steps": [[1, 1, [4]]]}, "step 0 is outside the action space"),
        ({"steps": [[10**9, 1, [0]]]}, "longer than the limit"),
        ({"game_version": 7}, "Version 7 of coin-run is not installed"),
        ({"seed": 3}, "does not reach its recorded end"),
        ({"final_hash": "0" * 32}, "does not reach its recorded end"),
        ({"reports": [{"score": 0.5, "coins": 5}]}, "score of player is 1.0, and 0.5 was recorded"),
        ({"reports": [None]}, "player has ended, and no result was recorded"),
        ({"reports": []}, "a report for each of 1 seats"),
        ({"steps": [[9_999_999, 1, [0]]]}, "the game is over after"),
        ({"observation": {"hints": 3}}, "hints"),
        ({"version": "one"}, "It should be 1, not 'one'"),
    ],
)
def test_a_wrong_replay_is_refused(replay_file, changes, message):
    rewrite(replay_file, "replay", **changes)
    with pytest.raises(InputError, match=message):
        Replay.load(replay_file).verify()


def test_a_replay_from_another_state_layout_is_checked_by_its_results(replay_file):
    rewrite(replay_file, "replay", state_layout="older", final_hash="0" * 32)
    assert Replay.load(replay_file).verify().ended
    rewrite(replay_file, "replay", reports=[{"score": 0.5, "coins": 5}])
    with pytest.raises(InputError, match="recorded end"):
        Replay.load(replay_file).verify()


def test_a_snapshot_names_its_fields_and_must_have_them_all(tmp_path):
    file = tmp_path / "moment.json"
    midgame(COIN_RUN).get_state().save(file)
    state = json.loads(file.read_text())["state"]
    del state["runner"]
    rewrite(file, "snapshot", state=state)
    with pytest.raises(InputError, match=r"whole state of Coin Run: state\.runner is missing"):
        Snapshot.load(file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"steps": -1}, "steps: should be greater than or equal to 0"),
        ({"seed": 2**64}, "seed: should be less than"),
        ({"playing": [False]}, "playing[0] is false, but not in the state"),
        ({"playing": True}, "playing: should be a valid list"),
        ({"reports": [[0.0]]}, "each report must have 2 numbers"),
        ({"reports": [[1e300, 0]]}, "reports[0][0]: should be less than"),
        ({"state_version": 1}, "A newer release may read it"),
    ],
)
def test_a_snapshots_episode_is_checked(changes, message):
    body = midgame(COIN_RUN).get_state().to_plain()
    with pytest.raises(InputError, match=re.escape(message)):
        Snapshot.from_plain(body | changes, "moment.json")


def test_an_ended_game_cannot_be_marked_as_playing(replay_file):
    body = Replay.load(replay_file).verify().get_state().to_plain()
    for steps in (0, body["steps"]):
        with pytest.raises(InputError, match=r"playing\[0\] is true"):
            Snapshot.from_plain(body | {"playing": [True], "steps": steps}, "moment.json")


def install(monkeypatch, snapshot, **hooks):
    """Makes files open under the snapshot's game with other hooks, as after an update."""
    game = replace(snapshot.setup.game, **hooks)
    monkeypatch.setattr(setup, "load_game", lambda *_: game)


def test_the_games_own_check_refuses_a_state(monkeypatch):
    def check_state(state, _):
        raise ValueError(f"runner is {state.runner}")

    snapshot = midgame(COIN_RUN).get_state()
    install(monkeypatch, snapshot, check_state=check_state)
    with pytest.raises(InputError, match=r"a\.json holds a state .* cannot reach: runner is \d"):
        Snapshot.from_plain(snapshot.to_plain(), "a.json")


def test_a_snapshot_from_before_a_change_of_fields_opens_through_migrations(monkeypatch):
    def rename_runner(state, _):
        state["runner"] = state.pop("hero")

    def add_taken(state, _):
        state["taken"] = taken

    snapshot = midgame(COIN_RUN).get_state()
    oldest, older = snapshot.to_plain(), snapshot.to_plain() | {"state_version": 1}
    taken = oldest["state"].pop("taken")
    oldest["state"]["hero"] = oldest["state"].pop("runner")
    del older["state"]["taken"]
    install(monkeypatch, snapshot, migrations=(rename_runner, add_taken))
    for body in (oldest, older):
        opened = Snapshot.from_plain(body, "old.json")
        assert opened.data == snapshot.data
    assert opened.to_plain()["state_version"] == 2
    assert Snapshot.from_plain(opened.to_plain(), "new.json") == opened
    with pytest.raises(InputError, match=r"old state that is not whole.*hero"):
        Snapshot.from_plain(snapshot.to_plain(), "odd.json")


def test_a_replay_opens_however_large_it_was_written(replay_file, monkeypatch):
    replay = Replay.load(replay_file)
    monkeypatch.setattr(documents, "MAX_BYTES", 100)
    monkeypatch.setattr(replays, "MAX_STEPS", 200)
    replace(replay, steps=replay.steps[:1] * 1001).save(replay_file)
    assert Replay.load(replay_file).steps == replay.steps[:1] * 1001
    replay_file.write_bytes(b"\0" * 101)
    with pytest.raises(InputError, match="larger than the limit"):
        Replay.load(replay_file)


def test_a_replay_keeps_its_kind_of_observation(tmp_path):
    env = make(COIN_RUN, dtype="int8")
    first, _ = env.reset(seed=1)
    env.save_replay(tmp_path / "game.json")
    again, _ = Replay.load(tmp_path / "game.json").begin().observe()
    assert again.dtype == "int8" and again[0].tobytes() == first.tobytes()


def test_a_snapshot_brings_its_level_and_its_rules_for_one_game():
    env, other = make(COIN_RUN, preset="rich"), make(COIN_RUN, level={"cells": [7]})
    other.reset(seed=0)
    snapshot = other.get_state()
    env.set_state(snapshot)
    assert (env.describe(), env.get_state()) == (other.describe(), snapshot)
    assert np.array_equal(env.reset(seed=1)[0], make(COIN_RUN, preset="rich").reset(seed=1)[0])
    with pytest.raises(InputError, match="of Coin Run, not Gem Defense"):
        make(GAMES["gem-defense"]).set_state(snapshot)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(tmp_path / "file", "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes, modes and signals")


@posix_only
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", "text")
    assert os.read(reader, 100) == b"text" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, mode):
    file, link = tmp_path / ("x" * 250), tmp_path / "link"
    file.write_text("old")
    file.chmod(mode)
    link.symlink_to(file)
    write_atomically(link, "new")
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", mode)
    assert link.is_symlink()


@posix_only
def test_the_next_save_removes_the_draft_of_a_killed_writer_and_no_other(tmp_path):
    code = """
import os, signal, sys
from playfield.core.files.disk import write_atomically
os.fsync = lambda _: (print(flush=True), signal.pause())
write_atomically(sys.argv[1], "never")
"""
    write_atomically(tmp_path / "file", "old")
    command = [sys.executable, "-c", code, tmp_path / "file"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_atomically(tmp_path / "other", "")
        drafts = list(tmp_path.glob(".*.tmp"))
        writer.send_signal(signal.SIGKILL)
    write_atomically(tmp_path / "other", "")
    assert len(drafts) == 1
    assert {it.name: it.read_text() for it in tmp_path.iterdir()} == {"file": "old", "other": ""}


@pytest.mark.parametrize(
    "name", ["a\0b", ".", "a?b" if os.name == "nt" else "~nobody-of-this-name/a.json"]
)
def test_a_name_that_no_file_can_have_is_an_input_error(name):
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(name, "")
    with pytest.raises(InputError, match="Cannot read"):
        Replay.load(name)
