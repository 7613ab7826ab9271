"""The sprites of Squad Defense's picture. The letters are those of `defense/sprites.py`."""

from functools import cache

import numpy as np

from ....core.observe.atlas import OPAQUE, parse_art, text_picture
from ....core.setup import Setup
from ...defense.sprites import GATE_COLOURS, GOLD, PALETTE, PANEL, RAISED, SHARED, figures, named
from ..config import Config
from ..state import Stage

ATLAS = SHARED.copy()

# Two tiles for each of the first three `Terrain`s: wall, ground and high ground.
GROUND = ATLAS.add("""
    111111111111 111111111111 666666666666 777777777777 099999999990 099999999990
    111111111111 111111111111 666666666666 777777777777 988888888880 988888888880
    111113311111 111111111111 666766666666 777777776777 988888888880 988888889880
    111333332111 111111111111 666666666666 777777777777 988988888880 988888888880
    113333333211 111111111111 666666666666 777777777777 988888888880 988888888880
    113333332211 111111311111 666666666666 776777777777 988888888880 988888888880
    133333222221 111113321111 666666666766 777777777777 988888888880 988888888880
    123322222221 111111211111 666666666666 777777777777 988888898880 988988888880
    112222222211 111111111111 666666666666 777777777777 988888888880 988888888880
    111122221111 111111111111 667666666666 777777767777 988888888880 988888888880
    111111111111 111111111111 666666666666 777777777777 000000000000 000000000000
    111111111111 111111111111 666666666666 777777777777 200000000002 200000000002
""")
GATES = ATLAS.add(
    """
    ...kkkkkk...
    ..kxxxxxxk..
    .kxxxxxxxxk.
    kxxxkkkkxxxk
    kxxkkkkkkxxk
    kxxkkkkkkxxk
    ksskkkkkkssk
    kSSkkkkkkSSk
    ksskkkkkkssk
    kSSkkkkkkSSk
    ksskkkkkkssk
    kkkkkkkkkkkk
    """,
    *({"x": colour} for colour in GATE_COLOURS),
)
BASE = ATLAS.add("""
    .k...lyy..k. ............
    kbk..lyyykbk .k..k..k..k.
    bbBk.l..kbbB kGkkgkkGkkgk
    bbBkkkkkkbbB kDGgGGDgGGDk
    eeekekkekeee GDDkDgDkDDGg
    ekeeeeeeeeke kgDDGDDDgDDk
    eeeeeeeeeeee kDGDDkGDDkDG
    eeeeeDDeeeee gDkDgDDDGDDk
    leeeDDDDeeel kDDGDDkgDDgk
    leeeDDDDeeel kGDDkDDDDkDk
    llllDDDDllll .kkkkkkkkkk.
    kkkkkkkkkkkk ............
""")
BARRIER = BASE + 1
LEGAL = ATLAS.add("""
    ggg......ggg
    g..........g
    g..........g
    ............
    ............
    ............
    ............
    ............
    ............
    g..........g
    g..........g
    ggg......ggg
""")
PERSON = ATLAS.add("..f..\n.bbb.\nb.b.b\n..b..\n.b.b.")


def _add_turned(art: str) -> int:
    """Adds a picture that points up four times, in the order of `Direction`."""
    (up,) = parse_art(art, PALETTE)
    return ATLAS.add_pictures(*(np.rot90(up, turns) for turns in (0, 1, 3, 2)))


ARROWS = _add_turned("..kk..\n.kwwk.\nkwwwwk\n.kkkk.")
CARD_ARROWS = _add_turned("kwk\nwww\nkkk")
RANGE_MARKS = _add_turned("..yy..\n.yyyy.\n.____.\n" + "......\n" * 3)
STARS = ATLAS.add("y..w..y.\n..y..w..")
READY = ATLAS.add(".kgk\nkggk\nkggg\n.kgk\n.gk.")

_WORDS = {Stage.PLACE: "PLACE", Stage.TASK: "ORDER", Stage.FACING: "FACE", Stage.BARRIER: "BARRIER"}
LABELS = ATLAS.add_pictures(*(text_picture(_WORDS.get(stage, " "), GOLD) for stage in Stage))

# Then come a sprite for each character in the config, one for each kind of enemy, and each
# character's cards: dim, lit and chosen.
FIGURES = len(ATLAS)
_CARD_LOOKS = ((PANEL, 40), (RAISED, 100), (GOLD, 100))  # the background, and the figure's opacity
CARDS_EACH = len(_CARD_LOOKS)
_CHARACTERS = named(
    "wren tamsin brann odda knell moss",
    """
    r.YY...l ...oooye .o.o.o.l e.ll.sss ..YY.... gG....Gg
    .YYYY..l ...oooye .ooooo.l elllesss .YyyY... .gGggGg.
    .fkfk..d .DDDD..e .offk..l .fkfk.d. .YkkY... .dddddd.
    .ffff..d DFkFk..e .ffff..l yffff.d. YYYYYlll .dyddyd.
    .yyyyyfd DFFFF..e Rrrrr.yy PPPPPPf. BBBBBlbl DddddddD
    yyDDy..d .oyooooF RrrrrrfD PPyyP.d. BBBBBlbl DddDDddD
    .yyyy..d .ooyo..e Rrrrr... PPPPP... BBBBB.l. .dddddd.
    .D..D..d .D..D..e .D..D... .D..D... .S..S... .DD..DD.
    """,
) | named(
    "juniper heron cinder rime sorrel vesper",
    """
    ..GG..d. w.CC.... ..V....y c.c.c..w p....p.. .BBBB.dd
    .GGGG.ed .CCCC... .VVV..oy ccccc.wc pppppp.. BBBBBB.y
    .Gfkf.ed CCCCCC.. VoooV.oo wfkfk..w .fkfk... BFkFkByy
    .Gfff.ed .FkFk... .fkfk..d wwwww..b .ffff..e BFFFFBYY
    .ggggfed wwwww... .VVVVVfd .cwwccfb .wwgwwfg Beeyee.d
    .gDDg.ed .CdFllll .VVVV..d .ccwc..b wwgggwgg BeeyeeFd
    .gggg.ed .CCCC... VVVVVV.d cccccc.b wwwgww.. .eeyee.d
    .D..D.d. .S..S... oooooo.d wwwwww.b .l..l... .eeeee.d
    """,
)
_BY_ROLE = {
    "vanguard": "wren",
    "guard": "brann",
    "defender": "knell",
    "sniper": "juniper",
    "mage": "cinder",
    "medic": "sorrel",
}
_ENEMIES = named(
    "marcher dasher ironclad hexhide moth",
    """
    ........ ........ e......e .p..p.p. ...e.e..
    ..SSSS.. ........ essssss. .VpVVpV. ee.RR.ee
    .SSSSSS. .....o.o .skkkks. VVVVVVVV eveRReve
    .RyRRyR. o....ooo .srkkrs. VpkVVpkV eeeRReee
    .RRRRRR. .oooooko SssssssS VVVVVVVV .eeRRee.
    .RRRRRR. .oooooor SsSssSsS .VVkkVV. ereRRere
    ..R..R.. .O...O.. .ssssss. p.V..V.p .e....e.
    ........ O.....O. .SS..SS. ........ ........
    """,
) | named(
    "slinger ooze droplet keg colossus",
    """
    ......s. ........ ........ ....y... y.y..y.y
    ..YYY.d. ...mm... ........ ...e.... ssssssss
    .YYYYYd. .mmmmmm. ........ .rrrrrr. SsoSSosS
    .YkyYyd. mmrmmrmm ...mm... .SSSSSS. SssssssS
    .RRRRRR. mmmmmmmm ..mrrm.. .ryrryr. SSskksSS
    .RRRRR.. mmMMMMmm ..mmmm.. .SSSSSS. SsrssrsS
    ..R.R... MMMMMMMM ..MMMM.. .rrrrrr. .ssssss.
    ........ ........ ........ ..S..S.. SSS..SSS
    """,
)


def tiles(setup: Setup) -> np.ndarray:
    """One that names no built-in `look` takes one from its class, or from whether it flies."""
    config: Config = setup.config
    characters = [
        look if (look := one.look or key) in _CHARACTERS else _BY_ROLE[one.role]
        for key, one in config.characters.items()
    ]
    enemies = [
        look if (look := one.look or key) in _ENEMIES else "moth" if one.flying else "marcher"
        for key, one in config.enemies.items()
    ]
    return _tiles(tuple(characters), tuple(enemies))


@cache
def _tiles(characters: tuple[str, ...], enemies: tuple[str, ...]) -> np.ndarray:
    atlas, squad = ATLAS.copy(), list(figures(_CHARACTERS, characters))
    atlas.add_pictures(*squad, *figures(_ENEMIES, enemies))
    for figure in squad:
        atlas.add_pictures(*(_card(figure, *look) for look in _CARD_LOOKS))
    return atlas.tiles()


def _card(figure: np.ndarray, background: int, percent: int) -> np.ndarray:
    """A character on a plain card, ready to copy: that is faster than blending it each step."""
    card = np.pad(figure, ((0, 0), (1, 1), (0, 0)))
    opacity, behind = card[..., 3:] * percent // 100, np.array(list(background.to_bytes(3, "big")))
    card[..., :3] = behind + (card[..., :3] - behind) * opacity // OPAQUE
    card[..., 3] = OPAQUE
    return card
