"""Discs and lines of cells, as tables of steps on a board that has a margin around it.

The margin is as large as the board, so a step from any cell needs no test for the edge.
"""

import numpy as np

from ....core.compile.compiler import rule
from ..state import HEIGHT, WIDTH

_PITCH = 2 * WIDTH
MARGIN = (HEIGHT - 1) * _PITCH + WIDTH - 1  # also the longest step
PLACES = 3 * MARGIN + 1
FARTHEST = (HEIGHT - 1) ** 2 + (WIDTH - 1) ** 2  # squared, as is every distance here


@rule
def place_of(cell: int) -> int:
    return MARGIN + cell + cell // WIDTH * (_PITCH - WIDTH)


@rule
def cell_of(place: int) -> int:
    return (place - MARGIN) // _PITCH * WIDTH + (place - MARGIN) % _PITCH


def _make_tables() -> tuple[np.ndarray, ...]:
    steps = np.arange(-MARGIN, MARGIN + 1, dtype=np.int16)
    down = (steps + WIDTH) // _PITCH
    across = steps - down * _PITCH
    distances = np.where(across == -WIDTH, FARTHEST + 1, across**2 + down**2).astype(np.int16)
    nearest = np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= FARTHEST)]
    limits = np.arange(FARTHEST + 1)
    disc_sizes = np.searchsorted(distances[nearest], limits, "right")

    # As `geometry.on_line`, with a row for each step to the aim.
    ahead = np.outer(across, across[nearest]) + np.outer(down, down[nearest])
    aside = np.outer(across, down[nearest]) - np.outer(down, across[nearest])
    on_line = (ahead > 0) & (np.abs(aside) <= np.sqrt(distances)[:, None] / 2)
    counts = on_line.cumsum(axis=1, dtype=np.int16)
    lines = np.full((len(steps), counts.max(), 2), (0, FARTHEST + 1), np.int16)
    aims, cells = np.nonzero(on_line)
    lines[aims, counts[aims, cells] - 1] = np.stack([steps, distances], 1)[nearest[cells]]
    distances[MARGIN] = FARTHEST + 1  # a tower cannot aim at itself
    return distances, steps[nearest], disc_sizes, lines, counts.max(axis=0)[disc_sizes - 1]


# DISTANCES   by `MARGIN + step` to an aim
# DISC        every step, nearest first. DISC_SIZES says how many lie within each distance.
# LINES       by `MARGIN + step` to the aim: each (step, distance) on that line, nearest first.
#             LINE_SIZES is the most that any line has within each distance.
DISTANCES, DISC, DISC_SIZES, LINES, LINE_SIZES = _make_tables()
