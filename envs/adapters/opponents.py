"""Who plays the other seats of a one-seat env."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.compiler import kernel
from ...core.engine import Engine
from ...core.errors import InputError, check_choice, import_part
from ...core.files import PathLike
from ...core.kernels import Driver
from ...core.records import Array, i64
from ...core.setup import Setup, role_of
from ...core.streams import mix
from .policies import as_policy, ask

Opponent = PathLike | Callable[..., Any]
Pool = Opponent | Sequence[Opponent]
OpponentsSource = Pool | Mapping[str, Pool] | None

_DEFAULT = "scripted"
_POOL_DRAW = -7  # sets these draws apart from all else that is made from an episode's seed


def seat_for(setup: Setup, role: str | None) -> int:
    """The first seat of `role`, or the first of all."""
    roles = [role_of(seat) for seat in setup.plan.seats]
    return 0 if role is None else roles.index(check_choice("role", role, roles))


def find_opponents(engine: Engine, source: OpponentsSource) -> "Opponents | None":
    """Seats the opponents. Returns None if the kernel plays them all with no more help."""
    if len(engine.setup.plan.seats) == 1:
        if source is not None:
            raise InputError(f"{engine.setup.game.title} has one player, and so no opponents.")
        return None
    opponents = Opponents(engine, source)
    return opponents if opponents.need_tending else None


class Opponents:
    """Each other seat draws from its role's pool, once an episode.

    A draw depends only on the episode's seed and the seat, so a snapshot needs to hold nothing
    more, and a vector env draws as its single envs would.
    """

    def __init__(self, engine: Engine, source: OpponentsSource) -> None:
        assert engine.seat is not None
        roles = [role_of(seat) for seat in engine.setup.plan.seats]
        self._policies: dict[int, Callable[[Any, Any], Any]] = {}  # by member
        drivers, spans = [int(Driver.CALLER)], {}  # member 0 is the env's own seat
        for role, pool in _pools(source, roles, roles[engine.seat]).items():
            spans[role] = len(drivers), len(pool)
            for member in pool:
                if isinstance(member, str) and member in ("random", *engine.setup.game.styles):
                    drivers.append(engine.driver_of(member))
                else:
                    self._policies[len(drivers)] = _as_policy(member, engine.setup, role)
                    drivers.append(Driver.CALLER)
        self._drivers = np.array(drivers, np.int8)
        by_seat = [(0, 1) if seat == engine.seat else spans[r] for seat, r in enumerate(roles)]
        self._firsts, self._sizes = np.array(by_seat, np.int64).T.copy()
        self._pooled = bool((self._sizes > 1).any())
        self._members = np.tile(self._firsts, (engine.count, 1))
        self._drawn_for = b""
        self.need_tending = self._pooled or bool(self._policies)
        engine.drive(self._drivers[self._members])

    def act(self, engine: Engine) -> None:
        """Readies the other seats for the next step."""
        engine.require_started()
        if self._pooled and (seeds := engine.episodes["seed"].tobytes()) != self._drawn_for:
            draw_members(bytearray(seeds), self._firsts, self._sizes, self._members)
            engine.drive(self._drivers[self._members])
            self._drawn_for = seeds
        if not self._policies:
            return
        acting = engine.playing & ~engine.ended[:, None]
        observations, masks = engine.observe_seats(0, len(self._sizes))
        for member, policy in self._policies.items():
            rows = np.nonzero(acting & (self._members == member))
            if len(rows[0]):
                engine.actions[rows] = ask(policy, (observations[rows], masks[rows]), engine, *rows)


@kernel("the pools of opponents")
def draw_members(
    seeds: Array[i64], firsts: Array[i64], sizes: Array[i64], members: Array[i64]
) -> None:
    for env, seed in enumerate(seeds):
        for seat, size in enumerate(sizes):
            members[env * len(sizes) + seat] = (
                firsts[seat] + mix(mix(seed, _POOL_DRAW), seat) % size
            )


def _pools(source: OpponentsSource, roles: list[str], own: str) -> dict[str, list[Any]]:
    """Where there are teams, a plain value is for the other teams, and teammates are scripted."""
    if isinstance(source, Mapping):
        given = {check_choice("role", role, roles): pool for role, pool in source.items()}
    else:
        given = {} if source is None else dict.fromkeys(set(roles) - {own} or {own}, source)
    pools = {}
    for role in dict.fromkeys(roles):
        pool = given.get(role, _DEFAULT)
        pools[role] = list(pool) if isinstance(pool, list | tuple) else [pool]
        if not pools[role]:
            raise InputError("opponents is an empty pool: it needs at least one member.")
    return pools


def _as_policy(member: Any, setup: Setup, role: str) -> Callable[[Any, Any], Any]:
    if isinstance(member, str | os.PathLike):
        return import_part("agents.policies").load_policy(member, setup, role)
    if not callable(member):
        raise InputError(
            "opponents takes 'random', a style of the bot, a run folder, a function, or a list "
            f"of these, not {member!r:.60}."
        )
    return as_policy(member)
