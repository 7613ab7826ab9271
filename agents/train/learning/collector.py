"""Plays a learner's games, and turns them into rollouts."""

from typing import NamedTuple

import numpy as np

from ....core.engine.engine import Engine
from ....core.engine.passes import NOTHING
from ...networks.ops import Weights
from ...networks.sampling import draw
from ..recipes import PpoRecipe
from ..workers.group import WorkerGroup
from .curriculum import LevelReplay
from .feature_store import FeatureStore
from .league import League
from .lookahead import Lookahead
from .model import Look, Model
from .rollouts import Labels, RewardScale, Rollout, estimate_advantages
from .teachers import Teacher


class _Step(NamedTuple):
    """One step of the learner's seats, with a row for each."""

    slots: np.ndarray
    seeds: np.ndarray
    masks: np.ndarray
    actions: np.ndarray  # that the network drew
    labelled: np.ndarray  # these two are the fields of `Labels`
    shares: np.ndarray
    log_probabilities: np.ndarray
    values: np.ndarray
    rewards: np.ndarray
    discounted: np.ndarray  # the return so far, by whose deviation rewards are scaled
    continues: np.ndarray
    bootstrap_values: np.ndarray  # of an episode that was truncated, and otherwise 0


class Collector:
    """One worker's games. Arrays of a slot have a row for each seat of each env, env by env."""

    def __init__(
        self,
        engine: Engine,
        model: Model,
        league: League,
        curriculum: LevelReplay | None,
        recipe: PpoRecipe,
        rng: np.random.Generator,
    ) -> None:
        self.engine, self._model, self._league, self._curriculum = engine, model, league, curriculum
        self._recipe, self._rng = recipe, rng
        self.seating = league.seat(engine)
        slots, width = engine.playing.size, model.network.memory_size
        self._memories = np.zeros((slots, width), np.float32) if width else None
        self._notes = np.zeros((slots, model.network.notes_size), np.int8)
        self._discounted, self._returns = np.zeros(slots, np.float32), np.zeros(slots)
        self._features = FeatureStore()
        self._endings: list[np.ndarray] = []
        # By env: the steps until its first episode is cut off. Later ones are never cut.
        self._cut_in = np.linspace(0, recipe.stagger, engine.count).round()
        self._start(np.ones(engine.count, bool))
        engine.choose()  # compiles the bots before any clock is started
        self._look(model.for_acting(), self._playing())

    def gather(
        self,
        horizon: int,
        scale: RewardScale,
        group: WorkerGroup,
        teacher: Teacher | Lookahead | None,
        led: float,
        every: int = 1,
    ) -> tuple[Rollout, np.ndarray]:
        """Plays `horizon` steps. A `teacher` labels one in `every`, and plays the share `led`.

        Returns the rollout, and a row of score and total reward for each episode that ended. The
        next call writes over the rollout's features.
        """
        weights, ops = self._model.for_acting(), self._model.ops
        memories = None if self._memories is None else self._memories.copy()
        self._endings = [np.empty((0, 2))]
        played = [self._step(weights, teacher, led, not it % every) for it in range(horizon)]
        steps = _Step(*map(np.concatenate, zip(*played, strict=True)))
        rollout = Rollout(
            ops,
            self._features.take(),
            np.arange(horizon).repeat([len(it.slots) for it in played]),
            steps.slots,
            steps.masks,
            steps.actions,
            Labels(steps.labelled, steps.shares),
            steps.log_probabilities,
            steps.values,
            self._advantages(weights, steps, scale, group),
            steps.continues,
            memories,
        )
        if self._curriculum:
            self._curriculum.record(steps.seeds, rollout.advantages, self.engine.episodes["seed"])
        return rollout, np.concatenate(self._endings)

    def _advantages(
        self, weights: Weights, steps: _Step, scale: RewardScale, group: WorkerGroup
    ) -> np.ndarray:
        gamma, returns = self._recipe.gamma, steps.discounted.astype(np.float64)
        for moments in group.gather((returns.mean(), returns.var(), len(returns))):
            scale.add(*moments)
        last_values, slots = np.zeros(len(self._returns), np.float32), self._playing()
        last_values[slots] = self._look(weights, slots).values
        rewards = scale(steps.rewards) + gamma * steps.bootstrap_values
        given = steps.slots, rewards, steps.values, steps.continues, last_values
        return estimate_advantages(*given, gamma, self._recipe.gae_lambda)

    def _step(
        self, weights: Weights, teacher: Teacher | Lookahead | None, led: float, asks: bool
    ) -> _Step:
        engine, slots, choices = self.engine, self._playing(), self._model.network.choices
        look = self._look(weights, slots)
        envs, seats = look.envs, look.seats
        self._features.add(look.features)
        chances = self._rng.random((len(slots), len(choices)), np.float32)
        actions, log_probabilities = draw(look.logits, look.masks, choices, chances)
        played, labels = actions, Labels.blank(actions, teacher.candidates if teacher else 1)
        if asks and isinstance(teacher, Lookahead):
            labels = teacher.label(weights, engine, look, self._rng)
        elif asks and isinstance(teacher, Teacher):
            taught = labels.actions[:, 0] = teacher.label(engine, envs, seats)
            played = np.where(self._rng.random((len(slots), 1)) < led, taught, actions)
        engine.actions[envs, seats], self._notes[slots] = played, look.notes
        if self._memories is not None:
            self._memories[slots] = look.memories
        seeds = engine.episodes["seed"][envs]
        self.seating.act(engine)
        engine.step_unseen()
        chosen = slots, seeds, look.masks, actions, labels.actions, labels.shares
        return _Step(*chosen, log_probabilities, look.values, *self._outcomes(weights, slots))

    def _outcomes(self, weights: Weights, slots: np.ndarray) -> tuple[np.ndarray, ...]:
        """The last four fields of a `_Step`. It starts new games where the learner is out."""
        engine = self.engine
        rewards, continues = engine.rewards.take(slots), engine.moving().take(slots)
        self._cut_in -= 1
        staggered = continues & (self._cut_in[slots // engine.playing.shape[1]] == 0)
        ended, continues = ~continues, continues & ~staggered
        discounted = self._discounted[slots] * self._recipe.gamma + rewards
        self._discounted[slots] = discounted * continues
        self._returns[slots] += rewards
        bootstrap_values = np.zeros(len(slots), np.float32)
        if not continues.all():
            if (cut := staggered | ended & engine.truncated.take(slots)).any():
                bootstrap_values[cut] = self._look(weights, slots[cut]).values
            self._end(slots[~continues], slots[staggered])
        return rewards, discounted, continues, bootstrap_values

    def _end(self, slots: np.ndarray, staggered: np.ndarray) -> None:
        """These slots move no more. Only those whose game has just ended have a score."""
        engine = self.engine
        ended = np.flatnonzero(self._own & (engine.terminated | engine.truncated))
        scores = engine.reports.reshape(engine.playing.size, -1)[ended, 0]
        self._endings.append(np.column_stack([scores, self._returns[ended]]))
        self._notes[slots] = 0
        if self._memories is not None:
            self._memories[slots] = 0
        finished = np.ones(engine.count, bool)
        finished[self._playing() // engine.playing.shape[1]] = False
        if finished.any():
            self._league.record(self.seating, engine, np.flatnonzero(finished))
        finished[staggered // engine.playing.shape[1]] = True
        if finished.any():
            self._cut_in[finished] = 0
            self._start(finished)

    def _start(self, which: np.ndarray) -> None:
        engine, envs, seeds = self.engine, np.flatnonzero(which), None
        if self._curriculum:
            seeds = np.full(engine.count, None)
            seeds[envs] = self._curriculum.draw(len(envs), self._rng).tolist()
        elif not engine.started:  # later seeds follow from these
            seeds = self._rng.integers(1 << 63, size=engine.count)
        engine.reset(None if seeds is None else seeds.tolist(), which, (NOTHING, NOTHING))
        self.seating.draw(engine)
        self._own = self.seating.seated == 0
        self._returns.reshape(self._own.shape)[envs] = 0

    def _playing(self) -> np.ndarray:
        """The slots in which the learner still moves.

        A dead hero waits for its team's result. Learning from those steps drowns out the rest.
        """
        return np.flatnonzero(self._own & self.engine.moving())

    def _look(self, weights: Weights, slots: np.ndarray) -> Look:
        envs, seats = np.divmod(slots, self.engine.playing.shape[1])
        memories = None if self._memories is None else self._memories[slots]
        # The notes are copied, since a step may be looked at twice.
        return self._model.look(weights, self.engine, envs, seats, memories, self._notes[slots])
