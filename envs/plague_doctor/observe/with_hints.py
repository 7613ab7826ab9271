"""A seat's observation. Directions are in the village's own frame, as moves and aims are."""

import math
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, lowest_bit, part
from ....core.compile.records import Array, Record, f32
from ....core.observe.layout import Layout
from ..config import FULL_STAMINA, Config, Rules
from ..rules.acts import acts_open, tool_for
from ..rules.geometry import heading_of_move, within
from ..rules.inventory import carries_flame, kind_in
from ..rules.leads import spare_slot
from ..rules.memory import FOE_MEMORY_TICKS, locates, remembered_items
from ..rules.routes import FAR
from ..rules.sight import under_cover
from ..state import (
    HEIGHT,
    NONE,
    SLOTS,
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

_ITEMS = [kind.name.lower() for kind in ItemKind]
BEARING = ["east", "south", "nearness"]
BODY_CHANNELS = [
    *("doctor", "health", "tasks_done", "x", "y", "facing_east", "facing_south", "stamina"),
    *("winded", "recovery", "jolted", "under_cover", "peering", "flame", "work"),
    *("can_use", "can_pick_up"),
]
_LEAD = [
    *(kind.name.lower() for kind in list(LeadKind)[1:]),
    *("route_east", "route_south", "route_length", *BEARING),
    *("in_reach", "aimed_at", "tool_in_hand", "light_the_candle"),
]
_TRAIL = ["freshness", *BEARING, "in_reach"]
_SLOT = [*_ITEMS, "in_hand", "lead_needs", "spare"]
_OTHER = ["health", "in_sight", "located", *BEARING, "facing_east", "facing_south"]
_FLAG = ["open", "dx", "dy", "kind"]
_LIGHT = ["burning", "dx", "dy"]

_BODY_SIZE, _LEAD_SIZE, _TRAIL_SIZE, _SLOT_SIZE = map(len, (BODY_CHANNELS, _LEAD, _TRAIL, _SLOT))
_OTHER_SIZE, _FLAG_SIZE, _LIGHT_SIZE = map(len, (_OTHER, _FLAG, _LIGHT))
_ITEMS_SIZE = len(_ITEMS) * len(BEARING)
_HALF_NEARNESS = 3.0 * TILE  # the distance whose nearness is a half
_PER_SPAN = 1 / (WIDTH * TILE)
_DEFAULT_SIDE = 7
_PER_UNIT = 1 / UNIT


class _WorkLeft(Record):
    by_kind: Annotated[Array[f32], len(TaskKind)]


def layout_of(config: Config) -> Layout:
    side = 2 * config.view_radius + 1
    return Layout(
        body=(BODY_CHANNELS,),
        lead=(_LEAD,),
        trail=(_TRAIL,),
        others=(config.survivors + config.doctors - 1, _OTHER),
        lights=(config.item_counts[ItemKind.CANDLE] + config.items.lanterns, _LIGHT),
        ground=(side, side),
        slots=(SLOTS, _SLOT),
        items=(_ITEMS, BEARING),
        task_list=([kind.name.lower() for kind in TaskKind],),
        flags=(config.task_count, _FLAG),
    )


@rule
def observe(village: Village, rules: Rules, seat: int, out: Array[float]) -> None:
    """A dead seat has only its role, the tasks done and everyone's health."""
    clear(out)
    player = village.players[seat]
    write_body(village, rules, player, out)
    at = _others(village, rules, seat, out, _BODY_SIZE + _LEAD_SIZE + _TRAIL_SIZE)
    if player.health == 0:
        return
    _lead(village, rules, player, part(out, _BODY_SIZE, _LEAD_SIZE))
    _trail(village, rules, player, part(out, _BODY_SIZE + _LEAD_SIZE, _TRAIL_SIZE))
    at = _lights(village, rules, player, out, at)
    at = _ground(village, rules, player, out, at)
    if not player.doctor:
        at = _slots(village, seat, out, at)
        at = _items(village, seat, out, at)
        _tasks(village, seat, out, at)


@rule
def write_bearing(player: Player, x: int, y: int, out: Array[float], at: int) -> None:
    """A unit vector to a point, and a nearness that falls from 1 toward 0."""
    dx, dy = x - player.x, y - player.y
    distance = math.sqrt(dx * dx + dy * dy + 1)
    out[at], out[at + 1] = dx / distance, dy / distance
    out[at + 2] = _HALF_NEARNESS / (_HALF_NEARNESS + distance)


@rule
def write_body(village: Village, rules: Rules, player: Player, out: Array[float]) -> None:
    """The channels in `BODY_CHANNELS`, into zeros."""
    out[0] = player.doctor
    out[1] = player.health / rules.roles[int(player.doctor)].health
    out[2] = min(village.done, rules.needed) / rules.needed
    if player.health == 0:
        return
    out[3] = player.x * (2 / (WIDTH * TILE)) - 1
    out[4] = player.y * (2 / (HEIGHT * TILE)) - 1
    out[5] = rules.heading_x[player.facing] * _PER_UNIT
    out[6] = rules.heading_y[player.facing] * _PER_UNIT
    out[7] = player.stamina / FULL_STAMINA
    out[8] = player.winded
    out[9] = player.recovery / rules.recovery
    out[10] = player.jolt > 0
    out[11] = under_cover(village, player)
    out[12] = player.peering
    out[13] = carries_flame(village, player)
    if player.working != NONE:
        out[14] = village.tasks[player.working].progress / village.tasks[player.working].goal
    acts = acts_open(village, player)
    out[15], out[16] = acts >> Act.USE & 1, acts >> Act.PICK_UP & 1


@rule
def _lead(village: Village, rules: Rules, player: Player, out: Array[float]) -> None:
    lead = player.lead
    if lead.kind == LeadKind.NOTHING:
        return
    out[lead.kind - 1] = 1
    if lead.move != Move.STAND:
        out[6] = rules.heading_x[heading_of_move(lead.move)] * _PER_UNIT
        out[7] = rules.heading_y[heading_of_move(lead.move)] * _PER_UNIT
    out[8] = lead.steps / FAR
    write_bearing(player, lead.x, lead.y, out, 9)
    out[12] = within(lead.x - player.x, lead.y - player.y, rules.reach)
    if lead.kind == LeadKind.ITEM and player.aimed_item != NONE:
        out[13] = village.items[player.aimed_item].kind == village.items[lead.index].kind
    elif lead.kind == LeadKind.TASK:
        tool = tool_for(village.tasks[lead.index])
        ready = (tool == NONE) | (tool == kind_in(village, player, player.hand))
        out[13], out[14] = player.aimed_task == lead.index, ready
        out[15] = ready and tool == ItemKind.CANDLE and not carries_flame(village, player)


@rule
def _trail(village: Village, rules: Rules, player: Player, out: Array[float]) -> None:
    age, trail = village.tick - player.trail_tick, player.trail
    if age < FOE_MEMORY_TICKS:
        out[0] = 1 - age / FOE_MEMORY_TICKS
        write_bearing(player, trail.x, trail.y, out, 1)
        out[4] = age == 0 and within(trail.x - player.x, trail.y - player.y, rules.blow_reach)


@rule
def _others(village: Village, rules: Rules, seat: int, out: Array[float], at: int) -> int:
    """Every other seat, in order."""
    player = village.players[seat]
    for index, other in enumerate(village.players):
        if index == seat:
            continue
        out[at] = other.health / rules.roles[int(other.doctor)].health
        if player.health > 0 and locates(village, player, index):
            out[at + 2] = 1
            write_bearing(player, other.x, other.y, out, at + 3)
            if player.sees >> index & 1:
                out[at + 1] = 1
                out[at + 6] = rules.heading_x[other.facing] * _PER_UNIT
                out[at + 7] = rules.heading_y[other.facing] * _PER_UNIT
        at += _OTHER_SIZE
    return at


@rule
def _lights(village: Village, rules: Rules, player: Player, out: Array[float], first: int) -> int:
    """A light that is still counts a half, and one just lit or moved counts 1."""
    at = first
    for item in part(village.items, 0, rules.lights):
        if item.lit:
            out[at] = 1.0 if item.stirred > village.tick else 0.5
            out[at + 1] = (item.x - player.x) * _PER_SPAN
            out[at + 2] = (item.y - player.y) * _PER_SPAN
            at += _LIGHT_SIZE
    return first + rules.lights * _LIGHT_SIZE


@rule
def _ground(village: Village, rules: Rules, player: Player, out: Array[float], at: int) -> int:
    """The tiles round the player. Beyond the edge, the ring of trees goes on."""
    side, tiles = 2 * rules.view_radius + 1, village.tiles
    left = (player.x >> TILE_BITS) - rules.view_radius
    top = (player.y >> TILE_BITS) - rules.view_radius
    inside = left >= 0 and left + side <= WIDTH
    for row in range(side):
        first = max(0, min(HEIGHT - 1, top + row)) * WIDTH
        if inside and side == _DEFAULT_SIDE:  # a constant length unrolls, which halves the cost
            for column in range(_DEFAULT_SIDE):
                out[at + column] = rules.tile_values[tiles[first + left + column]]
            at += side
            continue
        for column in range(side):
            out[at] = rules.tile_values[tiles[first + max(0, min(WIDTH - 1, left + column))]]
            at += 1
    return at


@rule
def _slots(village: Village, seat: int, out: Array[float], at: int) -> int:
    player, spare = village.players[seat], spare_slot(village, seat)
    tool = tool_for(village.tasks[player.lead.index]) if player.lead.kind == LeadKind.TASK else NONE
    for slot in range(SLOTS):
        kind = kind_in(village, player, slot)
        out[at + 4] = slot == player.hand
        if kind != NONE:
            out[at + kind], out[at + 5], out[at + 6] = 1, kind == tool, slot == spare
        at += _SLOT_SIZE
    return at


@rule
def _items(village: Village, seat: int, out: Array[float], at: int) -> int:
    """The nearest of each kind that the seat has seen lying about."""
    player, recalled = village.players[seat], remembered_items(village, seat)
    for kind, index in enumerate(player.nearest):
        if index != NONE:
            write_bearing(player, recalled[index].x, recalled[index].y, out, at + 3 * kind)
    return at + _ITEMS_SIZE


@rule
def _tasks(village: Village, seat: int, out: Array[float], first: int) -> None:
    """The task list by kind, then the flags. A flag's kind is 0 until its prop is seen."""
    player, at = village.players[seat], first + 3
    own, left = 0, local(_WorkLeft).by_kind
    for index, task in enumerate(village.tasks):
        own |= ((task.owner == seat) & (not task.done)) << index
    while own:
        index, own = lowest_bit(own), own & own - 1
        task = village.tasks[index]
        left[task.kind] = max(left[task.kind], 1 - task.progress / task.goal)
        out[first + task.kind] = left[task.kind]
        out[at] = 1
        out[at + 1] = (task.x - player.x) * _PER_SPAN
        out[at + 2] = (task.y - player.y) * _PER_SPAN
        out[at + 3] = (player.known >> index & 1) * (task.kind + 1) / 3
        at += _FLAG_SIZE
