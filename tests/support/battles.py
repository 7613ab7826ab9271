"""Moments from whole games of the two tower defences, and what each kind of observation shows."""

import numpy as np
import pytest

from playfield.core.engine.match import Match
from playfield.core.observe.kinds import ObservationKind
from playfield.core.setup import Setup

NO_HINTS, PIXELS = ObservationKind(hints=False), ObservationKind("pixels")
PLAIN_PIXELS = ObservationKind("pixels", hints=False)
KINDS = (ObservationKind(), NO_HINTS, PIXELS, PLAIN_PIXELS)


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
    layout = NO_HINTS.layout(match.setup)
    values, axes = layout.take(seen(match, NO_HINTS), part), layout[part].axes
    if row is None:
        return dict(zip(axes[0], values, strict=True))
    return dict(zip(axes[1], values[axes[0].index(row) if axes[0] else row], strict=True))


def after(match, edit, kind):
    """The observation's bytes after an edit of the state, such as `gold += 1`."""
    other = copy_of(match)
    exec(f"state.{edit}", {"state": other.state})
    return seen(other, kind).tobytes()


def check_edits(match, kind, matters, hidden):
    """Each edit in `matters` gives an observation of its own, and those in `hidden` change none."""
    looks = {seen(match, kind).tobytes(): "nothing"}
    assert [edit for edit in hidden if after(match, edit, kind) not in looks] == []
    for edit in matters:
        same = looks.setdefault(after(match, edit, kind), edit)
        assert same == edit, f"{edit} looks like {same}"


def check_hints(match, worked_out):
    """No edit shows without hints. The first changes a route, which shows with them."""
    for kind in (PLAIN_PIXELS, NO_HINTS):
        assert {after(match, edit, kind) for edit in worked_out} == {seen(match, kind).tobytes()}
    assert after(match, worked_out[0], PIXELS) != seen(match, PIXELS).tobytes()


def check_row(match, part, row, **wanted):
    found = named(match, part, row)
    assert {name: found[name] for name in wanted} == pytest.approx(wanted), (part, row)
