"""Masked PPO in JAX, on the dungeon. Playing and learning are one compiled `scan`.

pip install ".[jax]" optax
python examples/jax_ppo.py [STEPS] [SEED]
"""

import sys
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import optax

import playfield

GAME = "treasure-dungeon"
ENVS, ROLLOUT = 512, 16  # an update learns from this many games, and this many steps of each
EPOCHS, MINIBATCHES = 2, 4
LEARNING_RATE, CLIP, ENTROPY = 3e-3, 0.2, 0.005
GAMMA, LAMBDA = 1.0, 0.8  # with a discount, points now would seem worth losing them all later
HIDDEN = (64, 64)


def new_mlp(key: jax.Array, sizes: tuple[int, ...], last_scale: float) -> list[Any]:
    scales = [2**0.5] * len(HIDDEN) + [last_scale]
    keys = jax.random.split(key, len(scales))
    return [
        (jax.nn.initializers.orthogonal(scale)(key, shape), jnp.zeros(shape[1]))
        for key, shape, scale in zip(keys, pairwise(sizes), scales, strict=True)
    ]


def mlp(layers: list[Any], x: jax.Array) -> jax.Array:
    for weights, biases in layers[:-1]:
        x = jax.nn.relu(x @ weights + biases)
    return x @ layers[-1][0] + layers[-1][1]


def forward(network: Any, observations: Any, masks: Any) -> tuple[jax.Array, jax.Array]:
    """The log of each action's chance, and the value."""
    logits = jnp.where(masks, mlp(network["actor"], observations), -1e9)
    return jax.nn.log_softmax(logits), mlp(network["critic"], observations)[..., 0]


def chosen(logs: jax.Array, actions: jax.Array) -> jax.Array:
    return jnp.take_along_axis(logs, actions[..., None], -1)[..., 0]


def loss(network: Any, batch: dict[str, jax.Array]) -> jax.Array:
    logs, values = forward(network, batch["observations"], batch["masks"])
    ratios = jnp.exp(chosen(logs, batch["actions"]) - batch["logs"])
    advantages = jax.nn.standardize(batch["advantages"])
    gain = jnp.minimum(ratios * advantages, ratios.clip(1 - CLIP, 1 + CLIP) * advantages)
    entropy = -(jnp.exp(logs) * logs).sum(-1)
    errors = values - (batch["values"] + batch["advantages"])
    return (-gain - ENTROPY * entropy + 0.5 * errors**2).mean()


def advantages_of(steps: dict[str, jax.Array], last_values: jax.Array) -> jax.Array:
    """GAE. This dungeon never truncates an episode, so nothing follows an ending."""

    def back(carry: Any, step: Any) -> Any:
        advantage, next_value = carry
        later = GAMMA * (next_value + LAMBDA * advantage) * ~step["done"]
        advantage = step["rewards"] + later - step["values"]
        return (advantage, step["values"]), advantage

    return jax.lax.scan(back, (jnp.zeros(ENVS), last_values), steps, reverse=True)[1]


def train(key: jax.Array, steps: int) -> tuple[Any, jax.Array]:
    """The network, and each update's mean score. To train many seeds, `vmap` this over keys."""
    env, params = playfield.make_jax(GAME)
    updates = max(1, steps // (ENVS * ROLLOUT))
    rate = optax.linear_schedule(LEARNING_RATE, 0, updates * EPOCHS * MINIBATCHES)
    optimizer = optax.chain(optax.clip_by_global_norm(0.5), optax.adam(rate))

    def play(network: Any, games: Any, key: jax.Array) -> Any:
        observations, masks, states = games
        keys = jax.random.split(key, ENVS + 1)
        logs, values = forward(network, observations, masks)
        actions = jax.random.categorical(keys[0], logs)
        step = jax.vmap(env.step, (0, 0, 0, None))
        seen, states, rewards, terminated, truncated, info = step(keys[1:], states, actions, params)
        return (seen, info["action_mask"], states), {
            "observations": observations,
            "masks": masks,
            "actions": actions,
            "logs": chosen(logs, actions),
            "values": values,
            "rewards": rewards,
            "done": terminated | truncated,
            "scores": info["score"],  # 0 unless the episode ends here
        }

    def update(carry: Any, key: jax.Array) -> Any:
        learner, games = carry
        play_key, order_key = jax.random.split(key)
        keys = jax.random.split(play_key, ROLLOUT)
        games, data = jax.lax.scan(lambda *it: play(learner[0], *it), games, keys)
        data["advantages"] = advantages_of(data, forward(learner[0], *games[:2])[1])
        data = jax.tree.map(lambda it: it.reshape(-1, *it.shape[2:]), data)

        def learn(learner: Any, rows: jax.Array) -> Any:
            network, moments = learner
            gradients = jax.grad(loss)(network, jax.tree.map(lambda it: it[rows], data))
            changes, moments = optimizer.update(gradients, moments)
            return (optax.apply_updates(network, changes), moments), None

        order = jax.random.permutation(order_key, ENVS * ROLLOUT).reshape(MINIBATCHES, -1)
        learner, _ = jax.lax.scan(learn, learner, jnp.tile(order, (EPOCHS, 1)))
        return (learner, games), data["scores"].sum() / data["done"].sum().clip(1)

    actor_key, critic_key, reset_key, key = jax.random.split(key, 4)
    observations, states = jax.vmap(env.reset)(jax.random.split(reset_key, ENVS))
    sizes = (observations.shape[1], *HIDDEN)
    network = {
        "actor": new_mlp(actor_key, (*sizes, env.num_actions), 0.01),
        "critic": new_mlp(critic_key, (*sizes, 1), 1),
    }
    start = (
        (network, optimizer.init(network)),
        (observations, jax.vmap(env.action_mask)(states), states),
    )
    ((network, _), _), scores = jax.lax.scan(update, start, jax.random.split(key, updates))
    return network, scores


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 3_000_000
    seed = int(sys.argv[2]) if sys.argv[2:] else 0
    network, scores = jax.jit(train, static_argnums=1)(jax.random.key(seed), steps)
    for index, part in enumerate(jnp.array_split(scores, min(10, len(scores)))):
        print(f"Part {index + 1} of training: {part.mean():.3f}")

    # The network is small, so NumPy plays it: JAX would compile again for each number of rows.
    *layers, (last_weights, last_biases) = jax.device_get(network["actor"])

    def best_action(observations: Any, masks: Any) -> Any:
        for weights, biases in layers:
            observations = (observations @ weights + biases).clip(0)
        return (observations @ last_weights + last_biases - 1e9 * (1 - masks)).argmax(1)

    for name, agent in (("random", "random"), ("PPO", best_action), ("scripted", "scripted")):
        result = playfield.evaluate(GAME, agent, episodes=1000)
        print(f"{name}: score {result['score']:.3f} ± {result['ci95']:.3f}")
