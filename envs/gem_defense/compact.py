"""Gem Defense in few tokens: the map and the prices are told once."""

from itertools import groupby

from ..text import battles
from ..text.situation import Command, Situation
from . import words
from .view import GemView, TowerView

_LEGEND = "# rock, = road, o plot, . open ground, S gate, B base"


def briefing(now: Situation) -> str:
    view, shop = now.view, now.view["shop"]
    towers = [
        f"{kind} {stats['price']} (range {stats['range']:.1f}; upgrades "
        f"{', '.join(map(str, getattr(now.config.towers, kind).price[1:]))})"
        for kind, stats in shop["towers"].items()
    ]
    gems = [f"{name} {gem['price']} ({words.gem_text(gem)})" for name, gem in shop["gems"].items()]
    spells = [f"{name}, {words.spell_text(name, it)}" for name, it in view["spells"].items()]
    return "\n".join(
        [
            *battles.briefing(now, [row.replace("%", ".") for row in view["map"]], _LEGEND),
            f"Gold to build: {'; '.join(towers)}.",
            f"Gold for a gem: {'; '.join(gems)}.",
            f"Spells: {'; '.join(spells)}.",
            "A tower is listed with its cell. It is of level 1, and targets the first monster, "
            "unless its line says otherwise. A gem is its damage, then its powers.",
            "`build line` and `build mortar` take the tower's cell and then the cell to aim at, as "
            "`aim` does: build mortar 3 4 at 5 6. `buy` puts a gem in a SLOT of your bag. `socket "
            "0 in 3 4` moves it to a gem tower, to join any there, and `unsocket` takes it back. "
            "`combine 0 with 1` makes one gem of two. MODE is first, last, closest, strongest or "
            "weakest.",
            words.WAITING.explanation(),
        ]
    )


def narrate(now: Situation) -> str:
    view = now.view
    rubble = [
        f"{x} {y}" for y, row in enumerate(view["map"]) for x, it in enumerate(row) if it == "%"
    ]
    own = [
        *map(_tower, view["towers"]),
        *(f"bag {slot}: {_gem(gem)}" for slot, gem in enumerate(view["bag"]) if gem),
        *([f"Rubble: {', '.join(rubble)}"] if rubble else []),
        *battles.next_wave(now, [f"{it['count']} {it['enemy']}" for it in view["waves"]["next"]]),
    ]
    status = f"gold {view['gold']}, mana {int(view['mana'])}"
    return battles.compact_report(now, status, own, words.monsters(now))


def commands(now: Situation) -> list[Command]:
    """Commands that differ in one word share an entry, as in `buy red/blue`."""
    listed = []
    for _, same in groupby(words.commands(now), _family):
        first, *others = same
        verb, *rest = first.usage.split()
        if others:
            rest[0] = "/".join(command.usage.split()[1] for command in (first, *others))
        example = first.typed if others else first.example
        listed.append(Command(" ".join([verb, *rest]), "", example))
    return listed


def _family(command: Command) -> object:
    verb, *rest = command.usage.split()
    return (verb, rest[1:]) if verb in ("build", "buy") else command


def _tower(tower: TowerView) -> str:
    line = f"{tower['kind']} {tower['x']} {tower['y']}"
    line += f" level {tower['level'] + 1}" * (tower["level"] > 0)
    if tower["aim"]:
        line += " at {} {}".format(*tower["aim"])
    elif tower["targeting"] != "first":
        line += f" targets {tower['targeting']}"
    if tower["kind"] == "gem":
        line += f": {_gem(tower['gem']) if tower['gem'] else 'empty'}"
    return line


def _gem(gem: GemView) -> str:
    return words.gem_text(gem).replace(" damage", "").replace(",", "")
