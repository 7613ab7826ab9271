"""The game as JSON data: whole, or as the player knows it."""

from collections.abc import Sequence
from typing import Any

from ...core.grids import UNREACHABLE
from ...core.observe.views import view_of
from ...core.setup import Setup
from .config import Rules
from .levels import Level, LevelRoom
from .positions import Doors, Place
from .rules.dice import total_points, worth_of
from .rules.knowledge import is_exit, is_visited
from .state import Content, Dungeon, Outcome, Room, Sign
from .view import FightView, MapRoomView, RoomId, View

COMPASS = {
    (0, -1): "north",
    (1, 0): "east",
    (0, 1): "south",
    (-1, 0): "west",
    (1, -1): "northeast",
    (1, 1): "southeast",
    (-1, 1): "southwest",
    (-1, -1): "northwest",
}

_MONSTER_NAMES = {
    "COMMON": "cave slime",
    "CHAMPION": "skeleton champion",
    "BOSS": "ogre boss",
    "LEGENDARY": "legendary dragon",
}
_HINTS = [
    [sign.name.lower() for sign in Sign if sign != Sign.VISITED and signs & sign]
    for signs in range(2 * Sign.VISITED)
]


def describe(dungeon: Dungeon, setup: Setup, seat: int | None) -> View:
    """For a seat, `dungeon` holds the visited rooms, and `map` adds those seen through a door."""
    rules: Any = setup.plan.rules
    rooms = list(dungeon.rooms)[: dungeon.room_count]
    ids, doors, places = _ids_doors_and_places(rooms, rules, setup.level)
    whole, here = seat is None, dungeon.here
    inside = [index for index, room in enumerate(rooms) if whole or is_visited(room)]
    worths = {index: worth_of(dungeon, rules, index) for index in inside}
    routes = _routes(rooms, doors, here)
    level_rooms = [_level_room(rooms[index], index, ids, doors) for index in inside]
    level = Level.model_construct(rooms=level_rooms, start=setup.level and setup.level.start)
    playing = dungeon.outcome == Outcome.PLAYING
    return view_of(
        View,
        dungeon,
        room=ids[here],
        dungeon=level.to_plain(),
        previous_room=ids[dungeon.previous],
        tick=dungeon.turns,
        torch=rules.torch or None,
        total_points=None if playing and not whole else total_points(dungeon, rules),
        exit_distance=None if rooms[here].to_exit == UNREACHABLE else rooms[here].to_exit,
        fight=_fight(dungeon, rules),
        doors=[
            {"to": ids[near], "direction": _direction(places[here], places[near])}
            for near in doors[here]
        ],
        map={
            str(ids[index]): _map_room(room, places[index], worths.get(index), routes.get(index))
            for index, room in enumerate(rooms)
            if whole or room.seen
        },
    )


def _level_room(room: Room, index: int, ids: Sequence[RoomId], doors: Doors) -> LevelRoom:
    leads_to = tuple(ids[near] for near in doors[index])
    return LevelRoom(ids[index], Content(room.content), is_exit(room), leads_to)


def _routes(rooms: list[Room], doors: Doors, here: int) -> dict[int, list[int]]:
    """The doors to take to each room that is seen, by the shortest way through visited rooms."""
    routes: dict[int, list[int]] = {here: []}
    waiting = [here]
    for index in waiting:
        for door, near in enumerate(doors[index]):
            if near not in routes:
                routes[near] = [*routes[index], door]
                waiting += [near] * is_visited(rooms[near])
    return routes


def _ids_doors_and_places(
    rooms: list[Room], rules: Rules, level: Level | None
) -> tuple[Sequence[RoomId], Doors, Sequence[Place]]:
    """By room: its id, the rooms that it leads to, and its place, counted from the start."""
    doors = tuple(tuple(room.doors[: room.door_count]) for room in rooms)  # pyright: ignore[reportArgumentType]
    if level is None:
        x, y = rooms[0].x, rooms[0].y
        return range(1, len(rooms) + 1), doors, [(room.x - x, room.y - y) for room in rooms]
    return [room.id for room in level.rooms], doors, [(it.x, it.y) for it in rules.positions]


def _direction(place: Place, other: Place) -> str | None:
    """None for a passage that winds off to a room that is not next to this one."""
    return COMPASS.get((other[0] - place[0], other[1] - place[1]))


def _map_room(room: Room, place: Place, points: int | None, route: list[int] | None) -> MapRoomView:
    return {
        "x": place[0],
        "y": place[1],
        "seen": room.seen,
        "visited": is_visited(room),
        "hints": list(_HINTS[room.signs]),
        "points": points,
        "route": route,
    }


def _fight(dungeon: Dungeon, rules: Rules) -> FightView | None:
    fight, room = dungeon.fight, dungeon.rooms[dungeon.here]
    if fight.wounds_left == 0:
        return None
    mights = [rules.might[turns] for turns in range(rules.most_preparation + 1)]
    return {
        "monster": Content(room.content).grade,
        "name": _MONSTER_NAMES[Content(room.content).grade],
        "strength": room.worth,
        "wounds": rules.contents[room.content].wounds,
        "wounds_left": fight.wounds_left,
        "preparation": fight.preparation,
        "chances": [might / (might + room.worth) for might in mights],  # by preparation
    }
