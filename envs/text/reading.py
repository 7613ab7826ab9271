"""Small tools for reading typed commands. Each raises `InputError` with the player's reply."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeVar

from ...core.errors import InputError, hint
from ...core.grids import Direction

T = TypeVar("T")

MAX_COMMAND_LENGTH = 200
DIRECTIONS = {
    word: direction
    for direction, compass in zip(Direction, ("north", "west", "east", "south"), strict=True)
    for word in (direction.name.lower(), direction.name[0].lower(), compass)
}

_LABEL = re.compile(r"^\W*(?:action|command)\W*:")  # language models like to label their answer
_WORD = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?(?!\w)|\w+")


def split_words(command: object) -> list[str]:
    """Lower-case words and numbers. Punctuation only separates them, so `(3, 4)` is `3 4`."""
    if not isinstance(command, str):
        raise InputError(f"A command is a line of text, not {type(command).__name__}.")
    if len(command) > MAX_COMMAND_LENGTH:
        raise InputError(f"Give one command alone, in at most {MAX_COMMAND_LENGTH} characters.")
    text = unicodedata.normalize("NFKC", command).casefold()
    return _WORD.findall(_LABEL.sub("", text))


def pick(what: str, word: str, choices: Mapping[str, T]) -> T:
    """The choice that `word` names."""
    if word not in choices:
        raise InputError(f"There is no {what} {word!r}. {hint(word, choices)}".rstrip())
    return choices[word]


def number(what: str, word: str, least: int, most: int) -> int:
    if not re.fullmatch(r"-?\d+", word) or not least <= int(word) <= most:
        raise InputError(f"{what} should be a whole number from {least} to {most}, not {word!r}.")
    return int(word)


def expect(words: Sequence[str], count: int, usage: str) -> Sequence[str]:
    """`words`, if there are just `count` of them."""
    if len(words) != count:
        raise InputError(f"Say it like this: {usage}.")
    return words


def counted(count: int, noun: str) -> str:
    """`1 turn`, `2 turns`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
