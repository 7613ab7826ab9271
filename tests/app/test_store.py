import json
import os
import subprocess
import sys

import pytest

from playfield.app.shell.store import Progress, SavedFile, Settings
from playfield.core.files.folders import data_folder

HEAD = {"format": "playfield-progress", "version": 1}
DAMAGED = {
    "empty": b"",
    "cut short": json.dumps(HEAD | {"stars": {"a": {"1": 3}}}).encode()[:-9],
    "zeros": bytes(200),
    "not text": b"\xff\xd8\xff\xe0 JFIF",
    "a list": b"[1, 2]",
    "another format": json.dumps(HEAD | {"format": "playfield-replay"}).encode(),
    "no version": json.dumps({"format": "playfield-progress"}).encode(),
    "too many stars": json.dumps(HEAD | {"stars": {"a": {"1": 4}}}).encode(),
    "wrong shape": json.dumps(HEAD | {"stars": [3]}).encode(),
}


@pytest.fixture
def path(folder):
    folder.mkdir()
    return folder / "progress.json"


def opened(path):
    told = []
    return SavedFile(Progress, path, told.append), told


def award(file, level, stars):
    file.change(lambda progress: progress.award("game", level, stars))


def test_the_data_folder_follows_the_variable_and_else_the_platform(folder, monkeypatch):
    assert data_folder() == folder
    monkeypatch.delenv("PLAYFIELD_DATA")
    assert data_folder().name == "playfield"


def test_only_the_best_stars_are_kept(path):
    file, told = opened(path)
    for stars in (1, 3, 2):
        award(file, "1", stars)
    assert opened(path)[0].value.stars == {"game": {"1": 3}}
    assert json.loads(path.read_text()).items() >= HEAD.items()
    assert told == []


@pytest.mark.parametrize("content", DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_file_is_set_aside_whole(path, content):
    for number in (1, 2):  # the second must not take the place of the first
        path.write_bytes(content + bytes(number - 1))
        file, told = opened(path)
        award(file, "1", 2)
        assert len(told) == 1 and f"progress.json.damaged-{number}" in told[0]
    assert path.with_name("progress.json.damaged-1").read_bytes() == content
    assert opened(path)[0].value.stars == {"game": {"1": 2}}


def test_damage_while_the_app_is_open_loses_nothing_that_it_knows(path):
    file, told = opened(path)
    award(file, "1", 3)
    path.write_text("{")
    award(file, "2", 1)
    assert opened(path)[0].value.stars == {"game": {"1": 3, "2": 1}}
    assert path.with_name("progress.json.damaged-1").read_text() == "{"
    assert len(told) == 1


def test_a_newer_format_is_left_alone_and_play_goes_on(path):
    path.write_text(text := json.dumps(HEAD | {"version": 2}))
    file, told = opened(path)
    award(file, "1", 2)
    assert file.value.stars == {"game": {"1": 2}}
    assert path.read_text() == text
    assert "newer Playfield" in told[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_edited_by_hand_opens_and_keeps_keys_that_we_do_not_know(folder, encoding):
    folder.mkdir()
    body = {"format": "playfield-settings", "version": 1, "nickname": " Борис\n", "theme": "x"}
    path = folder / "settings.json"
    path.write_text(json.dumps(body, indent=4, ensure_ascii=False), encoding, newline="\r\n")
    file = SavedFile(Settings, path, pytest.fail)
    file.change(lambda settings: setattr(settings, "volume", 2))
    saved = json.loads(path.read_text("utf-8"))
    assert (saved["nickname"], saved["theme"], saved["volume"]) == ("Борис", "x", 2)


def test_what_could_not_be_saved_is_saved_once_it_can_be(folder):
    folder.write_text("a file in the folder's place")
    file, told = opened(folder / "progress.json")
    award(file, "1", 2)
    assert "progress.json" in told[-1]
    folder.unlink()
    award(file, "2", 1)
    assert opened(folder / "progress.json")[0].value.stars == {"game": {"1": 2, "2": 1}}


WRITER = """
import os, sys
from pathlib import Path
from playfield.app.shell.store import Progress, SavedFile
file = SavedFile(Progress, Path(sys.argv[1]), sys.exit)
"""


def test_processes_that_save_at_once_keep_each_others_progress(path):
    code = WRITER + "print(flush=True); input()\n"
    code += "for n in range(40): file.change(lambda it: it.award(sys.argv[2], str(n), 3))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", code, path, x], **pipes) for x in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate(timeout=120)
    assert {game: len(it) for game, it in opened(path)[0].value.stars.items()} == {"a": 40, "b": 40}


def test_a_kill_during_a_save_loses_nothing_and_leaves_no_lock(path):
    award(opened(path)[0], "1", 3)
    code = WRITER + "os.fsync = lambda file: (os.ftruncate(file, 20), os._exit(9))\n"
    code += "file.change(lambda it: it.award('game', '2', 1))"
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9
    file, told = opened(path)
    award(file, "3", 2)
    assert (opened(path)[0].value.stars, told) == ({"game": {"1": 3, "3": 2}}, [])
