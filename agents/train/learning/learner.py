"""One network that learns to play one role, by imitation and then by PPO."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from ....core.engine.engine import Engine
from ....core.errors import InputError
from ...lookup import self_search
from ...networks.ops import Weights
from ...networks.policy import TrainedPolicy
from ...networks.sampling import check_finite
from ...networks.tensor_files import prefixed, read_counts, under
from ...networks.weights import checked_weights, network_for
from ..recipes import RoleRecipe
from ..run import Run
from ..workers.group import WorkerGroup
from .collector import Collector
from .critic import StateCritic
from .curriculum import LevelReplay, varied_levels
from .league import League, SelfPlayPool
from .lookahead import Lookahead
from .losses import imitation_loss, ppo_loss, search_loss
from .model import Model
from .optimizer import Optimizer
from .rollouts import RewardScale, Rollout
from .symmetry import symmetry_of
from .teachers import Teacher

MAX_BYTES = 8 << 30  # of the rollouts that one machine holds

_STANDARDISING_SAMPLE = 512
_LEAST_ADAPTATION = 0.02  # of the standardisation to each rollout, fading with the learning rate
_LAST_TEACHING = 0.1  # the share of `imitation.weight` that is left at the end
_LABELLED_IN_PPO = 4  # one step in so many. A bot's label can cost as much as the rest of a step


class Update(NamedTuple):
    """What one update gives to the curve and the log."""

    endings: np.ndarray  # a row of score and total reward for each episode that ended
    figures: dict[str, float]


def check_rollout(table: str, observations: int, width: int) -> None:
    """`width` is the bytes of one observation. `table` has the keys that set their number."""
    if observations * width > MAX_BYTES:
        raise InputError(
            f"Rollouts of {observations:,} observations are past the limit of {MAX_BYTES >> 30} "
            f"GiB. Lower {table}.envs or {table}.horizon."
        )


class Learner:
    """Give it a `league`, restore it if the run is resumed, and then `start` it."""

    league: League

    def __init__(
        self, run: Run, role: str, recipe: RoleRecipe, number: int, module: Any = None
    ) -> None:
        """`number` sets its random draws apart from those of the run's other learners."""
        self.run, self.role, self.recipe, self._number = run, role, recipe, number
        self.steps = self.updates = 0
        network = network_for(run.setup, run.kind, recipe.network, module)
        critic = StateCritic(run.setup, network) if recipe.ppo.critic == "state" else None
        symmetry = symmetry_of(network) if recipe.ppo.symmetric else None
        self.model = Model(network, critic, np.random.default_rng([run.seed, number]), symmetry)
        self.model.add_prior(recipe.ppo.prior_logits(network.choices))
        self._optimizer, self._scale = Optimizer(self.model, recipe.ppo), RewardScale()
        self.policy = TrainedPolicy(network, self._weights_for_play(), run.kind)
        self.selves = SelfPlayPool(self.policy, recipe.opponents)
        self._curriculum = (
            LevelReplay(recipe.curriculum) if recipe.curriculum.kind != "none" else None
        )
        self._teacher, self._teaching = self._find_teacher(), 0.0
        # A search is too slow to label PPO's steps too.
        if isinstance(self._teacher, Teacher) and not self._teacher.must_play:
            self._teaching = recipe.imitation.weight
        self._levels = varied_levels(run.setup, recipe.variety)
        self._labelled: deque[Rollout] = deque(maxlen=recipe.imitation.rollouts)

    def _find_teacher(self) -> Teacher | Lookahead | None:
        setup, imitation = self.run.setup, self.recipe.imitation
        if not imitation.steps:
            return None
        name = imitation.teacher or setup.game.best_bot
        if not (candidates := self_search(name, setup.game)):
            return Teacher(name, setup, self.role)
        return Lookahead(
            self.model, self._scale, candidates, imitation.depth, self.recipe.ppo.gamma
        )

    def check_size(self, workers: int, machines: int) -> None:
        """Raises unless these games can be shared between so many workers, and fit in memory."""
        ppo, imitation, network = self.recipe.ppo, self.recipe.imitation, self.model.network
        width = network.input_size * network.input_dtype.itemsize
        width += 4 * self.model.critic.input_size if self.model.critic else 0
        phases = {"ppo": (ppo.envs, ppo.horizon)}
        if imitation.steps:
            kept = (imitation.horizon or ppo.horizon) * imitation.rollouts
            phases["imitation"] = imitation.envs or ppo.envs, kept
        for table, (envs, steps) in phases.items():
            if envs < workers:
                raise InputError(
                    f"{workers} workers need {table}.envs of at least that, not {envs}."
                )
            check_rollout(table, envs * steps * self.league.most_own_seats // machines, width)

    def start(self, group: WorkerGroup, device: torch.device, threads: int) -> None:
        """Starts new games. Their seeds come from the steps so far too, so none repeats."""
        run, ppo, self._group = self.run, self.recipe.ppo, group
        optimizer = self._optimizer.to_tensors()
        self.model.move_to(device)
        self._optimizer = Optimizer(self.model, ppo)
        self._optimizer.restore(optimizer, "The optimizer")
        self._rng = np.random.default_rng([run.seed, self._number, self.steps, group.rank + 1])
        self._threads = threads
        self.collector = self._new_collector()

    @property
    def _envs(self) -> int:
        """How many games this worker should be playing now."""
        total = self.recipe.ppo.envs
        if self._imitation_left:
            total = self.recipe.imitation.envs or total
        return len(range(self._group.rank, total, self._group.size))

    def _new_collector(self) -> Collector:
        engine = Engine(self._levels, self._envs, self._threads, kind=self.run.kind)
        parts = self.model, self.league, self._curriculum, self.recipe.ppo, self._rng
        return Collector(engine, *parts)

    def update(self, remaining: float) -> Update:
        """Gathers a rollout and learns from it, with this share of the budget left."""
        rollout, endings = self.gather()
        shares = self._group.gather((len(rollout), endings, self.league.take_results()))
        samples, all_endings, results = zip(*shares, strict=True)
        figures = (
            self._imitate(rollout) if self._imitation_left else self._improve(rollout, remaining)
        )
        self.steps, self.updates = self.steps + sum(samples), self.updates + 1
        self.league.add_results(np.sum(results, 0))
        self._standardise(rollout, max(1 / self.updates, _LEAST_ADAPTATION * remaining))
        self.policy.weights = self._weights_for_play()
        constants = self.model.slots.constants
        check_finite(*(it for name, it in self.policy.weights.items() if name not in constants))
        figures["explained_variance"] = rollout.explained_variance
        return Update(np.concatenate(all_endings), figures)

    def _imitate(self, rollout: Rollout) -> dict[str, float]:
        imitation, is_search = self.recipe.imitation, isinstance(self._teacher, Lookahead)
        loss = partial(search_loss if is_search else imitation_loss, recipe=self.recipe.ppo)
        self._labelled.append(replace(rollout, features=rollout.features.map(torch.clone)))
        rate = imitation.learning_rate * self._imitation_left
        return self._learn([*self._labelled] * imitation.epochs, loss, imitation.batch, rate)

    def _improve(self, rollout: Rollout, remaining: float) -> dict[str, float]:
        """By PPO."""
        ppo = self.recipe.ppo
        self._labelled.clear()
        if (last := ppo.final_entropy) is not None:
            ppo = ppo.model_copy(update={"entropy": last + (ppo.entropy - last) * remaining})
        teaching = self._teaching * _LAST_TEACHING ** (1 - remaining)
        loss, rate = partial(ppo_loss, recipe=ppo, teaching=teaching), ppo.learning_rate * remaining
        return self._learn([rollout] * ppo.epochs, loss, ppo.batch, rate)

    def gather(self) -> tuple[Rollout, np.ndarray]:
        if self.collector.engine.count != self._envs:  # imitation has ended
            self.collector = self._new_collector()
        imitation, teacher = self.recipe.imitation, self._teacher
        horizon, led, every = self.recipe.ppo.horizon, 0.0, 1
        if self._imitation_left:
            horizon = imitation.horizon or horizon
            if isinstance(teacher, Teacher):
                # DAgger: the teacher labels every step, and plays fewer and fewer of them.
                led = 1.0 if teacher.must_play else 2 * self._imitation_left - 1
        elif not self._teaching:
            teacher = None
        elif isinstance(teacher, Teacher) and teacher.is_bot:
            every = _LABELLED_IN_PPO
        with np.errstate(all="ignore"):  # the collector checks what the network gives
            return self.collector.gather(horizon, self._scale, self._group, teacher, led, every)

    @property
    def _imitation_left(self) -> float:
        """The share of the imitation steps that is still to come."""
        steps = self.recipe.imitation.steps
        return max(0, steps - self.steps) / max(1, steps)

    def _learn(
        self, rollouts: Iterable[Rollout], loss_of: Callable[..., Any], size: int, rate: float
    ) -> dict[str, float]:
        """One pass over each of `rollouts`, in batches of about `size` samples over all workers."""
        figures = defaultdict(list)
        for rollout in rollouts:
            # Every worker must take the same number of steps.
            sizes = self._group.gather((len(rollout), rollout.most_batches))
            samples, most = zip(*sizes, strict=True)
            count = min(max(1, round(sum(samples) / size)), *most)
            for batch in rollout.batches(count, self._rng):
                loss, found = loss_of(self.model, batch)
                self._optimizer.step(loss, rate, self._group)
                for name, figure in found.items():
                    figures[name].append(figure.detach())
        means = {name: torch.stack(it).mean().item() for name, it in figures.items()}
        return means | {"learning_rate": rate}

    def _standardise(self, rollout: Rollout, share: float) -> None:
        model, sample = self.model, self._rng.integers(len(rollout), size=_STANDARDISING_SAMPLE)
        model.adapt(rollout.features.take(model.ops, sample), share)
        fixed = [
            model.tensors[name]
            for name, slot in model.slots.items()
            if not slot.learned and slot.constant is None
        ]
        if fixed and self._group.size > 1:
            flat = torch.nn.utils.parameters_to_vector(fixed)
            self._group.average(flat)
            torch.nn.utils.vector_to_parameters(flat, fixed)

    def _weights_for_play(self) -> Weights:
        arrays = self.model.arrays()
        return Weights({name: arrays[name] for name in self.model.network.slots})

    def to_tensors(self) -> dict[str, np.ndarray]:
        """All that `restore` needs. The games in progress are not kept."""
        scale = self._scale
        counts = [self.steps, self.updates, scale.mean, scale.variance, scale.count]
        tensors = {"counts": np.array(counts, np.float64), "win_rates": self.league.win_rates}
        if self._curriculum:
            tensors |= prefixed("curriculum", self._curriculum.to_tensors())
        tensors |= prefixed("network", self.model.arrays())
        return tensors | self._optimizer.to_tensors() | self.selves.to_tensors()

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        self.model.load(checked_weights(under("network", tensors), self.model.slots, source))
        steps, updates, mean, variance, count = read_counts(tensors, "counts", 5, source)
        if min(steps, updates, variance, count) < 0:
            raise InputError(f"{source} is damaged: it has a negative count.")
        self.steps, self.updates = int(steps), int(updates)
        self._scale.mean, self._scale.variance, self._scale.count = mean, variance, count
        self.policy.weights = self._weights_for_play()
        self._optimizer.restore(tensors, source)
        self.selves.restore(tensors, source)
        self.league.restore(tensors.get("win_rates", np.empty(0)), source)
        if self._curriculum:
            self._curriculum.restore(under("curriculum", tensors), source)
