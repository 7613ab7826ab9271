"""Searches for a high-scoring game of a level, to prove that the level can be won."""

import numpy as np

from ...core.engine.engine import Engine
from ...core.engine.kernels import Driver
from ...core.engine.match import Match
from ...core.files.replays import Replay
from ...core.setup import Setup

COPIES = 32


def search(setup: Setup, seed: int, style: str, goal: float = 1.0, rounds: int = 20) -> Replay:
    """The best game found, stopping at a score of `goal`.

    It starts from the bot's own game. Each round rewinds the best game so far to many random
    steps. From there `style`, a noisy bot, plays for a while, and then the best bot finishes.
    """
    engine, rng = Engine(setup, COPIES), np.random.default_rng(0)
    best, best_rank = np.zeros(0, np.int64), (-1.0, 0)
    for _ in range(rounds):
        engine.reset([seed] * COPIES)
        engine.episodes["seed"] = rng.integers(1 << 62, size=COPIES)  # seeds the bots' noise
        rewind = rng.integers(len(best) + 1, size=COPIES)
        stretch = rng.integers(5, 200, size=COPIES)
        stretch[0] = 0
        actions = _play(engine, best, rewind, rewind + stretch, engine.driver_of(style))
        for copy in range(COPIES):
            rank = engine.report(copy, 0)["score"], -engine.state(copy).tally.tick
            if rank > best_rank:
                best, best_rank = actions[: engine.episodes["steps"][copy], copy], rank
        if best_rank[0] >= goal:
            break
    match = Match(setup)
    match.reset(seed)
    for action in best.tolist():
        match.actions[0] = action
        match.step_unseen()
    return Replay.of(match)


def _play(
    engine: Engine, known: np.ndarray, rewind: np.ndarray, resume: np.ndarray, explorer: int
) -> np.ndarray:
    """Plays every copy to its end. Returns the actions, by step and copy."""
    actions: list[np.ndarray] = []
    while engine.playing.any():
        step = len(actions)
        drivers = np.where(step < resume, explorer, Driver.BOT)
        engine.drive(np.where(step < rewind, Driver.CALLER, drivers)[:, None])
        engine.actions[:] = known[step] if step < len(known) else 0
        engine.step_unseen()
        actions.append(engine.actions[:, 0, 0].copy())
    return np.array(actions)
