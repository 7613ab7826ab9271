import csv

import numpy as np
import pytest

import playfield
from playfield.agents.tournaments.ratings import fit_elo


def by_agent(result):
    return {rating["agent"]: rating for rating in result["ratings"]}


def test_ten_wins_to_one_is_400_elo():
    wins = np.array([[0, 100_000, 0], [10_000, 0, 100_000], [0, 10_000, 0]], float)
    assert fit_elo(wins, np.ones(3, int)) == pytest.approx([1400, 1000, 600], abs=0.1)


def test_an_unbeaten_agent_has_a_finite_rating():
    assert 1400 < fit_elo(np.array([[0, 0], [50.0, 0]]), np.zeros(2, int))[1] < 2000


def test_two_copies_rate_alike_and_a_worse_agent_rates_lower():
    result = playfield.tournament("survival", ["random", "hunter", "hunter"], games=198)
    ratings = by_agent(result)
    assert (result["games"], result["seeds"]) == (200, 50)
    assert (ratings["scripted"]["elo"], ratings["scripted"]["ci95"]) == (1000, 0)
    assert abs(ratings["hunter"]["elo"] - ratings["hunter~2"]["elo"]) < ratings["hunter"]["ci95"]
    assert list(ratings)[-1] == "random"
    assert ratings["random"]["elo"] + ratings["random"]["ci95"] < 900
    table = result["pairwise"]
    assert table["scripted"]["random"] + table["random"]["scripted"] == pytest.approx(1)


def test_rotating_the_seats_cancels_luck_exactly():
    result = playfield.tournament("survival", ["scripted", "scripted"], games=10)
    assert [rating["elo"] for rating in result["ratings"]] == pytest.approx([1000, 1000])


def test_each_side_is_rated(tmp_path):
    result = playfield.tournament("plague-doctor", ["idle"], games=12, plot=tmp_path / "a.png")
    idle = by_agent(result)["idle"]
    assert result["seeds"] == 3 and set(idle["roles"]) == {"survivor", "doctor"}
    assert idle["elo"] == pytest.approx(np.mean([it["elo"] for it in idle["roles"].values()]))
    assert (
        result["pairwise"]["scripted"]["idle"] == 1 and result["pairwise"]["idle"]["scripted"] == 0
    )
    assert (tmp_path / "a.png").stat().st_size


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: "north"])
def test_an_agent_that_fails_is_named_and_the_finished_games_are_kept(fault, tmp_path):
    class Flaky(playfield.Policy):
        groups = 0

        def act(self, observations, masks, ids, starts):
            self.groups += starts.all()
            return fault() if self.groups > 1 else masks.argmax(1)

    result = playfield.tournament("survival", [Flaky(), "random"], games=135, record=tmp_path)
    assert [failure["agent"] for failure in result["failed"]] == ["Flaky"]
    assert (result["seeds"], result["games"]) == (45, 42 * 3 + 3 * 2)
    assert set(by_agent(result)) == {"scripted", "random", "Flaky"}
    with (tmp_path / "seats.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == result["games"]
    assert playfield.Replay.load(tmp_path / rows[0]["replay"]).verify().ended


@pytest.mark.parametrize(
    ("game", "agents", "words"),
    [
        ("gem-defense", ["random"], "several seats"),
        ("survival", ["scripted"], "at least one agent"),
        ("survival", "random", "a list of agents"),
    ],
)
def test_a_mistake_is_named(game, agents, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.tournament(game, agents)
