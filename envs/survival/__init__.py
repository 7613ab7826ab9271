"""Survival: heroes take turns on a grid, eat what they find and fight whoever they meet."""

from ...core.compile.records import allocate
from ...core.config import CONFIGS
from ...core.game import Game, Plan
from ...core.grids import Direction
from ...core.observe.rows import milestones_of
from ...core.setup import Setup
from . import levels
from .bots import scripted
from .bots.styles import STYLES
from .checks import check_state
from .config import Config, Level, Rules, count_of, rules_of
from .describe import describe
from .observe import with_hints
from .observe.no_hints import NO_HINTS
from .observe.sight import OVERREAD
from .pixels.picture import PAINTER
from .redraw import redraw_hidden
from .rules import step, teams
from .state import Field


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    config = levels.with_level(config, level)
    table, heroes = rules_of(config, split), count_of(config.heroes)
    cells = table.stride * (config.height + 2 * config.sight) + OVERREAD
    return Plan(
        table,
        allocate(Field, order=heroes, heroes=heroes, cells=cells),
        with_hints.layout_of(config),
        choices=(Direction,),
        seats=tuple(f"hero_{seat}" for seat in range(heroes)),
        team_size=config.team_size,
        ticks=heroes,
        overview=with_hints.overview_of(config),
    )


def own_score(setup: Setup, seat: int, report: dict[str, float]) -> float:
    """1 for a hero that is alive when its team wins. Else how much of a whole game it lived."""
    config = levels.with_level(setup.config, setup.level)
    zone, rounds = config.zone, config.step_limit
    if zone.drain:
        closings = max(0, max(config.width, config.height) // 2 - zone.last_radius - 1)
        rounds = min(rounds, zone.delay + closings * zone.pace + zone.last_stand)
    return max(report["won"], min(1.0, report["rounds"] / rounds))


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
    step=step.step,
    status=step.status,
    observe=with_hints.observe,
    mask=step.mask,
    report=step.report,
    bot=scripted.bot,
    describe=describe,
    milestones=milestones_of(step.Report),
    styles=tuple(STYLES),
    unassisted=NO_HINTS,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    overview=with_hints.overview,
    mover=step.mover,
    own_score=own_score,
    is_idle=teams.is_idle,
)
