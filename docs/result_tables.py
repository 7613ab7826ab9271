"""The manual's tables of results, each made from the raw files in benchmarks/."""

import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from playfield.agents.submissions.classes import read_row
from playfield.core.registry import GAMES, find_entry, load_game

ROOT = Path(__file__).resolve().parent.parent

TITLES = {entry.key: load_game(entry.key).title for entry in GAMES.values()} | {
    task.name: task.title for entry in GAMES.values() for task in entry.tasks
}
_AGENTS = {
    "random": "Random",
    "short": "Best short policy",
    "scripted": "Bot",
    "search": "Search",
    "ppo": "PPO",
    "ppo-memory": "PPO with memory",
    "pretrained": "Pretrained",
}


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    headings = list(headings)
    first, *rest = (f"| {' | '.join(map(str, row))} |\n" for row in (headings, *rows))
    return "".join([first, "|---" * len(headings) + "|\n", *rest])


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


def _by_task(track: str, columns: dict[str, Callable[[dict[str, Any]], str]]) -> str:
    """A row for each task. Each column is made from the task's results, by agent."""
    rows = [
        [TITLES[task], *(cell(by) for cell in columns.values())]
        for task, by in _board(track).items()
    ]
    return _filled(["Task", *columns], rows)


def _cell(form: Callable[[dict[str, Any]], str], agent: str, by: dict[str, Any]) -> str:
    return form(by[agent]) if agent in by else ""


def _columns(form: Callable[[dict[str, Any]], str], *agents: str) -> dict[str, Any]:
    return {_AGENTS[agent]: partial(_cell, form, agent) for agent in agents}


def _brief(result: dict[str, Any]) -> str:
    return f"{result['score']:.2f} ± {result['ci95']:.2f}"


def _rows_of(track: str, evidence: str) -> str:
    """Each task's rows, class by class."""
    rows = []
    for task, by in _board(track).items():
        own = [(name, it) for name, it in by.items() if it["evidence"] == evidence]
        for place, (name, it) in enumerate(sorted(own, key=lambda row: row[1]["class"])):
            seeds = f", {it['training_seeds']} seeds" if it["training_seeds"] > 1 else ""
            worst = f"{it['worst']:.3f}, against `{it['worst_opponent']}`" if "worst" in it else ""
            cells = (
                it["class"].capitalize(),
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


def headline_expert() -> str:
    return _by_task(
        "expert", _columns(_brief, "random", "ppo", "ppo-memory", "pretrained", "scripted")
    )


def headline_scores() -> str:
    return _by_task("standard", _columns(_brief, "random", "ppo", "pretrained", "scripted"))


def shipped() -> str:
    return _by_task("standard", {"Pretrained, above the bot": partial(_cell, _gain, "pretrained")})


def expert_gains() -> str:
    columns = {
        "PPO, above random": "ppo",
        "Memory, above none": "ppo-memory",
        "Pretrained, above the bot": "pretrained",
    }
    return _by_task("expert", {name: partial(_cell, _gain, it) for name, it in columns.items()})


def held_out() -> str:
    rows = []
    for task, by in _board("standard").items():
        for place, name in enumerate(by.get("scripted", {}).get("held_out", ())):
            met = [by[it]["held_out"][name] for it in ("scripted", "pretrained")]
            share = f"{met[1]['score'] / met[0]['score']:.0%}"
            rows.append([TITLES[task] if not place else "", f"`{name}`", *map(_score, met), share])
    return table(["Task", "Opponent", "Bot", "Pretrained", "Of the bot's score"], rows)


def teamwork() -> str:
    rows = (
        [
            name.capitalize(),
            _score(it),
            f"{it['gain']:+.3f} ± {it['gain_ci95']:.3f}" * (name != "scripted"),
            f"{it['episodes']:,}",
        ]
        for name, it in read_results("teamwork").items()
    )
    return table(["Team", "Score", "Above the bot", "Games"], rows)


def milestones() -> str:
    def won(result: dict[str, Any]) -> str:
        return f"{result['milestones'].get('won', result['milestones'].get('escaped')):.0%}"

    return _by_task("standard", _columns(won, "random", "scripted", "ppo", "pretrained"))


def training() -> str:
    def cost(runs: list[dict[str, Any]]) -> str:
        steps, seconds = (
            fmean(it[key] for it in runs or [{key: 0}]) for key in ("steps", "seconds")
        )
        return f"{steps / 1e6:.2g}M, {seconds / 60:.1f} min" if runs else ""

    tasks = list(_board("standard"))
    rows = [
        [f"`{agent}`", *(cost([by[it]] if it in by else []) for it in tasks)]
        for agent, by in read_results("pretrained").items()
    ]
    for track, agent in (("standard", "ppo"), ("expert", "ppo"), ("expert", "ppo-memory")):
        runs = (_board(track)[it].get(agent, {}).get("runs", []) for it in tasks)
        rows.append([f"{_AGENTS[agent]}, {track}", *map(cost, runs)])
    return table(["One run of", *(TITLES[it] for it in tasks)], (it for it in rows if any(it[1:])))


def training_rates() -> str:
    results = read_results("training")
    rates, ray = results["rates"], results["ray"]
    release = next(iter(rates.values()))
    rows = [
        [name, short_rate(it), f"{it / release:.2f} x release 0.1"] for name, it in rates.items()
    ]
    name, rate = list(ray.items())[-1]
    share = f"Each keeps {rate / 2 / ray['One worker']:.0%} of a local worker's rate"
    rows.append([name, short_rate(rate), share])
    return table(["Trainer", "Steps/s", "Beside"], rows)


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


def curriculum() -> str:
    rows = (
        [TITLES[game], f"{it['steps'] / 1e6:g}M", _score(it["none"]), _score(it["replay"])]
        for game, it in read_results("training")["curriculum"].items()
    )
    return table(["Game", "Steps", "New levels only", "With replay"], rows)


def search() -> str:
    rows = []
    for game, it in read_results("search").items():
        last = it["points"][-1]
        scores = f"{it['bot']:.3f}", f"{last['score']:.3f}"
        gain = f"{last['gain']:+.3f} ± {last['gain_ci95']:.3f}"
        seconds = f"{last['cpu_seconds_an_episode']:.1f}"
        rows.append([TITLES[game], it["episodes"], last["simulations"], *scores, gain, seconds])
    headings = ["Episodes", "Default budget", "Scripted", "Search", "Gain", "Seconds an episode"]
    return table(["Game", *headings], rows)


def trivial() -> str:
    rows = []
    for task, by in _board("expert").items():
        random, bot = by["random"]["score"], by["scripted"]["score"]
        for place, (name, it) in enumerate(read_results("trivial").get(task, {}).items()):
            gap = f"{(it['score'] - random) / (bot - random):.0%}"
            rows.append([TITLES[task] if not place else "", f"`{name}`", _score(it), gap])
    return table(["Task", "Policy", "Score", "Gap closed"], rows)


def short_rate(rate: float | None) -> str:
    return "" if not rate else f"{rate / 1e6:.2f}M" if rate >= 1e6 else f"{rate / 1e3:.0f}k"


BLOCKS = {
    draw.__name__: draw
    for draw in (
        *(scores, shipped, headline_scores, expert_gains, held_out, teamwork, milestones, training),
        *(training_rates, race, curriculum),
        *(search, scoreboard, replays, headline_expert, trivial),
    )
}
