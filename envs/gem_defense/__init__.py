"""Gem Defense: a tower defence about placement and crafting."""

from typing import Any

from ...core.game import Game, Plan
from ...core.observe.rows import milestones_of
from ...core.setup import Setup
from .bots import scripted
from .checks import check_state
from .config import Config, Rules
from .describe import describe
from .generator import redraw_hidden
from .levels import Level, load_level, parse_level
from .observe import with_hints
from .observe.no_hints import NO_HINTS
from .packing import FOLDER, pack_rules
from .pixels.picture import PAINTER
from .prefetch import PREFETCHER
from .rules import orders, step
from .state import ACTIONS, Battle


def _prepare(config: Config, level: Level | None, split: int) -> Plan:
    table, blank = pack_rules(config, split), Battle()
    table.generator.in_use = level is None
    if level is not None:
        load_level(level, config, blank, table)
    return Plan(table, blank, with_hints.LAYOUT, (ACTIONS,), ticks=config.ticks_per_step)


def _add_foe_indexes(state: dict[str, Any], setup: Setup) -> None:
    for tower in state["towers"]:
        for soldier in tower["soldiers"]:
            soldier["foe_index"] = 0


GAME = Game(
    name="gem-defense",
    title="Gem Defense",
    version=0,
    folder=FOLDER,
    config=Config,
    parse_level=parse_level,
    prepare=_prepare,
    state=Battle,
    rules=Rules,
    start=step.start,
    step=step.step,
    status=step.status,
    observe=with_hints.observe,
    mask=orders.mask,
    report=step.report,
    bot=scripted.bot,
    describe=describe,
    milestones=milestones_of(step.Report),
    styles=scripted.STYLES,
    unassisted=NO_HINTS,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    migrations=(_add_foe_indexes,),
    prefetcher=PREFETCHER,
)
