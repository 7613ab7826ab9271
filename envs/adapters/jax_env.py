"""`make_jax`: a game as pure functions, with gymnax's interface."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any, Unpack

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.buffer_callback import buffer_callback

from ...core.arguments import whole_number
from ...core.engine.copies import hidden_seat
from ...core.errors import InputError, import_part
from ..seating.opponents import OpponentsSource
from .arguments import EnvArguments, read_game
from .base import TEAM_SCORE, Info
from .spaces import observation_space
from .state_arrays import Observed, StateArrays, Stepped
from .state_kernels import Flag

NO_LIMIT = (1 << 31) - 1  # JAX's integers have 32 bits

_Shape = jax.ShapeDtypeStruct
_WHOLE = "broadcast_all"  # under `vmap`, every array of a callback has all the mapped axes


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class EnvParams:
    """What may change between calls. The rules are fixed when the env is made."""

    max_steps_in_episode: Any = NO_LIMIT  # an episode is truncated here, with no score

    def replace(self, **changes: Any) -> "EnvParams":
        return dataclasses.replace(self, **changes)


def make_jax(
    game: str,
    *,
    role: str | None = None,
    seat: str | int | None = None,
    opponents: OpponentsSource = None,
    max_episode_steps: int | None = None,
    threads: int = 1,
    **arguments: Unpack[EnvArguments],
) -> tuple["JaxEnv", EnvParams]:
    """An env and its parameters, as `gymnax.make` gives them. The games run on the CPU.

    Args:
        game: A game's name or env id.
        role: In a game of several seats, the agent takes the first seat of this role.
        seat: Or it takes this seat. With `all` it takes every seat, and arrays have a seat axis.
        opponents: Who plays the other seats: `random`, a style of the bot, or a list of them.
        max_episode_steps: Sets `max_steps_in_episode` in the parameters.
        threads: How many threads share a vmapped step.
        arguments: As for `gymnasium.make`. See `EnvArguments`.
    """
    game, given = read_game(game, arguments)
    if given.get("render_mode") is not None:
        raise InputError("A JAX env does not render. For pictures, pass observation='pixels'.")
    if not given.get("fixed_info", True):
        raise InputError("In JAX every info has the same keys, so fixed_info cannot be False.")
    limit = NO_LIMIT if max_episode_steps is None else max_episode_steps
    params = EnvParams(whole_number("max_episode_steps", limit, 1, NO_LIMIT))
    return JaxEnv(StateArrays(game, role, seat, opponents, threads, **given), params), params


class JaxEnv:
    """Pure functions of a state, which is a uint8 array. Under `vmap`, each is still one call.

    A state holds its game's rolls, so the same state and action always give the same step.
    """

    def __init__(self, games: StateArrays, default_params: EnvParams) -> None:
        self._games, self.default_params = games, default_params
        engine = games.engine
        self.name, self.layout = engine.setup.game.name, games.layout
        self.seats, self.choices = engine.setup.plan.seats, engine.setup.plan.choices
        self.num_actions = sum(self.choices)  # the width of a mask
        observations, masks = (shape[1:] for shape in engine.shapes)
        self._seat_axis = masks[:-1]
        self._observed = Observed(
            _Shape((games.state_size,), np.uint8),
            _Shape(observations, games.kind.array_dtype),
            _Shape(masks, np.int8),
        )

    @partial(jax.jit, static_argnums=0)
    def reset(self, key: jax.Array, params: EnvParams | None = None) -> tuple[Any, jax.Array]:
        """A new game's observation and state. `jax.random.key(n)` gives the game of the seed n."""
        blank = jnp.zeros_like(self._observed.states)
        out = _call(self._games.reset, self._observed, blank, _seed_of(key))
        return self._present(out.observations, out.masks), out.states

    reset_env = reset

    @partial(jax.jit, static_argnums=0)
    def step(
        self, key: jax.Array, state: jax.Array, action: Any, params: EnvParams | None = None
    ) -> tuple[Any, jax.Array, jax.Array, jax.Array, jax.Array, Info]:
        """Returns the observation, the state, the reward, terminated, truncated and the info.

        A game that ends is replaced at once by the game of `reset(key)`. Its last observation is
        then in `info["final_observation"]`.
        """
        limit = (params or self.default_params).max_steps_in_episode
        out, info = self._step(key, state, action, limit, restarts=True)
        observation, reward = self._present(out.observations, out.masks), out.numbers[..., 0]
        ended = out.flags[..., Flag.ENDED].ravel()[0] != 0
        info["final_observation"] = jax.tree.map(
            partial(jnp.where, ended),
            self._present(out.final_observations, out.final_masks),
            observation,
        )
        if self._seat_axis:
            info |= {"alive": info["alive"] | ended, "ended": ended}
        return observation, out.states, reward, info["terminated"], info["truncated"], info

    @partial(jax.jit, static_argnums=0)
    def step_env(
        self, key: jax.Array, state: jax.Array, action: Any, params: EnvParams | None = None
    ) -> tuple[Any, jax.Array, jax.Array, jax.Array, Info]:
        """`step` with no restart and no limit of steps, as a search needs it.

        Returns the observation, the state, the reward, whether the seat has ended, and the info.
        A game that has ended stays as it is, with rewards of 0. No game starts, so `key` is unused.
        """
        out, info = self._step(key, state, action, NO_LIMIT, restarts=False)
        observation = self._present(out.observations, out.masks)
        done = out.flags[..., Flag.PLAYING] == 0
        return observation, out.states, out.numbers[..., 0], done, info

    @partial(jax.jit, static_argnums=0)
    def get_obs(self, state: jax.Array, params: EnvParams | None = None) -> Any:
        out = _call(self._games.observe, self._observed, self._checked(state))
        return self._present(out.observations, out.masks)

    @partial(jax.jit, static_argnums=0)
    def action_mask(self, state: jax.Array) -> jax.Array:
        """Which actions are legal: int8, with the heads end to end. A step's info has it too."""
        return _call(self._games.observe, self._observed, self._checked(state)).masks

    @partial(jax.jit, static_argnames=("self", "seat"))
    def redraw(self, key: jax.Array, state: jax.Array, seat: str | None = None) -> jax.Array:
        """A state that looks the same to the seat, with new rolls and new hidden things.

        Search from this, and not from the true state. With `seat="all"`, name the seat here.
        """
        if seat is None and self._seat_axis and self.seats[1:]:
            raise InputError(f"This env has several seats, so say whose: seat={self.seats[0]!r}.")
        hidden_from = hidden_seat(self._games.engine, 0, seat or True)
        redraw = partial(self._games.redraw, seat=hidden_from)
        return _call(redraw, self._observed.states, self._checked(state), _seed_of(key))

    def observation_space(self, params: EnvParams | None = None) -> Any:
        space = observation_space(self._games.engine.setup, self._games.kind)
        return _gymnax_spaces().observations(space, self._seat_axis)

    def action_space(self, params: EnvParams | None = None) -> Any:
        """`Discrete`, inside a `Tuple` for the heads and another for a seat axis."""
        return _gymnax_spaces().actions(self.choices, self._seat_axis)

    def _step(
        self, key: jax.Array, state: jax.Array, action: Any, limit: Any, restarts: bool
    ) -> tuple[Stepped, Info]:
        games, action = self._games, jnp.asarray(action)
        shape = (*self._seat_axis, *((len(self.choices),) if self.choices[1:] else ()))
        if action.shape != shape or not jnp.issubdtype(action.dtype, jnp.integer):
            raise InputError(
                f"An action must be whole numbers of the shape {shape}, not {action.dtype} of the "
                f"shape {action.shape}. For many games, use jax.vmap."
            )
        given = action.astype(np.int32), _seed_of(key), jnp.int32(limit).reshape(())
        shapes = Stepped(
            *self._observed,
            final_observations=self._observed.observations,
            final_masks=self._observed.masks if games.kind.is_dict else None,
            flags=_Shape((*self._seat_axis, len(Flag)), np.int32),
            numbers=_Shape((*self._seat_axis, 2 + len(games.reported)), np.float32),
        )
        out = _call(partial(games.step, restarts=restarts), shapes, self._checked(state), *given)
        return out, self._info(out)

    def _info(self, out: Stepped) -> Info:
        games, flags = self._games, jnp.moveaxis(out.flags, -1, 0)
        own, *report = jnp.where(flags[Flag.REPORTS], jnp.moveaxis(out.numbers, -1, 0)[1:], 0)
        info: Info = dict(zip(games.reported, report, strict=True))
        if games.has_team_score:
            info |= {"score": own, TEAM_SCORE: info["score"]}
        if (pool := games.engine.pool).draws and pool.seed_count <= NO_LIMIT:
            info["level_index"] = flags[Flag.LEVEL].ravel()[0]
        if self._seat_axis:
            info["alive"] = flags[Flag.PLAYING] != 0
        return info | {
            "action_mask": out.masks,
            "illegal_action": flags[Flag.ILLEGAL] != 0,
            "terminated": flags[Flag.TERMINATED] != 0,
            "truncated": flags[Flag.TRUNCATED] != 0,
        }

    def _present(self, observations: Any, masks: Any) -> Any:
        return self._games.kind.present(self.layout, observations, masks)

    def _checked(self, state: Any) -> jax.Array:
        shape = self._observed.states.shape
        if not isinstance(state, jax.Array) or (state.shape, state.dtype) != (shape, np.uint8):
            found = jax.tree.map(lambda it: f"{it.dtype} of the shape {it.shape}", state)
            raise InputError(
                f"A state of this env is uint8 of the shape {shape}, not {found!s:.80}. "
                "For many games, use jax.vmap."
            )
        return state


def _gymnax_spaces() -> Any:
    """gymnax is slow to import, and only its spaces are needed."""
    return import_part("envs.adapters.jax_spaces")


def _seed_of(key: jax.Array) -> jax.Array:
    """A game's seed, as two halves of 32 bits."""
    words = jax.random.key_data(key)
    if words.ndim != 1:
        raise InputError(f"Give one key, not {words.shape[:-1]}. For many games, use jax.vmap.")
    return words[-2:]


def _call(write: Callable[..., None], shapes: Any, state: jax.Array, *more: jax.Array) -> Any:
    """Calls `write(out, *more)` with NumPy arrays, once for a whole `vmap`.

    `out` has the form of `shapes`. Its first array arrives with `state` in it.
    """
    leaves, form = jax.tree.flatten(shapes)

    def in_place(context: Any, out: list[Any], state: Any, *more: Any) -> None:
        arrays = [np.asarray(it) for it in out]
        if arrays[0].size:  # the copies are small, and a kernel takes only arrays that it may write
            write(form.unflatten(arrays), *(np.asarray(it).copy() for it in more))

    def on_copies(state: jax.Array, *more: jax.Array) -> list[np.ndarray]:
        others = (np.empty(state.shape[:-1] + it.shape, it.dtype) for it in leaves[1:])
        out = [np.asarray(state).copy(), *others]
        in_place(None, out, state, *more)
        return out

    if jax.default_backend() == "cpu":
        call = buffer_callback(in_place, leaves, vmap_method=_WHOLE, input_output_aliases={0: 0})
    else:  # the kernels cannot reach an accelerator's memory
        call = partial(jax.pure_callback, on_copies, leaves, vmap_method=_WHOLE)
    return form.unflatten(call(state, *more))
