"""The scripted player. It keeps no memory: it plans the order again at each click."""

from enum import IntEnum

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN, Stream, below, between
from ...defense.units import TICKS_PER_SECOND
from ..config import Rules
from ..rules.orders import can_place, chosen, destination, in_pool, stage
from ..state import FIRST_CHARACTER, NOBODY, Battle, Command, Stage, standing_of
from .abilities import barrier_site, wants_ability
from .model import PERCENT, Model, build_model
from .placing import Sites, add_site, copy_needs, measure_free_cells, measure_sites, worth


class Style(IntEnum):
    SCRIPTED = 0
    RANDOM_FACINGS = 1
    NO_ABILITIES = 2
    VARIED = 3  # adds noise to its estimates; the search for replays uses it


STYLES = tuple(style.name.lower().replace("_", "-") for style in Style)

NOISE = 35  # percent, either way, in the varied style's estimates


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    now, noise = stage(battle), NOISE * (style == Style.VARIED)
    if now == Stage.CHARACTER:
        who = _who_is_next(battle, rules, style, stream, noise)
        out[0] = Command.WAIT if who == NOBODY else FIRST_CHARACTER + who
        return
    who = chosen(battle)
    if now == Stage.TASK and style != Style.NO_ABILITIES and wants_ability(battle, rules, who):
        out[0] = Command.ABILITY
        return
    model, sites = local(Model), local(Sites)
    build_model(model, battle, rules, who if now != Stage.BARRIER else NOBODY)
    copy_needs(sites, model)
    if now == Stage.PLACE:
        measure_free_cells(sites, model, battle, rules, who)
        out[0] = rules.first_cell + _best_site(sites, model, battle, rules, who, stream, noise)[1]
    elif now == Stage.FACING and style == Style.RANDOM_FACINGS:
        out[0] = Command.FACE_UP + below(stream, 4)
    elif now == Stage.FACING:
        out[0] = Command.FACE_UP + _best_facing(sites, model, battle, rules, who)
    elif now == Stage.BARRIER:
        site = barrier_site(model, battle, rules, who)
        out[0] = Command.CANCEL if site == NOWHERE else rules.first_cell + site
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
    if battle.units[who].holding or battle.units[who].active:
        return NOBODY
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
    model, sites, weights = local(Model), local(Sites), rules.weights
    build_model(model, battle, rules, NOBODY)
    copy_needs(sites, model)
    best, best_now, best_later = NOBODY, 0, 0
    for who in range(rules.character_count):
        if not in_pool(battle, who):
            continue
        measure_free_cells(sites, model, battle, rules, who)
        value = _best_site(sites, model, battle, rules, who, stream, 0)[0]
        value = value * PERCENT // (rules.characters[who].price + weights.thrift + battle.currency)
        value = value * between(stream, PERCENT - noise, PERCENT + noise) // PERCENT
        if not can_place(battle, rules, who):
            best_later = max(best_later, value)
        elif value > best_now:
            best, best_now = who, value
    saves = not model.leaking and best_now * PERCENT < best_later * weights.patience
    return NOBODY if saves else best


@rule
def _best_site(
    sites: Sites, model: Model, battle: Battle, rules: Rules, who: int, stream: Stream, noise: int
) -> tuple[int, int]:
    """The greatest value of any site, and its cell. With no site, the value is 0."""
    most = cell = 0
    for site in part(sites.sites, 0, sites.count):
        value = worth(site, model, battle, rules, who, 0, 3)
        if noise:
            value = value * between(stream, PERCENT - noise, PERCENT + noise) // PERCENT
        most, cell = max(most, 1 + value), site.cell if value >= most else cell
    return most, cell


@rule
def _best_facing(sites: Sites, model: Model, battle: Battle, rules: Rules, who: int) -> int:
    add_site(sites, battle.order.cell)
    measure_sites(sites, model, battle, rules, who)
    best, most = 0, -1
    for facing in range(4):
        value = worth(sites.sites[0], model, battle, rules, who, facing, facing)
        if value > most:
            best, most = facing, value
    return best


@rule
def _should_retreat(battle: Battle, rules: Rules, who: int) -> bool:
    unit = battle.units[who]
    failing = unit.health * PERCENT < rules.characters[who].health * rules.weights.retreat
    return failing and unit.holding > 0


@rule
def _review(model: Model, battle: Battle, rules: Rules, who: int) -> int:
    """Withdraw, a cell to move to, or cancel for no change. `model` is without `who`."""
    if _should_retreat(battle, rules, who):
        return Command.WITHDRAW
    unit, weights = battle.units[who], rules.weights
    if unit.holding or unit.active:
        return Command.CANCEL
    sites, no_noise = local(Sites), local(Stream)
    copy_needs(sites, model)
    add_site(sites, unit.cell)
    measure_sites(sites, model, battle, rules, who)
    here = _best_site(sites, model, battle, rules, who, no_noise, 0)[0]
    sites.count = 0
    for direction in range(4):
        cell = destination(battle, rules, who, direction)
        if cell != NOWHERE:
            add_site(sites, cell)
    measure_sites(sites, model, battle, rules, who)
    moved, cell = _best_site(sites, model, battle, rules, who, no_noise, 0)
    if moved * PERCENT > here * weights.move:
        return rules.first_cell + cell
    if battle.standing_count < battle.limit:
        return Command.CANCEL
    budget = battle.currency + rules.characters[who].price * rules.currency.refund // CERTAIN
    margin = weights.panic if model.leaking else weights.swap
    for rival in range(rules.character_count):
        if in_pool(battle, rival) and rules.characters[rival].price <= budget:
            measure_free_cells(sites, model, battle, rules, rival)
            value = _best_site(sites, model, battle, rules, rival, no_noise, 0)[0]
            if value * PERCENT > here * margin:
                return Command.WITHDRAW
    return Command.CANCEL
