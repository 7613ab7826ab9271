"""A person as one more agent."""

import functools
from typing import Any

import numpy as np

from ..core.errors import InputError
from .screen import Screen


class HumanAgent:
    """Each call returns the person's next action, keeping the window alive until there is one.

    Make one for each person at the keyboard. Closing the window raises `WindowClosed`.
    """

    def __init__(self, env: Any, seat: str | int | None = None) -> None:
        self._env = env = env.unwrapped
        if getattr(env, "render_mode", None) != "human" or not hasattr(env, "match"):
            raise InputError(
                'A person plays one Playfield env in a window: make it with render_mode="human".'
            )
        setup, own = env.match.setup, env.match.engine.seat
        if seat is None and own is None and len(setup.plan.seats) > 1:
            raise InputError(
                f"Say which seat the person takes, as in seat={setup.plan.seats[0]!r}."
            )
        self.seat: int = (own or 0) if seat is None else setup.seat_index(seat)
        if own not in (None, self.seat):
            raise InputError(f"This env plays the seat {setup.plan.seats[own]!r}, not {seat!r}.")
        self._screen()

    def __call__(self, observation: Any = None, *_: Any, **__: Any) -> Any:
        screen, match = self._screen(), self._env.match
        stage = screen.stage
        stage.show(_view(match, screen))
        while (move := stage.poll(self.seat)) is None:
            screen.frame()
        if stage.kind.real_time:
            match.ticks = move.ticks
        return move.action if isinstance(move.action, int) else np.array(move.action, np.int64)

    def _screen(self) -> Screen:
        """The env's screen, with this seat on it. Closing the env makes a new one."""
        screen, match = self._env.display.screen, self._env.match
        stage = screen.stage
        if self.seat not in stage.seats:
            stage.seats = (*stage.seats, self.seat)
            stage.preview = functools.partial(_preview, match, self.seat)
            stage.helping, stage.speed = True, 1
            screen.viewpoint = functools.partial(_view, match, screen)
            if stage.started:
                stage.show(_view(match, screen), cut=True)
        return screen


def _view(match: Any, screen: Screen) -> dict[str, Any]:
    """People who share a screen share everything on it."""
    seats = screen.stage.seats
    return match.describe(seats[0] if len(seats) == 1 else None)


def _preview(match: Any, seat: int, query: dict[str, Any]) -> Any:
    return match.preview(query, seat)
