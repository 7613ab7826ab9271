"""Moving and aiming, for both bots."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.compile.records import Array, Record
from ..config import Rules
from ..rules.bitmaps import ROWS, Bitmap, add_cell, beside, mark_tiles_below, touches
from ..rules.geometry import heading_of, heading_of_move
from ..rules.routes import move_into
from ..state import HEADINGS, TICK_RATE, WIDTH, Aim, Head, Move, Player, Tile, Village

_LOOK_AROUND = (0, 3, 0, -3)  # headings to the side of the way ahead
_OPEN_COST = 3  # of a step in the open, where a step under cover costs 1
_FRONTS = _OPEN_COST + 1


class _Fronts(Record):
    by_round: Annotated[Array[Bitmap], _FRONTS]  # a ring: this round's cells, and the next rounds'


@rule
def aim_at(rules: Rules, player: Player, x: int, y: int) -> int:
    return Aim.HEADING + heading_of(rules, x - player.x, y - player.y)


@rule
def move_toward(rules: Rules, player: Player, x: int, y: int) -> int:
    eighth = HEADINGS // 8
    return 1 + (heading_of(rules, x - player.x, y - player.y) + eighth // 2) // eighth % 8


@rule
def walk(village: Village, move: int, out: Array[int]) -> None:
    """Moves, and looks from side to side. A player that stands turns slowly around."""
    out[Head.MOVE] = move
    if move == Move.STAND:
        heading = village.tick // 2
    else:
        heading = heading_of_move(move) + _LOOK_AROUND[village.tick // (TICK_RATE // 2) % 4]
    out[Head.AIM] = Aim.HEADING + heading % HEADINGS


@rule
def look_all_round(village: Village, out: Array[int]) -> None:
    """Turns a third of the way round at each decision, which is about the width of its sight."""
    turns = village.tick // (TICK_RATE // 5)
    out[Head.AIM] = Aim.HEADING + turns * (HEADINGS // 3 + 1) % HEADINGS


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
