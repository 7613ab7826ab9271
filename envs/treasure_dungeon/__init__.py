"""Treasure Dungeon: cross a maze, fight monsters, open chests, and get out with the points."""

from ...core.config import CONFIGS
from ...core.game import Game, Plan
from ...core.records import allocate
from . import bot, observe, rules
from .config import Config, Rules, tabulate
from .describe import describe
from .generate import fence, furnish
from .levels import Level, parse_level
from .solver import Solution, compare_with_ceiling, solve
from .state import ACTIONS, MAX_DOORS, Dungeon

__all__ = ["GAME", "Solution", "solve"]


def _prepare(config: Config, level: Level | None, split: int) -> Plan:
    table = tabulate(config, split)
    table.lore = bot.study(table)
    if level is None:
        most = table.most_rooms
        blank = allocate(Dungeon, rooms=most, queue=most + 1, grid=table.side**2)
        fence(blank, table.side)
    else:
        blank = _build(level)
    return Plan(table, blank, observe.LAYOUT, choices=(ACTIONS,))


def _build(level: Level) -> Dungeon:
    count = len(level.rooms)
    dungeon = allocate(Dungeon, rooms=count, queue=count + 1, grid=0)
    indexes = {chamber.id: index for index, chamber in enumerate(level.rooms)}
    for index, (chamber, room) in enumerate(zip(level.rooms, dungeon.rooms, strict=True)):
        doors = [indexes[door] for door in chamber.doors]
        room.doors, room.door_count = doors + [index] * (MAX_DOORS - len(doors)), len(doors)  # pyright: ignore[reportAttributeAccessIssue]
        furnish(room, chamber.content, chamber.exit)
    dungeon.room_count, dungeon.here = count, indexes[level.first_room]
    dungeon.most_doors = max(len(chamber.doors) for chamber in level.rooms)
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
    start=rules.start,
    step=rules.step,
    status=rules.status,
    observe=observe.observe,
    mask=rules.mask,
    report=rules.report,
    bot=bot.bot,
    describe=describe,
    milestones=rules.MILESTONES,
    figures=compare_with_ceiling,
)
