"""Opens the app straight at a game or a replay, for `playfield play`, `watch` and `replay`."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..agents.lookup import Agent
from ..core.files.replays import Replay
from ..core.observe.kinds import ObservationKind
from ..core.setup import Setup
from ..render.stage.window import BaseWindow
from . import launch
from .menus.catalogue import key_of_game, menu_of
from .play import starts
from .play.library import Card
from .play.local_match import LocalMatch
from .play.new_game import NewGame
from .shell.shell import App


class Players(NamedTuple):
    """Who plays a game."""

    names: Sequence[str]  # by seat: "human", or an agent's name
    seat: int = 0  # the one to follow
    agents: Mapping[str, Agent] = {}  # by name: the user's own policies
    label: str = ""


def play(
    setup: Setup, seed: int, players: Players, on_game_left: Callable[[LocalMatch, bool], object]
) -> None:
    """Returns when the person leaves. A wrong agent is refused before any window opens."""
    game = NewGame.of(setup, seed, players.names, players.label, players.seat)
    local_match = LocalMatch.deal(setup, seed, [players.agents.get(it, it) for it in players.names])
    starts.prepare_scene(setup)

    def begin(app: App) -> None:
        app.agents, app.on_game_left = players.agents, on_game_left
        app.push(starts.play_page(app, local_match, app.library.new(game.card)))

    launch.main(begin, menu=False)


def view(
    window: BaseWindow,
    replay: Replay,
    players: Players | None,
    card: Card | None,
    seat: int | None,
    speed: float,
    kind: ObservationKind | None,
) -> None:
    """Returns at the replay's end, or once a key or button has been used, when it is left.

    With `players` it shows the agent's thoughts, and with a `kind` that observation, enlarged.
    """
    if players:
        card = NewGame.of(replay.setup, 0, players.names, players.label, players.seat).card
    card = card or Card(game=key_of_game(replay.setup.game), label="From a file")

    def begin(app: App) -> None:
        app.agents = players.agents if players else {}
        viewer = starts.viewer(app, starts.timeline_of(replay), card)
        viewer.closes_at_end, viewer.stage.speed = True, speed
        viewer.follow(0 if len(replay.setup.plan.seats) == 1 else seat)
        app.push(viewer)
        if warning := menu_of(card.game).warning(replay.setup.config, card.players):
            app.notify(warning)
        if players or kind:
            viewer.panel.enlarged = kind is not None
            viewer.panel.open(card.seat if seat is None else seat, None, kind)

    launch.main(begin, menu=False, window=window)
