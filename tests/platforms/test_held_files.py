"""Windows does not replace a file that is open or read-only. Elsewhere its refusal is imitated."""

import os
import stat
from pathlib import Path

import pytest

from playfield import InputError
from playfield.core.files.disk import check_writable, write_atomically


@pytest.fixture
def file(tmp_path):
    write_atomically(tmp_path / "file", "old")
    return tmp_path / "file"


@pytest.fixture
def reader(file, monkeypatch):
    replace = Path.replace

    def as_on_windows(draft, target):
        if not opened.closed:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    with file.open() as opened:
        if os.name != "nt":
            monkeypatch.setattr(Path, "replace", as_on_windows)
        yield opened


def texts_beside(file):
    return [it.read_text() for it in file.parent.iterdir()]


def test_a_save_waits_for_a_reader_to_finish(file, reader, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: reader.close())
    write_atomically(file, "new")
    assert reader.closed and texts_beside(file) == ["new"]


def test_a_file_that_stays_open_is_named_and_kept(file, reader, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with pytest.raises(InputError, match=r"Cannot write .*file: "):
        write_atomically(file, "new")
    assert texts_beside(file) == ["old"]


def test_a_read_only_file_leaves_no_draft(file, reader, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    file.chmod(stat.S_IREAD)
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(file, "new")
    assert texts_beside(file) == ["old"]


def test_a_folder_that_refuses_new_files_is_asked_once(tmp_path, monkeypatch):
    asked = []

    def refuse(name, *_):
        assert not asked
        asked.append(name)
        raise PermissionError(13, "Access is denied")

    check_writable(tmp_path / "new" / "file")
    assert not list(tmp_path.iterdir())
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Access is denied"):
        patch.setattr(os, "open", refuse)
        check_writable(tmp_path / "file")
