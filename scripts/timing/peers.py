"""Other suites' envs, each under random actions that are drawn before the clock starts."""

# The peers come with the `bench` extra, which the type checker's environment may lack.
# pyright: reportMissingImports=false

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from .trials import Trial

ENVPOOL = "EnvPool DoorKey-8x8"
CARTPOLE = "CartPole-v1"
PROCGEN = "EnvPool Procgen CoinrunEasy"
PGX = "Pgx MinAtar Breakout"
MAGENT = "MAgent2 battle"
MINIGRID = "minigrid DoorKey-8x8"

_DOOR_KEY = "MiniGrid-DoorKey-8x8-v0"


def single_trial(env: gymnasium.Env[Any, Any], actions: list[Any]) -> Trial:
    """The loop for every single env, ours too."""

    def play() -> int:
        step = env.step
        for action in actions:
            _, _, terminated, truncated, _ = step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return Trial(play, lambda: env.reset(seed=0))


def _draws(choices: int, *shape: int) -> np.ndarray:
    return np.random.default_rng(0).integers(choices, size=shape, dtype=np.int32)


def _cartpole() -> Trial:
    return single_trial(gymnasium.make(CARTPOLE), _draws(2, 5000).tolist())


def _minigrid() -> Trial:
    import minigrid  # noqa: F401  (registers its envs)

    return single_trial(gymnasium.make(_DOOR_KEY), _draws(7, 640).tolist())


def _envpool(env_id: str, steps: int) -> Trial:
    import envpool

    pool = envpool.make(env_id, env_type="gymnasium", num_envs=256, num_threads=1, seed=0)
    pool.reset()
    actions = _draws(pool.action_space.n, steps, 256)

    def play() -> int:
        for row in actions:
            pool.step(row)
        return actions.size

    return Trial(play)


def _pgx() -> Trial:
    """Compiled by JAX for one thread of the CPU, with its own way to restart games."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    os.environ.setdefault("NPROC", "1")  # XLA sizes its thread pools by this
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, actions = pgx.make("minatar-breakout"), _draws(3, 64, 1024)
    keys = jax.random.split(jax.random.key(0), actions.shape)
    moves = list(zip(jax.numpy.asarray(actions), keys, strict=True))
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    first = step(jax.jit(jax.vmap(env.init))(keys[0]), *moves[0])  # compiles both

    def play() -> int:
        state = first
        for move in moves:
            state = step(state, *move)
        jax.block_until_ready(state)
        return actions.size

    return Trial(play)


def _magent() -> Trial:
    from magent2.environments import battle_v4

    env: Any = battle_v4.parallel_env()
    env.reset(seed=0)
    rows = _draws(21, 100, len(env.agents)).tolist()
    moves = [dict(zip(env.agents, row, strict=True)) for row in rows]

    def play() -> int:
        living = 0
        for move in moves:
            living += len(env.agents)
            env.step(move)
            if not env.agents:
                env.reset()
        return living

    return Trial(play, lambda: env.reset(seed=0))


PEERS: dict[str, Callable[[], Trial]] = {
    ENVPOOL: partial(_envpool, _DOOR_KEY, 64),
    PROCGEN: partial(_envpool, "CoinrunEasy-v0", 8),
    PGX: _pgx,
    CARTPOLE: _cartpole,
    MAGENT: _magent,
    MINIGRID: _minigrid,
}
