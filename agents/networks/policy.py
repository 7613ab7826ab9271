"""A network that plays. It needs no torch."""

import math
import zlib
from typing import Any

import numpy as np

from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...envs.seating.policy import Assessment, Policy, Request
from .compiled.player import play
from .compiled.program import Program
from .network import Network, Output, VectorNetwork
from .ops import Weights
from .sampling import NotFiniteError, check_finite, draw, probabilities, seeded_chances

_LEAST_TEMPERATURE = 1e-4  # stands for 0: the likeliest action


class TrainedPolicy(Policy):
    """It is always shown the kind of observation that it was trained on."""

    def __init__(
        self,
        network: Network,
        weights: Weights,
        kind: ObservationKind = DEFAULT_KIND,
        source: object = None,
    ) -> None:
        """`source` is the file that errors name."""
        self.network, self.weights, self.observation_kind = network, weights, kind
        self.source, self._spaces = source, ((network.layout.size,), network.choices)
        self._memories: dict[int, np.ndarray] = {}  # by id
        self._notes: dict[int, np.ndarray] = {}

    def __call__(
        self, observations: np.ndarray, masks: np.ndarray, seeds: np.ndarray | None = None
    ) -> np.ndarray:
        """Draws an action for each row: int64 (rows,), or (rows, heads) for several heads.

        Args:
            observations: float32 (rows, size), or uint8 (rows, height, width, 3) for pixels.
            masks: (rows, width), not zero where an action is legal.
            seeds: int64 (rows,), for the draws. By default, a hash of each observation.
        """
        if self.network.has_memory:
            raise InputError(
                "This agent has a memory, so it must know which row is which. "
                "Call its `act(observations, masks, ids, starts)`."
            )
        return self._choose(observations, masks, seeds, None)

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self._choose(observations, masks, None, (ids, starts))

    def act_on(self, request: Request) -> Any:
        observed = request.observe(self.observation_kind)
        return self._choose(*observed, request.seeds, (request.ids, request.starts))

    def act_in_kernel(self, engine: Engine, seated: np.ndarray) -> bool:
        network, kind = self.network, self.observation_kind or DEFAULT_KIND
        spaces = engine.shape_of(kind), engine.setup.plan.choices
        if not network.is_compiled or network.has_memory or spaces != self._spaces:
            return False
        program = self.weights.derived("play", self._record_play)
        if not play(program, engine, kind, seated, network.layout.size):
            raise NotFiniteError(self.source)
        return True

    def warm_up(self, engine: Engine, seat: int) -> None:
        """Compiles all that playing this seat of the first game will call. It remembers nothing."""
        seated, ids = np.zeros_like(engine.playing), np.array([-1])
        seated[0, seat] = True
        if not self.act_in_kernel(engine, seated):
            self.act(*engine.observe_rows([0], [seat], self.observation_kind), ids, ids < 0)
            self.end(ids)

    def _record_play(self) -> Program:
        assert isinstance(self.network, VectorNetwork)
        with np.errstate(all="ignore"):
            recorder, _, (logits, *_) = self.network.record(self.weights)
            return recorder.finish(
                [logits * recorder.array(np.full(logits.width, self._sharpness))]
            )

    @property
    def _sharpness(self) -> np.float32:
        return np.float32(1 / max(self.network.recipe.temperature, _LEAST_TEMPERATURE))

    def end(self, ids: np.ndarray) -> None:
        if self.network.has_memory:
            for finished in ids.tolist():
                self._memories.pop(finished, None)
                self._notes.pop(finished, None)

    def assess(self, observations: Any, masks: np.ndarray) -> Assessment | None:
        """The chances are those of play. The values are in the scaled rewards of training.

        With a memory it gives None, since an observation alone does not decide them.
        """
        if self.network.has_memory:
            return None
        rows, masks = self._checked(observations, masks)
        output = self._run(rows, masks)
        return Assessment(probabilities(output.logits, masks, self.network.choices), output.values)

    def _choose(
        self,
        observations: np.ndarray,
        masks: np.ndarray,
        seeds: np.ndarray | None,
        seats: tuple[np.ndarray, np.ndarray] | None,
    ) -> np.ndarray:
        """`seats` is the rows' ids and starts."""
        (rows, masks), choices = self._checked(observations, masks), self.network.choices
        if seeds is None:
            seeds = np.array([zlib.crc32(row) for row in rows], np.int64)
        if seats and self.network.has_memory:
            output = self._run_on(rows, masks, *seats)
        else:
            output = self._run(rows, masks)
        actions, _ = draw(output.logits, masks, choices, seeded_chances(seeds, len(choices)))
        return actions if len(choices) > 1 else actions[:, 0]

    def _run_on(self, rows: np.ndarray, masks: np.ndarray, ids: Any, starts: Any) -> Output:
        """From the memory of each id, which it then replaces."""
        network, ids = self.network, np.asarray(ids).tolist()
        if len(ids) != len(rows):  # compiled code would read past the end of their memories
            raise InputError(f"There are {len(rows)} observations, but {len(ids)} ids.")
        state = _recalled(self._memories, np.zeros(network.memory_size, np.float32), ids, starts)
        notes = _recalled(self._notes, np.zeros(network.notes_size, np.int8), ids, starts)
        output = self._run(rows, masks, state if network.memory_size else None, notes)
        self._notes.update(zip(ids, notes, strict=True))
        if network.memory_size:
            self._memories.update(zip(ids, output.state, strict=True))
        return output

    def _checked(
        self, observations: np.ndarray, masks: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Compiled code would read past the end of arrays of another shape."""
        rows, network = np.require(observations, self.network.input_dtype, ["C", "W"]), self.network
        if math.prod(rows.shape[1:]) != network.layout.size:
            raise InputError(
                f"{self.source or 'The network'} was trained on {self.observation_kind}, with "
                f"{network.layout.size:,} numbers in each observation, and was given an array of "
                f"shape {rows.shape}."
            )
        legal = np.ascontiguousarray(np.not_equal(masks, 0)).view(np.int8)
        if legal.shape != (wanted := (len(rows), sum(network.choices))):
            raise InputError(f"The masks must have the shape {wanted}, not {legal.shape}.")
        return rows.reshape(len(rows), network.layout.size), legal

    def _run(
        self, rows: np.ndarray, masks: np.ndarray, state: Any = None, notes: Any = None
    ) -> Output:
        """The network's output, with the logits divided by its temperature."""
        with np.errstate(all="ignore"):
            _, output = self.network.act(self.weights, rows, masks, state, notes)
            logits = output.logits * self._sharpness
        check_finite(logits, output.values, source=self.source)
        return output._replace(logits=logits)


def _recalled(kept: dict[int, np.ndarray], blank: np.ndarray, ids: list[int], starts: Any) -> Any:
    rows = np.array([kept.get(it, blank) for it in ids], blank.dtype).reshape(len(ids), len(blank))
    rows[np.asarray(starts, bool)] = 0
    return rows
