"""Light, lines of sight, the map and aim: all that decides what a seat may know."""

from ...core.compiler import rule
from ...core.memory import part
from .config import Rules
from .geometry import cell_at, clear_line, in_arc, within
from .movement import BODY
from .state import NONE, TILE, UNIT, UNIT_BITS, Player, TaskKind, Tile, Village

_LEAN = BODY + TILE // 4  # a wall this far ahead is one that the player stands against
_MISS = 1 << 40


@rule
def in_light(village: Village, rules: Rules, x: int, y: int) -> bool:
    for item in part(village.items, 0, rules.lights):
        if (
            item.lit
            and within(x - item.x, y - item.y, rules.pools[item.kind])
            and clear_line(village.tiles, item.x, item.y, x, y)
        ):
            return True
    return False


@rule
def can_see(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    """The quick refusal is kept apart from the rest, so that it is inlined in every loop."""
    farthest = rules.roles[int(player.doctor)].farthest
    return within(x - player.x, y - player.y, farthest) and _in_view(village, rules, player, x, y)


@rule
def _in_view(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    role, dx, dy = rules.roles[int(player.doctor)], x - player.x, y - player.y
    if in_arc(rules, player.facing, dx, dy, role.cone):
        if player.peering and within(dx, dy, role.wall_sight):
            return True
    elif not within(dx, dy, rules.all_round):
        return False
    near = within(dx, dy, player.sight)
    return (
        (near or within(dx, dy, rules.toward_light))
        and clear_line(village.tiles, player.x, player.y, x, y)
        and (near or in_light(village, rules, x, y))
    )


@rule
def under_cover(village: Village, player: Player) -> bool:
    return village.tiles[cell_at(player.x, player.y)] >= Tile.EAVES


@rule
def on_map(village: Village, player: Player) -> bool:
    return player.doctor and not under_cover(village, player)


@rule
def look(village: Village, rules: Rules, player: Player) -> None:
    """Renews how far the player sees, and whom."""
    player.sight = rules.roles[int(player.doctor)].dark_sight
    held = player.slots[player.hand]
    if held != NONE and village.items[held].lit:
        player.sight = max(player.sight, rules.light_sight[village.items[held].kind])
    ahead_x = player.x + (rules.heading_x[player.facing] * _LEAN >> UNIT_BITS)
    ahead_y = player.y + (rules.heading_y[player.facing] * _LEAN >> UNIT_BITS)
    player.peering = village.tiles[cell_at(ahead_x, ahead_y)] == Tile.WALL
    player.sees = 0
    for seat, other in enumerate(village.players):
        player.sees |= can_see(village, rules, player, other.x, other.y) << seat


@rule
def _aim_error(village: Village, rules: Rules, player: Player, x: int, y: int, slack: int) -> int:
    """How badly the player aims at a point within reach, or `_MISS`."""
    dx, dy = x - player.x, y - player.y
    east, south = rules.heading_x[player.facing], rules.heading_y[player.facing]
    along, across = dx * east + dy * south, abs(dx * south - dy * east)
    if across > slack * UNIT or along < -slack * UNIT:
        return _MISS
    if not clear_line(village.tiles, player.x, player.y, x, y):
        return _MISS
    return 4 * across + abs(along)


@rule
def take_aim(village: Village, rules: Rules, seat: int) -> None:
    """Finds the item on the ground, and the seat's own open task, that it aims at best."""
    player = village.players[seat]
    x, y, reach = player.x, player.y, rules.reach
    player.aimed_item, player.aimed_task, player.aimed_skull = NONE, NONE, NONE
    least = _MISS
    for index, item in enumerate(village.items):
        if within(item.x - x, item.y - y, reach) and item.holder == NONE:
            error = _aim_error(village, rules, player, item.x, item.y, rules.item_slack)
            if error < least:
                player.aimed_item, least = index, error
    least = _MISS
    for index, task in enumerate(village.tasks):
        if not within(task.x - x, task.y - y, reach) or task.owner != seat or task.done:
            continue
        group = task.kind == TaskKind.SKULLS
        slack = rules.skull_slack if group else rules.prop_slack
        for skull in range(rules.skulls if group else 1):
            offset = rules.skull_offsets[skull]
            at_x, at_y = task.x + offset.x * group, task.y + offset.y * group
            error = _aim_error(village, rules, player, at_x, at_y, slack)
            if error < least and not task.burning >> skull & 1:
                player.aimed_task, player.aimed_skull, least = index, skull, error
