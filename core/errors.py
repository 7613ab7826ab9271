"""The errors that users see, and the wording they share."""

import difflib
import importlib
import sys
from collections.abc import Iterable
from types import ModuleType

from .installing import install_command
from .terminal import printable

_PACKAGE = __name__.partition(".")[0]
EXTRA_OF = {
    "pygame": "render",
    "filelock": "render",
    "PIL": "render",
    "tomlkit": "render",
    "bidi": "render",
    "arabic_reshaper": "render",
    "torch": "train",
    "stable_baselines3": "train",
    "sb3_contrib": "train",
    "tensorboard": "train",
    "cloudpickle": "train",
    "matplotlib": "train",
    "websockets": "net",
    "minari": "data",
    "h5py": "data",
    "jax": "jax",
    "gymnax": "jax",
    "ray": "ray",
    "psutil": "net",
    "onnx": "onnx",
    "onnxruntime": "onnx",
    "inspect_ai": "llm",
    "openai": "llm",
    "anyio": "llm",
    "choix": "ratings",
    "scipy": "ratings",
}
_MOST_CHOICES_SHOWN = 16


class InputError(ValueError):
    """Something that a user gave is wrong. The message names the cause and the place."""

    def __init__(self, message: object = "") -> None:
        super().__init__(printable(message, lines=True))  # it often quotes the user's text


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


def missing_extra(library: str, extra: str) -> MissingExtraError:
    """The error for a `library` that is not installed, with the command that installs `extra`."""
    return MissingExtraError(
        f"This needs {library}, which comes with Playfield's {extra!r} extra. "
        f"Install it with: {install_command(extra)}"
    )


def import_part(name: str) -> ModuleType:
    """Imports `playfield.<name>`, which needs an extra. A missing library becomes advice."""
    try:
        module = importlib.import_module(f"{_PACKAGE}.{name}")
    except (ImportError, AttributeError) as error:
        library = (error.name or "").partition(".")[0]
        if "pygame" in str(error) and _legacy_pygame():
            raise _wrong_pygame() from error
        if isinstance(error, ModuleNotFoundError) and library in EXTRA_OF:
            raise missing_extra(library, EXTRA_OF[library]) from error
        raise
    # The user's other envs may need the old pygame, so it is refused only where we would use it.
    if (legacy := _legacy_pygame()) and any(
        vars(loaded).get("pygame") is legacy
        for path, loaded in list(sys.modules.items())
        if path.startswith(f"{_PACKAGE}.")
    ):
        raise _wrong_pygame()
    return module


def _legacy_pygame() -> ModuleType | None:
    pygame = sys.modules.get("pygame")
    return None if getattr(pygame, "IS_CE", False) else pygame


def _wrong_pygame() -> MissingExtraError:
    return MissingExtraError(
        "Playfield draws with pygame-ce, and the older pygame is installed in its place. "
        f"Remove both with: pip uninstall -y pygame pygame-ce\nThen: {install_command('render')}"
    )
