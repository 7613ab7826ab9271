"""Small tools for reading typed commands. Each raises `InputError` with the player's reply."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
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
_WORD = re.compile(r"(?:(?<![\w.])-?\.|(?<!\w)-)?\d+(?:\.\d+)?(?!\w)|\w+")
_AXES = {"x": "x", "col": "x", "column": "x", "y": "y", "row": "y"}


class UnknownWordError(InputError):
    """A word is none of the choices for its place. `what` says what was expected there."""

    def __init__(self, what: str, word: str, choices: Iterable[str]) -> None:
        super().__init__(f"There is no {what} {word!r}.")
        self.what, self.word, self.choices = what, word, tuple(choices)

    def __str__(self) -> str:
        """The hint is slow to find, and a long reply has many words that are no command."""
        return f"{self.args[0]} {hint(self.word, self.choices)}".rstrip()


def split_words(command: object) -> list[str]:
    """Lower-case words and numbers. Punctuation only separates them, so `(3, 4)` is `3 4`."""
    if not isinstance(command, str):
        raise InputError(f"A command is a line of text, not {type(command).__name__}.")
    if len(command) > MAX_COMMAND_LENGTH:
        raise InputError(f"Give one command alone, in at most {MAX_COMMAND_LENGTH} characters.")
    return words_in(command)


def words_in(text: str) -> list[str]:
    """As `split_words`, for a text of any length."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return _WORD.findall(_LABEL.sub("", plain))


def is_number(word: str) -> bool:
    return re.fullmatch(r"[-.\d]+", word) is not None


def without_axes(words: Sequence[str]) -> list[str]:
    """Puts each labelled cell in the order X Y: `y 1 x 4` and `row 1 column 4` become `4 1`."""
    plain, rest = [], list(words)
    while rest:
        if rest[0] not in _AXES:
            plain.append(rest.pop(0))
            continue
        if rest[2:3] == ["and"]:
            del rest[2]
        four, rest = rest[:4], rest[4:]
        if four[:2] == ["x", "y"]:  # as in `(x, y) = (4, 1)`
            four = ["x", *four[2:3], "y", *four[3:]]
        cell = {_AXES.get(axis): value for axis, value in zip(four[::2], four[1::2], strict=False)}
        if set(cell) != {"x", "y"} or not all(map(is_number, cell.values())):
            raise InputError("Give a cell as X Y, or label both numbers, as in x=4 y=1.")
        plain += [cell["x"], cell["y"]]
    return plain


def pick(what: str, word: str, choices: Mapping[str, T]) -> T:
    """The choice that `word` names."""
    if word not in choices:
        raise UnknownWordError(what, word, choices)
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
