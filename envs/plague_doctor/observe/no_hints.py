"""The observation for `hints=False`: what a seat sees now, and what its map shows now.

It has no lead and no memory. Each table lists the nearest things first, and then rows of zeros.
"""

import numpy as np

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, local_ints, lowest_bit, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.setup import Setup
from ..config import Rules
from ..rules.geometry import middle_x, middle_y
from ..rules.inventory import carries_flame, kind_in
from ..rules.sight import can_see, in_light, in_sight, might_see, on_map
from ..state import (
    HEIGHT,
    MAX_ITEMS,
    MAX_TASKS,
    NONE,
    SLOTS,
    TILE,
    TILE_BITS,
    UNIT,
    WIDTH,
    ItemKind,
    Player,
    Task,
    TaskKind,
    Tile,
    Village,
)
from .with_hints import BEARING, BODY_CHANNELS, write_bearing, write_body

WIDER = 4  # tiles added to `view_radius`, because there is no route to follow

_ITEM_KINDS = [kind.name.lower() for kind in ItemKind]
_TASK_KINDS = [kind.name.lower() for kind in TaskKind]
_BODY = [*BODY_CHANNELS, "time", "sight", "in_light"]
_OTHER = [
    *("doctor", "health", "in_sight", "on_map", *BEARING, "facing_east", "facing_south"),
    *("sprinting", "working", "recovery", "flame", *_ITEM_KINDS),
]
_GROUND = ["cover", "solid", "opaque", "in_sight"]
_ITEM = [*BEARING, "lit", "aimed_at"]
_PROP = [*BEARING, *_TASK_KINDS, "progress", "done", "own", "aimed_at"]
_SKULL = [*BEARING, "lit", "aimed_at"]
_LIGHT = [*BEARING, "lantern"]
_PLACES = ["plinth", "patch"]
_SLOT = [*_ITEM_KINDS, "lit", "in_hand"]
_TASK = ["open", "progress"]

_ITEM_ROWS, _PROP_ROWS, _PLACE_ROWS = 4, 6, 8  # items and places have this many of each kind
_BODY_SIZE, _OTHER_SIZE, _GROUND_SIZE, _ITEM_SIZE = map(len, (_BODY, _OTHER, _GROUND, _ITEM))
_PROP_SIZE, _SKULL_SIZE, _LIGHT_SIZE, _SLOT_SIZE = map(len, (_PROP, _SKULL, _LIGHT, _SLOT))
_BEARING_SIZE, _TASK_SIZE, _KINDS, _TASKS = map(len, (BEARING, _TASK, ItemKind, TaskKind))
_INDEX_MASK = 127  # a sort key is a squared distance, with an index in these bits
_DEFAULT_SIDE = 15
_DEFAULT_PLANE = _DEFAULT_SIDE**2
_COVER = np.array([Tile.EAVES <= tile < Tile.PLINTH for tile in Tile], np.float32)
_SOLID = np.array([tile >= Tile.PLINTH for tile in Tile], np.float32)
_OPAQUE = np.array([tile >= Tile.WALL for tile in Tile], np.float32)
_HALF_SIGHT = 6 * TILE  # the `sight` that is observed as a half


def layout_of(setup: Setup) -> Layout:
    config = setup.config
    side = 2 * (config.view_radius + WIDER) + 1
    return Layout(
        body=(_BODY,),
        others=(config.survivors + config.doctors - 1, _OTHER),
        ground=(_GROUND, side, side),
        items=(_ITEM_KINDS, _ITEM_ROWS, _ITEM),
        props=(_PROP_ROWS, _PROP),
        skulls=(config.tasks.skulls_in_group, _SKULL),
        lights=(config.item_counts[ItemKind.CANDLE] + config.items.lanterns, _LIGHT),
        places=(_PLACES, _PLACE_ROWS, BEARING),
        slots=(SLOTS, _SLOT),
        task_list=(_TASK_KINDS, _TASK),
        flags=(config.task_count, BEARING),
    )


@rule
def observe(village: Village, rules: Rules, seat: int, out: Array[float]) -> None:
    """Each writer below starts at `at`, and returns where the next part starts."""
    player = village.players[seat]
    clear(out)
    write_body(village, rules, player, out)
    out[_BODY_SIZE - 3] = village.tick / rules.tick_limit
    at = _others(village, rules, seat, out, _BODY_SIZE)
    if player.health == 0:
        return
    out[_BODY_SIZE - 2] = player.sight / (player.sight + _HALF_SIGHT)
    out[_BODY_SIZE - 1] = in_light(village, rules, player.x, player.y)
    at = _ground(village, rules, player, out, at)
    at = _items(village, rules, player, out, at)
    at = _props_and_skulls(village, rules, seat, out, at)
    at = _lights(village, rules, player, out, at)
    at = _places(village, player, Tile.PLINTH, out, at)
    at = _places(village, player, Tile.SOIL, out, at)
    if not player.doctor:
        at = _slots(village, player, out, at)
        _task_list_and_flags(village, seat, out, at)


@rule
def _insert(keys: Array[int], count: int, player: Player, index: int, x: int, y: int) -> int:
    """Adds a thing to the sorted `keys`, which keep only the nearest. Returns their new count."""
    dx, dy = x - player.x, y - player.y
    key, place = (dx * dx + dy * dy) & ~_INDEX_MASK | index, count
    while place > 0 and keys[place - 1] > key:
        if place < len(keys):
            keys[place] = keys[place - 1]
        place -= 1
    if place < len(keys):
        keys[place] = key
    return min(count + 1, len(keys))


@rule
def _others(village: Village, rules: Rules, seat: int, out: Array[float], at: int) -> int:
    """Every other seat, in the order of seats."""
    player = village.players[seat]
    for index, other in enumerate(village.players):
        if index == seat:
            continue
        row = part(out, at, _OTHER_SIZE)
        at += _OTHER_SIZE
        row[0], row[1] = other.doctor, other.health / rules.roles[int(other.doctor)].health
        seen, mapped = player.sees >> index & 1 == 1, on_map(village, other)
        if player.health > 0 and (seen or mapped):
            row[2], row[3] = seen, mapped
            write_bearing(player, other.x, other.y, row, 4)
        if player.health > 0 and seen:
            row[7] = rules.heading_x[other.facing] / UNIT
            row[8] = rules.heading_y[other.facing] / UNIT
            row[9], row[10] = other.sprinting, other.working != NONE
            row[11], row[12] = other.recovery / rules.recovery, carries_flame(village, other)
            if kind_in(village, other, other.hand) != NONE:
                row[13 + kind_in(village, other, other.hand)] = 1
    return at


@rule
def _ground(village: Village, rules: Rules, player: Player, out: Array[float], first: int) -> int:
    """The tiles around the player, as its map has them. Beyond the edge there are trees."""
    radius = rules.view_radius + WIDER
    side = 2 * radius + 1
    plane = side * side
    left, top = (player.x >> TILE_BITS) - radius, (player.y >> TILE_BITS) - radius
    for row in range(side):
        start, at = max(0, min(HEIGHT - 1, top + row)) * WIDTH, first + row * side
        if side == _DEFAULT_SIDE and 0 <= left <= WIDTH - side:  # a constant length unrolls
            _write_tiles(part(village.tiles, start + left, _DEFAULT_SIDE), out, at, _DEFAULT_PLANE)
            continue
        for column in range(side):
            cell = start + max(0, min(WIDTH - 1, left + column))
            _write_tiles(part(village.tiles, cell, 1), out, at + column, plane)
    _tiles_in_sight(village, rules, player, radius, part(out, first + 3 * plane, plane))
    return first + _GROUND_SIZE * plane


@inlined_rule
def _write_tiles(tiles: Array[int], out: Array[float], at: int, plane: int) -> None:
    for index, tile in enumerate(tiles):
        out[at + index] = _COVER[tile]
        out[at + plane + index], out[at + 2 * plane + index] = _SOLID[tile], _OPAQUE[tile]


@rule
def _tiles_in_sight(
    village: Village, rules: Rules, player: Player, radius: int, out: Array[float]
) -> None:
    """Most tiles are plainly out of sight, so each row first lists the others, as bits."""
    box, column, row = player.glance, player.x >> TILE_BITS, player.y >> TILE_BITS
    left = max(column - radius, box.left + TILE // 2 - 1 >> TILE_BITS)
    right = min(column + radius, WIDTH - 1, box.right - TILE // 2 >> TILE_BITS)
    top = max(row - radius, 0, box.top + TILE // 2 - 1 >> TILE_BITS)
    bottom = min(row + radius, HEIGHT - 1, box.bottom - TILE // 2 >> TILE_BITS)
    for down in range(top, bottom + 1):
        y, likely = down * TILE + TILE // 2, 0
        for across in range(left, right + 1):
            is_open = village.tiles[down * WIDTH + across] < Tile.WALL
            x = across * TILE + TILE // 2
            likely |= (is_open & might_see(village, rules, player, x, y)) << across
        at = (down - row + radius) * (2 * radius + 1) + radius - column
        while likely:
            across, likely = lowest_bit(likely), likely & likely - 1
            out[at + across] = can_see(village, rules, player, across * TILE + TILE // 2, y)


@rule
def _items(village: Village, rules: Rules, player: Player, out: Array[float], first: int) -> int:
    keys, count, listed = local_ints(MAX_ITEMS), 0, local_ints(_KINDS)
    for index, item in enumerate(village.items):
        if item.holder == NONE and in_sight(village, rules, player, item.x, item.y):
            count = _insert(keys, count, player, index, item.x, item.y)
    for key in part(keys, 0, count):
        item = village.items[key & _INDEX_MASK]
        if listed[item.kind] < _ITEM_ROWS:
            at = first + (item.kind * _ITEM_ROWS + listed[item.kind]) * _ITEM_SIZE
            listed[item.kind] += 1
            write_bearing(player, item.x, item.y, out, at)
            out[at + 3] = item.lit
            out[at + 4] = key & _INDEX_MASK == player.aimed_item and not player.doctor
    return first + _KINDS * _ITEM_ROWS * _ITEM_SIZE


@rule
def _props_and_skulls(
    village: Village, rules: Rules, seat: int, out: Array[float], first: int
) -> int:
    """The props in sight, then the skulls of the nearest group that the seat has yet to light."""
    player, keys, count = village.players[seat], local_ints(MAX_TASKS), 0
    for index, task in enumerate(village.tasks):
        if in_sight(village, rules, player, task.x, task.y):
            count = _insert(keys, count, player, index, task.x, task.y)
    skulls_at, has_skulls = first + _PROP_ROWS * _PROP_SIZE, False
    for row, key in enumerate(part(keys, 0, count)):
        task, at = village.tasks[key & _INDEX_MASK], first + row * _PROP_SIZE
        own = task.owner == seat and not task.done
        aimed = own and key & _INDEX_MASK == player.aimed_task
        if row < _PROP_ROWS:
            write_bearing(player, task.x, task.y, out, at)
            out[at + 3 + task.kind], out[at + 6] = 1, task.progress / task.goal
            out[at + 7], out[at + 8], out[at + 9] = task.done, own, aimed
        if own and task.kind == TaskKind.SKULLS and not has_skulls:
            _skulls(rules, player, task, aimed, out, skulls_at)
            has_skulls = True
    return skulls_at + rules.skulls * _SKULL_SIZE


@rule
def _skulls(
    rules: Rules, player: Player, task: Task, aimed: bool, out: Array[float], at: int
) -> None:
    for skull, offset in enumerate(part(rules.skull_offsets, 0, rules.skulls)):
        write_bearing(player, task.x + offset.x, task.y + offset.y, out, at)
        out[at + 3], out[at + 4] = task.burning >> skull & 1, aimed and skull == player.aimed_skull
        at += _SKULL_SIZE


@rule
def _lights(village: Village, rules: Rules, player: Player, out: Array[float], first: int) -> int:
    keys, count = local_ints(MAX_ITEMS), 0
    for index, item in enumerate(part(village.items, 0, rules.lights)):
        if item.lit:
            count = _insert(keys, count, player, index, item.x, item.y)
    for row, key in enumerate(part(keys, 0, count)):
        item, at = village.items[key & _INDEX_MASK], first + row * _LIGHT_SIZE
        write_bearing(player, item.x, item.y, out, at)
        out[at + 3] = item.kind == ItemKind.LANTERN
    return first + rules.lights * _LIGHT_SIZE


@rule
def _places(village: Village, player: Player, tile: int, out: Array[float], first: int) -> int:
    """The nearest plinths, or points of the pumpkin patches, that the map shows."""
    keys, count = local_ints(_PLACE_ROWS), 0
    for index, cell in enumerate(part(village.haunts, 0, village.haunt_count)):
        if village.tiles[cell] == tile:
            count = _insert(keys, count, player, index, middle_x(cell), middle_y(cell))
    for row, key in enumerate(part(keys, 0, count)):
        cell = village.haunts[key & _INDEX_MASK]
        write_bearing(player, middle_x(cell), middle_y(cell), out, first + row * _BEARING_SIZE)
    return first + _PLACE_ROWS * _BEARING_SIZE


@rule
def _slots(village: Village, player: Player, out: Array[float], at: int) -> int:
    for slot, index in enumerate(player.slots):
        if index != NONE:
            out[at + village.items[index].kind], out[at + 4] = 1, village.items[index].lit
        out[at + 5] = slot == player.hand
        at += _SLOT_SIZE
    return at


@rule
def _task_list_and_flags(village: Village, seat: int, out: Array[float], first: int) -> None:
    """For each kind, the count of open tasks and their best progress. A flag has no kind."""
    player, keys, count = village.players[seat], local_ints(MAX_TASKS), 0
    open_tasks = local_ints(_TASKS)
    for index, task in enumerate(village.tasks):
        if task.owner == seat and not task.done:
            count = _insert(keys, count, player, index, task.x, task.y)
            open_tasks[task.kind] += 1
            at = first + task.kind * _TASK_SIZE
            out[at] = open_tasks[task.kind] / (open_tasks[task.kind] + 1)
            out[at + 1] = max(out[at + 1], task.progress / task.goal)
    for row, key in enumerate(part(keys, 0, count)):
        task = village.tasks[key & _INDEX_MASK]
        at = first + _TASKS * _TASK_SIZE + row * _BEARING_SIZE
        write_bearing(player, task.x, task.y, out, at)


NO_HINTS = Observer(layout_of, observe)
