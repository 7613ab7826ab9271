"""Masked PPO in one file, which learns to place towers. Copy it, and change the algorithm.

    python examples/ppo_tower_placement.py [STEPS] [GAME]

It needs only torch and Playfield. `ActorCritic` is the game's tuned network: it scores every cell
of the board with the same weights. Any module that gives logits and values can replace it.
"""

import sys
import time

import gymnasium
import numpy as np
import torch
from torch.distributions import Categorical

import playfield

STEPS = int(sys.argv[1]) if sys.argv[1:] else 8_000_000
GAME = sys.argv[2] if sys.argv[2:] else "playfield/GemDefense-v0"
SEED = 0
ENVS, HORIZON, BATCH = 256, 128, 2048
LEARNING_RATE, ENTROPY = 7e-3, 0.008  # both fall to 0
GAMMA, GAE_LAMBDA, CLIP = 0.999, 0.94, 0.2
VALUE_WEIGHT, MAX_GRAD_NORM = 1.0, 0.5
TEMPERATURE = 0.7  # of play, once it has learned


class Rollout:
    """HORIZON steps of every game."""

    def __init__(self, size: int, actions: int) -> None:
        self.observations = torch.zeros(HORIZON, ENVS, size)
        self.masks = torch.zeros(HORIZON, ENVS, actions, dtype=torch.int8)
        self.actions = torch.zeros(HORIZON, ENVS, dtype=torch.int64)
        self.log_probabilities, self.values, self.rewards, self.ended = torch.zeros(
            4, HORIZON, ENVS
        )

    def advantages(self, last_values: torch.Tensor) -> torch.Tensor:
        """Generalised advantage estimation."""
        advantages, later, next_values = torch.zeros_like(self.rewards), 0, last_values
        for step in reversed(range(HORIZON)):
            discount = GAMMA * (1 - self.ended[step])
            error = self.rewards[step] + discount * next_values - self.values[step]
            advantages[step] = later = error + discount * GAE_LAMBDA * later
            next_values = self.values[step]
        return advantages


def distribution(logits: torch.Tensor) -> Categorical:
    return Categorical(logits=logits, validate_args=False)


def learn(
    network: playfield.ActorCritic,
    optimizer: torch.optim.Optimizer,
    rollout: Rollout,
    advantages: torch.Tensor,
    entropy_weight: float,
) -> None:
    """One pass over the rollout. Games are cheap, so new ones teach more than a second pass."""
    observations, masks = rollout.observations.flatten(0, 1), rollout.masks.flatten(0, 1)
    actions, old = rollout.actions.flatten(), rollout.log_probabilities.flatten()
    advantages, returns = advantages.flatten(), (advantages + rollout.values).flatten()
    for rows in torch.randperm(HORIZON * ENVS).split(BATCH):
        logits, values = network(observations.index_select(0, rows), masks[rows])
        policy = distribution(logits)
        ratios = (policy.log_prob(actions[rows]) - old[rows]).exp()
        gains = (advantages[rows] - advantages[rows].mean()) / (advantages[rows].std() + 1e-8)
        policy_loss = -torch.minimum(ratios * gains, ratios.clamp(1 - CLIP, 1 + CLIP) * gains)
        value_loss = (values - returns[rows]).square()
        loss = policy_loss + VALUE_WEIGHT * value_loss - entropy_weight * policy.entropy()
        optimizer.zero_grad()
        loss.mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
        optimizer.step()
    network.standardise(observations, masks)


def train() -> playfield.ActorCritic:
    torch.manual_seed(SEED)
    envs = gymnasium.make_vec(GAME, ENVS, autoreset_mode="same_step", copy=False)
    network = playfield.ActorCritic(envs)
    optimizer = network.optimizer(LEARNING_RATE)
    observations, info = envs.reset(seed=SEED)
    rollout = Rollout(observations.shape[1], info["action_mask"].shape[1])
    updates, scores, began = max(1, STEPS // (HORIZON * ENVS)), [], time.monotonic()
    for update in range(updates):
        with torch.no_grad():
            for step in range(HORIZON):
                rollout.observations[step] = torch.from_numpy(observations)
                rollout.masks[step] = torch.from_numpy(info["action_mask"])
                logits, rollout.values[step] = network(observations, info["action_mask"])
                policy = distribution(logits)
                rollout.actions[step] = actions = policy.sample()
                rollout.log_probabilities[step] = policy.log_prob(actions)
                observations, rewards, terminated, truncated, info = envs.step(actions.numpy())
                ended = terminated | truncated
                rollout.rewards[step] = torch.from_numpy(rewards)
                rollout.ended[step] = torch.from_numpy(ended)
                if truncated.any():  # the game was cut short, so its value stands in for the rest
                    last_values = network(np.stack(info["final_obs"][truncated]))[1]
                    rollout.rewards[step, truncated] += GAMMA * last_values
                if ended.any():
                    scores.extend(info["final_info"]["score"][ended])
            advantages = rollout.advantages(network(observations, info["action_mask"])[1])
        remaining = 1 - update / updates
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * remaining
        learn(network, optimizer, rollout, advantages, ENTROPY * remaining)
        if len(scores) >= 2 * ENVS:
            steps, seconds = (update + 1) * HORIZON * ENVS, time.monotonic() - began
            print(f"{steps} steps, {seconds:.0f} s, in training {np.mean(scores):.3f}", flush=True)
            scores.clear()
    return network


if __name__ == "__main__":
    trained = train()

    @torch.no_grad()
    def agent(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return distribution(trained(observations, masks)[0] / TEMPERATURE).sample().numpy()

    result = playfield.evaluate(GAME, agent)
    print(f"score {result['score']:.3f} ± {result['ci95']:.3f}")
