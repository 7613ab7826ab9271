"""What `host` and `join` both print. Nicknames go out as plain text, never through markup."""

import json
from typing import TYPE_CHECKING, Any

from .output import print_table, remark

if TYPE_CHECKING:
    from ...net.messages import Lobby, Outcome, Presence


def print_line(data: Any) -> None:
    """One line of JSON, at once, for a program that is reading along."""
    print(json.dumps(data, allow_nan=False), flush=True)


def print_result(outcome: "Outcome", as_json: bool, **more: Any) -> None:
    if as_json:
        return print_line({"result": outcome.model_dump(), **more})
    nicknames, rows = {it.name for it in outcome.seats.values() if it.joined}, []
    for seat, it in outcome.seats.items():
        name = it.name + " (empty seat)" * (it.name in nicknames and not it.joined)
        won = "yes" if it.report.get("won") else ""
        rows.append((seat, name, f"{it.report.get('score', 0):.3f}", won))
    print_table(("seat", "player", "score", "won"), rows, text_columns=2)
    ending = f"seed {outcome.seed}, {outcome.steps:,} steps, final hash {outcome.final_hash}"
    return print(f"{outcome.game}, {ending}", flush=True)


class LobbyLog:
    """Remarks on who comes, goes and gets ready, and on what the lobby waits for."""

    def __init__(self) -> None:
        self._before: dict[int, tuple[str, str]] = {}
        self._awaited = ""

    def tell(self, lobby: "Lobby") -> None:
        from ...net.waiting import awaited

        now = {it.member: (it.name, _standing(it, lobby.phase)) for it in lobby.members}
        for member, (name, _) in self._before.items():
            if member not in now:
                remark(f"{name} left.")
        for member, (name, standing) in now.items():
            if self._before.get(member) != (name, standing):
                remark(f"{name} {standing}.")
        if lobby.phase == "waiting" and awaited(lobby) != self._awaited:
            remark(awaited(lobby))
        self._before, self._awaited = now, awaited(lobby)


def _standing(member: "Presence", phase: str) -> str:
    if phase == "waiting":
        return (
            f"is {'ready' if member.ready else 'here'} as {member.role}"
            + ", but away" * member.away
        )
    if member.sits_out:
        return "was not ready, and sits this match out"
    if member.role == "observer":
        return "is watching" if member.connected else "dropped"
    if member.playing:
        return "is playing"
    absence = "dropped" if not member.connected else "is away" if member.away else "is silent"
    return f"{absence}, and the bot stands in"
