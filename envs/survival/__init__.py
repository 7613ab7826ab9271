"""Survival: heroes take turns on a grid, eat what they find and fight whoever they meet."""

from ...core.config import CONFIGS
from ...core.game import Game, Plan
from ...core.grids import Direction
from ...core.records import allocate
from . import bot, levels, observe, rules
from .checks import check_state
from .config import Config, Level, Rules, count_of, rules_of
from .describe import describe
from .pixels import PAINTER
from .redraw import redraw_hidden
from .sight import OVERREAD
from .state import Field
from .styles import STYLES
from .unassisted import UNASSISTED


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    config = levels.with_level(config, level)
    table, heroes = rules_of(config, split), count_of(config.heroes)
    cells = table.stride * (config.height + 2 * config.sight) + OVERREAD
    return Plan(
        table,
        allocate(Field, order=heroes, heroes=heroes, cells=cells),
        observe.layout_of(config),
        choices=(len(Direction),),
        seats=tuple(f"hero_{seat}" for seat in range(heroes)),
        ticks=heroes,
        overview=observe.overview_of(config),
    )


GAME = Game(
    name="survival",
    title="Survival",
    version=0,
    folder=CONFIGS / "survival",
    config=Config,
    parse_level=levels.parse_level,
    prepare=prepare,
    state=Field,
    rules=Rules,
    start=levels.start,
    step=rules.step,
    status=rules.status,
    observe=observe.observe,
    mask=rules.mask,
    report=rules.report,
    bot=bot.bot,
    describe=describe,
    milestones=rules.MILESTONES,
    styles=tuple(STYLES),
    unassisted=UNASSISTED,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    overview=observe.overview,
    mover=rules.mover,
    writes_int8=True,
)
