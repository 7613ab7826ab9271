"""Tree search with mctx, guided by a network from jax_ppo.py, on the dungeon.

The true state holds the unexplored rooms and the coming rolls. So the search never steps it. Each
tree starts from `env.redraw`, a world that only looks the same to the player.

pip install ".[jax]" optax mctx
python examples/jax_search.py [STEPS OF TRAINING] [EPISODES]
"""

import sys
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import mctx
from jax_ppo import GAME, forward, train

import playfield

WORLDS, SIMULATIONS = 8, 8  # for each move: so many trees, each of so many steps

env, params = playfield.make_jax(GAME, split="test", observation="masked")


def assess(network: Any, seen: Any) -> tuple[jax.Array, jax.Array]:
    return forward(network, seen["observation"], seen["action_mask"])


def prior(network: Any, key: jax.Array, state: jax.Array) -> jax.Array:
    return assess(network, env.get_obs(state))[0].argmax()


def expand(network: Any, key: jax.Array, actions: jax.Array, states: jax.Array) -> Any:
    keys = jax.random.split(key, len(states))
    seen, states, rewards, done, _ = jax.vmap(env.step_env)(keys, states, actions)
    logs, values = assess(network, seen)
    found = mctx.RecurrentFnOutput(
        reward=rewards, discount=1.0 - done, prior_logits=logs, value=values * ~done
    )
    return found, states


def search(network: Any, key: jax.Array, state: jax.Array) -> jax.Array:
    keys = jax.random.split(key, WORLDS + 1)
    worlds = jax.vmap(env.redraw, (0, None))(keys[1:], state)
    seen = jax.vmap(env.get_obs)(worlds)
    logs, values = assess(network, seen)
    root = mctx.RootFnOutput(prior_logits=logs, value=values, embedding=worlds)
    found = mctx.gumbel_muzero_policy(
        network,
        keys[0],
        root,
        expand,
        SIMULATIONS,
        invalid_actions=1 - seen["action_mask"],
        qtransform=partial(
            mctx.qtransform_completed_by_mix_value, rescale_values=False, value_scale=1.0
        ),
        gumbel_scale=0.0,
    )
    # The log of a weight is the prior's logit plus the value found. We take its mean over worlds.
    return jnp.log(found.action_weights + 1e-30).mean(0).argmax()


def play(choose: Any, network: Any, key: jax.Array) -> jax.Array:
    """The score of the game of `key`."""

    def move(carry: Any) -> Any:
        key, state, *_ = carry
        key, own = jax.random.split(key)
        _, state, _, done, info = env.step_env(key, state, choose(network, own, state), params)
        return key, state, done, info["score"]

    game_key, key = jax.random.split(key)
    start = key, env.reset(game_key, params)[1], False, 0.0
    return jax.lax.while_loop(lambda carry: ~carry[2], move, start)[3]


def in_words(scores: jax.Array) -> str:
    return f"{scores.mean():.3f} ± {1.96 * scores.std(ddof=1) / len(scores) ** 0.5:.3f}"


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    episodes = int(sys.argv[2]) if sys.argv[2:] else 1000
    network, _ = jax.jit(train, static_argnums=1)(jax.random.key(0), steps)
    keys = jax.random.split(jax.random.key(1), episodes)
    alone, searching = (
        jax.lax.map(partial(play, choose, network), keys, batch_size=50)
        for choose in (prior, search)
    )
    print(f"prior: score {in_words(alone)}")
    print(f"search: score {in_words(searching)}")
    print(f"gain on the same games: {in_words(searching - alone)}")
