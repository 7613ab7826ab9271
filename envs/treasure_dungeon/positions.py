"""Finds places on a map for the rooms of a file, which gives none. The rules never use them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count

Place = tuple[int, int]
Doors = tuple[tuple[int, ...], ...]  # by room, the rooms that it leads to

_SIDES = ((1, 0), (0, 1), (0, -1), (-1, 0))
_MOST_TRIES = 20_000  # fitting a graph to a grid is hard in general


@lru_cache(maxsize=16)
def place_rooms(doors: Doors, start: int) -> tuple[Place, ...]:
    """Each room's x and y, with `start` at (0, 0). Doors join neighbouring cells if they can."""
    order = _breadth_first(doors, start)
    places = _fit_to_grid(doors, order)
    taken = set(places.values())
    for room in order[len(places) :]:
        places[room] = _nearest_free([places[n] for n in doors[room] if n in places], taken)
        taken.add(places[room])
    return tuple(places[room] for room in range(len(doors)))


def _breadth_first(doors: Doors, start: int) -> list[int]:
    """Every room, in order of distance from `start`. Those that are not joined to it come last."""
    order: list[int] = []
    listed: set[int] = set()
    for root in (start, *range(len(doors))):
        queue = [] if root in listed else [root]
        listed.add(root)
        for room in queue:
            queue += sorted(set(doors[room]) - listed)
            listed.update(doors[room])
        order += queue
    return order


def _fit_to_grid(doors: Doors, order: list[int]) -> dict[int, Place]:
    """The longest start of `order` that backtracking can lay out with every door one cell long."""
    places, taken = {order[0]: (0, 0)}, {(0, 0)}
    best = dict(places)
    untried: list[list[Place]] = []  # for each room after the first, up to the one being placed
    for _ in range(_MOST_TRIES):
        if len(places) == len(order):
            break
        room = order[len(places)]
        if len(untried) < len(places):
            around = [set(_beside(places[near])) for near in doors[room] if near in places]
            fits = set.intersection(*around) - taken if around else set()
            untried.append(sorted(fits, key=lambda cell: (-_taken_beside(cell, taken), cell)))
        if untried[-1]:
            places[room] = untried[-1].pop()
            taken.add(places[room])
            if len(places) > len(best):
                best = dict(places)
        elif len(places) == 1:
            break
        else:
            untried.pop()
            taken.remove(places.popitem()[1])
    return best


def _beside(cell: Place) -> Iterator[Place]:
    return ((cell[0] + x, cell[1] + y) for x, y in _SIDES)


def _taken_beside(cell: Place, taken: set[Place]) -> int:
    return sum(near in taken for near in _beside(cell))


def _nearest_free(neighbours: list[Place], taken: set[Place]) -> Place:
    """The free cell, in the closest ring around one neighbour, that is nearest to them all."""
    neighbours = neighbours or [(max(taken)[0] + 2, 0)]
    x, y = neighbours[0]

    def squared_distance(cell: Place) -> tuple[int, Place]:
        return sum((cell[0] - nx) ** 2 + (cell[1] - ny) ** 2 for nx, ny in neighbours), cell

    rings = (
        {
            cell
            for along in range(-far, far + 1)
            for edge in (-far, far)
            for cell in ((x + along, y + edge), (x + edge, y + along))
        }
        - taken
        for far in count(1)
    )
    return min(next(filter(None, rings)), key=squared_distance)
