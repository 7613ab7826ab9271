"""Squad Defense as text."""

import math
from collections import Counter
from typing import Any

View = dict[str, Any]

ARROWS = {"up": "^", "left": "<", "right": ">", "down": "v"}
TILES = {"#": "###", ".": " . ", "^": "[ ]", "S": " S ", "B": " B ", "=": "==="}
LEGEND = (
    "S gate  B base  . ground  [ ] high ground  ### wall  === barrier  Wr> character  2m enemies"
)


def draw(view: View) -> str:
    lines = [_heading(view), *_board(view), LEGEND]
    lines += [_standing(one) for one in view["characters"] if one["unit"]]
    pool = [_waiting(one) for one in view["characters"] if not one["unit"]]
    lines += ["Pool: " + ", ".join(pool)] if pool else []
    present = Counter(enemy["kind"] for enemy in view["enemies"])
    lines += [f"Enemies: {_counted(present)}"] if present else []
    waves, order = view["waves"], view["order"]
    if waves["next"] and not view["result"]:
        coming: Counter[str] = Counter()
        for group in waves["next"]:
            coming[f"{group['enemy']} (gate {group['gate'] + 1})"] += group["count"]
        when = "" if waves["next_in"] is None else f" in {math.ceil(waves['next_in'])} s"
        lines.append(f"Next{when}: {_counted(coming)}")
    if order["character"]:
        lines.append(f"Order: {order['character']}, choosing its {order['stage']}")
    if view["result"]:
        lines.append(f"Result: {view['result']}, stars {view['stars']}, score {view['score']:.2f}")
    return "\n".join(lines)


def _heading(view: View) -> str:
    return (
        f"Wave {view['waves']['begun']}/{view['waves']['count']}  "
        f"Lives {view['lives']}/{view['full_lives']}  Currency {view['currency']}  "
        f"Standing {view['standing']}/{view['limit']}  "
        f"Defeated {view['killed']}/{view['scheduled']}"
    )


def _board(view: View) -> list[str]:
    tiles = [[TILES[mark] for mark in row] for row in view["map"]]
    crowds: dict[tuple[int, int], list[str]] = {}
    for enemy in view["enemies"]:
        crowds.setdefault((int(enemy["x"]), int(enemy["y"])), []).append(enemy["kind"])
    for (x, y), kinds in crowds.items():
        tiles[y][x] = f"{len(kinds):>2}{kinds[0][0]}"
    for one in view["characters"]:
        if unit := one["unit"]:
            tiles[unit["y"]][unit["x"]] = f"{one['name'][:2]:<2}{ARROWS[unit['facing']]}"
    ruler = "  " + "".join(f"{x:>2} " for x in range(view["width"]))
    return [ruler.rstrip(), *(f"{y} {''.join(row)}".rstrip() for y, row in enumerate(tiles))]


def _standing(one: View) -> str:
    unit = one["unit"]
    ability = "active" if unit["active"] else f"{math.floor(100 * unit['charge'])}%"
    ability = "READY" if unit["can_use"] else ability
    blocking = f", blocking {unit['holding']}/{unit['block']}" if unit["block"] else ""
    return (
        f"{one['name']} at {unit['x']} {unit['y']}: health {unit['health']}/{one['health']}"
        f"{blocking}, {one['ability']['name']} {ability}"
    )


def _waiting(one: View) -> str:
    rest = f" (back in {math.ceil(one['returns_in'])} s)" if one["returns_in"] else ""
    return f"{one['name']} {one['price']}{rest}"


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())
