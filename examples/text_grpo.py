"""A few steps of GRPO with TRL, on Treasure Dungeon. It needs the `grpo` extra.

The model is tiny and the rollouts are short, so that it runs on a CPU. Make both larger.
"""

import argparse
from functools import partial

from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

import playfield

# Rollouts this short never reach the exit, so let them keep the points that they find.
LENIENT = {"rewards": {"lost_point": 0}}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=3)
parser.add_argument("--out", default="runs/grpo")
arguments = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(arguments.model)
if "tool_call" not in tokenizer.chat_template:
    # TRL plays through tool calls, which this model has not learned. So each reply is begun for
    # it with `Action: go`, and that line counts as a call of `play`.
    tokenizer.chat_template = (
        "{% for message in messages %}"
        "<|im_start|>{{ message.role | replace('tool', 'user') }}\n{{ message.content }}"
        "{% for call in message.tool_calls %}{{ call.function | tojson }}{% endfor %}<|im_end|>\n"
        "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\nAction: go{% endif %}"
    )
    call = {"name": "play", "arguments": {"command": "{content}"}}
    line = {"open": "Action:", "close_pattern": r"\n|<\|im_end\|>", "content": "text"}
    line |= {"repeats": True, "transform": {"type": "function", "function": call}}
    tokenizer.response_template = {
        "defaults": {"role": "assistant"},
        "start_anchor": "<|im_start|>assistant\n",
        "fields": {"tool_calls": line},
    }

# The rollouts of one row play the same seed, so that their rewards can be compared.
rows = [{"prompt": [{"role": "user", "content": ""}], "seed": seed} for seed in range(100)]
trainer = GRPOTrainer(
    arguments.model,
    train_dataset=Dataset.from_list(rows),
    processing_class=tokenizer,
    environment_factory=partial(playfield.GRPOEnv, "treasure-dungeon", config=LENIENT, hints=False),
    args=GRPOConfig(
        arguments.out,
        max_steps=arguments.steps,
        num_generations=4,
        per_device_train_batch_size=4,
        max_completion_length=96,  # tokens of a whole rollout, with the game's views
        temperature=0.7,
        learning_rate=1e-5,
        logging_steps=1,
        bf16=False,
        gradient_checkpointing=False,
        report_to="none",
    ),
)
trainer.train()
trainer.save_model()
