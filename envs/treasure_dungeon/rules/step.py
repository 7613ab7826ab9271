"""A turn in the dungeon: take a door, strike or prepare."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.game import Status
from ....core.observe.rows import Row, as_row
from ....core.streams import seed_stream
from ..config import Rules
from ..generator import generate
from ..state import MAX_DOORS, PREPARE, STRIKE, Content, Dungeon, Event, Outcome
from .dice import roll_worth, strike_wins, total_points
from .knowledge import discover, is_exit, is_visited, measure_unexplored

_DICE_STREAM = 0  # the `purpose` that seeds it


class Report(Row):
    score: float
    escaped: float
    points: float
    turns: float
    rooms: float
    chests: float
    monsters: float


@rule
def start(dungeon: Dungeon, rules: Rules, seed: int) -> None:
    seed_stream(dungeon.dice, seed, _DICE_STREAM)
    if dungeon.room_count == 0:  # a level's rooms are already in the blank state
        generate(dungeon, rules, seed)
    _enter(dungeon, rules, dungeon.here)


@rule
def turn_limit(dungeon: Dungeon, rules: Rules) -> int:
    return rules.torch if rules.torch else rules.steps_per_room * dungeon.room_count


@rule
def open_doors(dungeon: Dungeon) -> int:
    return dungeon.rooms[dungeon.here].door_count * (dungeon.fight.wounds_left == 0)


@rule
def can_prepare(dungeon: Dungeon, rules: Rules) -> bool:
    fight = dungeon.fight
    return (fight.wounds_left > 0) & (fight.preparation < rules.most_preparation)


@rule
def mask(dungeon: Dungeon, rules: Rules, seat: int, out: Array[int]) -> None:
    doors = open_doors(dungeon)
    for door in range(MAX_DOORS):
        out[door] = door < doors
    out[STRIKE] = dungeon.fight.wounds_left > 0
    out[PREPARE] = can_prepare(dungeon, rules)


@rule
def step(
    dungeon: Dungeon,
    rules: Rules,
    actions: Array[int],
    ticks: int,
    rewards: Array[float],
    illegal: Array[bool],
) -> None:
    action = actions[0]
    dungeon.turns += 1
    if action < open_doors(dungeon):
        _enter(dungeon, rules, dungeon.rooms[dungeon.here].doors[action])
    elif action == STRIKE and dungeon.fight.wounds_left > 0:
        _strike(dungeon, rules)
    elif action == PREPARE and can_prepare(dungeon, rules):
        dungeon.fight.preparation += 1
        dungeon.event = Event.PREPARED
    else:
        dungeon.event = Event.WASTED
        illegal[0] = True

    # A chest in the first room is opened before any step, and is rewarded here with the first.
    reward = rules.rewards.turn + rules.rewards.point * (dungeon.points - dungeon.rewarded)
    dungeon.rewarded = dungeon.points
    if is_exit(dungeon.rooms[dungeon.here]) and dungeon.fight.wounds_left == 0:
        dungeon.outcome = Outcome.ESCAPED
        reward += rules.rewards.escape
    elif dungeon.turns == rules.torch:
        dungeon.outcome = Outcome.DARK
        reward += rules.rewards.lost_point * dungeon.points
    elif dungeon.turns == turn_limit(dungeon, rules):
        dungeon.outcome = Outcome.CUT_OFF
    rewards[0] = reward


@rule
def _enter(dungeon: Dungeon, rules: Rules, index: int) -> None:
    room = dungeon.rooms[index]
    dungeon.previous, dungeon.here = dungeon.here, index
    if is_visited(room):
        dungeon.event = Event.RETURNED
        if dungeon.stale:
            measure_unexplored(dungeon)
        return
    room.worth = roll_worth(dungeon, rules, index)
    discover(dungeon)
    if room.content == Content.EMPTY:
        dungeon.event = Event.ENTERED
    elif room.content < Content.COMMON_MONSTER:
        dungeon.event = Event.OPENED
        dungeon.points += room.worth
        dungeon.chests += 1
    else:
        dungeon.event = Event.MET
        dungeon.fight.wounds_left = rules.contents[room.content].wounds
        dungeon.fight.strikes = 0


@rule
def _strike(dungeon: Dungeon, rules: Rules) -> None:
    fight, strength = dungeon.fight, dungeon.rooms[dungeon.here].worth
    won = strike_wins(
        dungeon, dungeon.here, fight.strikes, rules.might[fight.preparation], strength
    )
    fight.strikes += 1
    fight.preparation = 0
    fight.wounds_left -= won
    if fight.wounds_left > 0:
        dungeon.event = Event.WOUNDED if won else Event.MISSED
    else:
        dungeon.event = Event.SLEW
        dungeon.points += strength
        dungeon.monsters += 1


@rule
def status(dungeon: Dungeon, rules: Rules, seat: int) -> int:
    if dungeon.outcome == Outcome.PLAYING:
        return Status.PLAYING
    return Status.TRUNCATED if dungeon.outcome == Outcome.CUT_OFF else Status.TERMINATED


@rule
def report(dungeon: Dungeon, rules: Rules, seat: int, out: Array[float]) -> None:
    escaped, row = dungeon.outcome == Outcome.ESCAPED, as_row(Report, out)
    row.score = 0.0
    if escaped:
        total = total_points(dungeon, rules)
        row.score = dungeon.points / total if total else 1.0
    row.escaped, row.points, row.turns = escaped, dungeon.points * escaped, dungeon.turns
    row.rooms, row.chests, row.monsters = dungeon.visited, dungeon.chests, dungeon.monsters
