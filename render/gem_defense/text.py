"""Gem Defense as text: three characters a cell."""

from typing import Any

View = dict[str, Any]

_GROUND = {"#": " # ", "=": "   ", "o": " o ", ".": " . ", "%": " % ", "S": " S ", "B": " B "}
_TOWERS = {"gem": "G", "barracks": "K", "line": "L", "mortar": "M"}
_POWERS = ("critical", "slow", "poison", "shatter", "splash")
LEGEND = (
    "# rock, o plot, . open ground, % rubble, S gate, B base; towers with their level: "
    "G gem, K barracks, L line, M mortar; <g> a monster by its initial, <3> several"
)


def gem_text(gem: View | None) -> str:
    if gem is None:
        return "no gem"
    powers = [f"{gem[power]:.0%} {power}" for power in _POWERS if gem[power]]
    return ", ".join([f"{gem['damage']} damage", *powers])


def tower_text(tower: View) -> str:
    words = [f"{tower['kind']} level {tower['level'] + 1} at {tower['x']} {tower['y']}"]
    if tower["aim"]:
        words.append("aimed at {} {}".format(*tower["aim"]))
    else:
        words.append(f"targets {tower['targeting']}")
    if tower["kind"] == "gem":
        words.append(gem_text(tower["gem"]))
    return ", ".join(words)


def board_text(view: View) -> list[str]:
    cells = [[_GROUND[mark] for mark in row] for row in view["map"]]
    for tower in view["towers"]:
        cells[tower["y"]][tower["x"]] = f"{_TOWERS[tower['kind']]}{tower['level'] + 1} "
    crowds: dict[tuple[int, int], list[str]] = {}
    for monster in view["monsters"]:
        crowds.setdefault((int(monster["x"]), int(monster["y"])), []).append(monster["kind"])
    for (x, y), kinds in crowds.items():
        cells[y][x] = f"<{kinds[0][0] if len(kinds) == 1 else min(9, len(kinds))}>"
    ruler = "   " + "".join(f"{x:^3}" for x in range(view["width"]))
    return [
        line.rstrip() for line in (ruler, *(f"{y:2} {''.join(row)}" for y, row in enumerate(cells)))
    ]


def draw(view: View) -> str:
    waves = view["waves"]
    lines = [
        f"Wave {waves['begun']}/{waves['count']}  Lives {view['lives']}  Gold {view['gold']}  "
        f"Mana {int(view['mana'])}  Killed {view['killed']}/{view['scheduled']}",
        *board_text(view),
        *(tower_text(tower) for tower in view["towers"]),
        *(f"bag {slot}: {gem_text(gem)}" for slot, gem in enumerate(view["bag"]) if gem),
    ]
    if view["result"]:
        lines.append(f"Result: {view['result']}, score {view['score']:.3f}")
    elif waves["next"]:
        lines.append(
            "Next: " + ", ".join(f"{one['count']} {one['enemy']}" for one in waves["next"])
        )
    return "\n".join(lines)
