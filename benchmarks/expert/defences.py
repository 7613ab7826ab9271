"""Checks the design of the two tower defences' `expert` presets, on the validation split.

    python benchmarks/expert/defences.py GAME LEVELS [LIMIT ...]

It scores the bot, and a search that sees everything, which shows what is possible. The same search
should score less with a part of the game taken away. A LIMIT, such as "no snipers", picks only that
comparison. The result goes to benchmarks/results/.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import playfield
from playfield.agents.evaluate.intervals import mean_and_interval
from playfield.agents.search.search import Search, search_settings
from playfield.core.errors import check_choice
from playfield.core.registry import load_game
from playfield.core.setup import Setup

sys.path.append(str(Path(__file__).parents[1]))
from tasks import paired_gain, write_results

BOT_LEVELS, SIMULATIONS = 300, 32
TOWERS = ("gem", "barracks", "line", "mortar")
COLOURS = ("red", "blue", "green", "yellow", "white")
NOT_FOR_SALE = {"price": [100_000] * 4}

Limits = Iterator[tuple[str, dict[str, Any]]]  # a name, and the config that takes something away


def gem_limits(config: Any) -> Limits:
    for kind in TOWERS:
        yield f"only {kind} towers", {"towers": {it: NOT_FOR_SALE for it in TOWERS if it != kind}}
    for colour in COLOURS:
        gem = getattr(config.gems, colour).model_dump()
        yield f"only {colour} gems", {"gems": dict.fromkeys(COLOURS, gem)}
    yield "no mazes", {"mazes": False}


def squad_limits(config: Any) -> Limits:
    roles = {key: character.role for key, character in config.characters.items()}
    for role in dict.fromkeys(roles.values()):
        yield f"only {role}s", {"squad": [key for key in roles if roles[key] == role]}
        yield f"no {role}s", {"squad": [key for key in roles if roles[key] != role]}


def scores(game: str, agent: Any, levels: int, config: Any = None) -> list[float]:
    options = {"preset": "expert", "split": "validation", "config": config}
    return playfield.evaluate(game, agent, episodes=levels, **options)["scores"]


def summary(mean: float, ci95: float | None) -> dict[str, float | None]:
    return {"mean": mean, "ci95": ci95}


def check(name: str, levels: int, picked: list[str]) -> dict[str, Any]:
    game = load_game(name)
    settings = search_settings(game).model_copy(update={"simulations": SIMULATIONS})
    search = Search(settings, "scripted", see_hidden=True)
    limits_of = gem_limits if name == "gem-defense" else squad_limits
    limits = dict(limits_of(Setup.create(game, "expert").config))
    labels = [check_choice("limit", label, list(limits)) for label in picked or limits]
    free, limited = scores(name, search, levels), {}
    for label in labels:
        found = scores(name, search, levels, limits[label])
        limited[label] = {
            "score": summary(*mean_and_interval(found)),
            "below_free": summary(*paired_gain(free, found)),
        }
        print(label, limited[label], file=sys.stderr, flush=True)
    return {
        "bot_levels": BOT_LEVELS,
        "bot": summary(*mean_and_interval(scores(name, "scripted", BOT_LEVELS))),
        "search_levels": levels,
        "search": summary(*mean_and_interval(free)),
        "limited": limited,
    }


if __name__ == "__main__":
    name, levels, *picked = sys.argv[1:]
    results = check(name, int(levels), picked)
    write_results(f"expert-{name}{'-picked' if picked else ''}", results)
    print(json.dumps(results, indent=1))
