"""What a person chooses in a lobby: a role, or a team where all seats have one role."""

from collections.abc import Sequence

from ..core.setup import role_of


def places_of(seats: Sequence[str], team_size: int) -> list[str]:
    """The `role` under which each seat is offered, such as `doctor` or `team-2`."""
    if team_size == 1:
        return [role_of(seat) for seat in seats]
    return [f"team-{seat // team_size + 1}" for seat in range(len(seats))]
