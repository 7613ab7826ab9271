"""Text as pictures.

The font is the one inside pygame, so it is the same everywhere. It has Latin and Cyrillic. Other
letters come from the system's fonts.
"""

import functools
import itertools
import unicodedata
from collections.abc import Iterator
from importlib import resources

import pygame
from arabic_reshaper import reshape
from bidi import get_display
from pygame import freetype

from . import system_fonts
from .palette import INK, Colour
from .sprites import cached

SMALL, BODY, HEADING, TITLE = 14, 16, 22, 44  # sizes, in canvas units
LEADING = 1.35
JOINERS = "\u200c\u200d"  # they say whether their neighbours join, as in Persian

_RIGHT_TO_LEFT = ("R", "AL")  # Unicode's classes for Hebrew and Arabic letters
_MEASURED_AT = 64  # so that text wraps at the same words in every window
_HEIGHT, _BASELINE = 1.26, 0.9  # of a line's picture, in sizes: there is room for accents


@functools.lru_cache(maxsize=64)
def _font(pixels: int, path: str | None = None) -> freetype.Font:
    """Not `pygame.font`, which always applies this font's poor kerning."""
    freetype.init()
    pygame.register_quit(_font.cache_clear)  # fonts do not outlive pygame.quit()
    font = freetype.Font(path or str(resources.files("pygame") / "freesansbold.ttf"), pixels)
    font.pad = font.origin = True
    return font


@functools.lru_cache(maxsize=4096)
def _fallback(letter: str) -> str | None:
    """The file of the font for a letter, or None for our own font."""
    if letter.isascii() or system_fonts.has_letter(_font(_MEASURED_AT), letter):
        return None
    return system_fonts.file_with(letter)


def _runs(text: str, pixels: int) -> list[tuple[freetype.Font, str, pygame.Rect]]:
    """Splits text into runs of one font, each with its box."""
    runs = itertools.groupby(_as_drawn(text), _fallback)
    parts = [(_font(pixels, path), "".join(letters)) for path, letters in runs]
    return [(font, part, font.get_rect(part)) for font, part in parts]


def _render(text: str, pixels: int, colour: Colour) -> pygame.Surface:
    runs, x = _runs(text, pixels), 0
    size = sum(box.width for *_, box in runs), round(_HEIGHT * pixels)
    face = pygame.Surface(size, pygame.SRCALPHA)
    face.fill((*colour[:3], 0))
    for font, part, box in runs:
        if box.width:
            font.render_to(face, (x - box.left, round(_BASELINE * pixels)), part, colour[:3])
        x += box.width
    return face


def _as_drawn(text: str) -> str:
    """The letters from left to right, and each Arabic one in the form that joins its neighbours."""
    text = unicodedata.normalize("NFC", text)  # the font has no accents to lay over a letter
    text = "".join(letter if letter.isprintable() or letter in JOINERS else " " for letter in text)
    if not _directions_in(text).isdisjoint(_RIGHT_TO_LEFT):
        text = str(get_display(reshape(text), base_dir="R" if is_right_to_left(text) else "L"))
    return "".join(letter for letter in text if letter not in JOINERS)


def _directions_in(text: str) -> set[str]:
    return set() if text.isascii() else set(map(unicodedata.bidirectional, text))


def is_right_to_left(text: str) -> bool:
    """Whether all its letters are. An English sentence may well begin with an Arabic name."""
    directions = _directions_in(text)
    return "L" not in directions and not directions.isdisjoint(_RIGHT_TO_LEFT)


@functools.lru_cache(maxsize=8192)
def width(text: str, size: float = BODY) -> float:
    return sum(box.width for *_, box in _runs(text, _MEASURED_AT)) * size / _MEASURED_AT


def shortened(text: str, size: float, room: float) -> str:
    """`text`, cut with an ellipsis if it is wider than `room`."""
    if width(text, size) <= room:
        return text
    while text and width(text + "…", size) > room:
        text = text[:-1]
    return text.rstrip() + "…"


@functools.lru_cache(maxsize=1024)
def wrap(text: str, size: float, room: float) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line = ""
        for word in (part for it in paragraph.split() for part in _pieces(it, size, room)):
            if line and width(f"{line} {word}", size) > room:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
        lines.append(line)
    return tuple(lines)


def _pieces(word: str, size: float, room: float) -> Iterator[str]:
    """A word that is wider than `room`, such as a path, is broken."""
    if width(word, size) <= room:
        yield word
        return
    piece = ""
    for letter in word:
        if piece and width(piece + letter, size) > room:
            yield piece
            piece = ""
        piece += letter
    yield piece


def picture(text: str, size: float, scale: float, colour: Colour, outline: bool) -> pygame.Surface:
    """One line of text, as wide as `width` says."""

    def make() -> pygame.Surface:
        # Drawn large and then shrunk, because small letters are spaced unevenly.
        shrink = max(1.0, _MEASURED_AT / (size * scale))
        face = _render(text, round(size * scale * shrink), colour)
        if face.width:
            fitted = (max(1, round(length / shrink)) for length in face.size)
            face = pygame.transform.smoothscale(face, tuple(fitted))
        return _outlined(face, max(1, round(scale * size / 14))) if outline else face

    return cached((text, size, scale, colour, outline), make)


def _outlined(face: pygame.Surface, reach: int) -> pygame.Surface:
    shadow = face.copy()
    shadow.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MULT)
    shadow.fill(INK, special_flags=pygame.BLEND_RGB_ADD)
    whole = pygame.Surface((face.width + 2 * reach, face.height + 2 * reach), pygame.SRCALPHA)
    whole.fblits([(shadow, (x * reach, y * reach)) for x in range(3) for y in range(3)])
    whole.blit(face, (reach, reach))
    return whole
