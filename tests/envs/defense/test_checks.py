"""`check_state` takes every state of real play, and refuses those that the rules cannot run."""

import pytest
from battles import copy_of, moments

from playfield.core.compile.records import bytes_of
from playfield.core.files.state_files import check_state
from playfield.core.registry import load_game

EDITS = {
    "gem-defense": [
        ("tower_count = 100", "tower_count"),
        ("towers[0].level = 4", "level"),
        ("towers[39].level = 3", "all zeros"),
        ("towers[0].cell = state.board.base", "rock or road"),
        ("board.onward[state.board.base] = state.board.gates[0]", "onward"),
        ("board.flight_lengths[0] = 0", "flight_lengths"),
        ("monsters[0].walker.x = -300", "walker.x"),
        ("monsters[0].full_health = 0", "full_health"),
        ("order.command, state.order.cell = 8, state.board.base", "order"),
        ("schedule.groups[5].kind = 16", "kind"),
        ("tally.scheduled = 0", "scheduled"),
    ],
    "squad-defense": [
        ("standing_count = 100", "standing_count"),
        ("standing[1] = state.standing[0]", "more than once"),
        ("units[state.standing[0]].range = 100", "range"),
        ("routes[0].onward[state.gates[0]] = state.gates[0]", "onward"),
        ("watchers[0] = 1 << 30", "watchers"),
        ("enemies[0].held_by = 23", "held_by"),
        ("units[state.standing[0]].holding = 19", "holding"),
        ("reserved = 0", "reserved"),
        ("order.command, state.order.cell = 2, state.gates[0]", "order"),
        ("schedule.last = 65", "last"),
        ("tally.full_lives = 0", "full_lives"),
    ],
}


@pytest.mark.parametrize("options", [{"preset": "hard"}, {"level": 9}], ids=str)
def test_real_play_passes(game, options):
    for match in moments(game, 29, **options):
        check_state(match.state, match.setup)


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_that_the_rules_cannot_run_is_named(name):
    game = load_game(name)
    match = next(it for it in moments(game, 1) if it.steps > 60 and it.state.schedule.entering)
    for edit, named in EDITS[name]:
        state = copy_of(match).state
        exec(f"state.{edit}")
        with pytest.raises(ValueError, match=named):
            check_state(state, match.setup)


def test_the_plain_step_plays_as_the_one_that_prefetches(game):
    match = next(it for it in moments(game, 1) if it.steps > 60)
    plan, state, rewards = match.setup.plan, copy_of(match).state, [0.0]
    for _ in range(4):
        match.engine.actions[:] = match.engine.suggest("scripted")
        game.step(state, plan.rules, match.actions.tolist(), plan.ticks, rewards, [False])
        match.step()
        assert bytes_of(state).tobytes() == bytes_of(match.state).tobytes()
