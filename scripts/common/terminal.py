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

from ...core.errors import InputError
from ...core.files.disk import write_atomically
from ...core.registry import find_entry
from ...core.terminal import printable
from .output import remark

_WIDEST = 100  # columns; longer lines are tiring to read
_FEWEST_MAP_ROWS = 3
_QUITS = ("quit", "q")
_OWN_COMMANDS = """\
     map - the whole map
     rules - the rules
     look - this view again
     save - keep the game for later. `save FILE` writes it as a replay file
     quit - stop, and see the score so far"""


def play_in_terminal(env: Any, seed: int | None, record: Path | None) -> None:
    """Plays one game, until it ends or the person quits."""
    with contextlib.suppress(ImportError):
        importlib.import_module("readline")  # gives the prompt editing and history
    game = _TerminalGame(env, _short_unless(seed))
    try:
        game.play()
    finally:  # a game that was left midway is worth keeping too
        if record and env.match.history:
            env.save_replay(record)
            remark(f"Saved the replay to {record}.")
    game.end()


class _TerminalGame:
    def __init__(self, env: Any, seed: int) -> None:
        from ...envs.text.env import TextEnv
        from .terminal_saves import TerminalSaves

        self._env, self._text = env, TextEnv(env, max_refusals=None)
        self._view, self._info = self._text.reset(seed=seed)
        self._entry = find_entry(env.match.setup.game)
        self._saves = TerminalSaves(env)
        self._is_typed = sys.stdin.isatty()  # and not piped

    def play(self) -> None:
        match = self._env.match
        opening = f"{match.setup.game.title}, seed {match.seed}\n\n{self._text.rules}"
        opening += " `help` lists all that you can type, and `quit` stops."
        if self._is_typed and self._saves.unfinished():
            opening += "\n\nYou have a game that is not finished. `continue` goes on with it."
        _say(opening)
        command = ""
        if self._is_typed and not _fits(f"{opening}\n\n\n{self._screen()}"):
            command = _ask("Press Enter to start. ")  # or the rules would scroll away unread
        if command == "":
            _say(self._screen())
            command = _ask()
        while command is not None:
            _say(self._answer(command))
            command = None if match.ended else _ask()

    def end(self) -> None:
        lines = [_verdict(self._env.match, self._env.seat)]
        if self._is_typed and self._env.match.history:
            lines.append(self._save(""))
        _say("\n".join(lines))

    def _answer(self, command: str) -> str:
        verb, _, rest = command.strip().partition(" ")
        verb = verb.lower()
        if verb not in (legal.split()[0] for legal in self._info["commands"]):  # a game's own wins
            if verb == "save":
                return self._save(rest.strip().strip("\"'"))
            if (verb, rest) == ("map", ""):
                return self._view.rpartition("\n\nCommands:")[0]
            if (verb, rest) == ("continue", ""):
                return self._go_on()
        view, *_, self._info = self._text.step(command)
        if not self._info["reply"]:
            self._view = view
            return self._screen()
        if verb == "help":
            menu = "".join(self._view.rpartition("Commands:")[1:])
            return f"Type a command, or its number.\n\n{menu}\n{_OWN_COMMANDS}"
        return self._info["reply"]

    def _screen(self) -> str:
        """The view, with the goal last, where it cannot scroll away."""
        if self._env.match.ended:
            return self._view
        screen = f"{self._view}\nGoal: {self._entry.summary}."
        return _cropped(screen) if self._is_typed and self._entry.text_first else screen

    def _save(self, file: str) -> str:
        try:
            if not file:
                return self._saves.save()
            self._env.save_replay(file)
        except InputError as error:
            return f"Not saved. {error}"
        return f"Saved the game so far to {file}. `playfield replay` shows it."

    def _go_on(self) -> str:
        try:
            self._saves.resume()
        except InputError as error:
            return str(error)
        return self._answer("look")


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


def _ask(prompt: str = "> ") -> str | None:
    """The next command, or None to stop."""
    try:
        command = input(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        return None
    except UnicodeDecodeError:
        return ""
    if not sys.stdin.isatty():
        print(printable(command))  # so that a piped game reads like a typed one
    return None if command.strip().lower() in _QUITS else command


def _say(text: str) -> None:
    print("", *_folded(text), "", sep="\n")


def _folded(text: str) -> list[str]:
    """Folds long sentences to the window. Boards are narrower, and stay as they are."""
    width = min(_WIDEST, max(80, shutil.get_terminal_size().columns)) - 1
    lines = []
    for line in printable(text, lines=True).splitlines():
        indent = " " * 7 if line.startswith(" ") else ""
        lines += textwrap.wrap(line, width, subsequent_indent=indent) if line[width:] else [line]
    return lines


def _fits(text: str) -> bool:
    return len(_folded(text)) + 2 <= shutil.get_terminal_size().lines  # with the prompt


def _cropped(screen: str) -> str:
    """Drops the map's rows that are farthest from the `@`, until the screen fits the window."""
    picture, gap, rest = screen.partition("\n\n")
    rows = picture.splitlines()
    while (
        "@" in picture and len(rows) > _FEWEST_MAP_ROWS and not _fits("\n".join(rows) + gap + rest)
    ):
        own = next(at for at, row in enumerate(rows) if "@" in row)
        del rows[0 if own >= len(rows) / 2 else -1]
    return "\n".join(rows) + gap + rest


def _verdict(match: Any, seat: int) -> str:
    game = match.setup.game
    if not match.ended:
        numbers = [0.0] * (1 + len(game.milestones))
        game.report(match.state, match.setup.plan.rules, seat, numbers)
        reached = zip(game.milestones, numbers[1:], strict=True)
        facts = [f"{name.replace('_', ' ')} {value:g}" for name, value in reached if value]
        return (
            f"You stopped before the end. Score so far {numbers[0]:.3f}, seed {match.seed}."
            + f"\nSo far: {', '.join(facts)}." * bool(facts)
        )
    report = match.report(seat)
    ceiling = game.figures and game.figures(match.setup, match.seed, report).get("ceiling")
    best = f"\nKnowing the map and every roll, the best is {ceiling:.3f}." if ceiling else ""
    return f"Score {report['score']:.3f}, seed {match.seed}.{best}"
