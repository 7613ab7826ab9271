"""Which seats belong to which side.

A side wins or loses together. It is a role where there are several, or a team, or else one seat.
"""

from collections.abc import Sequence

from ...core.errors import InputError, check_choice
from ...core.registry import Task, find_entry
from ...core.setup import Setup, role_of

TEAMMATE = "teammate"  # in `opponents=`, where the teams have one role


def roles_of(setup: Setup) -> list[str]:
    return list(dict.fromkeys(map(role_of, setup.plan.seats)))


def check_role(setup: Setup, role: str) -> str:
    return check_choice("role", role, roles_of(setup))


def sides_of(setup: Setup) -> list[list[int]]:
    seats, size = setup.plan.seats, setup.plan.team_size
    if len(roles := roles_of(setup)) > 1:
        return [[at for at, seat in enumerate(seats) if role_of(seat) == it] for it in roles]
    return [list(range(first, first + size)) for first in range(0, len(seats), size)]


def has_teams(setup: Setup) -> bool:
    """False where each seat plays for itself."""
    seats = setup.plan.seats  # a role's seats stand together
    return setup.plan.team_size > 1 or role_of(seats[0]) != role_of(seats[-1])


def seats_of(setup: Setup, role: str) -> list[int]:
    """The seats that one agent takes: the first side that plays `role`."""
    return next((it for it in sides_of(setup) if role_of(setup.plan.seats[it[0]]) == role), [])


def pool_names(setup: Setup, own_seats: Sequence[int]) -> list[str]:
    """For each seat, the key of `opponents=` that says who takes it: its role, or `TEAMMATE`."""
    size = setup.plan.team_size
    own = {seat // size for seat in own_seats} if size > 1 else ()
    return [
        TEAMMATE if at // size in own else role_of(it) for at, it in enumerate(setup.plan.seats)
    ]


def task_of(setup: Setup, role: str | None = None) -> Task:
    """That of the setup's preset. Other rules with teams count as a task that has teams."""
    entry, preset = find_entry(setup.game), setup.preset
    own = [it.preset for it in entry.tasks if it.preset]
    if setup.plan.team_size > 1 and preset not in own:
        preset = next((it for it in own if has_teams(Setup.create(setup.game, it))), preset)
    return entry.task_for(preset, role)


def other_seats(setup: Setup, role: str) -> dict[str, list[int]]:
    """The seats that `seats_of` leaves to opponents, by their role."""
    own, seats = seats_of(setup, role), {}
    for index, seat in enumerate(setup.plan.seats):
        if index not in own:
            seats.setdefault(role_of(seat), []).append(index)
    return seats


def seat_for(setup: Setup, role: str | None, seat: str | int | None = None) -> int:
    """The one seat that a caller plays: `seat`, or the first of `role`, or the first of all."""
    first = 0 if role is None else seats_of(setup, check_role(setup, role))[0]
    if seat is None:
        return first
    index = setup.seat_index(seat)
    if role is not None and role_of(setup.plan.seats[index]) != role:
        raise InputError(f"The seat {setup.plan.seats[index]} does not play the role {role!r}.")
    return index
