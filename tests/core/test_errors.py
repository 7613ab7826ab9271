"""What errors say: how to install, and nothing that a terminal would obey."""

import json
import shlex
import sys
from importlib import metadata
from pathlib import Path
from types import ModuleType

import gymnasium
import pytest

from playfield import InputError, MissingExtraError
from playfield.core.errors import import_part, install_command
from playfield.core.terminal import command_line, printable
from playfield.scripts.common.output import print_table, remark

METADATA = """Metadata-Version: 2.4
Name: playfield
Requires-Dist: numpy>=2
Requires-Dist: torch>=2; extra == "train"
Requires-Dist: playfield[train]; extra == "ray"
Requires-Dist: ray[rllib]>=2.61; extra == "ray"
"""
GIT = {"url": "https://example.org/p.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "words"),
    [
        ({"url": "HERE", "dir_info": {}}, ["HERE[ray]"]),
        ({"url": "HERE", "dir_info": {"editable": True}}, ["-e", "HERE[ray]"]),
        ({"url": "HERE/p.whl", "archive_info": {}}, ["HERE/p.whl[ray]"]),
        ({"url": "HERE/deleted.whl", "archive_info": {}}, ["torch>=2", "ray[rllib]>=2.61"]),
        ({"url": "https://example.org/p.whl"}, ["playfield[ray] @ https://example.org/p.whl"]),
        (GIT, ["playfield[ray] @ git+https://example.org/p.git@abc"]),
        ({}, ["torch>=2", "ray[rllib]>=2.61"]),
    ],
)
def test_install_advice_names_where_playfield_came_from(tmp_path, monkeypatch, origin, words):
    folder = tmp_path / "my code"
    folder.mkdir()
    (folder / "p.whl").touch()
    (folder / "METADATA").write_text(METADATA)
    (folder / "direct_url.json").write_text(json.dumps(origin).replace("HERE", folder.as_uri()))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(folder))
    words = [str(Path(it.replace("HERE", str(folder)))) if "HERE" in it else it for it in words]
    assert shlex.split(install_command("ray")) == ["pip", "install", *words]


def test_legacy_pygame_gets_advice_where_it_is_used(monkeypatch):
    legacy, drawing = ModuleType("pygame"), ModuleType("playfield.render.drawing")
    monkeypatch.setitem(sys.modules, "pygame", legacy)
    assert import_part("core.files.folders")  # a user's other envs may need it
    drawing.pygame = legacy
    monkeypatch.setitem(sys.modules, drawing.__name__, drawing)
    with pytest.raises(MissingExtraError, match="pip uninstall -y pygame pygame-ce"):
        import_part("render.drawing")


def test_control_characters_are_written_out_and_letters_stay():
    assert printable("a\x1b[2J\x9b\r\n\u202e\ud800") == r"a\x1b[2J\x9b\r\n\u202e\ud800"
    assert printable("Мира 👩‍🔬 می‌خواهم\n\x07", lines=True) == "Мира 👩‍🔬 می‌خواهم\n\\x07"


def test_no_escape_reaches_the_terminal_from_an_error_a_table_or_a_remark(capsys):
    name = "\x1b]0;title\x07[bold]"
    with pytest.raises(InputError) as raised:
        gymnasium.make("playfield/GemDefense-v0", config={name: 1})
    print_table([name], [[name]])
    remark(name)
    shown = "".join([str(raised.value), *capsys.readouterr()])
    assert shown.count(r"\x1b]0;title\x07[bold]") == 4


def test_commands_are_quoted_for_the_shell_at_hand():
    words = ["playfield", "--agent", "runs\\win-1", "my runs\\", "a&b", 'say "hi"']
    assert shlex.split(command_line(words, windows=False)) == words
    assert command_line(words, windows=True) == (
        r'playfield --agent runs\win-1 "my runs\\" "a&b" "say ""hi"""'
    )
