"""Scoring a `reply(prompt)` function, which needs no extra, and exporting transcripts."""

import json
import sys
from itertools import cycle
from pathlib import Path

import gymnasium
import pytest
from games import EVERY_GAME, SHIPPED, cut_short

import playfield
from playfield import InputError, LanguageModel
from playfield.scripts.main import main

DUNGEON = "treasure-dungeon"


def first_command(prompt):
    return "I have thought it over.\nAction: 1"


def exported(game, agent, **options):
    playfield.export_transcripts(game, agent, "chats.jsonl", **options)
    return [json.loads(line) for line in Path("chats.jsonl").read_text().splitlines()]


def copying(lines):
    """A text player that answers each prompt of the transcripts as they do."""
    replies = {json.dumps(line["messages"][:-1]): line["messages"][-1]["content"] for line in lines}
    return LanguageModel(lambda prompt: replies[json.dumps(prompt.messages)])


@pytest.mark.parametrize(
    ("entry", "role"),
    [(entry, task.role) for entry in SHIPPED for task in entry.tasks] + [(EVERY_GAME[-1], None)],
    ids=lambda it: getattr(it, "name", it),
)
def test_a_text_player_that_copies_the_bot_scores_as_the_bot_does(entry, role):
    options = {"episodes": 1 if role or "defense" in entry.name else 3, "seed": 2, "role": role}
    options |= {"split": "test", "config": {"survivors": 2, "time_limit": 40} if role else None}
    lines = exported(entry.name, "scripted", **options)
    bot, copy = playfield.evaluate(entry.name, ["scripted", copying(lines)], **options)
    assert bot["score"] > 0
    for key in ("scores", "reward", "steps", "milestones"):
        assert copy[key] == bot[key]
    assert (copy["refusals"], copy["calls"] * options["episodes"]) == (0, len(lines))
    assert {line["score"] for line in lines} == set(bot["scores"])
    if "defense" in entry.name:
        assert copy["calls"] < 80


@pytest.mark.parametrize("game", ["gem-defense", "squad-defense"])
def test_orders_that_are_cancelled_can_be_exported_too(game):
    options = {"episodes": 1, "split": "test", "config": {"time_limit": 40}}
    player = copying(exported(game, "random", **options))
    random, copy = playfield.evaluate(game, ["random", player], **options)
    assert (copy["milestones"], copy["refusals"]) == (random["milestones"], 0)


@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_a_model_that_never_gives_a_command_gets_a_score_in_fifteen_calls_a_seat(entry):
    side = 4 if entry.name == "plague-doctor" else 1
    config = cut_short(entry, 60) if side > 1 else None
    replies = cycle(["", "help", None, "I would rather not."])
    model = LanguageModel(lambda prompt: next(replies))
    result = playfield.evaluate(entry.name, model, episodes=1, seed=1, config=config)
    assert result["calls"] == result["refusals"] <= 15 * side
    assert result["lost_turns"] >= result["calls"] / 3 >= 1
    assert "input_tokens" not in result
    if entry.name != "survival":  # where a lost turn is a random move
        assert result["score"] == 0


def test_a_model_plays_its_whole_side_and_each_seat_has_its_own_conversation():
    prompts = []
    model = LanguageModel(lambda prompt: prompts.append(prompt) or "wait")
    config = cut_short(SHIPPED[-1], 20)
    assert playfield.evaluate("plague-doctor", model, episodes=1, config=config)["score"] == 0
    names = [prompt.partition("You are survivor_")[2][0] for prompt in prompts]
    assert names == list("0123") * 4
    assert [len(prompt.messages) for prompt in prompts[:12:4]] == [2, 4, 6]


@pytest.mark.parametrize(("hints", "room"), [(True, 1500), (False, 6000)])
def test_the_history_is_the_latest_turns_without_reasoning_or_refusals(hints, room):
    prompts, script = [], ["<think>secret</think>Action: 1", "dance", "Action: 1"]

    def reply(prompt):
        prompts.append(prompt.messages)
        return script.pop(0) if script else "x" * 900 + "\nAction: 1"

    result = playfield.evaluate(DUNGEON, LanguageModel(reply), episodes=1, seed=1, hints=hints)
    assert [it["role"] for it in prompts[2]] == ["system", *["user", "assistant"] * 2, "user"]
    assert prompts[2][2]["content"] == "Action: 1"
    assert prompts[2][-1]["content"].startswith("There is no command 'dance'.")
    assert "dance" not in str(prompts[3])
    histories = [sum(len(it["content"]) for it in prompt[1:-1]) for prompt in prompts]
    assert room - 1000 < max(histories) <= room
    assert len(prompts[-1][-2]["content"]) == 500
    assert (result["refusals"], result["lost_turns"]) == (1, 0)


@pytest.mark.parametrize(("stop", "log_dir"), [(KeyboardInterrupt, "logs"), (OSError, None)])
def test_a_run_that_was_stopped_goes_on_from_its_finished_episodes(stop, log_dir, capsys):
    starts = []

    def reply(prompt):
        if len(prompt.messages) == 2:
            starts.append(prompt)
            if len(starts) == 3:
                raise stop
        return "1", 10, 2

    model = LanguageModel(reply, log_dir=log_dir)
    options = {"episodes": 4, "record": "replays", "config": {"torch": 4}}
    with pytest.raises(stop):
        playfield.evaluate(DUNGEON, model, **options)
    assert "2 of 4 episodes are kept" in capsys.readouterr().err
    model = LanguageModel(reply, log_dir=log_dir) if log_dir else model
    resumed = playfield.evaluate(DUNGEON, model, **options)
    assert (len(starts), len(list(Path("replays").iterdir()))) == (5, 4)
    assert resumed == playfield.evaluate(DUNGEON, model, **options | {"record": None})
    assert len(starts) == 9  # a finished run is not used again
    assert resumed["input_tokens"] == 10 * resumed["calls"]
    assert Path("logs").exists() == bool(log_dir)


def test_a_run_goes_on_only_with_the_same_settings():
    calls = []

    def reply(prompt):
        calls.append(len(prompt.messages))
        if calls.count(2) == 2:
            raise ConnectionError
        return "1"

    with pytest.raises(ConnectionError):
        playfield.evaluate(DUNGEON, LanguageModel(reply, log_dir="logs"), episodes=2)
    calls.clear()
    model = LanguageModel(reply, log_dir="logs")
    assert playfield.evaluate(DUNGEON, model, episodes=1, config={"torch": 5})["calls"] == len(
        calls
    )


def test_the_command_scores_a_function_with_no_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    monkeypatch.setitem(sys.modules, "my_model", sys.modules[__name__])
    with pytest.raises(SystemExit) as stop:
        main(["eval", DUNGEON, "--agent", "llm:my_model:first_command", "--episodes", "2"])
    table, remarks = capsys.readouterr()
    assert stop.value.code == 0
    assert "expect about" in remarks.splitlines()[0]
    assert {"score", "calls", "refusals", "lost_turns"} < set(table.split())
    episode = json.loads(next(Path("runs/llm").glob("*/episodes/1.json")).read_text())
    assert episode["transcripts"]["player"][2]["content"] == first_command("")


def test_a_model_sits_in_a_tournament(capsys):
    result = playfield.tournament("survival", [LanguageModel(first_command), "random"], games=3)
    assert {it["agent"] for it in result["ratings"]} == {"llm:first_command", "random", "scripted"}
    assert result["failed"] == []
    assert "in each of 8 games as hero" in capsys.readouterr().err


def test_a_model_plays_an_env_through_make_agent_and_is_shown_no_hints_if_so_asked():
    env = gymnasium.make("playfield/TreasureDungeon-v0")
    agent = playfield.make_agent(LanguageModel(lambda prompt: "go west"), env)
    assert agent(env.reset(seed=1)[0]) == playfield.TextSeat(env).read("go west")[0]
    prompts = []
    playfield.evaluate(
        DUNGEON, LanguageModel(prompts.append, pictures=True), hints=False, episodes=1
    )
    assert not any("room N" in prompt or "[@]" in prompt for prompt in prompts)
    assert prompts[0].picture.startswith(b"\x89PNG")


def test_a_picture_shows_only_what_the_seat_sees():
    def picture(far):
        heroes = [{"name": "A", "x": 0, "y": 0}, {"name": "B", "x": far, "y": 9}]
        heroes = [hero | {"health": 9, "power": 9} for hero in heroes]
        config = {"width": 10, "height": 10, "heroes": heroes, "consumables": [], "step_limit": 1}
        pictures = []
        model = LanguageModel(lambda prompt: pictures.append(prompt.picture) or "1", pictures=True)
        playfield.evaluate(
            "survival", model, episodes=1, preset="none", config=config | {"sight": 3}
        )
        return pictures[0]

    assert picture(8).startswith(b"\x89PNG")
    assert picture(8) == picture(2)


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("llm:gpt", "PROVIDER/MODEL"),
        ("llm:no_module:reply", "Cannot import"),
        ("llm:json:dumps,temperature=0", "`temperature` is for a named model"),
        ("llm:openai/gpt,api_key=sk-123", "`api_key` would put a key into results"),
        ("llm:openai/gpt,base_url=http://me:sk-123@127.0.0.1", "`base_url` would put a key"),
        ("llm:builtins:len", "must return a string"),
    ],
)
def test_a_wrong_model_is_refused_with_the_reason(agent, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        playfield.evaluate(DUNGEON, agent, episodes=1)
    assert "sk-123" not in str(refusal.value)


def test_the_command_writes_transcripts_of_training_levels():
    with pytest.raises(SystemExit) as stop:
        main(["transcripts", DUNGEON, "out.jsonl", "--episodes", "2"])
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert stop.value.code == 0
    assert lines == exported(DUNGEON, "scripted", episodes=2, split="train")
    assert {(line["version"], line["seed"]) for line in lines} == {(1, 0), (1, 1)}


def test_a_grpo_rollout_earns_the_return_of_its_episode():
    env = playfield.GRPOEnv(DUNGEON)
    expected = playfield.evaluate(DUNGEON, "scripted", episodes=1, seed=1, split="train")
    assert "Commands:" in env.reset(seed=1, prompt=[])
    for line in exported(DUNGEON, "scripted", episodes=1, seed=1):
        view = env.play(line["messages"][-1]["content"])
    assert "The game is over." in view
    assert (env.get_reward(), env.score) == pytest.approx((expected["reward"], expected["score"]))
    env.reset(seed=1)
    assert (env.get_reward() < 0, env.score) == (True, 0)  # stopping early loses the other turns
    with pytest.raises(InputError, match="`seed` column"):
        env.reset()
