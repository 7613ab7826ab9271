"""Hashes of all that a game gives, from a few moments of one episode.

Rules that run as Python are too slow to play whole episodes, so they start from snapshots.
"""

import hashlib

import games
import numpy as np

from playfield.core.engine.match import Match
from playfield.core.files.snapshots import Snapshot
from playfield.core.observe.kinds import ObservationKind

SEED = 3


def _match(entry):
    return Match(games.make(entry).match.setup)


def _step(match, agent):
    match.engine.actions[:] = match.engine.suggest(agent)
    return match.step()[:2]


def moments(entry, count=4):
    """Snapshots as hex, spread over the bot's episode. The last is a step from its end."""
    match, snapshots = _match(entry), []
    match.reset(SEED)
    while not match.ended:
        snapshots.append(match.get_state().data)
        _step(match, "scripted")
    places = np.linspace(0, len(snapshots) - 1, count + 1).astype(int)[1:]
    return [snapshots[place].hex() for place in places]


def _hash(*arrays):
    return hashlib.sha256(b"".join(np.asarray(it).tobytes() for it in arrays)).hexdigest()[:12]


def _other_kinds(game):
    offered = [({"hints": False}, game.unassisted), ({"observation": "pixels"}, game.pixels)]
    return [ObservationKind(**options) for options, hook in offered if hook]


def trace(entry, starts, agents=("scripted", "random", "random")):
    """A row for a reset, and for each step that `agents` take from each of `starts`."""
    match = _match(entry)
    engine, setup = match.engine, match.setup
    rows = [{"observed": _hash(*match.reset(SEED)), "state": match.state_hash()}]
    for index, start in enumerate(starts):
        match.set_state(Snapshot(setup, bytes.fromhex(start)))
        style = setup.game.styles[(index + 1) % len(setup.game.styles)]
        rows.append({style: engine.suggest(style).tolist()})
        for kind in _other_kinds(setup.game) if index == len(starts) // 2 else ():
            rows.append({str(kind): _hash(*engine.observe_rows(0, 0, kind))})
        if setup.plan.overview:
            rows.append({"overview": _hash(engine.overview())})
        for agent in agents:
            observations, masks = _step(match, agent)
            rows.append(
                {
                    "actions": engine.actions.tolist(),
                    "state": match.state_hash(),
                    "observations": _hash(observations),
                    "masks": _hash(masks),
                    "rewards": _hash(engine.rewards, engine.illegal),
                    "reports": _hash(engine.reports),
                    "ended": match.ended,
                }
            )
    return rows
