"""Teams: who is in which, their support in a fight, and their places.

A team's heroes have seats side by side. A hero that plays for itself is a team of one.
"""

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import part
from ....core.compile.records import Array
from ....core.grids import step_x, step_y
from ....core.streams import CERTAIN
from ..config import Rules
from ..state import LARGE, Field, Hero
from .board import cell_at

STILL_IN = LARGE  # for `last_death`


@rule
def team_of(rules: Rules, seat: int) -> int:
    return seat // rules.team_size


@rule
def is_in_team(rules: Rules, seat: int, team: int) -> bool:
    """False for a negative `seat`, which is what a cell without a hero gives."""
    return (seat >= team * rules.team_size) & (seat < (team + 1) * rules.team_size)


@rule
def heroes_of(field: Field, rules: Rules, team: int) -> Array[Hero]:
    return part(field.heroes, team * rules.team_size, rules.team_size)


@rule
def living_in(field: Field, rules: Rules, team: int) -> int:
    living = 0
    for hero in heroes_of(field, rules, team):
        living += hero.alive
    return living


@rule
def support_at(field: Field, rules: Rules, seat: int, x: int, y: int, left_out: int) -> int:
    """What a hero's teammates add to its power, in a fight over a cell.

    `left_out` is a set of directions from that cell, in which nobody counts.
    """
    team, power = team_of(rules, seat), 0
    for direction in range(4):
        if not has_bit(left_out, direction):
            other = field.cells[cell_at(rules, x + step_x(direction), y + step_y(direction))] - 1
            if other != seat and is_in_team(rules, other, team):
                power += field.heroes[other].power
    return power * rules.support // CERTAIN


@rule
def is_decided(field: Field, rules: Rules) -> bool:
    """Whether at most one team is left."""
    if field.living > rules.team_size:
        return False
    for seat, hero in enumerate(field.heroes):
        if hero.alive:
            return living_in(field, rules, team_of(rules, seat)) == field.living
    return True


@rule
def last_death(field: Field, rules: Rules, team: int) -> int:
    """The `Hero.place` of the team's last hero to die, or `STILL_IN`."""
    last = 0
    for hero in heroes_of(field, rules, team):
        last = max(last, STILL_IN if hero.alive else hero.place)
    return last


@rule
def count_teams(field: Field, rules: Rules, last: int) -> tuple[int, int]:
    """How many teams have a `last_death` before `last`, and how many have that one."""
    before = same = 0
    for team in range(rules.sides):
        other = last_death(field, rules, team)
        before += other < last
        same += other == last
    return before, same
