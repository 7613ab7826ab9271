"""The trial of `make_jax`."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ...envs.adapters.jax_env import make_jax
from .games import Subject, recorded_size
from .trials import Trial

_STEPS = 64  # in one `scan`
_WARM_UPS = 8  # scans, after which the games are at all stages


def jax_trial(subject: Subject, envs: int) -> Trial:
    """A `scan` of vmapped steps. As in the vector env, they are copies of recorded random play."""
    env, _ = make_jax(subject.entry.env_id, **subject.options)
    step, size = jax.vmap(env.step), recorded_size(envs)

    def at_random(states: jax.Array, keys: jax.Array) -> tuple[jax.Array, jax.Array]:
        logits = jnp.log(jax.vmap(env.action_mask)(states))
        logits += jax.random.gumbel(keys[0], logits.shape)
        heads = [it.argmax(1) for it in jnp.split(logits, np.cumsum(env.choices)[:-1], 1)]
        actions = jnp.stack(heads, 1) if heads[1:] else heads[0]
        return step(keys, states, actions)[1], actions

    @partial(jax.jit, donate_argnums=0)
    def replay(states: jax.Array, keys: jax.Array, actions: jax.Array) -> Any:
        def one_step(states: jax.Array, given: Any) -> Any:
            _, states, *outcome, _ = step(given[0], states, given[1])
            return states, outcome

        return jax.lax.scan(one_step, states, (keys, actions))

    keys = jax.random.split(jax.random.key(0), (_WARM_UPS + 1, _STEPS, size))
    start = jax.vmap(env.reset)(keys[-1, 0])[1]
    for each in keys[:-1]:
        start, _ = jax.lax.scan(at_random, start, each)
    recording = keys[-1], jax.lax.scan(at_random, start, keys[-1])[1]
    given, fresh = [jnp.concatenate([it] * (envs // size), 1) for it in recording], []

    def play() -> int:
        jax.block_until_ready(replay(fresh.pop(), *given))
        return envs * _STEPS

    trial = Trial(
        play, lambda: fresh.append(jnp.tile(start, (envs // size, 1)).block_until_ready())
    )
    trial.rewind()
    trial.play()  # compiles
    return trial
