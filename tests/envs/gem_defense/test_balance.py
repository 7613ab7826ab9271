"""The game has something to learn, and its choices matter."""

import numpy as np
import pytest

from playfield.core.engine.engine import Engine
from playfield.core.setup import Setup, level_names
from playfield.envs.gem_defense import GAME

KINDS = ("gem", "barracks", "line", "mortar")
SCORE, WON, KILLS = 0, 1, 3


def reports(agent, count, **options):
    engine = Engine(Setup.create(GAME, **{"split": "validation"} | options), count)
    engine.drive(engine.driver_of(agent))
    engine.reset(range(count))
    while not engine.episodes["ended"].all():
        engine.step_unseen()
    return engine.reports[:, 0]


def interval(scores):
    return scores.mean() + np.array([-1.96, 1.96]) * scores.std(ddof=1) / len(scores) ** 0.5


def test_placement_is_what_scores():
    random, anywhere, bot = (
        reports(agent, 40)[:, SCORE] for agent in ("random", "random-cells", "scripted")
    )
    assert random.mean() < 0.3
    assert 0.55 <= bot.mean() <= 0.85
    assert interval(anywhere)[1] < interval(bot)[0]


def test_the_presets_rise_in_difficulty():
    easy, normal, hard = (
        reports("scripted", 12, preset=name)[:, SCORE].mean() for name in ("easy", "normal", "hard")
    )
    assert easy > normal > hard


def test_the_campaign_can_be_won_and_grows_harder():
    names = level_names(GAME)
    assert all(reports("scripted", 2, level=name)[:, WON].any() for name in names)
    careless = [reports("random-cells", 4, level=name)[:, SCORE].mean() for name in names]
    assert np.mean(careless[:3]) > np.mean(careless[3:7]) > np.mean(careless[7:])


BEND = "##o####\nS====o#\n##oo=o#\nB====o#\n##o####"


@pytest.mark.parametrize(
    ("best", "board", "group", "health"),
    [
        ("gem", "S###o###\n=#o###o#\n=====##B\n####====", {"enemy": "wisp", "gap": 1.2}, 3),
        ("barracks", "#oo#\nS==B\n#oo#", {"enemy": "runner", "gap": 6}, 5),
        ("line", "oS============Bo", {"enemy": "knight", "gap": 6}, 4),
        ("mortar", BEND, {"enemy": "swarmer", "gap": 0.2}, 4),
    ],
)
def test_each_tower_kind_is_the_best_buy_somewhere(best, board, group, health):
    level = {"map": board, "waves": [{"health": health, "groups": [group | {"count": 20}]}]}

    def kills(kind):
        too_dear = {other: {"price": [100_000] * 4} for other in KINDS if other != kind}
        config = {
            "gold": 120,
            "lives": 100,
            "towers": too_dear,
            "spells": {"mana": 0, "mana_a_second": 0},
            "monsters": {group["enemy"]: {"bounty": 0}},
        }
        return reports("scripted", 2, level=level, config=config)[:, KILLS].mean()

    others = {kind: kills(kind) for kind in KINDS}
    assert others.pop(best) > max(others.values())
