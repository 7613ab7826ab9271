"""Finds a free folder for a run, and keeps it to one writer."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import filelock

from ...core.errors import InputError
from ...core.game import Game
from ...core.terminal import command_line
from ...envs.seating.opponents import HELD_OUT
from ..lookup import PRETRAINED, SEARCH, agent_names
from ..make_agent import HUMAN
from ..networks.training import EXPLOITER, PAST, RUN_FILE, SELF

_LOCK = ".lock"
_DRAFTS = ".*.tmp"


def agent_name(folder: Path, game: Game) -> str:
    """The name by which a run folder is an agent. `./pretrained` is not the agent that ships."""
    words = {*agent_names(game), PRETRAINED, SEARCH, HUMAN, HELD_OUT, SELF, PAST, EXPLOITER}
    name = str(folder)
    is_unclear = name in words or ":" in name or name.startswith(("-", "~"))
    return f"{os.curdir}{os.sep}{name}" if is_unclear and not folder.drive + folder.root else name


def check_unused(folder: Path) -> None:
    """Raises unless a new run may start in `folder`. What a killed start left does not count."""
    if (folder / RUN_FILE).exists():
        resume = command_line(["playfield", "train", "--resume", folder])
        raise InputError(
            f"{folder} already holds a run. Go on with it by `{resume}`, or choose another folder."
        )
    if folder.exists() and (
        not folder.is_dir()
        or any(file.name != _LOCK and not file.match(_DRAFTS) for file in folder.iterdir())
    ):
        raise InputError(f"{folder} is in use. A run needs a new or empty folder.")


def claim_folder(wanted: Path) -> Path:
    """Makes `wanted`, or else the first of `wanted-2`, `wanted-3`, ... that does not exist."""
    for number in count(1):
        folder = wanted.with_name(f"{wanted.name}-{number}") if number > 1 else wanted
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            if not folder.exists():
                raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
        else:
            return folder
    raise AssertionError


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Locks `folder`, or raises at once. The system unlocks it if this process is killed."""
    lock = filelock.FileLock(folder / _LOCK, timeout=0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"{folder} is being trained by another process. Stop it, or choose another folder."
        ) from None
    except (OSError, NotImplementedError) as error:
        reason = getattr(error, "strerror", None) or "its file system has no locks"
        raise InputError(f"Cannot write to {folder}: {reason}.") from error
    try:
        for draft in folder.glob(_DRAFTS):  # of a save that was killed
            with suppress(OSError):
                draft.unlink()
        yield
    finally:
        lock.release()
