"""The manual's tables of results, each made from the raw files in benchmarks/."""

import json
import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from source_text import table

from playfield.agents.submissions.classes import read_row
from playfield.core.registry import GAMES, find_entry, load_game

ROOT = Path(__file__).resolve().parents[2]

TITLES = {entry.key: load_game(entry.key).title for entry in GAMES.values()} | {
    task.name: task.title for entry in GAMES.values() for task in entry.tasks
}
_AGENTS = {"ppo": "PPO", "ppo-memory": "PPO with memory"}


def _filled(headings: list[str], rows: list[list[str]]) -> str:
    """A table without its empty columns."""
    kept = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    return table([headings[at] for at in kept], ([row[at] for at in kept] for row in rows))


def read_results(name: str) -> Any:
    return json.loads((ROOT / "benchmarks" / "results" / f"{name}.json").read_text())


def _score(result: dict[str, Any]) -> str:
    return f"{result['score']:.3f} ± {result['ci95']:.3f}"


def _gain(result: dict[str, Any]) -> str:
    return f"{result['gain']['score']:+.3f} ± {result['gain']['ci95']:.3f}"


@cache
def _board(track: str) -> dict[str, dict[str, dict[str, Any]]]:
    """A track's submissions by task and row, best first. A row is the end of a file's name."""
    board = {task.name: {} for it in GAMES.values() if it.home is None for task in it.tasks}
    for file in sorted((ROOT / "benchmarks" / "submissions").glob(f"{track}-*.json")):
        row = read_row(file)
        task = max((it for it in board if file.stem.startswith(f"{track}-{it}-")), key=len)
        if row["no_row"] or row["track"] != track or _task_of(row) != task:
            raise ValueError(f"{file} gets no row: {row['no_row'] or 'it is of another task'}.")
        name = file.stem.removeprefix(f"{track}-{task}-")
        board[task][name] = row | read_results("baselines")[track].get(task, {}).get(name, {})
    return {
        task: dict(sorted(by.items(), key=lambda row: -row[1]["score"]))
        for task, by in board.items()
        if by
    }


def _task_of(row: dict[str, Any]) -> str:
    return find_entry(row["game"]).task_for(row["preset"], row.get("role")).name


def _cell(form: Callable[[dict[str, Any]], str], agent: str, by: dict[str, Any]) -> str:
    return form(by[agent]) if agent in by else ""


def _rows_of(track: str, evidence: str) -> str:
    """Each task's rows, class by class."""
    rows = []
    for task, by in _board(track).items():
        own = [(name, it) for name, it in by.items() if it["evidence"] == evidence]
        for place, (name, it) in enumerate(sorted(own, key=lambda row: row[1]["class"])):
            seeds = f", {it['training_seeds']} seeds" if it["training_seeds"] > 1 else ""
            worst = f"{it['worst']:.3f}" if "worst" in it else ""
            cells = (
                it["class"].removeprefix("learning ").capitalize(),
                it["budget"] or "",
                f"`{name}`{seeds}",
                _score(it),
                worst,
            )
            rows.append([TITLES[task] if not place else "", *cells])
    return _filled(["Task", "Class", "Budget", "Agent", "Score", "Worst"], rows)


def scoreboard() -> str:
    return _rows_of("expert", "rerun")


def replays() -> str:
    return _rows_of("expert", "replay")


def scores() -> str:
    return _rows_of("standard", "rerun")


def _memory_gain(by: dict[str, Any]) -> str:
    """The two rows share no run, so their errors are independent."""
    if not {"ppo", "ppo-memory"} <= by.keys():
        return ""
    plain, memory = by["ppo"], by["ppo-memory"]
    error = math.hypot(plain["ci95"], memory["ci95"])
    return _gain({"gain": {"score": memory["score"] - plain["score"], "ci95": error}})


def gains() -> str:
    standard, expert = _board("standard"), _board("expert")
    rows = [
        [
            TITLES[task],
            *(_cell(_gain, "pretrained", it[task]) for it in (standard, expert)),
            _memory_gain(expert[task]),
        ]
        for task in standard
    ]
    above = "Pretrained above the bot, standard", "The same, expert", "Memory above none, expert"
    return _filled(["Task", *above], rows)


def held_out() -> str:
    """The opponent against which each shipped agent keeps the least of the bot's score."""
    rows = []
    for task, by in _board("standard").items():
        if bot := by.get("scripted", {}).get("held_out"):
            ours = by["pretrained"]["held_out"]
            name = min(bot, key=lambda it: ours[it]["score"] / bot[it]["score"])
            rows.append([TITLES[task], f"`{name}`", _score(bot[name]), _score(ours[name])])
    return table(["Task", "Opponent", "Bot", "Pretrained"], rows)


def skills() -> str:
    """What each check of an expert preset found. Of several losses, it gives the least."""

    def figure(it: dict[str, float]) -> str:
        return f"{it['mean']:.2f} ± {it['ci95']:.2f}"

    def least_loss(pattern: str, *files: str) -> str:
        limits = {name: it for file in files for name, it in read_results(file)["limited"].items()}
        losses = (it["below_free"] for name, it in limits.items() if re.fullmatch(pattern, name))
        return figure(min(losses, key=lambda it: it["mean"]))

    gem, squad = "expert-gem-defense", "expert-squad-defense"
    dungeon, luck = read_results("expert-treasure-dungeon"), read_results("expert-survival")
    plague = read_results("expert-plague-doctor")
    rows = {
        "Gem Defense: a search scores": figure(read_results(gem)["search"]),
        "Its least loss with one kind of tower": least_loss("only .* towers", gem),
        "With one colour of gem": least_loss("only .* gems", gem),
        "With no mazes": least_loss("no mazes", gem),
        "Squad Defense: a search scores": figure(read_results(squad)["search"]),
        "Its least loss without one class": least_loss("no .*", squad, f"{squad}-picked"),
        "The dungeon: memory adds": figure(dungeon["memory_adds"]),
        "Plague Doctor: a doctor who sees all scores": figure(plague["seeing_doctor"]),
        **{
            f"Survival: the start's share of the variance, in `{preset}`": figure(it)
            for preset, it in luck["luck_of_the_start"].items()
        },
    }
    return table(["Check", "Result"], rows.items())


def teamwork() -> str:
    rows = ([name.capitalize(), _score(it)] for name, it in read_results("teamwork").items())
    return table(["Team", "Score"], rows)


def training() -> str:
    def cost(runs: list[dict[str, Any]]) -> str:
        steps, seconds = (
            fmean(it[key] for it in runs or [{key: 0}]) for key in ("steps", "seconds")
        )
        return f"{steps / 1e6:.0f}M, {seconds / 60:.1f}" if runs else ""

    tasks = list(_board("standard"))
    rows = [
        [f"`{agent}`", *(cost([by[it]] if it in by else []) for it in tasks)]
        for agent, by in read_results("pretrained").items()
    ]
    for track, agent in (("standard", "ppo"), ("expert", "ppo"), ("expert", "ppo-memory")):
        runs = (_board(track)[it].get(agent, {}).get("runs", []) for it in tasks)
        rows.append([f"{_AGENTS[agent]}, {track}", *map(cost, runs)])
    return table(["One run of", *(TITLES[it] for it in tasks)], (it for it in rows if any(it[1:])))


def own_trainers() -> str:
    """Beside each of SB3's scores stands that of our own PPO."""
    rows, board = [], _board("standard")
    results = read_results("own_trainers")
    for name in [
        *(it for it in board if it in results),
        *(it for it in results if it not in board),
    ]:
        it, ours = results[name], board.get(name, {}).get("ppo")
        title = f"SB3, {TITLES[name]}" if name in board else f"`{name}.py`"
        cost = f"{it['steps'] / 1e6:.2g}M", f"{it['seconds'] / 60:.1f}"
        rows.append(
            [title, *cost, _score(it), f"{it['score'] / ours['score']:.0%}" if ours else ""]
        )
    return table(["Trainer", "Steps", "CPU minutes", "Score", "Of our `ppo`"], rows)


def examples() -> str:
    rows = (
        [f"`{name}.py`", what.capitalize() if what.islower() else what, _score(it)]
        for name, printed in read_results("jax_and_datasets")["examples"].items()
        for what, it in printed.items()
        if what not in ("random", "scripted")
    )
    return table(["Example", "Prints", "Score"], rows)


def datasets() -> str:
    rows = (
        [TITLES[game], f"{it['seconds']:.0f}", f"{it['bytes'] / 1e6:.0f}"]
        for game, it in read_results("jax_and_datasets")["datasets"].items()
    )
    return table(["A million of the bot's steps", "CPU seconds", "MB"], rows)


def training_rates() -> str:
    rates = read_results("training")["rates"].items()
    ours = ([name, short_rate(it)] for name, it in rates)
    return table(["Trainer", "Steps/s"], ours)


def race() -> str:
    results = read_results("training")["race"]
    rows = (
        [
            *(f"`{name}`", f"{it['steps'] / 1e6:.1f}M"),
            *("never" if took is None else f"{took:.0f} s" for took in it["seconds_to"].values()),
            _score(it["test"]),
        ]
        for name, it in results.items()
    )
    scores = (f"To {score}" for score in results["ppo"]["seconds_to"])
    return table(["`--algo`", "Steps", *scores, "Test score"], rows)


def studies() -> str:
    rows = (
        [
            *(f"`{it['option']}`", it["title"], f"{it['steps'] / 1e6:g}M"),
            *(len(it["scores"]["with"]), f"{fmean(it['scores']['without']):.3f}", _gain(it)),
            f"{it['cost']:.1f}x",
        ]
        for it in read_results("studies").values()
        if "gain" in it
    )
    return table(["Option", "Task", "Steps", "Seeds", "Without", "Gain", "CPU time"], rows)


def _steps_and_minutes(run: dict[str, Any]) -> tuple[str, str]:
    return f"{round(run['steps'] / 1e6, 1):g}M", f"{run['seconds'] / 60:.0f}"


def single_runs() -> str:
    rows = []
    for name, title, track, task in (
        ("long-gem-defense", "PPO from scratch", "expert", "gem-defense"),
        ("long-squad-defense", "PPO from scratch", "expert", "squad-defense"),
        ("pixels", "PPO from scratch, on pixels", "standard", "gem-defense"),
        ("pixels-imitate", "`--imitate` alone, on pixels", "standard", "gem-defense"),
    ):
        run, bot = read_results("studies")[name], _board(track)[task]["scripted"]["score"]
        scores = _score(run), f"{run['score'] / bot:.0%}"
        rows.append([f"{TITLES[task]}, {track}", title, *_steps_and_minutes(run), *scores])
    return table(["Task", "Method", "Steps", "CPU minutes", "Test score", "Of the bot's"], rows)


def learned_from_search() -> str:
    run = read_results("studies")["search"]
    row = [*_steps_and_minutes(run), _score(run), _gain({"gain": run["above_bot"]})]
    return table(["Steps", "CPU minutes", "Test score", "Above the bot, paired"], [row])


def search() -> str:
    rows = []
    for game, it in read_results("search").items():
        last = it["points"][-1]
        scores = f"{it['bot']:.3f}", f"{last['score']:.3f}"
        gain = f"{last['gain']:+.3f} ± {last['gain_ci95']:.3f}"
        seconds = f"{last['cpu_seconds_an_episode']:.1f}"
        rows.append(
            [TITLES[game], it["track"], it["episodes"], last["simulations"], *scores, gain, seconds]
        )
    headings = ["Episodes", "Default budget", "Scripted", "Search", "Gain", "Seconds an episode"]
    return table(["Task", "Track", *headings], rows)


def short_rate(rate: float | None) -> str:
    return "" if not rate else f"{rate / 1e6:.2f}M" if rate >= 1e6 else f"{rate / 1e3:.0f}k"


BLOCKS = {
    draw.__name__: draw
    for draw in (
        *(scoreboard, replays, scores, gains, held_out, training),
        *(own_trainers, examples, datasets),
        *(training_rates, race, studies, single_runs, learned_from_search),
        *(search, skills, teamwork),
    )
}
