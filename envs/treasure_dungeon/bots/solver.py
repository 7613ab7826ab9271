"""The best possible play, by a player who knows the map and every roll.

A fight's rolls do not depend on when it is fought, so each has one least cost. The points and the
fighting turns of a route then depend only on the set of rooms that it visits, and a breadth-first
search over (set of rooms, room) finds the shortest walk for every set.
"""

from bisect import insort
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ....core.compile.compiler import kernel
from ....core.compile.records import Array, Record, i8, i32
from ....core.engine.match import Match
from ....core.errors import InputError
from ....core.setup import Setup
from ..config import Rules
from ..rules.dice import strike_wins, total_points, worth_of
from ..rules.knowledge import is_exit, is_visited
from ..rules.step import turn_limit
from ..state import PREPARE, STRIKE, Dungeon, Fight, Outcome

MAX_SOLVED_ROOMS = 20

_ROOM_BITS = 5  # a node of the search is `set of rooms << _ROOM_BITS | room`
_ROOM_MASK = (1 << _ROOM_BITS) - 1
_WAS_NEW = 1 << _ROOM_BITS  # a flag in `came_from`, whose low bits are the previous room + 1


@dataclass(frozen=True)
class Solution:
    """If there is no way out in time, the numbers are 0 and there are no actions."""

    score: float
    points: int
    actions: tuple[int, ...]  # the shortest list that gets these points out


class _Search(Record):
    # By room: its bit in a set of rooms, the turns of its fight, and its points. A visited room
    # has 0 for all three, and an exit has no bit.
    bits: Annotated[Array[i32], MAX_SOLVED_ROOMS]
    costs: Annotated[Array[i32], MAX_SOLVED_ROOMS]
    gains: Annotated[Array[i32], MAX_SOLVED_ROOMS]
    turns_left: i32
    # The best ending so far:
    gain: i32
    turns: i32
    last_node: i32
    exit: i32


def solve(env: Any) -> Solution:
    """The best possible play from an env's present state, which is not changed.

    Args:
        env: A Treasure Dungeon env that has been reset, with up to 20 rooms.

    Returns:
        The score, the points and the actions. Just after a reset, that score is the episode's
        ceiling: no player can do better.
    """
    match = env.unwrapped.match
    if not isinstance(match.state, Dungeon):
        raise InputError(f"The solver is for Treasure Dungeon, not {match.setup.game.title}.")
    match.engine.require_started()
    return _solve_state(match.state, match.setup.plan.rules)


def compare_with_ceiling(setup: Setup, seed: int, report: dict[str, float]) -> dict[str, float]:
    """An episode's figures for `playfield eval`. Too large a dungeon has none."""
    match = Match(setup)
    match.reset(seed)
    if match.state.room_count > MAX_SOLVED_ROOMS:
        return {}
    rules: Any = setup.plan.rules
    ceiling = _solve_state(match.state, rules).score
    return {"ceiling": ceiling} | ({"of_ceiling": report["score"] / ceiling} if ceiling else {})


def _solve_state(dungeon: Dungeon, rules: Rules) -> Solution:
    if dungeon.room_count > MAX_SOLVED_ROOMS:
        raise InputError(
            f"The solver takes up to {MAX_SOLVED_ROOMS} rooms, "
            f"and this dungeon has {dungeon.room_count}."
        )
    here, turns_left = dungeon.here, turn_limit(dungeon, rules) - dungeon.turns
    actions = _quickest_fight(dungeon, rules, here, dungeon.fight, turns_left)
    points = dungeon.points + dungeon.rooms[here].worth * (dungeon.fight.wounds_left > 0)
    if len(actions) > turns_left or dungeon.outcome > Outcome.ESCAPED:
        return Solution(0.0, 0, ())
    if not is_exit(dungeon.rooms[here]):
        gain, onwards = _best_route(dungeon, rules, turns_left - len(actions))
        if not onwards:
            return Solution(0.0, 0, ())
        points, actions = points + gain, actions + onwards
    total = total_points(dungeon, rules)
    # Rounded as the env's score is, so that the two can be compared exactly.
    return Solution(float(np.float32(points / total if total else 1)), points, tuple(actions))


def _quickest_fight(
    dungeon: Dungeon, rules: Rules, room: int, fight: Fight, turns_left: int
) -> list[int]:
    """The fewest actions that finish `fight`, or more than `turns_left` if none do so in time.

    Each strike has a least preparation that wins it. Of the first so many strikes, it is best to
    win those that need the least, and to make the rest unprepared.
    """
    if fight.wounds_left == 0:
        return []
    strength = worth_of(dungeon, rules, room)
    cheapest: list[tuple[int, int]] = []  # turns of preparing, and the strike
    best, strikes = [STRIKE] * (turns_left + 1), 0
    while strikes + 1 < len(best):
        ready = fight.preparation if strikes == 0 else 0
        for preparation in range(ready, rules.most_preparation + 1):
            might = rules.might[preparation]
            if strike_wins(dungeon, room, fight.strikes + strikes, might, strength):
                insort(cheapest, (preparation - ready, strikes))
                del cheapest[fight.wounds_left :]
                break
        strikes += 1
        turns = strikes + sum(preparing for preparing, _ in cheapest)
        if len(cheapest) == fight.wounds_left and turns < len(best):
            preparing = {strike: turns for turns, strike in cheapest}
            best = [a for s in range(strikes) for a in [PREPARE] * preparing.get(s, 0) + [STRIKE]]
    return best


def _best_route(dungeon: Dungeon, rules: Rules, turns_left: int) -> tuple[int, list[int]]:
    """The most points that can still be won, and the actions that win them and leave."""
    search, fights, sets = _Search(turns_left=turns_left, gain=-1), {}, 1
    for index in range(dungeon.room_count):
        room = dungeon.rooms[index]
        if is_visited(room):
            continue
        fight = Fight(wounds_left=rules.contents[room.content].wounds)
        fights[index] = _quickest_fight(dungeon, rules, index, fight, turns_left)
        search.costs[index], search.gains[index] = (
            len(fights[index]),
            worth_of(dungeon, rules, index),
        )
        if not is_exit(room):
            search.bits[index], sets = sets, sets * 2
    # Few nodes are ever reached, and the system commits only the pages that are touched.
    came_from = np.zeros(sets << _ROOM_BITS, np.int8)
    _explore(dungeon, search, came_from, *np.empty((3, sets * dungeon.room_count), np.int32))
    if search.gain < 0:
        return 0, []
    route, node = [search.exit], search.last_node
    while node != dungeon.here:
        room, mark = node & _ROOM_MASK, int(came_from[node])
        route.append(room)
        visited = node >> _ROOM_BITS ^ (search.bits[room] if mark & _WAS_NEW else 0)
        node = visited << _ROOM_BITS | (mark & _ROOM_MASK) - 1
    actions, room = [], dungeon.here
    for onward in reversed(route):
        actions += [list(dungeon.rooms[room].doors).index(onward), *fights.pop(onward, ())]
        room = onward
    return search.gain, actions


@kernel("the solver of Treasure Dungeon")
def _explore(
    dungeon: Dungeon,
    search: _Search,
    came_from: Array[i8],
    nodes: Array[i32],
    spent: Array[i32],
    gained: Array[i32],
) -> None:
    """Leaves the best ending in `search`. The last three arrays are the queue."""
    nodes[0], spent[0], gained[0] = dungeon.here, 0, 0
    came_from[dungeon.here] = 1
    done, reached = 0, 1
    while done < reached:
        visited, index = nodes[done] >> _ROOM_BITS, nodes[done] & _ROOM_MASK
        for door in range(dungeon.rooms[index].door_count):
            near = dungeon.rooms[index].doors[door]
            new = visited & search.bits[near] == 0
            turns = spent[done] + 1 + new * search.costs[near]
            gain = gained[done] + new * search.gains[near]
            node = (visited | search.bits[near]) << _ROOM_BITS | near
            if turns > search.turns_left:
                continue
            if is_exit(dungeon.rooms[near]):
                if gain > search.gain or (gain == search.gain and turns < search.turns):
                    search.gain, search.turns = gain, turns
                    search.last_node, search.exit = nodes[done], near
            elif came_from[node] == 0:
                came_from[node] = index + 1 + new * _WAS_NEW
                nodes[reached], spent[reached], gained[reached] = node, turns, gain
                reached += 1
        done += 1
