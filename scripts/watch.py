"""`playfield watch`"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import import_part
from ..core.files.disk import check_writable
from .common import options, showing
from .common import web as browser
from .common.output import print_json, remark

if TYPE_CHECKING:
    from ..agents.lookup import Agent
    from ..app.direct import Players
    from ..core.files.replays import Replay
    from ..envs.seating.lineup import Lineup


def watch(
    game: options.GameName,
    agent: Annotated[
        str,
        typer.Option(
            metavar="AGENT",
            help=f"{options.AGENTS} It takes every seat, unless --role or --opponents is given.",
        ),
    ] = "scripted",
    terminal: showing.Terminal = False,
    gif: showing.Gif = None,
    speed: showing.Speed = None,
    seat: showing.Viewer = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game as a replay.")
    ] = None,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    seed: options.Seed = None,
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    json: options.Json = False,
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
) -> None:
    """Watch an agent play, and see what it thinks. A trained one plays as it trained.

    Without a display or the render extra, it uses the terminal. Into a pipe, every picture is
    printed with no pause. A GIF is 640 pixels wide, and needs no display. --json opens no window,
    and prints the seed, the steps, the final hash and each seat's results.
    """
    from ..agents.evaluate.conditions import Conditions
    from ..agents.evaluate.playing import record_game
    from ..agents.lookup import player_finder, roles_played
    from ..core.observe.kinds import ObservationKind
    from ..envs.seating.lineup import Lineup
    from ..envs.seating.opponents import OpponentsSource
    from ..envs.seating.roles import check_role, other_seats, seats_of
    from .common.seats import typed_agent

    in_browser = browser.is_wanted(web, web_port, web_bind)
    way = showing.Showing(terminal, gif, speed, seat, json and not in_browser, in_browser)
    if record:
        check_writable(record)
    rules = {"preset": preset, "config": config, "level": level, "split": split}
    conditions = Conditions(
        game, [agent], observation=observation, hints=False if no_hints else None, **rules
    )
    setup = conditions.setup
    own, *rivals = typed = [typed_agent(name, setup) for name in (agent, *(opponents or ()))]
    agents = {setup.game.best_bot: setup.game.best_bot, **dict(typed)}
    pool: OpponentsSource = [name for name, _ in rivals] or None
    if role is None and pool is None:
        roles = roles_played(own[1], setup)
        pool = {it: own[0] for it in other_seats(setup, roles[0]) if it in roles} or None
    role = check_role(setup, role) if role else roles_played(own[1], setup)[0]
    seats, find = seats_of(setup, role), player_finder(setup)
    lineup = Lineup.around(
        own[0], setup, seats, pool, lambda it, side: find(agents.get(it, it), side)
    )
    kind = ObservationKind(**conditions.describe_kind(agent, lineup.agent))
    lineup = replace(lineup, kind=conditions.kind)
    browser.serve(web, web_port, web_bind, json)
    replay = replace(record_game(lineup, seed), kind=kind)
    if record:
        replay.save(record)
        remark(f"Saved the replay to {record}.")
    way.show(
        replay,
        None,
        partial(_players, lineup, replay, own[0], agents),
        kind if conditions.asked else None,
    )
    outcome = showing.outcome_of(replay)
    print_json(outcome) if json else print(showing.in_words(outcome))


def _players(lineup: "Lineup", replay: "Replay", own: str, agents: "dict[str, Agent]") -> "Players":
    """Who played each seat of `replay`. `own` is the watched agent's name in `agents`."""
    names = lineup.names_at(replay.begin().seed, own)
    agents = {name: name for name in names} | agents
    return import_part("app.direct").Players(names, lineup.seats[0], agents, "from a watched game")
