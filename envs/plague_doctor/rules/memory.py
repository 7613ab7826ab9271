"""What a seat remembers of props, items and foes. It learns only from its sight and its map."""

from ....core.compile.bit_sets import bit, has_bit, members
from ....core.compile.compiler import rule
from ....core.compile.memory import fill, local_ints, part
from ....core.compile.records import Array
from ..config import Rules
from ..state import ITEM_KINDS, NONE, TICK_RATE, TILE, Player, Point, Village
from .geometry import FARTHEST, differ, manhattan_distance
from .sight import can_see, in_sight, on_map

FOE_MEMORY_TICKS = 8 * TICK_RATE  # how long a foe's last known place matters
_REMEASURE_DISTANCE = 2 * TILE  # after walking this far, it chooses the nearest items again
_RANKED = 128  # more than there are items
_NOT_REMEMBERED = 1 << 30


@rule
def remembered_items(village: Village, seat: int) -> Array[Point]:
    return part(village.recalled, seat * len(village.items), len(village.items))


@rule
def locates(village: Village, player: Player, seat: int) -> bool:
    """Whether `player` knows where another seat is now."""
    return has_bit(player.sees, seat) or on_map(village, village.players[seat])


@rule
def nearest_foe(village: Village, player: Player) -> int:
    """The nearest living seat of the other side that `player` locates, or NONE."""
    foe, least = NONE, FARTHEST
    for seat, other in enumerate(village.players):
        if other.doctor != player.doctor and other.health > 0 and locates(village, player, seat):
            apart = manhattan_distance(player, other.x, other.y)
            if apart < least:
                foe, least = seat, apart
    return foe


@rule
def note_foes(village: Village, player: Player) -> None:
    foe = nearest_foe(village, player)
    if foe != NONE:
        other, trail = village.players[foe], player.trail
        if other.x != trail.x or other.y != trail.y:
            player.trail_moved = village.tick
        trail.x, trail.y, player.trail_tick = other.x, other.y, village.tick


@rule
def foe_moved_lately(village: Village, player: Player) -> bool:
    """Survivors do not avoid a doctor that has stood still for long."""
    return village.tick - player.trail_moved < FOE_MEMORY_TICKS


@rule
def note_props(village: Village, rules: Rules, seat: int, nearby: int) -> None:
    """`nearby` has a bit for each task that the seat might see."""
    player = village.players[seat]
    for index in members(nearby & ~player.known):
        task = village.tasks[index]
        if can_see(village, rules, player, task.x, task.y):
            player.known |= bit(index)
            player.lead.stale |= task.owner == seat


@rule
def note_items(village: Village, rules: Rules, seat: int, nearby: Array[int]) -> None:
    player, recalled = village.players[seat], remembered_items(village, seat)
    for index in nearby:
        item, remembered = village.items[index], recalled[index]
        if differ(remembered, item) and can_see(village, rules, player, item.x, item.y):
            remembered.x, remembered.y, player.lead.stale = item.x, item.y, True
    if player.misled:
        _forget_items(village, rules, player, recalled)
    if (
        player.lead.stale
        or manhattan_distance(player, player.measured.x, player.measured.y) > _REMEASURE_DISTANCE
    ):
        _choose_nearest(village, player, recalled)


@rule
def _choose_nearest(village: Village, player: Player, recalled: Array[Point]) -> None:
    least = local_ints(ITEM_KINDS)  # by kind: the distance, with the item in the low bits
    fill(least, _NOT_REMEMBERED)
    player.measured.x, player.measured.y = player.x, player.y
    for index, remembered in enumerate(recalled):  # with no branch to mispredict
        rank = manhattan_distance(player, remembered.x, remembered.y) * _RANKED + index
        kind = village.items[index].kind
        least[kind] = min(least[kind], rank + _NOT_REMEMBERED * (remembered.x == 0))
    for kind in range(ITEM_KINDS):
        player.nearest[kind] = NONE if least[kind] == _NOT_REMEMBERED else least[kind] % _RANKED


@rule
def _forget_items(village: Village, rules: Rules, player: Player, recalled: Array[Point]) -> None:
    """An item that was taken unseen is remembered until the seat sees that its place is empty."""
    player.misled = False
    for index, item in enumerate(village.items):
        remembered = recalled[index]
        gone = differ(remembered, item) | (item.holder != NONE)
        if gone & (remembered.x != 0):
            x, y = remembered.x, remembered.y
            if in_sight(village, rules, player, x, y):
                remembered.x, remembered.y, player.lead.stale = 0, 0, True
            else:
                player.misled = True
