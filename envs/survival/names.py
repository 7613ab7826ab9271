"""Heroes' names and initials. The rules know only seats."""

import unicodedata
from functools import lru_cache
from itertools import count

from .config import HeroEntry, count_of, listed

# No two share an initial.
_DEFAULT_NAMES = (
    *("Ada", "Bruno", "Cleo", "Dara", "Emil", "Faye", "Gus", "Hana", "Ivo", "Juno", "Kira"),
    *("Leon", "Mira", "Nils", "Olga", "Pia", "Quin", "Rosa", "Sven", "Tova", "Uma", "Vera"),
    *("Wren", "Xena", "Yuri", "Zoe"),
)


@lru_cache(maxsize=16)
def names_of(heroes: int | tuple[HeroEntry, ...]) -> list[tuple[str, str]]:
    """Each seat's name and initial. A hero with no name gets one whose initial is not taken."""
    given = [entry.name for entry in listed(heroes)] or [None] * count_of(heroes)
    taken = {initial_of(name) for name in given if name}
    stock = [name for name in _DEFAULT_NAMES if initial_of(name) not in taken] or _DEFAULT_NAMES
    spare = (name if lap == 1 else f"{name} {lap}" for lap in count(1) for name in stock)
    names = [name or next(spare) for name in given]
    return [(name, initial_of(name)) for name in names]


def initial_of(name: str) -> str:
    """The first two letters, each with the accents and vowel signs that are written on it."""
    signs: list[str] = []
    for character in unicodedata.normalize("NFC", name):
        if signs and unicodedata.category(character).startswith("M"):
            signs[-1] += character
        else:
            signs.append(character)
    return "".join(([sign for sign in signs if sign[0].isalnum()] or signs)[:2])
