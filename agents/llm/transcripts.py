"""Any agent's games as chat transcripts, for fine-tuning a language model."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...core.config import Overrides
from ...core.engine.match import Match
from ...core.errors import InputError
from ...core.files.disk import PathLike, check_writable, write_atomically
from ...core.observe.kinds import ObservationKind
from ...core.setup import LevelSource
from ...envs.seating.lineup import Lineup
from ..evaluate.conditions import Conditions
from ..evaluate.playing import Outcome, SeedGroup, play_group, seed_groups
from ..lookup import Agent
from .conversation import Conversation, Reply

FORMAT_VERSION = 2  # version 1 has the prompt and the completion in one list, `messages`


def export_transcripts(
    game: str,
    agent: Agent,
    path: PathLike,
    *,
    episodes: int = 100,
    seed: int = 0,
    role: str | None = None,
    opponents: Agent | Sequence[Agent] | None = None,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "train",
    hints: bool | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> int:
    """Writes an agent's games as JSON Lines, with one chat for each command that it gives.

    A line's `prompt` is just what a scored model is shown at that turn, and its `completion` is the
    reply. It also has `version`, `game`, `seed`, `seat` and the episode's `score`.

    Args:
        game, agent, episodes, seed, role, opponents, preset, config, level, split, hints, progress:
            as in `evaluate`, except that the levels are by default those for training.
        path: the file to write.

    Returns:
        How many lines were written.
    """
    check_writable(path)
    rules: dict[str, Any] = {"preset": preset, "config": config, "level": level, "split": split}
    lineup = Conditions(game, [agent], opponents=opponents, hints=hints, **rules).lineup(
        agent, role
    )
    seeds = [it for group in seed_groups(lineup, episodes, seed) for it in group]
    file, written = Path(path).expanduser(), 0
    # The lines wait on the file's own disk, since the usual temporary folder may be in memory.
    is_device = file.exists() and not file.is_file()
    near = None if is_device else next(it for it in file.resolve().parents if it.exists())
    with tempfile.TemporaryFile(dir=near) as spool:
        for done, episode_seed in enumerate(seeds, 1):
            for line in _lines(lineup, [episode_seed]):
                spool.write(f"{json.dumps(line, ensure_ascii=False)}\n".encode())
                written += 1
            if progress:
                progress(done / len(seeds), f"{written:,} chats")
        spool.seek(0)
        write_atomically(path, spool)
    return written


def count_commands(lineup: Lineup, seed: int) -> int:
    """How many commands the lineup's agent would give in one episode, in all its seats."""
    (outcome,) = play_group(lineup, [seed], record=True)
    try:
        return sum(1 for seat in lineup.seats for _ in _commands(lineup, outcome, seat))
    except InputError:  # a game whose `words` cannot say each action
        return outcome.steps * len(lineup.seats)


def _lines(lineup: Lineup, episode: SeedGroup) -> Iterator[dict[str, Any]]:
    (outcome,) = play_group(lineup, episode, record=True)
    facts = {"version": FORMAT_VERSION, "game": lineup.setup.game.name, "seed": outcome.seed}
    for seat in lineup.seats:
        facts |= {"seat": lineup.setup.plan.seats[seat], "score": outcome.report["score"]}
        for conversation, command in _commands(lineup, outcome, seat):
            reply = {"role": "assistant", "content": f"Action: {command}"}
            yield facts | {"prompt": conversation.messages(), "completion": [reply]}
            conversation.take(Reply(reply["content"]))
            if conversation.usage["refusals"]:
                raise InputError(f"The game refuses its own `{command}`: {conversation.seat.reply}")


def _commands(lineup: Lineup, outcome: Outcome, seat: int) -> Iterator[tuple[Conversation, str]]:
    """Plays the recorded game again, and says each run of the seat's actions as a command."""
    assert outcome.actions is not None
    match = Match(
        lineup.setup, seat, ObservationKind(hints=lineup.kind.hints if lineup.kind else True)
    )
    match.reset(outcome.seed)
    own: Any = outcome.actions[:, seat]
    own = (own if own.shape[1] > 1 else own[:, 0]).tolist()
    conversation, next_turn = Conversation(match), 0
    for step, actions in enumerate(outcome.actions):
        if step == next_turn and match.playing[seat]:
            command, steps = conversation.seat.say(own[step:])
            next_turn += steps
            if command != "wait" or conversation.has_choice:
                yield conversation, command
        match.engine.actions[0] = actions
        match.step_unseen()
