"""The scripted player. It remembers nothing: each click of an order is worked out afresh."""

from enum import IntEnum

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import local
from ...core.records import Array, Record, i64
from ...core.streams import CERTAIN, Stream, below, between
from ..defense.units import TICKS_PER_SECOND
from .appraisal import PERCENT, Outlook, look, worth
from .board import plane, standing_of
from .orders import can_place, chosen, destination, in_pool, stage
from .squad import footing
from .state import CELLS, FIRST_CHARACTER, NOBODY, Battle, Command, Stage
from .tables import Rules
from .timing import barrier_site, wants_ability


class Style(IntEnum):
    SCRIPTED = 0
    RANDOM_FACINGS = 1
    NO_ABILITIES = 2
    VARIED = 3  # misjudges a little, and differently for each seed: it is what a search plays


STYLES = tuple(style.name.lower().replace("_", "-") for style in Style)

WOBBLE = 35  # percent, either way, in the varied style's judgement


class Post(Record):
    value: i64
    cell: i64
    facing: i64


@rule
def bot(
    battle: Battle, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    now, wobble = stage(battle), WOBBLE * (style == Style.VARIED)
    if now == Stage.CHARACTER:
        who = _who_is_next(battle, rules, style, stream, wobble)
        out[0] = Command.WAIT if who == NOBODY else FIRST_CHARACTER + who
        return
    who, outlook, post = chosen(battle), local(Outlook), local(Post)
    look(outlook, battle, rules, who if now != Stage.BARRIER else NOBODY)
    if now == Stage.PLACE:
        _best_post(post, outlook, battle, rules, who, stream, wobble)
        out[0] = rules.first_cell + post.cell
    elif now == Stage.FACING:
        _consider(post, outlook, battle, rules, who, battle.order.cell, PERCENT)
        out[0] = Command.FACE_UP + (
            below(stream, 4) if style == Style.RANDOM_FACINGS else post.facing
        )
    elif now == Stage.BARRIER:
        site = barrier_site(outlook, battle, rules, who)
        out[0] = Command.CANCEL if site == NOWHERE else rules.first_cell + site
    elif style != Style.NO_ABILITIES and wants_ability(battle, rules, who):
        out[0] = Command.ABILITY
    else:
        out[0] = _review(outlook, battle, rules, who)


@rule
def _who_is_next(battle: Battle, rules: Rules, style: int, stream: Stream, wobble: int) -> int:
    for who in standing_of(battle):
        hesitates = style == Style.NO_ABILITIES or below(stream, PERCENT) < wobble
        if _should_retreat(battle, rules, who) or (
            not hesitates and wants_ability(battle, rules, who)
        ):
            return who
    if battle.standing_count < battle.limit:
        who = _recruit(battle, rules, stream, wobble)
        if who != NOBODY:
            return who
    if battle.standing_count == 0:
        return NOBODY
    # One character's post is looked at each second, which keeps a step cheap.
    who = battle.standing[battle.tally.tick // TICKS_PER_SECOND % battle.standing_count]
    outlook = local(Outlook)
    look(outlook, battle, rules, who)
    return NOBODY if _review(outlook, battle, rules, who) == Command.CANCEL else who


@rule
def _recruit(battle: Battle, rules: Rules, stream: Stream, wobble: int) -> int:
    """The best value for money, unless it is better to save up."""
    affordable = False
    for who in range(rules.character_count):
        affordable |= can_place(battle, rules, who)
    if not affordable:
        return NOBODY
    outlook, tastes = local(Outlook), rules.tastes
    look(outlook, battle, rules, NOBODY)
    best, best_now, best_later = NOBODY, 0, 0
    for who in range(rules.character_count):
        if not in_pool(battle, who):
            continue
        post, price = local(Post), rules.characters[who].price
        _best_post(post, outlook, battle, rules, who, stream, 0)
        value = post.value * PERCENT // (price + tastes.thrift + battle.currency)
        value = value * between(stream, PERCENT - wobble, PERCENT + wobble) // PERCENT
        if not can_place(battle, rules, who):
            best_later = max(best_later, value)
        elif value > best_now:
            best, best_now = who, value
    saves = not outlook.leaking and best_now * PERCENT < best_later * tastes.patience
    return NOBODY if saves else best


@rule
def _best_post(
    post: Post,
    outlook: Outlook,
    battle: Battle,
    rules: Rules,
    who: int,
    stream: Stream,
    wobble: int,
) -> None:
    vacant = plane(battle, footing(rules, who))
    for cell in range(CELLS):
        if vacant[cell] > 0:
            liking = between(stream, PERCENT - wobble, PERCENT + wobble) if wobble else PERCENT
            _consider(post, outlook, battle, rules, who, cell, liking)


@rule
def _consider(
    post: Post, outlook: Outlook, battle: Battle, rules: Rules, who: int, cell: int, liking: int
) -> None:
    """Makes `cell`, with its best facing, the `post` if it is better."""
    for facing in range(4):
        value = 1 + worth(outlook, battle, rules, who, cell, facing) * liking // PERCENT
        if value > post.value:
            post.value, post.cell, post.facing = value, cell, facing


@rule
def _should_retreat(battle: Battle, rules: Rules, who: int) -> bool:
    unit = battle.units[who]
    failing = unit.health * PERCENT < rules.characters[who].body.health * rules.tastes.retreat
    return failing and unit.holding > 0


@rule
def _review(outlook: Outlook, battle: Battle, rules: Rules, who: int) -> int:
    """Withdraw, a cell to move to, or cancel to leave it be. `outlook` is without `who`."""
    if _should_retreat(battle, rules, who):
        return Command.WITHDRAW
    unit, tastes = battle.units[who], rules.tastes
    if unit.holding or unit.active:
        return Command.CANCEL
    here, moved = local(Post), local(Post)
    _consider(here, outlook, battle, rules, who, unit.cell, PERCENT)
    for direction in range(4):
        cell = destination(battle, rules, who, direction)
        if cell != NOWHERE:
            _consider(moved, outlook, battle, rules, who, cell, PERCENT)
    if moved.value * PERCENT > here.value * tastes.move:
        return rules.first_cell + moved.cell
    if battle.standing_count < battle.limit:
        return Command.CANCEL
    purse = battle.currency + rules.characters[who].price * rules.refund // CERTAIN
    other = local(Post)
    for rival in range(rules.character_count):
        if in_pool(battle, rival) and rules.characters[rival].price <= purse:
            _best_post(other, outlook, battle, rules, rival, local(Stream), 0)
    margin = tastes.panic if outlook.leaking else tastes.swap
    return Command.WITHDRAW if other.value * PERCENT > here.value * margin else Command.CANCEL
