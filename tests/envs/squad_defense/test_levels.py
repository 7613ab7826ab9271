"""The campaign, the generator, and how the bots fare on them.

`pytest tests/envs/squad_defense/test_levels.py --update-goldens` searches for new campaign replays.
"""

import numpy as np
import pytest
from referees.squad_defense import cells_marked, steps_to_base

from playfield import Replay
from playfield.core.compile.records import as_numpy, bytes_of
from playfield.core.engine.engine import Engine
from playfield.core.setup import Setup, level_names
from playfield.envs.defense.search import search
from playfield.envs.squad_defense import GAME

PRESETS = ("easy", "normal", "hard")


def dealt(count, **options):
    engine = Engine(Setup.create(GAME, **options), count)
    engine.reset(list(range(count)))
    return engine


def scores(agent, count, preset="normal"):
    engine = dealt(count, preset=preset, split="validation")
    engine.drive(engine.driver_of(agent))
    while engine.playing.any():
        engine.step_unseen()
    return engine.reports[:, 0, 0]


@pytest.mark.parametrize("name", level_names(GAME))
def test_each_campaign_level_has_a_three_star_replay(name, request):
    setup, file = Setup.create(GAME, level=name), GAME.folder / "replays" / f"{name}.json"
    if request.config.getoption("--update-goldens"):
        search(setup, 0, "varied").save(file)
    replay = Replay.load(file)
    assert (replay.setup.config, replay.setup.level) == (setup.config, setup.level)
    assert replay.verify().report(0)["stars"] == 3


def test_the_campaign_has_ten_levels_that_use_everyone():
    setups = [Setup.create(GAME, level=name) for name in level_names(GAME)]
    met = {group.enemy for s in setups for wave in s.level.waves for group in wave.groups}
    assert (len(setups), met) == (10, set(setups[0].config.enemies) - {"droplet"})


@pytest.mark.parametrize("preset", PRESETS)
def test_generated_levels_are_sound(preset):
    engine = dealt(40, preset=preset)
    for env in range(engine.count):
        view = GAME.describe(engine.state(env), engine.setup, 0)
        steps = steps_to_base(view, ".SB")
        assert all(steps[gate] >= 11 for gate in cells_marked(view, "S"))
        assert cells_marked(view, ".") <= steps.keys()
        perches = cells_marked(view, "^")
        for route in view["routes"]:
            assert sum(any(abs(x - u) + abs(y - v) <= 2 for u, v in route) for x, y in perches) >= 4


def test_the_splits_share_no_map():
    maps = []
    for split in ("train", "validation", "test"):
        engine = dealt(500, split=split)
        maps.append({as_numpy(engine.state(env).terrain).tobytes() for env in range(500)})
    assert len(set.union(*maps)) == sum(map(len, maps)) == 1500


def test_a_state_is_small():
    assert len(bytes_of(Setup.create(GAME).plan.blank)) <= 16 * 1024


def test_facings_and_abilities_matter():
    best = scores("scripted", 120)
    assert 0.55 < best.mean() < 0.85
    assert scores("random", 120).mean() < 0.3
    for style in ("random-facings", "no-abilities"):
        drop = best - scores(style, 120)
        assert drop.mean() > 3 * drop.std() / np.sqrt(len(drop))


def test_the_presets_rise_in_difficulty():
    easy, normal, hard = (scores("scripted", 50, preset).mean() for preset in PRESETS)
    assert easy > normal > hard


def test_search_wins_a_level_that_the_bot_loses():
    seed = int(np.flatnonzero(scores("scripted", 20) < 0.5)[0])
    found = search(Setup.create(GAME, "normal", split="validation"), seed, "varied", goal=0.55)
    assert found.verify().report(0)["won"]
