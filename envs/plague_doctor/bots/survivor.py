"""The scripted survivor: it follows its lead, and runs when it knows a doctor is near."""

from ....core.compile.compiler import rule
from ....core.compile.memory import part
from ....core.compile.records import Array
from ....core.streams import Stream, below
from ..config import Rules
from ..rules.acts import acts_open, tool_for
from ..rules.geometry import cell_at, clear_line, within
from ..rules.inventory import carries_flame, slot_with
from ..rules.leads import spare_slot
from ..rules.memory import foe_moved_lately
from ..state import (
    FULL_STAMINA,
    MOVES,
    NONE,
    TICK_RATE,
    TILE,
    Act,
    Aim,
    Head,
    ItemKind,
    LeadKind,
    Move,
    Player,
    TaskKind,
    Village,
)
from .escape import escape_move
from .steering import aim_at, look_all_round, move_toward, stalk, walk
from .styles import Style

_FLEE_DISTANCE, _TIMID_DISTANCE = 7 * TILE, 9 * TILE
_LURE_DISTANCE = 10 * TILE
_FLEE_TICKS = 2 * TICK_RATE
_SPRINT_DISTANCE = 4 * TILE
_LAST_TICKS = TICK_RATE * 3 // 2  # with less work than this left, it stays at a coffin


@rule
def survive(
    village: Village, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]
) -> None:
    player = village.players[seat]
    if rules.wary_bots and player.health < rules.survivor.health:
        style = Style.TIMID.value
    if _doctor_is_near(village, player, style) and _flee(village, rules, player, out):
        return
    lead = player.lead
    if player.working != NONE:
        out[Head.ACT] = Act.USE
        return
    if style == Style.DECOY and _lure(village, rules, player, out):
        return
    walk(village, lead.move, out)
    out[Head.SPRINT] = player.stamina > FULL_STAMINA * 9 // 10
    out[Head.ACT] = _act_while_walking(village, seat)
    if rules.alert_bots:
        look_all_round(village, out)
    if style == Style.HASTY:
        out[Head.SPRINT] = player.stamina > FULL_STAMINA // 10
    close = within(lead.x - player.x, lead.y - player.y, rules.items.reach * 9 // 10)
    if not (close and clear_line(village.tiles, player.x, player.y, lead.x, lead.y)):
        return
    if lead.kind == LeadKind.TASK:
        _work(village, rules, player, out)
    elif lead.kind == LeadKind.ITEM:
        _fetch(village, rules, player, stream, out)


@rule
def _doctor_is_near(village: Village, player: Player, style: int) -> bool:
    if style == Style.RECKLESS:
        return False
    if player.working != NONE and style != Style.TIMID:
        task = village.tasks[player.working]
        if task.goal - task.progress < _LAST_TICKS:
            return False
    dx, dy = player.trail.x - player.x, player.trail.y - player.y
    fresh = village.tick - player.trail_tick < _FLEE_TICKS and foe_moved_lately(village, player)
    late = player.working != NONE or style == Style.HASTY
    usual = _SPRINT_DISTANCE if late else _FLEE_DISTANCE
    return fresh and within(dx, dy, _TIMID_DISTANCE if style == Style.TIMID else usual)


@rule
def _lure(village: Village, rules: Rules, player: Player, out: Array[int]) -> bool:
    """Goes to a doctor that it knows of, to be seen and chased. False if that is not its part."""
    for other in part(village.players, 0, rules.survivors):
        if (other.health, other.seat) > (player.health, player.seat):
            return False
    trail = player.trail
    known = village.tick - player.trail_tick < _FLEE_TICKS and foe_moved_lately(village, player)
    near = within(trail.x - player.x, trail.y - player.y, _LURE_DISTANCE)
    if not (known and near) or player.health <= 2 * rules.blow.damage:
        return False
    here = cell_at(player.x, player.y)
    out[Head.MOVE] = stalk(village.tiles, here, cell_at(trail.x, trail.y), False)
    out[Head.AIM] = aim_at(rules, player, trail.x, trail.y)
    return True


@rule
def _flee(village: Village, rules: Rules, player: Player, out: Array[int]) -> bool:
    """Runs to a place far from the doctor. False if the doctor's route to it is long."""
    move, trail = escape_move(village, player), player.trail
    if move == NONE:
        return False
    out[Head.MOVE] = move
    out[Head.AIM] = aim_at(rules, player, trail.x, trail.y)
    out[Head.SPRINT] = within(trail.x - player.x, trail.y - player.y, _SPRINT_DISTANCE)
    out[Head.ACT] = Act.PRIMARY if carries_flame(village, player) else Act.NOTHING
    return True


@rule
def _act_while_walking(village: Village, seat: int) -> int:
    """Puts its light out, drops what it does not need, and takes the next tool in hand."""
    player = village.players[seat]
    if carries_flame(village, player):
        return Act.PRIMARY
    slot = spare_slot(village, seat)
    if slot != NONE and slot_with(village, player, NONE) == NONE:
        return Act.DROP.value if slot == player.hand else Act.SLOT_1 + slot
    if player.lead.kind == LeadKind.TASK:
        slot = slot_with(village, player, village.tasks[player.lead.index].kind)
        if slot != NONE and slot != player.hand:
            return Act.SLOT_1 + slot
    return Act.NOTHING


@rule
def _work(village: Village, rules: Rules, player: Player, out: Array[int]) -> None:
    task = village.tasks[player.lead.index]
    x, y = task.x, task.y
    usable = acts_open(village, player) >> Act.USE & 1
    if task.kind == TaskKind.SKULLS:
        for skull in range(rules.tasks.skulls_in_group):
            lighting = usable and skull == player.aimed_skull
            if not task.burning >> skull & 1 and not lighting:
                x, y = task.x + rules.skull_offsets[skull].x, task.y + rules.skull_offsets[skull].y
    out[Head.AIM], out[Head.SPRINT] = aim_at(rules, player, x, y), 0
    if usable or player.facing != out[Head.AIM] - Aim.HEADING:
        out[Head.MOVE] = Move.STAND
    tool = tool_for(task)
    slot = slot_with(village, player, tool)
    if usable:
        out[Head.ACT] = Act.USE
    elif tool != NONE and slot != player.hand:
        out[Head.ACT] = Act.SLOT_1 + slot
    else:
        unlit = tool == ItemKind.CANDLE and not carries_flame(village, player)
        out[Head.ACT] = Act.PRIMARY if unlit else Act.NOTHING


@rule
def _fetch(village: Village, rules: Rules, player: Player, stream: Stream, out: Array[int]) -> None:
    lead = player.lead
    out[Head.MOVE], out[Head.SPRINT] = Move.STAND, 0
    out[Head.AIM] = aim_at(rules, player, lead.x, lead.y)
    aimed = player.aimed_item
    if aimed != NONE and village.items[aimed].kind == village.items[lead.index].kind:
        if acts_open(village, player) >> Act.PICK_UP & 1:
            out[Head.ACT] = Act.PICK_UP
    elif player.facing == out[Head.AIM] - Aim.HEADING:
        # Something else lies in the way, so it tries from another side.
        toward = move_toward(rules, player, lead.x, lead.y)
        out[Head.MOVE] = toward if below(stream, 2) else 1 + below(stream, MOVES - 1)
