"""Scores a small model from Hugging Face on every task. It needs the `grpo` extra.

`llm:hf/MODEL` does the same through Inspect. This keeps the attention cache of the start that
one prompt shares with the last, which on a CPU is several times as fast.
"""

import argparse
import json
from itertools import takewhile

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

import playfield
from playfield.agents.llm.conversation import Prompt
from playfield.core.registry import GAMES


class Greedy:
    def __init__(self, name: str, max_tokens: int) -> None:
        self.__name__, self._max_tokens = name, max_tokens
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        self._cache, self._cached = DynamicCache(), []

    def __call__(self, prompt: Prompt) -> tuple[str, int, int]:
        chat = self._tokenizer.apply_chat_template(prompt.messages, add_generation_prompt=True)
        tokens = chat["input_ids"]
        pairs = zip(tokens[:-1], self._cached, strict=False)
        shared = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
        if shared < len(self._cached):
            self._cache.crop(shared - len(self._cached))
        whole = self._model.generate(
            torch.tensor([tokens]),
            attention_mask=torch.ones(1, len(tokens)),
            cache=self._cache,
            max_new_tokens=self._max_tokens,
            do_sample=False,
        )[0].tolist()
        self._cached, reply = whole[:-1], whole[len(tokens) :]
        return self._tokenizer.decode(reply, skip_special_tokens=True), len(tokens), len(reply)


if __name__ == "__main__":
    tasks = {
        task.name: (task.env_id or entry.key, task.role)
        for entry in GAMES.values()
        for task in entry.tasks
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(tasks))
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--episodes", type=int, default=1)
    parser.add_argument("--max-tokens", type=int, default=16)
    arguments = parser.parse_args()
    reply = Greedy(arguments.model, arguments.max_tokens)
    model = playfield.LanguageModel(reply, log_dir="runs/llm")
    for game, role in map(tasks.__getitem__, arguments.tasks):
        agents = [model, "random", "scripted"]
        for result in playfield.evaluate(game, agents, role=role, episodes=arguments.episodes):
            print(json.dumps(result), flush=True)
