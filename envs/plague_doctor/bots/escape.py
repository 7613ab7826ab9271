"""Where the scripted survivor runs when a doctor is near."""

from typing import Annotated

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.compile.records import Array, Record
from ..rules.bitmaps import ROWS, Bitmap, add_cell, has_cell, mark_tiles_below, spread, touches
from ..rules.geometry import cell_at
from ..rules.routes import move_into
from ..state import CELLS, NONE, WIDTH, LeadKind, Move, Player, Tile, Village

_DANGER_STEPS = 9  # a doctor whose route is longer is no danger yet
_ESCAPE_STEPS = 14  # how far away a refuge may be


class _Reach(Record):
    """Item n + 1 has the cells within n steps, so item 0 is empty."""

    passable: Bitmap
    doctor: Annotated[Array[Bitmap], _DANGER_STEPS + _ESCAPE_STEPS + 2]
    own: Annotated[Array[Bitmap], _ESCAPE_STEPS + 2]


@rule
def escape_move(village: Village, player: Player) -> int:
    """The first `Move` to the best refuge, or NONE if there is no need to run."""
    reach, here, apart = local(_Reach), cell_at(player.x, player.y), 0
    mark_tiles_below(village.tiles, Tile.PLINTH.value, reach.passable)
    add_cell(reach.doctor[1], cell_at(player.trail.x, player.trail.y))
    while not has_cell(reach.doctor[apart + 1], here):
        if apart == _DANGER_STEPS:
            return NONE
        apart += 1
        spread(reach.doctor[apart], reach.passable, reach.doctor[apart + 1])
    add_cell(reach.own[1], here)
    for steps in range(1, _ESCAPE_STEPS + 1):
        spread(reach.doctor[apart + steps], reach.passable, reach.doctor[apart + steps + 1])
        spread(reach.own[steps], reach.passable, reach.own[steps + 1])
    refuge = _best_refuge(village, player, reach, apart)
    return Move.STAND if refuge == here else _first_move(village.tiles, reach, refuge, here)


@rule
def _best_refuge(village: Village, player: Player, reach: _Reach, apart: int) -> int:
    """A cell far from the doctor, near to the survivor, and if it can be, near to its lead.

    It tries the cells by their two distances, and skips those that could not be the best.
    """
    route, here = village.notes[player.seat].route, cell_at(player.x, player.y)
    has_lead, refuge, most = player.lead.kind != LeadKind.NOTHING, here, -CELLS
    for own in range(_ESCAPE_STEPS, -1, -1):
        for doctors in range(own + apart, abs(own - apart) - 1, -2):
            safety = 4 * (3 * doctors - 2 * own)
            if safety - has_lead * max(0, route[here] - own) < most:
                break
            for row in range(max(1, here // WIDTH - own), min(ROWS, here // WIDTH + own + 1)):
                cells = _exactly(reach.own, own, row) & _exactly(reach.doctor, doctors, row)
                for column in members(cells):
                    cell = row * WIDTH + column
                    score = safety - has_lead * min(route[cell], route[here] + own)
                    if score > most or (score == most and cell < refuge):
                        refuge, most = cell, score
    return refuge


@rule
def _exactly(within: Array[Bitmap], steps: int, row: int) -> int:
    """One row of the cells that are exactly so many steps away."""
    return within[steps + 1].rows[row] & ~within[steps].rows[row]


@rule
def _first_move(tiles: Array[int], reach: _Reach, refuge: int, here: int) -> int:
    """Searches back from the refuge, until one move from `here` reaches the search."""
    within = reach.own
    within[1] = within[0]
    add_cell(within[1], refuge)
    for steps in range(1, _ESCAPE_STEPS + 1):
        move = move_into(within[steps], tiles, here) if touches(within[steps], here) else 0
        if move != Move.STAND:
            return move
        spread(within[steps], reach.passable, within[steps + 1])
    return Move.STAND
