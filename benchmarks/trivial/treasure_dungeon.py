"""A short policy for Treasure Dungeon's `expert`. Places are complex numbers."""

from typing import Any

import numpy as np

from playfield.envs.treasure_dungeon.observe.no_hints import LAYOUT
from playfield.envs.treasure_dungeon.state import PREPARE, STRIKE

from .reading import OneByOne, Seen


def _routes(rooms: dict, start: complex) -> dict:
    """The rooms on the shortest way to each room that it has seen."""
    routes, queue = {start: []}, [start]
    for place in queue:
        new = [near for near in rooms.get(place, ()) if near not in routes]
        routes |= {near: [*routes[place], near] for near in new}
        queue += new
    return routes


def keep_a_map(seen: Seen, mask: np.ndarray, memory: dict) -> Any:
    """Goes to the best new room that leaves time to get out, and then to the exit."""
    if seen.fight.fighting:
        return PREPARE if mask[PREPARE] and seen.fight.might < seen.fight.strength else STRIKE
    rooms, here = memory.setdefault("rooms", {}), memory.get("here", 0j)
    rooms[here] = {here + complex(it.east, it.south): it for it in seen.doors if it.present}
    new = {at: door for room in rooms.values() for at, door in room.items() if at not in rooms}
    routes, turns = _routes(rooms, here), 16 * seen.hero.turns_left / (1 - seen.hero.turns_left)
    worth = {at: 5 * it.glint + 2 * it.growl - len(routes[at]) for at, it in new.items()}
    for way_out in (at for at, door in new.items() if door.daylight):
        back = _routes(rooms, next(at for at in rooms if way_out in rooms[at]))
        needed = {at: len(routes[at]) + len(back[at]) + 1 + 7 * new[at].growl for at in new}
        worth = {at: worth[at] for at in new if needed[at] < turns + 0.5} | {way_out: -99}
    memory["here"] = routes[max(worth, key=worth.__getitem__)][0]
    return list(rooms[here]).index(memory["here"])


POLICIES = {"treasure-dungeon": {"keep a map, and go home in time": OneByOne(keep_a_map, LAYOUT)}}
