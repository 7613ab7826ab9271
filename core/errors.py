"""The errors that users see, and the wording they share."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType

_PACKAGE = __name__.partition(".")[0]
_EXTRA_OF = {
    "pygame": "render",
    "filelock": "render",
    "PIL": "render",
    "torch": "train",
    "stable_baselines3": "train",
    "sb3_contrib": "train",
    "safetensors": "train",
    "tensorboard": "train",
    "matplotlib": "train",
    "websockets": "net",
    "minari": "data",
    "h5py": "data",
    "ray": "ray",
}
_MOST_CHOICES_SHOWN = 16


class InputError(ValueError):
    """Something that a user gave is wrong. The message names the cause and the place."""


class MissingExtraError(ImportError):
    """An optional part of Playfield is not installed. The message says how to install it."""


def hint(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or else lists them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(str(word).casefold(), by_folded, n=1)
    if near:
        return f"Did you mean {by_folded[near[0]]!r}?"
    shown = list(by_folded.values())
    more = ", ..." if len(shown) > _MOST_CHOICES_SHOWN else "."
    return f"Choose from: {', '.join(shown[:_MOST_CHOICES_SHOWN])}{more}" if shown else ""


def check_choice(what: str, word: object, choices: Iterable[str]) -> str:
    """Returns `word` if it is one of `choices`, and otherwise raises with a hint."""
    choices = list(choices)
    if not isinstance(word, str) or word not in choices:
        raise InputError(f"Unknown {what} {word!r}. {hint(word, choices)}".rstrip())
    return word


def import_part(name: str) -> ModuleType:
    """Imports `playfield.<name>` at first use, turning a missing library into advice."""
    try:
        return importlib.import_module(f"{_PACKAGE}.{name}")
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library not in _EXTRA_OF:
            raise
        extra = _EXTRA_OF[library]
        raise MissingExtraError(
            f"This needs {library}, which comes with Playfield's {extra!r} extra. "
            f'Install it with: pip install "playfield[{extra}]"'
        ) from error
