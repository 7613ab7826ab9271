"""The ways into a game or a replay. Each does its slow part while the window stays alive."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...agents.make_agent import HUMAN
from ...core.engine.match import Match
from ...core.errors import InputError, MissingExtraError
from ...core.files.replays import Replay
from ...core.registry import find_entry
from ...core.setup import Setup
from ...render.stage.overlays import Choice
from ...render.stage.stage import scene_class
from ..menus.catalogue import key_of_game, title_of
from ..shell.layer import Layer
from ..shell.shell import App
from ..viewer.timeline import Timeline
from ..viewer.viewer import Viewer
from .library import Card, Saved
from .local_match import LocalMatch
from .new_game import NewGame, seated
from .playing import Exits, PlayPage

Show = Callable[[Layer], object]  # `App.push` unless another is given


def play(app: App, game: NewGame, show: Show | None = None, own: Saved | None = None) -> None:
    """A level has one saved game, so it asks before ending any but `own`, the page's own."""
    card, earlier = game.card, []
    if card.level and not game.guided:
        others = (it for it in app.library.left_midway(card.game) if not own or it.path != own.path)
        earlier = [it for it in others if it.card.level == card.level]

    def begin(local_match: LocalMatch) -> None:
        for saved in earlier:
            app.library.give_up(saved)
        (show or app.push)(play_page(app, local_match, app.library.new(card), game.guided))

    def deal() -> LocalMatch:
        prepare_scene(game.setup)
        return _deal(app, game)

    start = partial(_work, app, card, deal, begin)
    if earlier:
        go_on = Choice("Continue", partial(resume, app, earlier[0], show))
        detail = f"{card.label}. If you start again, that game ends. Its replay is kept."
        app.ask("This level has a saved game", detail, go_on, Choice("Start again", start))
    else:
        start()


def watch(app: App, game: NewGame) -> None:
    """The agents play the whole game first, so that it can be sought through like any replay."""
    _view(app, game.card, lambda: _deal(app, game).play_out())


def view(app: App, saved: Saved) -> None:
    _view(app, saved.card, lambda: _load(saved.path)[0])


def view_file(app: App, path: Path) -> None:
    view(app, app.library.read(path) or Saved(path, Card(game="", label=path.name)))


def view_replay(app: App, replay: Replay, card: Card) -> None:
    _view(app, card, lambda: replay)


def play_page(app: App, local_match: LocalMatch, saved: Saved, guided: bool = False) -> PlayPage:
    exits = Exits(partial(play, app, own=saved), partial(view_replay, app))
    return PlayPage(app, local_match, saved, exits, guided)


def viewer(app: App, timeline: Timeline, card: Card) -> Viewer:
    card = card.model_copy(update={"game": key_of_game(timeline.replay.setup.game)})
    return Viewer(app, timeline, card, partial(take_over, app, timeline, card))


def prepare_scene(setup: Setup) -> None:
    """Loads whatever the scene needs before a person can play. It may compile."""
    scene_class(find_entry(setup.game).render_package).prepare()


def _deal(app: App, game: NewGame) -> LocalMatch:
    return LocalMatch.deal(game.setup, game.seed, app.agents_for(game.card.players))


def _view(app: App, card: Card, load: Callable[[], Replay]) -> None:
    """A game that only agents played opens with their thoughts."""

    def begin(timeline: Timeline) -> None:
        app.push(page := viewer(app, timeline, card))
        if card.players and HUMAN not in card.players:
            page.panel.open(page.seat or 0)

    _work(app, card, lambda: timeline_of(load()), begin)


def resume(app: App, saved: Saved, show: Show | None = None) -> None:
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
        _seat(app, match, saved, show or app.push)

    _work(app, saved.card, load, begin)


def take_over(app: App, timeline: Timeline, card: Card, seat: int) -> None:
    """Goes on from the timeline's position, as a new game. The replay stays as it was."""
    players, bot = _players(card, timeline.match), timeline.replay.setup.game.best_bot
    own = players[seat] == HUMAN
    if not (own and find_entry(card.game).open_board):
        players = [bot if name == HUMAN else name for name in players]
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
        prepare_scene(match.setup)
        try:
            return LocalMatch(match, app.agents_for(card.players))
        except (InputError, MissingExtraError) as error:  # such as a run that has been deleted
            troubles.append(f"{error} The scripted bot stands in.")
            bot = match.setup.game.best_bot
            card.players = [name if name == HUMAN else bot for name in card.players]
            return LocalMatch(match, card.players)

    def begin(local_match: LocalMatch) -> None:
        show(play_page(app, local_match, saved))
        for trouble in troubles:
            app.notify(trouble)

    _work(app, card, seat, begin)


def _players(card: Card, match: Match) -> list[str]:
    seats = len(match.playing)
    return list(card.players) if len(card.players) == seats else [match.setup.game.best_bot] * seats


def _load(path: Path) -> tuple[Replay, Match]:
    replay = Replay.load(path)
    try:
        return replay, replay.verify()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def timeline_of(replay: Replay) -> Timeline:
    kind = scene_class(find_entry(replay.setup.game).render_package)
    timeline = Timeline(replay, kind.real_time)
    timeline.view(0)  # describing may compile too
    return timeline


def _work(app: App, card: Card, job: Callable[[], object], then: Callable[..., object]) -> None:
    app.work(f"Getting {title_of(card.game)} ready", job, then)
