"""Moving and aiming, for both bots."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ..config import Rules
from ..rules.geometry import heading_of, heading_of_move
from ..state import HEADINGS, TICK_RATE, Aim, Head, Move, Player, Village

_LOOK_AROUND = (0, 3, 0, -3)  # headings to the side of the way ahead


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
