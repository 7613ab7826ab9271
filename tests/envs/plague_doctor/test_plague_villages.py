"""Generated villages, level files, configs and the bots' balance."""

import numpy as np
import pytest
from villages import MAP, play_out, started

from playfield import InputError
from playfield.core.compile.records import as_numpy, bytes_of
from playfield.core.setup import Setup
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.state import HEIGHT, WIDTH, ItemKind, TaskKind, Tile


def tiles_of(engine):
    states = map(engine.state, range(engine.count))
    return np.array([as_numpy(state.tiles) for state in states]).reshape(-1, HEIGHT, WIDTH)


def spread(cells):
    grown = cells.copy()
    for axis in (1, 2):
        grown |= np.roll(cells, 1, axis) | np.roll(cells, -1, axis)
    return grown


def test_every_task_can_be_done_in_2000_villages():
    engine = started(2000, "idle", "idle", split="train")
    tiles = tiles_of(engine)
    free, reached = tiles < Tile.PLINTH, np.zeros(tiles.shape, bool)
    reached[:, 1, 1] = True
    while ((grown := spread(reached) & free) != reached).any():
        reached = grown
    assert (reached == free).all()
    beside = spread(reached)
    for env in range(engine.count):
        state = engine.state(env)
        tasks, items, players = map(as_numpy, (state.tasks, state.items, state.players))
        for things, places in ((tasks, beside), (items, reached), (players, reached)):
            assert places[env, things["y"] // 512, things["x"] // 512].all()
        assert sorted(tasks[["owner", "kind"]].tolist()) == [divmod(n, 3) for n in range(12)]
        assert len(set(tasks[["x", "y"]].tolist())) == 12
        counts = np.bincount(items["kind"])
        assert counts[ItemKind.CANDLE] >= 4 and counts[ItemKind.CROWBAR] >= 4
        assert counts[ItemKind.PUMPKIN] > 5 * (tasks["kind"] == TaskKind.POTION).sum()


def test_bots_finish_every_task_of_a_village():
    survivors, _ = play_out(100, "scripted", "idle", preset=None, tasks={"win_percent": 100})
    assert survivors["won"] >= 0.99


def test_splits_share_no_village():
    splits = ("train", "validation", "test")
    drawn = [tiles_of(started(100, "idle", "idle", split=split)) for split in splits]
    assert len({tiles.tobytes() for split in drawn for tiles in split}) == 300


def test_survivors_nearly_always_beat_an_idle_doctor():
    assert play_out(100, "scripted", "idle")[0]["won"] >= 0.95


def test_bot_against_bot_is_balanced_and_camping_does_worse():
    survivors, hunter = play_out(300, "scripted", "scripted")
    assert 0.35 <= survivors["won"] <= 0.65 and 0.35 <= hunter["won"] <= 0.65
    assert survivors["timed_out"] < 0.05
    camper = play_out(100, "scripted", "camper")[1]
    assert camper["won"] < hunter["won"] - 0.15 and camper["score"] < hunter["score"] - 0.15


@pytest.mark.parametrize("preset", ["duel", "crowd", "long-night"])
def test_each_preset_plays_to_a_result(preset):
    assert play_out(12, "scripted", "scripted", preset=preset)[0]["timed_out"] < 0.2


def test_the_largest_state_is_under_32_kb():
    items = {"spare_candles": 24, "spare_crowbars": 16, "spare_pumpkins": 0, "lanterns": 24}
    setup = Setup.create(GAME, config={"survivors": 8, "doctors": 3, "items": items})
    assert sum(setup.config.item_counts) == 120
    assert len(bytes_of(setup.plan.blank)) <= 32 * 1024


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"survivors": 9}, "survivors"),
        ({"doctors": 0}, "doctors"),
        ({"survivors": 8, "tasks": {"skulls": 2}}, "tasks: come to 32"),
        ({"tasks": {"potions": 6, "skulls": 0, "coffins": 0}}, "items: come to 146"),
        ({"tasks": {"potions": 0, "skulls": 0, "coffins": 0}}, "at least one task"),
        ({"tasks": {"coffin_seconds": [9, 5]}}, "shorter time first"),
        ({"items": {"reach": 3}}, "sight.all_round"),
        ({"docter": {}}, "Did you mean 'doctor'"),
    ],
)
def test_a_bad_config_says_what_is_wrong(config, message):
    with pytest.raises(InputError, match=message):
        Setup.create(GAME, config=config)


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (MAP.replace("=", "?"), "row 20, column 1: '\\?' is not one of"),
        (MAP.replace("=", "=="), "row 20 has 41 tiles, and row 1 has 40"),
        (MAP.replace("=", "."), "0 square tiles"),
        (MAP.replace("o", ".", 1), "11 plinth tiles .* at least 12"),
        (MAP.replace("+___+", "+___#"), "row 4, column 5 cannot be reached"),
        (MAP * 2, "has 40 rows"),
        ("", "has 0 rows"),
        (7, "block of text"),
    ],
)
def test_a_bad_level_says_what_is_wrong_and_where(picture, message):
    with pytest.raises(InputError, match=message):
        Setup.create(GAME, level={"map": picture})
