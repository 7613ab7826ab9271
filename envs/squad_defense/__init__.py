"""Squad Defense: a tower defence with characters in place of towers."""

from ...core.game import Game, Plan, Prefetcher
from . import bot, observe, orders, rules
from .checks import check_state
from .config import Config, Rules
from .describe import describe
from .generator import redraw_hidden
from .levels import Level, blank_battle, parse_level
from .packing import FOLDER, pack_rules
from .pixels import PAINTER
from .state import CELLS, Battle
from .unassisted import UNASSISTED


def _prepare(config: Config, level: Level | None, split: int) -> Plan:
    table, blank = pack_rules(config, split), blank_battle(config, level)
    table.generator.in_use = level is None
    choices = (table.first_cell + CELLS,)
    return Plan(table, blank, observe.layout_of(config), choices, ticks=config.ticks_per_step)


GAME = Game(
    name="squad-defense",
    title="Squad Defense",
    version=0,
    folder=FOLDER,
    config=Config,
    parse_level=parse_level,
    prepare=_prepare,
    state=Battle,
    rules=Rules,
    start=rules.start,
    step=rules.step,
    status=rules.status,
    observe=observe.observe,
    mask=orders.mask,
    report=rules.report,
    bot=bot.bot,
    describe=describe,
    milestones=rules.MILESTONES,
    styles=bot.STYLES,
    unassisted=UNASSISTED,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    writes_int8=True,
    prefetcher=Prefetcher(rules.wanted, rules.prefetching_step),
)
