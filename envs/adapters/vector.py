"""Many games as a native Gymnasium vector env: one kernel call a step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...core.config import Overrides
from ...core.engine import SEED_LIMIT, Engine, check_seed
from ...core.errors import InputError, check_choice
from ...core.kernels import Task
from ...core.layout import Layout
from ...core.setup import LevelSource, Setup
from ..table import find_entry, load_game
from .display import RENDER_MODES, Display
from .spaces import action_space, info_mask, observation_space

Info = dict[str, Any]
Seeds = int | Sequence[int | None] | None


def read_autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    """Takes a member, its value (`SameStep`) or its name in either case (`same_step`)."""
    if isinstance(mode, AutoresetMode):
        return mode
    modes = {name: item for item in AutoresetMode for name in (item.value, item.name.lower())}
    word = mode.lower() if isinstance(mode, str) and mode.isupper() else mode
    return modes[check_choice("autoreset_mode", word, modes)]


def reset_engine(engine: Engine, seed: Seeds, options: Info | None) -> tuple[Engine, Any, Any]:
    """Carries out a vector `reset`. Returns the engine, a new one if the level was switched."""
    options, count = options or {}, engine.count
    if seed is None:
        seeds = None
    elif isinstance(seed, Sequence | np.ndarray):
        seeds = list(seed)
        if len(seeds) != count:
            raise InputError(f"There are {count} envs, but {len(seeds)} seeds.")
    else:
        first = check_seed(seed)
        seeds = [(first + env) % SEED_LIMIT for env in range(count)]
    which = options.get("reset_mask")
    if which is not None:
        which = np.asarray(which)
        if which.dtype != np.bool_ or which.shape != (count,):
            raise InputError(f"reset_mask must be a bool array of shape ({count},).")
    if "level" in options:
        if which is not None and not which.all():
            raise InputError("All envs share one level, so switching it must reset them all.")
        engine = engine.switched(engine.setup.with_level(options["level"]))
    return engine, *engine.reset(seeds, which)


class GameVectorEnv(VectorEnv):
    metadata = {
        "render_modes": RENDER_MODES,
        "render_fps": 10,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "train",
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        self.autoreset_mode = read_autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.display = Display(find_entry(game), render_mode)
        self.render_mode = render_mode
        setup = Setup.create(load_game(game), preset, config, level, split)
        self.seat = 0
        self.engine = Engine(setup, num_envs, threads, self.seat)
        self.num_envs = self.engine.count
        self.single_observation_space = observation_space(setup.plan)
        self.single_action_space = action_space(setup.plan)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._masks = np.empty(0, np.int8)

    @property
    def layout(self) -> Layout:
        """Names the slices of an observation, and their shapes."""
        return self.engine.setup.plan.layout

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        self.engine, observations, self._masks = reset_engine(self.engine, seed, options)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        if self.render_mode == "human":
            self.render()
        return observations, self._info(self._masks, ~self._everyone, self._everyone)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        engine, seat, mode = self.engine, self.seat, self.autoreset_mode
        engine.actions[:, seat] = engine.checked(actions, (self.num_envs,))
        if mode is AutoresetMode.DISABLED and engine.episodes["ended"].any():
            raise RuntimeError(
                f"Envs {np.flatnonzero(engine.episodes['ended']).tolist()} have ended. "
                "With autoreset disabled, reset them with options={'reset_mask': ...}."
            )
        task = Task.STEP_OR_RESTART if mode is AutoresetMode.NEXT_STEP else Task.STEP
        observations, masks, endings = engine.step(task)
        rewards = engine.rewards[:, seat].astype(np.float64)
        terminated, truncated = engine.terminated[:, seat].copy(), engine.truncated[:, seat].copy()
        illegal = engine.illegal[:, seat].copy()
        if endings and mode is AutoresetMode.SAME_STEP:
            info = self._restart(observations, masks, illegal, terminated | truncated)
        else:
            info = self._info(masks, illegal, self._everyone)
            if endings:
                self._add_reports(info, terminated | truncated)
        self._masks = masks
        if self.render_mode == "human":
            self.render()
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now: int8, a flat row for each env."""
        self.engine.require_started()
        return self._masks.copy()

    def describe(self, env: int = 0, seat: str | int | None = None) -> dict[str, Any]:
        """One of the games as plain JSON data: whole, or as one seat sees it."""
        self.engine.require_started()
        setup = self.engine.setup
        index = None if seat is None else setup.seat_index(seat)
        return setup.game.describe(self.engine.state(env), setup, index)

    def render(self) -> Any:
        """A frame or text for each env. The window shows the first."""
        if self.render_mode is None:
            return None
        shown = range(1 if self.render_mode == "human" else self.num_envs)
        frames = []
        for env in shown:
            if len(shown) > 1:
                self.display.cut()
            frames.append(self.display.show(self.describe(env, self.seat)))
        return None if self.render_mode == "human" else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "display"):  # a constructor that raised is closed too
            self.display.close()

    def _info(self, masks: np.ndarray, illegal: np.ndarray, present: np.ndarray) -> Info:
        plan = self.engine.setup.plan
        if len(plan.choices) > 1:
            masks = _objects([info_mask(plan, row) for row in masks], present)
        return {
            "action_mask": masks,
            "_action_mask": present.copy(),
            "illegal_action": illegal,
            "_illegal_action": present.copy(),
        }

    def _add_reports(self, info: Info, ended: np.ndarray) -> None:
        reports = np.zeros((self.engine.reports.shape[-1], self.num_envs))
        np.copyto(reports, self.engine.reports[:, self.seat].T, where=ended)
        for name, values in zip(
            ("score", *self.engine.setup.game.milestones), reports, strict=True
        ):
            info[name], info[f"_{name}"] = values, ended.copy()

    def _restart(self, observations: Any, masks: Any, illegal: Any, ended: np.ndarray) -> Info:
        """Starts the ended games anew within this step, and keeps their last moment in the info."""
        final_info = self._info(masks * ended[:, None], illegal & ended, ended)
        self._add_reports(final_info, ended)
        final_obs = np.full(self.num_envs, None, object)
        for env in np.flatnonzero(ended):
            final_obs[env] = observations[env].copy()
        self.engine.reset(which=ended, into=(observations, masks))
        return self._info(masks, illegal & ~ended, self._everyone) | {
            "final_obs": final_obs,
            "_final_obs": ended.copy(),
            "final_info": final_info,
            "_final_info": ended.copy(),
        }


def _objects(items: list[Any], present: np.ndarray) -> np.ndarray:
    """As `SyncVectorEnv` batches tuples."""
    array = np.full(len(items), None, object)
    for index in np.flatnonzero(present).tolist():
        array[index] = items[index]
    return array
