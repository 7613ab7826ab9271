"""The games that were played: a replay of each, and beside it a card that says what it was."""

import contextlib
import json
import secrets
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...core.config import validate
from ...core.errors import InputError
from ...core.files.disk import read_table, write_atomically
from ...core.files.replays import Replay
from ...core.registry import GAMES

_STAMP = "%Y%m%d-%H%M%S"


class Card(BaseModel):
    """What a replay cannot say for itself. A replay whose card is lost still plays."""

    format: Literal["playfield-card"] = "playfield-card"
    version: Literal[1] = 1
    game: str
    label: str = ""  # the level's name, or the set-up in a few words
    level: str | None = None  # of the campaign
    players: list[str] = []  # by seat: "human", or an agent's name
    names: list[str] = []  # by seat: the nicknames in a lobby's match
    seat: int = 0  # the one to follow
    assisted: bool = False  # an agent advised, or played part of a person's seat: no stars
    unfinished: bool = False  # whether Continue offers it
    outcome: str = ""
    stars: Annotated[int, Field(ge=0, le=3)] | None = None
    played: Annotated[float, Field(ge=0, le=1e10)] | None = None  # when last saved, in Unix time


@dataclass
class Saved:
    """One game's place in the library."""

    path: Path  # of the replay
    card: Card
    written: int | None = None  # the file's time, as this window last saw it

    @property
    def when(self) -> datetime | None:
        """When it was played, if that is known. The file's own time may be that of a copy."""
        if self.card.played:
            return datetime.fromtimestamp(self.card.played)
        with contextlib.suppress(ValueError):
            return datetime.strptime("-".join(self.path.stem.split("-")[:2]), _STAMP)
        return None


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "replays"
        self._cards = self.folder / "cards"
        self._writer = ThreadPoolExecutor(1)  # one thread, so that saves land in order

    def new(self, card: Card) -> Saved:
        """A place for a game. Nothing is written until `save`."""
        name = f"{datetime.now().strftime(_STAMP)}-{card.game}-{secrets.token_hex(2)}.json"
        return Saved(self.folder / name, card)

    def save(self, saved: Saved, replay: Replay) -> Future[None]:
        """Writes in the background. `result()` waits, and raises if it could not be written."""
        saved.card.played = time.time()
        return self._writer.submit(self._write, saved, replay, saved.card.model_copy())

    def games(self) -> list[Saved]:
        """The latest first."""
        found = [saved for path in self.folder.glob("[!.]*.json") if (saved := self.read(path))]
        return sorted(found, key=_order, reverse=True)

    def left_midway(self, game: str) -> list[Saved]:
        """The latest first."""
        return [it for it in self.games() if it.card.unfinished and it.card.game == game]

    def unfinished(self) -> dict[str, Saved]:
        """By game, the latest that was left midway. The latest of all comes first."""
        latest: dict[str, Saved] = {}
        for saved in self.games():
            if saved.card.unfinished:
                latest.setdefault(saved.card.game, saved)
        return latest

    def give_up(self, saved: Saved) -> None:
        """Keeps the replay, and stops offering to continue it."""
        saved.card.unfinished = False
        self._write_card(saved.path, saved.card)

    def delete(self, saved: Saved) -> None:
        try:
            saved.path.unlink(missing_ok=True)
            (self._cards / saved.path.name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {saved.path}: {error.strerror}.") from error

    def _write(self, saved: Saved, replay: Replay, card: Card) -> None:
        if _time_of(saved.path) not in (None, saved.written):  # another window went on with it too
            saved.path = self.new(card).path
        replay.save(saved.path)
        saved.written = _time_of(saved.path)
        self._write_card(saved.path, card)

    def _write_card(self, replay: Path, card: Card) -> None:
        write_atomically(self._cards / replay.name, json.dumps(card.model_dump()) + "\n")

    def read(self, path: Path) -> Saved | None:
        """The replay file at `path`, with its card if it is one of this library's."""
        if (written := _time_of(path)) is None:
            return None
        with contextlib.suppress(InputError):
            card = validate(Card, read_table(self._cards / path.name), path)
            if card.game in GAMES:
                return Saved(path, card, written)
        game = max((name for name in GAMES if name in path.name), key=len, default="")
        return Saved(path, Card(game=game, label=path.stem), written)


def _order(saved: Saved) -> tuple[datetime, Path]:
    return saved.when or datetime.fromtimestamp((saved.written or 0) / 1e9), saved.path


def _time_of(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
