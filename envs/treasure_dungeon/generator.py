"""Digs a dungeon on a grid: a tree of rooms, an exit at one of its leaves, then loops."""

from ...core.compile.compiler import rule
from ...core.compile.memory import local
from ...core.compile.records import as_numpy
from ...core.grids import UNREACHABLE, Direction, step_x, step_y
from ...core.splits import MAX_REDRAWS, split_of
from ...core.streams import Stream, below, between, mix, seed_stream
from .config import Rules
from .state import CONTENTS, GRID_DOORS, MAX_DOORS, Content, Dungeon, Room, Sign

# A cell of the grid holds a room's index, or one of these.
ROCK = -1
BORDER = -2

_GENERATOR_STREAM = 1  # the `purpose` that seeds it
_EXIT_DEPTH = 3  # the exit is at least this far from the start, if any leaf of the tree is
_SPREAD = 1 << 16  # a leaf's depth, a random number and its index are packed in this base


def prepare_grid(dungeon: Dungeon, side: int) -> None:
    """Fills the grid of a blank state with rock, inside a border that cannot be dug."""
    grid = as_numpy(dungeon.grid).reshape(side, side)
    grid[:] = BORDER
    grid[1:-1, 1:-1] = ROCK


@rule
def generate(dungeon: Dungeon, rules: Rules, seed: int) -> None:
    """Room 0 is the start. The split depends on the maze alone, so no test maze is trained on."""
    stream = local(Stream)
    seed_stream(stream, seed, _GENERATOR_STREAM)
    dungeon.room_count = between(stream, rules.rooms[0], rules.rooms[1])
    dungeon.most_doors = GRID_DOORS
    exit_index = 0
    for attempt in range(MAX_REDRAWS):
        if attempt:
            _clear_grid(dungeon, rules)
        _dig(dungeon, rules, stream)
        exit_index = _choose_exit(dungeon, stream)
        looped = rules.generator.loops == 0 or _add_loops(dungeon, rules, stream, exit_index)
        if looped and split_of(_hash_shape(dungeon, exit_index)) == rules.split:
            break
    for index in range(dungeon.room_count):
        list_doors(dungeon, rules, index)
        content = draw_content(rules, stream)
        empty = index == 0 or index == exit_index
        set_content(dungeon.rooms[index], 0 if empty else content, index == exit_index)


@rule
def set_content(room: Room, content: int, is_exit: bool) -> None:
    """Sets what a room holds, and the signs that show at its doors."""
    monster = content >= Content.COMMON_MONSTER
    chest = (content != Content.EMPTY) & (not monster)
    room.content = content
    room.signs = is_exit * Sign.DAYLIGHT + chest * Sign.GLINT + monster * Sign.GROWL
    room.to_exit = 0 if is_exit else UNREACHABLE
    room.to_unexplored = UNREACHABLE


@rule
def cell_beside(dungeon: Dungeon, rules: Rules, room: Room, direction: int) -> int:
    """The grid cell next to a generated room: an index, or below 0 if no room is there."""
    return dungeon.grid[(room.y + step_y(direction)) * rules.side + room.x + step_x(direction)]


@rule
def place(dungeon: Dungeon, rules: Rules, index: int, x: int, y: int) -> None:
    room = dungeon.rooms[index]
    room.x, room.y, room.sides = x, y, 0
    dungeon.grid[y * rules.side + x] = index


@rule
def _clear_grid(dungeon: Dungeon, rules: Rules) -> None:
    for index in range(dungeon.room_count):
        room = dungeon.rooms[index]
        dungeon.grid[room.y * rules.side + room.x] = ROCK


@rule
def join(room: Room, other: Room, direction: int) -> None:
    room.sides |= 1 << direction
    other.sides |= 1 << (3 - direction)


@rule
def _dig(dungeon: Dungeon, rules: Rules, stream: Stream) -> None:
    """Grows the tree, and leaves each room's depth in the queue."""
    depths = dungeon.queue
    x = between(stream, 1, rules.side - 2)
    place(dungeon, rules, 0, x, between(stream, 1, rules.side - 2))
    depths[0] = 0
    dug = 1
    while dug < dungeon.room_count:
        anywhere = below(stream, dug)
        parent = dug - 1 if below(stream, 100) < rules.generator.winding else anywhere
        room = dungeon.rooms[parent]
        choices = count = 0  # the directions that lead into rock, two bits each
        for direction in range(4):
            rock = cell_beside(dungeon, rules, room, direction) == ROCK
            choices |= (direction * rock) << (2 * count)
            count += rock
        if count:
            direction = choices >> (2 * below(stream, count)) & 3
            place(dungeon, rules, dug, room.x + step_x(direction), room.y + step_y(direction))
            join(room, dungeon.rooms[dug], direction)
            depths[dug] = depths[parent] + 1
            dug += 1


@rule
def _choose_exit(dungeon: Dungeon, stream: Stream) -> int:
    """A leaf of the tree, so that no other room lies behind it."""
    best = 0
    for index in range(1, dungeon.room_count):
        rank = exit_rank(dungeon, stream, index)
        best = max(best, (rank > 0) * (rank * _SPREAD + index))
    return best % _SPREAD


@rule
def exit_rank(dungeon: Dungeon, stream: Stream, index: int) -> int:
    """0 unless the room is a leaf. Otherwise its depth counts most, and then chance."""
    sides = dungeon.rooms[index].sides
    rank = min(dungeon.queue[index], _EXIT_DEPTH) * _SPREAD + below(stream, _SPREAD)
    return rank * (sides & (sides - 1) == 0)


@rule
def _add_loops(dungeon: Dungeon, rules: Rules, stream: Stream, exit_index: int) -> bool:
    """Opens the first shared wall that it finds, and some of the rest. False if there is none."""
    looped = False
    for index in range(dungeon.room_count - 1, -1, -1):
        room = dungeon.rooms[index]
        for direction in range(Direction.RIGHT.value, Direction.DOWN.value + 1):
            other = cell_beside(dungeon, rules, room, direction)
            shared = (other >= 0) & (room.sides >> direction & 1 == 0)
            chosen = (below(stream, 100) < rules.generator.loops) | (not looped)
            if shared & chosen & (index != exit_index) & (other != exit_index):
                join(room, dungeon.rooms[other], direction)
                looped = True
    return looped


@rule
def _hash_shape(dungeon: Dungeon, exit_index: int) -> int:
    """The same wherever on the grid the rooms lie, and in whatever order they were dug."""
    start, digest = dungeon.rooms[0], 0
    for index in range(dungeon.room_count):
        room = dungeon.rooms[index]
        offset = (room.y - start.y) * 256 + room.x - start.x
        digest ^= mix(offset, room.sides * 2 + (index == exit_index))
    return digest


@rule
def list_doors(dungeon: Dungeon, rules: Rules, index: int) -> None:
    room, count = dungeon.rooms[index], 0
    for slot in range(MAX_DOORS):
        room.doors[slot] = index
    for direction in range(4):
        room.doors[count] = cell_beside(dungeon, rules, room, direction)
        count += room.sides >> direction & 1
    room.doors[count] = index
    room.door_count = count


@rule
def draw_content(rules: Rules, stream: Stream) -> int:
    total = rules.contents[CONTENTS - 1].threshold
    drawn, content = below(stream, total), 0
    for candidate in rules.contents:
        content += drawn >= candidate.threshold
    return content if total else 0
