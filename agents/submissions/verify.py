"""Checks a submission: runs its agent again, or else plays its moves again."""

import math
import secrets
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pvariance
from typing import Any

import numpy as np

from ...core.arguments import check_seed
from ...core.errors import InputError, check_choice
from ...core.files.disk import PathLike
from ...core.registry import find_entry
from ...envs.seating.lineup import Lineup
from ...envs.seating.policy import Policy, Request
from ..evaluate import populations
from ..evaluate.conditions import Conditions, describe_seats
from ..evaluate.playing import play_episodes
from ..evaluate.tracks import TEST, TRACK_EPISODES, Track
from ..lookup import built_in_names
from ..networks.threads import limited_threads
from .classes import class_of
from .file import REPLAY, Entry, Submission
from .moves import replay_moves
from .networks import unpack_network

Result = dict[str, Any]

_STANDARD_ERRORS = 3.29  # an honest claim is further from a new measurement once in 1,000
_EXACT = 1e-9  # means may be summed in another order
_ROUNDING = 0.005  # another machine rounds a network's sums differently, and so a few games differ
_FIRST_FRESH_SEED = 1 << 32
# A network's allowance of processor time, in seconds: to start, for each call and for each move.
_TO_START, _A_CALL, _A_MOVE = 10.0, 0.005, 0.001


def verify_submission(path: PathLike, seed: int | None = None) -> Result:
    """Returns what was measured, beside `evidence` and `claimed`. Raises if the claim fails.

    `seed` is the first of the new seeds on which an agent is run again. By default it is drawn.
    """
    file = Submission.load(path)
    first = _FIRST_FRESH_SEED + secrets.randbits(62) if seed is None else check_seed(seed)
    try:
        with tempfile.TemporaryDirectory() as scratch, limited_threads(1):
            conditions = _conditions_of(file)
            folders = Path(path).expanduser().parent, Path(scratch)
            agents = [_agent_of(entry, conditions, *folders) for entry in file.entries]
            lineups = [_lineup_of(agent, conditions, file.result) for agent in agents]
            check = _replayed if file.evidence == REPLAY else _run_again
            measured = check(file, lineups, first)
            facts = class_of(file, agents, conditions.setup)
    except InputError as error:
        raise InputError(f"{path} does not hold: {error}") from None
    del measured["scores"]
    return file.result | measured | facts | {"claimed": file.result["score"]}


def _conditions_of(file: Submission) -> Conditions:
    """What the track says, which is built from this Playfield and not from the file."""
    claimed, result = file.rules.to_setup("its rules"), file.result
    track = Track.of(claimed.game, file.track, result.get("preset"))
    track = track.in_version(file.track_version, file.rules)
    asked: dict[str, Any] = {key: result.get(key) for key in ("observation", "hints", "dtype")}
    conditions = Conditions(find_entry(claimed.game).env_id, track=track, split=TEST, **asked)
    ours, theirs = conditions.setup.to_plain(), claimed.to_plain()
    changed = [key for key, value in ours["config"].items() if theirs["config"][key] != value]
    if changed := changed + [key for key in ("level", "split") if ours[key] != theirs[key]]:
        raise InputError(f"its rules are not the {track.name} track's: see {', '.join(changed)}.")
    _expect(result, conditions.described | {"seed": 0} | conditions.asked, ("track_version",))
    hashes = [it.network.sha256 for it in file.entries if it.network]
    if len(set(hashes)) < len(hashes):
        raise InputError("it has the same network twice, as if that were two training seeds.")
    if not isinstance(result.get("agent"), str):
        raise InputError("it names no agent.")
    if type(result.get("episodes")) is not int or not 0 < result["episodes"] <= TRACK_EPISODES:
        raise InputError(f"its episodes must be from 1 to {TRACK_EPISODES:,}.")
    return conditions


def _expect(result: Result, expected: Result, optional: Sequence[str] = ()) -> None:
    for key, value in expected.items():
        if result.get(key, value if key in optional else None) != value:
            raise InputError(f"its {key} must be {value!r}, and is {result.get(key)!r:.60}.")


def _agent_of(entry: Entry, conditions: Conditions, beside: Path, scratch: Path) -> str | Path:
    """Never a name that could import a module."""
    game = conditions.setup.game
    if entry.network:
        return unpack_network(entry.network, game, beside, scratch)
    return check_choice("built-in agent", entry.built_in or "random", built_in_names(game))


def _lineup_of(agent: str | Path, conditions: Conditions, result: Result) -> Lineup:
    lineup = conditions.lineup(agent, result.get("role"))
    conditions.describe_kind("its network", lineup.agent)
    _expect(result, describe_seats(lineup))
    return replace(lineup, agent=_Timed(lineup.agent)) if isinstance(agent, Path) else lineup


def _replayed(file: Submission, lineups: Sequence[Lineup], first: int) -> Result:
    summaries, count = [], file.result["episodes"]
    for entry, lineup in zip(file.entries, lineups, strict=True):
        outcomes = (
            replay_moves(entry.moves, lineup, count)
            if entry.moves
            else play_episodes(lineup, count)
        )
        summaries.append(populations.summarise(lineup, outcomes))
    measured = _mean(summaries)
    _check_figures(file.result, measured, _EXACT)
    return measured


def _run_again(file: Submission, lineups: Sequence[Lineup], first: int) -> Result:
    """On the track's seeds, the claim must repeat. On new seeds, it must hold but for chance."""
    count = file.result["episodes"]
    again = [populations.summarise(it, play_episodes(it, count)) for it in lineups]
    _check_figures(file.result, _mean(again), max(_ROUNDING, 0.5 / count))
    fresh = [populations.summarise(it, play_episodes(it, TRACK_EPISODES, first)) for it in lineups]
    old, new = _mean(again)["scores"], _mean(fresh)["scores"]
    error = math.sqrt(pvariance([*old, *new]) * (1 / len(old) + 1 / len(new)))
    if abs(fmean(old) - fmean(new)) > _STANDARD_ERRORS * error + _EXACT:
        raise InputError(
            f"it claims {file.result['score']:.3f}, and scores {fmean(new):.3f} on the new seeds "
            f"from {first}. Chance would explain a difference of {_STANDARD_ERRORS * error:.3f}."
        )
    return _mean(fresh) | {"measured_seed": first, "measured_episodes": TRACK_EPISODES}


def _mean(summaries: Sequence[Result]) -> Result:
    return populations.across_seeds(summaries) if summaries[1:] else summaries[0]


def _check_figures(claimed: Any, measured: Result, tolerance: float) -> None:
    """A figure that is not claimed is not checked. The score must be claimed."""
    claimed = claimed if isinstance(claimed, dict) else {}
    for name, ours in measured.items():
        theirs = claimed.get(name)
        if isinstance(ours, dict):
            # A figure of one opponent, or a milestone, moves further with a single game.
            _check_figures(theirs, ours, tolerance * 5)
        elif (name == "score" or name in claimed) and not _agree(ours, theirs, tolerance):
            raise InputError(f"its {name} is {ours}, and it claims {theirs!r:.60}.")


def _agree(ours: Any, theirs: Any, tolerance: float) -> bool:
    if not isinstance(ours, float) or not isinstance(theirs, float):
        return ours == theirs
    return abs(ours - theirs) <= tolerance * max(1, abs(ours))


class _Timed(Policy):
    """Refuses a network as soon as it has used more than its allowance."""

    def __init__(self, policy: Any) -> None:
        self._policy, self._left = policy, _TO_START

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self._policy.act(observations, masks, ids, starts)

    def act_on(self, request: Request) -> Any:
        request.engine.observe_rows(0, 0, self._policy.observation_kind or request.kind)  # compiles
        began = time.process_time()
        actions = self._policy.act_on(request)
        self._left += _A_CALL + _A_MOVE * len(request.ids) - (time.process_time() - began)
        if self._left < 0:
            raise InputError(f"its network is too slow: it may take {_A_MOVE * 1000:g} ms a move.")
        return actions

    def reward(self, ids: np.ndarray, rewards: np.ndarray) -> None:
        self._policy.reward(ids, rewards)

    def end(self, ids: np.ndarray) -> None:
        self._policy.end(ids)
