"""Boards written as text: a character a cell."""

from collections.abc import Mapping

from ...core.config import PlacedError
from ...core.grids import UNREACHABLE, flood

GATE, BASE = "S", "B"


def read_map(text: str, legend: Mapping[str, str], width: int, height: int) -> list[str]:
    """The rows of a level's `map`. Blank lines, spaces and letter case do not matter.

    `legend` says what each character means. Call this from a validator: it raises `PlacedError`.
    """
    rows = [row for line in text.splitlines() if (row := "".join(line.split()))]
    if not rows:
        raise PlacedError("map", "is empty")
    if len(rows) > height or len(rows[0]) > width:
        size = f"{len(rows[0])} x {len(rows)}"
        raise PlacedError("map", f"is {size}, and a board is at most {width} x {height}")
    marks = {mark.lower(): mark for mark in legend}
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise PlacedError(
                "map", f"row {y + 1} has {len(row)} cells, but row 1 has {len(rows[0])}"
            )
        for x, mark in enumerate(row):
            if mark.lower() not in marks:
                known = ", ".join(f"{key} {meaning}" for key, meaning in legend.items())
                raise PlacedError("map", f"{_place(x, y)} is {mark!r}. A map is made of: {known}")
    return ["".join(marks[mark.lower()] for mark in row) for row in rows]


def find_marks(rows: list[str], mark: str) -> list[tuple[int, int]]:
    """Each (x, y) that holds `mark`, in reading order. Gates are numbered in this order."""
    return [(x, y) for y, row in enumerate(rows) for x, held in enumerate(row) if held == mark]


def check_routes(rows: list[str], walkable: str, most_gates: int, most_bases: int) -> None:
    """Raises `PlacedError` unless there are gates and bases, and every gate has a route."""
    gates, bases = find_marks(rows, GATE), find_marks(rows, BASE)
    for found, most, what in (
        (gates, most_gates, f"gates ({GATE})"),
        (bases, most_bases, f"bases ({BASE})"),
    ):
        if not 1 <= len(found) <= most:
            needs = f"1 to {most}" if most > 1 else "exactly 1"
            raise PlacedError("map", f"has {len(found)} {what}, and needs {needs}")
    width, cells = len(rows[0]), "".join(rows)
    distances = [0] * len(cells)
    queue = [y * width + x for x, y in bases] + [0] * len(cells)
    flood(distances, [int(mark in walkable) for mark in cells], width, queue, len(bases))
    for x, y in gates:
        if distances[y * width + x] == UNREACHABLE:
            raise PlacedError("map", f"the gate at {_place(x, y)} has no route to a base")


def _place(x: int, y: int) -> str:
    return f"row {y + 1}, column {x + 1}"
