"""The colours and sprites that the pictures of both games have."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ...core.observe.atlas import OPAQUE, Atlas, parse_art

INK, PANEL, RAISED, MUTED, WHITE = 0x0D101A, 0x1F2537, 0x39435F, 0xA0AAC4, 0xFFFFFF
GOLD, ORANGE, RED, PINK = 0xFFC857, 0xFF9248, 0xF0545C, 0xF484BE
PURPLE, BLUE, CYAN, GREEN = 0xAA7CF4, 0x509CFF, 0x70DCEE, 0x68D480
GATE_COLOURS = (RED, CYAN, GOLD, PURPLE)

# A capital is the dark shade of its small letter. Digits are for the ground.
PALETTE = {
    **{"k": INK, "w": WHITE, "e": 0xEEE2C8, "f": 0xF4CCA8, "F": 0xA8704C, "l": 0xC4CAD8},
    **{"y": GOLD, "Y": 0xC08C30, "o": ORANGE, "O": 0xB85C28, "r": RED, "R": 0x9C3440},
    **{"p": PINK, "P": 0xB04888, "v": PURPLE, "V": 0x6444A8, "b": BLUE, "B": 0x2F5CB0},
    **{"c": CYAN, "C": 0x4894A8, "g": GREEN, "G": 0x2F8850, "s": 0x848DA3, "S": 0x505870},
    **{"d": 0xA87448, "D": 0x64422A, "m": 0xB4DC60, "M": 0x74A038},
    **{"1": 0x263C36, "2": 0x1D2F2C, "3": 0x325244, "4": 0x4E7A54, "5": 0x5A885C},
    **{"6": 0x9C8662, "7": 0x8C7756, "8": 0x555D72, "9": 0x6A738A, "0": 0x3C4356},
    **{"-": (WHITE, 50), "+": (WHITE, 12), "~": (CYAN, 55), "_": (INK, 35)},
}

SHARED = Atlas(PALETTE)

HEART, COIN, FLAG, CLOCK, DOOR = range(len(SHARED), len(SHARED) + 5)
SHARED.add("""
    .r.r. .yyy. lggg. .lll. .sss.
    rrrrr yyeyY lgggg l.l.l sRRRs
    rrrrr yyeyY lggg. l.lll sRRRs
    .rrr. yyeyY l.... l...l sRRRs
    ..r.. .YYY. l.... .lll. sRRRs
""")


def outlined(picture: np.ndarray) -> np.ndarray:
    """`picture` with a dark line around its shape. It grows by a pixel on each side."""
    grown = np.pad(picture, ((1, 1), (1, 1), (0, 0)))
    solid = grown[..., 3] > 0
    near = np.any([np.roll(solid, shift, axis) for shift in (-1, 1) for axis in (0, 1)], axis=0)
    grown[near & ~solid] = (*INK.to_bytes(3, "big"), OPAQUE * 7 // 8)
    return grown


def figures(arts: Mapping[str, str], looks: Iterable[str]) -> Iterator[np.ndarray]:
    """The outlined picture for each of `looks`, which are keys of `arts`.

    A config can add kinds that borrow a look. Each repeat gets other colours, so that no two
    kinds are the same.
    """
    repeats = Counter[str]()
    for look in looks:
        (picture,), repeat = parse_art(arts[look], PALETTE), repeats[look]
        picture[..., :3] = np.roll(picture[..., :3], repeat, axis=2) * (12 - repeat // 3) // 12
        repeats[look] += 1
        yield outlined(picture)


def named(names: str, art: str) -> dict[str, str]:
    """The art of each picture in one row of pictures, by name."""
    columns = zip(*(line.split() for line in art.strip().splitlines()), strict=True)
    return dict(zip(names.split(), map("\n".join, columns), strict=True))
