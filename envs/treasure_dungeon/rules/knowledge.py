"""What the player has learned of the map: which rooms are seen, and how far things are."""

from ....core.compile.compiler import rule
from ....core.grids import UNREACHABLE
from ..config import Rules
from ..state import Dungeon, Room, Sign


@rule
def is_visited(room: Room) -> bool:
    return room.signs & Sign.VISITED != 0


@rule
def is_exit(room: Room) -> bool:
    return room.signs & Sign.DAYLIGHT != 0


@rule
def is_unexplored(room: Room) -> bool:
    """Seen through a door and not entered. An exit does not count, as it ends the game."""
    return room.seen & (room.signs & (Sign.VISITED + Sign.DAYLIGHT) == 0)


@rule
def offset_to(dungeon: Dungeon, rules: Rules, index: int) -> tuple[int, int]:
    """How many rooms east and south of the player a room lies on the map."""
    if len(rules.positions):
        here, there = rules.positions[dungeon.here], rules.positions[index]
        return there.x - here.x, there.y - here.y
    room, other = dungeon.rooms[dungeon.here], dungeon.rooms[index]
    return other.x - room.x, other.y - room.y


@rule
def discover(dungeon: Dungeon) -> None:
    """Updates the player's map on entering a room for the first time."""
    room = dungeon.rooms[dungeon.here]
    dungeon.unexplored -= is_unexplored(room)
    room.signs = room.signs & Sign.DAYLIGHT | Sign.VISITED
    room.seen = True
    dungeon.visited += 1
    to_exit, leads_on = room.to_exit, False
    for door in range(dungeon.most_doors):
        near = dungeon.rooms[room.doors[door]]
        was_seen, near.seen = near.seen, True
        unexplored = is_unexplored(near)
        dungeon.unexplored += unexplored & (not was_seen)
        near.to_unexplored *= not unexplored
        leads_on |= unexplored
        to_exit = min(to_exit, near.to_exit + 1)
    room.to_exit = to_exit
    if to_exit < UNREACHABLE:
        _update_exit_distances(dungeon)
    # Only the distances of this room and its neighbours are observed. Next to an unexplored room
    # they are known without a search, so the search waits until the player turns back.
    room.to_unexplored, dungeon.stale = 1, True
    if not leads_on:
        measure_unexplored(dungeon)


@rule
def _update_exit_distances(dungeon: Dungeon) -> None:
    """A new room can only bring the exit nearer, so the search stops where nothing changes."""
    queue = dungeon.queue
    queue[0] = dungeon.here
    done, reached = 0, 1
    while done < reached:
        room = dungeon.rooms[queue[done]]
        done += 1
        for door in range(room.door_count):
            near = dungeon.rooms[room.doors[door]]
            if is_visited(near) & (near.to_exit > room.to_exit + 1):
                near.to_exit = room.to_exit + 1
                queue[reached] = room.doors[door]
                reached += 1


@rule
def measure_unexplored(dungeon: Dungeon) -> None:
    """A search from every unexplored room at once.

    It is most of a step's cost, and its branches could not be predicted. So it has none: each
    room is written to the queue, and stays there only if `reached` goes up.
    """
    rooms, queue = dungeon.rooms, dungeon.queue
    done = reached = 0
    for index in range(dungeon.room_count):
        unexplored = is_unexplored(rooms[index])
        rooms[index].to_unexplored = UNREACHABLE * (not unexplored)
        queue[reached] = index
        reached += unexplored
    dungeon.stale = False
    while done < reached:
        room = rooms[queue[done]]
        done += 1
        further = room.to_unexplored + 1
        for door in range(dungeon.most_doors):
            index = room.doors[door]
            known = rooms[index].to_unexplored
            nearer = is_visited(rooms[index]) & (further < known)
            rooms[index].to_unexplored = known + nearer * (further - known)
            queue[reached] = index
            reached += nearer
