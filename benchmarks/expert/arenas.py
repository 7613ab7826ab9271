"""Checks the design of the `expert` presets of the dungeon, Survival and Plague Doctor.

    python benchmarks/expert/arenas.py GAME

It plays the validation split, and writes benchmarks/results/expert-GAME.json.

In Survival, luck is the share of the variance in scores that the start explains, when eight bots
play each start eight times. Skill is the share that the player explains, among the bot and three
copies that each lack one skill.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from defences import RESULTS, summary
from dungeon_mapper import Mapper
from seeing_doctor import SeeingDoctor

import playfield
from playfield.agents.setups import make_setup
from playfield.core.compile.records import load
from playfield.core.engine.copies import reseed_games
from playfield.core.engine.engine import Engine
from playfield.core.files.disk import write_atomically
from playfield.core.registry import find_entry, load_game
from playfield.envs.survival.bots.styles import STYLES, STYLES_IN_ROTATION

sys.path.append(str(Path(__file__).parents[1]))  # for `trivial`


def evaluate(game: str, agent: Any, episodes: int, **options: Any) -> dict[str, Any]:
    options = {"preset": "expert", "split": "validation", "hints": False} | options
    return playfield.evaluate(game, agent, episodes=episodes, **options)


def scores(game: str, agent: Any, episodes: int, **options: Any) -> np.ndarray:
    return np.array(evaluate(game, agent, episodes, **options)["scores"])


def trivial(game: str, task: str, episodes: int, **options: Any) -> dict[str, Any]:
    """Each fixed policy's score, and the share of the gap from random to the bot that it closes."""
    agents = {"random": "random", "scripted": "scripted"}
    agents |= importlib.import_module(f"trivial.{game.replace('-', '_')}").POLICIES[task]
    found = {name: scores(game, agent, episodes, **options) for name, agent in agents.items()}
    low, high = found["random"].mean(), found["scripted"].mean()
    return {
        name: {"score": summary(values), "gap_closed": summary((values - low) / (high - low))}
        for name, values in found.items()
    }


def trivial_by_opponents(game: str, episodes: int) -> dict[str, Any]:
    """Against the bot, and against the held-out population."""
    return {
        task.name: {
            it: trivial(game, task.name, episodes, role=task.role, opponents=it)
            for it in ("scripted", "held-out")
        }
        for task in find_entry(game).tasks_under("expert")
    }


def check_dungeon(game: str, episodes: int = 1000) -> dict[str, Any]:
    ceiling = evaluate(game, "scripted", episodes)["ceiling"]
    # The solver would take most of the time, and one run of it is enough.
    object.__setattr__(make_setup(game).game, "figures", None)
    remembering, forgetting = (scores(game, Mapper(it), episodes) for it in (True, False))
    return {
        "episodes": episodes,
        "ceiling": round(ceiling, 3),
        "with_memory": summary(remembering),
        "without_memory": summary(forgetting),
        "memory_adds": summary(remembering - forgetting),
    }


def played_out(engine: Engine) -> np.ndarray:
    """The scores, by game and seat."""
    while not engine.episodes["ended"].all():
        engine.step_unseen()
    return engine.reports[:, :, 0].astype(float)


def luck_of_the_start(game: str, preset: str, starts: int = 500, repeats: int = 8) -> dict:
    """The share of the variance of equal bots' scores that the start alone explains."""
    games = np.arange(starts * repeats)
    engine = Engine(make_setup(game, preset, split="validation"), len(games))
    engine.drive(engine.driver_of("scripted"))
    engine.reset((games // repeats).tolist())
    reseed_games(engine, games, games + len(games))
    places = played_out(engine).reshape(starts, repeats, -1)
    return summary(1 - places.var(1, ddof=1).mean(1) / places.var())


def worth_of_skill(game: str, preset: str, games: int = 4000) -> dict[str, Any]:
    """Two heroes play as the bot, and two as each of three copies of it that lack one skill."""
    setup = make_setup(game, preset, split="validation")
    bot = (STYLES_IN_ROTATION if setup.config.rotate_turns else STYLES)["scripted"]
    blind = [[0] * len(row) for row in bot["rival"]]
    no_prey = [row if at % 8 < 4 else blind[at] for at, row in enumerate(bot["rival"])]
    lacking = {
        "never hunts": bot | {"rival": no_prey},
        "ignores food": bot | {"health": 0, "power": 0},
        "ignores rivals": bot | {"rival": blind, "diagonal": [0] * 4},
    }
    for style, weights in zip(setup.plan.rules.styles, (bot, *lacking.values()), strict=False):
        load(style, weights)
    engine = Engine(setup, games)
    engine.drive([engine.driver_of(name) for name in setup.game.styles[:4] * 2])
    engine.reset(range(games))
    places = played_out(engine).reshape(games, 2, 4)
    explained = 1 - ((places - places.mean((0, 1))) ** 2).mean((1, 2)) / places.var()
    ahead = (np.sign(places[:, :, None, :1] - places[:, None, :, 1:]).mean((1, 2)) + 1) / 2
    return {
        "variance_explained": summary(explained),
        "bot_finishes_ahead_of": dict(zip(lacking, map(summary, ahead.T), strict=True)),
    }


def styles_among_bots(game: str, episodes: int) -> dict[str, Any]:
    """Each task's held-out styles, playing the other side against the bot."""
    tasks = find_entry(game).tasks_under("expert")  # teams has rules of its own
    styles, figures = load_game(game).styles, {}
    for task, other in zip(tasks, reversed(tasks), strict=True):
        for name in ("scripted", *(it for it in task.held_out if it in styles)):
            result = evaluate(game, name, episodes, role=other.role)
            milestones = {key: round(it, 3) for key, it in result["milestones"].items()}
            score = summary(np.array(result["scores"]))
            figures.setdefault(other.name, {})[name] = {"score": score, **milestones}
    return figures


def check_survival(game: str, episodes: int = 1000) -> dict[str, Any]:
    presets = ("arena", "expert")
    return {
        "episodes": episodes,
        "luck_of_the_start": {preset: luck_of_the_start(game, preset) for preset in presets},
        "styles": styles_among_bots(game, 2 * episodes),
        "trivial": trivial_by_opponents(game, episodes),
        "worth_of_skill": {preset: worth_of_skill(game, preset) for preset in presets},
    }


def check_plague_doctor(game: str, episodes: int = 150) -> dict[str, Any]:
    matches = 4 * episodes
    bots = evaluate(game, "scripted", matches, role="doctor")
    camper = scores(game, "camper", episodes, role="doctor")
    won, timed_out = bots["milestones"]["won"], bots["milestones"]["timed_out"]
    return {
        "episodes": episodes,
        "matches": matches,
        "doctors_win": summary(np.arange(matches) < round(won * matches)),
        "survivors_win": summary(np.arange(matches) < round((1 - won - timed_out) * matches)),
        "styles": styles_among_bots(game, matches),
        "camper_below_bot": summary(bots["scores"][:episodes] - camper),
        "seeing_doctor": summary(
            scores(game, SeeingDoctor(), matches, role="doctor", opponents="held-out")
        ),
        "trivial": trivial_by_opponents(game, episodes),
    }


CHECKS = {
    "treasure-dungeon": check_dungeon,
    "survival": check_survival,
    "plague-doctor": check_plague_doctor,
}

if __name__ == "__main__":
    text = json.dumps(CHECKS[sys.argv[1]](sys.argv[1]), indent=1) + "\n"
    write_atomically(RESULTS / f"expert-{sys.argv[1]}.json", text)
    print(text)
