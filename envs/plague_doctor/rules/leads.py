"""Each seat's lead: where to go next, and the way there, chosen from what it knows.

The default observation gives it as a hint, the `approach` reward follows it, and the bots steer by
it. It changes nothing else in the game.
"""

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Record, i32
from ..config import Rules
from ..state import (
    NONE,
    SLOTS,
    TASK_KINDS,
    TICK_RATE,
    TILE,
    WIDTH,
    ItemKind,
    LeadKind,
    Player,
    TaskKind,
    Tile,
    Village,
)
from .acts import tool_for
from .geometry import cell_at, manhattan_distance, middle_x, middle_y, within
from .inventory import items_needed, kind_in, slot_with
from .memory import foe_moved_lately, remembered_items
from .routes import FAR, flood, move_down
from .sight import in_sight
from .tracking import track

_TRAIL_TICKS = 3 * TICK_RATE  # how long a doctor follows someone it has lost
_MARGIN = 8  # steps that a player may stray before its route is computed again
_NEVER = 1 << 30

# The cheapest lead is chosen. Its cost is its distance, and one or more of these.
_FLAG_COST = 6 * TILE
_TASK_COST = 3 * TILE
_SEARCH_COST = 14 * TILE
_DANGER_COST = 30 * TILE
_DANGER_RADIUS = 6 * TILE
_FRESH_SECONDS = 90  # a spot costs a tile more for each second short of this since its search


class _Choice(Record):
    cost: i32
    kind: i32
    index: i32
    x: i32
    y: i32


@rule
def _consider(
    best: _Choice,
    village: Village,
    player: Player,
    kind: int,
    index: int,
    x: int,
    y: int,
    cost: int,
) -> None:
    cost += manhattan_distance(player, x, y)
    if not player.doctor and foe_moved_lately(village, player):
        cost += _DANGER_COST * within(x - player.trail.x, y - player.trail.y, _DANGER_RADIUS)
    if cost < best.cost:
        best.cost, best.kind, best.index, best.x, best.y = cost, kind, index, x, y


@rule
def _consider_search_spots(best: _Choice, village: Village, player: Player, tile: int) -> None:
    for index, cell in enumerate(part(village.search_spots, 0, village.spot_count)):
        if village.tiles[cell] == tile:
            cost, searched = _SEARCH_COST, village.notes[player.seat].searched[index]
            if searched > 0:
                cost += max(0, _FRESH_SECONDS + searched - village.tick // TICK_RATE) * TILE
            _consider(
                best, village, player, LeadKind.SEARCH, index, middle_x(cell), middle_y(cell), cost
            )


@rule
def spare_slot(village: Village, seat: int) -> int:
    """A slot whose item no open task of the seat's needs, or NONE."""
    player = village.players[seat]
    for slot in range(SLOTS):
        kind = kind_in(village, player, slot)
        if kind != NONE and items_needed(village, seat, kind) < 0:
            return slot
    return NONE


@rule
def _consider_tasks_and_items(best: _Choice, village: Village, seat: int) -> None:
    """Pumpkins fill the slots, so they wait until the other tasks are done."""
    player, others_open = village.players[seat], False
    for index, task in enumerate(village.tasks):
        if task.owner != seat or task.done:
            continue
        others_open |= task.kind != TaskKind.POTION
        if not has_bit(player.known, index):
            _consider(best, village, player, LeadKind.FLAG, index, task.x, task.y, _FLAG_COST)
        elif tool_for(task) == NONE or slot_with(village, player, task.kind) != NONE:
            _consider(best, village, player, LeadKind.TASK, index, task.x, task.y, _TASK_COST)
    if slot_with(village, player, NONE) == NONE and spare_slot(village, seat) == NONE:
        return
    for kind in range(TASK_KINDS):
        if items_needed(village, seat, kind) <= 0 or (kind == ItemKind.PUMPKIN and others_open):
            continue
        found = False
        for index, remembered in enumerate(remembered_items(village, seat)):
            if remembered.x != 0 and village.items[index].kind == kind:
                _consider(
                    best, village, player, LeadKind.ITEM, index, remembered.x, remembered.y, 0
                )
                found = True
        if not found:
            _consider_search_spots(
                best, village, player, Tile.SOIL if kind == ItemKind.PUMPKIN else Tile.PLINTH
            )


@rule
def _consider_prey(best: _Choice, village: Village, rules: Rules, player: Player) -> None:
    """A survivor lately seen, or else a light that has just been lit or moved."""
    trail = player.trail
    if village.tick - player.trail_tick < _TRAIL_TICKS and not rules.tracking:
        _consider(best, village, player, LeadKind.PREY, 0, trail.x, trail.y, 0)
        return
    for item in part(village.items, 0, rules.lights):
        if item.lit and item.stirred > village.tick:
            _consider(best, village, player, LeadKind.LIGHT, 0, item.x, item.y, 0)


@rule
def _note_spots_in_sight(village: Village, rules: Rules, player: Player) -> None:
    """A doctor that tracks need not walk up to a spot to have searched it."""
    for index, cell in enumerate(part(village.search_spots, 0, village.spot_count)):
        if in_sight(village, rules, player, middle_x(cell), middle_y(cell)):
            village.notes[player.seat].searched[index] = village.tick // TICK_RATE + 1
            player.lead.stale |= player.lead.kind == LeadKind.SEARCH and player.lead.index == index


@rule
def steps_left(village: Village, player: Player) -> int:
    """From where the player stands, along the route to its lead."""
    cell = cell_at(player.x, player.y)
    return player.lead.steps if cell == player.lead.cell else village.notes[player.seat].route[cell]


@rule
def renew_lead(village: Village, rules: Rules, seat: int) -> None:
    """A lead is kept until there is news, or it would flip between two that are equally near."""
    player, best = village.players[seat], local(_Choice)
    lead, cell = player.lead, cell_at(player.x, player.y)
    seeking = lead.kind != LeadKind.NOTHING and lead.kind != LeadKind.TASK
    if seeking and steps_left(village, player) <= 1:
        if lead.kind == LeadKind.SEARCH:
            village.notes[seat].searched[lead.index] = village.tick // TICK_RATE + 1
        lead.stale = True
    best.cost = _NEVER
    tracks = player.doctor and rules.tracking
    if tracks:
        _note_spots_in_sight(village, rules, player)
    if tracks and track(village, rules, player):
        lead.stale = False
    elif player.doctor:
        _consider_prey(best, village, rules, player)
        if best.cost == _NEVER and (lead.stale or lead.kind == LeadKind.PREY):
            _consider_search_spots(best, village, player, Tile.PLINTH)
            _consider_search_spots(best, village, player, Tile.SOIL)
    elif lead.stale or _lead_turned_dangerous(village, player):
        _consider_tasks_and_items(best, village, seat)
    if best.cost != _NEVER or lead.stale:
        lead.kind, lead.index, lead.x, lead.y = best.kind, best.index, best.x, best.y
    lead.stale = False
    _renew_route(village, player, cell)


@rule
def _lead_turned_dangerous(village: Village, player: Player) -> bool:
    lead, trail = player.lead, player.trail
    near = within(lead.x - trail.x, lead.y - trail.y, _DANGER_RADIUS)
    return near and player.trail_moved == village.tick


@rule
def _renew_route(village: Village, player: Player, cell: int) -> None:
    """A route to a moving goal is kept until the goal has moved a quarter of its length."""
    lead, route = player.lead, village.notes[player.seat].route
    if lead.kind == LeadKind.NOTHING:
        lead.move, lead.cell = 0, 0
        return
    goal, steps = cell_at(lead.x, lead.y), steps_left(village, player)
    moved = abs(goal % WIDTH - lead.routed % WIDTH) + abs(goal // WIDTH - lead.routed // WIDTH)
    if steps >= FAR or moved > (steps // 4 if lead.kind >= LeadKind.PREY else 0):
        flood(route, village.tiles, goal, cell, _MARGIN)
        lead.routed, lead.cell = goal, 0
    if cell != lead.cell:
        lead.cell, lead.steps, lead.move = cell, route[cell], move_down(route, village.tiles, cell)
