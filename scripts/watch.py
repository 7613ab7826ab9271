"""`playfield watch`"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import import_part
from ..envs.registry import load_game
from .common import options, showing
from .common import web as browser
from .common.output import print_json, remark

if TYPE_CHECKING:
    from ..agents.evaluate.lineup import Lineup
    from ..agents.lookup import Agent
    from ..app.direct import Players
    from ..core.files.replays import Replay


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
    """Watch an agent play, and see what it thinks. A trained one plays as it trained."""
    from ..agents.evaluate.conditions import Conditions
    from ..agents.evaluate.lineup import Lineup
    from ..agents.evaluate.playing import record_game
    from ..agents.lookup import built_in_names
    from ..core.observe.kinds import ObservationKind
    from .common.seats import typed_agent

    in_browser = browser.is_wanted(web, web_port, web_bind)
    way = showing.Showing(terminal, gif, speed, seat, json and not in_browser, in_browser)
    if preset is None and agent in built_in_names(load_game(game)):
        preset = options.NO_PRESET
    rules = {"preset": preset, "config": config, "level": level, "split": split}
    conditions = Conditions(
        game, observation=observation, hints=False if no_hints else None, **rules
    )
    setup = conditions.setup
    own, *rivals = typed = [typed_agent(name, setup) for name in (agent, *(opponents or ()))]
    if role is None and not rivals:
        lineup = Lineup.everywhere(own[1], setup)
    else:
        lineup = Lineup.named(own[1], setup, role, [rival for _, rival in rivals])
    kind = ObservationKind(**conditions.describe_kind(agent, lineup.agent))
    lineup = replace(lineup, kind=conditions.kind)
    browser.serve(web, web_port, web_bind, json)
    replay = replace(record_game(lineup, seed), kind=kind)
    if record:
        replay.save(record)
        remark(f"Saved the replay to {record}.")
    way.show(
        replay, None, partial(_players, lineup, replay, typed), kind if conditions.asked else None
    )
    outcome = showing.outcome_of(replay)
    print_json(outcome) if json else print(showing.in_words(outcome))


def _players(lineup: "Lineup", replay: "Replay", typed: "list[tuple[str, Agent]]") -> "Players":
    """Who played each seat of `replay`. `typed` has the agent, and then the opponents."""
    from ..core.setup import role_of
    from .common.seats import drawn_names

    setup, (own, *rivals) = lineup.setup, [name for name, _ in typed]
    bot = setup.game.styles[0]

    def pool(role: str) -> list[str]:
        """With no opponents named, it is the bot or else the agent itself."""
        return rivals or [bot if lineup.pools[role][0] == bot else own]

    seats = enumerate(setup.plan.seats)
    pools = [[own] if at in lineup.seats else pool(role_of(seat)) for at, seat in seats]
    agents = {bot: bot, **dict(typed)}
    names = drawn_names(setup, replay.begin().seed, pools, agents)
    return import_part("app.direct").Players(names, lineup.seats[0], agents, "from a watched game")
