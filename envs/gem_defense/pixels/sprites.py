"""The sprites of Gem Defense's picture. The letters are those of `defense/sprites.py`."""

from functools import cache

import numpy as np

from ....core.observe.atlas import parse_art, text_picture
from ....core.setup import Setup
from ...defense.sprites import GATE_COLOURS, GOLD, MUTED, PALETTE, SHARED, figures, named, outlined
from ..config import MonsterSettings
from ..state import Command

ATLAS = SHARED.copy()

# Two tiles for each `Terrain`.
GROUND = ATLAS.add("""
    11111111 11111111 19999991 19999991 44444444 55555555 44444444 55555555 66666666 66666666
    11131111 11111111 18888881 18888881 44444444 55555555 444ss444 555ss555 66666666 66666766
    11332111 11111111 18888881 18888881 44444544 55555555 44sllS44 55sllS55 66766666 66666666
    11332111 11113111 18899881 18899881 44444444 55455555 44SsSS44 55SsSS55 66666666 66666666
    13332211 11133211 18899881 18899881 44444444 55555555 4ls44ls4 5ls55ls5 66666666 66666666
    13322211 11112111 18888881 18888881 44544444 55555455 4sS4ssS4 5sS5ssS5 66666676 67666666
    11121111 11111111 10000001 10000001 44444444 55555555 44444SS4 55555SS5 66666666 66666666
    11111111 11111111 11111111 11111111 44444444 55555555 44444444 55555555 66666666 66666666
""")
GATES = ATLAS.add(
    """
    ..kkkk..
    .kxxxxk.
    kxxkkxxk
    kxkkkkxk
    kxkkkkxk
    kskkkksk
    kskkkksk
    kSkkkkSk
    """,
    *({"x": colour} for colour in GATE_COLOURS),
)
BASE = ATLAS.add("""
    .b.yy.b.
    bbB.ybbB
    bbBk.bbB
    eeekkeee
    ekeeeeke
    eeeDDeee
    leeDDeel
    lllDDlll
""")

# By `TowerKind`. The left column is for a bar, and the bottom row for the upgrades.
TOWERS = ATLAS.add("""
    ........ ...kbk.. ..kkykk. ..kkkkk.
    ........ ..kbbBk. .kddlddk .koooook
    .kl...lk .kbbbBBk .dkklkkd .ookkkoo
    .kl...lk .bbbbBBB .eeeleee .OoooooO
    .ksl.lsk .keeeeek .kkklkkk .kOOOOOk
    .kSSSSSk .keeDeek ..kDlDk. .kSOOOSk
    .lllllll .kllDllk .kDDDDDk .SsSSSsS
    .kkkkkkk .kkkkkkk .kkkkkkk .kkkkkkk
""")
# A gem is its shape in its own colour, and then its shine.
GEM_SHAPE = ATLAS.add("""
    ..www.. .k-..k.
    .wwwww. k-....k
    .wwwww. k...._k
    ..www.. .k.._k.
    ...w... ..k_k..
""")
GEM_SHINE = GEM_SHAPE + 1
SOLDIER = ATLAS.add_pictures(outlined(*parse_art(".f.\nbbw\nbb.", PALETTE)))
BOLT = ATLAS.add("yw\nwy")
SHELL = ATLAS.add(".k.\nkok\n.k.")
CROSSHAIR = ATLAS.add("""
    .oo.
    o..o
    o..o
    .oo.
""")
ICE = ATLAS.add("""
    .cccccc.
    cw~~~~~c
    c~~~~~~c
    c~~~~~~c
    c~~~~~~c
    c~~~~~~c
    c~~~~~~c
    .cccccc.
""")
LEGAL = ATLAS.add("""
    .------.
    -++++++-
    -++++++-
    -++++++-
    -++++++-
    -++++++-
    -++++++-
    .------.
""")
MANA_DROP = ATLAS.add("..b..\n.bbb.\nbcbbb\nbbbbB\n.BBB.")
SPELL_ICONS = ATLAS.add("""
    ......o. ...c.... ....yyy.
    ...o.oo. .c.c.c.. ...yyy..
    ..rooo.. ..cwc... ..yyy...
    .royyoo. ccwwwcc. .yyyyyy.
    .rywyo.. ..cwc... ...yyy..
    .royor.. .c.c.c.. ..yy....
    ..rrr... ...c.... .y......
""")


def _label(command: Command) -> np.ndarray:
    """The name of a half-made order, on two lines."""
    first, _, second = command.name.partition("_")
    if first == "BAG":
        first, second = "MOVE", "GEM"
    lines = text_picture(first, GOLD), text_picture(second, MUTED)
    picture = np.zeros((12, max(line.shape[1] for line in lines), 4), np.int64)
    for top, line in zip((0, 7), lines, strict=True):
        picture[top : top + 5, : line.shape[1]] = line
    return picture


LABELS = ATLAS.add_pictures(*map(_label, Command))

MONSTERS = len(ATLAS)  # then one sprite for each kind in the config
_LOOKS = named(
    "plain fast armoured swarm flying healer hastener boss armoured_flyer flying_swarm",
    """
    e....e ....y. ..rr.. ...... v....v ..gg.w .c..c. y.yy.y s....s ......
    .rrrr. y..yyy .llll. ...... vv..vv .gggww .cccc. yyyyyy sl..ls ......
    rwrrwr yyyyky .lkkl. ..p.p. vvVVvv .gkkgw .ckkc. PwPPwP ssllss .c..c.
    rrrrrr .yyyy. slllls ..ppp. .VyyV. .gggg. eeeeee PPPPPP .SrrS. ..mm..
    rRRRRr .Y..Y. ssllss ..pwp. ..VV.. gGggGd oOooOo PweewP .llll. ..MM..
    .R..R. Y....Y .S..S. ...... ...... GGGGGd .oooo. VV..VV .S..S. ......
    """,
)


def _look(kind: MonsterSettings) -> str:
    """A look goes by traits, so that a config's own monsters have one too."""
    fits = {
        "armoured_flyer": kind.flying and kind.armour,
        "flying_swarm": kind.flying and kind.health < 15,
        "flying": kind.flying,
        "boss": kind.lives > 1,
        "healer": kind.heal,
        "hastener": kind.hasten,
        "armoured": kind.armour,
        "fast": kind.speed >= 1.8,
        "swarm": kind.health < 25,
    }
    return next((look for look, holds in fits.items() if holds), "plain")


def tiles(setup: Setup) -> np.ndarray:
    return _tiles(tuple(map(_look, setup.config.monsters.values())))


@cache
def _tiles(looks: tuple[str, ...]) -> np.ndarray:
    atlas = ATLAS.copy()
    atlas.add_pictures(*figures(_LOOKS, looks))
    return atlas.tiles()
