"""A file of every format, as commit c4c5fc2 wrote it. `expected.json` has what it made of them."""

import json
import shutil
import zlib
from pathlib import Path
from types import SimpleNamespace

import games
import numpy as np
import pytest
from torch import nn

import playfield
from playfield.agents.llm.episodes import Journal
from playfield.agents.search.search import search_settings
from playfield.agents.submissions.verify import verify_submission
from playfield.app.editor.document import data_of, drafts_in
from playfield.app.shell.store import Progress, SavedFile, Settings
from playfield.core.files.disk import read_table
from playfield.core.files.documents import read_document, write_document
from playfield.envs.entry_file import parse_entry
from playfield.net.folders import Tickets

FOLDER = Path(__file__).parent / "0.1-c4c5fc2"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
RUNS = [name for name in EXPECTED["evaluations"] if name != "llm"]


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_a_snapshot_of_the_plain_rules_restores_in_the_default_env(entry):
    name, env = f"no-preset/{entry.name}.json", games.make(entry)
    env.reset(seed=0)
    env.set_state(playfield.Snapshot.load(FOLDER / name))
    assert zlib.crc32(env.observe().tobytes()) == EXPECTED["observation_crc32"][name]
    assert list(games.play(env, "scripted", 3))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_scores_as_it_did_and_goes_on(name, tmp_path):
    folder = shutil.copytree(FOLDER / name, tmp_path / "run")
    network = nn.Sequential(nn.Linear(80, 4), nn.BatchNorm1d(4), nn.Tanh())
    given = {"network": network} if "own" in name else {}
    game = read_table(folder / "run.json")["game"]
    agent = playfield.load_agent(folder, **given)
    if not (network := agent.network).memory_size:
        seen = np.linspace(0, 1, network.layout.size)[None], np.ones((1, sum(network.choices)))
        assert agent.assess(*seen).values[0] == pytest.approx(EXPECTED["values"][name], abs=1e-5)
    result = playfield.evaluate(game, agent, episodes=4)
    assert {key: result[key] for key in ("scores", "steps")} == EXPECTED["evaluations"][name]
    steps = 512 * 32 if "ray" in name else 256  # not less than it has
    assert playfield.train(resume=folder, steps=steps + 1, **given)["steps"] > steps


@pytest.mark.parametrize("name", ["recipe.toml", "ray-recipe.toml"])
def test_a_recipe_trains(name, tmp_path):
    with pytest.warns(match="has no effect|out of date"):
        playfield.train("treasure-dungeon", out=tmp_path, steps=1, recipe=FOLDER / name)
    assert playfield.load_agent(tmp_path).network.recipe.hidden == [4]


@pytest.mark.parametrize("name", ["submission.json", "submission-expert.json"])
def test_a_submission_holds(name):
    claimed = read_table(FOLDER / name)["result"]["score"]
    assert verify_submission(FOLDER / name)["score"] == pytest.approx(claimed)


def test_a_language_models_run_keeps_its_episodes(tmp_path):
    (folder,) = shutil.copytree(FOLDER / "llm", tmp_path / "llm").iterdir()
    settings = read_document(folder / "run.json", "llm-run", 1)["settings"]
    write_document(folder / "run.json", "llm-run", 1, {"settings": settings, "finished": False})
    (episode,) = Journal.open(folder.parent, settings, "any code").episodes.values()
    played = {"scores": [episode.outcome.report["score"]], "steps": episode.outcome.steps}
    assert played == EXPECTED["evaluations"]["llm"]


def test_transcripts_are_chats_that_end_in_a_command():
    """Only other programs read them."""
    for line in (FOLDER / "transcripts.jsonl").read_text("utf-8").splitlines():
        assert json.loads(line)["messages"][-1]["content"].startswith("Action: ")


def test_a_games_own_files_open():
    folder = FOLDER / "game"
    entry = parse_entry(read_table(folder / "entry.toml"), "entry.toml", None)
    assert (entry.env_id, entry.tasks[0].held_out[0]) == ("playfield/Survival-v0", "hunter")
    stored = read_table(folder / "search.toml")["simulations"]
    assert search_settings(SimpleNamespace(folder=folder)).simulations == stored
    env = games.make(entry, config=folder / "game.toml", level=folder / "level.toml")
    env.reset(seed=0)
    assert list(games.play(env, "scripted", 3))


def test_the_data_folder_opens(tmp_path, monkeypatch):
    data = shutil.copytree(FOLDER / "data", tmp_path / "data")
    monkeypatch.setenv("PLAYFIELD_DATA", str(data))
    settings = SavedFile(Settings, data / "settings.json", pytest.fail).value
    assert (settings.volume, settings.keys) == (3, {"pause": [112]})
    assert settings.choices == {"survival": {"preset": "arena"}}
    assert SavedFile(Progress, data / "progress.json", pytest.fail).value.taught == ["survival"]
    (draft,) = drafts_in(data / "drafts/survival")
    assert draft.name == "larders.toml" and "Кладовые" in data_of(draft).values()
    assert Tickets(SimpleNamespace(secret=b"secret")).recall("Мира") == ["0123456789abcdef" * 2]
