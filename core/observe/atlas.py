"""Turns ASCII art and a palette into the flat bytes that `core/observe/painting.py` draws from.

    ATLAS = Atlas({"k": 0x101018, "y": 0xFFD040, "s": (0x000000, 40)})
    COIN = ATLAS.add('''
        .kk.
        kyyk
        .kks
    ''')

A colour is 0xRRGGBB, or that and its opacity in percent. A dot is transparent. Only integers are
used, so the bytes are the same on every machine.
"""

import copy
import struct
from collections.abc import Mapping
from functools import cache

import numpy as np

Palette = Mapping[str, int | tuple[int, int]]

OPAQUE = 128  # opacity is stored in 128ths, so that blending needs no division
# Each sprite has a header: where its pixels start, its width and its height.
HEADER = struct.Struct("<IBB")
HEADER_SIZE = HEADER.size

# The font takes the first sprites of every atlas. A glyph is 3 x 5, with a blank column after it.
CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-+/%:?!"
GLYPH_WIDTH, GLYPH_HEIGHT = 4, 5
_FONT = """
    ### .#. ### ### #.# ### ### ### ### ### .#. ##. .## ##. ### ### .## #.# ### ..# #.# #..
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# #.# #.# #.. #.# #.. #.. #.. #.# .#. ..# #.# #..
    #.# .#. ### .## ### ### ### ..# ### ### ### ##. #.. #.# ##. ##. #.# ### .#. ..# ##. #..
    #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# #.# #.# #.. #.# #.. #.. #.# #.# .#. #.# #.# #..
    ### ### ### ### ..# ### ### .#. ### ### #.# ##. .## ##. ### #.. .## #.# ### .#. #.# ###

    #.# ##. .#. ##. .#. ##. .## ### #.# #.# #.# #.# #.# ### ... ... ..# #.# ... ##. .#.
    ### #.# #.# #.# #.# #.# #.. .#. #.# #.# #.# #.# #.# ..# ... .#. ..# ..# .#. ..# .#.
    ### #.# #.# ##. #.# ##. .#. .#. #.# #.# ### .#. .#. .#. ### ### .#. .#. ... .#. .#.
    #.# #.# #.# #.. ##. #.# ..# .#. #.# #.# ### #.# .#. #.. ... .#. #.. #.. .#. ... ...
    #.# #.# .#. #.. .## #.# ##. .#. ### .#. #.# #.# .#. ### ... ... #.. #.# ... .#. .#.
"""


def glyph(character: str) -> int:
    """The sprite of one of `CHARACTERS`. Draw it with `draw_shape`."""
    return CHARACTERS.index(character)


def parse_art(art: str, palette: Palette) -> list[np.ndarray]:
    """The pictures in `art`, in reading order. Spaces and blank lines separate them.

    Each is int64, height x width x 4: red, green, blue, and opacity from 0 to `OPAQUE`.
    """
    colours: dict[str, tuple[int, ...]] = {".": (0, 0, 0, 0)}
    for letter, entry in palette.items():
        colour, percent = entry if isinstance(entry, tuple) else (entry, 100)
        colours[letter] = (*colour.to_bytes(3, "big"), percent * OPAQUE // 100)
    if unknown := set("".join(art.split())) - set(colours):
        raise ValueError(f"The palette has no colour for {sorted(unknown)} in:\n{art}")
    pictures = []
    for band in "\n".join(line.strip() for line in art.strip().splitlines()).split("\n\n"):
        lines = [line.split() for line in band.splitlines()]
        if len({tuple(map(len, line)) for line in lines}) != 1:
            raise ValueError(f"The rows of a picture must have one length:\n{band}")
        for rows in zip(*lines, strict=True):
            pictures.append(np.array([[colours[letter] for letter in row] for row in rows]))
    return pictures


@cache
def _glyphs(colour: int) -> dict[str, np.ndarray]:
    return dict(zip(CHARACTERS, parse_art(_FONT, {"#": colour}), strict=True))


def text_picture(text: str, colour: int) -> np.ndarray:
    """A line of `CHARACTERS` and spaces, as a picture for `Atlas.add_pictures`."""
    picture = np.zeros((GLYPH_HEIGHT, GLYPH_WIDTH * len(text), 4), np.int64)
    for index, character in enumerate(text):
        if character != " ":
            picture[:, GLYPH_WIDTH * index :][:, : GLYPH_WIDTH - 1] = _glyphs(colour)[character]
    return picture


class Atlas:
    """Numbers a game's sprites. The numbers are plain ints, so a rule can use them as constants."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self._pictures = [text_picture(character, 0xFFFFFF) for character in CHARACTERS]

    def __len__(self) -> int:
        """The number that the next sprite will get."""
        return len(self._pictures)

    def copy(self) -> "Atlas":
        """An atlas with the same sprites, to which more can be added."""
        other = copy.copy(self)
        other._pictures = list(self._pictures)
        return other

    def add(self, art: str, *variants: Palette) -> int:
        """Adds each picture in `art` and returns the number of the first. The rest follow it.

        With `variants`, all the pictures are added once for each, in its colours.
        """
        first = len(self._pictures)
        for variant in variants or ({},):
            self.add_pictures(*parse_art(art, {**self.palette, **variant}))
        return first

    def add_pictures(self, *pictures: np.ndarray) -> int:
        """As `add`, for arrays like those of `parse_art`: flipped, turned or computed ones."""
        self._pictures.extend(pictures)
        return len(self._pictures) - len(pictures)

    def tiles(self) -> np.ndarray:
        """Flat uint8: every header, then each sprite's colours and an opacity for each byte."""
        headers, bodies, start = [], [], HEADER_SIZE * len(self._pictures)
        for picture in self._pictures:
            height, width, _ = picture.shape
            headers.append(HEADER.pack(start, width, height))
            planes = np.stack([picture[..., :3], picture[..., 3:].repeat(3, axis=2)])
            bodies.append(planes.astype(np.uint8).tobytes())
            start += len(bodies[-1])
        return np.frombuffer(bytearray(b"".join(headers + bodies)), np.uint8)
