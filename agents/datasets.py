"""Replays as a Minari dataset: an episode for each seat that is asked for, in each replay."""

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

from ..core.errors import InputError
from ..core.replays import Replay
from ..core.setup import Setup, role_of
from ..envs.table import find_entry


def export_minari(replays: dict[Path, Replay], name: str, seats: Sequence[str] = ()) -> Path:
    """Writes the dataset where Minari keeps them, and returns its folder."""
    folder = _check_unused(name)
    (first_file, first), *_ = replays.items()
    setup = first.setup
    for file, replay in replays.items():
        if _spaces_of(replay.setup) != _spaces_of(setup):
            raise InputError(f"{file} has another game, or other spaces, than {first_file}.")
    chosen = [setup.seat_index(seat) for seat in dict.fromkeys(seats)] or [0]
    episodes = (it for replay in replays.values() for it in _episodes(replay, chosen))
    if (opening := next(episodes, None)) is None:
        raise InputError("These replays hold no move by that seat, so there is nothing to export.")
    about = f"{setup.game.title}, from replays. Made by Playfield {version('playfield')}."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it asks for an author, an email address and a link
            dataset = minari.create_dataset_from_buffers(
                name, [opening], _env(setup, chosen[0]), description=about, data_format="hdf5"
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


def _spaces_of(setup: Setup) -> tuple[Any, ...]:
    return setup.game.name, setup.plan.layout.size, setup.plan.choices, setup.plan.seats


def _env(setup: Setup, seat: int) -> gymnasium.Env[Any, Any]:
    """What `recover_environment` makes again."""
    plain = setup.to_plain()
    options = {key: plain[key] for key in ("config", "level", "split")}
    if len(setup.plan.seats) > 1:
        options["role"] = role_of(setup.plan.seats[seat])
    return gymnasium.make(find_entry(setup.game.name).env_id, **options)


def _episodes(replay: Replay, seats: Sequence[int]) -> Iterator[EpisodeBuffer]:
    return (episode for seat in seats if (episode := _episode(replay, seat)) is not None)


def _episode(replay: Replay, seat: int) -> EpisodeBuffer | None:
    match, plan, mover = replay.begin(), replay.setup.plan, replay.setup.game.mover
    observations, masks, actions, rewards, ticks = [], [], [], [], []

    def look() -> None:
        observation, mask = match.engine.observe_seats(seat, 1)
        observations.append(observation[0, 0])
        masks.append(mask[0, 0])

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
    last = np.arange(len(actions)) == len(actions) - 1
    terminated = not match.playing[seat] and not match.was_truncated(seat)
    fields: dict[str, Any] = {
        "seed": replay.origin if isinstance(replay.origin, int) else None,
        "observations": np.array(observations),
        "actions": np.array(actions) if len(plan.choices) > 1 else np.array(actions)[:, 0],
        "rewards": np.array(rewards),
        "terminations": last & terminated,
        "truncations": last & (not terminated),
        "infos": {"action_mask": np.array(masks), "ticks": np.array([*ticks, 0])},
    }
    return EpisodeBuffer(**fields)
