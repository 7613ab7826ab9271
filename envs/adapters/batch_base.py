"""The base of the envs that hold many games: the vector env, the batch and SB3's `VecEnv`."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Unpack, cast

import numpy as np
from gymnasium.vector import AutoresetMode

from ...core.arguments import check_flag, check_seed
from ...core.engine.engine import Engine
from ...core.engine.kernels import Task
from ...core.errors import InputError, check_choice
from ..seating.roles import seat_for
from .arguments import BatchArguments, EnvArguments, setup_changes
from .base import EnvBase, Info
from .batch_states import SEEDINGS, BatchStates
from .spaces import action_space, observation_space

Seeds = int | Sequence[int | None] | None


def read_autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    """Takes a member, its value (`SameStep`) or its name in either case (`same_step`)."""
    if isinstance(mode, AutoresetMode):
        return mode
    modes = {name: item for item in AutoresetMode for name in (item.value, item.name.lower())}
    word = mode.lower() if isinstance(mode, str) and mode.isupper() else mode
    return modes[check_choice("autoreset_mode", word, modes)]


class BatchBase(BatchStates):
    metadata = {**EnvBase.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    _one_seat = True  # whether the caller plays one seat of each game, or all of them
    _arrays_reused = 1  # with copy=False

    def _open(
        self,
        game: str,
        num_envs: int,
        role: str | None,
        seat: str | int | None,
        autoreset_mode: AutoresetMode | str,
        **arguments: Unpack[BatchArguments],
    ) -> None:
        self.autoreset_mode = read_autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.seeding = check_choice("seeding", arguments.pop("seeding", SEEDINGS[0]), SEEDINGS)
        reuse = 0 if check_flag("copy", arguments.pop("copy", True)) else self._arrays_reused
        threads = arguments.pop("threads", 1)
        pool = self._read_arguments(game, **cast(EnvArguments, arguments))
        seat = seat_for(pool.setup, role, seat) if self._one_seat else None
        self.engine = Engine(pool, num_envs, threads, seat, self.kind, reuse)
        self.num_envs = self.engine.count
        self.single_observation_space = observation_space(pool.setup, self.kind)
        flat_masks = self.fixed_info or self.kind.is_dict
        self.single_action_space = action_space(pool.setup.plan, flat_masks)
        self._masks = np.empty(0, np.int8)  # empty until they are next observed
        self._may_have_ended = self.autoreset_mode is AutoresetMode.DISABLED

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now: int8, a flat row for each env or seat."""
        if not self._masks.size:
            self._masks = self.engine.masks()
        return self._masks.copy()

    def observe(self) -> Any:
        """The current observations, as needed after `set_state` or `copy_state`."""
        return self._present(*self.engine.observe())

    def describe(self, env: int = 0, seat: str | int | None = None) -> dict[str, Any]:
        """The game of env number `env` as plain JSON data: whole, or as one seat sees it."""
        self.engine.require_started()
        state, setup = self.engine.state(env), self.engine.setup_of(env)
        index = None if seat is None else setup.seat_index(seat)
        return cast(dict[str, Any], setup.game.describe(state, setup, index))

    def render(self) -> Any:
        """A frame or text for each env. The window shows the first."""
        if self.render_mode is None:
            return None
        shown = range(1 if self.render_mode == "human" else self.num_envs)
        frames = []
        for env in shown:
            if len(shown) > 1:
                self.display.cut()
            view = self.display.view_for(partial(self.describe, env), self.engine.seat)
            frames.append(self.display.show(view))
        return None if self.render_mode == "human" else tuple(frames)

    def _games_changed(self, envs: np.ndarray) -> None:
        self._masks = np.empty(0, np.int8)
        self._may_have_ended = self.autoreset_mode is not AutoresetMode.NEXT_STEP
        self.display.cut()

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _seeds_from(self, seed: Seeds) -> list[int | None] | None:
        """A seed for each env. A list of seeds is used as it is."""
        if seed is None:
            return None
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(f"There are {self.num_envs} envs, but {len(seed)} seeds.")
            return [None if it is None else check_seed(it) for it in seed]
        return list(self._spread_seed(check_seed(seed), self.num_envs))

    def _reset(self, seed: Seeds, options: Info | None) -> np.ndarray:
        """Carries out a vector `reset`. A bad seed or option leaves the games as they were."""
        seeds, changes = self._seeds_from(seed), setup_changes(options, "reset_mask")
        which = (options or {}).get("reset_mask")
        if which is not None:
            which = np.asarray(which)
            if which.dtype != np.bool_ or which.shape != (self.num_envs,):
                raise InputError(f"reset_mask must be a bool array of shape ({self.num_envs},).")
        if changes:
            if which is not None and not which.all():
                raise _shared_error(next(iter(changes)), "this option must reset them all")
            self._change(changes)
        observations, self._masks = self.engine.reset(seeds, which)
        return observations

    def _advance(self) -> tuple[np.ndarray, int]:
        """Carries out the engine's actions. Returns observations, and how many seats ended."""
        engine, mode = self.engine, self.autoreset_mode
        if self._may_have_ended:
            if engine.ended.any():
                raise RuntimeError(
                    f"Envs {np.flatnonzero(engine.ended).tolist()} have ended, and autoreset will "
                    "not restart them. Reset them with options={'reset_mask': ...}."
                )
            self._may_have_ended = mode is AutoresetMode.DISABLED
        task = Task.STEP_OR_RESTART if mode is AutoresetMode.NEXT_STEP else Task.STEP
        observations, self._masks, endings = engine.step(task)
        return observations, endings

    def _restart(self, observations: np.ndarray, ended: np.ndarray) -> Info:
        """Starts the ended games anew within this step. Returns their last observations."""
        info = self._final_observations(observations, ended)
        if ended.any():
            self.engine.reset(which=ended, into=(observations, self._masks))
        return info

    def _final_observations(self, observations: np.ndarray, ended: np.ndarray) -> Info:
        masks = self._masks
        if self.fixed_info:
            last = np.zeros_like(observations), np.zeros_like(masks)
            last[0][ended], last[1][ended] = observations[ended], masks[ended]
            return {"final_obs": self._present(*last), "_final_obs": ended.copy()}
        final_obs = np.full(self.num_envs, None, object)
        for env in np.flatnonzero(ended):
            final_obs[env] = self._present(observations[env].copy(), masks[env].copy())
        return {"final_obs": final_obs, "_final_obs": ended.copy()}

    def _levels_info(self, present: np.ndarray) -> Info:
        """`level_index` and `episode_seed`, for the envs marked in `present`."""
        return {
            "level_index": self.engine.draws["index"] * present,
            "_level_index": present.copy(),
            "episode_seed": (self.engine.episodes["seed"] * present).view(np.uint64),
            "_episode_seed": present.copy(),
        }

    # Gymnasium and SB3 both ask a vector env for things as if it held separate envs.

    def _get_each(self, name: str, envs: Iterable[int]) -> list[Any]:
        value = getattr(self, name)
        if name in ("level_indexes", "episode_seeds"):
            return [value[[env]] for env in envs]
        return [value for _ in envs]

    def _call_each(self, name: str, envs: Sequence[int], args: Any, kwargs: Any) -> Any:
        if name == "action_masks":
            return self.action_masks()[list(envs)]
        if name == "describe":
            return [self.describe(env, *args, **kwargs) for env in envs]
        if name == "get_state":
            return [self.get_state(env) for env in envs]
        if name == "set_state":
            self._set_each_state(envs, *args, **kwargs)
            return [None for _ in envs]
        if name == "render":
            frames = BatchBase.render(self)
            return [frames and frames[env] for env in envs]
        if name == "set_levels":
            self._require_all("pool of levels", envs)
            self.set_levels(*args, **kwargs)
            return [None for _ in envs]
        raise AttributeError(
            "These envs offer action_masks, describe, render, get_state, set_state and set_levels, "
            f"not {name!r}."
        )

    def _set_each_state(self, envs: Sequence[int], state: Any, *args: Any, **kwargs: Any) -> None:
        self.set_state(state, envs, *args, **kwargs)

    def _require_all(self, name: str, envs: Iterable[int]) -> None:
        if set(envs) != set(range(self.num_envs)):
            raise _shared_error(name, "set it for all of them")


def _shared_error(name: str, consequence: str) -> InputError:
    return InputError(
        f"All envs share one {name}, so {consequence}. "
        "To have several levels in play at once, pass them all to set_levels."
    )
