"""A setup: a game with its config, level and split chosen and checked."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from .config import Overrides, load_config, validate
from .errors import InputError, check_choice, hint, import_part
from .files import PathLike, read_table
from .game import Game
from .splits import SPLITS

LevelSource = PathLike | Mapping[str, Any] | None

GENERATED = "generated"


class Setup:
    """Immutable, so that envs, snapshots and replays can share one."""

    def __init__(self, game: Game, config: BaseModel, level: BaseModel | None, split: str) -> None:
        self.game = game
        self.config: Any = config
        self.level: Any = level
        self.split = check_choice("split", split, SPLITS)
        self.plan = game.prepare(config, level, SPLITS.index(split))

    @classmethod
    def create(
        cls,
        game: Game,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "train",
    ) -> "Setup":
        settings = load_config(game.config, game.folder, preset, config)
        return cls(game, settings, _find_level(game, level, settings), split)

    def with_level(self, level: LevelSource) -> "Setup":
        return Setup(self.game, self.config, _find_level(self.game, level, self.config), self.split)

    def seat_index(self, seat: str | int) -> int:
        """A seat's place in `plan.seats`, from its name or from that place."""
        seats = self.plan.seats
        if not isinstance(seat, str) and seat in range(len(seats)):
            return int(seat)
        return seats.index(check_choice("seat", seat, seats))

    def to_plain(self) -> dict[str, Any]:
        """Everything resolved, so that it means the same if defaults or level files change."""
        return {
            "game": self.game.name,
            "game_version": self.game.version,
            "config": self.config.model_dump(mode="json", by_alias=True),
            "level": self.level and self.level.model_dump(mode="json", by_alias=True),
            "split": self.split,
        }

    @classmethod
    def from_plain(cls, data: Mapping[str, Any], source: object) -> "Setup":
        game = find_game(data["game"])
        if data["game_version"] != game.version:
            raise InputError(
                f"{source} is for version {data['game_version']} of {game.title}, "
                f"and this Playfield has version {game.version}."
            )
        config = validate(game.config, data["config"], f"{source}: config")
        level = data["level"] and game.parse_level(data["level"], f"{source}: level", config)
        return cls(game, config, level or None, data["split"])

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_game_name, (self.game.name, self.config, self.level, self.split)

    def __deepcopy__(self, memo: Any) -> "Setup":
        return self


def role_of(seat: str) -> str:
    """`doctor_0` plays the role `doctor`."""
    return seat.rpartition("_")[0] or seat


def find_game(name: str) -> Game:
    """Looks a game up in the table, which lives above the core."""
    return import_part("envs.table").load_game(name)


def _by_game_name(name: str, config: BaseModel, level: BaseModel | None, split: str) -> Setup:
    return Setup(find_game(name), config, level, split)


def level_names(game: Game) -> list[str]:
    """The levels that ship with `game`, in campaign order."""
    return sorted(file.stem for file in (game.folder / "levels").glob("*.*"))


def _find_level(game: Game, level: LevelSource, config: BaseModel) -> BaseModel | None:
    if level is None or level == GENERATED:
        return None
    if isinstance(level, Mapping):
        return game.parse_level(dict(level), "level", config)
    if not isinstance(level, str | os.PathLike | int):
        raise InputError(f"level must be a name or a path, not {type(level).__name__}.")
    file = _shipped_level(game, str(level)) or Path(str(level)).expanduser()
    if not file.suffix and not file.is_file():
        names = [*level_names(game), GENERATED]
        raise InputError(f"{game.title} has no level {str(level)!r}. {hint(level, names)}")
    return game.parse_level(read_table(file), file, config)


def _shipped_level(game: Game, name: str) -> Path | None:
    """`03-fork.toml` answers to `03-fork`, `fork` and `3`."""
    for file in (game.folder / "levels").glob("*.*"):
        number, _, word = file.stem.partition("-")
        if name.lower() in (file.stem, word or file.stem, number, number.lstrip("0")):
            return file
    return None
