"""Gem Defense in words, and its typed orders."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from ...core.errors import InputError
from ..text import battles, orders
from ..text.orders import Grid, Order
from ..text.reading import pick
from ..text.situation import Command as Choice
from ..text.situation import Situation
from ..text.waiting import Waiting, step_length
from .config import Config
from .state import BAG_SLOTS, COMMANDS, WIDTH, Colour, Command, Power, Targeting, TowerKind
from .view import GemView, SpellView, TowerView, View

WAITING = Waiting("monsters", ("gold", "mana"))
lost_turn = WAITING.lost_turn

_LEGEND = "# rock, = road, o plot, . open ground, S gate, B base"
_GRID = Grid(COMMANDS, WIDTH)
# Plain numbers, since an enum's members are slow to reach and to index an array with.
_ACTIONS = {command.name.lower(): int(command) for command in Command}
_KINDS = {kind.name.lower(): Command.BUILD_GEM + kind for kind in TowerKind}
_UNAIMED, _AIMED = ("gem", "barracks"), ("line", "mortar")
_POWERS = [power.name.lower() for power in Power]
_GEM_STATS = itemgetter("damage", *_POWERS)
_COLOURS = {colour.name.lower(): Command.BUY_RED + colour for colour in Colour}
_MODES = {mode.name.lower(): Command.TARGET_FIRST + mode for mode in Targeting}
_USAGES = {
    "build": "build gem X Y, or build mortar X Y at X Y",
    "upgrade": "upgrade X Y",
    "sell": "sell X Y",
    "aim": "aim X Y at X Y",
    "target": "target X Y MODE",
    "buy": "buy COLOUR",
    "socket": "socket SLOT in X Y",
    "unsocket": "unsocket X Y",
    "combine": "combine SLOT with SLOT",
    "fireball": "fireball X Y",
    "freeze": "freeze X Y",
    "boost": "boost",
    "wait": "wait",
}
_SPELLS = {
    "fireball": "{damage} damage within {radius:.1f} cells",
    "freeze": "stops monsters within {radius:.1f} cells for {time:g} s",
    "boost": "towers do {damage:g} times the damage for {time:g} s",
}
# Orders of one command and one tower: what each does, and why none may be possible.
_ON_A_TOWER = {
    "upgrade": ("raise a tower's level", "There is no tower that you can afford to upgrade."),
    "sell": ("sell a tower", "There is no tower to sell, or no room in the bag for its gem."),
    "unsocket": ("take a tower's gem back", "No tower has a gem, or the bag is full."),
}


def rules(config: Config, seat: int) -> str:
    return (
        "Monsters come in waves, and take the shortest route from a gate (S) to the base (B). Each "
        "that arrives costs lives. Outlast the last wave to win. Your score is half the share of "
        "monsters killed plus, on a win, half the share of lives kept. Every order, and every "
        f"wait, lets {step_length(config)} pass.\n"
        "A cell is X Y, with 0 0 at the top left. Build on plots (o), open ground (.) and rubble "
        "(%), never on rock (#) or the blank road. Towers on open ground make a maze, but may not "
        "seal it. Flyers go straight. <g> is a monster by its initial, and <3> is three.\n"
        "A gem tower (G) does nothing until you buy a gem and socket it. Gems combine into one "
        "that has the powers of both in part. A barracks (K) sends out soldiers who hold "
        "monsters. A line tower (L) shoots along a line and a mortar (M) shells a spot, both where "
        "you aim them. Kills and waves pay gold. Spells cost mana, which grows back."
    )


def briefing(now: Situation) -> str:
    view, shop = now.view, now.view["shop"]
    towers = [
        f"{kind} {stats['price']} (range {stats['range']:.1f}; upgrades "
        f"{', '.join(map(str, getattr(now.config.towers, kind).price[1:]))})"
        for kind, stats in shop["towers"].items()
    ]
    gems = [f"{name} {gem['price']} ({_gem_text(gem)})" for name, gem in shop["gems"].items()]
    spells = [f"{name}, {_spell_text(name, it)}" for name, it in view["spells"].items()]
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
            WAITING.explanation(),
        ]
    )


def narrate(now: Situation) -> str:
    view = now.view
    # The nearest to the base is first. That order is a hint, so without hints the oldest is.
    monsters = sorted(view["monsters"], key=itemgetter("way_left" if now.hints else "id"))
    if not now.compact:
        return battles.full_report(now, monsters)
    own = [
        *map(_tower, view["towers"]),
        *(
            f"bag {slot}: {_gem_text(gem, short=True)}"
            for slot, gem in enumerate(view["bag"])
            if gem
        ),
        *battles.marked_cells("Rubble", view["map"], "%"),
        *battles.next_wave(now, [f"{it['count']} {it['enemy']}" for it in view["waves"]["next"]]),
    ]
    status = f"gold {view['gold']}, mana {int(view['mana'])}"
    return battles.compact_report(now, status, own, monsters)


def _tower(tower: TowerView) -> str:
    line = f"{tower['kind']} {tower['x']} {tower['y']}"
    line += f" level {tower['level'] + 1}" * (tower["level"] > 0)
    if tower["aim"]:
        line += " at {} {}".format(*tower["aim"])
    elif tower["targeting"] != "first":
        line += f" targets {tower['targeting']}"
    if tower["kind"] == "gem":
        line += f": {_gem_text(tower['gem'], short=True) if tower['gem'] else 'empty'}"
    return line


def commands(now: Situation) -> list[Choice]:
    waiting = WAITING.commands(now)
    if now.mask[Command.CANCEL]:
        return waiting
    return [*waiting, *_building(now), *_tending(now), *_gemcraft(now), *_spells(now)]


def _cells(now: Situation, command: int, count: int = 1) -> str:
    """An example of the one or two cells that finish an order."""
    clicks: list[int] = [command]
    for _ in range(count):
        clicks.append(orders.example_cell(now, _GRID, *clicks) or _GRID.first)
    return " at ".join(map(_GRID.name, clicks[1:]))


def _building(now: Situation) -> Iterator[Choice]:
    for aimed, group in ((False, _UNAIMED), (True, _AIMED)):
        for kinds in battles.entries(now, [kind for kind in group if now.mask[_KINDS[kind]]]):
            stats = now.view["shop"]["towers"][kinds[0]]
            yield Choice(
                f"build {'/'.join(kinds)} X Y{' at X Y' * aimed}",
                f"{stats['price']} gold, range {stats['range']:.1f}",
                f"build {kinds[0]} {_cells(now, _KINDS[kinds[0]], 1 + aimed)}",
            )


def _tending(now: Situation) -> Iterator[Choice]:
    for verb, (meaning, _) in _ON_A_TOWER.items():
        if now.mask[command := _ACTIONS[verb]]:
            if verb == "upgrade":
                meaning += f": {_upgrade_prices(now.view)}"
            yield Choice(_USAGES[verb], meaning, f"{verb} {_cells(now, command)}")
    if now.mask[Command.AIM]:
        example = f"aim {_cells(now, Command.AIM, 2)}"
        yield Choice(_USAGES["aim"], "aim a line tower or a mortar again", example)
    if mode := next((mode for mode, command in _MODES.items() if now.mask[command]), None):
        example = f"target {_cells(now, _MODES[mode])} {mode}"
        yield Choice(_USAGES["target"], f"MODE is one of {', '.join(_MODES)}", example)


def _upgrade_prices(view: View) -> str:
    return ", ".join(
        f"{tower['x']} {tower['y']} for {tower['upgrade']['price']} gold"
        for tower in view["towers"]
        if tower["upgrade"] and tower["upgrade"]["price"] <= view["gold"]
    )


def _gemcraft(now: Situation) -> Iterator[Choice]:
    for colours in battles.entries(now, [it for it in _COLOURS if now.mask[_COLOURS[it]]]):
        gem, example = now.view["shop"]["gems"][colours[0]], f"buy {colours[0]}"
        meaning = f"{gem['price']} gold: {_gem_text(gem)}"
        yield Choice(f"buy {'/'.join(colours)}", meaning, example if colours[1:] else None)
    slots = now.mask[Command.BAG_0 :][:BAG_SLOTS].nonzero()[0].tolist()
    if slots and (cell := orders.example_cell(now, _GRID, Command.BAG_0 + slots[0])):
        example = f"socket {slots[0]} in {_GRID.name(cell)}"
        yield Choice(_USAGES["socket"], "put a gem in a gem tower, to join any there", example)
    if len(slots) > 1:
        example = f"combine {slots[0]} with {slots[1]}"
        yield Choice(_USAGES["combine"], "make one gem of two in the bag", example)


def _spells(now: Situation) -> Iterator[Choice]:
    for name, spell in now.view["spells"].items():
        if now.mask[command := _ACTIONS[name]]:
            example = None if name == "boost" else f"{name} {_cells(now, command)}"
            yield Choice(_USAGES[name], _spell_text(name, spell), example)


def _spell_text(name: str, spell: SpellView) -> str:
    return f"{spell['mana']} mana: {_SPELLS[name].format(**spell)}"


def _gem_text(gem: GemView, short: bool = False) -> str:
    return _stats_text(short, *_GEM_STATS(gem))


@lru_cache(maxsize=256)  # each menu has the shop's gems
def _stats_text(short: bool, damage: int, *chances: float) -> str:
    powers = [f"{it:.0%} {name}" for name, it in zip(_POWERS, chances, strict=True) if it]
    return (" " if short else ", ").join([f"{damage}{' damage' * (not short)}", *powers])


def parse(words: list[str], now: Situation) -> list[int]:
    return WAITING.parse(words, now, lambda order: _parse_order(order, now))


def say(now: Situation, actions: Sequence[Any]) -> tuple[str, int]:
    return WAITING.say(now, actions, _say_order)


def _say_order(clicks: list[int]) -> str:
    verb, _, what = Command(clicks[0]).name.lower().partition("_")
    cells = " at ".join(map(_GRID.name, clicks[1:]))
    if verb == "bag":
        other = clicks[1] - Command.BAG_0
        return f"combine {what} with {other}" if other < BAG_SLOTS else f"socket {what} in {cells}"
    parts = (verb, cells, what) if verb == "target" else (verb, what, cells)
    return " ".join(filter(None, parts))


def _parse_order(words: list[str], now: Situation) -> list[int]:
    verb, *rest = words[1:] if words[0] == "cast" and words[1:] else words
    nouns = {"tower", "slot", "bag", "spell", *(() if verb == "build" else ("gem", "gems"))}
    # A noun means nothing here, but it keeps the numbers on either side of it apart.
    rest = ["the" if word in nouns else word for word in rest]
    order = Order(now, _GRID, rest, pick("command", verb, _USAGES))
    if verb in now.view["spells"]:
        _cast(order, verb, now.view)
    elif verb in ("buy", "socket", "combine"):
        _handle_gem(order, verb, now.view)
    else:
        _handle_tower(order, verb, now.view)
    return order.finish()


def _handle_tower(order: Order, verb: str, view: View) -> None:
    if verb == "wait":
        raise InputError("Say it like this: wait 5.")
    if verb == "build":
        kind = order.name("tower", {kind: kind for kind in _KINDS})
        price = view["shop"]["towers"][kind]["price"]
        poor = f"That tower costs {price} gold, and you have {view['gold']}."
        order.click(_KINDS[kind], poor if price > view["gold"] else "There is nowhere to build.")
        order.click_cell("build at")
        if kind in _AIMED:
            order.click_cell("aim it at")
    elif verb == "aim":
        order.click(Command.AIM, "You have no line tower or mortar.")
        order.click_cell("aim a tower at").click_cell("aim it at")
    elif verb == "target":
        order.click(order.name("mode", _MODES), "No tower can be switched to that mode.")
        order.click_cell("switch to that mode at")
    else:
        order.click(_ACTIONS[verb], _ON_A_TOWER[verb][1]).click_cell(f"{verb} at")


def _handle_gem(order: Order, verb: str, view: View) -> None:
    if verb == "buy":
        reason = "The bag is full." if all(view["bag"]) else "You have too little gold for that."
        order.click(order.name("colour", _COLOURS), reason)
        return
    for index in range(2 if verb == "combine" else 1):
        slot = order.number("A slot", 0, BAG_SLOTS - 1)
        reason = "Name two different slots." if index else "There is nowhere to put that gem."
        order.click(Command.BAG_0 + slot, reason if view["bag"][slot] else f"Slot {slot} is empty.")
    if verb == "socket":
        order.click_cell("socket a gem at")


def _cast(order: Order, name: str, view: View) -> None:
    spell = view["spells"][name]
    reason = f"That takes {spell['mana']} mana, and you have {int(view['mana'])}."
    if spell["ready_in"]:
        reason = f"That is ready again in {spell['ready_in']:g} s."
    order.click(_ACTIONS[name], reason)
    if name != "boost":
        order.click_cell("cast it at")
