"""Fine-tunes a model on a file from `playfield transcripts`. It needs the `grpo` extra."""

import argparse

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=-1, help="by default, three passes")
parser.add_argument("--batch", type=int, default=1)
parser.add_argument("--out", default="runs/sft")
arguments = parser.parse_args()

chats = load_dataset("json", data_files=arguments.file, split="train")
if "messages" in chats.column_names:  # version 1 of the format
    chats = chats.map(
        lambda line: {"prompt": line["messages"][:-1], "completion": line["messages"][-1:]},
        remove_columns="messages",
    )

trainer = SFTTrainer(
    arguments.model,
    train_dataset=chats,
    args=SFTConfig(
        arguments.out,
        max_length=None,  # TRL's default keeps 1,024 tokens, and the reply comes after them
        max_steps=arguments.steps,
        per_device_train_batch_size=arguments.batch,
        bf16=False,
        report_to="none",
    ),
)

if __name__ == "__main__":
    trainer.train()
    trainer.save_model()
