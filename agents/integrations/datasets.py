"""The episodes of a dataset: from an agent that plays now, or from replays."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from ...core.arguments import SEED_LIMIT, check_seed, whole_number
from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.files.replays import Replay
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup
from ...envs.adapters.spaces import observation_space
from ...envs.seating.lineup import Lineup
from ..evaluate.playing import Outcome, games_side_by_side, play_episodes, play_group, seed_groups
from .minari_files import Episode, Source, unused_folder, write_dataset

REFERENCE_EPISODES = 500

_MOST_BYTES = 64 << 20  # of the observations that are held at a time, unless one episode has more


def collect_minari(
    name: str,
    lineup: Lineup,
    agent: str,
    steps: int,
    seed: int = 0,
    progress: Callable[[float, str], None] = lambda *_: None,
) -> dict[str, Any]:
    """Writes a dataset of exactly `steps` steps, from the games of the seeds from `seed` on.

    Args:
        name: The dataset's id, such as `playfield/mine-v0`.
        lineup: The agent in one seat, with its opponents. Its `kind` is what is stored.
        agent: The agent's name.
    """
    steps, seed = whole_number("steps", steps, 1, 10**12), check_seed(seed)
    unused_folder(name)
    least, most = (
        fmean(it.reward for it in play_episodes(replace(lineup, agent=bot), REFERENCE_EPISODES))
        for bot in ("random", lineup.setup.game.best_bot)
    )
    (seat,), kind = lineup.seats, lineup.kind or DEFAULT_KIND
    source = Source([lineup.setup], [lineup.named_pools], seat, kind)
    groups = _play(lineup, steps, seed, lambda done: progress(done / steps, agent))
    room = np.empty(_MOST_BYTES, np.uint8)  # the system would have to zero each new array
    return write_dataset(
        name,
        (episode for group in groups for episode in _observed(source, group, room)),
        source,
        f"played by {agent}",
        algorithm_name=agent,
        ref_min_score=least,
        ref_max_score=most,
        num_episodes_average_score=REFERENCE_EPISODES,
    )


def _play(
    lineup: Lineup, steps: int, seed: int, show: Callable[[int], None]
) -> Iterator[list[Outcome]]:
    """Groups of episodes with their actions. The last episode is cut off after `steps` in all."""
    played = done = 0
    while done < steps:
        # A slow agent should not play many more games than are needed.
        needed = math.ceil((steps - done) * played / done) if played else 1
        count, group = min(needed, games_side_by_side(lineup.setup)), []
        seeds = seed_groups(lineup, count, (seed + played) % SEED_LIMIT)[0]
        for outcome in play_group(lineup, seeds, record=True):
            if done < steps:
                group.append(replace(outcome, steps=min(outcome.steps, steps - done)))
                played, done = played + 1, done + group[-1].steps
        yield group
        show(done)


def _observed(source: Source, outcomes: list[Outcome], room: np.ndarray) -> Iterator[Episode]:
    """Plays the games again to observe them, as many at a time as fit into `room`.

    An episode's observations are overwritten once the next episode is asked for.
    """
    (setup,), _, seat, kind = source
    row_bytes = math.prod(kind.shape(setup)) * kind.array_dtype.itemsize
    fitting = len(room) // (row_bytes * max(it.steps + 1 for it in outcomes))
    size = max(1, fitting)
    for first in range(0, len(outcomes), size):
        games = outcomes[first : first + size]
        engine = Engine(setup, len(games), seat=seat, kind=kind, reuse=1)
        longest = max(it.steps for it in games)
        actions = np.zeros((len(games), longest, *engine.actions.shape[1:]), np.int64)
        for own, game in zip(actions, games, strict=True):
            own[: game.steps] = np.asarray(game.actions)[: game.steps]
        rows = len(games), longest + 1
        shape = (*rows, *kind.shape(setup))
        observations = np.ndarray(shape, kind.array_dtype, room if fitting else None)
        masks = np.empty((*rows, sum(setup.plan.choices)), np.int8)
        rewards, terminated = np.zeros((2, len(games), longest))
        observations[:, 0], masks[:, 0] = engine.reset([it.seed for it in games])
        for step in range(longest):
            engine.actions[:] = actions[:, step]
            observations[:, step + 1], masks[:, step + 1], _ = engine.step()
            rewards[:, step], terminated[:, step] = (
                engine.rewards[:, seat],
                engine.terminated[:, seat],
            )
        for env, game in enumerate(games):
            end, is_whole = game.steps, game.steps == len(np.asarray(game.actions))
            yield Episode(
                observations[env, : end + 1],
                masks[env, : end + 1],
                actions[env, :end, seat],
                rewards[env, :end],
                bool(terminated[env, end - 1]),
                {"seed": game.seed} | ({"score": game.report["score"]} if is_whole else {}),
            )


def export_minari(
    replays: dict[Path, Replay],
    name: str,
    seats: Sequence[str] = (),
    kind: ObservationKind | None = None,
) -> dict[str, Any]:
    """Writes a dataset with an episode for each seat that is asked for, in each replay.

    Args:
        replays: By file. All must have the same game and spaces.
        name: The dataset's id, such as `playfield/mine-v0`.
        seats: Whose moves to export. The default is the first seat. The dataset's env plays the
            first of these.
        kind: The observations to store. The default is what the replays' players observed.
    """
    (first_file, first), *_ = replays.items()
    setup, shown = first.setup, kind or first.kind
    for file, replay in replays.items():
        if kind is None and replay.kind != shown:
            raise InputError(
                f"{file} was played with {replay.kind}, and {first_file} with {shown}."
            )
        if _spaces_of(replay.setup, shown) != _spaces_of(setup, shown):
            raise InputError(f"{file} has another game, or other spaces, than {first_file}.")
    chosen = [setup.seat_index(seat) for seat in dict.fromkeys(seats)] or [0]
    games = list(replays.values())
    episodes = filter(None, (_replayed(it, seat, shown) for it in games for seat in chosen))
    if (opening := next(episodes, None)) is None:
        raise InputError("These replays hold no move by that seat, so there is nothing to export.")
    source = Source([it.setup for it in games], [it.players for it in games], chosen[0], shown)
    return write_dataset(name, chain([opening], episodes), source, "from replays")


def _spaces_of(setup: Setup, kind: ObservationKind) -> tuple[Any, ...]:
    return setup.game, observation_space(setup, kind), setup.plan.choices, setup.plan.seats


def _replayed(replay: Replay, seat: int, kind: ObservationKind) -> Episode | None:
    match, plan, mover = replay.begin(), replay.setup.plan, replay.setup.game.mover
    observations, masks, actions, rewards, ticks = [], [], [], [], []

    def look() -> None:
        observation, mask = match.engine.observe_rows(0, seat, kind)
        observations.append(observation)
        masks.append(mask)

    for index, (length, heads) in enumerate(replay.steps):
        if not match.playing[seat]:
            break
        # Where seats take turns, a step shorter than a round may be another seat's alone.
        if mover is None or length >= plan.ticks or mover(match.state, plan.rules) == seat:
            look()
            actions.append(np.frombuffer(heads, np.int64).reshape(len(plan.seats), -1)[seat])
            rewards.append(0.0)
            ticks.append(length)
        replay.apply(match, index)
        if rewards:
            rewards[-1] += match.rewards[seat]
    if not actions:
        return None
    look()
    return Episode(
        np.array(observations),
        np.array(masks),
        np.array(actions),
        np.array(rewards),
        not match.playing[seat] and not match.was_truncated(seat),
        {"seed": replay.origin} if isinstance(replay.origin, int) else {},
        {"ticks": np.array([*ticks, 0])},
    )
