"""The game as JSON data: whole, or as the player knows it."""

from typing import Any

from ...core.grids import UNREACHABLE
from ...core.setup import Setup
from .chart import Place, chart
from .config import Rules
from .dice import worth_of
from .levels import Chamber, Level
from .state import Content, Dungeon, Event, Outcome, Room, Sign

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

_HINTS = [
    [sign.name.lower() for sign in Sign if sign != Sign.VISITED and signs & sign]
    for signs in range(2 * Sign.VISITED)
]


def describe(dungeon: Dungeon, setup: Setup, seat: int | None) -> dict[str, Any]:
    """For a seat, `dungeon` holds the visited rooms, and `map` adds those seen through a door."""
    rules: Any = setup.plan.rules
    rooms = list(dungeon.rooms)[: dungeon.room_count]
    ids, doors, places = _geography(rooms, setup.level)
    whole, here = seat is None, rooms[dungeon.here]
    open_book = [whole or bool(room.signs & Sign.VISITED) for room in rooms]
    chambers = [
        Chamber(
            ids[index],
            Content(room.content),
            bool(room.signs & Sign.DAYLIGHT),
            tuple(ids[near] for near in doors[index]),
        )
        for index, room in enumerate(rooms)
        if open_book[index]
    ]
    level = Level.model_construct(rooms=chambers, start=setup.level and setup.level.start)
    over = dungeon.outcome != Outcome.PLAYING
    worths = [
        worth_of(dungeon, rules, index) if shown or over else 0
        for index, shown in enumerate(open_book)
    ]
    return {
        "room": ids[dungeon.here],
        "points": dungeon.points,
        "dungeon": level.written(),
        "previous_room": ids[dungeon.previous],
        "tick": dungeon.turns,
        "torch": rules.torch or None,
        "event": Event(dungeon.event).name.lower(),
        "outcome": Outcome(dungeon.outcome).name.lower(),
        "total_points": sum(worths) if whole or over else None,
        "exit_distance": None if here.to_exit == UNREACHABLE else here.to_exit,
        "fight": _fight(dungeon, rules),
        "doors": [
            {"to": ids[near], "direction": _direction(places[dungeon.here], places[near])}
            for near in doors[dungeon.here]
        ],
        "map": {
            str(ids[index]): _spot(room, places[index], worths[index] if open_book[index] else None)
            for index, room in enumerate(rooms)
            if whole or room.seen
        },
    }


def _geography(rooms: list[Room], level: Level | None) -> tuple[Any, Any, Any]:
    """By room: its id, the rooms that it leads to, and its place, counted from the start."""
    doors = tuple(tuple(room.doors[: room.door_count]) for room in rooms)  # pyright: ignore[reportArgumentType]
    if level is None:
        x, y = rooms[0].x, rooms[0].y
        return range(1, len(rooms) + 1), doors, [(room.x - x, room.y - y) for room in rooms]
    ids = [room.id for room in level.rooms]
    return ids, doors, chart(doors, ids.index(level.first_room))


def _direction(place: Place, other: Place) -> str | None:
    """None for a passage that winds off to a room that is not next to this one."""
    return COMPASS.get((other[0] - place[0], other[1] - place[1]))


def _spot(room: Room, place: Place, points: int | None) -> dict[str, Any]:
    return {
        "x": place[0],
        "y": place[1],
        "seen": room.seen,
        "visited": bool(room.signs & Sign.VISITED),
        "hints": list(_HINTS[room.signs]),
        "points": points,
    }


def _fight(dungeon: Dungeon, rules: Rules) -> dict[str, Any] | None:
    fight, room = dungeon.fight, dungeon.rooms[dungeon.here]
    if fight.wounds_left == 0:
        return None
    mights = [rules.might[turns] for turns in range(rules.most_preparation + 1)]
    return {
        "monster": Content(room.content).grade,
        "strength": room.worth,
        "wounds": rules.prizes[room.content].wounds,
        "wounds_left": fight.wounds_left,
        "preparation": fight.preparation,
        "chances": [might / (might + room.worth) for might in mights],  # by preparation
    }
