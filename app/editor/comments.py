"""Carries a TOML file's comments through an edit.

For tomlkit a comment belongs to whatever is above it, and is deleted with that. So the comments
are taken out, and each line gets its number as a comment in their place. After the edit, the
numbers say where each comment goes.
"""

import re

_STRING = "|".join(
    (r'"""(?:\\.|[^\\])*?"{3,5}', "'''.*?'{3,5}", r'"(?:\\.|[^\\"\n])*"', r"'[^'\n]*'")
)
# Its code, and its comment with the spaces before it. A string may have line breaks and `#`.
_LINE = re.compile(rf"((?:{_STRING}|[^#\s]|[^\S\n]+(?=[^#\s]))*+)([^\n]*)\n", re.DOTALL)


class Comments:
    def __init__(self, text: str) -> None:
        self._lines = _lines_of(text)

    def replaced_by_numbers(self) -> str:
        return "".join(f"{code} #{n}\n" for n, (code, _) in enumerate(self._lines) if code)

    def put_into(self, edited: str) -> str:
        """A comment whose line has gone stays, on a line of its own."""
        lines = [(code, tag.strip(" #")) for code, tag in _lines_of(edited) if code]
        kept = {int(tag) for _, tag in lines if tag}
        above: dict[int | None, list[str]] = {}
        waiting: list[str] = []
        for number, (code, comment) in enumerate(self._lines):
            if number in kept:
                above[number], waiting = waiting, []
            elif comment or (not code and (number - 1 in kept or waiting[-1:] != [""])):
                waiting.append(comment.strip() if code else comment)
        # The file's heading stays on top, but its last line is about what comes after it.
        first = above[min(kept)] if kept else waiting
        out, first[:] = first[:-1], first[-1:]
        for code, tag in lines:
            if tag:
                out += [*above.pop(int(tag), ()), code + self._lines[int(tag)][1]]
            else:
                out += ["", code] if code.startswith("[") and out else [code]
        return "".join(f"{line}\n" for line in (*out, *waiting))


def _lines_of(text: str) -> list[tuple[str, str]]:
    return _LINE.findall(text.removesuffix("\n") + "\n") if text else []
