"""The bot's tables of discs and lines agree with the rules' own geometry."""

import random

import pytest

from playfield.core.compile.records import as_numpy
from playfield.envs.gem_defense.bots.lanes import Lanes, exposure_of
from playfield.envs.gem_defense.bots.shapes import cell_of, place_of
from playfield.envs.gem_defense.config import TowerStats
from playfield.envs.gem_defense.rules.stats import reaches
from playfield.envs.gem_defense.state import CELLS, Tower, TowerKind


@pytest.mark.parametrize("kind", TowerKind)
def test_an_exposure_is_the_sum_over_the_cells_that_a_tower_reaches(kind):
    rng, lanes = random.Random(0), Lanes()
    weights = [rng.randrange(1, 1 << 16) for _ in range(CELLS)]
    as_numpy(lanes.exposures)[[place_of(cell) for cell in range(CELLS)]] = weights
    for _ in range(60):
        cell, aim = rng.sample(range(CELLS), 2)
        reach = rng.choice([rng.randrange(8 * 256), 20 * 256])
        tower, stats = Tower(kind=kind, cell=cell, aim=aim), TowerStats(range=reach, blast=reach)
        expected = sum(weights[it] for it in range(CELLS) if reaches(tower, stats, it))
        assert exposure_of(lanes, kind, stats, cell, aim) == expected
        assert cell_of(place_of(cell)) == cell
