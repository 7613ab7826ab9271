"""Tunes the `Tactics` of Survival's bot for the preset `teams`, with a natural policy gradient.

    python benchmarks/expert/tune_team_bot.py [UPDATES]

It starts from the present weights, and prints new ones for envs/survival/bots/team_styles.py. Two
teams draw their moves by their scores, and play two that do not look ahead, on validation levels.
"""

import sys
from typing import Any

import numpy as np

from playfield.agents.setups import make_setup
from playfield.core.compile.compiler import kernel
from playfield.core.compile.memory import clear, copy, local, part
from playfield.core.compile.records import Array, as_numpy, i16, load, plain, view
from playfield.core.engine.engine import Engine
from playfield.core.engine.kernels import Batch, Driver, rules_bytes, state_bytes
from playfield.envs.survival.bots.figures import Sight
from playfield.envs.survival.bots.tactics import FEATURES, flat
from playfield.envs.survival.bots.team import weigh_moves
from playfield.envs.survival.bots.team_styles import PLAIN
from playfield.envs.survival.config import Rules
from playfield.envs.survival.state import Field

GAMES = 192  # for an update
STEP = 0.006  # how far the first update moves the policy, as a KL divergence
DAMPING = 1e-3  # keeps the weights of rare features from following noise
TRACE = 0.7  # the lambda of the advantages
ROUNDS = 88  # then the zone is gone, and who dies last is mostly luck
LEARNERS = [*range(4), *range(8, 12)]  # seats

SETUP = make_setup("survival", "teams", split="validation")
RULES: Any = SETUP.plan.rules


@kernel("the features of the team bot")
def write_features(batch: Batch, out: Array[i16]) -> None:
    """By game, learner and move. A dead hero's stay zeros."""
    sight = local(Sight)
    for row in range(len(out) // FEATURES // 4):
        env, seat = row // 8, row % 4 + row // 4 % 2 * 8
        field, rules = view(Field, state_bytes(batch, env)), view(Rules, rules_bytes(batch, env))
        if batch.playing[env * batch.seats + seat] and field.heroes[seat].alive:
            clear(sight)
            weigh_moves(field, rules, rules.styles[0], seat, sight)
            for move, features in enumerate(sight.features):
                copy(part(out, (4 * row + move) * FEATURES, FEATURES), flat(features))


def values(engine: Engine) -> np.ndarray:
    """The score that each team can expect, by its heroes and their power: (games, teams)."""
    heroes = SETUP.plan.overview.take(engine.overview(), "heroes").reshape(GAMES, 4, 4, -1)
    dead, health, power = np.moveaxis(heroes[..., :3], -1, 0)
    strength = ((1 - dead) * np.minimum(2 * health, 1) * (0.5 + power / (1 - power))).sum(2) ** 1.5
    beats = strength[..., None] / (strength[..., None] + strength[:, None] + 1e-9)
    return np.where(engine.playing[:, ::4], (beats.sum(2) - 0.5) / 3, engine.reports[:, ::4, 0])


def play(weights: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    """For each move, the gradient of its log probability, and its advantage. Then the score."""
    engine, rounds = Engine(SETUP, GAMES), []
    engine.reset(random.integers(1 << 40, size=GAMES).tolist())
    engine.drive(np.repeat([Driver.CALLER, Driver.BOT + 1] * 2, 4))
    before = values(engine)
    for _ in range(ROUNDS):
        every = np.zeros((GAMES, len(LEARNERS), 4, FEATURES), np.int16)
        write_features(engine.memory, every.reshape(-1))
        envs, learners = np.nonzero(every[:, :, 0].any(2))
        features, seats = every[envs, learners] / np.float32(100), np.take(LEARNERS, learners)
        logits = (features.reshape(-1, FEATURES) @ np.float32(weights)).reshape(-1, 4)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        moves = (logits + random.gumbel(size=logits.shape)).argmax(1)
        shares = np.eye(4, dtype=np.float32)[moves] - odds / odds.sum(1, keepdims=True)
        engine.actions[envs, seats, 0] = moves
        engine.step_unseen()
        after = values(engine)
        rounds.append(((shares[:, None] @ features)[:, 0], envs, seats // 4, after - before))
        before = after
    advantage, advantages = np.zeros((GAMES, 4), np.float32), []
    for _, envs, teams, change in reversed(rounds):
        advantage = change + TRACE * advantage
        advantages.insert(0, advantage[envs, teams])
    gradients = np.concatenate([it[0] for it in rounds])
    return gradients, np.float32(np.concatenate(advantages)), float(before[:, ::2].mean())


def tune(updates: int) -> None:
    load(RULES.styles[1], PLAIN | {"team": PLAIN["team"] | {"looks_ahead": False}})
    stored, random = as_numpy(flat(RULES.styles[0].team.tactics)), np.random.default_rng(updates)
    weights, scores = stored / 100, []
    for update in range(updates):
        gradients, advantages, score = play(weights, random)
        fisher = gradients.T @ gradients / len(gradients) + DAMPING * np.eye(FEATURES)
        slope = (advantages - advantages.mean()) @ gradients / len(gradients)
        direction = np.linalg.solve(fisher, slope)
        weights += direction * np.sqrt(2 * STEP / (direction @ slope)) * (1 - update / updates)
        stored[:] = (100 * weights).round()
        scores.append(score)
        if update % 10 == 9:
            print(f"Update {update + 1}: score {np.mean(scores[-10:]):.3f}", file=sys.stderr)


if __name__ == "__main__":
    tune(int(sys.argv[1]) if len(sys.argv) > 1 else 150)
    print(plain(RULES.styles[0].team.tactics))
