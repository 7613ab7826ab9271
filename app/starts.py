"""The ways into a game or a replay. Each does its slow part while the window stays alive."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..agents.players import HUMAN
from ..core.errors import InputError, MissingExtraError
from ..core.match import Match
from ..core.replays import Replay
from ..core.setup import Setup
from ..envs.table import find_entry
from ..render.stage import Stage
from . import playing, viewer
from .catalogue import title_of
from .library import Card, Saved
from .local_match import LocalMatch
from .page import Page
from .timeline import Timeline

if TYPE_CHECKING:
    from .shell import App

STAND_IN = "scripted"

Show = Callable[[Page], object]  # `App.push` unless another is given


def play(app: "App", setup: Setup, seed: int, card: Card, show: Show | None = None) -> None:
    def begin(local_match: LocalMatch) -> None:
        (show or app.push)(playing.PlayPage(app, local_match, app.library.new(card)))

    _work(app, card, lambda: LocalMatch.deal(setup, seed, card.players), begin)


def watch(app: "App", setup: Setup, seed: int, card: Card) -> None:
    """The agents play the whole game first, so that it can be sought through like any replay."""

    def record() -> Timeline:
        return _timeline(LocalMatch.deal(setup, seed, card.players).play_out())

    _work(app, card, record, lambda line: app.push(viewer.Viewer(app, line, card)))


def view(app: "App", saved: Saved) -> None:
    def begin(timeline: Timeline) -> None:
        card = saved.card.model_copy(update={"game": timeline.replay.setup.game.name})
        app.push(viewer.Viewer(app, timeline, card))

    _work(app, saved.card, lambda: _timeline(_load(saved.path)[0]), begin)


def view_file(app: "App", path: Path) -> None:
    view(app, Saved(path, Card(game="", label=path.name)))


def view_match(app: "App", match: Match, card: Card) -> None:
    replay = Replay.of(match)
    _work(app, card, lambda: _timeline(replay), lambda it: app.push(viewer.Viewer(app, it, card)))


def resume(app: "App", saved: Saved) -> None:
    """Plays the saved moves again, so that the game's replay stays whole."""

    def load() -> Match | InputError:
        try:
            return _load(saved.path)[1]
        except InputError as error:
            return error

    def begin(match: Match | InputError) -> None:
        if isinstance(match, InputError):
            app.library.give_up(saved)
            app.page.enter()
            raise match
        _seat(app, match, saved, app.push)

    _work(app, saved.card, load, begin)


def take_over(app: "App", timeline: Timeline, card: Card, seat: int) -> None:
    """Goes on from the timeline's position, as a new game. The replay stays as it was."""
    players = _players(card, timeline.match)
    own = players[seat] == HUMAN
    if not (own and find_entry(card.game).open_board):
        players = [STAND_IN if name == HUMAN else name for name in players]
    players[seat] = HUMAN
    assisted = card.assisted or not (own or timeline.position == 0)
    changes = {"players": players, "seat": seat, "assisted": assisted}
    _seat(app, timeline.branch(), app.library.new(card.model_copy(update=changes)), app.replace)


def _seat(app: "App", match: Match, saved: Saved, show: Show) -> None:
    card, troubles = saved.card, []
    card.players = _players(card, match)
    if HUMAN not in card.players:
        card.players[0] = HUMAN

    def seat() -> LocalMatch:
        try:
            return LocalMatch(match, card.players)
        except (InputError, MissingExtraError) as error:  # such as a run that has been deleted
            troubles.append(f"{error} The scripted bot stands in.")
            card.players = [name if name == HUMAN else STAND_IN for name in card.players]
            return LocalMatch(match, card.players)

    def begin(local_match: LocalMatch) -> None:
        show(playing.PlayPage(app, local_match, saved))
        for trouble in troubles:
            app.notify(trouble)

    _work(app, card, seat, begin)


def _players(card: Card, match: Match) -> list[str]:
    seats = len(match.playing)
    return list(card.players) if len(card.players) == seats else [STAND_IN] * seats


def _load(path: Path) -> tuple[Replay, Match]:
    replay = Replay.load(path)
    try:
        return replay, replay.verify()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _timeline(replay: Replay) -> Timeline:
    kind = Stage(find_entry(replay.setup.game.name).render_package).kind
    timeline = Timeline(replay, kind.real_time)
    timeline.view(0)  # describing may compile too
    return timeline


def _work(app: "App", card: Card, job: Callable[[], object], then: Callable[..., object]) -> None:
    app.work(f"Getting {title_of(card.game)} ready", job, then)
