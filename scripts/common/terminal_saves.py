"""Keeps a terminal game among the app's saved games, where either can go on with it."""

from typing import Any

from ...app.play.library import Card, Library, Saved
from ...core.errors import InputError
from ...core.files.folders import data_folder
from ...core.files.replays import Replay
from ...core.registry import find_entry
from ...envs.seating.roles import has_teams, pool_names


class TerminalSaves:
    def __init__(self, env: Any) -> None:
        self._env, self._library = env, Library(data_folder())
        key = find_entry(env.match.setup.game).key
        card = Card(game=key, label="In the terminal", players=_players(env), seat=env.seat)
        self._saved = self._library.new(card)

    def save(self) -> str:
        """Writes the game as it is now, and says how to find it again."""
        match, card = self._env.match, self._saved.card
        card.unfinished = not match.ended
        card.outcome = f"Score {match.report(card.seat)['score']:.3f}" if match.ended else ""
        self._library.save(self._saved, Replay.of(match)).result()
        if match.ended:
            return "The game is among the app's replays."
        return "Saved. To go on later, start this game in the same way and type `continue`."

    def unfinished(self) -> tuple[Saved, Replay] | None:
        """The latest other game that was left midway, under these rules and with these players."""
        own = self._saved.card
        for saved in self._library.games():
            card = saved.card
            is_alike = (card.game, card.players, card.seat) == (own.game, own.players, own.seat)
            if card.unfinished and is_alike and saved.path != self._saved.path:
                try:
                    replay = Replay.load(saved.path)
                except InputError:  # the app shows what is wrong with it
                    continue
                if replay.setup.config == self._env.match.setup.config:
                    return saved, replay
        return None

    def resume(self) -> None:
        """Puts that game in the env, with its history, so that its replay stays whole."""
        match = self._env.match
        if match.history:
            raise InputError(
                "`continue` is for before your first move, or this game would be lost."
            )
        if (found := self.unfinished()) is None:
            raise InputError("There is no unfinished game under these rules to go on with.")
        played = found[1].verify()
        self._env.set_state(played.get_state())
        match.origin, match.history = played.origin, played.history
        self._saved = found[0]


def _players(env: Any) -> list[str]:
    """As a card names them. A pool of opponents goes by its first member."""
    setup = env.match.setup
    bot, names = setup.game.best_bot, pool_names(setup, [env.seat])
    pool = (env.spec.kwargs.get("opponents") if env.spec else None) or [bot]
    players = [bot if has_teams(setup) and it == names[env.seat] else str(pool[0]) for it in names]
    players[env.seat] = "human"
    return players
