"""The art of `picture.py`."""

import numpy as np

from ....core.observe.atlas import Atlas, parse_art

ROOM_SIZE, WALL = 64, 12  # pixels; a door is as large as the wall is thick

WHITE, GREY, INK, PANEL = 0xECEEF5, 0x6D7794, 0x0D101A, 0x1F2537
GOLD, ORANGE, RED, GREEN, BLUE, SKY = 0xFFC857, 0xFF9248, 0xF0545C, 0x68D480, 0x509CFF, 0xBFEFFF

ATLAS = Atlas(
    {
        "k": INK,
        "w": WHITE,
        "y": GOLD,
        "o": ORANGE,
        "r": RED,
        "R": 0xA02C3C,
        "g": GREEN,
        "G": 0x348C54,
        "b": BLUE,
        "B": 0x2C58A8,
        "c": SKY,
        "s": 0xA8B0C4,  # steel and pale stone
        "S": GREY,
        "f": 0xF4C8A0,  # skin
        "n": 0xA06C40,  # wood
        "N": 0x60402C,
        "e": 0xEEE2C8,  # bone
        "_": (0x000000, 35),
        "1": 0x2A3048,  # walls
        "2": 0x454E6E,
        "3": 0x525C80,
        "4": 0x5C4E48,  # floors
        "5": 0x7A6858,
        "6": 0x84725E,
    }
)


def _room() -> np.ndarray:
    """Bricks around flagstones, darker away from the hero's torch."""
    bricks, flagstones = parse_art(
        """
        33333331 66666664
        22222221 65555554
        22222221 65555554
        11111111 65555554
        33313333 65555554
        22212222 65555554
        22212222 65555554
        11111111 44444444
        """,
        ATLAS.palette,
    )
    room, floor = np.tile(bricks, (8, 8, 1)), slice(WALL, ROOM_SIZE - WALL)
    room[floor, floor] = np.tile(flagstones, (5, 5, 1))
    offsets = (2 * np.arange(ROOM_SIZE) + 1 - ROOM_SIZE) ** 2
    percent = 125 - (offsets[:, None] + offsets) // 110
    percent[WALL : WALL + 2, floor] -= 35  # the shadows of the north and west walls
    percent[WALL + 2 : ROOM_SIZE - WALL, WALL] -= 25
    room[..., :3] = room[..., :3] * percent[..., None] // 100
    return room


ROOM = ATLAS.add_pictures(_room())

# Dark, then visited, then with daylight. `DOOR_FRAME` is drawn over the one just used.
DOOR = ATLAS.add(
    """
    ...ssssss...
    .sssuuuusss.
    .ssuuuuuuss.
    ssuuuuuuuuss
    SsuuuuuuuusS
    ssuuuuuuuuss
    ssuuuuuuuuss
    SsvvvvvvvvsS
    ssvvvvvvvvss
    ssvvvvvvvvss
    SsvvvvvvvvsS
    ssvvvvvvvvss
    """,
    {"u": INK, "v": INK},
    {"u": 0x3C3438, "v": 0x6C5C50},
    {"u": 0x78C8FF, "v": SKY},
)
DOOR_FRAME = ATLAS.add("""
    ...yyyyyy...
    .yyy....yyy.
    .yy......yy.
    yy........yy
    oy........yo
    yy........yy
    yy........yy
    oy........yo
    yy........yy
    yy........yy
    oy........yo
    yy........yy
""")
GLINT = ATLAS.add("""
    ........ ........
    ...y.... ........
    ...y.... rr....rr
    .yywyy.. rrr..rrr
    ...y.... .rr..rr.
    ...y..o. ........
    .....owo .w.ww.w.
    ......o. .w....w.
""")
GROWL = GLINT + 1

HERO = ATLAS.add("""
    ..........o.
    ...kkkk..oyo
    ..kssssk.oyo
    w.kssssk..n.
    w.kfkfkk..n.
    w.kffffk..n.
    w.kkbbkkkff.
    ykbbbbbbbkn.
    fkbbyybbk...
    ..kbbbbk....
    ..kBBBBk....
    ..kBkkBk....
    ._kNkkNk_...
    ..______....
""")
# By rarity.
CHEST = ATLAS.add(
    """
    ................
    ................
    ................
    ................
    ....kkkkkkkk....
    ...kmttttttmk...
    ...kmTTTTTTmk...
    ...kmTTTTTTmk...
    ..kkkkkkkkkkkk..
    ..kmkkkkkkkkmk..
    ..kmmmmmmmmmmk..
    ..kmtttmmtttmk..
    ..kmttttttttmk..
    ..kmTTTTTTTTmk..
    ._kkkkkkkkkkkk_.
    ..____________..
    """,
    {"t": 0xA06C40, "T": 0x60402C, "m": 0x8890A8},
    {"t": BLUE, "T": 0x2C58A8, "m": WHITE},
    {"t": 0xAA7CF4, "T": 0x6C44B0, "m": GOLD},
)
COINS = ATLAS.add("""
    ..ywy...
    .yyoyyw.
    yoyyyoyy
""")
# By type.
MONSTER = ATLAS.add(
    """
    ................ ....kkkkkk....w. .e...kkkkkk...e. .k....e..e....k.
    ................ ...keeeeeek...w. .ek.kppppppk.ke. kRk...kkkk...kRk
    ................ ...keeeeeek...w. ..kkppppppppkk.. kRRk.krrrrk.kRRk
    ................ ...kkkeekkk...w. ...kpwkppwkpk... kRRRkryrryrkRRRk
    ......kkkk...... ...krkeekrk...w. ...kppppppppk.nn kRRRkrkrrkrkRRRk
    ....kkggggkk.... ...keekkeek...w. ...kpwkkkkwpknnn kRoRRkrrrrkRRoRk
    ...kggwwggggk... ....kekekk...yyy .kkkkppppppkknnn kRoRRkwkkwkRRoRk
    ..kggwggggggGk.. ..kkkkeekkkkk.e. kppppkkkkkkppknn kRoRkrkookrkRoRk
    ..kgggggggggGk.. .ksskeeeekeeeee. kppkppppppppkpn. kRRkrrryyrrrkRRk
    .kggkkgggkkggGk. ksbbskeekkkkk... kppkpppPPpppkpp. kRk.krryyrrk.kRk
    .kggkkgggkkggGk. ksbbseeeek...... kPPkppppppppkkn. .k..krryyrrk..k.
    .kgggggggggggGk. .ksskkeekk...... .kkkNNNyyNNNk... ....krryyrrkkk..
    kgggggkkkgggGGGk ..kkkekkek...... ...kNNNNNNNNk... ...krrryyrrrrrk.
    kGggggggggGGGGGk ....kekkek...... ...kppkkkkppk... ...krrkkkkrrkkrk
    _kkkkkkkkkkkkkk_ .._keekkeek_.... ._kPPPk__kPPPk_. ._keeek__keeek_k
    .______________. ...________..... ..____________.. ..____________..
""",
    {"p": 0xA8A060, "P": 0x787040},
)
BONES = ATLAS.add("""
    ...eeee.........
    ..ekekee...e...e
    ..eeeeee...eeeee
    ...e.e..e..e...e
    .......e.e......
""")
SUNLIGHT = ATLAS.add_pictures(np.full((ROOM_SIZE - 2 * WALL,) * 2 + (4,), (191, 239, 255, 60)))

COIN = ATLAS.add("""
    .yyy. ..o.. ....s .r.r. .ccc.
    ywyyo .oyo. ...s. rrrrr cckcc
    yyyyo .oyo. y.s.. rrrrr ckkkc
    yyyyo ..n.. .y... .rrr. cckcc
    .ooo. ..n.. n.y.. ..r.. cckcc
""")
TORCH, SWORD, HEART, EXIT = range(COIN + 1, COIN + 5)
MIGHT = ATLAS.add("""
    ..bb.
    .bb..
    bbbb.
    ..bb.
    .bb..
""")

TILES = ATLAS.tiles()
