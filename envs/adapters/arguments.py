"""The keyword arguments of the envs, and the form in which a Gymnasium spec holds them."""

import os
import warnings
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, TypedDict

import numpy as np

from ...core.config import Overrides
from ...core.engine.level_pools import Levels, Scenario
from ...core.errors import InputError, hint
from ...core.registry import id_arguments, split_track
from ...core.setup import LevelSource

SETUP_KEYS = ("preset", "config", "level", "split")
POOL_KEYS = ("levels", "weights", "num_levels", "start_level")
KIND_KEYS = ("observation", "hints", "dtype")


class EnvArguments(TypedDict, total=False):
    """The keyword arguments that every kind of env takes.

    With `fixed_info=True`, every info from `reset` on has the keys below, as numbers or numeric
    arrays. A PettingZoo env whose observation holds the mask leaves it out. `make_sb3` still gives
    `episode` and `terminal_observation` only at an ending, because SB3 finds endings by them.

    Keys of a fixed info:
        action_mask: Flat int8, with the heads end to end. The action space's `sample` takes it.
        illegal_action: Whether the last action was masked.
        score: 0 until the episode ends, as is each milestone.
        level_index, episode_seed: As in the env's `level_indexes` and `episode_seeds`.
        final_obs, final_info: Under same-step autoreset. They are zeros for an env that goes on.
    """

    preset: str | None  # the default is the game's benchmark preset; "none" is the plain rules
    config: Overrides  # a dict or a TOML file, laid over the preset
    level: LevelSource  # a name, a number, a file or a dict; None for generated levels
    split: str  # of generated levels: train, validation or test
    levels: Levels | None  # a pool, from which each episode draws a level or a Scenario
    weights: Any  # of the pool's entries. The default is all equal
    num_levels: int | None  # with this, only the games of so many seeds are played
    start_level: int  # the first of those seeds
    observation: str  # vector, masked, dict or pixels
    hints: bool  # False: only what the seat perceives now
    dtype: Any  # of the vector: float32 or int8
    fixed_info: bool  # True: every info has the same keys and shapes
    render_mode: str | None  # human, ansi, or rgb_array for frames of 960 x 540


class BatchArguments(EnvArguments, total=False):
    """The keyword arguments that every env of many games takes."""

    threads: int  # that share each step. They change no result
    seeding: str  # of env i: a hash of the seed and i for independent, `seed + i` for consecutive
    copy: bool  # False: a later call may write to the observations and masks that one returned


def check_arguments(given: Mapping[str, Any]) -> None:
    for key in given.keys() - EnvArguments.__optional_keys__:
        advice = hint(key, EnvArguments.__annotations__)
        if key in BatchArguments.__optional_keys__:
            advice = "It is for Playfield's own vector envs and batches, which hold many games."
        raise TypeError(f"This env got an unexpected keyword argument {key!r}. {advice}")


def setup_changes(options: Any, *other_keys: str) -> dict[str, Any]:
    """Those of `reset`'s options that change the setup. Refuses one that it cannot carry out."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"options must be a dict, not {options!r:.60}.")
    known = [*SETUP_KEYS, *other_keys]
    for key in options:
        # PettingZoo's own tests pass `{"options": 1}`, and people run them with warnings as errors.
        if key in known or key == "options":
            continue
        if key in (*POOL_KEYS, *KIND_KEYS, "opponents", "role", "seat"):
            raise InputError(f"reset() cannot change {key!r}. Give it when you make the env.")
        if (advice := hint(key, known)).endswith("?"):
            raise InputError(f"reset() has no option {key!r}. {advice}")
        # It may be meant for one of the user's wrappers.
        warnings.warn(f"reset() ignores the option {key!r}. {advice}", stacklevel=4)
    return {key: options[key] for key in SETUP_KEYS if key in options}


def for_json(value: Any) -> Any:
    """An argument that means the same, and survives `EnvSpec.to_json`. An agent stays as it is."""
    if isinstance(value, Scenario):
        return for_json(value.to_plain())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: for_json(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [for_json(item) for item in value]
    return value


def read_game(game: str, arguments: Mapping[str, Any]) -> tuple[str, Any]:
    """The env id for a game's name, and `arguments` with those that an id brings."""
    brought = {key: it for key, it in id_arguments(game).items() if arguments.get(key) is None}
    return split_track(game)[0], {**arguments, **brought}
