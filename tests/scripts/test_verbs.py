"""list, eval, watch, replay and bench, as a user types them."""

import json
import statistics
from dataclasses import replace

import games
import pytest
from PIL import Image

import playfield
from playfield.core.errors import install_command
from playfield.core.registry import GAMES
from playfield.scripts import bench
from playfield.scripts.timing.peers import CARTPOLE, PEERS


def test_list_names_every_game(command):
    table = command("list").out
    assert all(entry.env_id in table for entry in GAMES.values())
    facts = command("list coin-run --json").json
    assert facts["presets"] == ["rich"]
    assert (facts["observation"], facts["actions"]) == ({"board": [2, 6, 6]}, [4])
    assert "board (2 x 6 x 6)" in command("list example/CoinRun-v0").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("eval coin-ran", "Did you mean 'coin-run'?"),
        ("eval coin-run --agent scriptd", "Did you mean 'scripted'?"),
        ("eval coin-run --agent pretrained", "No pretrained agent ships for Coin Run"),
        ("eval coin-run --agent .", "is not a run folder"),
        ("eval coin-run --preset rick", "Did you mean 'rich'?"),
        ("eval coin-run --split tests", "Did you mean 'test'?"),
        ("eval coin-run --episodes 0", "episodes must be a whole number from 1"),
        ("eval coin-run --seed -1", "seed must be a whole number from 0"),
        ("eval coin-run --opponents random", "takes no opponents"),
        ("eval coin-run --role doctor", "Unknown role 'doctor'"),
        ("watch coin-run --config none.toml", "Cannot read none.toml"),
        ("watch coin-run --terminal --json", "--terminal does not go with"),
        ("watch coin-run --seat plyer --json", "Did you mean 'player'?"),
        ("replay none.json", "Cannot read none.json"),
        ("bench --level 1", "name that game"),
    ],
)
def test_bad_input_gets_a_plain_message(command, line, words):
    done = command(line, status=2)
    assert words in done.err
    assert done.err.splitlines()[-1].startswith("Error: ")
    assert done.out == ""


def test_eval_equals_single_envs_on_the_test_split(command):
    result = command("eval coin-run --agent random --episodes 260 --seed 3 --json").json
    env, infos = games.make(games.COIN_RUN, split="test"), []
    for seed in range(3, 263):
        env.reset(seed=seed)
        infos.append(games.finish(env, "random"))
    scores = [info["score"] for info in infos]
    assert result["score"] == pytest.approx(statistics.mean(scores))
    assert result["ci95"] == pytest.approx(1.9692 * statistics.stdev(scores) / 260**0.5, 1e-4)
    coins = statistics.mean(info["coins"] for info in infos)
    assert (result["milestones"]["coins"], result["reward"]) == pytest.approx((coins, coins))


def test_eval_compares_agents(command):
    random, scripted = command("eval coin-run --episodes 1 --json").json
    assert (random["agent"], scripted["score"], scripted["ci95"]) == ("random", 1.0, None)
    lines = [line.split() for line in command("eval coin-run --preset rich").out.splitlines()]
    assert ["random", "scripted"] in lines
    assert next(line for line in lines if line[:1] == ["coins"])[2] == "12.0"


def test_a_watched_game_is_the_evaluated_one_and_replays(command):
    watched = command("watch coin-run --agent random --seed 4 --record a.json --json").json
    evaluated = command("eval coin-run --agent random --seed 4 --episodes 1 --json").json
    assert watched["seats"]["player"]["score"] == evaluated["score"]
    assert command("replay a.json --json").json == {"verified": True, **watched}
    assert command("replay a.json --terminal").out.count("@") == watched["steps"] + 1
    assert "@" not in command("replay a.json --check").out


def test_a_replay_that_ends_elsewhere_is_refused(command, tmp_path):
    command("watch coin-run --seed 1 --record a.json --json")
    file = tmp_path / "a.json"
    replay = playfield.Replay.load(file)
    replace(replay, steps=replay.steps[:-1]).save("short.json")
    assert "short.json: This replay does not reach" in command("replay short.json", status=2).err
    file.write_text(json.dumps({**json.loads(file.read_text()), "seed": 2}))
    assert "damaged or was edited" in command("replay a.json", status=2).err


def test_watch_fills_every_seat_unless_given_opponents(command):
    def choices(line):
        command(f"watch survival --agent random --seed 2 --record a.json --json {line}")
        replay = playfield.Replay.load("a.json")
        match = replay.begin()
        by = {name: match.engine.suggest(name)[0].tobytes() for name in ("random", "scripted")}
        assert by["random"][8:] != by["scripted"][8:]
        return replay.steps[0][1], by

    taken, by = choices("")
    assert taken == by["random"]
    taken, by = choices("--opponents scripted")
    assert taken == by["random"][:8] + by["scripted"][8:]


def test_watch_draws_a_gif_and_a_window(command):
    command("watch coin-run --seed 1 --gif out/a.gif --speed 4")
    with Image.open("out/a.gif") as film:
        assert film.n_frames > 3
    done = command("watch coin-run --seed 1 --speed 100")
    assert "score 1.000" in done.out
    assert "@" not in done.out  # it did not fall back to the terminal


def test_bench_reports_how_a_game_scales(command):
    line = "bench treasure-dungeon --scaling --rounds 1 --seconds 0.001 --resets 20000 --json"
    figures = command(line).json["scaling"]["treasure-dungeon"]
    assert 9 < figures.pop("memory_growth") <= 10
    assert figures.pop("resets_kib") < 1024
    assert min(figures.values()) > 0


def test_bench_reports_speeds_and_sizes(command, monkeypatch):
    peers = {CARTPOLE: PEERS[CARTPOLE], "other": lambda: __import__("absent")}
    monkeypatch.setattr(bench, "PEERS", peers)
    line = "bench coin-run --envs 4 --rounds 1 --seconds 0.001"
    done = command(f"{line} --json")
    assert f"Not installed: other. Get them by: {install_command('bench')}" in done.err
    speeds = {(row["api"], row["agent"]): row for row in done.json["speeds"]}
    assert set(speeds) == {(a, b) for a in ("single", "vector") for b in ("random", "scripted")}
    single, peer = speeds["single", "random"], done.json["peers"][CARTPOLE]
    assert single["ratio"] == pytest.approx(single["steps_per_second"] / peer)
    assert speeds["vector", "random"]["ratio"] is None
    assert done.json["games"]["coin-run"]["observation_bytes"] == 2 * 6 * 6 * 4
    features = {row["name"]: row for row in done.json["features"]}
    assert list(features) == [
        *("default", "int8, no copy", "no hints", "dict", "pixels"),
        *("200 scenarios", "bot's moves", "rollout"),
    ]
    usual = speeds["vector", "scripted"]["steps_per_second"]
    pool = features["200 scenarios"]
    assert pool["ratio"] == pytest.approx(pool["per_second"] / usual)
    assert "vector 4" in command(f"{line} --no-peers").out
