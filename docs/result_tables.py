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

_TITLES = {entry.key: load_game(entry.key).title for entry in GAMES.values()} | {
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


def _results(name: str) -> Any:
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
        board[task][name] = row | _results("baselines")[track].get(task, {}).get(name, {})
    return {
        task: dict(sorted(by.items(), key=lambda row: -row[1]["score"]))
        for task, by in board.items()
    }


def _task_of(row: dict[str, Any]) -> str:
    return next(
        it.name for it in find_entry(row["game"]).tasks if it.role in (None, row.get("role"))
    )


def _by_task(track: str, columns: dict[str, Callable[[dict[str, Any]], str]]) -> str:
    """A row for each task. Each column is made from the task's results, by agent."""
    rows = (
        [_TITLES[task], *(cell(by) for cell in columns.values())]
        for task, by in _board(track).items()
    )
    return table(["Task", *columns], rows)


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
            rows.append([_TITLES[task] if not place else "", *cells])
    headings = ["Task", "Class", "Budget", "Agent", "Score", "Worst"]
    kept = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    return table([headings[at] for at in kept], ([row[at] for at in kept] for row in rows))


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
            rows.append([_TITLES[task] if not place else "", f"`{name}`", *map(_score, met), share])
    return table(["Task", "Opponent", "Bot", "Pretrained", "Of the bot's score"], rows)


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
        for agent, by in _results("pretrained").items()
    ]
    for track, agent in (("standard", "ppo"), ("expert", "ppo"), ("expert", "ppo-memory")):
        runs = (_board(track)[it].get(agent, {}).get("runs", []) for it in tasks)
        rows.append([f"{_AGENTS[agent]}, {track}", *map(cost, runs)])
    return table(["One run of", *(_TITLES[it] for it in tasks)], rows)


def training_rates() -> str:
    results = _results("training")
    rates, ray = results["rates"], results["ray"]
    release = next(iter(rates.values()))
    rows = [[name, _rate(it), f"{it / release:.2f} x release 0.1"] for name, it in rates.items()]
    name, rate = list(ray.items())[-1]
    share = f"Each keeps {rate / 2 / ray['One worker']:.0%} of a local worker's rate"
    rows.append([name, _rate(rate), share])
    return table(["Trainer", "Steps/s", "Beside"], rows)


def race() -> str:
    results = _results("training")["race"]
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
        [_TITLES[game], f"{it['steps'] / 1e6:g}M", _score(it["none"]), _score(it["replay"])]
        for game, it in _results("training")["curriculum"].items()
    )
    return table(["Game", "Steps", "New levels only", "With replay"], rows)


def search() -> str:
    rows = []
    for game, it in _results("search").items():
        last = it["points"][-1]
        scores = f"{it['bot']:.3f}", f"{last['score']:.3f}"
        gain = f"{last['gain']:+.3f} ± {last['gain_ci95']:.3f}"
        seconds = f"{last['cpu_seconds_an_episode']:.1f}"
        rows.append([_TITLES[game], it["episodes"], last["simulations"], *scores, gain, seconds])
    headings = ["Episodes", "Default budget", "Scripted", "Search", "Gain", "Seconds an episode"]
    return table(["Game", *headings], rows)


def trivial() -> str:
    rows = []
    for task, by in _board("expert").items():
        random, bot = by["random"]["score"], by["scripted"]["score"]
        for place, (name, it) in enumerate(_results("trivial").get(task, {}).items()):
            gap = f"{(it['score'] - random) / (bot - random):.0%}"
            rows.append([_TITLES[task] if not place else "", f"`{name}`", _score(it), gap])
    return table(["Task", "Policy", "Score", "Gap closed"], rows)


def _rate(rate: float | None) -> str:
    return "" if not rate else f"{rate / 1e6:.2f}M" if rate >= 1e6 else f"{rate / 1e3:.0f}k"


def peers() -> str:
    rates = _results("speed")["peers"].items()
    return table(["Peer", "Steps/s"], ((name, _rate(rate)) for name, rate in rates))


def speeds() -> str:
    cases: dict[tuple[str, str], dict[str, Any]] = {}
    for it in _results("speed")["speeds"]:
        shape = f" of {it['envs']} x {it['seats']}" if it["api"] == "batch" else ""
        cases.setdefault((_TITLES[it["game"]], it["api"] + shape), {})[it["agent"]] = it
    rows = (
        [
            *case,
            *(_rate(by["scripted"][key]) for key in ("steps_per_second", "ticks_per_second")),
            "{:.1f} ({:.1f} to {:.1f})".format(
                by["scripted"]["ratio"], *by["scripted"]["ratio_range"]
            ),
            f"{by['random']['ratio']:.1f}",
        ]
        for case, by in cases.items()
    )
    return table(["Game", "API", "Steps/s", "Ticks/s", "Times the peer", "Under random play"], rows)


def features() -> str:
    rows = (
        [
            *(_TITLES[it["game"]], it["api"], it["name"], _rate(it["per_second"]), it["beside"]),
            "{:.2f} ({:.2f} to {:.2f})".format(it["ratio"], *it["ratio_range"]),
        ]
        for it in _results("speed").get("features", [])
    )
    return table(["Game", "API", "With", "A second", "Beside", "Ratio"], rows)


def headline_speeds() -> str:
    rows = {}
    for it in _results("speed")["speeds"]:
        main = "batch" if GAMES[it["game"]].multi_agent else "vector"
        if (it["api"], it["agent"]) == (main, "scripted"):
            figures = _rate(it["steps_per_second"]), f"{it['ratio']:.1f} x {it['peer']}"
            rows.setdefault(it["game"], [_TITLES[it["game"]], *figures])
    return table(["Game", "Steps/s on one thread", "Beside a peer"], rows.values())


def costs() -> str:
    sizes, times = (
        ("state_bytes", "observation_bytes", "bytes_per_env"),
        ("frame_ms", "worst_frame_ms"),
    )
    rows = (
        [_TITLES[game], *(f"{it[key]:,}" for key in sizes), *(f"{it[key]:.1f}" for key in times)]
        for game, it in _results("speed")["games"].items()
    )
    return table(["Game", "State B", "Observation B", "B an env", "Frame ms", "Worst ms"], rows)


def scaling() -> str:
    columns = {
        "of_bare_writes": ("Of bare writes", "{:.0%}"),
        "two_threads": ("Two threads", "{:.2f}"),
        "two_processes": ("Two processes", "{:.2f}"),
        "threads_of_processes": ("Threads of processes", "{:.0%}"),
        "compact_growth": ("Compact x 16", "{:.2f}"),
        "snapshot_steps": ("Snapshot", "{:.2f}"),
        "time_growth": ("Time x 10", "{:.1f}"),
        "memory_growth": ("Memory x 10", "{:.1f}"),
        "resets_kib": ("Resets KiB", "{:,}"),
    }
    rows = (
        [_TITLES[game], *(form.format(it[key]) for key, (_, form) in columns.items())]
        for game, it in _results("scaling")["scaling"].items()
    )
    return table(["Game", *(title for title, _ in columns.values())], rows)


def against_release() -> str:
    games = _results("against-release")
    headings = {figure: it["heading"] for game in games.values() for figure, it in game.items()}
    rows = (
        [heading, *(game.get(figure, {}).get("text", "") for game in games.values())]
        for figure, heading in headings.items()
    )
    return table(["", *(_TITLES[game] for game in games)], rows)


def lobbies() -> str:
    rows = []
    for game, it in _results("lobby")["lobbies"].items():
        clients = dict(it["clients"])
        watching = clients.pop("observer")["down"]
        most = (max(client[way] for client in clients.values()) for way in ("down", "up"))
        rates = (f"{rate:,.0f}" for rate in (*most, watching))
        rows.append([_TITLES[game], f"{it['server_ms_a_tick']:.2f}", *rates])
    headings = [
        "Server ms a tick",
        "B/s to a player, at most",
        "B/s from one",
        "B/s to an observer",
    ]
    return table(["Game", *headings], rows)


BLOCKS = {
    draw.__name__: draw
    for draw in (
        *(scores, shipped, headline_scores, expert_gains, held_out, milestones, training),
        *(training_rates, race, curriculum),
        *(search, scoreboard, replays, headline_expert, trivial),
        *(peers, speeds, features, headline_speeds, costs, scaling, against_release, lobbies),
    )
}
