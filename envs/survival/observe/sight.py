"""Finds what is in a hero's window. The observation and the bot know only this.

A test of each cell would be a branch that the processor cannot predict. So a block of 7 rows and 8
columns becomes a set of bits, in which a cell has the bit `8 * row + column`. The margin of
`Field.cells` is as wide as a hero's sight, which puts the corner of its window at `y * stride + x`.
"""

from ....core.compile.bit_sets import bit, bit_if, bits_below, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import insert_sorted, part
from ....core.compile.records import Array
from ....core.grids import Direction
from ....core.streams import CERTAIN
from ..config import MAX_HEROES, MAX_SIGHT, Rules
from ..rules.teams import supports, team_of
from ..state import EMPTY, Field, Hero

_DECIDED = 1 << 40  # the margin when poison kills one of the two first

DEFAULT_SIGHT = 3  # has code of its own, in which the window's size is a constant
WIDEST = 2 * MAX_SIGHT + 1
OVERREAD = 8  # cells past the window that `scan_block` may read

_ROWS, _COLUMNS = 7, 8
_EACH_ROW = sum(1 << _COLUMNS * row for row in range(_ROWS))


@inlined_rule
def blocks(sight: int) -> int:
    """How many blocks cover a window. One covers the default window."""
    return (2 * sight // _ROWS + 1) * (2 * sight // _COLUMNS + 1)


@inlined_rule
def _corner(sight: int, block: int) -> tuple[int, int]:
    across = 2 * sight // _COLUMNS + 1
    return block % across * _COLUMNS, block // across * _ROWS


@inlined_rule
def scan_block(field: Field, rules: Rules, hero: Hero, sight: int, block: int) -> tuple[int, int]:
    """The consumables and the rivals in one block of a hero's window, as two sets of bits."""
    (left, top), side = _corner(sight, block), 2 * sight + 1
    rows, food, no_hero = min(_ROWS, side - top), 0, 0
    for row in range(rows):
        cells = part(field.cells, (hero.y + top + row) * rules.stride + hero.x + left, _COLUMNS)
        food |= bits_below(_COLUMNS, cells, EMPTY) << _COLUMNS * row
        no_hero |= bits_below(_COLUMNS, cells, EMPTY + 1) << _COLUMNS * row
    window = ((1 << min(_COLUMNS, side - left)) - 1) * (_EACH_ROW >> _COLUMNS * (_ROWS - rows))
    x, y = sight - left, sight - top
    own = 1 << _COLUMNS * y + x if 0 <= x < _COLUMNS and 0 <= y < _ROWS else 0
    return food & window, window & ~no_hero & ~own


@inlined_rule
def found_at(
    field: Field, rules: Rules, hero: Hero, sight: int, block: int, found: int
) -> tuple[int, int, int]:
    """For a member of a block's set: what its cell holds, and its column and row in the window."""
    left, top = _corner(sight, block)
    column, row = left + found % _COLUMNS, top + found // _COLUMNS
    return field.cells[(hero.y + row) * rules.stride + hero.x + column], column, row


@rule
def nearness_key(sight: int, column: int, row: int, seat: int) -> int:
    """Sorts the heroes in a window: nearest first, then as one reads. It holds the hero's seat."""
    distance = abs(column - sight) + abs(row - sight)
    return ((distance * WIDEST + row) * WIDEST + column) * MAX_HEROES + seat


@rule
def nearest_heroes(field: Field, rules: Rules, hero: Hero, out: Array[int]) -> Array[int]:
    """The seats of the other heroes in sight, nearest first, as many as fit in `out`."""
    count, sight = 0, rules.sight
    for block in range(blocks(sight)):
        for found in members(scan_block(field, rules, hero, sight, block)[1]):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            count = insert_sorted(out, count, nearness_key(sight, column, row, held - 1))
    for place in range(count):
        out[place] %= MAX_HEROES
    return part(out, 0, count)


@inlined_rule
def fight_margin(rules: Rules, hero: Hero, rival: Hero, support: int) -> int:
    """How a fight would go now, once poison had acted on both. Above 0, `hero` would win.

    It is twice the difference in power, or 1 or -1 where health decides. `support` is how much
    more of that the hero has than the rival.
    """
    health = hero.health - hero.mushrooms.count * rules.effects.mushroom_health
    other_health = rival.health - rival.mushrooms.count * rules.effects.mushroom_health
    if health < 0 or other_health < 0:
        return -_DECIDED if health < 0 else _DECIDED
    power = max(0, hero.power - hero.beers.count * rules.effects.beer_power) + support
    other_power = max(0, rival.power - rival.beers.count * rules.effects.beer_power)
    if power != other_power:
        return 2 * (power - other_power)
    return max(-1, min(1, health - other_health))


@rule
def lead_in_support(field: Field, rules: Rules, seat: int, rival: int) -> int:
    """For `fight_margin`, in a fight over the rival's cell. Only heroes in sight count."""
    hero, x, y = field.heroes[seat], field.heroes[rival].x, field.heroes[rival].y
    unseen = bit_if(Direction.UP.value, y - hero.y == -rules.sight)
    unseen |= bit_if(Direction.LEFT.value, x - hero.x == -rules.sight)
    unseen |= bit_if(Direction.RIGHT.value, x - hero.x == rules.sight)
    unseen |= bit_if(Direction.DOWN.value, y - hero.y == rules.sight)
    mine, theirs = supports(field, rules, seat, rival, unseen)
    return mine - theirs


@inlined_rule
def lead_in_block(
    field: Field, rules: Rules, seat: int, rival: int, sight: int, others: int, found: int
) -> int:
    """`lead_in_support`, from the heroes of a window that is one block. `found` is the rival."""
    hero, mine, theirs = field.heroes[seat], 0, 0
    beside = bit(found) << 1 | bit(found) >> 1 | bit(found) << _COLUMNS | bit(found) >> _COLUMNS
    for near in members(others & beside):
        other = found_at(field, rules, hero, sight, 0, near)[0] - 1
        power, team = field.heroes[other].power, team_of(rules, other)
        mine += power * (team == team_of(rules, seat))
        theirs += power * (team == team_of(rules, rival))
    return mine * rules.support // CERTAIN - theirs * rules.support // CERTAIN


@rule
def moves_first(field: Field, rival: Hero, hero: Hero) -> bool:
    """Whether the rival's next turn comes before the hero's."""
    return (rival.turn < hero.turn) ^ (rival.turn < field.turn) ^ (hero.turn < field.turn)
