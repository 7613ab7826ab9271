"""Which clicks are legal, and what each does. Every order starts with a character.

from the pool    character, cell, facing
on the board     character, neighbouring cell, facing
                 character, withdraw
                 character, ability      (then a cell, if it raises a barrier)
"""

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local_ints, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE, neighbour
from ....core.streams import CERTAIN
from ..config import Rules
from ..state import (
    CELLS,
    FIRST_CHARACTER,
    HEIGHT,
    NOBODY,
    WIDTH,
    Battle,
    Command,
    Stage,
    When,
    plane,
)
from .board import mark_barrier_sites
from .effects import apply_effects, is_charged, use_ability
from .enemies import remove_casualties
from .squad import earn, ground_kind, leave, move, place


@rule
def chosen(battle: Battle) -> int:
    """The character that the half-made order is for, or `NOBODY`."""
    order = battle.order
    if order.command == Command.ABILITY:  # it waits for a barrier's cell
        return battle.occupant[order.cell]
    return NOBODY if order.command == Command.WAIT else order.command - FIRST_CHARACTER


@rule
def stage(battle: Battle) -> int:
    order = battle.order
    if order.command == Command.WAIT:
        return Stage.CHARACTER
    if order.command == Command.ABILITY:
        return Stage.BARRIER
    if order.cell != NOWHERE:
        return Stage.FACING
    return Stage.PLACE if battle.units[chosen(battle)].cell == NOWHERE else Stage.TASK


@rule
def in_pool(battle: Battle, who: int) -> bool:
    """Whether it is in this level's squad, off the board and past its cooldown."""
    unit = battle.units[who]
    return (
        has_bit(battle.squad, who) & (unit.cell == NOWHERE) & (unit.returns_at <= battle.tally.tick)
    )


@rule
def can_place(battle: Battle, rules: Rules, who: int) -> bool:
    return (
        in_pool(battle, who)
        & (rules.characters[who].price <= battle.currency)
        & (battle.standing_count < battle.limit)
        & (battle.vacant[ground_kind(rules, who)] > 0)
    )


@rule
def can_use_ability(battle: Battle, rules: Rules, who: int) -> bool:
    if not is_charged(battle, who):
        return False
    if rules.characters[who].barrier < 0:
        return True
    return mark_barrier_sites(local_ints(CELLS), battle, rules, who)


@rule
def destination(battle: Battle, rules: Rules, who: int, direction: int) -> int:
    """The cell that a move this way would reach, or `NOWHERE` if it cannot be made."""
    cell = neighbour(battle.units[who].cell, direction, WIDTH, HEIGHT)
    if cell == NOWHERE or battle.currency < rules.currency.move:
        return NOWHERE
    return cell if plane(battle, ground_kind(rules, who))[cell] > 0 else NOWHERE


@rule
def mask(battle: Battle, rules: Rules, seat: int, out: Array[int]) -> None:
    clear(out)
    now, who, cells = stage(battle), chosen(battle), part(out, rules.first_cell, CELLS)
    out[Command.WAIT], out[Command.CANCEL] = now == Stage.CHARACTER, now != Stage.CHARACTER
    if now == Stage.CHARACTER:
        for one in range(rules.character_count):
            stands = battle.units[one].cell != NOWHERE
            out[FIRST_CHARACTER + one] = stands | can_place(battle, rules, one)
    elif now == Stage.PLACE:
        vacant = plane(battle, ground_kind(rules, who))
        for cell in range(CELLS):
            cells[cell] = vacant[cell] > 0
    elif now == Stage.TASK:
        out[Command.ABILITY], out[Command.WITHDRAW] = can_use_ability(battle, rules, who), True
        for direction in range(4):
            cell = destination(battle, rules, who, direction)
            if cell != NOWHERE:
                cells[cell] = True
    elif now == Stage.FACING:
        for facing in range(4):
            out[Command.FACE_UP + facing] = True
    else:
        mark_barrier_sites(cells, battle, rules, who)


@rule
def click(battle: Battle, rules: Rules, action: int) -> bool:
    """Applies a legal click other than wait or cancel. True if it finishes the order."""
    order, now, who = battle.order, stage(battle), chosen(battle)
    if now == Stage.CHARACTER:
        order.command = action
        return False
    unit, character = battle.units[who], rules.characters[who]
    if action >= rules.first_cell and now != Stage.BARRIER:
        order.cell = action - rules.first_cell
        return False
    if action == Command.ABILITY and character.barrier >= 0:
        order.command, order.cell = action, unit.cell
        return False
    if action == Command.WITHDRAW:
        earn(battle, rules, character.price * rules.currency.refund // CERTAIN)
        leave(battle, rules, who)
    elif now != Stage.FACING:
        use_ability(battle, rules, who, action - rules.first_cell)
    elif unit.cell == NOWHERE:
        place(battle, rules, who, order.cell, action - Command.FACE_UP)
        apply_effects(battle, rules, who, character.trait, When.START, NOBODY)
    else:
        move(battle, rules, who, order.cell, action - Command.FACE_UP)
    if battle.casualties:
        remove_casualties(battle, rules)
    return True
