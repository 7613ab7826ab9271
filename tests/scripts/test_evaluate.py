"""What `eval` offers a paper, and the datasets that `replay` makes."""

import statistics
import sys

import games
import minari
import numpy as np
import pettingzoo
import pytest
from PIL import Image

import playfield

POLICIES = """
import numpy

def right(observations, masks):
    return numpy.full(len(observations), 2)

def one_at_a_time(observation):
    return 2

class Right:
    def __call__(self, observations, masks):
        return right(observations, masks)

def too_few(observations, masks):
    return [1]

number = 3
"""


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(POLICIES)
    yield
    sys.modules.pop("mine", None)


@pytest.mark.parametrize(
    "name", ["mine:right", "mine.one_at_a_time", "mine:Right", "mine.py:right"]
)
def test_a_policy_of_ones_own_is_scored_as_in_an_env(command, name):
    env, scores = games.make(games.COIN_RUN, split="test"), []
    for seed in range(20):
        _, info = env.reset(seed=seed)
        while "score" not in info:
            *_, info = env.step(2)
        scores.append(games.side_score(info))
    result = command(f"eval coin-run --agent {name} --episodes 20 --json").json
    assert result["score"] == pytest.approx(statistics.mean(scores))
    assert result["score"] > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--agent mine:forward", "has no attribute 'forward'"),
        ("--agent yours:right", "No module named 'yours'"),
        ("--agent mine:number", "is not a policy"),
        ("--agent mine:too_few", "must return an action for each"),
        ("--agent random --across-seeds", "needs two runs or more"),
        ("--plot scores.txt", "must end in .png"),
        ("--workers 2", "go with --backend ray"),
    ],
)
def test_a_mistake_is_named(command, options, words):
    assert words in command(f"eval coin-run {options}", status=2).err


def test_across_seeds_gives_students_interval_and_the_plot_is_drawn(command):
    agents = "--agent random --agent scripted --agent mine:right"
    *runs, mean = command(f"eval coin-run {agents} --across-seeds --plot a.png --json").json
    scores = [run["score"] for run in runs]
    assert (mean["agent"], mean["score"]) == ("mean", pytest.approx(statistics.mean(scores)))
    assert mean["ci95"] == pytest.approx(4.303 * statistics.stdev(scores) / 3**0.5)
    with Image.open("a.png") as picture:
        assert np.asarray(picture).std() > 0


@pytest.mark.parametrize("entry", games.EVERY_GAME, ids=lambda entry: entry.name)
def test_a_dataset_holds_the_episodes_that_were_scored(command, entry):
    scored = command(f"eval {entry.name} --agent scripted --episodes 2 --record games --json").json
    assert command("replay games --minari me/bot-v0 --json").json["replays"] == 2
    dataset = minari.load_dataset("me/bot-v0")
    env, scores = dataset.recover_environment(), []
    for seed, episode in enumerate(dataset):
        observation, info = env.reset(seed=seed)
        for step, action in enumerate(episode.actions):
            assert np.array_equal(observation, episode.observations[step])
            assert np.array_equal(env.unwrapped.action_masks(), episode.infos["action_mask"][step])
            observation, *outcome, info = env.step(action)
            recorded = episode.rewards, episode.terminations, episode.truncations
            assert outcome == [column[step] for column in recorded]
        assert np.array_equal(observation, episode.observations[-1])
        scores.append(games.side_score(info))
    assert statistics.mean(scores) == pytest.approx(scored["score"])


def test_a_game_of_turns_gives_each_seat_its_own_moves(command):
    env = pettingzoo.make("aec", "playfield/Survival-v0", preset="arena")
    env.reset(seed=2)
    seen = {"hero_2": [], "hero_5": []}
    for seat in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        action = None if terminated or truncated else playfield.make_agent("hunter", env, seat)(0)
        if action is not None and seat in seen:
            seen[seat].append((observation.tolist(), action))
        env.step(action)
    env.save_replay("a.json")
    command("replay a.json --minari turns-v0 --seat hero_2 --seat hero_5")
    for episode, moves in zip(minari.load_dataset("turns-v0"), seen.values(), strict=True):
        assert [*zip(episode.observations.tolist(), episode.actions, strict=False)] == moves


def test_a_dataset_is_never_overwritten_or_mixed(command):
    for game in ("coin-run", "survival"):
        command(f"watch {game} --record {game}.json --json")
    command("replay coin-run.json --minari a-v0")
    for line, words in (
        ("coin-run.json --minari a-v0", "is already in"),
        ("coin-run.json --minari ../a", "is named like"),
        ("coin-run.json survival.json --minari b-v0", "another game"),
    ):
        assert words in command(f"replay {line}", status=2).err
    assert list(minari.list_local_datasets()) == ["a-v0"]
