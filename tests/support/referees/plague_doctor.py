"""What applies, worked out from what a seat sees and in floating point."""

import math

TILE = 512
EDGE = 2  # of 512ths of a tile: this close to the limit of aim, rounding decides


def legal(view, config):
    seat = view["seat"]
    if not view["health"][seat]:
        return [value == 0 for size in (9, 34, 2, 8) for value in range(size)]
    me = next(figure for figure in view["figures"] if figure["seat"] == seat)
    if seat >= config.survivors:
        return [True] * 45 + [True, me["recovery"] == 0] + [False] * 6
    you = view["you"]
    held = you["slots"][you["hand"]]
    slack = config.items.item_slack
    aimed = any(_aims(me, item, item, slack, config, you["aimed_item"]) for item in view["items"])
    return [True] * 45 + [
        True,
        held is not None and held["kind"] in ("candle", "lantern"),
        _can_use(view, me, held, config),
        aimed and None in you["slots"],
        held is not None,
        *(slot != you["hand"] for slot in range(3)),
    ]


def _aims(me, thing, spot, slack, config, claimed):
    dx, dy = spot["x"] - me["x"], spot["y"] - me["y"]
    angle = math.tau * me["facing"] / 32
    across = abs(dx * math.sin(angle) - dy * math.cos(angle))
    behind = -(dx * math.cos(angle) + dy * math.sin(angle))
    reach = math.hypot(thing["x"] - me["x"], thing["y"] - me["y"]) - config.items.reach * TILE
    excess = max(across - slack * TILE, behind - slack * TILE, reach)
    return bool(claimed) if abs(excess) < EDGE else excess < 0


def _can_use(view, me, held, config):
    own = {(flag["x"], flag["y"]) for flag in view["map"]["flags"]}
    claimed, items = view["you"]["aimed_task"], config.items
    for prop in view["props"]:
        if (prop["x"], prop["y"]) not in own:
            continue
        if prop["kind"] == "skulls":
            spots = [(skull, items.skull_slack) for skull in prop["skulls"] if not skull["lit"]]
            ready = held == {"kind": "candle", "lit": True}
        else:
            spots = [(prop, items.prop_slack)]
            tool = "crowbar" if prop["kind"] == "coffin" else "pumpkin"
            full = prop["kind"] == "potion" and prop["progress"] == 5
            ready = full or (held is not None and held["kind"] == tool)
        if ready and any(_aims(me, prop, spot, slack, config, claimed) for spot, slack in spots):
            return True
    return False
