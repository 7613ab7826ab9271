"""Squad Defense: a tower defence with characters in place of towers."""

from ...core.game import Game, Plan
from ...core.observe.rows import milestones_of
from .bots import scripted
from .checks import check_state
from .config import Config, Rules
from .describe import describe
from .generator import redraw_hidden
from .levels import Level, blank_battle, parse_level
from .observe import with_hints
from .observe.no_hints import NO_HINTS
from .packing import FOLDER, pack_rules
from .pixels.picture import PAINTER
from .prefetch import PREFETCHER
from .rules import orders, step
from .state import CELLS, Battle


def _prepare(config: Config, level: Level | None, split: int) -> Plan:
    table, blank = pack_rules(config, split), blank_battle(config, level)
    table.generator.in_use = level is None
    choices = (table.first_cell + CELLS,)
    return Plan(table, blank, with_hints.layout_of(config), choices, ticks=config.ticks_per_step)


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
    prefetcher=PREFETCHER,
)
