"""The ways into a game or a replay. Each does its slow part while the window stays alive."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..agents.players import HUMAN
from ..core.errors import InputError, MissingExtraError
from ..core.match import Match
from ..core.replays import Replay
from ..envs.table import find_entry
from ..render.stage import Stage
from .catalogue import key_of_game, title_of
from .layer import Layer
from .library import Card, Saved
from .local_match import LocalMatch
from .new_game import NewGame, seated
from .playing import Exits, PlayPage
from .shell import App
from .timeline import Timeline
from .viewer import Viewer

STAND_IN = "scripted"

Show = Callable[[Layer], object]  # `App.push` unless another is given


def play(app: App, game: NewGame, show: Show | None = None) -> None:
    def begin(local_match: LocalMatch) -> None:
        (show or app.push)(_play_page(app, local_match, app.library.new(game.card)))

    _work(app, game.card, lambda: LocalMatch.deal(game.setup, game.seed, game.card.players), begin)


def watch(app: App, game: NewGame) -> None:
    """The agents play the whole game first, so that it can be sought through like any replay."""
    _view(
        app, game.card, lambda: LocalMatch.deal(game.setup, game.seed, game.card.players).play_out()
    )


def view(app: App, saved: Saved) -> None:
    _view(app, saved.card, lambda: _load(saved.path)[0])


def view_file(app: App, path: Path) -> None:
    view(app, Saved(path, Card(game="", label=path.name)))


def view_replay(app: App, replay: Replay, card: Card) -> None:
    _view(app, card, lambda: replay)


def _view(app: App, card: Card, load: Callable[[], Replay]) -> None:
    def begin(timeline: Timeline) -> None:
        whole = card.model_copy(update={"game": key_of_game(timeline.replay.setup.game)})
        app.push(Viewer(app, timeline, whole, partial(take_over, app, timeline, whole)))

    _work(app, card, lambda: _timeline(load()), begin)


def _play_page(app: App, local_match: LocalMatch, saved: Saved) -> PlayPage:
    return PlayPage(app, local_match, saved, Exits(partial(play, app), partial(view_replay, app)))


def resume(app: App, saved: Saved) -> None:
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


def take_over(app: App, timeline: Timeline, card: Card, seat: int) -> None:
    """Goes on from the timeline's position, as a new game. The replay stays as it was."""
    players = _players(card, timeline.match)
    own = players[seat] == HUMAN
    if not (own and find_entry(card.game).open_board):
        players = [STAND_IN if name == HUMAN else name for name in players]
    players[seat] = HUMAN
    assisted = card.assisted or not (own or timeline.position == 0)
    card = seated(card, timeline.replay.setup, seat)
    card.players, card.names, card.assisted = players, [], assisted

    def show(page: Layer) -> None:
        """The new game replaces the viewer, and any finished game that the viewer came from."""
        app.pop()
        if app.pages and isinstance(app.page, PlayPage):
            app.pop()
        app.push(page)

    _seat(app, timeline.branch(), app.library.new(card), show)


def _seat(app: App, match: Match, saved: Saved, show: Show) -> None:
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
        show(_play_page(app, local_match, saved))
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
    kind = Stage(find_entry(replay.setup.game).render_package).kind
    timeline = Timeline(replay, kind.real_time)
    timeline.view(0)  # describing may compile too
    return timeline


def _work(app: App, card: Card, job: Callable[[], object], then: Callable[..., object]) -> None:
    app.work(f"Getting {title_of(card.game)} ready", job, then)
