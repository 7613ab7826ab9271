"""The scripted player. It keeps no memory: it plans the order again at each click."""

from enum import IntEnum

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import local
from ...core.records import Array, Record, i64
from ...core.streams import CERTAIN, Stream, below, between
from ..defense.units import TICKS_PER_SECOND
from .board import plane, standing_of
from .bot_abilities import barrier_site, wants_ability
from .bot_model import PERCENT, Model, build_model, worth
from .config import Rules
from .orders import can_place, chosen, destination, in_pool, stage
from .squad import ground_kind
from .state import CELLS, FIRST_CHARACTER, NOBODY, Battle, Command, Stage


class Style(IntEnum):
    SCRIPTED = 0
    RANDOM_FACINGS = 1
    NO_ABILITIES = 2
    VARIED = 3  # adds noise to its estimates; the search for replays uses it


STYLES = tuple(style.name.lower().replace("_", "-") for style in Style)

NOISE = 35  # percent, either way, in the varied style's estimates


class Placement(Record):
    value: i64
    cell: i64
    facing: i64


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    now, noise = stage(battle), NOISE * (style == Style.VARIED)
    if now == Stage.CHARACTER:
        who = _who_is_next(battle, rules, style, stream, noise)
        out[0] = Command.WAIT if who == NOBODY else FIRST_CHARACTER + who
        return
    who, model, placement = chosen(battle), local(Model), local(Placement)
    build_model(model, battle, rules, who if now != Stage.BARRIER else NOBODY)
    if now == Stage.PLACE:
        _best_placement(placement, model, battle, rules, who, stream, noise)
        out[0] = rules.first_cell + placement.cell
    elif now == Stage.FACING:
        _consider(placement, model, battle, rules, who, battle.order.cell, PERCENT)
        out[0] = Command.FACE_UP + (
            below(stream, 4) if style == Style.RANDOM_FACINGS else placement.facing
        )
    elif now == Stage.BARRIER:
        site = barrier_site(model, battle, rules, who)
        out[0] = Command.CANCEL if site == NOWHERE else rules.first_cell + site
    elif style != Style.NO_ABILITIES and wants_ability(battle, rules, who):
        out[0] = Command.ABILITY
    else:
        out[0] = _review(model, battle, rules, who)


@rule
def _who_is_next(battle: Battle, rules: Rules, style: int, stream: Stream, noise: int) -> int:
    for who in standing_of(battle):
        hesitates = style == Style.NO_ABILITIES or below(stream, PERCENT) < noise
        if _should_retreat(battle, rules, who) or (
            not hesitates and wants_ability(battle, rules, who)
        ):
            return who
    if battle.standing_count < battle.limit:
        who = _choose_character(battle, rules, stream, noise)
        if who != NOBODY:
            return who
    if battle.standing_count == 0:
        return NOBODY
    # It reviews one character's cell each second, which keeps a step cheap.
    who = battle.standing[battle.tally.tick // TICKS_PER_SECOND % battle.standing_count]
    model = local(Model)
    build_model(model, battle, rules, who)
    return NOBODY if _review(model, battle, rules, who) == Command.CANCEL else who


@rule
def _choose_character(battle: Battle, rules: Rules, stream: Stream, noise: int) -> int:
    """The best value for money, unless it is better to save up."""
    affordable = False
    for who in range(rules.character_count):
        affordable |= can_place(battle, rules, who)
    if not affordable:
        return NOBODY
    model, weights = local(Model), rules.weights
    build_model(model, battle, rules, NOBODY)
    best, best_now, best_later = NOBODY, 0, 0
    for who in range(rules.character_count):
        if not in_pool(battle, who):
            continue
        placement, price = local(Placement), rules.characters[who].price
        _best_placement(placement, model, battle, rules, who, stream, 0)
        value = placement.value * PERCENT // (price + weights.thrift + battle.currency)
        value = value * between(stream, PERCENT - noise, PERCENT + noise) // PERCENT
        if not can_place(battle, rules, who):
            best_later = max(best_later, value)
        elif value > best_now:
            best, best_now = who, value
    saves = not model.leaking and best_now * PERCENT < best_later * weights.patience
    return NOBODY if saves else best


@rule
def _best_placement(
    placement: Placement,
    model: Model,
    battle: Battle,
    rules: Rules,
    who: int,
    stream: Stream,
    noise: int,
) -> None:
    vacant = plane(battle, ground_kind(rules, who))
    for cell in range(CELLS):
        if vacant[cell] > 0:
            percent = between(stream, PERCENT - noise, PERCENT + noise) if noise else PERCENT
            _consider(placement, model, battle, rules, who, cell, percent)


@rule
def _consider(
    placement: Placement,
    model: Model,
    battle: Battle,
    rules: Rules,
    who: int,
    cell: int,
    percent: int,
) -> None:
    """Makes `cell`, with its best facing, the `placement` if it is better."""
    for facing in range(4):
        value = 1 + worth(model, battle, rules, who, cell, facing) * percent // PERCENT
        if value > placement.value:
            placement.value, placement.cell, placement.facing = value, cell, facing


@rule
def _should_retreat(battle: Battle, rules: Rules, who: int) -> bool:
    unit = battle.units[who]
    failing = unit.health * PERCENT < rules.characters[who].body.health * rules.weights.retreat
    return failing and unit.holding > 0


@rule
def _review(model: Model, battle: Battle, rules: Rules, who: int) -> int:
    """Withdraw, a cell to move to, or cancel for no change. `model` is without `who`."""
    if _should_retreat(battle, rules, who):
        return Command.WITHDRAW
    unit, weights = battle.units[who], rules.weights
    if unit.holding or unit.active:
        return Command.CANCEL
    here, moved = local(Placement), local(Placement)
    _consider(here, model, battle, rules, who, unit.cell, PERCENT)
    for direction in range(4):
        cell = destination(battle, rules, who, direction)
        if cell != NOWHERE:
            _consider(moved, model, battle, rules, who, cell, PERCENT)
    if moved.value * PERCENT > here.value * weights.move:
        return rules.first_cell + moved.cell
    if battle.standing_count < battle.limit:
        return Command.CANCEL
    budget = battle.currency + rules.characters[who].price * rules.refund // CERTAIN
    other = local(Placement)
    for rival in range(rules.character_count):
        if in_pool(battle, rival) and rules.characters[rival].price <= budget:
            _best_placement(other, model, battle, rules, rival, local(Stream), 0)
    margin = weights.panic if model.leaking else weights.swap
    return Command.WITHDRAW if other.value * PERCENT > here.value * margin else Command.CANCEL
