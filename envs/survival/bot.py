"""The scripted hero: it weighs its four moves by what it can see, as its style's taste says."""

from ...core.compiler import rule
from ...core.grids import step_x, step_y
from ...core.memory import local_ints, part
from ...core.records import Array
from ...core.streams import Stream, below
from .board import on_field
from .numbers import Rules
from .sight import MOST_SEEN, lead, look, moves_first, unpack
from .state import EMPTY, MAX_LEVEL, Field, Kind
from .tastes import REACH, Taste


@rule
def bot(field: Field, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]) -> None:
    hero, taste = field.heroes[seat], rules.tastes[style]
    seen = local_ints(MOST_SEEN)
    things = part(seen, 0, look(field, rules, hero, seen))
    best = 0
    for direction in range(4):
        dx, dy = step_x(direction), step_y(direction)
        if not on_field(rules, hero.x + dx, hero.y + dy):
            dx = dy = 0
        worth = (
            below(stream, taste.whim)
            + taste.onward * (direction == hero.facing)
            + _ground_worth(field, rules, taste, hero.x + dx, hero.y + dy)
            + _company_worth(field, rules, taste, seat, things, dx, dy)
        )
        if direction == 0 or worth > best:
            best, out[0] = worth, direction


@rule
def _ground_worth(field: Field, rules: Rules, taste: Taste, x: int, y: int) -> int:
    zone = field.zone
    if rules.drain == 0 or zone.radius < 0:
        return 0
    radius = zone.radius - (zone.wait == 1)  # as it will be when it next drains
    across, down = abs(x - zone.x), abs(y - zone.y)
    astray = max(0, across - radius) + max(0, down - radius)
    ring = max(0, min(radius - max(across, down), len(taste.ring) - 1))
    return taste.stray * astray + taste.ring[ring] - taste.inward * (across + down)


@rule
def _company_worth(
    field: Field, rules: Rules, taste: Taste, seat: int, things: Array[int], dx: int, dy: int
) -> int:
    """What the rivals and consumables in sight make of the cell (dx, dy) from the hero."""
    hero, worth, best_meal = field.heroes[seat], 0, 0
    for sighting in things:
        held, column, row = unpack(sighting)
        distance = min(abs(column - rules.sight - dx) + abs(row - rules.sight - dy), REACH - 1)
        item = -1 - held
        if held > EMPTY:
            if held != seat + 1:
                rival = field.heroes[held - 1]
                ahead = lead(rules, hero, rival)
                standing = (ahead > -rules.upset) + (ahead > 0) * 1 + (ahead > rules.upset)
                worth += taste.rival[2 * standing + moves_first(field, rival, hero)][distance]
        elif item < Kind.MUSHROOM * MAX_LEVEL:
            meal = taste.health * rules.health_gain[item] + taste.power * rules.power_gain[item]
            best_meal = max(best_meal, meal * taste.meal[distance])
        elif distance == 0:
            each = taste.mushroom if item < Kind.BEER * MAX_LEVEL else taste.beer
            worth += each * (item % MAX_LEVEL + 1)
    return worth + best_meal // 100
