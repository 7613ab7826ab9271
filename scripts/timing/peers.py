"""Other suites' envs, each under random actions that are drawn before the clock starts."""

# The peers come with the `bench` extra, which the type checker's environment may lack.
# pyright: reportMissingImports=false

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from .trials import Trial

ENVPOOL = "EnvPool DoorKey-8x8"
CARTPOLE = "CartPole-v1"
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


def _envpool() -> Trial:
    import envpool

    pool = envpool.make(_DOOR_KEY, env_type="gymnasium", num_envs=256, num_threads=1, seed=0)
    pool.reset()
    actions = _draws(7, 64, 256)

    def play() -> int:
        for row in actions:
            pool.step(row)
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

    return Trial(play)


PEERS: dict[str, Callable[[], Trial]] = {
    ENVPOOL: _envpool,
    CARTPOLE: _cartpole,
    MAGENT: _magent,
    MINIGRID: _minigrid,
}
