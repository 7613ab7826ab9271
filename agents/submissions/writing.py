"""Makes a submission from an evaluation."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ...core.errors import InputError
from ...core.files.disk import PathLike
from ...core.files.setup_files import SetupFile, setup_keys
from ...envs.seating.lineup import Lineup
from ..evaluate.playing import Outcome
from ..evaluate.tracks import Track
from .file import Entry, Submission
from .moves import moves_of
from .networks import file_of, network_of


def needs_moves(lineup: Lineup) -> bool:
    """Whether the agent cannot be run again, so that its actions must be recorded."""
    return not isinstance(lineup.agent, str) and file_of(lineup.agent) is None


def entry_of(lineup: Lineup, outcomes: Sequence[Outcome]) -> Entry:
    if isinstance(lineup.agent, str):
        return Entry(built_in=lineup.agent)
    if file := file_of(lineup.agent):
        return Entry(network=network_of(file, lineup.setup.game))
    return Entry(moves=moves_of(lineup, outcomes))


def write_submission(
    path: PathLike, track: Track, lineup: Lineup, result: dict[str, Any], entries: list[Entry]
) -> None:
    """`result` is that of the one entry, or the mean of several training seeds."""
    if result.get("peeked"):
        raise InputError("This agent looked at hidden things, so its result cannot be submitted.")
    Submission(
        playfield_version=version("playfield"),
        track=track.name,
        track_version=track.version,
        rules=SetupFile(**setup_keys(lineup.setup)),
        result={key: value for key, value in result.items() if key != "scores"},
        entries=entries,
    ).save(path)
