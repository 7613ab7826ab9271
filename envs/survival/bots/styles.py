"""The bot's styles. Each is a table of weights, from which `scripted.py` scores the four moves."""

from typing import Annotated, Any

from ....core.compile.records import Array, Record, i16, i32

REACH = 7  # tables by distance have this many items, and the last stands for all beyond


ByDistance = Annotated[Array[i32], REACH]
ByOrder = Annotated[Array[ByDistance], 2]  # the other hero moves after this one, or before it
NearByOrder = Annotated[Array[Annotated[Array[i32], 3]], 2]  # up to two steps away


ByMood = Annotated[Array[i16], 3]  # calm, with a rival near, or cornered
ByOutcome = Annotated[Array[i16], 2]  # the hero would lose a fight, or win it


class Tactics(Record):
    """A move's features, in hundredths, or their weights. `tactics.py` multiplies the two.

    An order is 0 if the other hero moves after this one, and 1 if it moves before.
    """

    rank: Annotated[Array[ByMood], 11]  # by how far its plain score is below the best, in doublings
    stay: ByMood  # it goes nowhere
    inward: ByMood  # for each step that it gets nearer to the centre
    # By ring of the zone, from two outside its rim to two inside. Then again, if it closes soon.
    ring: Annotated[Array[ByMood], 10]
    meal: ByMood  # the plain score of the best food near it
    power: ByMood  # for each 10 points that it eats, as is `health`
    health: ByMood
    poison: Annotated[Array[i16], 4]  # it eats beer, all its power's worth, a mushroom, a fatal one
    together: Annotated[Array[Annotated[Array[ByMood], 5]], 2]  # by order, and steps to a teammate
    strike: Annotated[Array[ByOutcome], 2]  # by order: it goes to where a rival is now
    # By order, and by steps to where a rival will be. Then again, if that is on the zone's rim.
    ahead: Annotated[Array[Annotated[Array[ByOutcome], 4]], 4]
    # It ends next to a cell that a teammate may fight over. By whether the rival moves before that
    # teammate, by the steps between those two, and by who would win alone: the rival whatever the
    # hero does, the rival unless the hero helps, or the teammate.
    helps: Annotated[Array[Annotated[Array[Annotated[Array[i16], 3]], 2]], 2]
    exits: Annotated[Array[ByMood], 5]  # by how many safe moves it leaves for the next round


class Teamwork(Record):
    """The weights that only `team.py` reads. A mood is calm, with a rival near, or cornered."""

    support: i32  # how much of the rules' support it reckons with, in hundredths
    # By distance: the chance in hundredths that a hero who is yet to move will stand next to a
    # cell. For a teammate, and for a rival.
    arrives: Annotated[Array[Annotated[Array[i32], 4]], 2]
    win: NearByOrder  # for being near a rival, if the hero would win a fight over its own cell
    lose: NearByOrder  # ... or lose it
    chase: ByOrder  # ... if it would win a fight over the rival's cell
    fear: ByOrder  # ... or lose that
    pin: i32  # for standing next to a rival that a teammate can then strike
    guard: ByOrder  # for being near a teammate that needs its support
    together: Annotated[Array[ByOrder], 3]  # by mood: for being near a teammate
    stay: Annotated[Array[i32], 3]  # by mood: for a move that goes nowhere
    inward: Annotated[Array[i32], 3]  # by mood: for each step nearer to the centre
    plenty: ByDistance  # as `Style.meal`, for all the food together
    # As `Style.contested`, for a teammate that is weaker than the hero, and for a stronger one.
    shared: Annotated[Array[Annotated[Array[i32], 4]], 2]
    looks_ahead: bool  # if not, it goes by the weights above alone
    tactics: Tactics


class Style(Record):
    noise: i32  # the most that is added to a move at random
    same_way: i32  # for going the same way again
    health: i32  # for each point that a food gives, as is `power`
    power: i32
    meal: ByDistance  # by distance: multiplies a food's score, in hundredths
    mushroom: i32  # for stepping on a level of it, as is `beer`
    beer: i32
    outside: i32  # for each step that it would take to get back into the zone
    drained: i32  # ... for each hundredth of its health that those steps would cost
    fatal: i32  # ... and if they would cost it all
    closing: i32  # for being on the rim of a zone that will soon close
    ring: Annotated[Array[i32], 4]  # on the zone's rim, and on the rings inside it
    inward: i32  # for each step nearer to the centre
    # By how the rival compares (far stronger, stronger, weaker, far weaker), by whether it moves
    # after the hero or before, and by distance. Then all again, for two that will swap that order.
    rival: Annotated[Array[ByDistance], 16]
    diagonal: Annotated[Array[i32], 4]  # by how the rival compares: for touching it at a corner
    # For `routes.py`, which is used only if the first item here is not 0.
    route: Annotated[Array[i32], 4]  # by move: multiplies a cell's score, in thousandths
    route_poison: i32  # a cell's score if it holds poison
    route_outside: i32  # ... or if it will be outside the zone
    # Multiplies a food's score, in hundredths, if a rival is two steps nearer to it than the hero,
    # one step nearer, as near, or further.
    contested: Annotated[Array[i32], 4]
    team: Teamwork


# These weights suit the preset `arena`. They alternate with distance because everyone moves in
# every round: of two heroes, only one can land on the other. Which one depends on who moves first,
# and on whether their distance is even.
_THREATS = [
    [-20000, -13200, 0, -120, 10, 0, 0],
    [-400, -17900, -11700, -40, -125, 10, -40],
    [-18100, -3600, -15, -100, 0, 20, 5],
    [-8300, -14900, -4100, -125, -85, 0, 40],
]
_PREY = [
    [950, 45, 105, 0, 60, 0, 45],
    [-75, 165, 25, 45, 15, 105, 0],
    [990, 105, 130, 80, 120, 0, 25],
    [-10, 105, 40, 45, 35, -10, 0],
]
_BEST = {
    "noise": 14,
    "same_way": 2,
    "health": 19,
    "power": 87,
    "meal": [920, 240, 120, 60, 40, 3, 0],
    "mushroom": -2500,
    "beer": -2000,
    "outside": -75,
    "drained": -180,
    "fatal": -2000,
    "closing": -80,
    "ring": [-1100, -45, 0, 30],
    "inward": 38,
    "rival": (_THREATS + _PREY) * 2,
}
_CHASE = [4000, 2500, 2000, 1500, 1000, 500, 0]

# For `rotate_turns`, from benchmarks/expert/tune_survival_bot.py.
_BEST_IN_ROTATION = {
    "noise": 58,
    "same_way": -2,
    "health": 16,
    "power": 150,
    "meal": [1405, 28, 178, 236, 196, -22, -104],
    "mushroom": -4650,
    "beer": -5363,
    "outside": 26,
    "drained": -1672,
    "fatal": -2855,
    "closing": -517,
    "ring": [-777, -187, 252, -323],
    "inward": 136,
    "rival": [
        [-41176, -117035, -85, 81, 1073, -7, -139],
        [-609, -89188, -50309, 13, -368, -36, -38],
        [-44556, -41873, -3049, -223, 63, 787, 658],
        [-67163, -205308, -16289, -567, -902, 17, 231],
        [48205, -15, 3197, -3, -3, 59, -1],
        [-197, 202, 1255, 155, 83, 657, -44],
        [3094, 242, 86, 58, 62, 88, -82],
        [38, 50, 239, -42, -151, 34, -68],
        [-34843, -90198, -1276, 257, 1560, -59, -30],
        [-422, -82286, -7688, -25, -293, 12, 181],
        [-55398, -12102, -16163, 17, -1, 345, 411],
        [-25749, -160997, -5821, -477, -639, 132, 45],
        [25293, -103, 1897, 54, -19, 61, -149],
        [-23, 153, 1580, 114, -25, 221, 12],
        [8856, 127, 168, 210, -100, 55, 83],
        [243, -125, 136, -90, 61, 68, 187],
    ],
    "diagonal": [-14, -433, 2137, 107],
    "route": [83001, 38999, 15847, 4442],
    "route_poison": -977,
    "route_outside": -282,
    "contested": [-2, 0, 28, 154],
}


def _styles(best: dict[str, Any], scale: int) -> dict[str, dict[str, Any]]:
    """`scale` keeps each style's own weights as strong as those that it takes from `best`."""

    def with_prey(by_distance: list[int]) -> dict[str, Any]:
        """The same care with stronger rivals, and these scores for all the weaker ones."""
        prey, rows = [scale * it for it in by_distance], enumerate(best["rival"])
        return best | {"rival": [row if at % 8 < 4 else prey for at, row in rows]}

    return {
        "scripted": best,
        "wanderer": {"noise": 10_000, "outside": -10_000},
        "hunter": with_prey(_CHASE),
        "forager": with_prey([0] * REACH) | {"health": 60 * scale, "power": 30},
        "sentinel": best | {"inward": 10 * best["inward"]},
        "dodger": best | {"noise": 500 * scale},
        "glutton": best | {"health": 0, "power": 4 * best["power"], "contested": [100] * 4},
    }


STYLES, STYLES_IN_ROTATION = _styles(_BEST, 1), _styles(_BEST_IN_ROTATION, 10)
