"""Places tasks, items and players in a village, which is generated or read from a file."""

from ....core.compile.compiler import rule
from ....core.compile.memory import fill, local_ints, part
from ....core.compile.records import Array
from ....core.streams import Stream, below, between, shuffle
from ..config import Rules
from ..generator import cells_of
from ..state import (
    CELLS,
    FULL_STAMINA,
    HEADINGS,
    LONG_AGO,
    MAX_PLINTHS,
    MAX_SEARCH_SPOTS,
    NONE,
    PUMPKINS_A_POTION,
    TASK_KINDS,
    TILE,
    WIDTH,
    ItemKind,
    TaskKind,
    Tile,
    Village,
)
from .geometry import middle_x, middle_y

# The order of `Village.items`. Those that can burn come first.
DEALING_ORDER = (ItemKind.CANDLE, ItemKind.LANTERN, ItemKind.CROWBAR, ItemKind.PUMPKIN)

_SPOT_SPACING = 4  # tiles between the search spots of a pumpkin patch
SCATTER = TILE // 5  # how far from the middle of its tile an item may lie


@rule
def deal(village: Village, rules: Rules) -> None:
    tiles, scratch, items = village.tiles, local_ints(CELLS), 0
    plinths = cells_of(tiles, Tile.PLINTH, scratch)
    _deal_tasks(village, rules, plinths)
    for cell in plinths:
        _add_search_spot(village, cell, 0)

    beside_plinths = part(local_ints(MAX_PLINTHS), 0, len(plinths))
    for index in range(len(plinths)):
        beside_plinths[index] = open_side(tiles, plinths[index])
    items = _scatter(village, rules, items, ItemKind.CANDLE, beside_plinths)
    items = _scatter(village, rules, items, ItemKind.LANTERN, cells_of(tiles, Tile.LANE, scratch))
    items = _scatter(village, rules, items, ItemKind.CROWBAR, beside_plinths)
    soil = cells_of(tiles, Tile.SOIL, scratch)
    for cell in soil:
        _add_search_spot(village, cell, _SPOT_SPACING)
    _scatter(village, rules, items, ItemKind.PUMPKIN, soil)

    for role in range(2):
        _place_players(
            village, rules, role, cells_of(tiles, Tile.GRAVEYARD if role else Tile.SQUARE, scratch)
        )


@rule
def _deal_tasks(village: Village, rules: Rules, plinths: Array[int]) -> None:
    deck, dealt = part(local_ints(MAX_PLINTHS), 0, len(plinths)), 0
    fill(deck, NONE)
    for owner in range(rules.survivors):
        for kind in range(TASK_KINDS):
            for _ in range(rules.task_counts[kind]):
                deck[dealt] = owner * TASK_KINDS + kind
                dealt += 1
    shuffle(village.stream, deck)
    dealt = 0
    for index in range(len(deck)):
        if deck[index] == NONE:
            continue
        task = village.tasks[dealt]
        dealt += 1
        task.owner, task.kind = divmod(deck[index], TASK_KINDS)
        task.x, task.y = middle_x(plinths[index]), middle_y(plinths[index])
        task.goal = draw_goal(rules, village.stream, task.kind)


@rule
def draw_goal(rules: Rules, stream: Stream, kind: int) -> int:
    if kind == TaskKind.COFFIN:
        return between(stream, rules.tasks.coffin_ticks[0], rules.tasks.coffin_ticks[1])
    return rules.tasks.skulls_in_group if kind == TaskKind.SKULLS else PUMPKINS_A_POTION + 1


@rule
def _add_search_spot(village: Village, cell: int, spacing: int) -> None:
    for other in part(village.search_spots, 0, village.spot_count):
        apart = abs(other % WIDTH - cell % WIDTH) + abs(other // WIDTH - cell // WIDTH)
        if apart <= spacing and village.tiles[other] == village.tiles[cell]:
            return
    if village.spot_count < MAX_SEARCH_SPOTS:
        village.search_spots[village.spot_count] = cell
        village.spot_count += 1


@rule
def open_side(tiles: Array[int], cell: int) -> int:
    for side in (cell + 1, cell - 1, cell + WIDTH):
        if tiles[side] < Tile.PLINTH:
            return side
    return cell - WIDTH


@rule
def _draw_cell(village: Village, cells: Array[int], drawn: int) -> int:
    """One of `cells`, and none twice until all have been drawn. Reorders them."""
    first = drawn % len(cells)
    other = between(village.stream, first, len(cells) - 1)
    cells[first], cells[other] = cells[other], cells[first]
    return cells[first]


@rule
def _scatter(village: Village, rules: Rules, first: int, kind: int, cells: Array[int]) -> int:
    """Lays out every item of one kind, from item `first`. Returns the next item."""
    for drawn in range(rules.item_counts[kind]):
        item, cell = village.items[first + drawn], _draw_cell(village, cells, drawn)
        item.kind, item.holder, item.lit = kind, NONE, kind == ItemKind.LANTERN
        item.x = middle_x(cell) + between(village.stream, -SCATTER, SCATTER)
        item.y = middle_y(cell) + between(village.stream, -SCATTER, SCATTER)
    return first + rules.item_counts[kind]


@rule
def _place_players(village: Village, rules: Rules, role: int, cells: Array[int]) -> None:
    for seat, player in enumerate(village.players):
        if (seat >= rules.survivors) != (role == 1):
            continue
        cell = _draw_cell(village, cells, seat - role * rules.survivors)
        player.x, player.y = middle_x(cell), middle_y(cell)
        player.facing = below(village.stream, HEADINGS)
        player.seat, player.doctor = seat, role == 1
        player.health, player.stamina = rules.roles[role].health, FULL_STAMINA
        player.working, player.lead.stale = NONE, True
        player.trail_tick, player.trail_moved = LONG_AGO, LONG_AGO
        fill(player.slots, NONE)
        fill(player.nearest, NONE)
