"""Self-play with a centralised critic (MAPPO) in one file, on Survival in teams.

    python examples/ppo_teams_self_play.py [STEPS]

Every hero shares one actor, which sees only that hero's observation, without hints. The critic is
used only in training, so it may also see the whole game. It needs only torch and Playfield.
"""

import sys
import time

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import playfield

STEPS = int(sys.argv[1]) if sys.argv[1:] else 12_000_000  # of single heroes
GAME, SEED = "playfield/SurvivalTeamsExpert-v0", 0
GAMES, HORIZON, BATCH = 96, 32, 2048
LEARNING_RATE, ENTROPY = 6e-3, 0.01  # both fall to 0
GAMMA, GAE_LAMBDA, CLIP = 0.97, 0.8, 0.2
VALUE_WEIGHT, MAX_GRAD_NORM = 2.0, 0.5
TEMPERATURE = 0.3  # of play, once it has learned
# A team's place comes late, and is shared. So each hero also gets rewards of its own.
REWARDS = {"win": 0.5, "kill": 0.1, "power": 0.01, "health": 0.004}
WIDTH, NEAREST = 64, 6  # of the hidden layers, and how many rivals are read


class Agent(nn.Module):
    def __init__(self, batch: object) -> None:
        super().__init__()
        self.layout, self.state_layout = layout, state = batch.layout, batch.state_layout
        self.window = playfield.BoardEncoder(layout["window"].shape[0], 16, [1])
        self.rivals = playfield.EntityEncoder(layout["rivals"].shape[1], 16)
        self.teammates = playfield.EntityEncoder(layout["teammates"].shape[1], 16)
        self.trunk = nn.Sequential(nn.LazyLinear(WIDTH), nn.ReLU(), nn.LazyLinear(WIDTH), nn.ReLU())
        self.actor = nn.Linear(WIDTH, batch.single_action_space.n)
        self.everyone = playfield.EntityEncoder(state["heroes"].shape[1], 16)
        self.critic = nn.Sequential(nn.LazyLinear(WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.actor.weight.data *= 0.01

    def encode(self, observations: Tensor) -> Tensor:
        part = {name: self.layout.take(observations, name) for name in self.layout}
        near = self.window(part["window"][:, :, 1:-1, 1:-1]).flatten(1)
        others = self.rivals(part["rivals"][:, :NEAREST]), self.teammates(part["teammates"])
        return self.trunk(torch.cat([near, *others, part["hero"], part["game"], part["team"]], 1))

    def policy(self, encoded: Tensor, masks: Tensor, temperature: float = 1) -> Categorical:
        logits = (self.actor(encoded) / temperature).masked_fill(masks == 0, -1e8)
        return Categorical(logits=logits, validate_args=False)

    def value(self, encoded: Tensor, heroes: Tensor) -> Tensor:
        return self.critic(torch.cat([encoded, self.everyone(heroes)], 1))[:, 0]


def acting(batch: object, observations: np.ndarray, info: dict) -> list[Tensor]:
    """For each hero that is to act: its observation, its mask, and all the heroes of its game."""
    alive = info["alive"]
    heroes = batch.state_layout.take(batch.state(), "heroes")[alive.nonzero()[0]]
    return [
        torch.from_numpy(it) for it in (observations[alive], info["action_mask"][alive], heroes)
    ]


def optimizers_of(agent: Agent) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers, which it trains much faster than Adam does."""
    hidden = [it.weight for it in (agent.trunk[0], agent.trunk[2], agent.critic[0])]
    rest = [it for it in agent.parameters() if not any(it is matrix for matrix in hidden)]
    muon = torch.optim.Muon(hidden, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw")
    return [muon, torch.optim.Adam(rest, eps=1e-5, fused=True)]


def learn(agent: Agent, optimizers: list, samples: list, remaining: float) -> None:
    """One pass over the samples, with this share of the steps left."""
    for rows in torch.randperm(len(samples[0])).tensor_split(max(1, len(samples[0]) // BATCH)):
        observations, masks, heroes, actions, old, gains, returns = (
            it.index_select(0, rows) for it in samples
        )
        encoded = agent.encode(observations)
        policy = agent.policy(encoded, masks)
        ratios = (policy.log_prob(actions) - old).exp()
        gains = (gains - gains.mean()) / (gains.std() + 1e-8)
        policy_loss = -torch.minimum(ratios * gains, ratios.clamp(1 - CLIP, 1 + CLIP) * gains)
        value_loss = (agent.value(encoded, heroes) - returns).square()
        loss = policy_loss + VALUE_WEIGHT * value_loss - ENTROPY * remaining * policy.entropy()
        agent.zero_grad()
        loss.mean().backward()
        nn.utils.clip_grad_norm_(agent.parameters(), MAX_GRAD_NORM)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * remaining
            optimizer.step()


@torch.no_grad()
def play(agent: Agent, batch: object, observations: np.ndarray, info: dict) -> tuple:
    """HORIZON steps of every game. A hero gives a sample in each step until its team is out."""
    steps = []
    for _ in range(HORIZON):
        alive, seen = torch.from_numpy(info["alive"]), acting(batch, observations, info)
        encoded = agent.encode(seen[0])
        policy = agent.policy(encoded, seen[1])
        actions, values = torch.zeros(alive.shape, dtype=torch.int64), torch.zeros(alive.shape)
        actions[alive], values[alive] = policy.sample(), agent.value(encoded, seen[2])
        observations, rewards, terminated, truncated, info = batch.step(actions.numpy())
        # The zone ends a game long before its limit of steps, so a truncation needs no care.
        discounts = torch.from_numpy(np.float32(GAMMA) * ~(terminated | truncated))
        sample = [*seen, actions[alive], policy.log_prob(actions[alive])]
        steps.append((sample, alive, values, torch.from_numpy(rewards), discounts))

    # Generalised advantage estimation, on arrays of (game, hero).
    seen, next_values, later = acting(batch, observations, info), torch.zeros(alive.shape), 0
    next_values[torch.from_numpy(info["alive"])] = agent.value(agent.encode(seen[0]), seen[2])
    for sample, alive, values, rewards, discounts in reversed(steps):
        later = rewards + discounts * (next_values + GAE_LAMBDA * later) - values
        sample += [later[alive], (later + values)[alive]]
        next_values = values
    columns = zip(*(sample for sample, *_ in steps), strict=True)
    return [torch.cat(it) for it in columns], observations, info


def score(agent: Agent, game: str, **options: object) -> dict:
    @torch.no_grad()
    def act(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        encoded = agent.encode(torch.from_numpy(observations))
        return agent.policy(encoded, torch.from_numpy(masks), TEMPERATURE).sample().numpy()

    return playfield.evaluate(game, act, **options)


def train() -> Agent:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)  # the layers are too small to share out
    batch = playfield.make_batch(
        GAME, GAMES, autoreset_mode="same_step", config={"rewards": REWARDS}
    )
    observations, info = batch.reset(seed=SEED)
    agent, (first, _, heroes) = Agent(batch), acting(batch, observations, info)
    agent.value(agent.encode(first), heroes)  # gives the lazy layers their sizes
    optimizers = optimizers_of(agent)
    steps, reports, began = 0, 0, time.monotonic()
    while steps < STEPS:
        samples, observations, info = play(agent, batch, observations, info)
        learn(agent, optimizers, samples, 1 - steps / STEPS)
        steps += len(samples[0])
        if steps > (reports + 1) * 1_000_000:
            # The mean score of self-play never changes, so progress is measured against the bot.
            result = score(
                agent, "survival", preset="teams", hints=False, split="validation", episodes=100
            )
            reports, seconds = reports + 1, time.monotonic() - began
            print(
                f"{steps} steps, {seconds:.0f} s, against the bot {result['score']:.3f}", flush=True
            )
    return agent


if __name__ == "__main__":
    result = score(train(), GAME, episodes=1000)  # on the expert track
    print(f"score {result['score']:.3f} ± {result['ci95']:.3f}")
