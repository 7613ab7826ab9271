"""What the bot thinks that a character would be worth, on each cell and with each facing."""

from typing import Annotated

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record, i16, i32, u8
from ....core.grids import NOWHERE, neighbour
from ..config import Pattern, Rules
from ..rules.board import cell_offset
from ..rules.squad import ground_kind
from ..state import CELLS, HEIGHT, WIDTH, Battle, Plane, Role, plane
from .model import PERCENT, Model, quotient

# The needs are copied onto a larger board, with zeros around them. A range can then be summed
# with no test for the edge.
_PITCH = 2 * WIDTH - 1
_MARGIN = (HEIGHT - 1) * _PITCH + WIDTH - 1
_PADDED = 2 * _MARGIN + HEIGHT * _PITCH


class _Facing(Record):
    ground: i32  # the need in range; for a Medic, the need for healing
    air: i32
    stance: i32  # percent


class _Site(Record):
    cell: u8
    perches: i32  # free high ground beside it
    facings: Annotated[Array[_Facing], 4]


class _Steps(Record):
    counts: Annotated[Array[i32], 4]  # by facing
    offsets: Annotated[Array[Annotated[Array[i16], CELLS]], 4]


class Sites(Record):
    """Some cells, and the need that one range would cover from each."""

    count: i32
    group: i32  # characters of one group can share the same sites; 0 for none
    sites: Annotated[Array[_Site], CELLS]
    ground: Annotated[Array[i32], _PADDED]
    air: Annotated[Array[i32], _PADDED]
    care: Annotated[Array[i32], _PADDED]


@rule
def _padded(cell: int) -> int:
    return _MARGIN + cell // WIDTH * _PITCH + cell % WIDTH


@rule
def copy_needs(sites: Sites, model: Model) -> None:
    """Call this first, on zeroed sites."""
    for y in range(HEIGHT):
        for x in range(WIDTH):
            cell, at = y * WIDTH + x, _MARGIN + y * _PITCH + x
            sites.ground[at], sites.air[at] = model.layers[0].need[cell], model.layers[1].need[cell]
            sites.care[at] = model.need_care[cell]


@rule
def add_site(sites: Sites, cell: int) -> None:
    """Call `measure_sites` after the last one."""
    sites.sites[sites.count].cell = cell
    sites.count += 1


@rule
def measure_free_cells(sites: Sites, model: Model, battle: Battle, rules: Rules, who: int) -> None:
    """Makes the sites all the cells on which `who` could be placed."""
    character = rules.characters[who]
    kind = ground_kind(rules, who) + (character.role == Role.MEDIC) - (character.block > 0)
    group = 2 + 4 * character.range + kind
    if sites.group == group:
        return
    count, vacant = 0, plane(battle, ground_kind(rules, who))
    for cell in range(CELLS):
        sites.sites[count].cell = cell
        count += vacant[cell] > 0
    sites.count, sites.group = count, group
    measure_sites(sites, model, battle, rules, who)


@rule
def measure_sites(sites: Sites, model: Model, battle: Battle, rules: Rules, who: int) -> None:
    character, saturation, steps = rules.characters[who], rules.weights.saturation, local(_Steps)
    pattern, is_high = rules.patterns[character.range], ground_kind(rules, who)
    for facing in range(4):
        steps.counts[facing] = _find_offsets(steps.offsets[facing], pattern, facing)
    for site in part(sites.sites, 0, sites.count):
        origin, own = 0 if pattern.everywhere else _padded(site.cell), 0
        if character.block:
            own = model.layers[0].need[site.cell] * rules.weights.held // PERCENT
            _measure_blocking(site, model, battle, rules)
        for facing in range(4):
            out, offsets = (
                site.facings[facing],
                part(steps.offsets[facing], 0, steps.counts[facing]),
            )
            if character.role == Role.MEDIC:
                out.ground = _total_and_most(sites.care, origin, offsets)[0]
            elif is_high:
                total, most, in_air, most_in_air = _totals_and_mosts(sites, origin, offsets)
                out.ground = _saturated(total + own, most + own, saturation)
                out.air = _saturated(in_air, most_in_air, saturation)
            else:
                total, most = _total_and_most(sites.ground, origin, offsets)
                out.ground, out.air = _saturated(total + own, most + own, saturation), 0


@rule
def _find_offsets(steps: Array[int], pattern: Pattern, facing: int) -> int:
    """Writes the cells of a range, as steps on the padded board. Returns how many there are."""
    count = 0
    for index in range(pattern.size):
        across, down = cell_offset(pattern, index, facing)
        steps[count] = _padded(index) if pattern.everywhere else down * _PITCH + across
        count += abs(down) < HEIGHT
    return count


@rule
def _total_and_most(needs: Array[int], origin: int, offsets: Array[int]) -> tuple[int, int]:
    total = most = 0
    for offset in offsets:
        total, most = total + needs[origin + offset], max(most, needs[origin + offset])
    return total, most


@rule
def _totals_and_mosts(sites: Sites, origin: int, offsets: Array[int]) -> tuple[int, int, int, int]:
    """`_total_and_most` on the ground, and then in the air, in one loop."""
    total = most = in_air = most_in_air = 0
    for offset in offsets:
        ground, air = sites.ground[origin + offset], sites.air[origin + offset]
        total, most = total + ground, max(most, ground)
        in_air, most_in_air = in_air + air, max(most_in_air, air)
    return total, most, in_air, most_in_air


@rule
def _saturated(total: int, most: int, saturation: int) -> int:
    """`total`, but never more than `saturation` percent of the best cell alone."""
    cap = quotient(most * saturation, PERCENT)
    return quotient(total * cap, total + cap)


@rule
def _measure_blocking(site: _Site, model: Model, battle: Battle, rules: Rules) -> None:
    """A blocker is better facing the enemies, and worse beside a base."""
    routes, weights, cell = battle.routes[0], rules.weights, site.cell
    cornered = routes.distances[cell] == 1 and not model.leaking
    plain, upstream, perches = PERCENT, weights.upstream, 0
    if cornered:
        plain, upstream = weights.last_ditch, upstream * weights.last_ditch // PERCENT
    for facing in range(4):
        ahead = neighbour(cell, facing, WIDTH, HEIGHT)
        ahead = cell if ahead == NOWHERE else ahead  # which is neither high nor upstream
        perches += plane(battle, Plane.HIGH_GROUND)[ahead] > 0
        is_upstream = (routes.onward[ahead] == cell) & (model.layers[0].need[ahead] > 0)
        site.facings[facing].stance = upstream if is_upstream else plain
    site.perches = perches


@inlined_rule
def worth(
    site: _Site, model: Model, battle: Battle, rules: Rules, who: int, first: int, last: int
) -> int:
    """What `who` would add to the defence here, with the best facing from `first` to `last`."""
    character, weights, cell = rules.characters[who], rules.weights, site.cell
    ground, air = model.layers[0].power[who], model.layers[1].power[who]
    if character.role == Role.MEDIC:
        ground = (battle.schedule.begun + 1) * 200
    backing = (
        model.layers[0].fire[cell] * weights.backed // PERCENT + site.perches * weights.perches
    )
    blocking = model.need_block[cell] * (character.block * weights.block + backing)
    value = 0  # in hundredths, at first
    for facing in part(site.facings, first, last + 1 - first):
        if character.block:
            value = max(value, (ground * facing.ground + blocking) * facing.stance)
        else:
            value = max(value, ground * facing.ground * PERCENT + air * facing.air * weights.air)
    value //= PERCENT
    depth = weights.depth * (WIDTH - min(WIDTH, battle.routes[1].distances[cell]))
    value += quotient(value * depth, 1000)
    if character.role == Role.VANGUARD:
        room = battle.limit - battle.standing_count
        value += quotient(value * weights.income * room, PERCENT * battle.limit)
    return quotient(value * weights.worth[who], PERCENT)
