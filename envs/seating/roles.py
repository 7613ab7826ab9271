"""Which seats belong to which side."""

from ...core.errors import InputError, check_choice
from ...core.setup import Setup, role_of


def roles_of(setup: Setup) -> list[str]:
    return list(dict.fromkeys(map(role_of, setup.plan.seats)))


def check_role(setup: Setup, role: str) -> str:
    return check_choice("role", role, roles_of(setup))


def seats_of(setup: Setup, role: str) -> list[int]:
    """The seats that one agent takes: a whole side, or the first where each plays for itself."""
    side = [index for index, seat in enumerate(setup.plan.seats) if role_of(seat) == role]
    return side if len(roles_of(setup)) > 1 else side[:1]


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
