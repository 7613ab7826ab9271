"""Treasure Dungeon: cross a maze, fight monsters, open chests, and get out with the points."""

from ...core.compile.records import allocate, load
from ...core.config import CONFIGS
from ...core.game import Game, Plan
from ...core.observe.rows import milestones_of
from .bots import scripted
from .bots.solver import Solution, compare_with_ceiling, solve
from .checks import check_state
from .config import Config, Rules, rules_of
from .describe import describe
from .generator import prepare_grid, set_content
from .levels import Level, parse_level
from .observe import with_hints
from .observe.no_hints import NO_HINTS
from .pixels.picture import PAINTER
from .redraw import redraw_hidden
from .rules import step
from .state import ACTIONS, MAX_DOORS, Dungeon

__all__ = ["GAME", "Solution", "solve"]


def _prepare(config: Config, level: Level | None, split: int) -> Plan:
    table = rules_of(config, split, () if level is None else level.positions())
    table.estimates = scripted.estimate(table)
    if level is None:
        most = config.rooms[1]
        blank = allocate(Dungeon, rooms=most, queue=most + 1, grid=table.side**2)
        prepare_grid(blank, table.side)
    else:
        blank = _from_level(level)
    return Plan(table, blank, with_hints.LAYOUT, choices=(ACTIONS,))


def _from_level(level: Level) -> Dungeon:
    count = len(level.rooms)
    dungeon = allocate(Dungeon, rooms=count, queue=count + 1, grid=0)
    for index, (listed, doors) in enumerate(zip(level.rooms, level.door_indexes(), strict=True)):
        room = dungeon.rooms[index]
        load(room.doors, doors + (index,) * (MAX_DOORS - len(doors)))
        room.door_count = len(doors)
        set_content(room, listed.content, listed.exit)
    dungeon.room_count, dungeon.here = count, level.start_index
    dungeon.most_doors = max(len(listed.doors) for listed in level.rooms)
    return dungeon


GAME = Game(
    name="treasure-dungeon",
    title="Treasure Dungeon",
    version=0,
    folder=CONFIGS / "treasure_dungeon",
    config=Config,
    parse_level=parse_level,
    prepare=_prepare,
    state=Dungeon,
    rules=Rules,
    start=step.start,
    step=step.step,
    status=step.status,
    observe=with_hints.observe,
    mask=step.mask,
    report=step.report,
    bot=scripted.bot,
    describe=describe,
    milestones=milestones_of(step.Report),
    unassisted=NO_HINTS,
    pixels=PAINTER,
    check_state=check_state,
    redraw_hidden=redraw_hidden,
    figures=compare_with_ceiling,
)
