"""The scripted doctor: it keeps under cover, looks through walls and chases survivors."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ..config import Rules
from ..rules.geometry import cell_at, clear_line, heading_of_move, within
from ..rules.routes import stride
from ..state import (
    FULL_STAMINA,
    TICK_RATE,
    TILE,
    Act,
    Aim,
    Head,
    LeadKind,
    Player,
    Tile,
    Village,
)
from .steering import aim_at, move_toward, stalk, walk
from .tracker import pursue

_SPRINT_DISTANCE = 6 * TILE
_STALK_STEPS = 20  # farther from its goal than this, it puts speed before cover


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
    if rules.tracking:
        pursue(village, rules, player, True, out)
        return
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
