"""Tracks, and results that anyone can verify."""

import base64
import lzma

import games  # noqa: F401
import numpy as np
import pytest

import playfield
from playfield.agents.evaluate.submissions import verify_submission
from playfield.agents.lookup import lineup_for
from playfield.core.files.documents import read_document, write_document


def first_legal(observations, masks):
    return masks.argmax(1)


@pytest.fixture(scope="module")
def body(tmp_path_factory):
    file = tmp_path_factory.mktemp("submission") / "result.json"
    playfield.evaluate("survival", "hunter", episodes=6, submit=file)
    return lambda: read_document(file, "submission", 2)


@pytest.mark.parametrize(
    ("game", "agent", "role"),
    [
        ("coin-run", first_legal, None),
        ("treasure-dungeon", "scripted", None),
        ("survival", "random", None),
        ("plague-doctor", "scripted", "survivor"),
        ("plague-doctor", "random", "doctor"),
    ],
)
def test_an_honest_result_holds(game, agent, role, tmp_path):
    result = playfield.evaluate(game, agent, role=role, episodes=3, submit=tmp_path / "a.json")
    del result["scores"]
    assert verify_submission(tmp_path / "a.json") == result
    assert result["track"] == "standard"


def with_actions(body, change):
    actions = np.frombuffer(lzma.decompress(base64.b64decode(body["actions"])), "<u2")
    body["actions"] = base64.b64encode(lzma.compress(change(actions).tobytes())).decode()


def leave_out_a_seed(body):
    del body["episodes"][2]
    body["result"]["episodes"] -= 1


def play_weaker_opponents(body, tmp_path):
    """The actions and the scores of games against `random`, claimed for the track."""
    from playfield.agents.evaluate import playing, submissions
    from playfield.agents.setups import make_setup

    lineup = lineup_for("hunter", make_setup("survival", "arena", split="test"), None, ["random"])
    outcomes = playing.play_group(lineup, playing.SeedGroup(0, list(range(6))), record=True)
    result = body["result"] | playing.summarise(lineup, outcomes)
    submissions.write_submission(tmp_path / "weak.json", lineup, result, outcomes)
    body |= read_document(tmp_path / "weak.json", "submission", 2)


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        (lambda it, _: it["result"].update(score=1.0), "its score is"),
        (lambda it, _: it["result"].update(ci95=0.0), "its ci95 is"),
        (lambda it, _: it["result"]["milestones"].update(kills=9.0), "its kills is"),
        (lambda it, _: it["result"].update(episodes=1000), "episodes must be 6"),
        (lambda it, _: it["result"].update(opponents=["random"]), "opponents must be"),
        (lambda it, _: it["result"].update(track="expert"), "track must be"),
        (lambda it, _: it["episodes"][1].update(score=2.0), "seed 1 scores"),
        (lambda it, _: it["episodes"][1].update(seed=77), "77 in the place of 1"),
        (lambda it, _: it["episodes"][1].update(steps=10**12), "more steps than"),
        (lambda it, _: leave_out_a_seed(it), "3 in the place of 2"),
        (lambda it, _: it["rules"]["config"].update(step_limit=77), "see step_limit"),
        (lambda it, _: it["rules"].update(split="train"), "see split"),
        (lambda it, _: it.update(actions="?a"), "actions are damaged"),
        (lambda it, _: with_actions(it, lambda actions: actions[1:]), "not as many"),
        (lambda it, _: with_actions(it, lambda actions: actions + 9), "outside the action space"),
        (lambda it, _: with_actions(it, lambda actions: actions * 0), "seed"),
        (play_weaker_opponents, "seed"),
    ],
)
def test_a_changed_result_is_refused_whatever_its_checksum(body, cheat, words, tmp_path):
    changed = body()
    cheat(changed, tmp_path)
    write_document(tmp_path / "a.json", "submission", 2, changed)
    with pytest.raises(playfield.InputError, match=f"does not hold.*{words}"):
        verify_submission(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seed": 5}, "from seed 0"),
        ({"split": "train"}, "the test split"),
        ({"preset": "none"}, "fixes `preset`"),
        ({"opponents": "random"}, "fixes `opponents`"),
        ({"config": {"sight": 3}}, "fixes `config`"),
        ({"track": "expret"}, "Did you mean 'expert'"),
    ],
)
def test_what_is_off_the_track_cannot_be_submitted(options, words, tmp_path):
    with pytest.raises(playfield.InputError, match=words):
        playfield.evaluate("survival", "random", submit=tmp_path / "a.json", **options)
    assert not list(tmp_path.iterdir())
