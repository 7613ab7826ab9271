"""The doctors that play another way than the scripted one. All chase as it does."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array
from ..config import Rules
from ..rules.geometry import cell_at, within
from ..rules.routes import Steps, flood, move_down
from ..state import (
    CELLS,
    FULL_STAMINA,
    HEADINGS,
    HEIGHT,
    TICK_RATE,
    TILE,
    UNIT,
    WIDTH,
    Head,
    LeadKind,
    Move,
    Player,
    Tile,
    Village,
)
from .doctor import chase, hunt
from .steering import stalk, walk

_CAMP_RADIUS = 5 * TILE
_POUNCE_DISTANCE = 5 * TILE
_WAIT_TICKS = 6 * TICK_RATE  # an ambusher waits for this long after it last saw someone
_LAP_TICKS = 30 * TICK_RATE  # of a patroller, round the village
_NEAR_LIGHT_STEPS = 20
_POST_TICKS = 6 * TICK_RATE  # a guard goes to another place this often


@rule
def camp(village: Village, rules: Rules, player: Player, out: Array[int]) -> bool:
    """Waits by a task that it has seen. False while it knows none, or has prey close to it."""
    for index, task in enumerate(village.tasks):
        if not player.known >> index & 1:
            continue
        lead = player.lead
        if lead.kind == LeadKind.PREY and within(lead.x - task.x, lead.y - task.y, _CAMP_RADIUS):
            return False
        here, steps = cell_at(player.x, player.y), local(Steps).to
        flood(steps, village.tiles, cell_at(task.x, task.y), here, 1)
        arrived = steps[here] <= 2
        walk(village, Move.STAND.value if arrived else move_down(steps, village.tiles, here), out)
        return True
    return False


@rule
def ambush(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
    """Keeps off the map and saves its breath until its prey is close."""
    lead, here = player.lead, cell_at(player.x, player.y)
    hidden, prey = village.tiles[here] >= Tile.EAVES, lead.kind == LeadKind.PREY
    if prey:
        chase(village, rules, player, out)
        if not within(lead.x - player.x, lead.y - player.y, _POUNCE_DISTANCE):
            out[Head.MOVE], out[Head.SPRINT] = stalk(village.tiles, here, lead.routed, True), 0
    else:
        waits = lead.kind != LeadKind.LIGHT and village.tick - player.trail_tick < _WAIT_TICKS
        if not (waits and hidden):
            out[Head.MOVE] = stalk(village.tiles, here, lead.routed, True)


@rule
def patrol(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
    """Goes round the village from plinth to plinth, in the open, and follows only near lights."""
    lead, here = player.lead, cell_at(player.x, player.y)
    if lead.kind == LeadKind.PREY:
        chase(village, rules, player, out)
    elif lead.kind == LeadKind.LIGHT and lead.steps <= _NEAR_LIGHT_STEPS:
        out[Head.MOVE], out[Head.SPRINT] = lead.move, player.stamina > FULL_STAMINA // 2
    else:
        out[Head.MOVE] = stalk(village.tiles, here, _next_plinth(village, rules), False)
        out[Head.SPRINT] = player.stamina > FULL_STAMINA * 3 // 4


@rule
def _next_plinth(village: Village, rules: Rules) -> int:
    """The plinth nearest to a point that goes round the middle of the village."""
    heading = village.tick * HEADINGS // _LAP_TICKS % HEADINGS
    x = WIDTH // 2 + rules.heading_x[heading] * (WIDTH // 4) // UNIT
    y = HEIGHT // 2 + rules.heading_y[heading] * (HEIGHT // 4) // UNIT
    best, least = village.search_spots[0], CELLS
    for cell in part(village.search_spots, 0, village.spot_count):
        apart = abs(cell % WIDTH - x) + abs(cell // WIDTH - y)
        if village.tiles[cell] == Tile.PLINTH and apart < least:
            best, least = cell, apart
    return best


@rule
def guard(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
    """Hunts at first. Potions are left to the last, so later it keeps to the pumpkin patches."""
    if player.lead.kind == LeadKind.PREY or village.done < rules.needed // 2:
        hunt(village, rules, player, True, out)
    else:
        here = cell_at(player.x, player.y)
        out[Head.MOVE] = stalk(village.tiles, here, _post(village), False)


@rule
def _post(village: Village) -> int:
    """The point of a pumpkin patch whose turn it is. They are the last of the search spots."""
    patches = 0
    for cell in part(village.search_spots, 0, village.spot_count):
        patches += village.tiles[cell] == Tile.SOIL
    turn = village.tick // _POST_TICKS % max(1, patches)
    return village.search_spots[village.spot_count - 1 - turn]
