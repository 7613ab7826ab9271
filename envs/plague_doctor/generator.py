"""Draws a village: twelve plots with lanes between them.

Each plot keeps a clear border, and nothing solid stands before a door or a gate, so every open
tile can be reached from every other.
"""

from ...core.compile.compiler import rule
from ...core.compile.memory import fill, local_ints, part
from ...core.compile.records import Array
from ...core.streams import Stream, below, between, shuffle
from .state import CELLS, HEIGHT, WIDTH, Tile

_COLUMNS, _ROWS = 4, 3
_PLOTS = _COLUMNS * _ROWS
_PLOT_WIDTH, _PLOT_HEIGHT = 11, 9  # inside its lanes
_PATCHES = 2


@rule
def draw_village(tiles: Array[int], stream: Stream) -> None:
    fill(tiles, Tile.TREE)
    _fill_tiles(tiles, WIDTH + 1, WIDTH - 2, HEIGHT - 2, Tile.LANE)
    # The doctor's graveyard lies at the end of the village farther from the survivors' square.
    west = below(stream, 2)
    square = _COLUMNS + 2 - west
    graveyard = below(stream, _ROWS) * _COLUMNS + west * (_COLUMNS - 1)
    order = local_ints(_PLOTS)
    for plot in range(_PLOTS):
        order[plot] = plot
    shuffle(stream, order)
    patches = 0
    for plot in order:
        row, column = plot // _COLUMNS, plot % _COLUMNS
        corner = (2 + row * (_PLOT_HEIGHT + 2)) * WIDTH + 2 + column * (_PLOT_WIDTH + 2)
        _fill_tiles(tiles, corner, _PLOT_WIDTH, _PLOT_HEIGHT, Tile.GRASS)
        if plot == square:
            _draw_square(tiles, stream, corner)
        elif plot == graveyard:
            _draw_graveyard(tiles, stream, corner)
        elif patches < _PATCHES:
            _draw_patch(tiles, stream, corner)
            patches += 1
        else:
            _draw_house(tiles, stream, corner)


@rule
def _fill_tiles(tiles: Array[int], corner: int, width: int, height: int, tile: int) -> None:
    for row in range(height):
        fill(part(tiles, corner + row * WIDTH, width), tile)


@rule
def _draw_square(tiles: Array[int], stream: Stream, corner: int) -> None:
    _fill_tiles(tiles, corner + WIDTH, _PLOT_WIDTH, _PLOT_HEIGHT - 2, Tile.SQUARE)
    _fill_tiles(tiles, corner + 2, _PLOT_WIDTH - 4, _PLOT_HEIGHT, Tile.SQUARE)
    tiles[corner + 4 * WIDTH + 5] = Tile.WELL
    for side in range(2):
        tiles[corner + between(stream, 2, 6) * WIDTH + 1 + 8 * side] = Tile.PLINTH
        tiles[corner + 8 * below(stream, 2) * WIDTH + 10 * side] = Tile.TREE


@rule
def _draw_graveyard(tiles: Array[int], stream: Stream, corner: int) -> None:
    _fill_tiles(tiles, corner, _PLOT_WIDTH, _PLOT_HEIGHT, Tile.FENCE)
    _fill_tiles(tiles, corner + WIDTH + 1, _PLOT_WIDTH - 2, _PLOT_HEIGHT - 2, Tile.GRAVEYARD)
    for side in range(2):
        _fill_tiles(tiles, corner + 8 * side * WIDTH + between(stream, 2, 7), 2, 1, Tile.GRAVEYARD)
        _fill_tiles(tiles, corner + between(stream, 2, 5) * WIDTH + 10 * side, 1, 2, Tile.GRAVEYARD)
    for row in range(3):
        tombs = below(stream, 2)
        for column in range(4):
            tile = Tile.PLINTH if column % 2 == tombs else Tile.GRAVE
            tiles[corner + (2 + 2 * row) * WIDTH + 2 + 2 * column] = tile


@rule
def _draw_patch(tiles: Array[int], stream: Stream, corner: int) -> None:
    bed = corner + 2 * WIDTH + between(stream, 2, 3)
    _fill_tiles(tiles, bed, 6, 5, Tile.SOIL)
    _fill_tiles(
        tiles, bed + (6 * below(stream, 2) - 1) * WIDTH, between(stream, 3, 5), 1, Tile.FENCE
    )
    side = below(stream, 2)
    tiles[corner + between(stream, 3, 5) * WIDTH + 10 * side] = Tile.PLINTH
    for end in range(2):
        tiles[corner + 8 * end * WIDTH + 10 * below(stream, 2)] = Tile.TREE
    tiles[corner + between(stream, 3, 5) * WIDTH + 10 - 10 * side] = Tile.TREE


@rule
def _draw_house(tiles: Array[int], stream: Stream, plot: int) -> None:
    """Two rooms side by side. Each has a plinth, a barrel and a way out."""
    width, height = between(stream, 8, 9), between(stream, 6, 7)
    corner = plot + between(stream, 1, 8 - height) * WIDTH + between(stream, 1, 10 - width)
    _fill_tiles(tiles, corner - WIDTH - 1, width + 2, height + 2, Tile.EAVES)
    _fill_tiles(tiles, corner, width, height, Tile.WALL)
    _fill_tiles(tiles, corner + WIDTH + 1, width - 2, height - 2, Tile.FLOOR)
    partition = between(stream, 3, width - 4)
    _fill_tiles(tiles, corner + partition, 1, height, Tile.WALL)
    tiles[corner + between(stream, 2, height - 3) * WIDTH + partition] = Tile.DOOR
    for east in range(2):
        end, inward = east * (width - 1), 1 - 2 * east
        top, bottom = corner + WIDTH + end + inward, corner + (height - 2) * WIDTH + end + inward
        flipped = below(stream, 2)
        tiles[top if flipped else bottom] = Tile.PLINTH
        tiles[bottom if flipped else top] = Tile.BARREL
        exits = between(stream, 1, 6)  # a bit each for the end, north and south walls
        if exits & 1:
            tiles[corner + between(stream, 2, height - 3) * WIDTH + end] = Tile.DOOR
        if exits & 2:
            tiles[top - WIDTH + inward] = Tile.DOOR
        if exits & 4:
            tiles[bottom + WIDTH + inward] = Tile.DOOR


@rule
def cells_of(tiles: Array[int], tile: int, out: Array[int]) -> Array[int]:
    """The cells that hold `tile`, listed at the start of `out`."""
    count = 0
    for cell in range(CELLS):
        out[count] = cell
        count += tiles[cell] == tile
    return part(out, 0, count)
