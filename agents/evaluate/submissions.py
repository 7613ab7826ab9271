"""Submissions: a result on a track with every action behind it, so that anyone can check it.

Only the agent's own actions are stored. To verify, the track's opponents play their seats again,
so a file cannot make them play any other way.
"""

import base64
import lzma
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from ...core.config import validate
from ...core.errors import InputError
from ...core.files.disk import PathLike
from ...core.files.documents import read_document, write_document
from ...core.files.setup_files import SetupFile
from ...core.registry import find_entry
from ...core.setup import Setup
from ...envs.seating.lineup import Lineup
from ...envs.seating.policy import Policy, Request
from ..networks.threads import limited_threads
from . import playing, populations
from .conditions import Conditions, describe_seats
from .playing import Outcome
from .tracks import Track

FORMAT_VERSION = 2
TEST = "test"

_MOST_NUMBERS = 1 << 28  # of actions: a small file must not unfold into more than fits in memory
_MOST_LZMA_MEMORY = 128 << 20
_SINCE_VERSION_2 = ("ci95", "illegal_actions")  # version 1 has a normal interval, not Student's
_ROUNDING = 1e-9  # means may be summed in another order


class _Episode(BaseModel, strict=True):
    seed: int
    score: float
    steps: Annotated[int, Field(ge=1)]


class _File(BaseModel, strict=True):
    version: int
    playfield_version: str
    track: str
    rules: SetupFile
    result: dict[str, Any]
    episodes: Annotated[list[_Episode], Field(min_length=1, max_length=playing.MAX_EPISODES)]
    actions: str


def write_submission(
    path: PathLike, lineup: Lineup, result: dict[str, Any], outcomes: Sequence[Outcome]
) -> None:
    """`result` is what `evaluate` gave for these outcomes, which were recorded."""
    if result.get("peeks"):
        raise InputError("This agent looked at hidden things, so its result cannot be submitted.")
    # Each head's values stand together, which compresses far better than step by step.
    own = [it.actions[:, lineup.seats].T.ravel() for it in outcomes if it.actions is not None]
    packed = lzma.compress(np.concatenate(own).astype("<u2").tobytes())
    body = {
        "playfield_version": version("playfield"),
        "track": result["track"],
        "result": {key: value for key, value in result.items() if key != "scores"},
        "rules": lineup.setup.to_plain(),
        "episodes": [
            {"seed": it.seed, "score": it.report["score"], "steps": it.steps} for it in outcomes
        ],
        "actions": base64.b64encode(packed).decode(),
    }
    write_document(path, "submission", FORMAT_VERSION, body)


def read_result(path: PathLike) -> dict[str, Any]:
    """The result that a submission claims, unchecked."""
    return _read(path).result


def verify_submission(path: PathLike) -> dict[str, Any]:
    """Plays a submission again, and returns its result. Raises InputError if it does not hold."""
    file = _read(path)
    try:
        lineup = _lineup_of_track(file, file.rules.to_setup("its rules"))
        _check_seeds(file)
        lineup = replace(lineup, agent=_Recording(_unpack(file, lineup), lineup))
        with limited_threads(1):
            outcomes = playing.play_episodes(lineup, len(file.episodes))
        _check_episodes(file, outcomes)
        measured = populations.summarise(lineup, outcomes)
        del measured["scores"]
        _check_figures(file.result, measured, _SINCE_VERSION_2 if file.version == 1 else ())
    except InputError as error:
        raise InputError(f"{path} does not hold: {error}") from None
    return file.result | measured


def _read(path: PathLike) -> _File:
    return validate(_File, read_document(path, "submission", FORMAT_VERSION), path)


def _lineup_of_track(file: _File, claimed: Setup) -> Lineup:
    """What the track says, which is built from this Playfield and not from the file."""
    game, result = claimed.game, file.result
    track = Track.of(game, file.track)
    conditions = Conditions(find_entry(game).env_id, track=track.name, split=TEST)
    setup = conditions.setup
    ours, theirs = setup.to_plain(), claimed.to_plain()
    changed = [key for key, value in ours["config"].items() if theirs["config"][key] != value]
    if changed := changed + [key for key in ("level", "split") if ours[key] != theirs[key]]:
        raise InputError(f"its rules are not the {track.name} track's: see {', '.join(changed)}.")
    lineup = conditions.lineup("random", result.get("role"))
    expected = {"game": game.name, "game_version": game.version, "track": track.name}
    expected |= {
        "preset": conditions.described["preset"],
        "config": None,
        "level": None,
        "split": TEST,
        "seed": 0,
    }
    expected |= {"episodes": len(file.episodes)} | ({} if track.hints is None else {"hints": False})
    expected |= describe_seats(lineup)
    for key, value in expected.items():
        if result.get(key) != value:
            raise InputError(f"its {key} must be {value!r}, and is {result.get(key)!r:.60}.")
    if not isinstance(result.get("agent"), str):
        raise InputError("it names no agent.")
    return lineup


def _check_seeds(file: _File) -> None:
    for index, episode in enumerate(file.episodes):
        if episode.seed != index:
            raise InputError(
                f"a track's seeds run from 0 with no gap, and it has {episode.seed} in the place "
                f"of {index}."
            )


def _unpack(file: _File, lineup: Lineup) -> list[np.ndarray]:
    """Each episode's actions, by step, the agent's seat and head."""
    heads, seats = len(lineup.setup.plan.choices), len(lineup.seats)
    ends = list(accumulate(episode.steps * seats * heads for episode in file.episodes))
    if ends[-1] > _MOST_NUMBERS:
        raise InputError("it claims more steps than a track can have.")
    try:
        unpacker = lzma.LZMADecompressor(memlimit=_MOST_LZMA_MEMORY)
        data = unpacker.decompress(base64.b64decode(file.actions), 2 * ends[-1] + 1)
    except (ValueError, lzma.LZMAError):
        raise InputError("its actions are damaged.") from None
    if len(data) != 2 * ends[-1]:
        raise InputError("its actions are not as many as the steps of its episodes.")
    parts = np.split(np.frombuffer(data, "<u2"), ends[:-1])
    return [part.reshape(heads, seats, -1).T for part in parts]


class _Recording(Policy):
    """Plays the stored actions. The seeds run from 0, so a seed is its episode's index."""

    def __init__(self, episodes: list[np.ndarray], lineup: Lineup) -> None:
        self._actions = np.concatenate(episodes)
        self._lengths = np.array([len(it) for it in episodes])
        self._firsts = self._lengths.cumsum() - self._lengths
        self._seats = lineup.seats

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        raise NotImplementedError("A recording needs the game's step, so only `act_on` works.")

    def act_on(self, request: Request) -> np.ndarray:
        episodes = request.engine.episodes[request.envs]
        seeds, steps = episodes["seed"], episodes["steps"]
        if (short := steps >= self._lengths[seeds]).any():
            raise InputError(f"the actions for seed {seeds[short][0]} stop before its game ends.")
        return self._actions[
            self._firsts[seeds] + steps, np.searchsorted(self._seats, request.seats)
        ]


def _check_episodes(file: _File, outcomes: Sequence[Outcome]) -> None:
    for claimed, played in zip(file.episodes, outcomes, strict=True):
        score = played.report["score"]
        if (claimed.score, claimed.steps) != (score, played.steps):
            raise InputError(
                f"seed {played.seed} scores {score} in {played.steps:,} steps, and it claims "
                f"{claimed.score} in {claimed.steps:,}."
            )


def _check_figures(claimed: Any, played: dict[str, Any], skipped: Sequence[str]) -> None:
    for name, value in played.items():
        theirs = claimed.get(name) if isinstance(claimed, dict) else None
        if isinstance(value, dict):
            _check_figures(theirs, value, skipped)
        elif name not in skipped and not _agree(value, theirs):
            raise InputError(f"its {name} is {value}, and it claims {theirs!r:.60}.")


def _agree(ours: Any, theirs: Any) -> bool:
    if not isinstance(ours, float) or not isinstance(theirs, float):
        return ours == theirs
    return abs(ours - theirs) <= _ROUNDING * max(1, abs(ours))
