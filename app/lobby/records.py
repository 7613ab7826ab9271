"""Puts a lobby's match in the library of replays, with its players and its outcome."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ...agents.lookup import agent_names
from ...agents.make_agent import HUMAN
from ...core.files.replays import Replay
from ...core.registry import find_entry
from ...core.setup import role_of
from ..play.library import Card, Library


def keep(
    library: Library, replay: Replay, names: list[str], agent: str, seat: int | None = None
) -> Path:
    """Saves the replay and its card, and returns the replay's path.

    Args:
        names: Each seat's nickname, or "" where `agent` played.
        seat: The one to follow in the viewer. By default, the first with a nickname.
    """
    game = replay.setup.game
    bot = agent if agent in agent_names(game) else game.best_bot  # never a path on the host
    people = [name for name in names if name]
    card = Card(
        game=find_entry(game).key,
        label=f"Lobby: {', '.join(people)}" if people else "Lobby",
        players=[HUMAN if name else bot for name in names],
        names=names,
        seat=(names.index(people[0]) if people else 0) if seat is None else seat,
        outcome=_outcome_of(replay, names),
    )
    saved = library.new(card)
    library.save(saved, replay).result()
    return saved.path


def replay_from(text: str) -> Replay:
    """Reads what a host sent, with all the checks that a file gets."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.json")
        path.write_text(text, encoding="utf-8")
        return Replay.load(path)


def _outcome_of(replay: Replay, names: Sequence[str]) -> str:
    seats = replay.setup.plan.seats
    if None in replay.reports:
        return ""
    winners = [seat for seat, report in enumerate(replay.reports) if report and report.get("won")]
    if not winners:
        return "Nobody wins" if "won" in replay.setup.game.milestones else "Played to the end"
    roles, role = [role_of(it) for it in seats], role_of(seats[winners[0]])
    if len(set(roles)) > 1:
        return f"The {role}s win" if roles.count(role) > 1 else f"The {role} wins"
    if (size := replay.setup.plan.team_size) > 1:
        return f"Team {winners[0] // size + 1} wins"
    if winners[1:]:
        return "A shared win"
    return f"{names[winners[0]] or 'An agent'} wins"
