"""Playing in the terminal, by typed commands. It needs no extra."""

import contextlib
import importlib
import json
import secrets
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.files import write_atomically
from .output import remark

_WIDEST = 100  # columns; longer lines are tiring to read
_QUITS = ("quit", "q")


def play_in_terminal(env: Any, seed: int | None, record: Path | None) -> None:
    """Plays one game, until it ends or the person quits."""
    from ..envs.text.env import TextEnv

    with contextlib.suppress(ImportError):
        importlib.import_module("readline")  # gives the prompt editing and history
    text, match = TextEnv(env), env.match
    view, _ = text.reset(seed=_short_unless(seed))
    _say(f"{match.setup.game.title}, seed {match.seed}\n\n{text.rules} `quit` stops.\n\n{view}")
    try:
        while not match.ended and (command := _ask()) is not None:
            view, *_, info = text.step(command)
            _say(info["reply"] or view)
    finally:  # a game that was left midway is worth keeping too
        if record and match.history:
            env.save_replay(record)
            remark(f"Saved the replay to {record}.")
    if match.ended:
        _say(_verdict(match, env.seat))


def export_dungeon(env: Any, seed: int | None, file: Path) -> None:
    """Writes the dungeon that `seed` deals. A file named `-` is stdout."""
    env.reset(seed=_short_unless(seed))
    dungeon = env.describe().get("dungeon")
    if dungeon is None:
        raise InputError(f"--export is for treasure-dungeon, not {env.match.setup.game.name}.")
    content = json.dumps(dungeon, indent=2, ensure_ascii=False) + "\n"
    if str(file) == "-":
        sys.stdout.write(content)
    else:
        write_atomically(file, content)
        remark(f"Wrote {len(dungeon['rooms'])} rooms to {file}, from seed {env.match.seed}.")


def _short_unless(seed: int | None) -> int:
    """A random seed that is short enough to type again, unless one was given."""
    return secrets.randbelow(1_000_000) if seed is None else seed


def _ask() -> str | None:
    """The next command, or None to stop."""
    try:
        command = input("> ")
    except (EOFError, KeyboardInterrupt):
        print()
        return None
    except UnicodeDecodeError:
        return ""
    if not sys.stdin.isatty():
        print(command)  # so that a piped game reads like a typed one
    return None if command.strip().lower() in _QUITS else command


def _say(text: str) -> None:
    """Folds long sentences to the window. Boards are narrower, and stay as they are."""
    width = min(_WIDEST, max(80, shutil.get_terminal_size().columns)) - 1
    print()
    for line in text.splitlines():
        indent = " " * 7 if line.startswith(" ") else ""
        print(textwrap.fill(line, width, subsequent_indent=indent) if len(line) > width else line)
    print()


def _verdict(match: Any, seat: int) -> str:
    report, figures = match.report(seat), match.setup.game.figures
    ceiling = figures and figures(match.setup, match.seed, report).get("ceiling")
    best = f"\nKnowing the map and every roll, the best is {ceiling:.3f}." if ceiling else ""
    return f"Score {report['score']:.3f}, seed {match.seed}.{best}"
