"""`playfield transcripts`"""

from pathlib import Path
from typing import Annotated

import typer

from ..core.registry import load_game, split_track
from .common import options
from .common.output import progress_bar, remark


def transcripts(
    game: options.GameName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The JSON Lines file to write.")],
    agent: Annotated[
        str | None, typer.Option(metavar="AGENT", help=options.AGENTS, show_default="scripted")
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="How many games.")] = 100,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "train",
    no_hints: options.NoHints = False,
    seed: options.FirstSeed = 0,
) -> None:
    """Write an agent's games as chats, for fine-tuning a language model."""
    from ..agents.llm.transcripts import export_transcripts

    with progress_bar() as progress:
        lines = export_transcripts(
            game,
            agent or load_game(split_track(game)[0]).best_bot,
            file,
            episodes=episodes,
            seed=seed,
            role=role,
            opponents=opponents or None,
            preset=preset,
            config=config,
            level=level,
            split=split,
            hints=False if no_hints else None,
            progress=progress,
        )
    remark(f"Wrote {lines:,} chats from {episodes:,} games to {file}.")
    remark("In TRL, set max_length=None. Its default drops each chat of more than 1,024 tokens.")
