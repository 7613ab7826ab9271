"""Validated settings: a game's defaults, then a preset, then the user's overrides."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .errors import InputError, check_choice, hint
from .files.disk import PathLike, check_format_version, read_table
from .registry import NO_PRESET

CONFIGS = Path(__file__).parent.parent / "configs"
FORMAT_VERSION = 1

Overrides = PathLike | Mapping[str, Any] | None
M = TypeVar("M", bound=BaseModel)

_NO_HINTS = "no_hints"  # turns off the rewards that would tell what the hints do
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
        if not isinstance(data, Mapping):
            return data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        checked = dict(data)
        for key, value in data.items():
            if key in fields:
                checked[key] = _numbers(value, _types_in(fields[key].annotation), key)
            elif cls.model_config.get("extra") == "forbid":
                raise PlacedError(str(key), f"unknown key. {hint(key, fields)}")
        return checked


def _types_in(annotation: Any) -> set[Any]:
    """The types that a field holds, inside any unions, lists and tables."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return set(map(type, inner))
    if origin is Annotated:
        return _types_in(inner[0])
    return {kind for item in inner for kind in _types_in(item)} if origin else {annotation}


def _numbers(value: Any, types: set[Any], place: str) -> Any:
    """`value`, with 8.0 made 8 where only whole numbers belong. Refuses `true` for a number."""
    if types.isdisjoint((int, float)):
        return value
    if isinstance(value, bool | np.bool_) and types.isdisjoint((bool, Any)):
        raise PlacedError(place, f"should be a number, not {str(value).lower()}")
    if isinstance(value, float) and value.is_integer() and types.isdisjoint((float, Any)):
        return int(value) if abs(value) < 1 << 53 else value
    if isinstance(value, list | tuple) and type(value) in (list, tuple):  # not a named tuple
        items = [_numbers(item, types, f"{place}[{at}]") for at, item in enumerate(value)]
        return items if isinstance(value, list) else tuple(items)
    has_model = any(isinstance(kind, type) and issubclass(kind, BaseModel) for kind in types)
    if isinstance(value, Mapping) and not has_model:  # a model checks its own table
        return {key: _numbers(item, types, f"{place}.{key}") for key, item in value.items()}
    return value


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
    check_format_version(table.get("version", 1), FORMAT_VERSION, source)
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


def read_overrides(folder: Path, overrides: Overrides) -> tuple[dict[str, Any], object]:
    """The changes that a user's `config` makes to the game in `folder`, and a name for them."""
    source: object = "config"
    if isinstance(overrides, str | os.PathLike):
        source, overrides = overrides, read_table(overrides)
    elif overrides is not None and not isinstance(overrides, Mapping):
        raise InputError(f"config must be a path or a dict, not {type(overrides).__name__}.")
    changes = check_version(overrides or {}, source)
    if "presets" in changes:
        # A copy of game.toml. If all of it counted, it would undo whichever preset is chosen.
        changes = differences(changes, _defaults(folder))
    return changes, source


def load_config(
    model: type[M], folder: Path, preset: str, overrides: Overrides, hints: bool = True
) -> M:
    """The config in `folder`'s `game.toml`, under `preset` and then `overrides`.

    Without `hints`, the file's table `no_hints` comes between those two.
    """
    table, (changes, source) = dict(_defaults(folder)), read_overrides(folder, overrides)
    presets, changed_presets = table.pop("presets", {}), changes.pop("presets", {})
    unhinted = merged(table.pop(_NO_HINTS, {}), _own_no_hints(changes, source))
    if not isinstance(changed_presets, Mapping) or not all(
        isinstance(it, Mapping) for it in changed_presets.values()
    ):
        raise InputError(f"{source}: presets should hold a table for each preset.")
    if check_choice("preset", preset, [*presets, *changed_presets, NO_PRESET]) != NO_PRESET:
        table = merged(table, presets.get(preset, {}))
        changes = merged(changes, changed_presets.get(preset, {}))
    table = table if hints else merged(table, unhinted)
    return validate(model, merged(table, changes), source)


def _own_no_hints(changes: dict[str, Any], source: object) -> Mapping[str, Any]:
    """Takes the table out of a user's `changes`, which may be a copy of `game.toml`."""
    if not isinstance(table := changes.pop(_NO_HINTS, {}), Mapping):
        raise InputError(f"{source}: {_NO_HINTS} should be a table.")
    return table


def differences(table: Mapping[str, Any], base: Mapping[str, Any]) -> dict[str, Any]:
    """What `table` holds that `base` does not."""
    found = {}
    for key, value in table.items():
        if isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            found[key] = differences(value, base[key])
        elif key not in base or repr(value) != repr(base[key]):  # `==` takes true for 1
            found[key] = value
    return {key: value for key, value in found.items() if value != {} or key not in base}
