"""The scripted player: it buys whatever adds most safety for its gold, and casts when in danger.

It keeps no memory. No time passes within an order, so at each click it looks again for the best
order that starts with the clicks already made.
"""

from enum import IntEnum
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import fill, local, local_ints, part
from ....core.compile.records import Array, Record, f32, i16, i32
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN, Stream, below, between, weighted
from ..config import Rules
from ..rules.board import mark_sites
from ..rules.gems import combine
from ..rules.orders import is_build, is_slot
from ..rules.stats import is_aimed, stats_of, towers_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    COLOURS,
    COMMANDS,
    SPELLS,
    TOWER_KINDS,
    UPGRADES,
    Battle,
    Command,
    Gem,
    Plane,
    Tower,
    TowerKind,
)
from .model import (
    Defence,
    Model,
    Trial,
    build_model,
    gain_of_change,
    remove_tower,
    reroute_defence,
    start_trial,
    try_tower,
)
from .spells import best_spot, choose_spell

STYLES = ("scripted", "random-cells", "explorer")

_WORTH_AIMING = 0.03  # of the danger
_NOT_FOR_SALE = 100_000  # the highest price, with which a config takes a tower out of the game
_NOISE = 25  # percent, either way, in the explorer's estimates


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
    biases: Annotated[Array[f32], COMMANDS]  # multiply the gains of each command
    noise: i32  # percent
    stream: Stream
    best: Choice
    affordable: Choice


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    command, chosen = battle.order.command, battle.order.cell
    if command >= Command.FIREBALL:
        out[0] = COMMANDS + best_spot(battle, rules, command - Command.FIREBALL)
        return
    decision = local(Decision)
    decision.noise, decision.stream = _NOISE * (style == Style.EXPLORER), stream
    _set_biases(decision, rules)
    if command == Command.WAIT:
        out[0] = _choose_command(decision, battle, rules)
        return
    build_model(decision.model, battle, rules)
    if is_build(command):
        kind = command - Command.BUILD_GEM
        _consider_builds(decision, battle, rules, kind, kind + 1)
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
def _set_biases(decision: Decision, rules: Rules) -> None:
    biases, weights = decision.biases, rules.weights
    fill(biases, 1.0)
    for kind in range(TOWER_KINDS):
        biases[Command.BUILD_GEM + kind] = weights.towers[kind] / CERTAIN
    for colour in range(COLOURS):
        biases[Command.BUY_RED + colour] = weights.gems[colour] / CERTAIN
    if decision.noise > 0 and weights.exploration > CERTAIN:
        for command in range(COMMANDS):
            factor = between(decision.stream, CERTAIN, weights.exploration) / CERTAIN
            biases[command] *= factor if below(decision.stream, 2) else 1 / factor


@rule
def _choose_command(decision: Decision, battle: Battle, rules: Rules) -> int:
    spell = choose_spell(battle, rules, part(decision.biases, Command.FIREBALL + 0, SPELLS))
    if spell != Command.WAIT:
        return spell
    build_model(decision.model, battle, rules)
    for slot in range(BAG_SLOTS):
        if battle.bag[slot].damage > 0:
            _consider_sockets(decision, battle, rules, battle.bag[slot], Command.BAG_0 + slot, 0)
    if decision.best.command == Command.WAIT:
        _consider_aims(decision, battle, rules)
    if decision.best.command != Command.WAIT:
        return decision.best.command  # these cost nothing
    cheapest = rules.gem_prices[0]
    for kind in range(TOWER_KINDS):
        cheapest = min(cheapest, rules.tower_stats[kind][0].price)
    return Command.WAIT if battle.gold < cheapest else _choose_purchase(decision, battle, rules)


@rule
def _choose_purchase(decision: Decision, battle: Battle, rules: Rules) -> int:
    bag_is_empty, can_build = True, False
    for gem in battle.bag:
        bag_is_empty = bag_is_empty and gem.damage == 0
    for colour in range(COLOURS if bag_is_empty else 0):
        gem, price = rules.shop_gems[colour], rules.gem_prices[colour]
        _consider_sockets(decision, battle, rules, gem, Command.BUY_RED + colour, price)
    _consider_upgrades(decision, battle, rules)
    for kind in range(TOWER_KINDS):
        can_build |= _build_price(battle, rules, kind) <= battle.gold
    # Trying every build is slow. If none is affordable, it could only make the bot wait.
    if can_build or _purchase(decision, rules) != Command.WAIT:
        _consider_builds(decision, battle, rules, 0, TOWER_KINDS)
    return _purchase(decision, rules)


@rule
def _purchase(decision: Decision, rules: Rules) -> int:
    """The best affordable command, or `WAIT` to save up for a much better one."""
    enough = rules.weights.patience / CERTAIN * _gain_per_gold(decision.best)
    good_enough = _gain_per_gold(decision.affordable) >= enough
    return decision.affordable.command if good_enough else Command.WAIT


@rule
def _gain_per_gold(choice: Choice) -> float:
    return choice.gain / max(1, choice.price)


@rule
def _consider(
    decision: Decision, battle: Battle, command: int, cell: int, aim: int, gain: float, price: int
) -> None:
    choice = local(Choice)
    if decision.noise > 0:
        gain *= between(decision.stream, 100 - decision.noise, 100 + decision.noise) / 100
    choice.gain, choice.price, choice.command = gain * decision.biases[command], price, command
    choice.cell, choice.aim = cell, aim
    if _gain_per_gold(choice) > _gain_per_gold(decision.best):
        decision.best = choice
    if price <= battle.gold and _gain_per_gold(choice) > _gain_per_gold(decision.affordable):
        decision.affordable = choice


class _Draft(Record):
    tower: Tower


@rule
def _consider_upgrades(decision: Decision, battle: Battle, rules: Rules) -> None:
    draft = local(_Draft)
    for index, tower in enumerate(towers_of(battle)):
        if tower.level < UPGRADES:
            draft.tower = tower
            draft.tower.level += 1
            gain = gain_of_change(decision.model, rules, index, draft.tower, False)
            gain *= rules.weights.upgrade / CERTAIN
            price = stats_of(draft.tower, rules).price
            _consider(decision, battle, Command.UPGRADE, tower.cell, tower.aim, gain, price)


@rule
def _consider_sockets(
    decision: Decision, battle: Battle, rules: Rules, gem: Gem, command: int, price: int
) -> None:
    draft = local(_Draft)
    for index, tower in enumerate(towers_of(battle)):
        if tower.kind == TowerKind.GEM:
            draft.tower = tower
            combine(draft.tower.gem, gem, rules)
            gain = gain_of_change(decision.model, rules, index, draft.tower, True)
            _consider(decision, battle, command, tower.cell, tower.aim, gain, price)


@rule
def _consider_aims(decision: Decision, battle: Battle, rules: Rules) -> None:
    model, chosen = decision.model, battle.order.cell
    for index, tower in enumerate(towers_of(battle)):
        if is_aimed(tower.kind) and (chosen == NOWHERE or chosen == tower.cell):
            trial = local(Trial)
            trial.tower = tower
            remove_tower(trial.dealt, model, index)
            gain = try_tower(trial, model, model.defence.lanes, rules) - model.safety
            if gain > -_WORTH_AIMING * model.safety:
                _consider(decision, battle, Command.AIM, tower.cell, trial.tower.aim, gain, 0)


@rule
def _build_price(battle: Battle, rules: Rules, kind: int) -> int:
    """Before the first click, a gem tower's price counts its first gem."""
    needs_gem = kind == TowerKind.GEM and battle.order.command == Command.WAIT
    return rules.tower_stats[kind][0].price + rules.gem_prices[0] * needs_gem


class _Builds(Record):
    """By kind of tower, and then by site."""

    trials: Annotated[Array[Trial], TOWER_KINDS]
    rerouted: Annotated[Array[Trial], TOWER_KINDS]  # for a site that changes the routes
    defence: Defence
    gains: Annotated[Array[Annotated[Array[f32], CELLS]], TOWER_KINDS]
    aims: Annotated[Array[Annotated[Array[i16], CELLS]], TOWER_KINDS]


@rule
def _consider_builds(
    decision: Decision, battle: Battle, rules: Rules, first: int, end: int
) -> None:
    """Tries each kind of tower from `first` up to `end`, on every site or on the clicked one."""
    model, builds, sites, count = decision.model, local(_Builds), local_ints(CELLS), 0
    mark_sites(battle, rules, sites)
    for cell in range(CELLS):
        if sites[cell] and (battle.order.cell == NOWHERE or cell == battle.order.cell):
            sites[count], count = cell, count + 1
    for kind in range(first, end):
        builds.trials[kind].tower.kind = builds.rerouted[kind].tower.kind = kind
        start_trial(builds.trials[kind], model.defence.dealt)
    builds.trials[TowerKind.GEM].tower.gem = rules.shop_gems[0]
    builds.rerouted[TowerKind.GEM].tower.gem = rules.shop_gems[0]
    for site in range(count):
        _try_site(builds, model, battle, rules, sites[site], first, end)
    for kind in range(first, end):
        command, price = Command.BUILD_GEM + kind, _build_price(battle, rules, kind)
        for cell in part(sites, 0, count):
            aim, gain = builds.aims[kind][cell], builds.gains[kind][cell]
            if aim != NOWHERE:
                _consider(decision, battle, command, cell, aim, gain, price)


@rule
def _try_site(
    builds: _Builds, model: Model, battle: Battle, rules: Rules, cell: int, first: int, end: int
) -> None:
    on_route, lanes, bonus = battle.planes[Plane.ROUTE][cell] > 0, model.defence.lanes, 0.0
    if on_route:
        reroute_defence(builds.defence, model, battle, rules, cell)
        detour = builds.defence.lanes.length - lanes.length
        lanes, bonus = (
            builds.defence.lanes,
            -model.safety * (rules.weights.detour / CERTAIN) * detour,
        )
    for kind in range(first, end):
        trial, builds.aims[kind][cell] = builds.trials[kind], NOWHERE
        if rules.tower_stats[kind][0].price >= _NOT_FOR_SALE:
            continue
        if on_route:
            trial = builds.rerouted[kind]
            start_trial(trial, builds.defence.dealt)
        trial.tower.cell = cell
        gain = try_tower(trial, model, lanes, rules) - model.safety
        builds.gains[kind][cell] = gain + bonus / battle.board.gate_count
        builds.aims[kind][cell] = trial.tower.aim
