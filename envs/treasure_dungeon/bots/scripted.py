"""The scripted player. It reads the signs at doors and the rooms it has been in, and no roll."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local_ints
from ....core.compile.records import Array
from ....core.grids import UNREACHABLE
from ....core.streams import CERTAIN, Stream
from ..config import MAX_WOUNDS, ODDS_TURNS, BotEstimates, ContentRules, Rules
from ..generator import cell_beside
from ..rules.knowledge import is_unexplored, is_visited
from ..state import CHESTS, MAX_ROOMS, MONSTERS, PREPARE, STRIKE, Dungeon, Room, Sign

_ODDS_SIZE = ODDS_TURNS * (MAX_WOUNDS + 1)
_LEAST_GAIN = CERTAIN // 50  # in the chance of getting out, for which it fights more slowly
_NEVER = -(1 << 40)  # the value of a room that is not worth entering
_MOST_SPARE_TURNS = 3  # that `late_opening` is paid for


@rule
def bot(
    dungeon: Dungeon, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    if dungeon.fight.wounds_left > 0:
        out[0] = PREPARE if dungeon.fight.preparation < _preparation(dungeon, rules) else STRIKE
    else:
        out[0] = _choose_door(dungeon, rules)


@rule
def quickest_preparation(rules: Rules, strength: int, least: int) -> int:
    """How long to prepare for the fewest turns a wound on average, with `least` already done."""
    best, fewest = least, 1 << 60
    for preparation in range(least, rules.most_preparation + 1):
        might = rules.might[preparation]
        turns = (1 + preparation) * (might + strength) * CERTAIN // might
        if turns < fewest:
            best, fewest = preparation, turns
    return best


@rule
def _chance_after(
    odds: Array[int], rules: Rules, strength: int, preparation: int, turns: int, wounds: int
) -> int:
    """The chance of winning in time, by a strike with `preparation` and then `turns` more."""
    if turns < 0:
        return 0
    might, at = rules.might[preparation], wounds * ODDS_TURNS + turns
    return (might * odds[at - ODDS_TURNS] + strength * odds[at]) // (might + strength)


@rule
def _fill_odds(odds: Array[int], rules: Rules, strength: int, wounds: int) -> None:
    """Fills `odds`, by wounds and then turns, with the best chance of winning in time."""
    for turns in range(ODDS_TURNS):
        odds[turns] = CERTAIN
        for left in range(1, wounds + 1):
            best = 0
            for preparation in range(rules.most_preparation + 1):
                after = turns - preparation - 1
                best = max(best, _chance_after(odds, rules, strength, preparation, after, left))
            odds[left * ODDS_TURNS + turns] = best


@rule
def _preparation(dungeon: Dungeon, rules: Rules) -> int:
    """The quickest way to fight, unless another is likelier to leave time to get out."""
    fight, room = dungeon.fight, dungeon.rooms[dungeon.here]
    quickest = quickest_preparation(rules, room.worth, fight.preparation)
    spare = rules.torch - dungeon.turns - room.to_exit
    if rules.torch == 0 or not 0 < spare < ODDS_TURNS:
        return quickest
    odds = local_ints(_ODDS_SIZE)
    _fill_odds(odds, rules, room.worth, fight.wounds_left)
    best, likeliest = quickest, -1
    for preparation in range(fight.preparation, rules.most_preparation + 1):
        after = spare - (preparation - fight.preparation) - 1
        chance = _chance_after(odds, rules, room.worth, preparation, after, fight.wounds_left)
        chance += _LEAST_GAIN * (preparation == quickest)
        if chance > likeliest:
            best, likeliest = preparation, chance
    return best


@rule
def _choose_door(dungeon: Dungeon, rules: Rules) -> int:
    """The first door on the way to the best unexplored room, or else to the exit."""
    queue, steps, first_door = local_ints(MAX_ROOMS), local_ints(MAX_ROOMS), local_ints(MAX_ROOMS)
    best, most = _door_to_exit(dungeon), _NEVER
    queue[0] = dungeon.here
    done, reached = 0, 1
    while done < reached:
        index = queue[done]
        done += 1
        for door in range(dungeon.rooms[index].door_count):
            near = dungeon.rooms[index].doors[door]
            if steps[near] or near == dungeon.here:
                continue
            steps[near] = steps[index] + 1
            first_door[near] = door if index == dungeon.here else first_door[index]
            if is_visited(dungeon.rooms[near]):
                queue[reached] = near
                reached += 1
            elif is_unexplored(dungeon.rooms[near]):
                value = _room_value(dungeon, rules, dungeon.rooms[near], steps[near])
                if value > most:
                    best, most = first_door[near], value
    return best


@rule
def _door_to_exit(dungeon: Dungeon) -> int:
    room = dungeon.rooms[dungeon.here]
    for door in range(room.door_count):
        if dungeon.rooms[room.doors[door]].to_exit < room.to_exit:
            return door
    return 0


@rule
def _steps_to_exit(dungeon: Dungeon, room: Room) -> int:
    """Steps to the exit from an unexplored room, by the doors that were seen to lead into it."""
    steps = UNREACHABLE
    for door in range(room.door_count):
        near = dungeon.rooms[room.doors[door]]
        if is_visited(near):
            steps = min(steps, near.to_exit + 1)
    return steps


@rule
def _blank_sides(dungeon: Dungeon, rules: Rules, room: Room) -> int:
    """How many sides of a room are blank on the player's map, and so may lead somewhere new."""
    if len(dungeon.grid) == 0:
        return 2  # a file's rooms lie on no grid
    blank = 0
    for direction in range(4):
        near = cell_beside(dungeon, rules, room, direction)
        blank += near < 0 or not dungeon.rooms[near].seen
    return blank


@rule
def _room_value(dungeon: Dungeon, rules: Rules, room: Room, steps: int) -> int:
    """What going to a room `steps` away is worth, in tenths of a point, or `_NEVER`."""
    if rules.torch == 0:
        return -steps
    estimates, growl = rules.estimates, room.signs & Sign.GROWL != 0
    points = (
        estimates.monster_points
        if growl
        else estimates.chest_points * (room.signs & Sign.GLINT != 0)
    )
    tenths, prices = 10 * steps + estimates.fight_tenths * growl, rules.bot
    way_back = _steps_to_exit(dungeon, room)
    if way_back == UNREACHABLE:
        turn = prices.search_turn + prices.urgency * dungeon.turns // rules.torch
        return 10 * (points + prices.opening * _blank_sides(dungeon, rules, room)) - turn * tenths
    spare = rules.torch - dungeon.turns - steps - way_back
    if spare < 0:
        return _NEVER
    if growl and spare < ODDS_TURNS:
        at_risk = dungeon.points * (CERTAIN - estimates.win_chance[spare]) // CERTAIN
        points = estimates.win_points[spare] - at_risk
    left_over = max(0, spare - 1 - estimates.fight_tenths * growl // 10)
    points += (
        prices.late_opening * _blank_sides(dungeon, rules, room) * min(_MOST_SPARE_TURNS, left_over)
    )
    if points <= 0:
        return _NEVER
    return 10 * (points - prices.exit_step * way_back) - prices.turn * tenths


def estimate(rules: Rules) -> BotEstimates:
    """Computes the bot's averages from the config, taking each monster at its mean strength."""
    chests = [rules.contents[content] for content in CHESTS.values()]
    monsters = [rules.contents[content] for content in MONSTERS.values()]

    def mean(contents: list[ContentRules], values: list[int]) -> int:
        weights = [content.weight for content in contents]
        weights = weights if any(weights) else [1] * len(contents)
        return sum(w * value for w, value in zip(weights, values, strict=True)) // sum(weights)

    strengths, tenths, chances = [], [], []
    for monster in monsters:
        strength, odds = (monster.least + monster.most) // 2, [0] * _ODDS_SIZE
        preparation = quickest_preparation(rules, strength, 0)
        might = rules.might[preparation]
        _fill_odds(odds, rules, strength, monster.wounds)
        strengths.append(strength)
        tenths.append(10 * monster.wounds * (1 + preparation) * (might + strength) // might)
        chances.append(odds[monster.wounds * ODDS_TURNS :][:ODDS_TURNS])
    by_turns = [list(column) for column in zip(*chances, strict=True)]
    return BotEstimates(
        chest_points=mean(chests, [(chest.least + chest.most) // 2 for chest in chests]),
        monster_points=mean(monsters, strengths),
        fight_tenths=mean(monsters, tenths),
        win_chance=[mean(monsters, column) for column in by_turns],
        win_points=[
            mean(monsters, [c * s for c, s in zip(column, strengths, strict=True)]) // CERTAIN
            for column in by_turns
        ],
    )
