"""A small real model from Hugging Face, through the whole path. `make test-llm` runs these."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from inspect_ai.log import read_eval_log

import playfield

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "short.toml").write_text("torch = 1\n")
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "XDG_DATA_HOME": str(tmp_path / "data")}

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | quiet, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_playfield_eval_scores_it(run, tmp_path):
    agent = f"llm:hf/{MODEL},max_tokens=12,do_sample=false,dtype=float32"
    options = ["--agent", agent, "--config", "short.toml", "--episodes", 1, "--json"]
    result = json.loads(run("-m", "playfield", "eval", "treasure-dungeon", *options))
    assert result["steps"] == 1
    assert result["input_tokens"] > 300 * result["calls"] >= 300
    log = read_eval_log(next(tmp_path.glob("runs/llm/*/*.eval")))
    assert log.samples[0].messages[2].text.strip()


def test_inspect_eval_finds_the_tasks_by_name(run, tmp_path):
    model = ["--model", f"hf/{MODEL}", "-M", "dtype=float32", "--max-tokens", 12]
    options = ["-T", "episodes=1", "-T", "config=short.toml", "--display", "none"]
    run("-m", "inspect_ai._cli.main", "eval", "playfield/treasure_dungeon", *model, *options)
    log = read_eval_log(next(tmp_path.glob("logs/*.eval")))
    assert log.status == "success"
    assert log.samples[0].scores["game_score"].metadata["turns"] == 1


def test_the_grpo_example_trains(run, tmp_path):
    run(EXAMPLES / "text_grpo.py", "--steps", 2, "--out", "trained")
    state = json.loads((tmp_path / "trained/checkpoint-2/trainer_state.json").read_text())
    steps = [step for step in state["log_history"] if "grad_norm" in step]
    print(*steps, sep="\n")
    assert len(steps) == 2
    assert all(
        step["tools/call_frequency"] > 0 == step["tools/failure_frequency"] for step in steps
    )
    assert any(step["reward_std"] > 0 and step["grad_norm"] > 0 for step in steps)


@pytest.mark.parametrize("version", [1, 2])
def test_the_sft_example_teaches_each_reply_and_nothing_else(version, tmp_path, monkeypatch):
    file = tmp_path / "chats.jsonl"
    playfield.export_transcripts(
        "gem-defense", "scripted", file, episodes=1, config={"time_limit": 20}
    )
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    if version == 1:
        old = [{"version": 1, "messages": it["prompt"] + it["completion"]} for it in lines]
        file.write_text("\n".join(map(json.dumps, old)))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    monkeypatch.setattr(sys, "argv", ["", str(file), "--steps", "1", "--out", str(tmp_path)])
    trainer = runpy.run_path(str(EXAMPLES / "text_sft.py"))["trainer"]
    batch = trainer.data_collator(list(trainer.train_dataset))
    taught = [trainer.processing_class.decode(row[row != -100]) for row in batch["labels"]]
    assert taught == [f"{it['completion'][0]['content']}<|im_end|>\n" for it in lines]
    assert batch["attention_mask"].sum(1).min() > 1024
    if version == 2:
        assert 0 < trainer.train().training_loss < 20
