"""Moments from whole games of the two tower defences, and what each kind of observation shows."""

import numpy as np

from playfield.core.match import Match
from playfield.core.observations import ObservationKind
from playfield.core.setup import Setup

UNASSISTED, PIXELS = ObservationKind(hints=False), ObservationKind("pixels")
PLAIN_PIXELS = ObservationKind("pixels", hints=False)
KINDS = (ObservationKind(), UNASSISTED, PIXELS, PLAIN_PIXELS)


def moments(game, every, seed=0, **options):
    """Yields one match again and again, as the bot plays it with some random moves mixed in."""
    match = Match(Setup.create(game, **options))
    match.reset(seed)
    while not match.ended:
        if match.steps % every == 0:
            yield match
        agent = "random" if match.steps % 23 > 19 else "scripted"
        match.actions[0] = int(match.suggest(agent, 0)[0])
        match.step_unseen()
    yield match


def copy_of(match):
    other = Match(match.setup)
    other.set_state(match.get_state())
    return other


def seen(match, kind):
    return np.array(match.engine.observe_rows(0, 0, kind)[0])


def named(match, part, row=None):
    """A part of the unassisted observation, or one row of a table, as a dict by name."""
    layout = UNASSISTED.layout(match.setup)
    values, axes = layout.take(seen(match, UNASSISTED), part), layout[part].axes
    if row is None:
        return dict(zip(axes[0], values, strict=True))
    return dict(zip(axes[1], values[axes[0].index(row) if axes[0] else row], strict=True))
