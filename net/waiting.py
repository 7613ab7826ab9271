"""What a lobby is waiting for, in words. The app and the commands both say it."""

from .messages import OBSERVER, Lobby

_MOST_NAMED = 5


def awaited(lobby: Lobby) -> str:
    if lobby.phase == "playing":
        return "A match is being played."
    unready = [it.name for it in lobby.members if not it.ready]
    names = ", ".join(unready[:_MOST_NAMED]) + " and others" * (len(unready) > _MOST_NAMED)
    missing = (lobby.players or 0) - sum(it.role != OBSERVER for it in lobby.members)
    if missing > 0:
        more = f"{missing} more player{'s' * (missing > 1)}"
        return f"Waiting for {more} to join. The match needs {lobby.players}."
    if lobby.grace:
        return f"Waiting up to {lobby.grace:g} seconds for {names} to get ready."
    if unready:
        return f"Waiting for {names} to get ready."
    creator = next((it.name for it in lobby.members if it.member == lobby.creator), None)
    if creator is None:
        return "Waiting for a person to join and start the match. Programs cannot start one."
    return f"Everyone is ready. Waiting for {creator} to start."
