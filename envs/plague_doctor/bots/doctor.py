"""The scripted doctor: it keeps under cover, looks through walls and chases survivors."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.compile.records import Array, Record
from ..config import Rules
from ..rules.bitmaps import ROWS, Bitmap, add_cell, beside, mark_tiles_below, touches
from ..rules.geometry import cell_at, clear_line, heading_of_move, within
from ..rules.routes import move_into, stride
from ..state import (
    FULL_STAMINA,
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
from .steering import aim_at, move_toward, walk

_SPRINT_DISTANCE = 6 * TILE
_STALK_STEPS = 20  # farther from its goal than this, it puts speed before cover
_OPEN_COST = 3  # of a step in the open, where a step under cover costs 1
_FRONTS = _OPEN_COST + 1


class _Fronts(Record):
    by_round: Annotated[Array[Bitmap], _FRONTS]  # a ring: this round's cells, and the next rounds'


@rule
def hunt(village: Village, rules: Rules, player: Player, stealthy: bool, out: Array[int]) -> None:
    lead = player.lead
    if lead.kind == LeadKind.PREY:
        chase(village, rules, player, out)
        return
    here = cell_at(player.x, player.y)
    closing = stealthy and lead.steps <= _STALK_STEPS
    walk(village, stalk(village.tiles, here, lead.routed, True) if closing else lead.move, out)
    exposed = village.tiles[here] < Tile.EAVES
    out[Head.SPRINT] = exposed and player.stamina > FULL_STAMINA * 3 // 4
    if village.tick // (TICK_RATE // 5) % 2:
        _peer(village, player, out)


@rule
def chase(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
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
    if clear and player.recovery == 0 and within(dx, dy, rules.blow.reach):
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
def stalk(tiles: Array[int], here: int, goal: int, hiding: bool) -> int:
    """The first move of the route that keeps best under cover, or if not `hiding`, the shortest.

    It searches back from the goal. A cell in the open joins the search `_OPEN_COST` rounds after
    it is reached, and a cell under cover joins in the next round.
    """
    unreached, in_open, fronts = local(Bitmap), local(Bitmap), local(_Fronts).by_round
    mark_tiles_below(tiles, Tile.PLINTH.value, unreached)
    mark_tiles_below(tiles, Tile.EAVES * hiding, in_open)
    add_cell(fronts[0], goal)
    unreached.rows[goal // WIDTH] &= ~fronts[0].rows[goal // WIDTH]
    now, last = 0, 0  # the search ends after the last round that has a front
    while now <= last and here != goal:
        front, reached = fronts[now % _FRONTS], 0
        move = move_into(front, tiles, here) if touches(front, here) else 0
        if move != Move.STAND:
            return move
        soon, later = fronts[(now + 1) % _FRONTS], fronts[(now + _OPEN_COST) % _FRONTS]
        for row in range(1, ROWS - 1):
            new = beside(front, row) & unreached.rows[row]
            unreached.rows[row] ^= new
            soon.rows[row] |= new & ~in_open.rows[row]
            later.rows[row] = new & in_open.rows[row]
            reached |= new
        now, last = now + 1, now + _OPEN_COST if reached else last
    return Move.STAND
