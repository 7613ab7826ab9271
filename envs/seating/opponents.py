"""Reads `opponents=`, for envs, `evaluate` and the commands alike."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...core.errors import InputError, check_choice
from ...core.files.disk import PathLike
from ...core.setup import Setup
from .policy import Policy
from .policy_forms import is_policy_form
from .roles import pool_names, task_of

HELD_OUT = "held-out"  # stands for all the opponents that training must not meet

Opponent = PathLike | Policy | Callable[..., Any]
Pool = Opponent | Sequence[Opponent]
OpponentsSource = Pool | Mapping[str, Pool] | None


def read_opponents(
    source: OpponentsSource, setup: Setup, own_seats: Sequence[int]
) -> dict[str, list[Opponent]]:
    """A pool for each of `pool_names` with a seat outside `own_seats`. The default is the bot.

    Where there are teams, anything but a dict is for the other teams.
    """
    seats = pool_names(setup, own_seats)
    roles = list(dict.fromkeys(it for at, it in enumerate(seats) if at not in own_seats))
    own = seats[own_seats[0]]
    if source is not None and not roles:
        why = "is for one player" if len(seats) == 1 else "has no seat left"
        raise InputError(f"{setup.game.title} {why}, so it takes no opponents.")
    if isinstance(source, Mapping):
        if list(source) == [own] and own not in roles:
            raise InputError(f"The agent takes every seat of {own!r}, so no opponent can.")
        given = {
            check_choice("role", role, dict.fromkeys(seats)): it for role, it in source.items()
        }
    else:
        given = {} if source is None else dict.fromkeys(set(roles) - {own} or {own}, source)
    return {role: _checked_pool(given.get(role, setup.game.best_bot)) for role in roles}


def held_out(setup: Setup, role: str) -> tuple[str, ...]:
    """The names of the opponents that training for this role must not meet."""
    return task_of(setup, role).held_out


def is_held_out(pool: Any) -> bool:
    """Whether `pool` asks for the held-out opponents."""
    return any(isinstance(it, str) and it == HELD_OUT for it in _as_list(pool))


def _as_list(pool: Any) -> list[Any]:
    """One opponent, or any sequence of them (such as Hydra's list), as a list."""
    is_many = isinstance(pool, Sequence) and not isinstance(pool, str | bytes)
    return list(pool) if is_many else [pool]


def _checked_pool(pool: Pool) -> list[Opponent]:
    members = _as_list(pool)
    if not members:
        raise InputError("opponents is an empty pool: it needs at least one member.")
    if is_held_out(members) and len(members) > 1:
        raise InputError(f"`{HELD_OUT}` is a whole population, so name no other opponent.")
    for member in members:
        if not is_policy_form(member) and not isinstance(member, str | os.PathLike):
            raise InputError(
                "opponents takes 'random', a style of the bot, a run folder, a policy, or a list "
                f"of these, not {member!r:.60}."
            )
    return members
