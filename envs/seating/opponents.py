"""Reads `opponents=`: who plays the other seats of a one-seat env."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...core.engine.engine import Engine
from ...core.errors import InputError, check_choice, import_part
from ...core.files.disk import PathLike
from ...core.setup import Setup, role_of
from .policy import Policy
from .policy_forms import as_policy, is_policy_form
from .seating import Player, Seating

Opponent = PathLike | Policy | Callable[..., Any]
Pool = Opponent | Sequence[Opponent]
OpponentsSource = Pool | Mapping[str, Pool] | None


def seat_for(setup: Setup, role: str | None) -> int:
    """The first seat of `role`, or the first of all."""
    roles = [role_of(seat) for seat in setup.plan.seats]
    return 0 if role is None else roles.index(check_choice("role", role, roles))


def find_opponents(engine: Engine, source: OpponentsSource) -> Seating | None:
    """Seats the opponents. Returns None if the kernel plays them all with no more help."""
    setup = engine.setup
    if len(setup.plan.seats) == 1:
        if source is not None:
            raise InputError(f"{setup.game.title} has one player, and so no opponents.")
        return None
    assert engine.seat is not None
    roles = [role_of(seat) for seat in setup.plan.seats]
    given = _by_role(source, roles, roles[engine.seat])
    pools = {
        role: [_player(it, setup, role) for it in as_pool(given.get(role, setup.game.styles[0]))]
        for role in dict.fromkeys(roles)
    }
    seating = Seating(
        engine, [[None] if seat == engine.seat else pools[role] for seat, role in enumerate(roles)]
    )
    return seating if seating.needs_act(engine) else None


def as_pool(pool: Any) -> list[Any]:
    """One opponent, or any sequence of them (such as Hydra's list), as a list."""
    is_many = isinstance(pool, Sequence) and not isinstance(pool, str | bytes)
    if is_many and not pool:
        raise InputError("opponents is an empty pool: it needs at least one member.")
    return list(pool) if is_many else [pool]


def _by_role(source: OpponentsSource, roles: list[str], own: str) -> dict[str, Any]:
    """Where there are teams, a plain value is for the other teams, and teammates are scripted."""
    if isinstance(source, Mapping):
        return {check_choice("role", role, roles): pool for role, pool in source.items()}
    return {} if source is None else dict.fromkeys(set(roles) - {own} or {own}, source)


def _player(member: Any, setup: Setup, role: str) -> Player:
    if is_policy_form(member):
        # An object stays the caller's own, so that a learner can go on changing it.
        return as_policy(member, copy_objects=False)
    if not isinstance(member, str | os.PathLike):
        raise InputError(
            "opponents takes 'random', a style of the bot, a run folder, a policy, or a list "
            f"of these, not {member!r:.60}."
        )
    return import_part("agents.lookup").find_player(member, setup, role)
