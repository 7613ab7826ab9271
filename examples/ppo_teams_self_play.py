"""Self-play with a centralised critic (MAPPO) in one file, on Survival in teams.

    python examples/ppo_teams_self_play.py [STEPS]

Every hero shares one actor, which sees only that hero's observation, without hints. The critic is
used only in training, so it may also see the whole game. Two of the four teams learn, against each
other and against two teams of the bot, so that they do not come to count only on each other's
habits. It needs only torch and Playfield.
"""

import sys
import time

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import playfield

STEPS = int(sys.argv[1]) if sys.argv[1:] else 7_000_000  # of single heroes
GAME, SEED = "playfield/SurvivalTeamsExpert-v0", 0
GAMES, HORIZON, BATCH = 160, 32, 2048
LEARNERS = np.arange(16) < 8  # by seat
LEARNING_RATE, ENTROPY = 6e-3, 0.01  # both fall to 0
GAMMA, GAE_LAMBDA, CLIP = 0.995, 0.7, 0.2  # a place comes only at the end
VALUE_WEIGHT, MAX_GRAD_NORM = 2.0, 0.5
TEMPERATURE = 0.3  # of play, once it has learned
# A team's place comes late, and is shared. So each hero also gets rewards of its own.
REWARDS = {"win": 0.5, "power": 0.01, "health": 0.004}
WIDTH, NEAREST = 64, 6  # of the hidden layers, and how many rivals are read
SIGHT, SUPPORT = 3, 0.9  # of the rules: in cells, and the share of its power that a teammate lends
MOVES = torch.tensor([(0, -1), (-1, 0), (1, 0), (0, 1)])


def fights(hero: dict, rivals: dict, mates: dict) -> Tensor:
    """For each move and rival, how the two would stand after it: (heroes, moves, rivals, 7).

    A fight turns on which sum of powers is larger. A small network is very slow to find that out.
    """
    own, theirs, ours = (it["power"] / (1 - it["power"]) for it in (hero, rivals, mates))
    places = (torch.stack([it["dx"], it["dy"]], -1)[:, None] * SIGHT for it in (rivals, mates))
    far, apart = ((it - MOVES[:, None]).abs().sum(-1).round() for it in places)
    mine = own[:, None, None] + SUPPORT * (ours[:, None] * (apart == 1)).sum(2, keepdim=True)
    helping = SUPPORT * theirs[:, None] * (far == 1)
    lead = mine - theirs[:, None] - helping.sum(2, keepdim=True) + helping
    first = (rivals["turn"] - hero["turn"][:, None]).sign()[:, None]
    columns = far >= 0, far == 0, far == 1, far == 2, lead.sign(), (3 * lead).tanh(), first
    return torch.stack(torch.broadcast_tensors(*columns), -1) * rivals["present"][:, None, :, None]


class Agent(nn.Module):
    def __init__(self, batch: object) -> None:
        super().__init__()
        self.layout, self.state_layout = layout, state = batch.layout, batch.state_layout
        self.window = playfield.BoardEncoder(layout["window"].shape[0], 16, [1])
        self.fights = playfield.EntityEncoder(7, 16)
        self.teammates = playfield.EntityEncoder(layout["teammates"].shape[1], 16)
        self.trunk = nn.Sequential(nn.LazyLinear(WIDTH), nn.ReLU(), nn.LazyLinear(WIDTH), nn.ReLU())
        self.actor, self.mover = nn.Linear(WIDTH, len(MOVES)), nn.Linear(16 + 16, 1)
        self.everyone = playfield.EntityEncoder(state["heroes"].shape[1], 16)
        self.critic = nn.Sequential(nn.LazyLinear(WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.actor.weight.data *= 0.01

    def encode(self, observations: Tensor) -> Tensor:
        """WIDTH numbers for the whole view, and then a score for where each move leads."""
        part = {name: self.layout.take(observations, name) for name in self.layout}
        part["rivals"] = part["rivals"][:, :NEAREST]
        named = (
            dict(zip(self.layout[it].axes[-1], part[it].unbind(-1), strict=True))
            for it in ("hero", "rivals", "teammates")
        )
        ahead = self.fights(fights(*named).flatten(0, 1)).unflatten(0, (-1, len(MOVES)))
        near = self.window(part["window"][:, :, 1:-1, 1:-1])
        cells = near[:, :, 2 + MOVES[:, 1], 2 + MOVES[:, 0]].transpose(1, 2)
        moves = self.mover(torch.cat([ahead, cells], 2))[..., 0]  # the moves share their weights
        seen = near.flatten(1), ahead.flatten(1), self.teammates(part["teammates"])
        whole = self.trunk(torch.cat([*seen, part["hero"], part["game"], part["team"]], 1))
        return torch.cat([whole, moves], 1)

    def policy(self, encoded: Tensor, masks: Tensor, temperature: float = 1) -> Categorical:
        logits = (self.actor(encoded[:, :WIDTH]) + encoded[:, WIDTH:]) / temperature
        return Categorical(logits=logits.masked_fill(masks == 0, -1e8), validate_args=False)

    def value(self, encoded: Tensor, heroes: Tensor) -> Tensor:
        return self.critic(torch.cat([encoded[:, :WIDTH], self.everyone(heroes)], 1))[:, 0]


def learning(batch: object, observations: np.ndarray, info: dict) -> np.ndarray:
    """By game and seat. A dead hero stays until its team is out, but its actions teach nothing."""
    dead = batch.layout.take(observations, "hero")[..., batch.layout["hero"].names.index("dead")]
    return info["alive"] & LEARNERS & (dead == 0)


def acting(batch: object, observations: np.ndarray, info: dict) -> list[Tensor]:
    """For each hero that is to act: its observation, its mask, and all the heroes of its game."""
    alive = learning(batch, observations, info)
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
    """HORIZON steps of every game. A hero gives a sample in each step until it dies."""
    steps, others = [], np.flatnonzero(~LEARNERS).tolist()
    bots = {seat: playfield.make_agent("scripted", batch, seat) for seat in others}
    for _ in range(HORIZON):
        alive, seen = (
            torch.from_numpy(learning(batch, observations, info)),
            acting(batch, observations, info),
        )
        encoded = agent.encode(seen[0])
        policy = agent.policy(encoded, seen[1])
        actions, values = torch.zeros(alive.shape, dtype=torch.int64), torch.zeros(alive.shape)
        actions[alive], values[alive] = policy.sample(), agent.value(encoded, seen[2])
        for seat, bot in bots.items():
            actions[:, seat] = torch.as_tensor(bot(observations[:, seat]))
        observations, rewards, terminated, truncated, info = batch.step(actions.numpy())
        # The zone ends a game long before its limit of steps, so a truncation needs no care.
        goes_on = learning(batch, observations, info) & ~(terminated | truncated)
        discounts = torch.from_numpy(np.float32(GAMMA) * goes_on)
        sample = [*seen, actions[alive], policy.log_prob(actions[alive])]
        steps.append((sample, alive, values, torch.from_numpy(rewards), discounts))

    # Generalised advantage estimation, on arrays of (game, hero).
    seen, next_values, later = acting(batch, observations, info), torch.zeros(alive.shape), 0
    alive = torch.from_numpy(learning(batch, observations, info))
    next_values[alive] = agent.value(agent.encode(seen[0]), seen[2])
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
