"""What the act of an action does: items, the three tasks and the doctor's blow."""

from ....core.compile.bit_sets import bit, bit_if
from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ..config import Rules
from ..state import (
    HEADINGS,
    NONE,
    PUMPKINS_A_POTION,
    SLOTS,
    SPENT,
    Act,
    ItemKind,
    Player,
    Task,
    TaskKind,
    Village,
)
from .geometry import FARTHEST, clear_line, in_arc, within
from .inventory import (
    can_burn,
    carries_flame,
    choose_slot,
    drop,
    items_needed,
    kind_in,
    pick_up,
    set_flame,
    slot_with,
)

_CHANGES_OF_SLOT = sum(bit(Act.SLOT_1 + slot) for slot in range(SLOTS))


@rule
def tool_for(task: Task) -> int:
    """The `ItemKind` that must be in hand, or NONE for a full cauldron."""
    full = task.kind == TaskKind.POTION and task.progress >= PUMPKINS_A_POTION
    return NONE if full else task.kind


@rule
def _can_use(village: Village, player: Player) -> bool:
    if player.aimed_task == NONE:
        return False
    tool = tool_for(village.tasks[player.aimed_task])
    if tool == ItemKind.CANDLE and not carries_flame(village, player):
        return False
    return (tool == NONE) | (tool == kind_in(village, player, player.hand))


@rule
def acts_open(village: Village, player: Player) -> int:
    """The set of each `Act` that applies. It depends on what the seat saw before the step."""
    acts = bit(Act.NOTHING)
    if player.health == 0:
        return acts
    if player.doctor:
        return acts | bit_if(Act.PRIMARY, player.recovery == 0)
    held = kind_in(village, player, player.hand)
    room = player.aimed_item != NONE and slot_with(village, player, NONE) != NONE
    acts |= bit_if(Act.PRIMARY, can_burn(held)) | bit_if(Act.USE, _can_use(village, player))
    acts |= bit_if(Act.PICK_UP, room) | bit_if(Act.DROP, held != NONE)
    return acts | (_CHANGES_OF_SLOT - bit(Act.SLOT_1 + player.hand))


@rule
def survivor_act(
    village: Village, rules: Rules, seat: int, act: int, ticks: int, rewards: Array[float]
) -> None:
    """Carries out an act that applies."""
    player = village.players[seat]
    if act != Act.USE or player.aimed_task != player.working:
        _stop_work(village, player)
    if act == Act.NOTHING:
        return
    if act == Act.USE:
        _use(village, rules, seat, ticks, rewards)
    elif act == Act.PRIMARY:
        set_flame(village, player, not carries_flame(village, player))
    elif act == Act.PICK_UP:
        item = village.items[player.aimed_item]
        if item.holder == NONE:  # of two who reach for it at once, the earlier seat has it
            rewards[seat] += rules.rewards.supply * (items_needed(village, seat, item.kind) > 0)
            pick_up(village, seat, player.aimed_item)
            player.lead.stale = True
    elif act == Act.DROP:
        kind = kind_in(village, player, player.hand)
        drop(village, rules, player, player.hand, player.facing)
        rewards[seat] -= rules.rewards.supply * (items_needed(village, seat, kind) > 0)
        player.lead.stale = True
    else:
        choose_slot(village, player, act - Act.SLOT_1)


@rule
def _stop_work(village: Village, player: Player) -> None:
    if player.working != NONE:
        village.tasks[player.working].progress = 0
        player.working = NONE


@rule
def _use(village: Village, rules: Rules, seat: int, ticks: int, rewards: Array[float]) -> None:
    player = village.players[seat]
    task = village.tasks[player.aimed_task]
    if task.kind == TaskKind.COFFIN:
        player.working = player.aimed_task
        task.progress = min(task.goal, task.progress + ticks)
    else:
        if task.kind == TaskKind.SKULLS:
            task.burning |= bit(player.aimed_skull)
        elif task.progress < PUMPKINS_A_POTION:
            _put_pumpkin_in(village, player)
        task.progress += 1
    if task.progress > task.best:
        rewards[seat] += rules.rewards.progress * (task.progress - task.best) / task.goal
        task.best = task.progress
    if task.progress == task.goal:
        task.done, player.working, player.lead.stale = True, NONE, True
        village.done += 1
        player.finished += 1
        for teammate in range(rules.survivors):
            rewards[teammate] += rules.rewards.team_task


@rule
def _put_pumpkin_in(village: Village, player: Player) -> None:
    """The survivor then holds its next pumpkin, if it has one."""
    village.items[player.slots[player.hand]].holder = SPENT
    player.slots[player.hand] = NONE
    following = slot_with(village, player, ItemKind.PUMPKIN)
    if following == NONE:
        player.lead.stale = True
    else:
        player.hand = following


@rule
def _victim_of(village: Village, rules: Rules, doctor: Player) -> int:
    """The nearest survivor in the reach and the arc of a blow, or NONE."""
    victim, least = NONE, FARTHEST
    for index in range(rules.survivors):
        other = village.players[index]
        dx, dy = other.x - doctor.x, other.y - doctor.y
        if (
            other.health > 0
            and dx * dx + dy * dy < least
            and within(dx, dy, rules.blow.reach)
            and in_arc(rules, doctor.facing, dx, dy, rules.blow.arc)
            and clear_line(village.tiles, doctor.x, doctor.y, other.x, other.y)
        ):
            victim, least = index, dx * dx + dy * dy
    return victim


@rule
def strike(village: Village, rules: Rules, seat: int, rewards: Array[float]) -> None:
    doctor = village.players[seat]
    doctor.recovery, victim = rules.blow.recovery_ticks, _victim_of(village, rules, doctor)
    if victim == NONE:
        return
    struck = village.players[victim]
    damage = min(struck.health, rules.blow.damage)
    struck.health -= damage
    struck.jolt, doctor.jolt = rules.blow.rush_ticks, rules.blow.recovery_ticks
    _stop_work(village, struck)
    rewards[seat] += rules.rewards.damage_dealt * damage / rules.survivor.health
    rewards[victim] += rules.rewards.damage_taken * damage / rules.survivor.health
    if struck.health == 0:
        doctor.finished += 1
        _die(village, rules, victim)


@rule
def _die(village: Village, rules: Rules, seat: int) -> None:
    """Drops a dead survivor's items, and gives each open task to whoever has the fewest."""
    dead = village.players[seat]
    dead.jolt, dead.sprinting = 0, False
    for slot in range(SLOTS):
        if dead.slots[slot] != NONE:
            drop(village, rules, dead, slot, (dead.facing + slot * HEADINGS // SLOTS) % HEADINGS)
    for task in village.tasks:
        if task.owner != seat or task.done:
            continue
        new_owner, fewest = seat, len(village.tasks) + 1
        for other in range(rules.survivors):
            load = 0
            for owned in village.tasks:
                load += owned.owner == other and not owned.done
            if village.players[other].health > 0 and load < fewest:
                new_owner, fewest = other, load
        task.owner = new_owner
        village.players[new_owner].lead.stale = True
