"""The held-out opponents: each episode meets one of them, and a result has each one's score."""

from statistics import fmean

import numpy as np
import pytest

import playfield
from playfield.agents import lookup
from playfield.agents.setups import make_setup
from playfield.agents.submissions.verify import verify_submission
from playfield.core.files.documents import read_document, write_document
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import GAMES
from playfield.envs.seating.opponents import held_out

MEMBERS = GAMES["survival"].tasks[0].held_out


def against(opponents, agent="scripted", **options):
    return playfield.evaluate("survival", agent, opponents=opponents, **options)


@pytest.mark.parametrize("seed", [0, 7, 2**64 - 5])
def test_each_seed_meets_one_member_in_every_other_seat(seed):
    result = against("held-out", episodes=18, seed=seed)
    turns = np.array([(seed + index) % 2**64 % len(MEMBERS) for index in range(18)])
    for turn, name in enumerate(MEMBERS):
        met = np.array(against(name, episodes=18, seed=seed)["scores"])[turns == turn].tolist()
        assert np.array(result["scores"])[turns == turn].tolist() == met
        own = result["by_opponent"][name]
        assert (own["score"], own["episodes"]) == (pytest.approx(fmean(met)), len(met))
    scores = {name: it["score"] for name, it in result["by_opponent"].items()}
    assert result["worst"] == min(scores.values()) == scores[result["worst_opponent"]]
    assert result["opponents"] == list(MEMBERS)


def test_a_member_that_was_not_met_has_no_score():
    assert list(against("held-out", episodes=2)["by_opponent"]) == list(MEMBERS[:2])


def test_the_mean_of_runs_has_the_mean_against_each_member():
    *runs, mean = against("held-out", ["random", "scripted"], episodes=12, across_seeds=True)
    for name in MEMBERS:
        expected = fmean(run["by_opponent"][name]["score"] for run in runs)
        assert mean["by_opponent"][name]["score"] == pytest.approx(expected)
    assert mean["worst"] == min(it["score"] for it in mean["by_opponent"].values())


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("survival", {"opponents": ["held-out", "random"]}, "no other opponent"),
        ("survival", {"opponents": "held-out", "track": "standard"}, "fixes `opponents`"),
        ("treasure-dungeon", {"opponents": "held-out"}, "takes no opponents"),
    ],
)
def test_a_population_that_cannot_be_met_is_refused(game, options, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.evaluate(game, "random", **options)


class Rival(playfield.Policy):
    observation_kind = ObservationKind()

    def act(self, observations, masks, ids, starts):
        return (np.abs(observations).sum(1) * 100).astype(int) % 4


def test_a_result_against_a_trained_member_is_verified(monkeypatch, tmp_path):
    find, file = lookup.find_player, tmp_path / "a.json"
    monkeypatch.setattr("playfield.envs.seating.lineup.held_out", lambda *_: ("hunter", "rival"))
    monkeypatch.setattr(
        lookup, "find_player", lambda it, *rest: Rival() if it == "rival" else find(it, *rest)
    )
    result = playfield.evaluate("survival", "scripted", track="expert", episodes=6, submit=file)
    assert result["worst_opponent"] == "hunter"
    assert verify_submission(file, 1000)["by_opponent"].keys() == result["by_opponent"].keys()

    for change in ({"worst": 1.0}, {"worst_opponent": "rival"}, {"by_opponent": {}}):
        body = read_document(file, "submission", 2)
        body["result"] |= change
        write_document(tmp_path / "changed.json", "submission", 2, body)
        with pytest.raises(playfield.InputError, match="does not hold"):
            verify_submission(tmp_path / "changed.json")


@pytest.mark.parametrize("name", ["survival", "plague-doctor"])
def test_each_task_holds_out_four_opponents_and_not_the_bot(name):
    for task in GAMES[name].tasks:
        members = held_out(make_setup(name, task.preset), task.role or "hero")
        assert len(set(members)) >= 4 and "scripted" not in members
