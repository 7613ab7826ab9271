"""The observation for `hints=False`: what a seat sees now, and what its map shows now.

It has no lead and no memory. Each table lists the nearest things first, and then rows of zeros.
"""

from typing import Annotated

from ....core.compile.bit_sets import bit_if, bits_below, has_bit, members, size_of
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, insert_sorted, local_ints, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, take, take_row, take_rows
from ....core.setup import Setup
from ..config import Rules
from ..rules.geometry import middle_x, middle_y
from ..rules.inventory import carries_flame, kind_in
from ..rules.sight import can_see, in_box, in_light, in_sight, on_map
from ..state import (
    ITEM_KINDS,
    MAX_ITEMS,
    MAX_SEARCH_SPOTS,
    MAX_TASKS,
    NONE,
    SLOTS,
    TASK_KINDS,
    TILE,
    UNIT,
    ItemKind,
    Player,
    Task,
    TaskKind,
    Tile,
    Village,
)
from .ground import PLANES, write_ground
from .with_hints import Bearing, BodyRow, write_bearing, write_body

WIDER = 4  # tiles added to `view_radius`, because there is no route to follow


class _BodyRow(Row):
    body: BodyRow
    time: float
    sight: float
    in_light: float


class _OtherRow(Row):
    doctor: float
    health: float
    in_sight: float
    on_map: float
    bearing: Bearing
    facing_east: float
    facing_south: float
    sprinting: float
    working: float
    recovery: float
    flame: float
    holding: Annotated[Array[float], ItemKind]


class _ThingRow(Row):
    """An item or a skull."""

    bearing: Bearing
    lit: float
    aimed_at: float


class _PropRow(Row):
    bearing: Bearing
    kind: Annotated[Array[float], TaskKind]
    progress: float
    done: float
    own: float
    aimed_at: float


class _LightRow(Row):
    bearing: Bearing
    lantern: float


class _SlotRow(Row):
    kind: Annotated[Array[float], ItemKind]
    lit: float
    in_hand: float


class _TaskRow(Row):
    open: float
    progress: float


_ITEM_ROWS, _PROP_ROWS, _PLACE_ROWS = 4, 6, 8  # items and places have this many of each kind
_INDEX_MASK = 127  # a sort key is a squared distance, with an index in these bits
_SPOT_ROOM = 64  # more than there are search spots, and a whole number of vectors
_CELL_MASK = 2047  # tells the compiler that a cell is small, so it divides faster
_HALF_SIGHT = 6 * TILE  # the `sight` that is observed as a half


def layout_of(setup: Setup) -> Layout:
    config = setup.config
    side = 2 * (config.view_radius + WIDER) + 1
    return Layout(
        body=_BodyRow,
        others=(config.survivors + config.doctors - 1, _OtherRow),
        ground=(PLANES, side, side),
        items=(ItemKind, _ITEM_ROWS, _ThingRow),
        props=(_PROP_ROWS, _PropRow),
        skulls=(config.tasks.skulls_in_group, _ThingRow),
        lights=(config.item_counts[ItemKind.CANDLE] + config.items.lanterns, _LightRow),
        places=(["plinth", "patch"], _PLACE_ROWS, Bearing),
        slots=(SLOTS, _SlotRow),
        task_list=(TaskKind, _TaskRow),
        flags=(config.task_count, Bearing),
    )


@rule
def observe(village: Village, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    player, side = village.players[seat], 2 * (rules.view_radius + WIDER) + 1
    own, out = take_row(_BodyRow, out)
    others, out = take_rows(_OtherRow, out, len(village.players) - 1)
    ground, out = out, take(out, len(PLANES) * side * side)[1]
    items, out = take_rows(_ThingRow, out, ITEM_KINDS * _ITEM_ROWS)
    props, out = take_rows(_PropRow, out, _PROP_ROWS)
    skulls, out = take_rows(_ThingRow, out, rules.tasks.skulls_in_group)
    lights, out = take_rows(_LightRow, out, rules.lights)
    plinths, out = take_rows(Bearing, out, _PLACE_ROWS)
    patches, out = take_rows(Bearing, out, _PLACE_ROWS)
    slots, out = take_rows(_SlotRow, out, SLOTS)
    task_list, out = take_rows(_TaskRow, out, TASK_KINDS)
    flags, out = take_rows(Bearing, out, len(village.tasks))
    write_body(village, rules, player, own.body)
    own.time = village.tick / rules.time_limit
    _others(village, rules, seat, others)
    if player.health == 0:
        return
    own.sight = player.sight / (player.sight + _HALF_SIGHT)
    own.in_light = in_light(village, rules, player.x, player.y)
    write_ground(village, rules, player, rules.view_radius + WIDER, ground)
    _items(village, rules, player, items)
    _props_and_skulls(village, rules, seat, props, skulls)
    _lights(village, rules, player, lights)
    _places(village, player, plinths, patches)
    if not player.doctor:
        _slots(village, player, slots)
        _task_list_and_flags(village, seat, task_list, flags)


@rule
def _key(player: Player, index: int, x: int, y: int) -> int:
    dx, dy = x - player.x, y - player.y
    return (dx * dx + dy * dy) & ~_INDEX_MASK | index


@rule
def _others(village: Village, rules: Rules, seat: int, rows: Array[_OtherRow]) -> None:
    """Every other seat, in the order of seats."""
    player = village.players[seat]
    for place, row in enumerate(rows):
        index = place + (place >= seat)
        other = village.players[index]
        row.doctor, row.health = other.doctor, other.health / rules.roles[int(other.doctor)].health
        seen, mapped = has_bit(player.sees, index), on_map(village, other)
        if player.health > 0 and (seen or mapped):
            row.in_sight, row.on_map = seen, mapped
            write_bearing(player, other.x, other.y, row.bearing)
        if player.health > 0 and seen:
            row.facing_east = rules.heading_x[other.facing] / UNIT
            row.facing_south = rules.heading_y[other.facing] / UNIT
            row.sprinting, row.working = other.sprinting, other.working != NONE
            row.recovery = other.recovery / rules.blow.recovery_ticks
            row.flame = carries_flame(village, other)
            if kind_in(village, other, other.hand) != NONE:
                row.holding[kind_in(village, other, other.hand)] = 1


@rule
def _items(village: Village, rules: Rules, player: Player, rows: Array[_ThingRow]) -> None:
    keys, count, listed = local_ints(MAX_ITEMS), 0, local_ints(ITEM_KINDS)
    nearby, found = local_ints(MAX_ITEMS), 0
    for index, item in enumerate(village.items):  # with no branch to mispredict
        nearby[found] = index
        found += (item.holder == NONE) & in_box(player.glance, item.x, item.y)
    for index in part(nearby, 0, found):
        item = village.items[index]
        if can_see(village, rules, player, item.x, item.y):
            count = insert_sorted(keys, count, _key(player, index, item.x, item.y))
    for key in part(keys, 0, count):
        item = village.items[key & _INDEX_MASK]
        if listed[item.kind] < _ITEM_ROWS:
            row = rows[item.kind * _ITEM_ROWS + listed[item.kind]]
            listed[item.kind] += 1
            write_bearing(player, item.x, item.y, row.bearing)
            row.lit = item.lit
            row.aimed_at = key & _INDEX_MASK == player.aimed_item and not player.doctor


@rule
def _props_and_skulls(
    village: Village, rules: Rules, seat: int, props: Array[_PropRow], skulls: Array[_ThingRow]
) -> None:
    """The props in sight, then the skulls of the nearest group that the seat has yet to light."""
    player, keys, count, has_skulls = village.players[seat], local_ints(MAX_TASKS), 0, False
    for index, task in enumerate(village.tasks):
        if in_sight(village, rules, player, task.x, task.y):
            count = insert_sorted(keys, count, _key(player, index, task.x, task.y))
    for place, key in enumerate(part(keys, 0, count)):
        task = village.tasks[key & _INDEX_MASK]
        own = task.owner == seat and not task.done
        aimed = own and key & _INDEX_MASK == player.aimed_task
        if place < _PROP_ROWS:
            row = props[place]
            write_bearing(player, task.x, task.y, row.bearing)
            row.kind[task.kind], row.progress = 1, task.progress / task.goal
            row.done, row.own, row.aimed_at = task.done, own, aimed
        if own and task.kind == TaskKind.SKULLS and not has_skulls:
            _skulls(rules, player, task, aimed, skulls)
            has_skulls = True


@rule
def _skulls(rules: Rules, player: Player, task: Task, aimed: bool, rows: Array[_ThingRow]) -> None:
    for skull, row in enumerate(rows):
        offset = rules.skull_offsets[skull]
        write_bearing(player, task.x + offset.x, task.y + offset.y, row.bearing)
        row.lit, row.aimed_at = has_bit(task.burning, skull), aimed and skull == player.aimed_skull


@rule
def _lights(village: Village, rules: Rules, player: Player, rows: Array[_LightRow]) -> None:
    keys, count = local_ints(MAX_ITEMS), 0
    for index, item in enumerate(part(village.items, 0, rules.lights)):
        if item.lit:
            count = insert_sorted(keys, count, _key(player, index, item.x, item.y))
    for place, key in enumerate(part(keys, 0, count)):
        item = village.items[key & _INDEX_MASK]
        write_bearing(player, item.x, item.y, rows[place].bearing)
        rows[place].lantern = item.kind == ItemKind.LANTERN


@rule
def _places(
    village: Village, player: Player, plinths: Array[Bearing], patches: Array[Bearing]
) -> None:
    """The nearest plinths, and points of the pumpkin patches, that the map shows."""
    keys, on_plinths, on_soil = local_ints(_SPOT_ROOM), 0, 0
    for index, cell in enumerate(part(village.search_spots, 0, village.spot_count)):
        keys[index] = _key(player, index, middle_x(cell & _CELL_MASK), middle_y(cell & _CELL_MASK))
        on_plinths |= bit_if(index, village.tiles[cell] == Tile.PLINTH)
        on_soil |= bit_if(index, village.tiles[cell] == Tile.SOIL)
    _nearest_spots(village, player, keys, on_plinths, plinths)
    _nearest_spots(village, player, keys, on_soil, patches)


@rule
def _nearest_spots(
    village: Village, player: Player, keys: Array[int], spots: int, rows: Array[Bearing]
) -> None:
    """A spot's place is the count of nearer ones. Unlike a sort, that takes no branches."""
    cells = local_ints(MAX_SEARCH_SPOTS)
    for index in members(spots):
        nearer = spots & bits_below(_SPOT_ROOM, keys, keys[index])
        cells[size_of(nearer)] = village.search_spots[index]
    for place in range(_PLACE_ROWS):  # all of them, so that it takes vector instructions
        cell = cells[place] & _CELL_MASK
        write_bearing(player, middle_x(cell), middle_y(cell), rows[place])
    for place in range(size_of(spots), _PLACE_ROWS):
        rows[place].east = rows[place].south = rows[place].nearness = 0.0


@rule
def _slots(village: Village, player: Player, rows: Array[_SlotRow]) -> None:
    for slot, index in enumerate(player.slots):
        if index != NONE:
            rows[slot].kind[village.items[index].kind], rows[slot].lit = 1, village.items[index].lit
        rows[slot].in_hand = slot == player.hand


@rule
def _task_list_and_flags(
    village: Village, seat: int, task_list: Array[_TaskRow], flags: Array[Bearing]
) -> None:
    """For each kind, the count of open tasks and their best progress. A flag has no kind."""
    player, keys, count = village.players[seat], local_ints(MAX_TASKS), 0
    open_tasks = local_ints(TASK_KINDS)
    for index, task in enumerate(village.tasks):
        if task.owner == seat and not task.done:
            count = insert_sorted(keys, count, _key(player, index, task.x, task.y))
            open_tasks[task.kind] += 1
            row = task_list[task.kind]
            row.open = open_tasks[task.kind] / (open_tasks[task.kind] + 1)
            row.progress = max(row.progress, task.progress / task.goal)
    for place, key in enumerate(part(keys, 0, count)):
        task = village.tasks[key & _INDEX_MASK]
        write_bearing(player, task.x, task.y, flags[place])


NO_HINTS = Observer(layout_of, observe)
