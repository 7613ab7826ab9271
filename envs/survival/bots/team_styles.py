"""The bot's styles in a game with teams. `styles.py` says what each weight means."""

from typing import Any

# From an evolution strategy in self-play. They are fixed, since the held-out styles use them.
PLAIN: dict[str, Any] = {
    "noise": 510,
    "same_way": 20,
    "health": 13,
    "power": 144,
    "meal": [20600, 4805, 1483, 363, -782, -381, -238],
    "mushroom": -9234,
    "beer": -19768,
    "outside": -616,
    "drained": -2298,
    "fatal": -8335,
    "closing": -607,
    "ring": [-6241, -269, 1124, -120],
    "contested": [2, 7, 57, 89],
    "team": {
        "support": 100,
        "arrives": [[46, 38, 55, 7], [168, 130, 47, 4]],
        "win": [[46858, 1450, -296], [2244, 7656, 30]],
        "lose": [[-197881, -35517, -60], [-5575, -101927, -14654]],
        "chase": [[543, 3747, 4866, 999, 639, 546, -783], [-183, 1053, 816, 420, 210, 195, 387]],
        "fear": [[-25, -370, 287, -1013, 169, -2, 42], [-87, -558, -615, -567, -389, 93, 312]],
        "pin": 83124,
        "guard": [[88, 8136, 4172, 752, 96, 164, -548], [404, 17948, 3556, 3288, 224, -2128, -380]],
        "together": [
            [[192, -352, 102, 154, -23, 67, 47], [-116, -899, 95, 144, 501, 63, 436]],
            [[489, 387, 1059, 763, 452, 14, -215], [119, 132, 726, 390, 35, 36, 17]],
            [[-309, 902, 1080, 278, 110, -3, 15], [-19, 1274, 1924, 265, 200, -1, 63]],
        ],
        "stay": [-640, -173, 210],
        "inward": [27, 44, 1196],
        "plenty": [45, 36, 38, 58, 17, 10, 2],
        "shared": [[6, 9, 79, 123], [10, 22, 74, 148]],
    },
}

# From benchmarks/expert/tune_team_bot.py.
_TACTICS = {
    "rank": [
        [172, -9, -51],
        [8, -15, -238],
        [-236, -257, -54],
        [-145, -313, -274],
        [-553, -288, -162],
        [-637, -363, -334],
        [-628, -488, -444],
        [-716, -623, -516],
        [-790, -760, -870],
        [-950, -861, -1127],
        [-1029, -1524, -1435],
    ],
    "stay": [8, -90, -69],
    "inward": [3, -13, -21],
    "ring": [
        [-24, 101, -290],
        [-11, -63, -144],
        [-12, 64, 306],
        [6, -6, 134],
        [42, -99, -5],
        [0, 12, 22],
        [-68, -240, -86],
        [45, -69, 152],
        [-92, 132, -28],
        [114, 165, -59],
    ],
    "meal": [-103, -64, -81],
    "power": [17, 62, 26],
    "health": [-7, -123, 14],
    "poison": [-682, -861, -584, -655],
    "together": [
        [[2, 5, -95], [48, 235, 182], [10, 40, 18], [-40, 85, 24], [22, 39, -33]],
        [[66, 173, 78], [49, 191, 144], [49, 119, 76], [-27, 45, -61], [93, 35, -114]],
    ],
    "strike": [[-770, 1449], [-894, 374]],
    "ahead": [
        [[-1201, 1222], [45, 944], [90, 176], [79, 80]],
        [[-1336, 302], [-1230, -171], [140, -117], [83, -132]],
        [[-1225, 1005], [207, 836], [295, 260], [126, 37]],
        [[-1210, 1067], [-856, 241], [468, 114], [57, 71]],
    ],
    "helps": [[[15, -43, 136], [317, 642, 370]], [[16, -84, -133], [-79, 600, 344]]],
    "exits": [[5, -571, -494], [-136, -31, -25], [-53, 106, 138], [10, 215, 142], [172, 280, 238]],
}

_TEAM = PLAIN["team"]
_CLOSE = [[0, 3000, 2000, 1000, 500, 0, 0]] * 2
_NOTHING = [[0] * 7] * 2


def _style(own: dict[str, Any], **teamwork: Any) -> dict[str, Any]:
    return PLAIN | own | {"team": _TEAM | teamwork}


TEAM_STYLES = {
    "scripted": _style({}, looks_ahead=True, tactics=_TACTICS),
    "wanderer": {"noise": 10_000, "outside": -10_000},
    # It leaves its food to run down whoever the pack can beat.
    "hunter": _style({}, chase=[[0, 9000, 9000, 6000, 4000, 2000, 0]] * 2, pin=4 * _TEAM["pin"]),
    "forager": _style({"health": PLAIN["power"]}, chase=_NOTHING, pin=0),
    # It holds the middle from the start, shoulder to shoulder.
    "sentinel": _style({}, together=[_CLOSE] * 3, inward=[1500] * 3, stay=[1000] * 3),
    # It scatters until it is cornered, and picks at random among its safe moves.
    "dodger": _style({"noise": 5000}, together=[_NOTHING, _NOTHING, _TEAM["together"][2]]),
    # It feeds one champion: a hero leaves all food to a stronger teammate, and goes for power.
    "glutton": _style({"health": 0, "contested": [100] * 4}, shared=[[100] * 4, [0] * 4]),
}
