"""The types of what `describe()` returns. It is all plain JSON data."""

from typing import NotRequired, TypedDict

RoomId = int | str


class ChestView(TypedDict):
    rarity: str  # COMMON, RARE or LEGENDARY


class MonsterView(TypedDict):
    type: str  # COMMON, CHAMPION, BOSS or LEGENDARY


class RoomView(TypedDict):
    """A room as a dungeon file has it."""

    id: RoomId
    type: str  # empty, treasure or monster
    exit: bool
    chest: NotRequired[ChestView]
    monster: NotRequired[MonsterView]
    roomIds: list[RoomId]
    xy: NotRequired[list[int]]  # its place on the map; only in a file


class DungeonView(TypedDict):
    """A dungeon file."""

    start: NotRequired[RoomId]
    rooms: dict[str, RoomView]  # by id


class FightView(TypedDict):
    monster: str  # as `MonsterView.type`
    name: str
    strength: int
    wounds: int  # that it takes in all
    wounds_left: int
    preparation: int
    chances: list[float]  # that a strike wounds, by turns of preparation


class DoorView(TypedDict):
    to: RoomId
    direction: str | None  # north, northeast, ...; None for a passage to a far room


class MapRoomView(TypedDict):
    x: int  # in rooms from the start, with y downward
    y: int
    seen: bool
    visited: bool
    hints: list[str]  # any of daylight, glint and growl
    points: int | None  # for the player, None until it is visited
    route: list[int] | None  # the doors that lead there from this room; None if it is not seen


class View(TypedDict):
    room: RoomId
    points: int
    dungeon: DungeonView  # for the player, the visited rooms only
    previous_room: RoomId
    tick: int  # turns taken
    torch: int | None  # turns allowed
    event: str  # what the last turn brought: an `Event`, in lower case
    outcome: str  # playing, escaped, dark or cut_off
    total_points: int | None  # the player learns it at the end
    exit_distance: int | None  # steps through visited rooms
    fight: FightView | None
    doors: list[DoorView]  # this room's, in the order of the actions
    map: dict[str, MapRoomView]  # by id; for the player, the seen rooms only
