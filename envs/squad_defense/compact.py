"""Squad Defense in few tokens: the map and the squad's numbers are told once."""

import math
from collections import Counter

from ..text import battles
from ..text.situation import Command, Situation
from . import words
from .view import CharacterView, UnitView

_LEGEND = "# wall, . ground, ^ high ground, S gate, B base"


def briefing(now: Situation) -> str:
    view = now.view
    squad = [
        f"{words.handle(one['key'])} ({one['name']}, {one['class']}, price {one['price']}, "
        f"health {one['health']}, {one['stands_on']}, ability {one['ability']['name']})"
        for one in view["characters"]
    ]
    gates = ", ".join("{} at {} {}".format(at, *gate) for at, gate in enumerate(view["gates"], 1))
    return "\n".join(
        [
            *battles.briefing(now, [row.replace("=", ".") for row in view["map"]], _LEGEND),
            f"Gates: {gates}. You start with {view['full_lives']} lives.",
            f"Your squad, of whom {view['limit']} may stand at once: {'; '.join(squad)}.",
            "One on the board is listed with its cell and facing, its health if it is hurt, how "
            "many it blocks if any, and its ability's charge. The rest are in the pool.",
            f"`place NAME 4 3 left` puts one on the board. `move` shifts it one cell, for "
            f"{view['move_price']} currency. `withdraw` takes it off, for part of its price back.",
            words.WAITING.explanation(),
        ]
    )


def narrate(now: Situation) -> str:
    view = now.view
    own = [_standing(one, one["unit"], now) for one in view["characters"] if one["unit"]]
    resting = [
        f"{words.handle(one['key'])} {math.ceil(one['returns_in'])} s"
        for one in view["characters"]
        if one["returns_in"] and not one["unit"]
    ]
    barriers = [
        f"{x} {y}" for y, row in enumerate(view["map"]) for x, it in enumerate(row) if it == "="
    ]
    own += [f"Back in: {', '.join(resting)}"] * bool(resting)
    own += [f"Barrier: {', '.join(barriers)}"] * bool(barriers)
    own += battles.next_wave(now, _coming(now))
    if view["order"]["character"]:
        own.append(f"Order: {view['order']['character']}, choosing its {view['order']['stage']}")
    status = f"currency {view['currency']}" + f", stars {view['stars']}" * bool(view["result"])
    return battles.compact_report(now, status, own, view["enemies"])


def commands(now: Situation) -> list[Command]:
    """Each `place` names those who can be placed now."""
    listed, view = [], now.view
    for command in words.commands(now):
        if not command.usage.startswith("place"):
            listed.append(command._replace(meaning=""))
        elif not any(it.usage.startswith("place") for it in listed):
            able = [words.handle(one["key"]) for one in view["characters"] if one["can_place"]]
            listed.append(Command(f"place {'/'.join(able)} X Y FACING", "", command.example))
    return listed


def _standing(one: CharacterView, unit: UnitView, now: Situation) -> str:
    line = f"{words.handle(one['key'])} {unit['x']} {unit['y']} {unit['facing']}"
    line += f" has {unit['health']}" * (unit["health"] != one["health"])
    if unit["holding"] or unit["block"] != now.config.characters[one["key"]].block:
        line += f" blocks {unit['holding']}/{unit['block']}"
    charge = "active" if unit["active"] else f"{math.floor(100 * unit['charge'])}%"
    return f"{line} {'ready' if unit['can_use'] else charge}"


def _coming(now: Situation) -> list[str]:
    by_gate: dict[int, Counter[str]] = {}
    for group in now.view["waves"]["next"]:
        by_gate.setdefault(group["gate"] + 1, Counter())[group["enemy"]] += group["count"]
    return [
        " and ".join(f"{count} {kind}" for kind, count in counts.items()) + f" at gate {gate}"
        for gate, counts in by_gate.items()
    ]
