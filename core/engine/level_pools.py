"""Level pools: the levels from which each env of an engine draws as an episode starts."""

import copy
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arguments import SEED_LIMIT, check_seed, whole_number
from ..config import Overrides
from ..errors import InputError
from ..setup import LevelSource, Setup
from .kernels import TOTAL_WEIGHT, PoolEntry

_SCENARIO = "scenario"
_MOST_SEEDS = (1 << 63) - 1
_MOST_WEIGHTED_SEEDS = 1 << 24


@dataclass(frozen=True, slots=True)
class Scenario:
    """One entry of a level pool. What it leaves out is the env's own.

    Args:
        level: Whatever an env's `level=` takes: a name, a number, a path or a dict.
        preset: The name of a preset.
        config: A dict or a path. Its keys are laid over the env's own `config`.
        seed: With a seed, this entry is always the game that `reset(seed=seed)` would start.
    """

    level: LevelSource = None
    preset: str | None = None
    config: Overrides = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.seed is not None:
            object.__setattr__(self, "seed", check_seed(self.seed))
        for name in ("level", "config"):  # so that the caller may go on changing their dict
            if (value := getattr(self, name)) is not None and isinstance(value, Mapping):
                object.__setattr__(self, name, copy.deepcopy(value))

    def __hash__(self) -> int:
        return hash((_setup_key(self), self.seed))

    def to_plain(self) -> dict[str, Any]:
        """A form that `levels` also takes, and that JSON can hold."""
        given = {it.name: getattr(self, it.name) for it in fields(self)}
        return {_SCENARIO: {name: value for name, value in given.items() if value is not None}}


Levels = Iterable[LevelSource | Scenario]


def _new_entries(count: int = 0) -> np.ndarray:
    return np.zeros(count, np.dtype(PoolEntry))


@dataclass(frozen=True, eq=False)
class LevelPool:
    """An env's own setup, and all that it draws from. Each change gives a new pool.

    Entries that differ only in their seeds share a setup, so a seed costs 24 bytes in the engine.
    """

    setups: tuple[Setup, ...]  # the env's own comes first
    first_seed: int = 0
    seed_count: int = 0  # 0: an episode keeps the seed that it has
    scenarios: tuple[Scenario, ...] = ()
    # A `PoolEntry` for each scenario. With none, one for each seed if the seeds have weights.
    entries: np.ndarray = field(default_factory=_new_entries)
    # For each setup after the first, by its key: its scenario, and when its files were changed.
    sources: dict[str, tuple[Scenario, Any]] = field(default_factory=dict)

    @classmethod
    def create(
        cls,
        setup: Setup,
        levels: Levels | None = None,
        weights: Any = None,
        num_levels: int | None = None,
        start_level: int = 0,
    ) -> "LevelPool":
        """From the arguments of an env's constructor. As in Procgen, 0 levels means no limit."""
        first = whole_number("start_level", start_level, 0, SEED_LIMIT - 1)
        most = min(_MOST_SEEDS, SEED_LIMIT - first)
        count = 0 if num_levels is None else whole_number("num_levels", num_levels, 0, most)
        pool = cls((setup,), first, count or (most if first else 0)).with_levels(levels)
        return pool if weights is None else pool.with_weights(weights)

    @property
    def setup(self) -> Setup:
        """The env's own."""
        return self.setups[0]

    @property
    def levels(self) -> tuple[Scenario, ...] | None:
        return self.scenarios or None

    @property
    def draws(self) -> bool:
        """Whether there is anything to draw from."""
        return bool(self.seed_count or self.scenarios)

    def with_levels(self, levels: Levels | None) -> "LevelPool":
        """These levels, with equal weights. None leaves only the env's own level."""
        bare = LevelPool((self.setup,), self.first_seed, self.seed_count)
        if levels is None:
            return bare
        scenarios = _as_scenarios(levels)
        fresh = {
            key: setup
            for (key, (scenario, stamp)), setup in zip(
                self.sources.items(), self.setups[1:], strict=True
            )
            if stamp == _stamp(scenario)
        }
        if scenarios == self.scenarios and len(fresh) == len(self.sources):
            return self.with_weights(None)
        return bare._filled(scenarios, fresh).with_weights(None)

    def with_weights(self, weights: Any) -> "LevelPool":
        """The same levels, drawn in proportion to `weights`. None makes them equal."""
        listed = self.entries.view(np.uint8).copy()  # NumPy would copy records field by field
        entries = listed.view(self.entries.dtype) if len(listed) else self._seed_entries()
        totals = np.ones(len(entries)) if weights is None else _checked(weights, len(entries))
        np.cumsum(totals, out=totals)  # in place, because new memory is most of the cost
        totals /= totals[-1]
        totals *= TOTAL_WEIGHT
        entries["weight_so_far"] = totals
        return replace(self, entries=entries)

    def with_setup(self, setup: Setup) -> "LevelPool":
        """The same levels and weights, for an env whose own setup is now another."""
        pool = LevelPool((setup,), self.first_seed, self.seed_count)._filled(self.scenarios, {})
        if not self.scenarios:
            return replace(pool, entries=self.entries)
        pool.entries["weight_so_far"] = self.entries["weight_so_far"]
        return pool

    def index_of(self, setup: Setup, seed: int) -> int:
        """The first entry that could have given this game, or -1 if there is none."""
        if not self.scenarios:
            inside = 0 <= seed - self.first_seed < self.seed_count
            return seed - self.first_seed if inside and _same(setup, self.setup) else -1
        entries = self.entries
        places = [self.setups.index(setup)] if setup in self.setups else []
        places = places or [index for index, it in enumerate(self.setups) if _same(it, setup)]
        fits = np.isin(entries["setup"], places)
        fits &= ~entries["has_seed"] | (entries["seed"].view(np.uint64) == seed)
        return int(fits.argmax()) if fits.any() else -1

    def name_of(self, index: int) -> str:
        """Names `setups[index]` in an error."""
        if not index:
            return "The new setup"
        place = int(np.argmax(self.entries["setup"] == index))
        return _name_of(place, self.scenarios[place])

    def __deepcopy__(self, memo: Any) -> "LevelPool":
        return self

    def _filled(self, scenarios: tuple[Scenario, ...], ready: dict[str, Setup]) -> "LevelPool":
        setups, sources, places, numbers = [self.setup], {}, {"": 0}, []
        for index, scenario in enumerate(scenarios):
            key = _setup_key(scenario)
            if key not in places:
                places[key], sources[key] = len(setups), (scenario, _stamp(scenario))
                setups.append(ready.get(key) or _setup_of(scenario, index, self.setup))
            numbers.append(places[key])
        entries = _new_entries(len(scenarios))
        entries["setup"] = numbers
        entries["has_seed"] = [it.seed is not None for it in scenarios]
        entries["seed"] = np.array([it.seed or 0 for it in scenarios], np.uint64).view(np.int64)
        return replace(
            self, setups=tuple(setups), scenarios=scenarios, entries=entries, sources=sources
        )

    def _seed_entries(self) -> np.ndarray:
        if not 0 < self.seed_count <= _MOST_WEIGHTED_SEEDS:
            raise InputError(
                "There are no levels to give weights to. Pass levels too, or make the env with "
                f"num_levels from 1 to {_MOST_WEIGHTED_SEEDS:,}."
            )
        entries = _new_entries(self.seed_count)
        seeds = np.arange(self.seed_count, dtype=np.uint64) + np.uint64(self.first_seed)
        entries["seed"], entries["has_seed"] = seeds.view(np.int64), True
        return entries


def _same(one: Setup, other: Setup) -> bool:
    return one is other or (one.level, one.config) == (other.level, other.config)


def _as_scenarios(levels: Any) -> tuple[Scenario, ...]:
    if isinstance(levels, str | bytes | Mapping | set | frozenset) or not isinstance(
        levels, Iterable
    ):
        raise InputError(f"levels must be a list of levels or Scenarios, not {levels!r:.60}.")
    scenarios = tuple([it if isinstance(it, Scenario) else _as_scenario(it) for it in levels])
    if not scenarios:
        raise InputError("levels is empty: a pool needs at least one level.")
    return scenarios


def _as_scenario(entry: Any) -> Scenario:
    if not isinstance(entry, Mapping) or list(entry) != [_SCENARIO]:
        return Scenario(entry)
    try:
        return Scenario(**entry[_SCENARIO])
    except TypeError:
        raise InputError(f"{entry!r:.80} must have the keys of a Scenario.") from None


def _setup_key(scenario: Scenario) -> str:
    """The same for scenarios that differ only in their seeds, and empty for the env's own."""
    if scenario.level is None and scenario.preset is None and scenario.config is None:
        return ""
    parts = scenario.level, scenario.preset, scenario.config
    return json.dumps(parts, default=_as_json)


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else repr(value)


def _stamp(scenario: Scenario) -> list[tuple[int, int]]:
    """Changes when a file that the scenario names is saved again."""
    named = [it for it in (scenario.level, scenario.config) if isinstance(it, str | os.PathLike)]
    stats = [path.stat() for it in named if (path := Path(it).expanduser()).is_file()]
    return [(stat.st_mtime_ns, stat.st_size) for stat in stats]


def _setup_of(scenario: Scenario, index: int, own: Setup) -> Setup:
    given = {"level": scenario.level, "preset": scenario.preset, "more_config": scenario.config}
    try:
        return own.changed(**{name: value for name, value in given.items() if value is not None})
    except InputError as error:
        raise InputError(f"levels[{index}]: {error}") from None


def _name_of(index: int, scenario: Scenario) -> str:
    given = {name: getattr(scenario, name) for name in ("level", "preset", "config")}
    shown = ", ".join(f"{name}={it!r:.40}" for name, it in given.items() if it is not None)
    return f"levels[{index}] ({shown})"


def _checked(weights: Any, count: int) -> np.ndarray:
    """As floats of at most 1, so that their sum cannot overflow."""
    try:
        values = np.asarray(weights, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"weights must be a list of numbers, not {weights!r:.60}.") from None
    if values.shape != (count,):
        raise InputError(
            f"There are {count} levels, so weights must have the shape ({count},), "
            f"not {values.shape}."
        )
    if (wrong := ~(np.isfinite(values) & (values >= 0))).any():
        index = int(wrong.argmax())
        raise InputError(f"weights[{index}] must be a finite number from 0, not {values[index]}.")
    if not values.any():
        raise InputError("weights are all 0: at least one level must be possible.")
    return values / values.max()
