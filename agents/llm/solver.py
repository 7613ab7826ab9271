"""The Inspect task that plays episodes: one sample for each seed."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anyio.from_thread
import anyio.to_thread
import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ...envs.seating.lineup import Lineup
from .conversation import PROTOCOL_VERSION, Prompt, Reply
from .episodes import Episode, play_episode
from .model import LanguageModel, counting_opponents
from .pictures import Camera
from .policy import Ask
from .provider import Provider, chat, failure

_MOST_FAILURES = 5  # episodes, after which the others are stopped

# Each episode has a thread. Only one runs at a time, because opponents' policies and pygame are
# not made for threads. The lock is let go while the model answers, which is where the time goes.
_playing = threading.Lock()


def _ask(provider: Provider, prompts: Sequence[Prompt]) -> list[Reply]:
    _playing.release()
    try:
        return anyio.from_thread.run(provider.ask, prompts)
    finally:
        _playing.acquire()


def _opponents_ask(it: LanguageModel) -> Ask:
    """A named model gets a new client, since a client belongs to the event loop that used it."""
    named = it.model
    return partial(_ask, Provider.named(named, it.options)) if isinstance(named, str) else it.ask


def game_task(
    lineup: Lineup,
    seeds: Mapping[int, int],
    camera: Camera | None,
    keep: Callable[[Episode], None] | None = None,
    **task_options: Any,
) -> inspect_ai.Task:
    """`seeds` are by their place in the evaluation. `keep` is given each episode as it ends."""
    lineup = counting_opponents(lineup, _opponents_ask)

    def play(state: TaskState, provider: Provider) -> Episode:
        with _playing:
            index = state.metadata["index"]
            episode = play_episode(lineup, seeds[index], partial(_ask, provider), camera)
            if keep:
                keep(episode)
        return episode

    @solver
    def play_in_words() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            # anyio's shared limiter has 40 threads, and on macOS and Windows each new connection
            # needs one. Episodes that held them all would wait for ever.
            episode = await anyio.to_thread.run_sync(
                play, state, Provider(get_model()), limiter=anyio.CapacityLimiter(1)
            )
            state.messages = chat([it for seat in episode.transcripts.values() for it in seat])
            state.store.set("report", episode.outcome.report | episode.outcome.counts)
            return state

        return solve

    title = lineup.setup.game.title
    samples = [
        Sample(f"{title}, seed {seed}", id=f"seed-{seed}", metadata={"index": index})
        for index, seed in seeds.items()
    ]
    return inspect_ai.Task(
        samples,
        solver=play_in_words(),
        scorer=game_score(),
        version=PROTOCOL_VERSION,
        **task_options,
    )


@scorer(metrics=[mean(), stderr()])
def game_score() -> Scorer:
    """The game's own score. Its milestones, the refusals and the tokens are in the metadata."""

    async def score(state: TaskState, target: Target) -> Score:
        report = state.store.get("report")
        if report is None:
            return Score(value=0.0, explanation="A limit stopped the episode before its end.")
        return Score(value=report["score"], metadata=report)

    return score


def run(
    provider: Provider,
    lineup: Lineup,
    seeds: Mapping[int, int],
    camera: Camera | None,
    keep: Callable[[Episode], None],
    folder: Path,
) -> None:
    """Plays `seeds` under Inspect, with its log in `folder`. Raises unless all are finished."""
    kept: list[int] = []

    def keep_and_count(episode: Episode) -> None:
        keep(episode)
        kept.append(episode.outcome.seed)

    logs = inspect_ai.eval(
        game_task(lineup, seeds, camera, keep_and_count, name=lineup.setup.game.name),
        model=provider.model,
        log_dir=str(folder),
        display="none",
        fail_on_error=_MOST_FAILURES,
        ctl_server=False,
    )
    if len(kept) == len(seeds):
        return
    if not logs or logs[0].status == "cancelled":
        raise KeyboardInterrupt
    errors = [logs[0].error, *(sample.error for sample in logs[0].samples or ())]
    cause = next((error.message for error in errors if error), "it was stopped")
    named = [it.model for it in lineup.players if isinstance(it, LanguageModel)]
    raise failure(" or ".join(dict.fromkeys(it for it in named if isinstance(it, str))), cause)
