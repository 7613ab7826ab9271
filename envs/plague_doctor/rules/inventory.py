"""A survivor's three slots."""

from ....core.compile.compiler import rule
from ..config import Rules
from ..state import (
    NONE,
    PUMPKINS_A_POTION,
    SLOTS,
    TICK_RATE,
    TILE,
    UNIT_BITS,
    ItemKind,
    Player,
    TaskKind,
    Tile,
    Village,
)
from .geometry import cell_at

_DROP_DISTANCE = TILE // 2
NEW_LIGHT_TICKS = 2 * TICK_RATE


@rule
def kind_in(village: Village, player: Player, slot: int) -> int:
    """The `ItemKind` in a slot, or NONE."""
    return NONE if player.slots[slot] == NONE else village.items[player.slots[slot]].kind


@rule
def slot_with(village: Village, player: Player, kind: int) -> int:
    """A slot that holds `kind` (NONE for an empty one), the hand first. NONE if none does."""
    if kind_in(village, player, player.hand) == kind:
        return player.hand
    for slot in range(SLOTS):
        if kind_in(village, player, slot) == kind:
            return slot
    return NONE


@rule
def carries_flame(village: Village, player: Player) -> bool:
    return player.slots[player.hand] != NONE and village.items[player.slots[player.hand]].lit


@rule
def items_needed(village: Village, seat: int, kind: int) -> int:
    """How many more items of `kind` the seat's open tasks need. Below 0, it has too many."""
    wanted = 0
    for task in village.tasks:
        calls = (task.owner == seat) & (task.kind == kind) & (not task.done)
        wanted += calls * (PUMPKINS_A_POTION - task.progress if kind == TaskKind.POTION else 1)
    if kind != TaskKind.POTION:
        wanted = min(wanted, 1)  # a tool is never used up
    for slot in range(SLOTS):
        wanted -= kind_in(village, village.players[seat], slot) == kind
    return wanted


@rule
def can_burn(kind: int) -> bool:
    return (kind == ItemKind.CANDLE) | (kind == ItemKind.LANTERN)


@rule
def set_flame(village: Village, player: Player, lit: bool) -> None:
    """Lights or puts out what is in hand."""
    item = village.items[player.slots[player.hand]]
    item.lit, item.x, item.y = lit, 0, 0
    carry_flame(village, player)


@rule
def carry_flame(village: Village, player: Player) -> None:
    """Moves a burning item to where its holder is."""
    if carries_flame(village, player):
        item = village.items[player.slots[player.hand]]
        if item.x != player.x or item.y != player.y:
            item.x, item.y, item.stirred = player.x, player.y, village.tick + NEW_LIGHT_TICKS


@rule
def choose_slot(village: Village, player: Player, slot: int) -> None:
    """Only what is in hand can burn, so a change of slot puts a light out."""
    if carries_flame(village, player):
        set_flame(village, player, False)
    player.hand = slot


@rule
def pick_up(village: Village, seat: int, index: int) -> None:
    """Takes an item into a free slot. One that burns is taken in hand, so that it burns on."""
    player, item = village.players[seat], village.items[index]
    slot = slot_with(village, player, NONE)
    if item.lit:
        choose_slot(village, player, slot)
    player.slots[slot] = index
    item.holder, item.x, item.y = seat, 0, 0
    for anyone in village.players:
        anyone.misled = True
    carry_flame(village, player)


@rule
def drop(village: Village, rules: Rules, player: Player, slot: int, heading: int) -> None:
    """Sets an item down, a little way off where there is room. A light goes on burning."""
    item = village.items[player.slots[slot]]
    item.x = player.x + (rules.heading_x[heading] * _DROP_DISTANCE >> UNIT_BITS)
    item.y = player.y + (rules.heading_y[heading] * _DROP_DISTANCE >> UNIT_BITS)
    if village.tiles[cell_at(item.x, item.y)] >= Tile.PLINTH:
        item.x, item.y = player.x, player.y
    item.holder, player.slots[slot] = NONE, NONE
