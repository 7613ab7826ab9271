"""Makes text safe to print, and commands safe to paste."""

import os
import re
import shlex
from collections.abc import Iterable

# Control characters, halves of surrogate pairs, and the marks that reverse the direction of text.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\+-]+")


def printable(text: object, lines: bool = False) -> str:
    """`text` with each character that a terminal would obey written out, as in `\\x1b`.

    Letters of every script stay. With `lines`, so do line breaks and tabs.
    """
    kept = "\n\t" if lines else ""
    return _UNSAFE.sub(lambda it: it[0] if it[0] in kept else ascii(it[0])[1:-1], str(text))


def command_line(words: Iterable[object], windows: bool = os.name == "nt") -> str:
    """`words` as one command, quoted for this system's shell."""
    return " ".join(map(_quoted_on_windows if windows else shlex.quote, map(str, words)))


def _quoted_on_windows(word: str) -> str:
    """Double quotes work in both cmd.exe and PowerShell."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes before a quote must be doubled.
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'
