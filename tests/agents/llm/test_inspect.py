"""Named models, through Inspect: its mock model, and a server on loopback."""

import json
import os
import signal
import time
import traceback
import zipfile
from pathlib import Path

import anyio.to_thread
import inspect_ai
import pytest
from chat_server import KEY, MODEL, completion, error, serving
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

import playfield
from playfield import InputError, LanguageModel
from playfield.agents.evaluate.conditions import Conditions
from playfield.agents.llm.solver import game_task

DUNGEON = "treasure-dungeon"
SHORT = {"episodes": 3, "config": {"torch": 4}}


def expected(game=DUNGEON, **options):
    return playfield.evaluate(game, LanguageModel(lambda prompt: "1"), **(options or SHORT))


def all_written():
    """Every byte of every file, with Inspect's logs unpacked."""
    files = [file for file in Path().rglob("*") if file.is_file()]
    logs = [read_eval_log(file).model_dump_json() for file in files if zipfile.is_zipfile(file)]
    return "".join(logs) + "".join(file.read_text(errors="replace") for file in files)


def test_a_server_that_is_slow_limits_the_rate_or_says_nothing(monkeypatch):
    requests, failed = [], set()

    def answer(number, request):
        requests.append(request)
        if number % 5 == 1 and str(request) not in failed:
            failed.add(str(request))
            return error(429, "Slow down.")
        time.sleep(0.05 * (number % 4 == 0))
        return completion(None if len(request["messages"]) == 2 else "Action: 1")

    with serving(monkeypatch, answer):
        result = playfield.evaluate(DUNGEON, f"llm:{MODEL}, temperature=0.5", **SHORT)
    plain = expected()
    assert failed
    assert (result["reward"], result["milestones"]) == (plain["reward"], plain["milestones"])
    assert (result["refusals"], result["calls"]) == pytest.approx((1, plain["calls"] + 1))
    assert result["input_tokens"] == pytest.approx(100 * result["calls"])
    assert {(it["model"], it["temperature"]) for it in requests} == {("tiny", 0.5)}
    log = read_eval_log(next(Path("runs/llm").glob("*/*.eval")))
    assert [sample.messages[-1].text for sample in log.samples] == ["Action: 1"] * 3
    assert KEY not in all_written() + json.dumps(result)


@pytest.mark.parametrize("status", [400, 401])  # a provider returns the one, and raises the other
def test_a_failed_call_loses_no_finished_episode_and_shows_no_key(status, monkeypatch, capsys):
    starts = []

    def answer(number, request):
        starts.extend([number] * (len(request["messages"]) == 2))
        return error(status, f"Bad key: {KEY}") if number == 4 else completion("1")

    with serving(monkeypatch, answer):
        with pytest.raises(InputError, match=r"Bad key: \*\*\*") as failure:
            playfield.evaluate(DUNGEON, f"llm:{MODEL},max_retries=0", **SHORT)
        assert "2 of 3 episodes are kept" in (remarks := capsys.readouterr().err)
        starts.clear()
        result = playfield.evaluate(DUNGEON, f"llm:{MODEL},max_retries=0", **SHORT)
    assert (len(starts), result["reward"]) == (1, expected()["reward"])
    assert KEY not in all_written() + str(failure.value) + remarks


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (error(400, f"Too long for {KEY}", "context_length_exceeded"), "context.*Too long for"),
        (error(400, f"Blocked for {KEY}", "content_filter"), "content filter"),
        (completion("Action: 1", "content_filter"), "content filter"),
        (completion(None, "length"), "max_tokens went to thinking"),
        (completion("<think>North growls. So", "length"), "max_tokens went to thinking"),
    ],
)
def test_what_is_not_the_models_answer_is_not_scored(answer, reason, monkeypatch):
    with serving(monkeypatch, lambda *_: answer):
        with pytest.raises(InputError, match=reason) as as_agent:
            playfield.evaluate(DUNGEON, f"llm:{MODEL}", episodes=1)
        with pytest.raises(InputError, match=reason) as as_opponent:
            playfield.evaluate("survival", "random", opponents=f"llm:{MODEL}", episodes=1)
    assert not list(Path("runs/llm").glob("*/episodes/*"))
    tracebacks = [traceback.format_exception(it.value) for it in (as_agent, as_opponent)]
    assert KEY not in all_written() + str(tracebacks)


def test_a_named_model_plays_a_named_opponent(monkeypatch):
    models = []

    def answer(number, request):
        models.append((request["model"], request.get("top_k")))
        return completion("up")

    rival = f'llm:{MODEL}-rival, extra_body={{"top_k": 5, "min_p": 0.1}}'
    options = {"opponents": rival, "episodes": 2, "config": {"step_limit": 1}}
    with serving(monkeypatch, answer):
        result = playfield.evaluate("survival", f"llm:{MODEL}", **options)
    assert 2 * result["calls"] == models.count(("tiny", None)) > 0
    assert 2 * result["opponent_calls"] == models.count(("tiny-rival", 5)) > 0


def test_episodes_leave_the_shared_threads_to_the_connections():
    """On macOS and Windows a new connection needs one of anyio's 40, so 40 episodes would stall."""
    borrowed = []

    def output(*_):
        borrowed.append(anyio.to_thread.current_default_thread_limiter().borrowed_tokens)
        usage = ModelUsage(input_tokens=5, output_tokens=1, total_tokens=6)
        return ModelOutput.from_content("mockllm", "1").model_copy(update={"usage": usage})

    lineup = Conditions(DUNGEON, config={"torch": 4}).lineup("random")
    model = get_model("mockllm/model", custom_outputs=output)
    inspect_ai.eval(game_task(lineup, {0: 0}, None), model=model, display="none", ctl_server=False)
    assert min(borrowed) == 0


def test_ctrl_c_loses_no_finished_episode(monkeypatch):
    stopped = []

    def answer(number, request):
        if not stopped and list(Path("runs/llm").glob("*/episodes/*.json")):
            stopped.append(os.kill(os.getpid(), signal.SIGINT))
            time.sleep(0.2)
        return completion("1")

    name = f"llm:{MODEL},max_connections=1"
    with serving(monkeypatch, answer):
        with pytest.raises(KeyboardInterrupt):
            playfield.evaluate(DUNGEON, name, **SHORT)
        assert 1 <= len(list(Path("runs/llm").glob("*/episodes/*.json"))) < 3
        assert playfield.evaluate(DUNGEON, name, **SHORT)["reward"] == expected()["reward"]
    assert len(list(Path("runs/llm").iterdir())) == 1


@pytest.mark.parametrize("text", ["Gold is low.\nAction: wait 1", "Action: wait\nSorry, I meant b"])
def test_a_command_that_was_cut_off_is_not_played(text, monkeypatch):
    with serving(monkeypatch, lambda *_: completion(text, "length")):
        result = playfield.evaluate(
            "gem-defense", f"llm:{MODEL}", episodes=1, config={"time_limit": 5}
        )
    assert result["refusals"] == result["calls"] == 3


def test_a_named_model_takes_pictures_and_sits_in_a_tournament(monkeypatch):
    contents = []

    def answer(number, request):
        contents.append(request["messages"][-1]["content"])
        return completion("up")

    with serving(monkeypatch, answer):
        name = f"llm:{MODEL},pictures=true"
        result = playfield.tournament("survival", [name], games=1, config={"step_limit": 1})
    assert (result["failed"], len(contents)) == ([], 8)
    assert contents[0][0]["image_url"]["url"].startswith("data:image/png;base64,iVBOR")


def test_a_model_that_cannot_be_loaded_is_refused_before_anything_is_written(monkeypatch):
    monkeypatch.delenv("LOCAL_API_KEY", raising=False)
    for name, reason in (("llm:nobody/model", "nobody"), (f"llm:{MODEL}", "LOCAL_API_KEY")):
        with pytest.raises(InputError, match=f"(?s)Inspect cannot load.*{reason}"):
            playfield.evaluate(DUNGEON, name)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("task", "rules"), [("survival", {}), ("teams", {"config": {"step_limit": 4}})]
)
def test_the_tasks_run_under_inspect_and_score_as_evaluate_does(task, rules):
    import playfield.agents.llm.inspect_tasks  # noqa: F401  (as Inspect does, by the entry point)

    def output(*_):
        # With no usage of its own, the mock model would download a tokenizer to count with.
        usage = ModelUsage(input_tokens=5, output_tokens=1, total_tokens=6)
        return ModelOutput.from_content("mockllm", "1").model_copy(update={"usage": usage})

    options = {"episodes": 3, "seed": 7, "opponents": "random", **rules}
    (log,) = inspect_ai.eval(
        f"playfield/{task}",
        model=get_model("mockllm/model", custom_outputs=output),
        task_args=options,
        display="none",
        ctl_server=False,
    )
    scores = {sample.id: sample.scores["game_score"].value for sample in log.samples}
    plain = expected("survival", preset=None if task == "survival" else task, **options)["scores"]
    assert scores == {f"seed-{7 + index}": score for index, score in enumerate(plain)}
    assert any(plain)
