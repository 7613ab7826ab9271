"""Scoring a `reply(prompt)` function, which needs no extra, and exporting transcripts."""

import json
import shutil
import sys
import tracemalloc
from functools import partial
from itertools import cycle
from pathlib import Path

import gymnasium
import pytest
from games import SHIPPED, VARIANTS, cut_short

import playfield
from playfield import InputError, LanguageModel
from playfield.agents.llm.fingerprints import fingerprint
from playfield.scripts.main import main

DUNGEON = "treasure-dungeon"


def first_command(prompt):
    return "I have thought it over.\nAction: 1"


def exported(game, agent, **options):
    playfield.export_transcripts(game, agent, "chats.jsonl", **options)
    return [json.loads(line) for line in Path("chats.jsonl").read_text().splitlines()]


def copying(lines):
    """A text player that answers each prompt of the transcripts as they do."""
    replies = {json.dumps(line["prompt"]): line["completion"][0]["content"] for line in lines}
    return LanguageModel(lambda prompt: replies[json.dumps(prompt.messages)])


@pytest.mark.parametrize(
    ("entry", "role"),
    [(entry, task.role) for entry in VARIANTS for task in entry.tasks],
    ids=lambda it: getattr(it, "name", it),
)
def test_a_text_player_that_copies_the_bot_scores_as_the_bot_does(entry, role):
    is_long = role or "defense" in entry.name or "Teams" in entry.env_id
    options = {"episodes": 1 if is_long else 3, "seed": 2, "role": role}
    options |= {"split": "test", "config": {"survivors": 2, "time_limit": 40} if role else None}
    lines = exported(entry.env_id, "scripted", **options)
    bot, copy = playfield.evaluate(entry.env_id, ["scripted", copying(lines)], **options)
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


def test_a_finished_model_is_not_paid_for_again_when_the_next_fails():
    calls, failures = [], [ConnectionError]

    def first(prompt):
        return calls.append(prompt) or "1"

    def second(prompt):
        if failures:
            raise failures.pop()
        return "1"

    def score():
        models = [LanguageModel(it, log_dir="logs") for it in (first, second)]
        return playfield.evaluate(DUNGEON, models, episodes=2, config={"torch": 4})

    with pytest.raises(ConnectionError):
        score()
    paid = len(calls)
    assert 2 * score()[0]["calls"] == len(calls) == paid
    score()
    assert len(calls) == 2 * paid


SOURCE = """
STARTS, FAILURES, calls = [], [], 0
COMMAND = "1"

def helper():
    return COMMAND

def reply(prompt):
    global calls
    calls += 1
    STARTS.extend([prompt] * (len(prompt.messages) == 2))
    if len(STARTS) == 2 and FAILURES:
        raise FAILURES.pop()
    return helper()
"""


@pytest.mark.parametrize("has_file", [True, False])  # a notebook's cell has none
@pytest.mark.parametrize(
    ("old", "new", "played"),
    [
        ("def helper", "# a comment\n\ndef helper", 1),
        ("return helper()", "return helper() + '.'", 2),
        ("return COMMAND", "return 'Action: ' + COMMAND", 2),
        ('"1"', '"Action: 1"', 2),
    ],
)
def test_a_run_goes_on_only_with_the_same_function(old, new, played, has_file):
    def score(source, failures):
        if has_file:
            Path("mine.py").write_text(source)
        exec(compile(source, "mine.py", "exec"), module := {})
        module["FAILURES"] += failures
        module["calls"] += len(failures)
        model = LanguageModel(module["reply"], log_dir="logs")
        playfield.evaluate(DUNGEON, model, episodes=2, config={"torch": 4})
        return len(module["STARTS"])

    with pytest.raises(ConnectionError):
        score(SOURCE, [ConnectionError])
    assert score(SOURCE.replace(old, new), []) == played


def test_closures_objects_and_partials_are_told_apart_by_their_settings():
    class Player:
        def __init__(self, command):
            self.command, self.calls = command, 0

        def __call__(self, prompt):
            self.calls += 1
            return self.command

    def closure(command):
        return lambda prompt: command

    def bound(command):
        return partial(lambda prompt, command: command, command=command)

    for make in (Player, closure, bound, lambda command: Player(command).__call__):
        (used := make("1"))("a prompt")
        assert fingerprint(used) == fingerprint(make("1")) != fingerprint(make("2"))


def test_a_run_of_version_1_goes_on(capsys):
    shutil.copytree(Path(__file__).parents[2] / "released" / "0.1" / "llm", "logs")
    options = {"episodes": 3, "config": {"torch": 4}}
    resumed = playfield.evaluate(DUNGEON, LanguageModel(first_command, log_dir="logs"), **options)
    assert "Going on from 2 finished episodes" in capsys.readouterr().err
    assert resumed == playfield.evaluate(DUNGEON, LanguageModel(first_command), **options)


@pytest.mark.parametrize("agent", ["scripted", LanguageModel(first_command)])
def test_a_model_among_the_opponents_is_counted(agent, capsys):
    calls = []
    rival = LanguageModel(lambda prompt: (calls.append(prompt) or "up", 10, 2))
    options = {"episodes": 2, "opponents": rival, "config": {"step_limit": 2}}
    result = playfield.evaluate("survival", agent, **options)
    assert 2 * result["opponent_calls"] == len(calls) > 14
    assert result["opponent_input_tokens"] == 10 * result["opponent_calls"]
    assert result.get("calls", 2) == 2
    assert "in each of 14 games as hero" in capsys.readouterr().err


def test_transcripts_check_their_path_first_and_keep_the_old_file_if_the_agent_fails():
    def failing(observation):
        raise ZeroDivisionError

    Path("old.jsonl").write_text("old")
    with pytest.raises(InputError, match="Cannot write"):
        playfield.export_transcripts(DUNGEON, failing, "old.jsonl/chats.jsonl")
    with pytest.raises(ZeroDivisionError):
        playfield.export_transcripts(DUNGEON, failing, "old.jsonl")
    assert [file.read_text() for file in Path().glob("*.*")] == ["old"]


def test_transcripts_are_not_held_in_memory():
    exported(DUNGEON, "scripted", episodes=1)
    tracemalloc.start()
    playfield.export_transcripts(DUNGEON, "scripted", "chats.jsonl", episodes=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < Path("chats.jsonl").stat().st_size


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
        ("llm:openai/gpt,api_key=sk-123", "`api_key` is not an option that is known"),
        ("llm:openai/gpt, api_key=sk-123", "`api_key` is not an option"),
        ("llm:openai/gpt,temperature=0 , api-key = sk-123", "`api-key` is not an option"),
        ("llm:openai/gpt,bearer=sk-123", "`bearer` is not an option"),
        ("llm:openai/gpt,sk-123=", "One option is not"),
        ('llm:openai/gpt,extra_body={"api_key": "sk-123"}', "`extra_body` has a value"),
        ('llm:openai/gpt,extra_body={"top_k": "sk-123"}', "`extra_body` has a value"),
        ('llm:openai/gpt,extra_headers={"x": "sk-123"}', "`extra_headers` is not"),
        ("llm:openai/gpt,base_url=http://me:sk-123@127.0.0.1", "`base_url` has a value"),
        ("llm:openai/gpt,base_url=http://127.0.0.1/sk-123/v1", "`base_url` has a value"),
        ("llm:openai/gpt,temperature=0 api_key=sk-123", "`temperature` has a value"),
        ("llm:openai/gpt,temperature=sk-123,temperature=0", "given twice"),
        ("llm:openai/gpt,log_dir=logs api_key=sk-123", "a folder alone"),
        ("llm:openai/gpt api_key=sk-123", "Each option follows a comma"),
        ("llm:openai/gpt?key=sk-123", "Each option follows a comma"),
        ("llm:openai/gpt,sk-123", "Each option follows a comma"),
        ("llm:sk-123", "PROVIDER/MODEL"),
        ("llm:builtins:len", "must return a string"),
    ],
)
def test_a_wrong_model_is_refused_with_the_reason(agent, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        playfield.evaluate(DUNGEON, agent, episodes=1)
    assert "sk-123" not in str(refusal.value)
    assert not any("sk-123" in str(file) for file in Path().rglob("*"))


def test_the_command_writes_transcripts_of_training_levels():
    with pytest.raises(SystemExit) as stop:
        main(["transcripts", DUNGEON, "out.jsonl", "--episodes", "2"])
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert stop.value.code == 0
    assert lines == exported(DUNGEON, "scripted", episodes=2, split="train")
    assert {(line["version"], line["seed"]) for line in lines} == {(2, 0), (2, 1)}


def test_a_grpo_rollout_earns_the_return_of_its_episode():
    env = playfield.GRPOEnv(DUNGEON)
    expected = playfield.evaluate(DUNGEON, "scripted", episodes=1, seed=1, split="train")
    assert "Commands:" in env.reset(seed=1, prompt=[])
    for line in exported(DUNGEON, "scripted", episodes=1, seed=1):
        view = env.play(line["completion"][0]["content"])
    assert "The game is over." in view
    assert (env.get_reward(), env.score) == pytest.approx((expected["reward"], expected["score"]))
    env.reset(seed=1)
    assert (env.get_reward() < 0, env.score) == (True, 0)  # stopping early loses the other turns
    with pytest.raises(InputError, match="`seed` column"):
        env.reset()
