"""The scripted player: it buys whatever adds most safety for its gold, and casts when pressed.

It keeps no memory. The clock stands still within an order, so each click simply asks again what
is best, given the clicks already made.
"""

from enum import IntEnum

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import clear, local, local_ints
from ...core.records import Array, Record, f32, i32
from ...core.streams import Stream, between, weighted
from .appraisal import LANES, Outlook, lane_cells, look_ahead, safety, safety_with
from .board import mark_sites
from .casting import best_spot, choose_spell
from .gems import combine
from .geometry import cells_within
from .orders import is_build, is_slot
from .state import (
    BAG_SLOTS,
    CELLS,
    COLOURS,
    COMMANDS,
    TOWER_KINDS,
    UPGRADES,
    Battle,
    Command,
    Gem,
    Plane,
    Terrain,
    Tower,
    TowerKind,
)
from .tables import Rules
from .towers import is_aimed, standing, stats_of

STYLES = ("scripted", "random-cells", "explorer")

_DETOUR = 0.0155  # of the danger, for each cell that a build adds to a route
_WORTH_AIMING = 0.03  # of the danger
_UPGRADE_BIAS = 1.35  # later monsters are tougher than those in view
_PATIENCE = 0.8  # it saves up unless something affordable is at least this good


class Style(IntEnum):
    BEST = 0
    RANDOM_CELLS = 1  # builds the same things, anywhere
    EXPLORER = 2  # misjudges at random, so that many tries make a search


class Choice(Record):
    gain: f32
    price: i32
    command: i32
    cell: i32
    aim: i32


class Mind(Record):
    outlook: Outlook
    safety: f32
    noise: i32  # percent
    stream: Stream
    best: Choice
    affordable: Choice


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    mind = local(Mind)
    look_ahead(mind.outlook, battle, rules, NOWHERE)
    mind.safety = safety(mind.outlook, mind.outlook.dealt)
    mind.noise, mind.stream = 25 * (style == Style.EXPLORER), stream
    command, chosen = battle.order.command, battle.order.cell
    if command == Command.WAIT:
        out[0] = _choose_command(mind, battle, rules)
        return
    if command >= Command.FIREBALL:
        out[0] = COMMANDS + best_spot(battle, rules, command - Command.FIREBALL)
        return
    if is_build(command):
        _weigh_builds(mind, battle, rules, command - Command.BUILD_GEM, chosen)
        if style == Style.RANDOM_CELLS and chosen == NOWHERE:
            sites = local_ints(CELLS)
            mark_sites(battle, rules, sites)
            mind.affordable.command, mind.affordable.cell = command, weighted(stream, sites)
    elif is_slot(command):
        _weigh_sockets(mind, battle, rules, battle.bag[command - Command.BAG_0], command, 0)
    elif command == Command.UPGRADE:
        _weigh_upgrades(mind, battle, rules)
    elif command == Command.AIM:
        _weigh_aims(mind, battle, rules)
    choice = mind.affordable
    cell = choice.cell if chosen == NOWHERE else choice.aim
    sure = choice.command == command and (chosen == NOWHERE or chosen == choice.cell)
    out[0] = COMMANDS + cell if sure else Command.CANCEL


@rule
def _choose_command(mind: Mind, battle: Battle, rules: Rules) -> int:
    spell = choose_spell(battle, rules)
    if spell != Command.WAIT:
        return spell
    for slot in range(BAG_SLOTS):
        if battle.bag[slot].damage > 0:
            _weigh_sockets(mind, battle, rules, battle.bag[slot], Command.BAG_0 + slot, 0)
    if mind.best.command == Command.WAIT:
        _weigh_aims(mind, battle, rules)
    if mind.best.command != Command.WAIT:
        return mind.best.command  # these cost nothing
    cheapest = rules.gem_prices[0]
    for kind in range(TOWER_KINDS):
        cheapest = min(cheapest, rules.towers[kind][0].price)
    if battle.gold < cheapest:
        return Command.WAIT
    _weigh_purchases(mind, battle, rules)
    good_enough = _rate(mind.affordable) >= _PATIENCE * _rate(mind.best)
    return mind.affordable.command if good_enough else Command.WAIT


@rule
def _weigh_purchases(mind: Mind, battle: Battle, rules: Rules) -> None:
    bag_is_empty = True
    for gem in battle.bag:
        bag_is_empty = bag_is_empty and gem.damage == 0
    for colour in range(COLOURS if bag_is_empty else 0):
        price = rules.gem_prices[colour]
        _weigh_sockets(mind, battle, rules, rules.gems[colour], Command.BUY_RED + colour, price)
    _weigh_upgrades(mind, battle, rules)
    for kind in range(TOWER_KINDS):
        _weigh_builds(mind, battle, rules, kind, NOWHERE)


@rule
def _rate(choice: Choice) -> float:
    return choice.gain / max(1, choice.price)


@rule
def _offer(mind: Mind, battle: Battle, command: int, tower: Tower, gain: float, price: int) -> None:
    choice = local(Choice)
    if mind.noise > 0:
        gain *= between(mind.stream, 100 - mind.noise, 100 + mind.noise) / 100
    choice.gain, choice.price, choice.command = gain, price, command
    choice.cell, choice.aim = tower.cell, tower.aim
    if _rate(choice) > _rate(mind.best):
        mind.best = choice
    if price <= battle.gold and _rate(choice) > _rate(mind.affordable):
        mind.affordable = choice


class _Draft(Record):
    tower: Tower


@rule
def _weigh_upgrades(mind: Mind, battle: Battle, rules: Rules) -> None:
    draft = local(_Draft)
    for tower in standing(battle):
        if tower.level < UPGRADES:
            draft.tower = tower
            draft.tower.level += 1
            gain = safety_with(mind.outlook, rules, draft.tower, tower) - mind.safety
            gain *= _UPGRADE_BIAS
            _offer(mind, battle, Command.UPGRADE, tower, gain, stats_of(draft.tower, rules).price)


@rule
def _weigh_sockets(
    mind: Mind, battle: Battle, rules: Rules, gem: Gem, command: int, price: int
) -> None:
    draft = local(_Draft)
    for tower in standing(battle):
        if tower.kind == TowerKind.GEM:
            draft.tower = tower
            combine(draft.tower.gem, gem, rules)
            gain = safety_with(mind.outlook, rules, draft.tower, tower) - mind.safety
            _offer(mind, battle, command, tower, gain, price)


@rule
def _weigh_aims(mind: Mind, battle: Battle, rules: Rules) -> None:
    draft, chosen = local(_Draft), battle.order.cell
    for tower in standing(battle):
        if is_aimed(tower.kind) and (chosen == NOWHERE or chosen == tower.cell):
            draft.tower = tower
            gain = _take_best_aim(mind.outlook, rules, draft.tower, tower) - mind.safety
            if gain > -_WORTH_AIMING * mind.safety:
                _offer(mind, battle, Command.AIM, draft.tower, gain, 0)


@rule
def _take_best_aim(outlook: Outlook, rules: Rules, new: Tower, old: Tower) -> float:
    """Points `new` where it does most good, and gives the safety with it in place of `old`."""
    reach, tried = stats_of(new, rules).range, local_ints(CELLS)
    best_aim, best = NOWHERE, safety(outlook, outlook.dealt)
    for lane in range(LANES):
        for cell in lane_cells(outlook, lane):
            if tried[cell] or cell == new.cell or not cells_within(new.cell, cell, reach):
                continue
            tried[cell], new.aim = 1, cell
            value = safety_with(outlook, rules, new, old)
            if best_aim == NOWHERE or value > best:
                best_aim, best = cell, value
    new.aim = best_aim
    return best


@rule
def _weigh_builds(mind: Mind, battle: Battle, rules: Rules, kind: int, only: int) -> None:
    """Tries a tower on every site, or on `only` that one."""
    sites, rerouted = local_ints(CELLS), local(Outlook)
    new, nothing = local(Tower), local(Tower)
    mark_sites(battle, rules, sites)
    new.kind, price = kind, rules.towers[kind][0].price
    if kind == TowerKind.GEM:
        new.gem = rules.gems[0]
        price += rules.gem_prices[0] * (battle.order.command == Command.WAIT)
    for cell in range(CELLS):
        if not sites[cell] or (only != NOWHERE and cell != only):
            continue
        outlook, new.cell, bonus = mind.outlook, cell, 0.0
        if battle.board.terrain[cell] == Terrain.OPEN and battle.planes[Plane.ROUTE][cell] > 0:
            outlook = rerouted
            clear(outlook)
            look_ahead(outlook, battle, rules, cell)
            bonus = -mind.safety * _DETOUR * (_total_length(outlook) - _total_length(mind.outlook))
        if is_aimed(kind):
            value = _take_best_aim(outlook, rules, new, nothing)
        else:
            value = safety_with(outlook, rules, new, nothing)
        if new.aim != NOWHERE:
            gain = value - mind.safety + bonus / battle.board.gate_count
            _offer(mind, battle, Command.BUILD_GEM + kind, new, gain, price)


@rule
def _total_length(outlook: Outlook) -> int:
    total = 0
    for length in outlook.lengths:
        total += length
    return total
