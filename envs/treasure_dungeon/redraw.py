"""Draws anew what the player cannot know: the unseen rooms, and what the signs do not tell."""

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, fill, local, local_ints, part
from ...core.compile.records import Array
from ...core.grids import Direction, step_x, step_y
from ...core.streams import Stream, below, between, seed_stream
from .config import Rules
from .generator import (
    BORDER,
    ROCK,
    cell_beside,
    draw_content,
    exit_rank,
    join,
    list_doors,
    place,
    set_content,
)
from .rules.knowledge import is_exit, is_unexplored, is_visited
from .state import MAX_ROOMS, Content, Dungeon, Outcome, Room, Sign


@rule
def redraw_hidden(dungeon: Dungeon, rules: Rules, seat: int, seed: int) -> None:
    """A file's rooms are the same in every episode, so only their dice are hidden.

    The seen rooms keep their indexes, which are their ids in a view.
    """
    if len(dungeon.grid) == 0 or dungeon.outcome != Outcome.PLAYING:
        return
    stream = local(Stream)
    seed_stream(stream, seed, 0)
    fewest, width, height = _measure(dungeon, rules)
    clear(dungeon.queue)
    wanted = between(stream, fewest, rules.rooms[1])
    # The seen rooms could lie anywhere on the grid that leaves space for the others.
    columns, rows = rules.side - 1 - width, rules.side - 1 - height
    first, count = below(stream, columns * rows), 0
    for attempt in range(columns * rows):
        y, x = divmod((first + attempt) % (columns * rows), columns)
        _place_seen_rooms(dungeon, rules, x + 1, y + 1)
        count = _grow(dungeon, rules, stream, wanted)
        if count >= fewest:
            break
    dungeon.room_count = max(count, fewest)
    _seal_rooms_from(dungeon, rules, count)
    _finish(dungeon, rules, stream)


@rule
def _measure(dungeon: Dungeon, rules: Rules) -> tuple[int, int, int]:
    """The fewest rooms that there can be, and the width and height of those that are seen."""
    left = top = rules.side
    right = bottom = last = seen = exits = 0
    for index in range(dungeon.room_count):
        room = dungeon.rooms[index]
        if not room.seen:
            continue
        left, right = min(left, room.x), max(right, room.x)
        top, bottom = min(top, room.y), max(bottom, room.y)
        last, seen, exits = index, seen + 1, exits + is_exit(room)
    fewest = max(rules.rooms[0], last + 1, seen + (exits == 0))
    if rules.torch == 0:  # the step limit grows with the rooms, and has not been reached
        fewest = max(fewest, dungeon.turns // rules.steps_per_room + 1)
    return min(fewest, rules.rooms[1]), right - left + 1, bottom - top + 1


@rule
def _keep_seen_sides(dungeon: Dungeon, rules: Rules, room: Room) -> None:
    for direction in range(4):
        near = cell_beside(dungeon, rules, room, direction)
        if near < 0 or not is_visited(dungeon.rooms[near]):
            room.sides &= ~(1 << direction)


@rule
def _place_seen_rooms(dungeon: Dungeon, rules: Rules, left: int, top: int) -> None:
    """Empties the grid, and puts the seen rooms on it with their top left corner at a cell."""
    old_left = old_top = rules.side
    for room in dungeon.rooms:
        if not room.seen:
            clear(room)
            continue
        old_left, old_top = min(old_left, room.x), min(old_top, room.y)
        if not is_visited(room):
            _keep_seen_sides(dungeon, rules, room)
    fill(dungeon.grid, BORDER)
    for row in range(1, rules.side - 1):
        fill(part(dungeon.grid, row * rules.side + 1, rules.side - 2), ROCK)
    for index, room in enumerate(dungeon.rooms):
        if room.seen:
            room.x, room.y = room.x - old_left + left, room.y - old_top + top
            dungeon.grid[room.y * rules.side + room.x] = index


@rule
def _grow(dungeon: Dungeon, rules: Rules, stream: Stream, wanted: int) -> int:
    """Digs on from the unexplored rooms, as the generator does. Returns how many rooms there are.

    That is fewer than `wanted` if there is no rock left to dig. Depths are left in the queue.
    """
    parents, count, depths = local_ints(MAX_ROOMS), 0, dungeon.queue
    for index, room in enumerate(dungeon.rooms):
        if is_unexplored(room):
            parents[count], count = index, count + 1
            depths[index] = 1 if _leads_to_start(dungeon, rules, room) else 2
    newest = False  # whether the last of `parents` was just dug
    for index in range(wanted):
        while not dungeon.rooms[index].seen and dungeon.rooms[index].sides == 0:
            if count == 0:
                return index
            winds = newest and below(stream, 100) < rules.generator.winding
            choice = count - 1 if winds else below(stream, count)
            newest = _dig_from(dungeon, rules, stream, parents[choice], index)
            if newest:
                depths[index] = depths[parents[choice]] + 1
                parents[count], count = index, count + 1
            else:
                parents[choice], count = parents[count - 1], count - 1
    return wanted


@rule
def _leads_to_start(dungeon: Dungeon, rules: Rules, room: Room) -> bool:
    for direction in range(4):
        if room.sides >> direction & 1 and cell_beside(dungeon, rules, room, direction) == 0:
            return True
    return False


@rule
def _dig_from(dungeon: Dungeon, rules: Rules, stream: Stream, parent: int, index: int) -> bool:
    """Digs room `index` beside `parent`. False if no rock is beside it."""
    room, chosen, choices = dungeon.rooms[parent], 0, 0
    for direction in range(4):
        if cell_beside(dungeon, rules, room, direction) == ROCK:
            choices += 1
            chosen = direction if below(stream, choices) == 0 else chosen
    if choices:
        place(dungeon, rules, index, room.x + step_x(chosen), room.y + step_y(chosen))
        join(room, dungeon.rooms[index], chosen)
    return choices > 0


@rule
def _seal_rooms_from(dungeon: Dungeon, rules: Rules, first: int) -> None:
    """Rooms that could not be dug get no doors. Only a state that was edited has any."""
    cell = 0
    for index in range(first, dungeon.room_count):
        if not dungeon.rooms[index].seen:
            while dungeon.grid[cell] != ROCK:
                cell += 1
            place(dungeon, rules, index, cell % rules.side, cell // rules.side)


@rule
def _finish(dungeon: Dungeon, rules: Rules, stream: Stream) -> None:
    """Gives the rooms that are not visited an exit, loops, doors and contents."""
    rooms, exit_index, best = part(dungeon.rooms, 0, dungeon.room_count), -1, 0
    for index, room in enumerate(rooms):
        if room.seen and is_exit(room):
            exit_index = index
            break
        rank = 0 if room.seen else exit_rank(dungeon, stream, index)
        if rank > best:
            exit_index, best = index, rank
    _add_loops(dungeon, rules, stream, rooms, exit_index)
    for index, room in enumerate(rooms):
        if not is_visited(room):
            list_doors(dungeon, rules, index)
        if not room.seen:
            content = 0 if index == exit_index else draw_content(rules, stream)
            set_content(room, content, index == exit_index)
        elif not is_visited(room):
            room.content = _draw_behind(rules, stream, room.signs)
    clear(dungeon.queue)


@rule
def _add_loops(
    dungeon: Dungeon, rules: Rules, stream: Stream, rooms: Array[Room], exit_index: int
) -> None:
    for index, room in enumerate(rooms):
        if is_visited(room) or index == exit_index:
            continue
        for direction in range(Direction.RIGHT.value, Direction.DOWN.value + 1):
            other = cell_beside(dungeon, rules, room, direction)
            hidden = other >= 0 and other != exit_index and not is_visited(rooms[other])
            if hidden and below(stream, 100) < rules.generator.loops:
                join(room, rooms[other], direction)


@rule
def _draw_behind(rules: Rules, stream: Stream, signs: int) -> int:
    """A chest for a glint and a monster for a growl, each by its weight."""
    if not signs & (Sign.GLINT + Sign.GROWL):
        return Content.EMPTY
    first, last = Content.COMMON_CHEST.value, Content.LEGENDARY_CHEST.value
    if signs & Sign.GROWL:
        first, last = Content.COMMON_MONSTER.value, Content.LEGENDARY_MONSTER.value
    low, high = rules.contents[first - 1].threshold, rules.contents[last].threshold
    drawn, content = low + below(stream, high - low), first
    while content < last and drawn >= rules.contents[content].threshold:
        content += 1
    return content
