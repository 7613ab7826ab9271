"""What the two faces of many games share: the Gymnasium vector env and `make_batch`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from ...core.engine import SEED_LIMIT, Engine, check_seed
from ...core.errors import InputError, check_choice
from ...core.kernels import Task
from ...core.layout import Layout
from ...core.setup import Setup
from ..table import find_entry
from .display import RENDER_MODES, Display
from .spaces import action_space, observation_space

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
        engine.set_pool(engine.pool.with_setup(engine.setup.with_level(options["level"])))
    return engine, *engine.reset(seeds, which)


class BatchBase:
    metadata: dict[str, Any] = {
        "render_modes": RENDER_MODES,
        "render_fps": 10,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def _open(
        self,
        setup: Setup,
        seat: int | None,
        num_envs: int,
        threads: int,
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
    ) -> None:
        self.autoreset_mode = read_autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.display = Display(find_entry(setup.game.name), render_mode)
        self.render_mode = render_mode
        self.engine = Engine(setup, num_envs, threads, seat)
        self.num_envs = self.engine.count
        self.single_observation_space = observation_space(setup.plan)
        self.single_action_space = action_space(setup.plan)
        self._masks = np.empty(0, np.int8)

    @property
    def layout(self) -> Layout:
        """Names the slices of an observation, and their shapes."""
        return self.engine.setup.plan.layout

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now: int8, a flat row for each env or seat."""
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
            view = self.display.view_for(partial(self.describe, env), self.engine.seat)
            frames.append(self.display.show(view))
        return None if self.render_mode == "human" else tuple(frames)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _reset(self, seed: Seeds, options: Info | None) -> np.ndarray:
        self.engine, observations, self._masks = reset_engine(self.engine, seed, options)
        return observations

    def _advance(self) -> tuple[np.ndarray, int]:
        """Carries out the engine's actions. Returns observations, and how many seats ended."""
        engine, mode = self.engine, self.autoreset_mode
        if mode is AutoresetMode.DISABLED and engine.ended.any():
            raise RuntimeError(
                f"Envs {np.flatnonzero(engine.episodes['ended']).tolist()} have ended. "
                "With autoreset disabled, reset them with options={'reset_mask': ...}."
            )
        task = Task.STEP_OR_RESTART if mode is AutoresetMode.NEXT_STEP else Task.STEP
        observations, self._masks, endings = engine.step(task)
        return observations, endings

    def _restart(self, observations: np.ndarray, ended: np.ndarray) -> Info:
        """Starts the ended games anew within this step. Returns their last observations."""
        final_obs = np.full(self.num_envs, None, object)
        for env in np.flatnonzero(ended):
            final_obs[env] = observations[env].copy()
        self.engine.reset(which=ended, into=(observations, self._masks))
        return {"final_obs": final_obs, "_final_obs": ended.copy()}
