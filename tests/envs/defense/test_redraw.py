"""`redraw_hidden` changes the waves that the player has not seen, and nothing else."""

from collections import Counter

import pytest
from battles import KINDS, copy_of, moments, seen

from playfield.core.compile.records import plain
from playfield.core.engine.copies import reseed_games
from playfield.core.files.state_files import check_state


def redrawn(match, seed):
    other = copy_of(match)
    reseed_games(other.engine, [0], [seed], hidden_from=0)
    return other


def groups(match):
    return plain(match.state.schedule.groups)[: match.state.schedule.size]


@pytest.mark.parametrize("preset", ["hard", "expert"])
def test_the_player_sees_no_change_and_nothing_hidden_is_left(game, preset):
    changes = 0
    for match in moments(game, 37, preset=preset):
        other = redrawn(match, match.steps)
        check_state(other.state, other.setup)
        assert other.describe() == match.describe()
        assert other.observe()[1].tolist() == match.observe()[1].tolist()
        assert all((seen(other, kind) == seen(match, kind)).all() for kind in KINDS)
        assert redrawn(other, 5).state_hash() == redrawn(match, 5).state_hash()
        changes += groups(other) != groups(match)
    assert changes >= 3


def test_the_new_waves_are_like_generated_ones(game):
    match, kinds = next(moments(game, 1)), Counter()
    settings = getattr(match.setup.config, "monsters", None) or match.setup.config.enemies
    first_waves = [kind.first_wave for kind in settings.values()]
    for seed in range(20):
        *new, boss = groups(redrawn(match, seed))
        assert all(first_waves[group["kind"]] <= group["wave"] + 1 for group in new)
        assert (boss["kind"], boss["count"]) == (groups(match)[-1]["kind"], 1)
        kinds.update(group["kind"] for group in new)
    assert len(kinds) >= 7


def test_a_level_from_a_file_keeps_its_waves(game):
    match = next(moments(game, 1, level=5))
    assert groups(redrawn(match, 1)) == groups(match)
