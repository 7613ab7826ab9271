"""Which levels a learner plays: varied rules, and again those levels that teach the most."""

from collections.abc import Mapping

import numpy as np

from ....core.engine.level_pools import LevelPool, Scenario
from ....core.errors import InputError
from ....core.setup import Setup
from ..recipes import CurriculumRecipe, VarietyRecipe


def varied_levels(setup: Setup, recipe: VarietyRecipe) -> LevelPool:
    """The run's own rules, and in the recipe's share of episodes one of its configs over them."""
    if not recipe.configs:
        return LevelPool((setup,))
    levels = [Scenario(config=it) for it in [*recipe.configs, None]]
    weights = [recipe.share / len(recipe.configs)] * len(recipe.configs) + [1 - recipe.share]
    try:
        return LevelPool.create(setup, levels, weights)
    except InputError as error:
        raise InputError(str(error).replace("levels[", "variety.configs[", 1)) from None


class LevelReplay:
    """Prioritised level replay (Jiang et al., 2021).

    A level is a seed. Its priority is the mean size of the advantages in its last episode.
    """

    def __init__(self, recipe: CurriculumRecipe) -> None:
        self._recipe = recipe
        self._levels: dict[int, tuple[float, int]] = {}  # the priority, and when it was measured
        self._unfinished: dict[int, np.ndarray] = {}  # the sum of advantages, and their count
        self._rollouts = 0
        self._rank()

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """The seeds of `count` new episodes: some from the kept levels, and the rest new."""
        seeds = rng.integers(1 << 63, size=count)
        # A few levels would be learned by heart, so replay grows as the store fills.
        filled = len(self._seeds) / self._recipe.levels
        again = rng.random(count) < self._recipe.share * filled
        seeds[again] = self._seeds[self._totals.searchsorted(rng.random(again.sum()))]
        return seeds

    def record(self, seeds: np.ndarray, advantages: np.ndarray, in_play: np.ndarray) -> None:
        """Takes the seed and advantage of each sample of a rollout. `in_play` have not ended."""
        self._rollouts += 1
        played, which = np.unique(seeds, return_inverse=True)
        sums = np.column_stack([np.bincount(which, np.abs(advantages)), np.bincount(which)])
        earlier, self._unfinished = self._unfinished, {}
        for seed, total, goes_on in zip(
            played.tolist(), sums, np.isin(played, in_play), strict=True
        ):
            total = total + earlier.get(seed, 0)
            if goes_on:
                self._unfinished[seed] = total
            else:
                self._levels[seed] = total[0] / total[1], self._rollouts
        self._rank()

    def _rank(self) -> None:
        """Keeps the best levels, and works out the chance of each."""
        recipe = self._recipe
        best = sorted(self._levels.items(), key=lambda item: -item[1][0])[: recipe.levels]
        self._levels = dict(best)
        self._seeds = np.array(list(self._levels), np.int64)
        by_rank = np.arange(1.0, len(best) + 1) ** (-1 / recipe.temperature)
        ages = np.array([self._rollouts - when + 1.0 for _, (_, when) in best])
        chances = (1 - recipe.staleness) * by_rank / by_rank.sum()
        self._totals = (chances + recipe.staleness * ages / ages.sum()).cumsum()
        self._totals[-1:] = 1

    def to_tensors(self) -> dict[str, np.ndarray]:
        levels = [(priority, when - self._rollouts) for priority, when in self._levels.values()]
        return {"seeds": self._seeds, "levels": np.array(levels, np.float64).reshape(-1, 2)}

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        seeds, levels = tensors.get("seeds", np.empty(0)), tensors.get("levels", np.empty(0))
        fits = seeds.dtype == np.int64 and seeds.ndim == 1 and levels.shape == (len(seeds), 2)
        if not fits or (seeds < 0).any() or not (np.abs(levels) < 1e18).all():
            raise InputError(f"{source} is damaged: its levels do not fit its curriculum.")
        pairs = zip(seeds.tolist(), levels.tolist(), strict=True)
        self._levels = {seed: (priority, min(0, int(when))) for seed, (priority, when) in pairs}
        self._rollouts = 0
        self._rank()
