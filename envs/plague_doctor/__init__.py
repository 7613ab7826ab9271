"""Plague Doctor: survivors do their tasks in a dark village while the doctor hunts them."""

from typing import Any

from ...core.compile.records import allocate, as_numpy
from ...core.config import CONFIGS
from ...core.game import Game, Plan
from ...core.observe.rows import milestones_of
from ...core.setup import Setup
from . import describe
from .bots import scripted
from .bots.styles import STYLES
from .checks import check_state
from .config import Config, Rules, rules_of
from .levels import Level, parse_level
from .observe import overview, with_hints
from .observe.no_hints import NO_HINTS
from .pixels.picture import PAINTER
from .prefetch import PREFETCHER
from .redraw import redraw_hidden
from .rules import step
from .state import CHOICES, NONE, TICK_RATE, Village


def prepare(config: Config, level: Level | None, split: int) -> Plan:
    items = sum(config.item_counts)
    blank = allocate(
        Village,
        players=config.survivors + config.doctors,
        notes=config.survivors + config.doctors,
        tasks=config.task_count,
        items=items,
        recalled=config.survivors * items,
    )
    if level is not None:
        as_numpy(blank.tiles)[:] = level.tiles()
    seats = (
        *(f"survivor_{index}" for index in range(config.survivors)),
        *(f"doctor_{index}" for index in range(config.doctors)),
    )
    table = rules_of(config, split if level is None else NONE)
    layout, whole = with_hints.layout_of(config), overview.layout_of(config)
    return Plan(
        table,
        blank,
        layout,
        CHOICES,
        seats,
        config.ticks_per_step,
        whole,
        TICK_RATE / config.ticks_per_step,
    )


def rename_search_spots(state: dict[str, Any], setup: Setup) -> None:
    state["search_spots"], state["spot_count"] = state.pop("haunts"), state.pop("haunt_count")


GAME = Game(
    name="plague-doctor",
    title="Plague Doctor",
    version=0,
    folder=CONFIGS / "plague_doctor",
    config=Config,
    parse_level=parse_level,
    prepare=prepare,
    state=Village,
    rules=Rules,
    start=step.start,
    step=step.step,
    status=step.status,
    observe=with_hints.observe,
    mask=step.mask,
    report=step.report,
    bot=scripted.bot,
    describe=describe.describe,
    milestones=milestones_of(step.Report),
    styles=STYLES,
    unassisted=NO_HINTS,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    hold=step.hold,
    own_score=step.own_score,
    overview=overview.overview,
    migrations=(rename_search_spots,),
    prefetcher=PREFETCHER,
)
