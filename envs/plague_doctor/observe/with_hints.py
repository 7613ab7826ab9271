"""A seat's observation. Directions are in the village's own frame, as moves and aims are."""

import math
from typing import Annotated

from ....core.compile.bit_sets import bit_if, has_bit, members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array, Record, f32
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, names_of, take, take_row, take_rows
from ..config import Config, Rules
from ..rules.acts import acts_open, tool_for
from ..rules.geometry import heading_of_move, within
from ..rules.inventory import carries_flame, kind_in
from ..rules.leads import spare_slot
from ..rules.memory import FOE_MEMORY_TICKS, locates, remembered_items
from ..rules.routes import FAR
from ..rules.sight import under_cover
from ..state import (
    FULL_STAMINA,
    HEIGHT,
    ITEM_KINDS,
    NONE,
    SLOTS,
    TASK_KINDS,
    TILE,
    TILE_BITS,
    UNIT,
    WIDTH,
    Act,
    ItemKind,
    LeadKind,
    Move,
    Player,
    TaskKind,
    Village,
)


class Bearing(Row):
    east: float
    south: float
    nearness: float


class BodyRow(Row):
    doctor: float
    health: float
    tasks_done: float
    x: float
    y: float
    facing_east: float
    facing_south: float
    stamina: float
    winded: float
    recovery: float
    jolted: float
    under_cover: float
    peering: float
    flame: float
    work: float
    can_use: float
    can_pick_up: float


class _LeadRow(Row):
    kind: Annotated[Array[float], names_of(LeadKind)[1:]]
    route_east: float
    route_south: float
    route_length: float
    bearing: Bearing
    in_reach: float
    aimed_at: float
    tool_in_hand: float
    light_the_candle: float


class _TrailRow(Row):
    freshness: float
    bearing: Bearing
    in_reach: float


class _OtherRow(Row):
    health: float
    in_sight: float
    located: float
    bearing: Bearing
    facing_east: float
    facing_south: float


class _LightRow(Row):
    burning: float
    dx: float
    dy: float


class _SlotRow(Row):
    kind: Annotated[Array[float], ItemKind]
    in_hand: float
    lead_needs: float
    spare: float


class _FlagRow(Row):
    open: float
    dx: float
    dy: float
    kind: float


_HALF_NEARNESS = 3.0 * TILE  # the distance whose nearness is a half
_PER_SPAN = 1 / (WIDTH * TILE)
_DEFAULT_SIDE = 7
_PER_UNIT = 1 / UNIT


class _WorkLeft(Record):
    by_kind: Annotated[Array[f32], TaskKind]


def layout_of(config: Config) -> Layout:
    side = 2 * config.view_radius + 1
    return Layout(
        body=BodyRow,
        lead=_LeadRow,
        trail=_TrailRow,
        others=(config.survivors + config.doctors - 1, _OtherRow),
        lights=(config.item_counts[ItemKind.CANDLE] + config.items.lanterns, _LightRow),
        ground=(side, side),
        slots=(SLOTS, _SlotRow),
        items=(ItemKind, Bearing),
        task_list=TaskKind,
        flags=(config.task_count, _FlagRow),
    )


@rule
def observe(village: Village, rules: Rules, seat: int, out: Array[float]) -> None:
    """A dead seat has only its role, the tasks done and everyone's health."""
    clear(out)
    player, side = village.players[seat], 2 * rules.view_radius + 1
    body, out = take_row(BodyRow, out)
    lead, out = take_row(_LeadRow, out)
    trail, out = take_row(_TrailRow, out)
    others, out = take_rows(_OtherRow, out, len(village.players) - 1)
    lights, out = take_rows(_LightRow, out, rules.lights)
    ground, out = take(out, side * side)
    slots, out = take_rows(_SlotRow, out, SLOTS)
    items, out = take_rows(Bearing, out, ITEM_KINDS)
    task_list, out = take(out, TASK_KINDS)
    flags, out = take_rows(_FlagRow, out, len(village.tasks))
    write_body(village, rules, player, body)
    _others(village, rules, seat, others)
    if player.health == 0:
        return
    _lead(village, rules, player, lead)
    _trail(village, rules, player, trail)
    _lights(village, rules, player, lights)
    _ground(village, rules, player, ground)
    if not player.doctor:
        _slots(village, seat, slots)
        _items(village, seat, items)
        _tasks(village, seat, task_list, flags)


@rule
def write_bearing(player: Player, x: int, y: int, row: Bearing) -> None:
    """A unit vector to a point, and a nearness that falls from 1 toward 0."""
    dx, dy = x - player.x, y - player.y
    distance = math.sqrt(dx * dx + dy * dy + 1)
    row.east, row.south = dx / distance, dy / distance
    row.nearness = _HALF_NEARNESS / (_HALF_NEARNESS + distance)


@rule
def write_body(village: Village, rules: Rules, player: Player, row: BodyRow) -> None:
    """`row` must be zeros."""
    row.doctor, row.health = player.doctor, player.health / rules.roles[int(player.doctor)].health
    row.tasks_done = min(village.done, rules.needed) / rules.needed
    if player.health == 0:
        return
    row.x, row.y = player.x * (2 / (WIDTH * TILE)) - 1, player.y * (2 / (HEIGHT * TILE)) - 1
    row.facing_east = rules.heading_x[player.facing] * _PER_UNIT
    row.facing_south = rules.heading_y[player.facing] * _PER_UNIT
    row.stamina, row.winded = player.stamina / FULL_STAMINA, player.winded
    row.recovery, row.jolted = player.recovery / rules.blow.recovery_ticks, player.jolt > 0
    row.under_cover, row.peering = under_cover(village, player), player.peering
    row.flame = carries_flame(village, player)
    if player.working != NONE:
        row.work = village.tasks[player.working].progress / village.tasks[player.working].goal
    acts = acts_open(village, player)
    row.can_use, row.can_pick_up = has_bit(acts, Act.USE), has_bit(acts, Act.PICK_UP)


@rule
def _lead(village: Village, rules: Rules, player: Player, row: _LeadRow) -> None:
    lead = player.lead
    if lead.kind == LeadKind.NOTHING:
        return
    row.kind[lead.kind - 1], row.route_length = 1, lead.steps / FAR
    if lead.move != Move.STAND:
        row.route_east = rules.heading_x[heading_of_move(lead.move)] * _PER_UNIT
        row.route_south = rules.heading_y[heading_of_move(lead.move)] * _PER_UNIT
    write_bearing(player, lead.x, lead.y, row.bearing)
    row.in_reach = within(lead.x - player.x, lead.y - player.y, rules.items.reach)
    if lead.kind == LeadKind.ITEM and player.aimed_item != NONE:
        row.aimed_at = village.items[player.aimed_item].kind == village.items[lead.index].kind
    elif lead.kind == LeadKind.TASK:
        tool = tool_for(village.tasks[lead.index])
        ready = (tool == NONE) | (tool == kind_in(village, player, player.hand))
        row.aimed_at, row.tool_in_hand = player.aimed_task == lead.index, ready
        holds_candle = ready and tool == ItemKind.CANDLE
        row.light_the_candle = holds_candle and not carries_flame(village, player)


@rule
def _trail(village: Village, rules: Rules, player: Player, row: _TrailRow) -> None:
    age, trail = village.tick - player.trail_tick, player.trail
    if age < FOE_MEMORY_TICKS:
        row.freshness = 1 - age / FOE_MEMORY_TICKS
        write_bearing(player, trail.x, trail.y, row.bearing)
        row.in_reach = age == 0 and within(trail.x - player.x, trail.y - player.y, rules.blow.reach)


@rule
def _others(village: Village, rules: Rules, seat: int, rows: Array[_OtherRow]) -> None:
    """Every other seat, in order."""
    player = village.players[seat]
    for place, row in enumerate(rows):
        index = place + (place >= seat)
        other = village.players[index]
        row.health = other.health / rules.roles[int(other.doctor)].health
        if player.health > 0 and locates(village, player, index):
            row.located = 1
            write_bearing(player, other.x, other.y, row.bearing)
            if has_bit(player.sees, index):
                row.in_sight = 1
                row.facing_east = rules.heading_x[other.facing] * _PER_UNIT
                row.facing_south = rules.heading_y[other.facing] * _PER_UNIT


@rule
def _lights(village: Village, rules: Rules, player: Player, rows: Array[_LightRow]) -> None:
    """A light that is still counts a half, and one just lit or moved counts 1."""
    listed = 0
    for item in part(village.items, 0, rules.lights):
        if item.lit:
            row, listed = rows[listed], listed + 1
            row.burning = 1.0 if item.stirred > village.tick else 0.5
            row.dx, row.dy = (item.x - player.x) * _PER_SPAN, (item.y - player.y) * _PER_SPAN


@rule
def _ground(village: Village, rules: Rules, player: Player, out: Array[float]) -> None:
    """The tiles round the player. Beyond the edge, the ring of trees goes on."""
    side, tiles = 2 * rules.view_radius + 1, village.tiles
    left = (player.x >> TILE_BITS) - rules.view_radius
    top = (player.y >> TILE_BITS) - rules.view_radius
    inside = left >= 0 and left + side <= WIDTH
    for row in range(side):
        first, line = max(0, min(HEIGHT - 1, top + row)) * WIDTH, part(out, row * side, side)
        if inside and side == _DEFAULT_SIDE:  # a constant length unrolls, which halves the cost
            for column in range(_DEFAULT_SIDE):
                line[column] = rules.tile_values[tiles[first + left + column]]
            continue
        for column in range(side):
            line[column] = rules.tile_values[tiles[first + max(0, min(WIDTH - 1, left + column))]]


@rule
def _slots(village: Village, seat: int, rows: Array[_SlotRow]) -> None:
    player, spare = village.players[seat], spare_slot(village, seat)
    tool = tool_for(village.tasks[player.lead.index]) if player.lead.kind == LeadKind.TASK else NONE
    for slot in range(SLOTS):
        kind, row = kind_in(village, player, slot), rows[slot]
        row.in_hand = slot == player.hand
        if kind != NONE:
            row.kind[kind], row.lead_needs, row.spare = 1, kind == tool, slot == spare


@rule
def _items(village: Village, seat: int, rows: Array[Bearing]) -> None:
    """The nearest of each kind that the seat has seen lying about."""
    player, recalled = village.players[seat], remembered_items(village, seat)
    for kind, index in enumerate(player.nearest):
        if index != NONE:
            write_bearing(player, recalled[index].x, recalled[index].y, rows[kind])


@rule
def _tasks(village: Village, seat: int, task_list: Array[float], flags: Array[_FlagRow]) -> None:
    """A flag's kind is 0 until its prop is seen."""
    player, own, left = village.players[seat], 0, local(_WorkLeft).by_kind
    for index, task in enumerate(village.tasks):
        own |= bit_if(index, (task.owner == seat) & (not task.done))
    for place, index in enumerate(members(own)):
        task, row = village.tasks[index], flags[place]
        left[task.kind] = max(left[task.kind], 1 - task.progress / task.goal)
        task_list[task.kind] = left[task.kind]
        row.open, row.kind = 1, has_bit(player.known, index) * (task.kind + 1) / TASK_KINDS
        row.dx, row.dy = (task.x - player.x) * _PER_SPAN, (task.y - player.y) * _PER_SPAN
