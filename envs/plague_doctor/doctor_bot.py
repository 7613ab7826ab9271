"""The scripted doctor: it keeps under cover, looks through walls and chases survivors."""

from ...core.compiler import rule
from ...core.memory import fill, local, local_ints
from ...core.records import Array
from .config import FULL_STAMINA, Rules
from .geometry import cell_at, clear_line, heading_of_move, within
from .routes import flood, move_down, stride
from .state import (
    CELLS,
    TICK_RATE,
    TILE,
    WIDTH,
    Act,
    Aim,
    Head,
    LeadKind,
    Move,
    Player,
    Tile,
    Village,
)
from .steering import Steps, aim_at, move_toward, walk

_SPRINT_DISTANCE = 6 * TILE
_STALK_STEPS = 20  # farther from its goal than this, it puts speed before cover
_CAMP_RADIUS = 5 * TILE
_OPEN_COST = 3  # of a step in the open, where a step under cover costs 1
_QUEUE = 2048  # a ring; no cell is in it twice at once
_UNREACHED = 1 << 20


@rule
def hunt(village: Village, rules: Rules, player: Player, stealthy: bool, out: Array[int]) -> None:
    lead = player.lead
    if lead.kind == LeadKind.PREY:
        _chase(village, rules, player, out)
        return
    here = cell_at(player.x, player.y)
    closing = stealthy and lead.steps <= _STALK_STEPS
    walk(village, _stalk(village.tiles, here, lead.routed) if closing else lead.move, out)
    exposed = village.tiles[here] < Tile.EAVES
    out[Head.SPRINT] = exposed and player.stamina > FULL_STAMINA * 3 // 4
    if village.tick // (TICK_RATE // 5) % 2:
        _peer(village, player, out)


@rule
def _chase(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
    prey = player.trail
    dx, dy = prey.x - player.x, prey.y - player.y
    if player.trail_tick != village.tick:
        walk(village, player.lead.move, out)
        out[Head.SPRINT] = player.stamina > FULL_STAMINA // 2
        return
    clear = clear_line(village.tiles, player.x, player.y, prey.x, prey.y)
    out[Head.MOVE], out[Head.AIM] = player.lead.move, aim_at(rules, player, prey.x, prey.y)
    if player.lead.steps <= 1:
        out[Head.MOVE] = move_toward(rules, player, prey.x, prey.y)
    out[Head.SPRINT] = clear and within(dx, dy, _SPRINT_DISTANCE)
    if clear and player.recovery == 0 and within(dx, dy, rules.blow_reach):
        out[Head.ACT] = Act.PRIMARY


@rule
def _peer(village: Village, player: Player, out: Array[int]) -> None:
    """Walking along a wall, it turns to look through it."""
    cell, move = cell_at(player.x, player.y), out[Head.MOVE]
    if move % 2 == 0 or village.tiles[cell] != Tile.EAVES:
        return
    for side in (-1, 1):
        toward = 1 + (move - 1 + 2 * side) % 8
        slanted = 1 + (move - 1 + side) % 8
        if (
            village.tiles[cell + stride(toward)] == Tile.WALL
            and village.tiles[cell + stride(slanted)] == Tile.WALL
        ):
            out[Head.MOVE], out[Head.AIM] = slanted, Aim.HEADING + heading_of_move(toward)


@rule
def _stalk(tiles: Array[int], here: int, goal: int) -> int:
    """The first move of the route that keeps best under cover.

    It floods from the goal, and a cell in the open goes round the queue again before it spreads.
    """
    costs, waits, queue = local_ints(CELLS), local_ints(CELLS), local_ints(_QUEUE)
    fill(costs, _UNREACHED)
    costs[goal], queue[0] = 0, goal
    done, added = 0, 1
    while done < added and queue[done % _QUEUE] != here:
        cell = queue[done % _QUEUE]
        done += 1
        if waits[cell] > 0:
            waits[cell] -= 1
            queue[added % _QUEUE] = cell
            added += 1
            continue
        for near in (cell - WIDTH, cell - 1, cell + 1, cell + WIDTH):
            if costs[near] == _UNREACHED and tiles[near] < Tile.PLINTH:
                waits[near] = (_OPEN_COST - 1) * (tiles[near] < Tile.EAVES)
                costs[near] = costs[cell] + 1 + waits[near]
                queue[added % _QUEUE] = near
                added += 1
    return move_down(costs, tiles, here)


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
