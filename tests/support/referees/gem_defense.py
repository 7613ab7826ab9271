"""What may be clicked in Gem Defense, stated as a list of whole orders."""

import math
from functools import cache

KINDS = ("gem", "barracks", "line", "mortar")
PRESETS = ("first", "last", "closest", "strongest", "weakest")
COLOURS = ("red", "blue", "green", "yellow", "white")
COMMANDS = [
    *("wait", "cancel", *(f"build_{kind}" for kind in KINDS), "upgrade", "sell", "aim", "unsocket"),
    *(f"target_{preset}" for preset in PRESETS),
    *(f"buy_{colour}" for colour in COLOURS),
    *(f"bag_{slot}" for slot in range(6)),
    *("fireball", "freeze", "boost"),
]
CLICKS = [*COMMANDS, *((x, y) for y in range(10) for x in range(16))]


@cache
def connected(walkable, base):
    seen, waiting = {base}, [base]
    while waiting:
        x, y = waiting.pop()
        for near in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & walkable - seen:
            seen.add(near)
            waiting.append(near)
    return seen


def sites(view, marks, towers):
    if len(towers) >= 40:
        return []
    walkers = [monster for monster in view["monsters"] if not monster["flying"]]
    under_foot = {(int(monster["x"]), int(monster["y"])) for monster in walkers}
    need_a_route = {*map(tuple, view["gates"]), *(tuple(one["heading_for"]) for one in walkers)}
    walkable = frozenset(cell for cell, mark in marks.items() if mark in "=.SB") - set(towers)
    return [
        cell
        for cell, mark in marks.items()
        if mark in "o.%" and cell not in towers and cell not in under_foot
        if need_a_route <= connected(walkable - {cell}, tuple(view["base"]))
    ]


def orders(view, config):
    marks = {(x, y): mark for y, row in enumerate(view["map"]) for x, mark in enumerate(row)}
    towers = {(tower["x"], tower["y"]): tower for tower in view["towers"]}
    gold, free = view["gold"], sites(view, marks, towers)
    slots = [f"bag_{slot}" for slot, gem in enumerate(view["bag"]) if gem]

    def aims(cell, kind, level):
        reach = getattr(config.towers, kind).range[level]
        if view["order"]["cell"] != list(cell):
            return [None]  # some aim exists, and which does not matter yet
        return [spot for spot in marks if 0 < math.dist(spot, cell) <= reach]

    yield ("wait",)
    for kind in KINDS:
        for cell in free if getattr(config.towers, kind).price[0] <= gold else ():
            spots = aims(cell, kind, 0) if kind in ("line", "mortar") else [None]
            yield from ((f"build_{kind}", cell, spot) for spot in spots)
    for cell, tower in towers.items():
        kind, level = tower["kind"], tower["level"]
        if level < 3 and getattr(config.towers, kind).price[level + 1] <= gold:
            yield "upgrade", cell
        if not tower["gem"] or len(slots) < 6:
            yield "sell", cell
        if tower["gem"] and len(slots) < 6:
            yield "unsocket", cell
        if kind in ("line", "mortar"):
            yield from (("aim", cell, spot) for spot in aims(cell, kind, level))
        else:
            yield from ((f"target_{one}", cell) for one in PRESETS if one != tower["targeting"])
        yield from ((slot, cell) for slot in slots if kind == "gem")
    yield from ((slot, other) for slot in slots for other in slots if slot != other)
    for colour in COLOURS:
        if len(slots) < 6 and getattr(config.gems, colour).price <= gold:
            yield (f"buy_{colour}",)
    for name, spell in view["spells"].items():
        if spell["ready_in"] == 0 and view["mana"] >= getattr(config.spells, name).mana:
            yield from [(name,)] if name == "boost" else ((name, cell) for cell in marks)


def legal(view, config):
    command, cell = view["order"]["command"], view["order"]["cell"]
    made = () if command == "wait" else (command, tuple(cell)) if cell else (command,)
    allowed = {order[len(made)] for order in orders(view, config) if order[: len(made)] == made}
    return [click in allowed or (click == "cancel" and bool(made)) for click in CLICKS]
