"""The explored map, in plain characters."""

from typing import Any

LEGEND = "@ you   E exit   $ glint   ! growl   ? unexplored"

_REACH_X, _REACH_Y = 9, 6  # rooms to either side of the player, so that it fits 80 columns
_HINT_MARKS = {"daylight": "E", "growl": "!", "glint": "$"}
_DOOR_MARKS = {(1, 0): "-", (0, 1): "|", (1, 1): "\\", (-1, 1): "/"}


def draw(view: dict[str, Any]) -> str:
    return f"{_draw_map(view)}\n\n{LEGEND}\n{_status(view)}"


def _draw_map(view: dict[str, Any]) -> str:
    here = view["map"][str(view["room"])]
    near = {
        name: spot
        for name, spot in view["map"].items()
        if abs(spot["x"] - here["x"]) <= _REACH_X and abs(spot["y"] - here["y"]) <= _REACH_Y
    }
    marks: dict[tuple[int, int], str] = {}
    for name, spot in near.items():
        x, y = 4 * spot["x"], 2 * spot["y"]
        hinted = (mark for hint, mark in _HINT_MARKS.items() if hint in spot["hints"])
        marks[x, y] = "@" if spot is here else next(hinted, " " if spot["visited"] else "?")
        marks[x - 1, y], marks[x + 1, y] = "[]" if spot["visited"] else "()"
        for door in view["dungeon"]["rooms"].get(name, {}).get("roomIds", ()):
            other = view["map"][str(door)]
            across, down = other["x"] - spot["x"], other["y"] - spot["y"]
            if mark := _DOOR_MARKS.get((across, down)) or _DOOR_MARKS.get((-across, -down)):
                place = x + 2 * across, y + down
                marks[place] = mark if marks.get(place, mark) == mark else "X"
    xs, ys = [x for x, _ in marks], [y for _, y in marks]
    return "\n".join(
        "".join(marks.get((x, y), " ") for x in range(min(xs) - 2, max(xs) + 1)).rstrip()
        for y in range(min(ys), max(ys) + 1)
    )


def _status(view: dict[str, Any]) -> str:
    parts = [f"Room {view['room']}", f"Points {view['points']}", f"Turns {view['tick']}"]
    if view["torch"]:
        parts.append(f"Torch {view['torch'] - view['tick']}/{view['torch']}")
    if fight := view["fight"]:
        parts.append(f"Monster {fight['wounds_left']}/{fight['wounds']}")
    return "   ".join(parts)
