"""The game in the terminal."""

from typing import Any


def draw(view: dict[str, Any]) -> str:
    marks = dict.fromkeys(view["coins"], "$") | {view["runner"]: "@"}
    side = view["side"]
    return "\n".join(
        "".join(marks.get(y * side + x, ".") for x in range(side)) for y in range(side)
    )
