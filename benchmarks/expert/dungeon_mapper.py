"""A player of Treasure Dungeon that draws its own map from the observation without hints."""

from typing import Any

import numpy as np

import playfield
from playfield.envs.treasure_dungeon.observe.no_hints import LAYOUT
from playfield.envs.treasure_dungeon.state import PREPARE, STRIKE

Place = tuple[int, int]

SIGN_POINTS = {"glint": 30, "growl": 10}  # what it expects of a room, after the turns of a fight
TURN_POINTS, FIGHT_TURNS = 6, 7


def _named(observation: np.ndarray, part: str) -> list[dict[str, float]]:
    rows = np.atleast_2d(LAYOUT.take(observation, part)).tolist()
    return [dict(zip(LAYOUT[part].axes[-1], row, strict=True)) for row in rows]


class Mapper(playfield.Policy):
    """Goes to the best unvisited room that leaves time to get out, and then to the exit.

    With `remembers=False` it plays in the same way, but loses its map after every step.
    """

    def __init__(self, remembers: bool) -> None:
        self._remembers, self._random = remembers, np.random.default_rng(0)
        self._maps: dict[int, dict[Place, dict[Place, dict]]] = {}  # by id, room and next room
        self._places: dict[int, Place] = {}

    def act(self, observations: Any, masks: Any, ids: Any, starts: Any) -> list[int]:
        rows = zip(observations, masks, ids.tolist(), strict=True)
        return [self._action(*row) for row in rows]

    def _action(self, observation: np.ndarray, mask: np.ndarray, game: int) -> int:
        (fight,), (hero,) = _named(observation, "fight"), _named(observation, "hero")
        if fight["fighting"]:
            return PREPARE if mask[PREPARE] and fight["might"] < fight["strength"] else STRIKE
        rooms = self._maps.setdefault(game, {}) if self._remembers else {}
        x, y = here = self._places.get(game, (0, 0))
        doors = [door for door in _named(observation, "doors") if door["present"]]
        rooms[here] = {(x + int(door["east"]), y + int(door["south"])): door for door in doors}
        turns_left = round(16 * hero["turns_left"] / (1 - hero["turns_left"]))
        self._places[game] = self._next_room(rooms, here, turns_left)
        return list(rooms[here]).index(self._places[game])

    def _next_room(self, rooms: dict, here: Place, turns_left: int) -> Place:
        routes = _routes(rooms, here)
        doors = {place: door for room in rooms.values() for place, door in room.items()}
        way_out = next((place for place, door in doors.items() if door["daylight"]), None)
        if way_out:
            beside_exit = next(place for place, room in rooms.items() if way_out in room)
            back = _routes(rooms, beside_exit)
        best, most = way_out, -np.inf
        for place, door in doors.items():
            if place in rooms or place == way_out:
                continue
            steps = len(routes[place])
            if way_out and steps + len(back[place]) + 1 + FIGHT_TURNS * door["growl"] > turns_left:
                continue
            points = sum(door[sign] * it for sign, it in SIGN_POINTS.items())
            points += self._random.random() - TURN_POINTS * (steps + door["came_from"])
            if points > most:
                best, most = place, points
        return routes[best][0]


def _routes(rooms: dict, start: Place) -> dict[Place, list[Place]]:
    """The rooms on the shortest way from `start` to each room that it has seen."""
    routes, queue = {start: []}, [start]
    for place in queue:
        for near in rooms.get(place, ()):
            if near not in routes:
                routes[near] = [*routes[place], near]
                queue.append(near)
    return routes
