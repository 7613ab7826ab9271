"""`playfield dataset`"""

import tracemalloc
from pathlib import Path

import games
import minari
import numpy as np
import pytest
from trained import train

import playfield
from playfield.agents.integrations import datasets
from playfield.core.observe.kinds import ObservationKind


@pytest.fixture(autouse=True)
def own_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    monkeypatch.setattr(datasets, "REFERENCE_EPISODES", 4)


@pytest.fixture
def collect(command):
    def run(line):
        result = command(f"dataset {line} --minari me/data-v0 --json").json
        dataset = minari.load_dataset("me/data-v0")
        assert (result["steps"], result["episodes"]) == (dataset.total_steps, len(dataset))
        return dataset

    return run


def assert_its_env_plays_it_again(dataset):
    env = dataset.recover_environment().unwrapped
    notes = dataset.storage.get_episode_metadata(range(len(dataset)))
    for episode, noted in zip(dataset, notes, strict=True):
        seen = env.kind.array_of(env.layout, episode.observations)
        observation, _ = env.reset(seed=noted["seed"])
        for step, action in enumerate(episode.actions):
            assert np.array_equal(env.kind.array_of(env.layout, observation), seen[step])
            assert np.array_equal(env.action_masks(), episode.infos["action_mask"][step])
            observation, reward, terminated, truncated, info = env.step(action)
            is_cut = "score" not in noted and step == len(episode) - 1
            recorded = episode.rewards, episode.terminations, episode.truncations
            assert [reward, terminated, truncated or is_cut] == [it[step] for it in recorded]
        assert np.array_equal(env.kind.array_of(env.layout, observation), seen[-1])
        assert noted.get("score") == (games.side_score(info) if terminated or truncated else None)
    assert sum(map(len, dataset)) == dataset.total_steps
    return env


@pytest.mark.parametrize("entry", games.VARIANTS, ids=games.label)
def test_a_dataset_has_the_steps_that_its_env_gives(collect, entry):
    dataset = collect(f"{entry.env_id} --steps 700")
    assert dataset.total_steps == 700
    assert assert_its_env_plays_it_again(dataset).match.setup.split == "train"


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (
            "treasure-dungeon --observation dict --seed 18446744073709551615",
            ObservationKind("dict"),
        ),
        ("treasure-dungeon --observation pixels --preset none", ObservationKind("pixels")),
        ("playfield/TreasureDungeonExpert-v0", ObservationKind(hints=False)),
        ("survival --opponents hunter --opponents random", ObservationKind()),
        ("plague-doctor --role doctor", ObservationKind()),
    ],
)
def test_the_options_choose_the_env(collect, monkeypatch, line, kind):
    monkeypatch.setattr(datasets, "_MOST_BYTES", 40_000)  # a few games at a time
    env = assert_its_env_plays_it_again(collect(f"{line} --agent random --steps 250"))
    assert (env.kind, env.seat) == (kind, 4 if "doctor" in line else 0)


def test_it_names_its_agent_and_has_the_returns_of_random_play_and_of_the_bot(collect):
    dataset = collect("treasure-dungeon --agent scripted --steps 300")
    least, most = playfield.evaluate(
        "treasure-dungeon", ["random", "scripted"], episodes=4, split="train"
    )
    returns = np.array([least["reward"], most["reward"]])
    assert minari.get_normalized_score(dataset, returns) == pytest.approx([0, 1])
    assert dataset.storage.metadata["algorithm_name"] == "scripted"
    notes = dataset.storage.get_episode_metadata(range(4))
    assert [it["score"] for it in notes] == most["scores"]


def test_a_trained_agent_has_its_own_rules_and_observation(collect, tmp_path):
    train("treasure-dungeon", tmp_path, hints=False, config={"torch": 9})
    env = assert_its_env_plays_it_again(collect("treasure-dungeon --agent run --steps 50"))
    assert (env.hints, env.match.setup.config.torch) == (False, 9)


def test_a_policy_that_fails_leaves_no_dataset(command):
    Path("tiring.py").write_text(
        "calls = iter(range(60))\n"
        "def policy(observations, masks):\n"
        "    return masks.argmax(1) + 99 * (next(calls, None) is None)\n"
    )
    line = "dataset treasure-dungeon --agent tiring:policy --minari a-v0"
    assert "outside the action space" in command(line, status=2).err
    assert not Path("datasets/a-v0").exists()


def test_bad_options_are_refused_and_nothing_is_overwritten(collect, command):
    collect("coin-run --steps 5")
    for line, words in (
        ("--minari me/data-v0", "is already in"),
        ("--minari ../a", "is named like"),
        ("--minari b-v0 --steps 0", "steps"),
        ("--minari b-v0 --agent scriptd", "Did you mean"),
        ("--minari b-v0 --opponents random", "takes no opponents"),
    ):
        assert words in command(f"dataset coin-run {line}", status=2).err
    assert {name: it["total_steps"] for name, it in minari.list_local_datasets().items()} == {
        "me/data-v0": 5
    }


def test_minari_can_split_combine_and_extend_it(collect):
    dataset = collect("treasure-dungeon --steps 200")
    parts = minari.split_dataset(dataset, [1, len(dataset) - 1], seed=0)
    assert minari.combine_datasets(parts, "me/again-v0").total_steps == 200
    dataset.storage.update_from_storage(minari.load_dataset("me/again-v0").storage)
    assert sum(map(len, minari.load_dataset("me/data-v0"))) == 400


def test_it_is_small_on_disk_and_in_memory(collect, monkeypatch):
    games.finish(games.midgame(games.GAMES["gem-defense"]), "scripted")  # loads the kernels
    monkeypatch.setattr(datasets, "_MOST_BYTES", 4 << 20)
    tracemalloc.start()
    try:
        dataset = collect("gem-defense --steps 6000")  # 56 MB of observations
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 << 20
    assert dataset.storage.get_size() * 1e6 / dataset.total_steps < 1000
