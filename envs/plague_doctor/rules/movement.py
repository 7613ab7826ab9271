"""Turning, walking, sprinting and walls."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ..config import Rules
from ..state import FULL_STAMINA, TILE, TILE_BITS, UNIT, UNIT_BITS, WIDTH, Aim, Move, Player, Tile
from .geometry import heading_of_move

BODY = TILE * 3 // 10  # from a player's middle to its side
_STAMINA_TO_RECOVER = FULL_STAMINA // 3  # whoever runs out must rest until it has this much


@rule
def turn(player: Player, aim: int, move: int) -> None:
    if aim >= Aim.HEADING:
        player.facing = aim - Aim.HEADING
    elif aim == Aim.AHEAD and move != Move.STAND:
        player.facing = heading_of_move(move)


@rule
def travel(
    tiles: Array[int], rules: Rules, player: Player, move: int, sprint: bool, ticks: int
) -> None:
    """Moves the player, and runs its timers, for `ticks`. Players pass through one another."""
    moving = move != Move.STAND
    heading = heading_of_move(move) if moving else 0
    east, south = rules.heading_x[heading] * moving, rules.heading_y[heading] * moving
    x, y = player.x, player.y
    for _ in range(ticks):
        speed = _spend_tick(rules, player, sprint and moving)
        dx, dy = (speed * east + UNIT // 2) >> UNIT_BITS, (speed * south + UNIT // 2) >> UNIT_BITS
        if dx != 0:
            x, y = _slide(tiles, x, y, dx, 1, WIDTH, dy == 0)
        if dy != 0:
            y, x = _slide(tiles, y, x, dy, WIDTH, 1, dx == 0)
    player.x, player.y, player.recovery = x, y, max(0, player.recovery - ticks)


@rule
def _spend_tick(rules: Rules, player: Player, sprint: bool) -> int:
    """Counts down stamina and timers, and returns the speed for this tick."""
    role = rules.roles[int(player.doctor)]
    player.sprinting = sprint and not player.winded and player.jolt == 0
    if player.sprinting:
        player.stamina = max(0, player.stamina - role.stamina_spent)
        player.winded = player.stamina == 0
        return role.sprint
    player.stamina = min(FULL_STAMINA, player.stamina + role.stamina_regained)
    player.winded = player.winded and player.stamina < _STAMINA_TO_RECOVER
    if player.jolt > 0:
        player.jolt -= 1
        return rules.blow.recovery_speed if player.doctor else rules.blow.rush_speed
    return role.walk


@rule
def _slide(
    tiles: Array[int], along: int, across: int, by: int, forward: int, sideways: int, straight: bool
) -> tuple[int, int]:
    """Moves on one axis, whose cells are `forward` apart, and returns both coordinates.

    Whoever walks straight at a corner slides around it, so that doors need no exact steering.
    """
    line = (along + by + (BODY if by > 0 else -BODY)) >> TILE_BITS
    low = tiles[line * forward + ((across - BODY) >> TILE_BITS) * sideways] >= Tile.PLINTH
    high = tiles[line * forward + ((across + BODY) >> TILE_BITS) * sideways] >= Tile.PLINTH
    if not (low or high):
        return along + by, across
    along = line * TILE - BODY - 1 if by > 0 else (line + 1) * TILE + BODY
    if straight and tiles[line * forward + (across >> TILE_BITS) * sideways] < Tile.PLINTH:
        off_middle = TILE // 2 - across % TILE
        across += max(-abs(by), min(abs(by), off_middle))
    return along, across
