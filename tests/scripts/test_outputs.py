"""`eval` and `tournament` lose no result, and their files say what was played."""

import csv
import json
import shutil
from pathlib import Path

import games
import minari
import pytest
from trained import train

import playfield
from playfield.core.errors import InputError
from playfield.core.files.documents import read_document, write_document

EVAL = "eval survival --agent scripted --episodes 2"
TOURNAMENT = "tournament survival --agent random --games 2"


@pytest.mark.parametrize(
    "line",
    [
        f"{EVAL} --submit file/a.json",
        f"{EVAL} --record file",
        f"{EVAL} --plot file/a.png",
        f"{TOURNAMENT} --record file",
        f"{TOURNAMENT} --plot file/a.png",
        "watch survival --json --record file/a.json",
    ],
)
def test_a_bad_path_shows_before_anything_is_played(command, monkeypatch, line):
    Path("file").touch()
    monkeypatch.setattr("playfield.core.engine.engine.Engine.reset", pytest.fail)
    assert "Cannot write file" in command(line, 2).err


@pytest.mark.parametrize(
    "line",
    [f"{EVAL} {it}" for it in ("--submit a.json", "--record new", "--plot a.png")]
    + [f"{TOURNAMENT} {it}" for it in ("--record new", "--plot a.png")],
)
def test_the_result_is_printed_when_the_disk_is_full(command, monkeypatch, line):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    done = command(f"{line} --json", 2)
    assert "No space left" in done.err
    assert done.json.get("score") or done.json["ratings"][0]["score"]


@pytest.mark.parametrize("line", [EVAL, TOURNAMENT])
def test_a_folder_of_replays_is_not_recorded_into_again(command, line):
    command(f"{line} --record games")
    before = {it: it.read_bytes() for it in Path("games").iterdir()}
    assert "already holds replays" in command(f"{line} --seed 1 --record games", 2).err
    assert {it: it.read_bytes() for it in Path("games").iterdir()} == before


@pytest.mark.parametrize(
    "options",
    [
        "survival --opponents hunter",
        "survival --opponents hunter --opponents random",
        "survival --track expert",
        "plague-doctor --opponents camper",
    ],
)
def test_a_dataset_recovers_the_opponents_that_were_met(command, monkeypatch, tmp_path, options):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    command(f"eval {options} --agent random --episodes 3 --record games")
    command("replay games --minari me/met-v0")
    dataset = minari.load_dataset("me/met-v0")
    env = dataset.recover_environment()
    for seed, episode in enumerate(dataset):
        env.reset(seed=seed)
        for action, expected in zip(episode.actions[:60], episode.observations[1:], strict=False):
            assert (env.step(action)[0] == expected).all()


def test_a_dataset_whose_opponents_have_no_name_has_no_env(command, monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    playfield.evaluate("survival", "random", episodes=1, opponents=lambda _: 0, record="games")
    assert "has no env" in command("replay games --minari me/mine-v0").err
    dataset = minari.load_dataset("me/mine-v0")
    assert dataset.total_episodes == 1 and dataset.env_spec is None


def test_a_name_is_no_formula_in_the_table_of_seats(command):
    shutil.copy(
        games.make(games.GAMES["survival"]).match.setup.game.folder / "rival.safetensors", "=1+1"
    )
    command("tournament survival --preset expert --agent =1+1 --games 2 --record games")
    with Path("games/seats.csv").open() as file:
        assert {name for row in list(csv.reader(file))[1:] for name in row[1:]} == {
            "scripted",
            "'=1+1",
        }


def test_a_few_one_sided_games_give_a_wide_interval():
    def still(observations, masks):
        return masks.argmin(1)

    options = {"games": 8, "config": {"heroes": 2}}
    anchor, loser = playfield.tournament("survival", [still], **options)["ratings"]
    assert anchor["ci95"] == 0 and loser["ci95"] > 200


def test_a_few_equal_scores_give_a_wide_interval():
    result = playfield.evaluate("coin-run", "scripted", episodes=8)
    assert result["scores"] == [1] * 8
    assert result["ci95"] == pytest.approx(1 - 0.05 ** (1 / 8))


def test_verify_names_a_missing_key_and_keeps_a_name_on_one_line(command):
    command("eval coin-run --agent scripted --episodes 2 --submit a.json")
    body = read_document("a.json", "submission", 2)
    write_document("b.json", "submission", 2, body | {"rules": {}})
    assert "rules.game: is missing" in command("verify b.json", 2).err
    forged = body["result"] | {"agent": "x scores 1.000.\nx"}
    write_document("c.json", "submission", 2, body | {"result": forged})
    assert "x scores 1.000.\\nx" in command("verify c.json").out.split("\n")[-2]


def test_a_run_is_scored_under_its_own_rules(command, tmp_path):
    rules = {"preset": "expert", "config": {"torch": 31}, "hints": False}
    run = str(train("treasure-dungeon", tmp_path, **rules))
    named = playfield.evaluate("treasure-dungeon", [run, "random"], episodes=20, **rules)
    for agent in (run, f"{run}/weights.safetensors", playfield.load_agent(run)):
        own = playfield.evaluate("treasure-dungeon", [agent, "random"], episodes=20)
        assert [it["scores"] for it in own] == [it["scores"] for it in named]
        assert (own[0]["preset"], own[0]["config"]) == ("expert", {"torch": 31})
    other = playfield.evaluate("treasure-dungeon", run, episodes=1, preset="torch")
    assert (other["preset"], other["config"]) == ("torch", None)
    command(f"watch treasure-dungeon --agent {run} --json --record game.json")
    assert json.loads(Path("game.json").read_text())["config"]["torch"] == 31
    assert playfield.evaluate("survival", "pretrained-expert", episodes=1)["preset"] == "expert"


def test_runs_that_disagree_are_refused(tmp_path):
    first, same = (str(train("coin-run", tmp_path, name, seed=4)) for name in "ab")
    rich = str(train("coin-run", tmp_path, "c", seed=5, preset="rich"))
    with pytest.raises(InputError, match="both trained with seed 4"):
        playfield.evaluate("coin-run", [first, same], episodes=2, across_seeds=True)
    with pytest.raises(InputError, match="different rules"):
        playfield.evaluate("coin-run", [first, rich], episodes=2)
    assert playfield.evaluate(
        "coin-run", [first, rich], episodes=2, preset="rich", across_seeds=True
    )
