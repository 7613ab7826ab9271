"""The art of `picture.py`."""

from ....core.observe.atlas import Atlas, parse_art

LARGE_CELL, SMALL_CELL = 12, 8  # pixels

WHITE, GREY, INK, PANEL, RAISED = 0xECEEF5, 0x6D7794, 0x0D101A, 0x1F2537, 0x39425F
GOLD, ORANGE, RED, PINK, PURPLE = 0xFFC857, 0xFF9248, 0xF0545C, 0xF484BE, 0xAA7CF4
BLUE, CYAN, GREEN = 0x509CFF, 0x70DCEE, 0x68D480
GRASS, STORM = 0x3E6A54, 0x553A6E
SEAT_COLOURS = (BLUE, ORANGE, GREEN, PINK, GOLD, PURPLE, CYAN, RED)

ATLAS = Atlas(
    {
        "k": INK,
        "w": WHITE,
        "y": GOLD,
        "o": ORANGE,
        "O": 0xD06020,
        "r": RED,
        "p": PURPLE,
        "P": 0x7448C0,
        "g": 0x7CE060,
        "G": 0x38A040,
        "l": 0xC8F0A0,
        "b": BLUE,
        "B": 0x2C58A8,
        "f": 0xF4C8A0,  # skin
        "n": 0xB07840,
        "e": 0xEEE2C8,
        "a": 0xE0A020,  # amber
        "s": 0xA8B0C4,
        "_": (0x000000, 35),
    }
)

_GROUND = """
    111111111112 222222222221
    111111111112 222222222221
    113111111112 222222222221
    111311111112 222222322221
    111111111112 222223222221
    111111111112 222222222221
    111111111112 222222222221
    111111113112 222222222221
    111111113112 223222222221
    111111111112 222322222221
    111111111112 222222222221
    222222222222 111111111111
"""
_GROUNDS = [
    picture
    for colours in ((GRASS, 0x39624E, 0x4A7C5C), (STORM, 0x4E3566, 0x70488C))
    for picture in parse_art(_GROUND, dict(zip("123", colours, strict=True)))
]
# Two tiles inside the zone, for a chequered field, and then two outside it.
LARGE_GROUND = ATLAS.add_pictures(*_GROUNDS)
SMALL_GROUND = ATLAS.add_pictures(*(picture[-SMALL_CELL:, -SMALL_CELL:] for picture in _GROUNDS))

# By `Kind`.
CONSUMABLE = ATLAS.add("""
    ..gggg.. ....Gg.. ..wwww.. nnnnnnnn ..pppp.. .wwwww..
    .gGgggg. ..oooo.. .wwewww. nnnnnnnn .pwpppp. wwwwww..
    gggggGgg .oyoooo. wwwwweww .yryyyy. ppppwppp .ayaaass
    GgGgggGG .oooooO. bbbbbbbb .yyyyry. PwPPPPwP .ayaaa.s
    .GGllGG. .oooooO. Bbwbbwbb ..yryy.. ...ee... .ayaaa.s
    ...ll... .OoooOO. .BbbbbB. ..yyyy.. ...ee... .ayaaass
    ..llll.. ..OOOO.. ..BBBB.. ...yy... ..eeee.. .sssss..
    .______. .______. .______. ..____.. .______. .______.
""")
# In each of `SEAT_COLOURS`, and then the player's own hero.
HERO = ATLAS.add(
    """
    ..kkkk..
    .kcccck.
    kcccccck
    kcffffck
    kckffkck
    .kffffk.
    kcccccck
    kcccccck
    """,
    *({"c": colour} for colour in (*SEAT_COLOURS, WHITE)),
)
OWN_HERO = HERO + len(SEAT_COLOURS)
SKULL = ATLAS.add("""
    ..eeeeeeee..
    .eeeeeeeeee.
    eeeeeeeeeeee
    eekkkeekkkee
    eekkkeekkkee
    eekkkeekkkee
    eeeeekkeeeee
    .eeeekkeeee.
    ..eeeeeeee..
    ..ekekkeke..
    ..eeeeeeee..
""")
SWORD = ATLAS.add("""
    ....s .r.r. .ppp. .www. ppppp
    ...s. rrrrr pwppp .www. .ppp.
    y.s.. rrrrr PPPwP ..w.. ..p..
    .y... .rrr. ..e.. wwwww .p.p.
    n.y.. ..r.. .eee. wwwww ppppp
""")
HEART, POISON, PERSON, HOURGLASS = range(SWORD + 1, SWORD + 5)

TILES = ATLAS.tiles()
