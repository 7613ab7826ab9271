"""The art of `picture.py`. A tile is 8 x 8 pixels."""

import numpy as np

from ....core.observe.atlas import Atlas, parse_art

WHITE, GREY, INK, PANEL, RAISED = 0xECEEF5, 0x6D7794, 0x0D101A, 0x1F2537, 0x39425F
GOLD, ORANGE, RED, PINK, PURPLE = 0xFFC857, 0xFF9248, 0xF0545C, 0xF484BE, 0xAA7CF4
BLUE, CYAN, GREEN = 0x509CFF, 0x70DCEE, 0x68D480
SEAT_COLOURS = (BLUE, ORANGE, GREEN, PINK, GOLD, PURPLE, CYAN, WHITE)

ATLAS = Atlas(
    {
        "k": INK,
        "w": WHITE,
        "y": GOLD,
        "o": ORANGE,
        "O": 0xC85C1C,
        "r": RED,
        "R": 0xA02C3C,
        "g": GREEN,
        "G": 0x348C54,
        "p": PURPLE,
        "c": CYAN,
        "s": 0xA8B0C4,  # steel
        "S": GREY,
        "d": 0x2C2840,  # the doctor's coat, and iron
        "f": 0xF4C8A0,  # skin
        "n": 0xA06C40,  # wood
        "N": 0x60402C,
        "e": 0xEEE2C8,  # bone and wax
        "_": (0x000000, 35),
    }
)

# By `Tile`: grass, lane, square, soil, graveyard, eaves, door, floor; then the solid ones.
_GROUND = parse_art(
    """
    aaaaaaaa bbbbbbbb cccCcccc dddddddd eeeeeeee fffFffff hHhhhhHh iiiiiiii
    aaaaaAaa bbBbbbbb cccCcccc DDDDDDDD eeeeeeee fffFffff hHhhhhHh iiiiiiii
    aaaaaAaa bbbbbbbb cccCcccc dddddddd eEeeeeee fffFffff hHhhhhHh iiiiiiii
    aaaaaaaa bbbbbbbb CCCCCCCC ddddtddd eeeeeeee FFFFFFFF hHhhhhHh IIIIIIII
    aaaaaaaa bbbbbbBb cccccccC dddddddd eeeeeeee fffffffF hHhhhhHh iiiiiIii
    aAaaaaaa bbbbbbbb cccccccC DDDDDDDD eeeeeEEe fffffffF hHhhhhHh iiiiiIii
    aaAaaaaa bBbbbbbb cccccccC dddddddd eeeeeeee fffffffF hHhhhhHh iiiiiIii
    aaaaaaaa bbbbbbbb CCCCCCCC dtdddddd eeeeeeee FFFFFFFF hHhhhhHh IIIIIIII

    Cmmmmmmc eemmmmee aNaaaNaa cMmmmmMc iiNNNNii wwwwwwwW aaTttTaa
    mwwwwwwM emwwwwMe anaaanaa MmMMMMmM iNnnnnNi wwwwwwwW aTttttTa
    mwmmmmmM emwMwwMe nnnnnnnn mMuuuuMm NMMMMMMN wwwwwwwW TttaattT
    mwmmmmmM emMMMwMe NnNNNnNN mMuUuuMm NnnnnnnN WWWWWWWW TttatttT
    mwmmmmmM emwMwwMe anaaanaa mMuuuuMm NnnnnnnN wwwWwwww TttttttT
    mwmmmmmM emwMwwMe nnnnnnnn mMuuuuMm NMMMMMMN wwwWwwww TTttttTT
    mMMMMMMM emwwwwMe NnNNNnNN MmmmmmmM iNnnnnNi wwwWwwww aTTTTTTa
    CMMMMMMC EEEEEEEE aNaaaNaa cMMMMMMc iiNNNNii WWWWWWWW aaaNNaaa
    """,
    {
        **{"a": 0x547E54, "A": 0x679560, "b": 0xA48E70, "B": 0x927C60, "c": 0x8C8C94},
        **{"C": 0x797984, "d": 0x70523A, "D": 0x5A402E, "e": 0x607468, "E": 0x4E6058},
        **{"f": 0x605A5C, "F": 0x524C50, "h": 0xC09C60, "H": 0xA07C48, "i": 0x966E48},
        **{"I": 0x7E5A3A, "m": 0xA4A8B8, "M": 0x606478, "n": 0xA87C4C, "N": 0x543824},
        **{"t": 0x2C6444, "T": 0x1A4030, "u": 0x284878, "U": 0x5080C0, "w": 0xDCD6CC},
        "W": 0x9C968E,
    },
)
# In percent of red, green and blue: out of sight, dim, and clear; and what a flame adds.
_SIGHT = np.array([(31, 35, 52), (58, 64, 81), (76, 83, 97)])
_FIRE = np.array([(0, 0, 0), (26, 15, -4), (48, 29, -8)])
SIGHT_LEVELS, FIRE_LEVELS = len(_SIGHT), len(_FIRE)


def _lit(picture: np.ndarray, percent: np.ndarray) -> np.ndarray:
    return np.minimum(255, picture[..., :3] * percent // 100).astype(np.uint8)


# By `Tile`, then by the level of sight, then by the level of firelight. These have no sprite
# numbers: their colours follow the atlas in `TILES`, and `lighting.py` copies them from there.
_LIT_GROUND = [
    _lit(picture, sight + fire * (2 if level else 1) // 2)
    for picture in _GROUND
    for level, sight in enumerate(_SIGHT)
    for fire in _FIRE
]
MAP_COLOURS = (  # by `Tile`
    *(0x2E4638, 0x4C463E, 0x50525C, 0x6E4420, 0x36443E, 0x24242E, 0x5C4C38, 0x3C3028),
    *(0xA4A8B8, 0x505A64, 0x5C4C38, 0x385078, 0x543824, 0x787678, 0x142C24),
)

# By `ItemKind`, and then each again as it looks while it burns.
ITEM = ATLAS.add("""
    ..... ..cc. ..G.. ..S.. ..y.. ..... ..... ..S..
    ..S.. ..c.c .oOo. .SSS. .yoy. ..... ..... .SSS.
    .kek. ..c.. oOoOo SdddS .kek. ..... ..... SywyS
    .kek. ..c.. oOoOo SdddS .kek. ..... ..... SyoyS
    keeek ..cc. .oOo. .SSS. keeek ..... ..... .SSS.
""")
FLAME = ATLAS.add(".y. \n ywy \n .o.")
# Unlit, then lit.
SKULL = ATLAS.add("""
    eee yyy
    SeS owo
    .e. .y.
""")
# By `TaskKind`, and then each again as it looks when it is done. Skulls are drawn on the first.
PROP = ATLAS.add("""
    .dddddd. ..NNNN.. ........ .OOOOOO. ..NNNN.. ..g..g..
    dddddddd .NnnnnN. .kkkkkk. OOOOOOOO .NkkkkN. .kkgkkk.
    dddddddd NnnyynnN kppppppk OOOOOOOO NkkeekkN kggggggk
    dddddddd NnyyyynN kdppppdk OOOOOOOO NkkeekkN kdggggdk
    dddddddd NnnyynnN kddddddk OOOOOOOO NkekkekN kddddddk
    dddddddd .NnyynN. kddddddk OOOOOOOO .NkeekN. kddddddk
    dddddddd .NnnnnN. .kddddk. OOOOOOOO .NkkkkN. .kddddk.
    .dddddd. ..NNNN.. .k.oo.k. .OOOOOO. ..NNNN.. .k.oo.k.
""")
SKULL_ICON = ATLAS.add("""
    ..eeee..
    .eeeeee.
    ekkeekke
    ekkeekke
    eeekkeee
    .eeeeee.
    ..ekke..
    ..eeee..
""")

# In each of `SEAT_COLOURS`: standing, then dead.
SURVIVOR = ATLAS.add(
    """
    ..kkk.. .......
    .kccck. .......
    .kfffk. .......
    kkfffkk .......
    kccccck .kkkkk.
    kccccck kfkccck
    .kccck. kfkccck
    .kNkNk. RRkkkkR
    ._____. .RRRRR.
    """,
    *({"c": colour} for colour in SEAT_COLOURS),
)
# Facing east, then west.
DOCTOR = ATLAS.add("""
    ..pkkkp.. ..pkkkp..
    .ppkkkpp. .ppkkkpp.
    pkkkkkkkp pkkkkkkkp
    .pkeree.. ..eerekp.
    .pkeeeeee eeeeeekp.
    pkkkkkp.e e.pkkkkkp
    pkkkkkkp. .pkkkkkkp
    pkkkkkkp. .pkkkkkkp
    .ppppppp. .ppppppp.
""")
FLAG = ATLAS.add("""
    wrrr.
    wrrrr
    wrr..
    w....
    w....
""")
RING = ATLAS.add("""
    ..wwwww..
    .w.....w.
    w.......w
    w.......w
    w.......w
    w.......w
    w.......w
    .w.....w.
    ..wwwww..
""")
DIAMOND = ATLAS.add("""
    ..w.. w...w
    .www. .w.w.
    wwwww ..w..
    .www. .w.w.
    ..w.. w...w
""")
CROSS = DIAMOND + 1
TICK = ATLAS.add("""
    ....g SSSSS .r.r. ..cc.
    ...gg .SSS. rrrrr .cc..
    g.gg. ..S.. rrrrr cccc.
    ggg.. .S.S. .rrr. ..cc.
    .g... SSSSS ..r.. .cc..
""")
HOURGLASS, HEART, BOLT = range(TICK + 1, TICK + 4)
# In the open, then under cover.
EYE = ATLAS.add("""
    ...rrrr... ....SS....
    .rr....rr. ..SSSSSS..
    r...ww...r SSSSSSSSSS
    r...ww...r .S......S.
    .rr....rr. .S......S.
    ...rrrr... .S......S.
""")

TILES = np.concatenate([ATLAS.tiles(), np.ravel(_LIT_GROUND)])
GROUND_START = len(TILES) - np.size(_LIT_GROUND)
