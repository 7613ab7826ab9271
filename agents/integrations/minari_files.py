"""Writes episodes as a Minari dataset, one at a time.

Minari's own writer compresses nothing, and takes milliseconds for an episode. So Minari makes the
empty dataset, and the episodes are added here in its HDF5 layout.
"""

# pyright: reportAttributeAccessIssue=false

import json
import shutil
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import h5py
import minari
import numpy as np
from minari.dataset.minari_dataset import parse_dataset_id
from minari.storage import get_dataset_path

from ...core.engine.level_pools import Scenario
from ...core.errors import InputError
from ...core.files.replays import Players
from ...core.observe.kinds import ObservationKind
from ...core.registry import NO_PRESET, find_entry
from ...core.setup import GENERATED, Setup
from ...envs.adapters.spaces import action_space, observation_space
from ...envs.seating.roles import pool_names

_SMALLEST_COMPRESSED = 4096  # bytes
_CHUNK_BYTES = 1 << 20


class Episode(NamedTuple):
    """One seat's part in one game. Observations and masks have a row more than it has steps."""

    observations: np.ndarray  # as an engine writes them
    masks: np.ndarray
    actions: np.ndarray  # (step, head)
    rewards: np.ndarray
    terminated: bool  # if not, it is truncated
    attributes: dict[str, Any]  # Minari's metadata of an episode, such as `seed`
    infos: Mapping[str, np.ndarray] = {}  # beside `action_mask`


class Source(NamedTuple):
    """Where episodes come from. The dataset's env plays `seat` in games like these."""

    setups: Sequence[Setup]
    players: Sequence[Players]  # of each game
    seat: int
    kind: ObservationKind


def unused_folder(name: str) -> Path:
    """Where Minari would keep the dataset `name`. Raises if it is there already."""
    try:
        parse_dataset_id(name)
    except (ValueError, TypeError):
        raise InputError(f"A dataset is named like playfield/mine-v0, not {name!r}.") from None
    folder = get_dataset_path(name)
    if folder.exists():
        raise InputError(f"The dataset {name} is already in {folder}. Choose another name.")
    return folder


def write_dataset(
    name: str, episodes: Iterable[Episode], source: Source, origin: str, **metadata: Any
) -> dict[str, Any]:
    """Returns the dataset's name, folder and size. `origin` goes into its description."""
    setup, env = source.setups[0], _env_or_spaces(source)
    folder = unused_folder(name)
    about = f"{setup.game.title}, {origin}. Made by Playfield {version('playfield')}."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it asks for an author, an email address and a link
            storage = minari.create_dataset_from_buffers(
                name,
                [],
                **env,
                description=about,
                data_format="hdf5",
                jpeg_encoding=False,  # it would change the pixels
            ).storage
        count = steps = 0
        path = storage.data_path / "main_data.hdf5"
        # The groups of HDF5 1.10 take far less room than those of the default, oldest version.
        with h5py.File(path, "w", libver="v110", track_order=True) as file:
            for episode in episodes:
                _write_episode(file.id, count, episode, source)
                count, steps = count + 1, steps + len(episode.rewards)
        size = float(storage.get_size())
        totals = {"total_episodes": count, "total_steps": steps, "dataset_size": size}
        storage.update_metadata(metadata | totals)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)  # half a dataset would pass for a whole one
        raise
    found = {"episodes": count, "steps": steps, "megabytes": size}
    return {"dataset": name, "folder": str(folder), **found}


def _write_episode(file: Any, index: int, episode: Episode, source: Source) -> None:
    observations, masks, actions, rewards, terminated, attributes, infos = episode
    last = np.arange(len(rewards)) == len(rewards) - 1
    kind = source.kind
    if kind.is_dict:
        observations = kind.present(kind.layout(source.setups[0]), observations, masks)
    arrays = {
        "observations": observations,
        "actions": actions if actions.shape[1] > 1 else actions[:, 0],
        "rewards": rewards.astype(np.float64),
        "terminations": last & terminated,
        "truncations": last & (not terminated),
        "infos": {"action_mask": masks, **infos},
    }
    group = _write_group(file, f"episode_{index}", arrays)
    for key, value in ({"id": index, "total_steps": len(rewards)} | attributes).items():
        number = np.array(value)
        kind = h5py.h5t.py_create(number.dtype)
        h5py.h5a.create(group, key.encode(), kind, h5py.h5s.create(h5py.h5s.SCALAR)).write(number)


def _write_group(parent: Any, name: str, arrays: Mapping[str, Any]) -> Any:
    """With h5py's low-level calls. The others take several times as long on arrays this small."""
    group = h5py.h5g.create(parent, name.encode())
    for key, array in arrays.items():
        if isinstance(array, dict):
            _write_group(group, key, array)
            continue
        array, options = np.ascontiguousarray(array), None
        if array.nbytes >= _SMALLEST_COMPRESSED:
            rows = min(len(array), max(1, _CHUNK_BYTES // array[0].nbytes))
            options = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            options.set_chunk((rows, *array.shape[1:]))
            options.set_deflate(3)  # as quick as level 1 on these, and smaller
        kind, shape = h5py.h5t.py_create(array.dtype), h5py.h5s.create_simple(array.shape)
        stored = h5py.h5d.create(group, key.encode(), kind, shape, options)
        stored.write(h5py.h5s.ALL, h5py.h5s.ALL, array, kind)
    return group


def _env_or_spaces(source: Source) -> dict[str, Any]:
    """The env that `recover_environment` makes again. With none, Minari needs the spaces."""
    setup, kind = source.setups[0], source.kind
    try:
        arguments = _rules_of(source.setups) | _seats_of(source) | kind.to_plain()
        return {"env": gymnasium.make(find_entry(setup.game).env_id, **arguments)}
    except InputError as error:
        message = f"This dataset has no env for recover_environment() to make. {error}"
        print(message, file=sys.stderr)
        return {
            "observation_space": observation_space(setup, kind),
            "action_space": action_space(setup.plan, kind.is_dict),
        }


def _rules_of(setups: Sequence[Setup]) -> dict[str, Any]:
    """The first game's rules, with a pool of levels if the games differ."""
    plains = list({json.dumps(it): it for it in (setup.to_plain() for setup in setups)}.values())
    rules = {"preset": NO_PRESET} | {key: plains[0][key] for key in ("config", "level", "split")}
    if plains[1:]:
        rules["levels"] = [Scenario(it["level"] or GENERATED, config=it["config"]) for it in plains]
    return rules


def _seats_of(source: Source) -> dict[str, Any]:
    """The seat and its opponents. An env with other opponents would give other scores."""
    seats = source.setups[0].plan.seats
    if len(seats) == 1:
        return {}
    opponents: dict[str, list[str]] = {}
    names = pool_names(source.setups[0], [source.seat])
    for players in source.players:
        for at, pool in enumerate(players or [None] * len(seats)):
            if at == source.seat:
                continue
            if pool is None:
                raise InputError(f"The replays name no agent for {seats[at]}.")
            if opponents.setdefault(names[at], list(pool)) != list(pool):
                raise InputError("The other seats had different agents from game to game.")
    return {"seat": seats[source.seat], "opponents": opponents}
