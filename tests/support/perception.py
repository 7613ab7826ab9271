"""What a seat perceives, in each kind of observation, and ways to change a game under it."""

from contextlib import contextmanager

import numpy as np

from playfield.core.engine.copies import reseed_games
from playfield.core.engine.match import Match
from playfield.core.files.state_files import check_state
from playfield.core.observe.kinds import ObservationKind
from playfield.core.setup import Setup

VECTOR, NO_HINTS = ObservationKind(), ObservationKind(hints=False)
PIXELS, NO_HINTS_PIXELS = ObservationKind("pixels"), ObservationKind("pixels", hints=False)
KINDS = (VECTOR, NO_HINTS, PIXELS, NO_HINTS_PIXELS)
WITHOUT_HINTS = (NO_HINTS, NO_HINTS_PIXELS)


def moments(game, preset, seeds, every, **options):
    """A match between bots, at every so many steps. It may be changed at each one."""
    match = Match(Setup.create(game, preset, **options))
    match.engine.drive(match.engine.driver_of("scripted"))
    for seed in seeds:
        match.reset(seed)
        while not match.ended:
            if match.steps % every == 0:
                with undone(match):
                    yield match
            match.step_unseen()


@contextmanager
def undone(match):
    snapshot = match.get_state()
    yield
    match.set_state(snapshot)


def observed(match, seat, kind):
    return match.engine.observe_rows(0, seat, kind)[0].copy()


def perceived(match, seat, kinds=KINDS):
    return [observed(match, seat, kind).tobytes() for kind in kinds]


def unassisted(match, seat, name):
    """One part of the observation without hints: a dict by channel, or a list of those by row."""
    layout = NO_HINTS.layout(match.setup)
    values, axes = layout.take(observed(match, seat, NO_HINTS), name), layout[name].axes

    def named(array, axes):
        if not axes:
            return float(array)
        items = [named(item, axes[1:]) for item in array]
        return dict(zip(axes[0], items, strict=True)) if axes[0] else items

    return named(values, axes)


def assert_all_differ(match, seat, changes, kinds=(PIXELS, *WITHOUT_HINTS)):
    """Each of `changes`, by name, must give an observation of its own in each of `kinds`."""
    seen = {"no change": perceived(match, seat, kinds)}
    for name, change in changes.items():
        with undone(match):
            change()
            now = perceived(match, seat, kinds)
        for other, before in seen.items():
            for kind, old, new in zip(kinds, before, now, strict=True):
                assert old != new, f"{name} looks the same as {other} under {kind}"
        seen[name] = now


def setting(record, **fields):
    return lambda: [setattr(record, name, value) for name, value in fields.items()]


def redraw(match, seat, seed):
    reseed_games(match.engine, np.array([0]), np.array([seed]), seat)


def assert_redraw_is_sound(match, seat, same_view=True):
    """Returns whether it changed anything but the streams."""
    before, view = perceived(match, seat), match.describe(seat)
    with undone(match):
        reseed_games(match.engine, np.array([0]), np.array([2]))
        reseeded = match.state_hash()
    with undone(match):
        redraw(match, seat, 2)
        direct = match.state_hash()
    with undone(match):
        redraw(match, seat, 1)
        check_state(match.state, match.setup)
        assert perceived(match, seat) == before
        assert not same_view or match.describe(seat) == view
        redraw(match, seat, 2)  # from a state that differs from the first only in hidden things
        assert match.state_hash() == direct
    return direct != reseeded
