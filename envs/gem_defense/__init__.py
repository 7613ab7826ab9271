"""Gem Defense: a tower defence about placement and crafting."""

from ...core.config import CONFIGS
from ...core.game import Game, Plan
from . import bot, observe, orders, rules
from .config import Config
from .describe import describe
from .levels import Level, lay_out, parse_level
from .state import ACTIONS, Battle
from .tables import Rules, pack_rules


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    table, blank = pack_rules(config, split), Battle()
    if level is not None:
        lay_out(level, config, blank, table)
    return Plan(table, blank, observe.LAYOUT, (ACTIONS,), ticks=config.ticks_per_step)


GAME = Game(
    name="gem-defense",
    title="Gem Defense",
    version=0,
    folder=CONFIGS / "gem_defense",
    config=Config,
    parse_level=parse_level,
    prepare=prepare,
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
)
