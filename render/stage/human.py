"""A person as one more agent."""

import functools
from typing import Any

import numpy as np

from ...core.errors import InputError
from ..scene import View


class HumanAgent:
    """Each call returns the person's next action, keeping the window alive until there is one.

    Make one for each person at the keyboard. Closing the window raises `WindowClosed`.
    """

    def __init__(self, env: Any, seat: int = 0) -> None:
        self._env = env = env.unwrapped
        if getattr(env, "render_mode", None) != "human" or not hasattr(env, "match"):
            raise InputError(
                'A person plays one Playfield env in a window: make it with render_mode="human".'
            )
        self.seat = seat
        self._screen()

    def __call__(self, observation: Any = None, *_: Any, **__: Any) -> Any:
        screen = self._screen()
        stage = screen.stage
        stage.show(screen.viewpoint())
        while (move := stage.poll(self.seat)) is None:
            screen.frame()
        if stage.kind.real_time:
            screen.viewpoint.time_next_step(move.ticks)
        return move.action if isinstance(move.action, int) else np.array(move.action, np.int64)

    def _screen(self) -> Any:
        """The env's screen, with this seat on it. Closing the env makes a new one."""
        screen, match = self._env.display.screen, self._env.match
        stage = screen.stage
        if self.seat not in stage.seats:
            stage.seats = (*stage.seats, self.seat)
            stage.preview = functools.partial(match.preview, seat=self.seat)
            stage.helping, stage.speed = True, 1
            screen.viewpoint = _Viewpoint(self._env, stage.seats)
            if stage.started:
                stage.show(screen.viewpoint(), cut=True)
        return screen


class _Viewpoint:
    """What the people at the keyboard may see. Several who share a screen see everything."""

    def __init__(self, env: Any, seats: tuple[int, ...]) -> None:
        self._env, self._seat = env, seats[0] if len(seats) == 1 else None
        self._hash, self._view = "", View()
        self._usual: tuple[int, int] | None = None  # the step that is timed, and the ticks before

    def time_next_step(self, ticks: int) -> None:
        """Later steps are as long as before, so that an agent can take the env over."""
        match = self._env.match
        self._usual, match.ticks = self._usual or (match.steps, match.ticks), ticks

    def __call__(self) -> View:
        env = self._env
        if self._usual and self._usual[0] != env.match.steps:  # the env shows each step
            env.match.ticks, self._usual = self._usual[1], None
        if (state_hash := env.state_hash()) != self._hash:  # hashing is cheaper than describing
            self._hash, self._view = state_hash, env.display.view_for(env.describe, self._seat)
        return self._view
