"""Finds an installed font for a letter that our own font lacks, such as a Chinese one."""

import functools
import warnings
from collections.abc import Iterator

import pygame
from pygame import freetype

# Tried first, since each covers many scripts. These are pygame's names for them.
_WIDE_FONTS = (
    *("notosanscjksc", "notosanscjkjp", "notosans", "dejavusans", "droidsansfallback"),  # Linux
    *("microsoftyahei", "yugothic", "malgungothic", "segoeui", "nirmalaui"),  # Windows
    *("pingfangsc", "hiraginosansgb", "applesdgothicneo", "arialunicodems"),  # macOS
)
_BLOCK = 128  # neighbouring letters are of one script

_found: list[str] = []  # the files that have served a letter
_missing_blocks: set[int] = set()  # so that a name in an unknown script searches only once


def has_letter(font: freetype.Font, letter: str) -> bool:
    return font.get_metrics(letter)[0] is not None


@functools.lru_cache(maxsize=4096)
def file_with(letter: str) -> str | None:
    """The path of an installed font that has `letter`, or None."""
    if known := next((path for path in _found if _has(path, letter)), None):
        return known
    if ord(letter) // _BLOCK in _missing_blocks:
        return None
    path = next((path for path in _installed() if _has(path, letter)), None)
    if path is None:
        _missing_blocks.add(ord(letter) // _BLOCK)
    else:
        _found.append(path)
    return path


def _installed() -> Iterator[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pygame warns where it cannot list the fonts
        names = set(pygame.font.get_fonts())
    for name in [*(it for it in _WIDE_FONTS if it in names), *sorted(names - set(_WIDE_FONTS))]:
        if path := pygame.font.match_font(name, bold=True):
            yield path


def _has(path: str, letter: str) -> bool:
    try:
        font = freetype.Font(path, 16)
        return font.scalable and has_letter(font, letter)
    except (OSError, RuntimeError, ValueError):  # a damaged file, or a kind that it cannot read
        return False
