"""What the bot thinks that a character would be worth, on each cell and with each facing."""

from typing import Annotated

from ...core.compiler import rule
from ...core.grids import NOWHERE, neighbour
from ...core.memory import local_ints, part
from ...core.records import Array, Record, i32
from .board import cell_offset, plane
from .bot_model import PERCENT, Model
from .config import Pattern, Rules
from .squad import ground_kind
from .state import CELLS, HEIGHT, WIDTH, Battle, Plane, Role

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
    cell: i32
    perches: i32  # free high ground beside it
    facings: Annotated[Array[_Facing], 4]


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
    sites.count, sites.group, vacant = 0, group, plane(battle, ground_kind(rules, who))
    for cell in range(CELLS):
        sites.sites[sites.count].cell = cell
        sites.count += vacant[cell] > 0
    measure_sites(sites, model, battle, rules, who)


@rule
def measure_sites(sites: Sites, model: Model, battle: Battle, rules: Rules, who: int) -> None:
    character, saturation, steps = (
        rules.characters[who],
        rules.weights.saturation,
        local_ints(CELLS),
    )
    pattern = rules.patterns[character.range]
    for facing in range(4):
        offsets = _offsets(steps, pattern, facing)
        for site in part(sites.sites, 0, sites.count):
            out, origin = site.facings[facing], 0 if pattern.everywhere else _padded(site.cell)
            if character.role == Role.MEDIC:
                out.ground = _total_and_most(sites.care, origin, offsets)[0]
                continue
            total, most = _total_and_most(sites.ground, origin, offsets)
            own = (
                model.layers[0].need[site.cell]
                * rules.weights.held
                // PERCENT
                * (character.block > 0)
            )
            out.ground, out.air = _saturated(total + own, most + own, saturation), 0
            if ground_kind(rules, who):
                total, most = _total_and_most(sites.air, origin, offsets)
                out.air = _saturated(total, most, saturation)
    if character.block:
        for site in part(sites.sites, 0, sites.count):
            _measure_blocking(site, model, battle, rules)


@rule
def _offsets(steps: Array[int], pattern: Pattern, facing: int) -> Array[int]:
    """The cells of a range, as steps on the padded board. It is a part of `steps`."""
    count = 0
    for index in range(pattern.size):
        across, down = cell_offset(pattern, index, facing)
        steps[count] = _padded(index) if pattern.everywhere else down * _PITCH + across
        count += abs(down) < HEIGHT
    return part(steps, 0, count)


@rule
def _total_and_most(needs: Array[int], origin: int, offsets: Array[int]) -> tuple[int, int]:
    total = most = 0
    for offset in offsets:
        total, most = total + needs[origin + offset], max(most, needs[origin + offset])
    return total, most


@rule
def _saturated(total: int, most: int, saturation: int) -> int:
    """`total`, but never more than `saturation` percent of the best cell alone."""
    cap = most * saturation // PERCENT
    return total * cap // (total + cap) if total > 0 else 0


@rule
def _measure_blocking(site: _Site, model: Model, battle: Battle, rules: Rules) -> None:
    """A blocker is better facing the enemies, and worse beside a base."""
    routes, weights, cell = battle.routes[0], rules.weights, site.cell
    cornered = routes.distances[cell] == 1 and not model.leaking
    site.perches = 0
    for facing in range(4):
        ahead, percent = neighbour(cell, facing, WIDTH, HEIGHT), PERCENT
        if ahead != NOWHERE:
            site.perches += plane(battle, Plane.HIGH_GROUND)[ahead] > 0
            if (routes.onward[ahead] == cell) & (model.layers[0].need[ahead] > 0):
                percent = weights.upstream
        site.facings[facing].stance = (
            percent * weights.last_ditch // PERCENT if cornered else percent
        )


@rule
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
    value = 0
    for facing in part(site.facings, first, last + 1 - first):
        if character.block:
            value = max(value, (ground * facing.ground + blocking) * facing.stance // PERCENT)
        else:
            value = max(value, ground * facing.ground + air * facing.air * weights.air // PERCENT)
    value += value * weights.depth * (WIDTH - min(WIDTH, battle.routes[1].distances[cell])) // 1000
    if character.role == Role.VANGUARD:
        room = battle.limit - battle.standing_count
        value += value * weights.income * room // (PERCENT * battle.limit)
    return value * weights.worth[who] // PERCENT
