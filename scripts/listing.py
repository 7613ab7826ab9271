"""`playfield list`"""

from typing import Annotated, Any

import typer

from ..agents.setups import make_setup
from ..core.registry import GAMES, Entry, find_entry
from .common.options import Json, exact_name
from .common.output import print_json, print_table


def list_games(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Show all about this game.")
    ] = None,
    json: Json = False,
) -> None:
    """List the games, or one game's presets, levels, agents and spaces."""
    if json:
        print_json(_facts(find_entry(exact_name(game))) if game else [*map(_facts, GAMES.values())])
    elif game:
        facts = _facts(find_entry(exact_name(game)))
        rows = [(key.replace("_", " "), _in_words(value)) for key, value in facts.items()]
        print_table(rows[0], rows[1:], text_columns=2)
    else:
        rows = [(entry.name, entry.env_id, entry.summary) for entry in GAMES.values()]
        print_table(("game", "id", "about"), rows, text_columns=3)


def _facts(entry: Entry) -> dict[str, Any]:
    from ..agents.lookup import agent_names
    from ..core.config import preset_names
    from ..core.setup import level_names

    setup = make_setup(entry.env_id)
    game, plan = setup.game, setup.plan
    return {
        "game": entry.name,
        "id": entry.env_id,
        "about": entry.summary,
        "presets": preset_names(game.folder),
        "benchmark": entry.benchmark,
        "levels": level_names(game),
        "agents": agent_names(game),
        "seats": list(plan.seats),
        "observation": {name: list(part.shape) for name, part in plan.layout.items()},
        "observation_size": plan.layout.size,
        "actions": list(plan.choices),
        "milestones": list(game.milestones),
    }


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({' x '.join(map(str, shape))})" for name, shape in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "-"
    return "-" if value is None else str(value)
