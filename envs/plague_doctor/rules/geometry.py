"""Cells, lines and angles."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ..config import Rules
from ..state import HEADINGS, TILE, TILE_BITS, WIDTH, Item, Player, Point, Tile

FARTHEST = 1 << 40  # more than any distance, or its square


@rule
def cell_at(x: int, y: int) -> int:
    return (y >> TILE_BITS) * WIDTH + (x >> TILE_BITS)


@rule
def middle_x(cell: int) -> int:
    return cell % WIDTH * TILE + TILE // 2


@rule
def middle_y(cell: int) -> int:
    return cell // WIDTH * TILE + TILE // 2


@rule
def within(dx: int, dy: int, distance: int) -> bool:
    return dx * dx + dy * dy <= distance * distance


@rule
def manhattan_distance(player: Player, x: int, y: int) -> int:
    """The distance to a point along the two axes."""
    return abs(x - player.x) + abs(y - player.y)


@rule
def in_arc(rules: Rules, facing: int, dx: int, dy: int, half_cosine: int) -> bool:
    along = dx * rules.heading_x[facing] + dy * rules.heading_y[facing]
    return (along >= 0) & (along * along >= half_cosine * half_cosine * (dx * dx + dy * dy))


@rule
def heading_of(rules: Rules, dx: int, dy: int) -> int:
    """The heading nearest to a direction."""
    best, most = 0, 0
    for heading in range(HEADINGS):
        along = dx * rules.heading_x[heading] + dy * rules.heading_y[heading]
        if along > most:
            best, most = heading, along
    return best


@rule
def heading_of_move(move: int) -> int:
    return (move - 1) * (HEADINGS // 8)


@rule
def clear_line(tiles: Array[int], x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether no opaque tile lies on the line between two points."""
    dx, dy = abs(to_x - x), abs(to_y - y)
    columns = abs((to_x >> TILE_BITS) - (x >> TILE_BITS))
    rows = abs((to_y >> TILE_BITS) - (y >> TILE_BITS))
    step_x, step_y = 1 if to_x > x else -1, WIDTH if to_y > y else -WIDTH
    gap_x = TILE - x % TILE if to_x > x else x % TILE
    gap_y = TILE - y % TILE if to_y > y else y % TILE
    lag = gap_x * dy - gap_y * dx  # below 0 when the line meets a column's edge before a row's
    cell = cell_at(x, y)
    for _ in range(columns + rows):
        across = (rows == 0) | ((columns > 0) & (lag < 0))
        cell += step_y + (step_x - step_y) * across
        lag += TILE * ((dx + dy) * across - dx)
        columns, rows = columns - across, rows - 1 + across
        if tiles[cell] >= Tile.WALL:
            return False
    return True


@rule
def differ(place: Point, item: Item) -> bool:
    """Whether an item is not at a place. One test costs less than two."""
    return (place.x - item.x) | (place.y - item.y) != 0
