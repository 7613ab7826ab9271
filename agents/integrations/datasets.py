"""Replays as a Minari dataset: an episode for each seat that is asked for, in each replay."""

import json
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import gymnasium
import h5py  # noqa: F401  (Minari would only miss it once it had begun to write)
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import parse_dataset_id
from minari.storage import get_dataset_path

from ...core.engine.level_pools import Scenario
from ...core.errors import InputError
from ...core.files.replays import Replay
from ...core.observe.kinds import ObservationKind
from ...core.registry import NO_PRESET, find_entry
from ...core.setup import GENERATED, Setup
from ...envs.adapters.spaces import action_space, observation_space
from ...envs.seating.roles import pool_names


def export_minari(
    replays: dict[Path, Replay],
    name: str,
    seats: Sequence[str] = (),
    kind: ObservationKind | None = None,
) -> Path:
    """Writes a dataset where Minari keeps them, and returns its folder.

    Args:
        replays: By file. All must have the same game and spaces.
        name: The dataset's id, such as `playfield/mine-v0`.
        seats: Whose moves to export. The default is the first seat. The dataset's env plays the
            first of these.
        kind: The observations to store. The default is what the replays' players observed.
    """
    folder = _check_unused(name)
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
    episodes = (it for replay in replays.values() for it in _episodes(replay, chosen, shown))
    if (opening := next(episodes, None)) is None:
        raise InputError("These replays hold no move by that seat, so there is nothing to export.")
    about = f"{setup.game.title}, from replays. Made by Playfield {version('playfield')}."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it asks for an author, an email address and a link
            dataset = minari.create_dataset_from_buffers(
                name,
                [opening],
                **_env_or_spaces(list(replays.values()), chosen[0], shown),
                description=about,
                data_format="hdf5",
                jpeg_encoding=False,  # it would change the pixels
            )
        for episode in episodes:
            dataset.update_dataset_from_buffer([episode])
    except BaseException:
        if folder.exists():
            minari.delete_dataset(name)  # half a dataset would pass for a whole one
        raise
    return folder


def _check_unused(name: str) -> Path:
    try:
        parse_dataset_id(name)
    except (ValueError, TypeError):
        raise InputError(f"A dataset is named like playfield/mine-v0, not {name!r}.") from None
    folder = get_dataset_path(name)
    if folder.exists():
        raise InputError(f"The dataset {name} is already in {folder}. Choose another name.")
    return folder


def _spaces_of(setup: Setup, kind: ObservationKind) -> tuple[Any, ...]:
    return setup.game, observation_space(setup, kind), setup.plan.choices, setup.plan.seats


def _env_or_spaces(replays: Sequence[Replay], seat: int, kind: ObservationKind) -> dict[str, Any]:
    """The env that `recover_environment` makes again. With none, Minari needs the spaces."""
    setup = replays[0].setup
    try:
        arguments = _rules_of(replays) | _seats_of(replays, seat) | kind.to_plain()
        return {"env": gymnasium.make(find_entry(setup.game).env_id, **arguments)}
    except InputError as error:
        message = f"This dataset has no env for recover_environment() to make. {error}"
        print(message, file=sys.stderr)
        return {
            "observation_space": observation_space(setup, kind),
            "action_space": action_space(setup.plan, kind.is_dict),
        }


def _rules_of(replays: Sequence[Replay]) -> dict[str, Any]:
    """The first replay's rules, with a pool of levels if the replays differ."""
    plains = list({json.dumps(it): it for it in (r.setup.to_plain() for r in replays)}.values())
    rules = {"preset": NO_PRESET} | {key: plains[0][key] for key in ("config", "level", "split")}
    if plains[1:]:
        rules["levels"] = [Scenario(it["level"] or GENERATED, config=it["config"]) for it in plains]
    return rules


def _seats_of(replays: Sequence[Replay], seat: int) -> dict[str, Any]:
    """The seat and its opponents. An env with other opponents would give other scores."""
    seats = replays[0].setup.plan.seats
    if len(seats) == 1:
        return {}
    opponents: dict[str, list[str]] = {}
    names = pool_names(replays[0].setup, [seat])
    for replay in replays:
        for at, pool in enumerate(replay.players or [None] * len(seats)):
            if at == seat:
                continue
            if pool is None:
                raise InputError(f"The replays name no agent for {seats[at]}.")
            if opponents.setdefault(names[at], list(pool)) != list(pool):
                raise InputError("The other seats had different agents from game to game.")
    return {"seat": seats[seat], "opponents": opponents}


def _episodes(
    replay: Replay, seats: Sequence[int], kind: ObservationKind
) -> Iterator[EpisodeBuffer]:
    return (episode for seat in seats if (episode := _episode(replay, seat, kind)) is not None)


def _episode(replay: Replay, seat: int, kind: ObservationKind) -> EpisodeBuffer | None:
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
    layout = kind.layout(replay.setup)
    last = np.arange(len(actions)) == len(actions) - 1
    terminated = not match.playing[seat] and not match.was_truncated(seat)
    fields: dict[str, Any] = {
        "seed": replay.origin if isinstance(replay.origin, int) else None,
        "observations": kind.present(layout, np.array(observations), np.array(masks)),
        "actions": np.array(actions) if len(plan.choices) > 1 else np.array(actions)[:, 0],
        "rewards": np.array(rewards),
        "terminations": last & terminated,
        "truncations": last & (not terminated),
        "infos": {"action_mask": np.array(masks), "ticks": np.array([*ticks, 0])},
    }
    return EpisodeBuffer(**fields)
