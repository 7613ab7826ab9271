"""A planner of a few lines: it tries each move in many possible worlds, and lets the bot finish.

The simulator draws the unexplored rooms and the dice anew in each world, so the planner knows only
what a player knows. `evaluate` counts its simulations.

python examples/tree_search.py [EPISODES]
"""

import sys
from typing import Any

import numpy as np

import playfield

episodes = int(sys.argv[1]) if sys.argv[1:] else 60

WORLDS = 64


class Lookahead(playfield.Planner):
    def plan(self, simulator: Any) -> int:
        legal = np.flatnonzero(simulator.mask)
        possible = simulator.sample(WORLDS)
        # Every move is tried in the same worlds, so that luck does not choose between them.
        worlds = possible.branch(np.tile(np.arange(WORLDS), len(legal)))
        worlds.step(np.repeat(legal, WORLDS))
        scores = worlds.rollout("scripted").reshape(len(legal), WORLDS)
        # It leaves the bot's own move only for one that is clearly better.
        gains = scores - scores[legal == possible.suggest("scripted")[0]]
        cautious = gains.mean(1) - 2 * gains.std(1) / np.sqrt(WORLDS)
        return legal[cautious.argmax()] if cautious.max() > 0 else possible.suggest("scripted")[0]


for name, agent in (("scripted", "scripted"), ("lookahead", Lookahead())):
    result = playfield.evaluate("treasure-dungeon", agent, episodes=episodes)
    print(
        f"{name}: score {result['score']:.3f} with {result.get('simulations', 0):.0f} simulations"
    )
