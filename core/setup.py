"""A setup: a game with its config, level and split chosen and checked."""

import os
from collections.abc import Mapping, MutableSequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from .config import Overrides, load_config, merged, validate
from .errors import InputError, check_choice, hint
from .files.disk import PathLike, read_table
from .game import Game
from .registry import NO_PRESET, benchmark_of, load_game
from .splits import SPLITS

LevelSource = PathLike | int | np.integer | Mapping[str, Any] | None

GENERATED = "generated"

_SAME: Any = object()  # an argument that was left out


class Setup:
    """Immutable, so that envs, snapshots and replays can share one."""

    def __init__(
        self,
        game: Game,
        config: BaseModel,
        level: BaseModel | None,
        split: str,
        given: tuple[str, Mapping[str, Any], bool] | None = None,
    ) -> None:
        self.game = game
        self.config: Any = config
        self.level: Any = level
        self.split = check_choice("split", split, SPLITS)
        self.given = given  # the preset, overrides and hints that `config` came from, where known
        self.plan = game.prepare(config, level, SPLITS.index(split))

    @classmethod
    def create(
        cls,
        game: Game,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "train",
        hints: bool = True,
    ) -> "Setup":
        """From the arguments that every env's constructor takes.

        The default `preset` is the game's benchmark, and `"none"` gives the plain rules.
        """
        preset = benchmark_of(game) if preset is None else preset
        settings = load_config(game.config, game.folder, preset, _plain(config), hints)
        level_model = _find_level(game, level, settings)
        return cls(game, settings, level_model, split, (preset, _as_table(config), hints))

    @property
    def preset(self) -> str | None:
        """The name of the preset under `config`. A setup that came from a file has none."""
        return self.given and self.given[0]

    def changed(
        self,
        *,
        preset: str | None = _SAME,
        config: Overrides = _SAME,
        level: LevelSource = _SAME,
        split: str = _SAME,
        more_config: Overrides = None,
    ) -> "Setup":
        """As if `create` had been given these arguments, and this setup's own for the rest.

        `more_config` is laid over the overrides, where `config` replaces them.
        """
        split = self.split if split is _SAME else split
        if preset is _SAME and config is _SAME and more_config is None:
            found = self.level if level is _SAME else _find_level(self.game, level, self.config)
            return Setup(self.game, self.config, found, split, self.given)
        plain = self.to_plain()
        own_preset, own_config, hints = self.given or (
            NO_PRESET,
            plain["config"] if preset is _SAME else {},
            True,
        )
        config = own_config if config is _SAME else config
        if more_config is not None:
            config = merged(_as_table(config), _as_table(more_config)) if config else more_config
        preset = own_preset if preset is _SAME else preset
        level = plain["level"] if level is _SAME else level
        return Setup.create(self.game, preset, config, level, split, hints)

    def with_level(self, level: LevelSource) -> "Setup":
        return self.changed(level=level)

    def seat_index(self, seat: str | int) -> int:
        """A seat's place in `plan.seats`, from its name or from that place."""
        seats = self.plan.seats
        if not isinstance(seat, str) and seat in range(len(seats)):
            return int(seat)
        return seats.index(check_choice("seat", seat, seats))

    def to_plain(self) -> dict[str, Any]:
        """Everything resolved, so that it means the same if defaults or level files change."""
        level = self.level
        return {
            "game": self.game.name,
            "game_version": self.game.version,
            "config": self.config.model_dump(mode="json", by_alias=True),
            "level": None if level is None else level.model_dump(mode="json", by_alias=True),
            "split": self.split,
        }

    @classmethod
    def from_plain(cls, data: Mapping[str, Any], source: object) -> "Setup":
        try:
            game = load_game(data["game"], data["game_version"])
            split = check_choice("split", data["split"], SPLITS)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        config = validate(game.config, data["config"], f"{source}: config")
        if data["level"] is None:
            return cls(game, config, None, split)
        return cls(game, config, game.parse_level(data["level"], f"{source}: level", config), split)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.game.name, self.config, self.level, self.split, self.game.version, self.given
        return _by_game_name, parts

    def __deepcopy__(self, memo: Any) -> "Setup":
        return self


def role_of(seat: str) -> str:
    """`doctor_0` plays the role `doctor`."""
    return seat.rpartition("_")[0] or seat


def _by_game_name(
    name: str, config: Any, level: Any, split: str, version: int = 0, given: Any = None
) -> Setup:
    return Setup(load_game(name, version), config, level, split, given)


def _as_table(config: Overrides) -> Mapping[str, Any]:
    if isinstance(config, str | os.PathLike):
        return read_table(config)
    if not isinstance(config, Mapping | None):
        raise InputError(f"config must be a path or a dict, not {type(config).__name__}.")
    return _plain(config or {})


def _plain(value: Any) -> Any:
    """A copy made of Python's own dicts and lists. Hydra, for one, has types of its own."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, MutableSequence):
        return [_plain(item) for item in value]
    return value


def level_names(game: Game) -> list[str]:
    """The levels that ship with `game`, in campaign order."""
    return sorted(file.stem for file in (game.folder / "levels").glob("*.*"))


def _find_level(game: Game, level: LevelSource, config: BaseModel) -> BaseModel | None:
    if level is None or (isinstance(level, str) and level == GENERATED):
        return None
    if isinstance(level, Mapping):
        return _parsed(game, _plain(level), "level", config)
    if not isinstance(level, str | os.PathLike | int | np.integer):
        raise InputError(
            f"level must be a name, a number, a path or a dict, not {type(level).__name__}."
        )
    file = _shipped_level(game, str(level)) or Path(str(level)).expanduser()
    if not file.suffix and not file.is_file():
        names = [*level_names(game), GENERATED]
        raise InputError(f"{game.title} has no level {str(level)!r}. {hint(level, names)}")
    return _parsed(game, read_table(file), file, config)


def _parsed(game: Game, data: dict[str, Any], source: object, config: BaseModel) -> BaseModel:
    """A level that sets nothing would be played as a generated one, under a level's name."""
    level = game.parse_level(data, source, config)
    if not data.keys() - {"version"}:
        raise InputError(f"{source}: this level is empty. For generated levels, give no level.")
    return level


def _shipped_level(game: Game, name: str) -> Path | None:
    """`03-fork.toml` answers to `03-fork`, `fork` and `3`."""
    for file in (game.folder / "levels").glob("*.*"):
        number, _, word = file.stem.partition("-")
        if name.lower() in (file.stem, word or file.stem, number, number.lstrip("0")):
            return file
    return None
