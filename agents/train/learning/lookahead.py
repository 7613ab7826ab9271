"""The teacher `search:N:self`: a search that the learner guides, in all of its games at once.

As in Gumbel AlphaZero (Danihelka et al., 2022), it draws a few different actions from the policy,
and moves the policy toward those that turn out best. Each action is tried in a copy of the game.
The network plays on for some steps, and its value stands for the rest. The copies share all their
rolls, so luck cancels between the actions.

The copies keep what the seat cannot see. That leaks nothing, because the result is only a target
for the weights: the learner plays its own move.
"""

import numpy as np

from ....core.engine.copies import copy_games
from ....core.engine.engine import Engine
from ....core.engine.kernels import Driver
from ....core.engine.passes import NOTHING
from ...networks.ops import Weights
from ...networks.sampling import draw
from .model import Look, Model
from .rollouts import UNLABELLED, Labels, RewardScale

_TILT = 0.5  # with more, the noise in the returns keeps the policy from settling


class Lookahead:
    def __init__(
        self, model: Model, scale: RewardScale, candidates: int, depth: int, gamma: float
    ) -> None:
        self._model, self._scale = model, scale
        self.candidates = min(candidates, sum(model.network.choices))
        self._depth, self._gamma = depth, gamma
        self._copies: Engine | None = None

    def label(
        self, weights: Weights, engine: Engine, look: Look, rng: np.random.Generator
    ) -> Labels:
        """For the seats of `look`, in the games of `engine`."""
        choices = self._model.network.choices
        noise = rng.gumbel(size=look.logits.shape)
        actions = draw_distinct(look.logits + noise, look.masks, choices, self.candidates)
        tried = actions[..., 0] != UNLABELLED
        tried &= tried.sum(1, keepdims=True) > 1  # a forced move needs no search
        actions[~tried] = UNLABELLED
        rows, returns = np.nonzero(tried)[0], np.zeros(tried.shape)
        if len(rows):
            returns[tried] = self._returns(weights, engine, look, rows, actions[tried], rng)
        places = actions + np.cumsum((0, *choices[:-1]))
        logits = look.logits[np.arange(len(tried))[:, None, None], places].sum(2)
        return Labels(actions, improved(logits, returns, tried))

    def _returns(
        self,
        weights: Weights,
        engine: Engine,
        start: Look,
        rows: np.ndarray,
        actions: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Of each of `actions`, in a copy of the game of its row. The bot takes the other seats."""
        copies, worlds, look = self._engine_for(engine, len(rows)), np.arange(len(rows)), start
        seats, returns, going = start.seats[rows], np.zeros(len(rows)), rows
        copy_games(engine, start.envs[rows], copies, worlds)
        copies.drive(copies.driver_of(engine.setup.game.best_bot))
        copies.drivers[worlds, seats] = Driver.CALLER
        step = copies.stepper(0, len(rows))
        for depth in range(self._depth):
            copies.actions[worlds, seats[worlds]] = actions
            step()
            own = worlds, seats[worlds]
            returns[worlds] += self._gamma**depth * self._scale(copies.rewards[own])
            goes_on = copies.moving()[own]
            worlds, going = worlds[goes_on], going[goes_on]
            if not len(worlds):
                return returns
            memories = None if look.memories is None else look.memories[going]
            look = self._model.look(
                weights, copies, worlds, seats[worlds], memories, look.notes[going]
            )
            chances = rng.random((len(start.envs), actions.shape[1]), np.float32)[rows[worlds]]
            actions, _ = draw(look.logits, look.masks, self._model.network.choices, chances)
            going = np.arange(len(worlds))
        returns[worlds] += self._gamma**self._depth * look.values
        return returns

    def _engine_for(self, engine: Engine, count: int) -> Engine:
        if self._copies is None or self._copies.count < count:
            self._copies = Engine(engine.pool, 2 * count, kind=engine.kind)
            self._copies.reset([0] * self._copies.count, into=(NOTHING, NOTHING))
        return self._copies


def draw_distinct(
    scores: np.ndarray, masks: np.ndarray, choices: tuple[int, ...], count: int
) -> np.ndarray:
    """The best action by `scores`, and then the best of those that differ from it in one head.

    It is (rows, count, heads). Where too few are legal, the rest are `UNLABELLED`.
    """
    firsts, heads = np.cumsum((0, *choices[:-1])), np.arange(len(choices)).repeat(choices)
    scores, rows = np.where(masks, scores, -np.inf), np.arange(len(scores))[:, None]
    best = np.column_stack([it.argmax(1) for it in np.split(scores, firsts[1:], 1)])
    gaps = scores[rows, best + firsts][:, heads] - scores
    gaps[rows, best + firsts] = np.inf
    others = gaps.argsort(1)[:, : count - 1]
    actions = best[:, None].repeat(1 + others.shape[1], 1)
    actions[rows, 1 + np.arange(others.shape[1]), heads[others]] = others - firsts[heads[others]]
    actions[:, 1:][np.isinf(gaps[rows, others])] = UNLABELLED
    return actions


def improved(logits: np.ndarray, returns: np.ndarray, tried: np.ndarray) -> np.ndarray:
    """The policy over the `tried` actions of each row, tilted toward their better returns.

    Returns count in units of their usual spread, so that the rewards' scale does not matter.
    """
    means = returns.sum(1, keepdims=True) / np.maximum(1, tried.sum(1, keepdims=True))
    gains = (returns - means) * tried
    spread = np.sqrt((gains**2).sum() / max(1, tried.sum())) + 1e-8
    scores = np.where(tried, logits + _TILT * gains / spread, -1e30)
    odds = np.exp(scores - scores.max(1, keepdims=True)) * tried
    return (odds / (odds.sum(1, keepdims=True) + 1e-30)).astype(np.float32)
