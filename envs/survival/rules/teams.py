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
    return rules.team_of_seat[seat]


@rule
def heroes_of(field: Field, rules: Rules, team: int) -> Array[Hero]:
    return part(field.heroes, team * rules.team_size, rules.team_size)


@rule
def is_idle(field: Field, seat: int) -> bool:
    return not field.heroes[seat].alive


@rule
def living_in(field: Field, rules: Rules, team: int) -> int:
    living = 0
    for hero in heroes_of(field, rules, team):
        living += hero.alive
    return living


@rule
def supports(field: Field, rules: Rules, seat: int, rival: int, left_out: int) -> tuple[int, int]:
    """What teammates add to a hero's power, and to its rival's, in a fight over the rival's cell.

    `left_out` is a set of directions from that cell, in which nobody counts.
    """
    team, rival_team, mine, theirs = team_of(rules, seat), team_of(rules, rival), 0, 0
    cell = cell_at(rules, field.heroes[rival].x, field.heroes[rival].y)
    for direction in range(4):
        other = field.cells[cell + step_y(direction) * rules.stride + step_x(direction)] - 1
        if other >= 0 and other != seat and not has_bit(left_out, direction):
            mine += field.heroes[other].power * (team_of(rules, other) == team)
            theirs += field.heroes[other].power * (team_of(rules, other) == rival_team)
    return mine * rules.support // CERTAIN, theirs * rules.support // CERTAIN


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
