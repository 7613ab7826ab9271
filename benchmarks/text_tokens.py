"""Counts the tokens of the text views, and the commands in a game. It needs the `grpo` extra."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import fmean

import gymnasium
from tokenizers import Tokenizer

import playfield
from playfield.core.registry import GAMES

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("games", nargs="*", default=list(GAMES))
parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--episodes", type=int, default=5)
arguments = parser.parse_args()
tokenizer = Tokenizer.from_pretrained(arguments.tokenizer)


def tokens(text: str) -> int:
    return len(tokenizer.encode(text).ids)


def view_tokens(env_id: str, role: str | None) -> list[float]:
    """Of the full view, the compact view and the briefing, at every tenth step of the bot."""
    sides = {"role": role} if role else {}
    env = gymnasium.make(env_id, split="test", **sides)
    bot, rows = playfield.make_agent("scripted", env), []
    for seed in range(arguments.episodes):
        observation, info = env.reset(seed=seed)
        full, compact, step = playfield.TextSeat(env), playfield.TextSeat(env, compact=True), 0
        while "score" not in info:
            if step % 10 == 0 and full.commands != ("cancel",):
                rows.append([*map(tokens, (full.observe(), compact.observe(), compact.briefing))])
            observation, *_, info = env.step(bot(observation))
            step += 1
    return [fmean(column) for column in zip(*rows, strict=True)]


def calls(env_id: str, role: str | None) -> list[float]:
    """The mean and the most commands in an episode, and the mean tokens of a whole prompt."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "chats.jsonl")
        options = {"role": role, "split": "test", "episodes": arguments.episodes}
        playfield.export_transcripts(env_id, "scripted", file, **options)
        lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    seeds = [line["seed"] for line in lines]
    prompts = ["\n".join(it["content"] for it in line["prompt"]) for line in lines]
    whole = fmean(map(tokens, prompts[:: 1 + len(prompts) // 100]))
    return [whole, len(seeds) / arguments.episodes, max(map(seeds.count, set(seeds)))]


print("| Task | Full view | Compact view | Briefing | Whole prompt | Calls | Most calls |")
for entry in map(GAMES.__getitem__, arguments.games):
    for task in entry.tasks:
        env_id = task.env_id or entry.env_id
        figures = [*view_tokens(env_id, task.role), *calls(env_id, task.role)]
        print(f"| {task.title} | {' | '.join(f'{it:,.0f}' for it in figures)} |", flush=True)
