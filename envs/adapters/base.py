"""The base of every env, of one game or of many: its arguments, its levels and its options."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any, Unpack

import numpy as np
from gymnasium.envs.registration import EnvSpec

from ...core import providers
from ...core.arguments import check_flag
from ...core.engine.engine import Engine
from ...core.engine.level_pools import LevelPool, Levels
from ...core.errors import InputError, hint
from ...core.observe.kinds import ObservationKind
from ...core.observe.layout import Layout
from ...core.registry import find_entry, load_game
from ...core.setup import Setup
from ..seating.lineup import Lineup
from ..seating.opponents import OpponentsSource
from ..seating.roles import has_teams
from ..seating.seating import Seating
from .arguments import KIND_KEYS, POOL_KEYS, SETUP_KEYS, EnvArguments, check_arguments, for_json
from .display import RENDER_MODES, Display

Info = dict[str, Any]

CHANGEABLE = (*SETUP_KEYS, *POOL_KEYS, "opponents")
TEAM_SCORE = "team_score"

_DEFAULTS: dict[str, Any] = dict.fromkeys(CHANGEABLE) | {"split": "train", "start_level": 0}


def _changeable(name: str) -> Any:
    def read(env: "EnvBase") -> Any:
        return env._engine.setup.preset if name == "preset" else env._given[name]

    def write(env: "EnvBase", value: Any) -> None:
        env._change({name: value})

    return property(read, write, doc=f"The env's own `{name}`. Set it for later episodes.")


def _fixed(name: str) -> Any:
    def refuse(env: "EnvBase", value: Any) -> None:
        raise _fixed_error(name)

    return property(lambda env: getattr(env.kind, name), refuse, doc=f"The env's `{name}`.")


def _fixed_error(name: str) -> InputError:
    return InputError(f"An env's `{name}` is fixed when it is made. Make a new env to change it.")


class EnvBase:
    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 10}

    preset, config, level, split = map(_changeable, SETUP_KEYS)
    levels, weights, num_levels, start_level = map(_changeable, POOL_KEYS)
    opponents = _changeable("opponents")
    observation, hints, dtype = map(_fixed, KIND_KEYS)

    _lineup: Lineup | None = None  # of an env in which the caller plays one of several seats
    _seating: Seating | None = None
    _asks_opponents = False  # False if the kernel plays them all with no more help
    _spec: EnvSpec | None = None

    def _read_arguments(self, game: str, **arguments: Unpack[EnvArguments]) -> LevelPool:
        """Sets the attributes that the arguments stand for. Returns what the engine is to play."""
        check_arguments(arguments)
        given: dict[str, Any] = dict(arguments)
        self.render_mode: str | None = given.get("render_mode")
        self.display = Display(find_entry(game), self.render_mode)
        self.kind = ObservationKind(**{key: given[key] for key in KIND_KEYS if key in given})
        self.fixed_info = check_flag("fixed_info", given.get("fixed_info", False))
        self._given: dict[str, Any] = {
            key: given.get(key, default) for key, default in _DEFAULTS.items()
        }
        self._changed: set[str] = set()  # the arguments that are no longer as the env was made
        rules = {key: self._given[key] for key in SETUP_KEYS}
        setup = self._adjusted(Setup.create(load_game(game), **rules, hints=self.kind.hints))
        self.layout: Layout = self.kind.layout(setup)  # names the parts of an observation
        self.metadata = {**self.metadata, "render_fps": setup.plan.steps_per_second}
        pool = LevelPool.create(setup, *(self._given[key] for key in POOL_KEYS))
        self._given["levels"] = pool.levels  # a generator can be read only once
        return pool

    def _current_spec(self) -> EnvSpec | None:
        if spec := self._spec:
            known = self._given | self.kind.to_plain()
            keys = [*spec.kwargs, *sorted(self._changed)]
            spec.kwargs = {key: for_json(known.get(key, spec.kwargs.get(key))) for key in keys}
        return spec

    def _keep_spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec

    spec: Any = property(
        _current_spec, _keep_spec, doc="Makes this env again, with every lasting change."
    )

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
        keeps_levels = levels is None and weights is not None
        self._change({"weights": weights} | ({} if keeps_levels else {"levels": levels}))

    @property
    def level_indexes(self) -> np.ndarray:
        """For each env, the place of its game in the pool that it was drawn from: int64, (env,).

        With only `num_levels`, that is the game's seed less `start_level`. After `set_state`, it
        is -1 if no entry fits.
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

    def seat_report(self, env: int, seat: int) -> Info:
        """The score and milestones of a seat. They are 0 until it has ended."""
        report = self._engine.report(env, seat)
        if self._has_team_score:
            own = self._own_score(env, report)
            return {"score": own, TEAM_SCORE: report.pop("score"), **report}
        return report

    def _seat_reports(self, envs: list[int], seat: int) -> list[Info]:
        """A `seat_report` for each of `envs`, at far less cost."""
        if self._has_team_score:
            return [self.seat_report(env, seat) for env in envs]
        rows = self._engine.reports[:, seat].take(envs, 0).tolist()
        return list(map(dict, map(zip, repeat(self._engine.reported), rows)))

    @property
    def _has_team_score(self) -> bool:
        """Where bots may be the caller's teammates, their work must not count as its own."""
        seat, setup = self._engine.seat, self._engine.setup
        return seat is not None and setup.game.own_score is not None and has_teams(setup)

    def _own_score(self, env: int, report: dict[str, float]) -> float:
        engine = self._engine
        assert engine.seat is not None and engine.setup.game.own_score
        return engine.setup.game.own_score(engine.setup_of(env), engine.seat, report)

    def _present(self, observations: np.ndarray, masks: np.ndarray) -> Any:
        return self.kind.present(self.layout, observations, masks)

    def _seat_opponents(self, source: OpponentsSource) -> None:
        """Says who plays the other seats, from each env's next episode."""
        engine = self._engine
        if engine.seat is None:
            raise InputError("You play every seat of this env, so it has no opponents.")
        setup = engine.setup
        lineup = Lineup.around(
            None,
            setup,
            [engine.seat],
            source,
            lambda it, role: providers.find_player(it, setup, role),
        )
        self._given["opponents"] = source
        if lineup.pools:
            if self._seating is None:
                self._seating = lineup.seat(engine)
            else:
                self._seating.set_pools(engine, lineup.pools_by_seat(), lineup.draw)
            self._lineup, self._asks_opponents = lineup, self._seating.needs_act(engine)

    def _set_argument(self, name: str, value: Any) -> None:
        """For `set_attr`, which must not take a name that nothing reads."""
        if name in (*KIND_KEYS, "role", "seat", "fixed_info", "render_mode", "threads", "copy"):
            raise _fixed_error(name)
        if name not in CHANGEABLE:
            raise InputError(f"set_attr cannot set {name!r}. {hint(name, CHANGEABLE)}")
        self._change({name: value})

    def _change(self, changes: Mapping[str, Any]) -> None:
        """Gives arguments new values for later episodes. A level takes the place of a pool."""
        if "level" in changes and self._given["levels"] is not None:
            changes = {**changes, "levels": None}
        if changes.keys() & {"levels", "num_levels"}:  # the old weights were of other entries
            changes = {"weights": None, **changes}
        if "opponents" in changes:
            self._seat_opponents(changes["opponents"])
        else:
            pool = self._changed_pool(changes)
            self._set_pool(pool)
            self._given |= {**changes, "levels": pool.levels}
            self.layout = self.kind.layout(pool.setup)
        self._changed.update(changes)

    def _changed_pool(self, changes: Mapping[str, Any]) -> LevelPool:
        pool, given = self._engine.pool, self._given | dict(changes)
        if changes.keys() & {"num_levels", "start_level"}:
            return LevelPool.create(pool.setup, *(given[key] for key in POOL_KEYS))
        if "levels" in changes:
            pool = pool.with_levels(changes["levels"])
        if rules := {key: changes[key] for key in SETUP_KEYS if key in changes}:
            pool = pool.with_setup(self._adjusted(pool.setup.changed(**rules)))
        if "weights" in changes and (changes["weights"] is not None or pool.levels is not None):
            return pool.with_weights(changes["weights"])
        return pool.with_levels(None) if "weights" in changes else pool
