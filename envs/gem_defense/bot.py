"""The scripted player: it buys whatever adds most safety for its gold, and casts when in danger.

It keeps no memory. No time passes within an order, so at each click it looks again for the best
order that starts with the clicks already made.
"""

from enum import IntEnum

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import clear, local, local_ints
from ...core.records import Array, Record, f32, i32
from ...core.streams import Stream, between, weighted
from .board import mark_sites
from .bot_model import LANES, Model, build_model, lane_cells, safety, safety_with
from .bot_spells import best_spot, choose_spell
from .config import Rules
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
from .towers import is_aimed, stats_of, towers_of

STYLES = ("scripted", "random-cells", "explorer")

_DETOUR = 0.0155  # of the danger, for each cell that a build adds to a route
_WORTH_AIMING = 0.03  # of the danger
_UPGRADE_BIAS = 1.35  # later monsters are tougher than those in view
_PATIENCE = 0.8  # it saves up unless something affordable is at least this good


class Style(IntEnum):
    BEST = 0
    RANDOM_CELLS = 1  # builds the same things, anywhere
    EXPLORER = 2  # adds noise to its estimates, so that each try plays differently


class Choice(Record):
    gain: f32
    price: i32
    command: i32
    cell: i32
    aim: i32


class Decision(Record):
    model: Model
    safety: f32
    noise: i32  # percent
    stream: Stream
    best: Choice
    affordable: Choice


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    decision = local(Decision)
    build_model(decision.model, battle, rules, NOWHERE)
    decision.safety = safety(decision.model, decision.model.dealt)
    decision.noise, decision.stream = 25 * (style == Style.EXPLORER), stream
    command, chosen = battle.order.command, battle.order.cell
    if command == Command.WAIT:
        out[0] = _choose_command(decision, battle, rules)
        return
    if command >= Command.FIREBALL:
        out[0] = COMMANDS + best_spot(battle, rules, command - Command.FIREBALL)
        return
    if is_build(command):
        _consider_builds(decision, battle, rules, command - Command.BUILD_GEM, chosen)
        if style == Style.RANDOM_CELLS and chosen == NOWHERE:
            sites = local_ints(CELLS)
            mark_sites(battle, rules, sites)
            decision.affordable.command, decision.affordable.cell = command, weighted(stream, sites)
    elif is_slot(command):
        _consider_sockets(decision, battle, rules, battle.bag[command - Command.BAG_0], command, 0)
    elif command == Command.UPGRADE:
        _consider_upgrades(decision, battle, rules)
    elif command == Command.AIM:
        _consider_aims(decision, battle, rules)
    choice = decision.affordable
    cell = choice.cell if chosen == NOWHERE else choice.aim
    sure = choice.command == command and (chosen == NOWHERE or chosen == choice.cell)
    out[0] = COMMANDS + cell if sure else Command.CANCEL


@rule
def _choose_command(decision: Decision, battle: Battle, rules: Rules) -> int:
    spell = choose_spell(battle, rules)
    if spell != Command.WAIT:
        return spell
    for slot in range(BAG_SLOTS):
        if battle.bag[slot].damage > 0:
            _consider_sockets(decision, battle, rules, battle.bag[slot], Command.BAG_0 + slot, 0)
    if decision.best.command == Command.WAIT:
        _consider_aims(decision, battle, rules)
    if decision.best.command != Command.WAIT:
        return decision.best.command  # these cost nothing
    cheapest = rules.gem_prices[0]
    for kind in range(TOWER_KINDS):
        cheapest = min(cheapest, rules.towers[kind][0].price)
    if battle.gold < cheapest:
        return Command.WAIT
    _consider_purchases(decision, battle, rules)
    good_enough = _gain_per_gold(decision.affordable) >= _PATIENCE * _gain_per_gold(decision.best)
    return decision.affordable.command if good_enough else Command.WAIT


@rule
def _consider_purchases(decision: Decision, battle: Battle, rules: Rules) -> None:
    bag_is_empty = True
    for gem in battle.bag:
        bag_is_empty = bag_is_empty and gem.damage == 0
    for colour in range(COLOURS if bag_is_empty else 0):
        price = rules.gem_prices[colour]
        _consider_sockets(
            decision, battle, rules, rules.gems[colour], Command.BUY_RED + colour, price
        )
    _consider_upgrades(decision, battle, rules)
    for kind in range(TOWER_KINDS):
        _consider_builds(decision, battle, rules, kind, NOWHERE)


@rule
def _gain_per_gold(choice: Choice) -> float:
    return choice.gain / max(1, choice.price)


@rule
def _consider(
    decision: Decision, battle: Battle, command: int, tower: Tower, gain: float, price: int
) -> None:
    choice = local(Choice)
    if decision.noise > 0:
        gain *= between(decision.stream, 100 - decision.noise, 100 + decision.noise) / 100
    choice.gain, choice.price, choice.command = gain, price, command
    choice.cell, choice.aim = tower.cell, tower.aim
    if _gain_per_gold(choice) > _gain_per_gold(decision.best):
        decision.best = choice
    if price <= battle.gold and _gain_per_gold(choice) > _gain_per_gold(decision.affordable):
        decision.affordable = choice


class _Draft(Record):
    tower: Tower


@rule
def _consider_upgrades(decision: Decision, battle: Battle, rules: Rules) -> None:
    draft = local(_Draft)
    for tower in towers_of(battle):
        if tower.level < UPGRADES:
            draft.tower = tower
            draft.tower.level += 1
            gain = safety_with(decision.model, rules, draft.tower, tower) - decision.safety
            gain *= _UPGRADE_BIAS
            _consider(
                decision, battle, Command.UPGRADE, tower, gain, stats_of(draft.tower, rules).price
            )


@rule
def _consider_sockets(
    decision: Decision, battle: Battle, rules: Rules, gem: Gem, command: int, price: int
) -> None:
    draft = local(_Draft)
    for tower in towers_of(battle):
        if tower.kind == TowerKind.GEM:
            draft.tower = tower
            combine(draft.tower.gem, gem, rules)
            gain = safety_with(decision.model, rules, draft.tower, tower) - decision.safety
            _consider(decision, battle, command, tower, gain, price)


@rule
def _consider_aims(decision: Decision, battle: Battle, rules: Rules) -> None:
    draft, chosen = local(_Draft), battle.order.cell
    for tower in towers_of(battle):
        if is_aimed(tower.kind) and (chosen == NOWHERE or chosen == tower.cell):
            draft.tower = tower
            gain = _take_best_aim(decision.model, rules, draft.tower, tower) - decision.safety
            if gain > -_WORTH_AIMING * decision.safety:
                _consider(decision, battle, Command.AIM, draft.tower, gain, 0)


@rule
def _take_best_aim(model: Model, rules: Rules, new: Tower, old: Tower) -> float:
    """Aims `new` at its best cell, and returns the safety with it in place of `old`."""
    reach, tried = stats_of(new, rules).range, local_ints(CELLS)
    best_aim, best = NOWHERE, safety(model, model.dealt)
    for lane in range(LANES):
        for cell in lane_cells(model, lane):
            if tried[cell] or cell == new.cell or not cells_within(new.cell, cell, reach):
                continue
            tried[cell], new.aim = 1, cell
            value = safety_with(model, rules, new, old)
            if best_aim == NOWHERE or value > best:
                best_aim, best = cell, value
    new.aim = best_aim
    return best


@rule
def _consider_builds(
    decision: Decision, battle: Battle, rules: Rules, kind: int, only: int
) -> None:
    """Tries a tower on every site, or on `only` that one."""
    sites, rerouted = local_ints(CELLS), local(Model)
    new, nothing = local(Tower), local(Tower)
    mark_sites(battle, rules, sites)
    new.kind, price = kind, rules.towers[kind][0].price
    if kind == TowerKind.GEM:
        new.gem = rules.gems[0]
        price += rules.gem_prices[0] * (battle.order.command == Command.WAIT)
    for cell in range(CELLS):
        if not sites[cell] or (only != NOWHERE and cell != only):
            continue
        model, new.cell, bonus = decision.model, cell, 0.0
        if battle.board.terrain[cell] == Terrain.OPEN and battle.planes[Plane.ROUTE][cell] > 0:
            model = rerouted
            clear(model)
            build_model(model, battle, rules, cell)
            bonus = (
                -decision.safety * _DETOUR * (_total_length(model) - _total_length(decision.model))
            )
        if is_aimed(kind):
            value = _take_best_aim(model, rules, new, nothing)
        else:
            value = safety_with(model, rules, new, nothing)
        if new.aim != NOWHERE:
            gain = value - decision.safety + bonus / battle.board.gate_count
            _consider(decision, battle, Command.BUILD_GEM + kind, new, gain, price)


@rule
def _total_length(model: Model) -> int:
    total = 0
    for length in model.lengths:
        total += length
    return total
