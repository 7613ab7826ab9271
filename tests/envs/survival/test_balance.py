"""The arena is decisive and fair, and the bots are worth playing against."""

import numpy as np
import pytest

from playfield.core.compile.records import load
from playfield.core.engine.engine import Engine
from playfield.core.engine.rollouts import roll_out
from playfield.core.setup import Setup
from playfield.envs.survival import GAME


def results(agents, games, preset="arena"):
    """Each result by game and seat."""
    engine = Engine(Setup.create(GAME, preset, split="validation"), games)
    engine.drive([engine.driver_of(agent) for agent in agents])
    engine.reset(range(games))
    while not engine.episodes["ended"].all():
        engine.step_unseen()
    return dict(zip(("score", *GAME.milestones), np.moveaxis(engine.reports, 2, 0), strict=True))


@pytest.mark.parametrize("agent", ["random", "scripted"])
def test_equal_players_decide_their_games_and_no_seat_has_an_edge(agent):
    wins = results([agent] * 8, 2000)["won"].sum(0)
    assert wins.sum() >= 0.95 * 2000
    chi_square = ((wins - wins.mean()) ** 2 / wins.mean()).sum()
    assert chi_square < 24.3  # by chance, once in a thousand


def test_most_deaths_among_good_players_come_from_fights():
    assert results(["scripted"] * 8, 500)["kills"].sum() > 0.5 * 7 * 500


def test_the_scripted_hero_beats_wanderers():
    assert results(["scripted"] + ["wanderer"] * 7, 300)["won"][:, 0].mean() > 0.9


def test_the_first_style_is_the_best():
    styles = [*GAME.styles, *GAME.styles][:8]
    scores = results(styles, 1500)["score"].mean(0)
    assert styles[scores.argmax()] == "scripted"


def test_no_team_has_an_edge():
    scores = results(["scripted"] * 16, 600, "teams")["score"].mean(0)
    assert scores == pytest.approx(0.5, abs=0.06)  # four standard errors


@pytest.mark.parametrize(
    ("lacking", "games", "most"), [({"support": 0}, 100, 0.25), ({"looks_ahead": False}, 300, 0.45)]
)
def test_a_team_that_is_blind_to_support_or_does_not_look_ahead_loses(lacking, games, most):
    setup = Setup.create(GAME, "teams", split="validation")
    setup.plan.rules.styles[1] = setup.plan.rules.styles[0]
    load(setup.plan.rules.styles[1].team, lacking)
    engine = Engine(setup, games)
    engine.reset(range(games))
    roll_out(engine, [engine.driver_of(GAME.styles[seat < 4]) for seat in range(16)])
    assert engine.reports[:, 0, 0].mean() < most


def test_wanderers_keep_inside_the_zone():
    engine = Engine(Setup.create(GAME, "arena", {"consumables": 0, "health": 50}), 50)
    engine.drive(engine.driver_of("wanderer"))
    engine.reset(range(50))
    for _ in range(45):
        engine.step_unseen()
    healths = [hero.health for env in range(50) for hero in engine.state(env).heroes]
    assert healths.count(50) > 0.9 * len(healths)  # a corner is two steps from the next ring
