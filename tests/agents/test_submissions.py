"""Tracks, and results that anyone can verify."""

import base64
import hashlib
import lzma
import random
import shutil
from pathlib import Path

import games
import numpy as np
import pytest
from trained import TINY, train

import playfield
from playfield.agents.evaluate import playing
from playfield.agents.lookup import lineup_for
from playfield.agents.setups import make_setup
from playfield.agents.submissions import networks, verify
from playfield.agents.submissions.moves import moves_of
from playfield.agents.submissions.verify import verify_submission
from playfield.core.files.documents import read_document, write_document


def submitted(folder, game, agent, **options):
    result = playfield.evaluate(game, agent, submit=folder / "a.json", **options)
    return result, read_document(folder / "a.json", "submission", 2)


def refused(body, folder, words):
    write_document(folder / "b.json", "submission", 2, body)
    with pytest.raises(playfield.InputError, match=f"does not hold.*{words}"):
        verify_submission(folder / "b.json")


@pytest.mark.parametrize(("game", "role"), [("coin-run", None), ("plague-doctor", "survivor")])
def test_honest_moves_hold_as_a_replay(game, role, tmp_path):
    choices = games.make(games.GAMES[game]).match.setup.plan.choices
    result, _ = submitted(tmp_path, game, games.HashPolicy(choices), role=role, episodes=3)
    del result["scores"]
    checked = verify_submission(tmp_path / "a.json")
    assert {key: checked[key] for key in result} == result
    assert (checked["track"], checked["evidence"], checked["class"]) == (
        "standard",
        "replay",
        "other",
    )
    assert checked["claimed"] == checked["score"] and "only 3 of" in checked["no_row"]


@pytest.mark.parametrize("agent", ["random", "scripted", "pretrained"])
def test_an_agent_is_run_again_on_new_seeds(agent, tmp_path, monkeypatch):
    # With seeds that are truly drawn, an honest file fails one check in a thousand.
    monkeypatch.setattr(verify.secrets, "randbits", random.Random(0).getrandbits)
    result, body = submitted(tmp_path, "survival", agent)
    first, second = (verify_submission(tmp_path / "a.json") for _ in range(2))
    assert (first["evidence"], first["claimed"], first["no_row"]) == (
        "rerun",
        result["score"],
        None,
    )
    assert first["measured_seed"] != second["measured_seed"] and first["score"] != second["score"]
    options = {"track": "standard", "seed": first["measured_seed"]}
    own = playfield.evaluate("survival", agent, **options)
    assert (first["score"], first["ci95"]) == (own["score"], own["ci95"])
    assert (tmp_path / "a.json").stat().st_size < 10_000  # it only names what ships
    body["result"]["score"] += 0.02
    refused(body, tmp_path, "its score is")


def test_a_network_that_knows_only_the_tracks_seeds_is_refused(tmp_path, monkeypatch):
    """No small network can learn 1,000 levels in a test, so the bot stands in for one."""
    _, body = submitted(tmp_path, "coin-run", "scripted")

    def play(lineup, count, seed=0):
        return playing.play_episodes(
            lineup_for("random" if seed else "scripted", lineup.setup), count, seed
        )

    monkeypatch.setattr(verify, "play_episodes", play)
    refused(body, tmp_path, "on the new seeds")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for seed in (1, 2):
        train("coin-run", folder, f"coin-run-{seed}", seed=seed)
    return folder


def test_several_seeds_are_held_in_one_file(runs, tmp_path):
    mean, body = submitted(tmp_path, "coin-run", runs / "{task}-{seed}")
    each = playfield.evaluate(
        "coin-run", [runs / "coin-run-1", runs / "coin-run-2"], track="standard"
    )
    assert mean["score"] == pytest.approx(np.mean([it["score"] for it in each]))
    checked = verify_submission(tmp_path / "a.json", 1000)
    assert [checked[it] for it in ("training_seeds", "class", "budget")] == [
        2,
        "learning from scratch",
        "1M",
    ]
    body["entries"][1] = body["entries"][0]
    refused(body, tmp_path, "the same network twice")


def test_a_network_is_known_by_its_hash(runs, tmp_path, monkeypatch):
    _, body = submitted(tmp_path, "coin-run", runs / "coin-run-1", episodes=20)
    other = (runs / "coin-run-2" / "weights.safetensors").read_bytes()
    body["entries"][0]["network"]["data"] = base64.b64encode(other).decode()
    refused(body, tmp_path, "SHA-256")
    body["entries"][0]["network"]["sha256"] = hashlib.sha256(other).hexdigest()
    body["result"]["score"] = 1.0
    refused(body, tmp_path, "its score is")

    monkeypatch.setattr(networks, "_MOST_HELD", 0)
    _, body = submitted(tmp_path, "coin-run", runs / "coin-run-1", episodes=20)
    refused(body, tmp_path, "Put that beside it")
    shutil.copy(runs / "coin-run-1" / "weights.safetensors", tmp_path)
    assert verify_submission(tmp_path / "a.json", 1000)["evidence"] == "rerun"


def test_a_file_cannot_name_code_to_run(tmp_path):
    _, body = submitted(tmp_path, "coin-run", "scripted", episodes=2)
    for name in ("os:getcwd", "llm:mockllm/model", "search", str(tmp_path)):
        refused(body | {"entries": [{"built_in": name}]}, tmp_path, "Unknown built-in agent")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"split": "test"}, "met the test split"),
        ({"opponents": ["hunter"]}, "met the held-out opponent hunter"),
        ({"imitate": 64, "teacher": "rival"}, "met the held-out opponent rival"),
    ],
)
def test_a_track_refuses_a_network_that_met_its_test(options, words, tmp_path):
    recipe = TINY + "imitation = { envs = 4, horizon = 16 }" * ("teacher" in options)
    run = train("survival", tmp_path, preset="expert", hints=False, recipe=recipe, **options)
    alone = shutil.copy(run / "weights.safetensors", tmp_path / "alone.safetensors")
    for agent in (run, alone, f"search:4:{run}"):
        with pytest.raises(playfield.InputError, match=words):
            playfield.evaluate("survival", agent, track="expert", episodes=1)
    assert playfield.evaluate("survival", alone, episodes=1)["preset"] == "expert"
    _, body = submitted(tmp_path, "survival", "random", track="expert", episodes=2)
    network = networks.network_of(alone, make_setup("survival").game).model_dump()
    refused(body | {"entries": [{"network": network}]}, tmp_path, words)


def test_a_teacher_is_help(tmp_path):
    recipe = TINY + "imitation = { envs = 4, horizon = 16 }"
    submitted(
        tmp_path, "coin-run", train("coin-run", tmp_path, recipe=recipe, imitate=64), episodes=9
    )
    assert verify_submission(tmp_path / "a.json", 1000)["class"] == "learning with help"


def moves(body):
    return body["entries"][0]["moves"]


def with_actions(body, change):
    actions = np.frombuffer(lzma.decompress(base64.b64decode(moves(body)["actions"])), "<u2")
    moves(body)["actions"] = base64.b64encode(lzma.compress(change(actions).tobytes())).decode()


def leave_out_a_seed(body):
    del moves(body)["episodes"][2]
    body["result"]["episodes"] -= 1


def play_weaker_opponents(body):
    """The actions and the scores of games against `random`, claimed for the track."""
    lineup = lineup_for("hunter", make_setup("survival", split="test"), None, ["random"])
    outcomes = playing.play_group(lineup, list(range(6)), record=True)
    body["result"] |= playing.summarise(lineup, outcomes)
    body["entries"][0]["moves"] = moves_of(lineup, outcomes).model_dump()


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        (lambda it: it["result"].update(score=1.0), "its score is"),
        (lambda it: it["result"].pop("score"), "its score is"),
        (lambda it: it["result"].update(ci95=0.0), "its ci95 is"),
        (lambda it: it["result"]["milestones"].update(kills=9.0), "its kills is"),
        (lambda it: it["result"].update(episodes=1000), "episodes must be 6"),
        (lambda it: it["result"].update(opponents=["random"]), "opponents must be"),
        (lambda it: it["result"].update(track="expert"), "track must be"),
        (lambda it: it.update(track_version=9), "has no version 9"),
        (lambda it: moves(it)["episodes"][1].update(score=2.0), "seed 1 scores"),
        (lambda it: moves(it)["episodes"][1].update(seed=77), "77 in the place of 1"),
        (lambda it: moves(it)["episodes"][1].update(steps=10**12), "more steps than"),
        (leave_out_a_seed, "3 in the place of 2"),
        (lambda it: it["rules"]["config"].update(step_limit=77), "see step_limit"),
        (lambda it: it["rules"].update(split="train"), "see split"),
        (lambda it: moves(it).update(actions="?a"), "actions are damaged"),
        (lambda it: with_actions(it, lambda actions: actions[1:]), "not as many"),
        (lambda it: with_actions(it, lambda actions: actions + 9), "outside the action space"),
        (lambda it: with_actions(it, lambda actions: 3 - actions), "seed"),
        (play_weaker_opponents, "seed"),
    ],
)
def test_changed_moves_are_refused_whatever_their_checksum(cheat, words, tmp_path):
    _, body = submitted(tmp_path, "survival", games.HashPolicy([4]), episodes=6)
    cheat(body)
    refused(body, tmp_path, words)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seed": 5}, "from seed 0"),
        ({"split": "train"}, "the test split"),
        ({"episodes": 1001}, "has no more"),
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


@pytest.mark.parametrize("task", ["gem-defense", "doctor", "survivor"])
def test_version_1_of_the_expert_track_verifies_under_its_own_rules_only(task, tmp_path):
    file = Path(__file__).parents[1] / "released" / "expert-track-1" / f"{task}.json"
    checked, body = verify_submission(file), read_document(file, "submission", 2)
    assert (checked["evidence"], checked["score"]) == ("replay", body["result"]["score"])
    body["rules"]["config"]["ticks_per_step"] += 1
    write_document(tmp_path / "b.json", "submission", 1, body)
    with pytest.raises(playfield.InputError, match="rules are not the expert track's"):
        verify_submission(tmp_path / "b.json")
