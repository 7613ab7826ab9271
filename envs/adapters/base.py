"""The base of every env, of one game or of many: its arguments, its levels and its options."""

import warnings
from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

import numpy as np

from ...core.arguments import check_flag
from ...core.config import Overrides
from ...core.engine.engine import Engine
from ...core.engine.level_pools import LevelPool, Levels
from ...core.errors import InputError, hint
from ...core.observe.kinds import ObservationKind
from ...core.observe.layout import Layout
from ...core.setup import LevelSource, Setup, role_of
from ..registry import find_entry, load_game
from ..seating.opponents import seat_for
from .display import RENDER_MODES, Display

Info = dict[str, Any]


class EnvArguments(TypedDict, total=False):
    """The keyword arguments that every kind of env takes."""

    preset: str | None
    config: Overrides  # a dict or a TOML file, laid over the preset
    level: LevelSource  # a name, a number, a file or a dict; None for generated levels
    split: str  # of generated levels: train, validation or test
    levels: Levels | None  # a pool, from which each episode draws a level or a Scenario
    num_levels: int | None  # with this, only the games of so many seeds are played
    start_level: int  # the first of those seeds
    observation: str  # vector, masked, dict or pixels
    hints: bool  # False: only what the seat perceives now
    dtype: Any  # of the vector: float32 or int8
    fixed_info: bool  # True: every info has the same keys and shapes
    render_mode: str | None


_SETUP_DEFAULTS = {"preset": None, "config": None, "level": None, "split": "train"}
_POOL_KEYS = ("levels", "num_levels", "start_level")
_KIND_KEYS = ("observation", "hints", "dtype")
_ADVICE = {
    "seeding": "It is for Playfield's own vector envs and batches, which seed many games at once.",
    "copy": "It is for Playfield's own vector envs and batches.",
}


def _setup_argument(name: str) -> Any:
    def read(env: "EnvBase") -> Any:
        setup = env._engine.setup
        if name == "level" and setup.level != env._given_level:  # `set_state` brought another
            return setup.to_plain()["level"]
        return env._given[name]

    def write(env: "EnvBase", value: Any) -> None:
        env._change_setup({name: value})

    return property(read, write, doc=f"The env's own `{name}`. Set it for later episodes.")


class EnvBase:
    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 10}

    preset = _setup_argument("preset")
    config = _setup_argument("config")
    level = _setup_argument("level")
    split = _setup_argument("split")

    def _read_arguments(self, game: str, **arguments: Unpack[EnvArguments]) -> LevelPool:
        """Sets the attributes that the arguments stand for. Returns what the engine is to play."""
        given: dict[str, Any] = dict(arguments)
        for key in given.keys() - EnvArguments.__optional_keys__:
            advice = _ADVICE.get(key) or hint(key, EnvArguments.__annotations__)
            raise TypeError(f"This env got an unexpected keyword argument {key!r}. {advice}")
        self.render_mode: str | None = given.get("render_mode")
        self.display = Display(find_entry(game), self.render_mode)
        self.kind = ObservationKind(**{key: given[key] for key in _KIND_KEYS if key in given})
        self.fixed_info = check_flag("fixed_info", given.get("fixed_info", False))
        self._given = {key: given.get(key, default) for key, default in _SETUP_DEFAULTS.items()}
        setup = self._adjusted(Setup.create(load_game(game), **self._given))
        self._given_level = setup.level
        self.layout: Layout = self.kind.layout(setup)  # names the parts of an observation
        return LevelPool.create(setup, **{key: given[key] for key in _POOL_KEYS if key in given})

    @property
    def _engine(self) -> Engine:
        raise NotImplementedError

    def _set_pool(self, pool: LevelPool) -> None:
        self._engine.set_pool(pool)

    def _adjusted(self, setup: Setup) -> Setup:
        """Lets a kind of env lay its own arguments over a new setup."""
        return setup

    def set_levels(self, levels: Levels | None = None, weights: Any = None) -> None:
        """Chooses the levels that later episodes draw from. Games in progress go on.

        Args:
            levels: Each is what `level=` takes, or a `Scenario`. With None and `weights`, the
                levels stay as they are. With neither, the env goes back to its own level.
            weights: A number from 0 for each level, shaped (levels,). The default is all equal.
        """
        pool = self._engine.pool
        if levels is not None or weights is None:
            pool = pool.with_levels(levels)
        self._set_pool(pool if weights is None else pool.with_weights(weights))

    @property
    def level_indexes(self) -> np.ndarray:
        """For each env, the place of its game in the pool that it was drawn from: int64, (env,).

        With only `num_levels`, that is the game's seed less `start_level`.
        """
        self._engine.require_started()
        return self._engine.draws["index"].copy()

    @property
    def episode_seeds(self) -> np.ndarray:
        """For each env, the seed of the game that it is playing: uint64, (env,)."""
        self._engine.require_started()
        return self._engine.episodes["seed"].astype(np.uint64)

    @property
    def _reports_level(self) -> bool:
        """Whether the info of an ending has `level_index` and `episode_seed`."""
        return self.fixed_info or self._engine.pool.draws

    def _level_info(self, env: int) -> Info:
        if not self._reports_level:
            return {}
        engine = self._engine
        # Half of all seeds are too large for the int64 that Gymnasium makes of a Python int.
        # torch reads them only from an array, so fixed infos have one with no axes.
        seed = engine.episodes["seed"][env].astype(np.uint64)
        seed = np.array(seed) if self.fixed_info else seed
        return {"level_index": int(engine.draws["index"][env]), "episode_seed": seed}

    def _present(self, observations: np.ndarray, masks: np.ndarray) -> Any:
        return self.kind.present(self.layout, observations, masks)

    def _change_setup(self, changes: Mapping[str, Any]) -> None:
        """Changes the env's own preset, config, level or split. A level takes a pool's place."""
        pool = self._engine.pool
        setup = self._adjusted(pool.setup.changed(**changes))
        self._set_pool((pool.with_levels(None) if "level" in changes else pool).with_setup(setup))
        self._given = self._given | dict(changes)
        if "level" in changes:
            self._given_level = setup.level
        self.layout = self.kind.layout(setup)


def own_seat(setup: Setup, role: str | None, seat: str | int | None) -> int:
    """The seat that the caller of a one-seat env plays."""
    first = seat_for(setup, role)
    if seat is None:
        return first
    index = setup.seat_index(seat)
    if role is not None and role_of(setup.plan.seats[index]) != role:
        raise InputError(f"The seat {setup.plan.seats[index]} does not play the role {role!r}.")
    return index


def setup_changes(options: Any, *other_keys: str) -> dict[str, Any]:
    """Those of `reset`'s options that change the setup. Warns of a key that nothing reads."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"options must be a dict, not {options!r:.60}.")
    known = [*_SETUP_DEFAULTS, *other_keys]
    for key in options:
        # PettingZoo's own tests pass `{"options": 1}`, and people run them with warnings as errors.
        if key not in known and key != "options":
            message = f"reset() ignores the option {key!r}. {hint(key, known)}"
            warnings.warn(message, stacklevel=4)
    return {key: options[key] for key in _SETUP_DEFAULTS if key in options}
