"""Validated settings: a game's defaults, then a preset, then the user's overrides."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .errors import InputError, check_choice, hint
from .files import PathLike, read_table

CONFIGS = Path(__file__).parent.parent / "configs"
FORMAT_VERSION = 1

Overrides = PathLike | Mapping[str, Any] | None
M = TypeVar("M", bound=BaseModel)

_MOST_PROBLEMS_SHOWN = 5


class PlacedError(ValueError):
    """Raised by a model's validator to point at one of the keys below it."""

    def __init__(self, place: str, message: str) -> None:
        super().__init__(message)
        self.place = place


class Settings(BaseModel):
    """Base of every config and level table: frozen, and strict about its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or cls.model_config.get("extra") != "forbid":
            return data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key, value in data.items():
            if key not in fields:
                raise PlacedError(str(key), f"unknown key. {hint(key, fields)}")
            if isinstance(value, bool) and fields[key].annotation in (int, float):
                raise PlacedError(key, f"should be a number, not {str(value).lower()}")
        return data


def validate(model: type[M], data: Any, source: object, context: Any = None) -> M:
    """`data` as a `model`, or an error that names `source` and each place in it that is wrong."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        problems = [_problem(detail) for detail in error.errors()[:_MOST_PROBLEMS_SHOWN]]
        gap = " " if len(problems) == 1 else "\n  "
        raise InputError(f"{source}:{gap}{gap.join(problems)}") from None


def _problem(detail: Any) -> str:
    cause = detail.get("ctx", {}).get("error")
    steps = [*detail["loc"], *([cause.place] if isinstance(cause, PlacedError) else [])]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    if cause is not None:
        message = str(cause)
    elif detail["type"] == "missing":
        message = "is missing"
    else:
        message = f"{detail['msg'].removeprefix('Input ')}, not {detail['input']!r:.60}"
        if detail["type"] in ("literal_error", "enum"):
            suggestion = hint(detail["input"], detail["ctx"]["expected"].split("'")[1::2])
            message += f". {suggestion}" if suggestion.endswith("?") else ""
    message += "" if message.endswith((".", "?")) else "."
    return f"{place.lstrip('.')}: {message}" if place else message


def check_version(table: Mapping[str, Any], source: object) -> dict[str, Any]:
    """`table` without its `version`, which may be left out and is then 1."""
    version = table.get("version", 1)
    if str(version) != str(FORMAT_VERSION):
        raise InputError(
            f"{source} has format version {version!r}, and this Playfield reads version "
            f"{FORMAT_VERSION}. A newer Playfield may read it."
        )
    return {key: value for key, value in table.items() if key != "version"}


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Anything else, a list included, is replaced."""
    result = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping):
            below = result.get(key)
            result[key] = merged(below if isinstance(below, Mapping) else {}, value)
        else:
            result[key] = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    return result


@cache
def _defaults(folder: Path) -> dict[str, Any]:
    return check_version(read_table(folder / "game.toml"), folder / "game.toml")


def preset_names(folder: Path) -> list[str]:
    return list(_defaults(folder).get("presets", {}))


def load_config(model: type[M], folder: Path, preset: str | None, overrides: Overrides) -> M:
    """The config in `folder`'s `game.toml`, under `preset` and then `overrides`."""
    table = dict(_defaults(folder))
    presets = table.pop("presets", {})
    if preset is not None:
        table = merged(table, presets[check_choice("preset", preset, presets)])
    source: object = "config"
    if isinstance(overrides, str | os.PathLike):
        source, overrides = overrides, read_table(overrides)
    elif overrides is not None and not isinstance(overrides, Mapping):
        raise InputError(f"config must be a path or a dict, not {type(overrides).__name__}.")
    return validate(model, merged(table, check_version(overrides or {}, source)), source)
