"""Snapshots and replays on disk."""

import json
import os

import pytest
from games import COIN_RUN, GAMES, finish, make, midgame

from playfield import InputError, Replay, Snapshot
from playfield.core.documents import read_document, write_document
from playfield.core.files import write_atomically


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
        ({"game_version": 7}, "version 7 of Coin Run"),
        ({"seed": 3}, "does not reach its recorded end"),
        ({"final_hash": "0" * 32}, "does not reach its recorded end"),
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
    with pytest.raises(InputError, match="whole state"):
        Snapshot.load(file)


def test_a_snapshot_brings_its_level_but_not_another_game_or_config():
    env, other = make(COIN_RUN), make(COIN_RUN, level={"cells": [7]})
    other.reset(seed=0)
    snapshot = other.get_state()
    env.set_state(snapshot)
    env.reset()
    assert env.describe()["coins"] == [7]
    with pytest.raises(InputError, match="another config: see coins"):
        make(COIN_RUN, preset="rich").set_state(snapshot)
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
