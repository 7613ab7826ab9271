"""The scripted doctor under `tracking`. It looks through every wall that it passes."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.compile.records import Array
from ..config import Rules
from ..rules.geometry import cell_at, clear_line, heading_of, within
from ..rules.movement import travel
from ..rules.sight import faces_wall
from ..state import FULL_STAMINA, HEADINGS, Act, Aim, Head, LeadKind, Move, Player, Village
from .steering import aim_at, look_all_round, move_toward, stalk

_STALK_STEPS, _NEAR_STEPS = 8, 10
# It sprints down to this per cent of its stamina.
_KEPT_IN_SEARCH, _KEPT_WHEN_FAR, _KEPT_WHEN_SEEN, _KEPT_WHEN_LOST = 89, 40, 28, 4
# To face a wall, it turns up to this many headings from where it would look.
_SEARCH_TURN, _CHASE_TURN = 11, 8


@rule
def pursue(village: Village, rules: Rules, player: Player, stealthy: bool, out: Array[int]) -> None:
    lead = player.lead
    chases = lead.kind == LeadKind.PREY
    seen = chases and player.trail_tick == village.tick
    out[Head.MOVE], kept = lead.move, _KEPT_WHEN_FAR if chases else _KEPT_IN_SEARCH
    if chases and lead.steps <= 1:
        out[Head.MOVE] = move_toward(rules, player, lead.x, lead.y)
    elif stealthy and not chases and lead.steps < _STALK_STEPS:
        out[Head.MOVE] = stalk(village.tiles, cell_at(player.x, player.y), lead.routed, True)
    if chases and lead.steps <= _NEAR_STEPS:
        kept = _KEPT_WHEN_SEEN if seen else _KEPT_WHEN_LOST
    out[Head.SPRINT] = player.stamina > FULL_STAMINA * kept // 100
    # The closer it is when it strikes, the less of a start the survivor has.
    close = within(lead.x - player.x, lead.y - player.y, rules.blow.reach * 9 // 20)
    ready = seen and close and player.recovery == 0
    if ready and clear_line(village.tiles, player.x, player.y, lead.x, lead.y):
        out[Head.ACT], out[Head.AIM] = Act.PRIMARY, aim_at(rules, player, lead.x, lead.y)
        return
    move = out[Head.MOVE]
    for tries in range(1 if seen or move == Move.STAND else 3):
        swerve = 1 + (move + 7 + _zigzag(tries)) % 8 if tries else move
        if _peer_after(village, rules, player, swerve, out):
            return


@rule
def _peer_after(village: Village, rules: Rules, player: Player, move: int, out: Array[int]) -> bool:
    """Takes `move` if it can then look through a wall. With the move in `out`, it aims anyway."""
    lead, after, chases = player.lead, local(Player), player.lead.kind == LeadKind.PREY
    after.x, after.y, after.doctor = player.x, player.y, True
    after.stamina, after.winded, after.jolt = player.stamina, player.winded, player.jolt
    travel(village.tiles, rules, after, move, out[Head.SPRINT] == 1, rules.ticks_per_step)
    if move == out[Head.MOVE]:
        look_all_round(village, out)
        if chases:
            out[Head.AIM] = Aim.HEADING + heading_of(rules, lead.x - after.x, lead.y - after.y)
    for tries in range(2 * (_CHASE_TURN if chases else _SEARCH_TURN) + 1):
        heading = (out[Head.AIM] - Aim.HEADING + HEADINGS + _zigzag(tries)) % HEADINGS
        if faces_wall(village, rules, after.x, after.y, heading):
            out[Head.MOVE], out[Head.AIM] = move, Aim.HEADING + heading
            return True
    return False


@rule
def _zigzag(tries: int) -> int:
    """0, 1, -1, 2, -2 and so on."""
    return (tries + 1) // 2 if tries % 2 else -(tries // 2)
