"""Settings and progress, in the user's data folder."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from filelock import FileLock
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ...core.config import validate
from ...core.errors import InputError
from ...core.files.disk import read_table, rename, write_atomically
from ...render.preferences import Preferences
from ...render.sound import MAX_VOLUME

FORMAT_VERSION = 1
LONGEST_NAME = 16
LOCK_SECONDS = 3

_JOINERS = "\u200c\u200d"  # unseen, but part of the spelling of Persian and other scripts
_Scale = Annotated[int, Field(ge=0, le=Preferences.MOST)]
M = TypeVar("M", bound=BaseModel)


def plain_name(text: str) -> str:
    """One short line of visible text."""
    visible = "".join(it if it.isprintable() or it in _JOINERS else " " for it in text)
    return " ".join(visible.split())[:LONGEST_NAME].rstrip() or "Player"


class Settings(BaseModel):
    model_config = ConfigDict(extra="allow")  # a later release may add keys, and they must stay

    volume: Annotated[int, Field(ge=0, le=MAX_VOLUME)] = 6
    nickname: Annotated[str, AfterValidator(plain_name)] = "Player"
    fullscreen: bool = False
    # These four are those of `render.preferences`.
    keys: dict[str, list[Annotated[int, Field(ge=1, lt=1 << 31)]]] = {}
    mouse_speed: _Scale = Preferences.mouse_speed
    brightness: _Scale = Preferences.brightness
    first_person: bool = Preferences.first_person
    choices: dict[str, dict[str, Any]] = {}  # by game: how its set-up was last left
    level_files: dict[str, list[str]] = {}  # by game: levels saved outside the data folder


class Progress(BaseModel):
    model_config = ConfigDict(extra="allow")

    stars: dict[str, dict[str, Annotated[int, Field(ge=0, le=3)]]] = {}  # by game and level won
    taught: list[str] = []  # the games, or a game's roles, whose help has been shown

    def award(self, game: str, level: str, stars: int) -> None:
        best = self.stars.setdefault(game, {})
        best[level] = max(stars, best.get(level, 0))

    def teach(self, lesson: str) -> None:
        self.taught = sorted({*self.taught, lesson})


class SavedFile(Generic[M]):
    """A small JSON file that several windows share. Trouble with it is told, and never raised."""

    def __init__(self, model: type[M], path: Path, tell: Callable[[str], object]) -> None:
        self.path, self._model, self._tell = path, model, tell
        self._format = f"playfield-{path.stem}"
        self._unsaved: list[Callable[[M], object]] = []
        self.value = model()
        self.refresh()

    def refresh(self) -> None:
        """Takes in what other windows have saved."""
        try:
            self._take(self._read())
        except _DamagedError:
            self._save()
        except InputError as error:
            self._tell(str(error))

    def change(self, edit: Callable[[M], object]) -> None:
        """Makes `edit` to the file as it is now, so that another window's changes survive."""
        edit(self.value)
        self._unsaved.append(edit)
        self._save()

    def _take(self, value: M) -> None:
        for edit in self._unsaved:
            edit(value)
        self.value = value

    def _save(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.stem}.lock"), timeout=LOCK_SECONDS):
                try:
                    self._take(self._read())
                except _DamagedError:
                    aside = set_aside(self.path)
                    self._tell(f"{self.path.name} was damaged. It has been set aside as {aside}.")
                body = {"format": self._format, "version": FORMAT_VERSION}
                body |= self.value.model_dump(mode="json")
                write_atomically(self.path, json.dumps(body, indent=2, ensure_ascii=False) + "\n")
            self._unsaved.clear()
        except OSError as error:
            self._tell(f"Cannot save {self.path}: {error.strerror or 'another window holds it'}.")
        except InputError as error:
            self._tell(f"Not saved. {error}")

    def _read(self) -> M:
        try:
            body = read_table(self.path)
        except InputError as error:
            if isinstance(error.__cause__, FileNotFoundError):
                return self._model()
            if isinstance(error.__cause__, OSError):  # it may well be whole
                raise
            raise _DamagedError from None
        kind, version = body.pop("format", None), body.pop("version", None)
        if kind != self._format or type(version) is not int or version < 1:
            raise _DamagedError
        if version > FORMAT_VERSION:
            raise InputError(f"{self.path} is from a newer Playfield, so it is left as it is.")
        try:
            return validate(self._model, body, self.path)
        except InputError:
            raise _DamagedError from None


class _DamagedError(Exception):
    pass


def set_aside(path: Path) -> Path:
    """Renames a file to the first of `NAME.damaged-1`, `NAME.damaged-2`, ... that is free."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return rename(path, next(name for name in names if not name.exists()))
