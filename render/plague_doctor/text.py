"""Plague Doctor for `ansi`: the map, with whatever the view has in sight drawn on it."""

from typing import Any

View = dict[str, Any]

_ITEM_MARKS = {"candle": "i", "crowbar": "/", "pumpkin": "p", "lantern": "l"}
_PROP_MARKS = {"skulls": "K", "coffin": "C", "potion": "U"}
_LEGEND = (
    "# wall  + door  _ floor  ' eaves  T tree  o plinth  n grave  - fence  b barrel  0 well",
    ": lane  = square  , graveyard  ~ pumpkin patch  . grass",
    "@ you  S survivor  D doctor  x body  * light  ! flag  K skulls  C coffin  U cauldron",
    "i candle  / crowbar  p pumpkin  l lantern",
)


def draw(view: View) -> str:
    village = view["village"]
    grid = [list(row) for row in village["rows"]]
    for thing, mark in _marks(view):
        grid[thing["y"] // village["tile"]][thing["x"] // village["tile"]] = mark
    health = ", ".join(
        f"{name} {left or 'dead'}"
        for name, left in zip(village["seats"], view["health"], strict=True)
    )
    seconds = view["tick"] / village["tick_rate"]
    status = f"{seconds:.1f} s, tasks {view['tasks_done']} of {village['tasks_needed']} needed"
    if view["outcome"]:
        status += f", won by {view['outcome']}"
    return "\n".join([*("".join(row) for row in grid), *_LEGEND, status, f"Health: {health}"])


def _marks(view: View) -> list[tuple[View, str]]:
    """Later ones lie on top."""
    marks = [(item, _ITEM_MARKS[item["kind"]]) for item in view["items"]]
    marks += [(light, "*") for light in view["map"]["lights"]]
    marks += [(flag, _PROP_MARKS.get(flag["kind"], "!")) for flag in view["map"]["flags"]]
    marks += [(prop, _PROP_MARKS[prop["kind"]]) for prop in view["props"] if not prop["done"]]
    marks += [(doctor, "D") for doctor in view["map"]["doctors"]]
    for figure in sorted(view["figures"], key=lambda figure: figure["seat"] == view["seat"]):
        seat = figure["seat"]
        role = "S" if seat < view["village"]["survivors"] else "D"
        marks.append(
            (figure, "@" if seat == view["seat"] else role if view["health"][seat] else "x")
        )
    return marks
