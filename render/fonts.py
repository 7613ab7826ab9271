"""Type. The font is the one inside pygame, so it is the same everywhere and has Cyrillic."""

import functools
from importlib import resources

import pygame

from .palette import INK, Colour
from .sprites import cached

SMALL, BODY, HEADING, TITLE = 14, 16, 22, 44  # sizes, in canvas units
LEADING = 1.35

_MEASURED_AT = 64  # so that text wraps at the same words in every window


@functools.lru_cache(maxsize=64)
def _font(pixels: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # fonts do not outlive pygame.quit()
    return pygame.font.Font(str(resources.files("pygame") / "freesansbold.ttf"), pixels)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


@functools.lru_cache(maxsize=8192)
def width(text: str, size: float = BODY) -> float:
    return _font(_MEASURED_AT).size(_printable(text))[0] * size / _MEASURED_AT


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
        for word in paragraph.split():
            if line and width(f"{line} {word}", size) > room:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else shortened(word, size, room)
        lines.append(line)
    return tuple(lines)


def picture(text: str, size: float, scale: float, colour: Colour, outline: bool) -> pygame.Surface:
    """One line of text, as wide as `width` says."""

    def make() -> pygame.Surface:
        # Set large and shrunk, because hinting spaces small type unevenly.
        shrink = max(1.0, _MEASURED_AT / (size * scale))
        face = _font(round(size * scale * shrink)).render(_printable(text), True, colour[:3])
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
