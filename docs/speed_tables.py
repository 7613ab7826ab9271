"""The manual's tables of speeds, made from what `make speed` writes into benchmarks/results/."""

from typing import Any

from result_tables import TITLES, read_results, short_rate, table

from playfield.core.registry import GAMES


def machines() -> str:
    runs: dict[str, list[str]] = {}
    for name in ("speed", "interfaces", "scaling"):
        runs.setdefault(read_results(name)["machine"], []).append(f"`{name}.json`")
    return table(["Results", "Machine"], ((", ".join(names), it) for it, names in runs.items()))


def peers() -> str:
    rates = read_results("speed")["peers"].items()
    return table(["Peer", "Steps/s"], ((name, short_rate(rate)) for name, rate in rates))


def speeds() -> str:
    cases: dict[tuple[str, str], dict[str, Any]] = {}
    for it in read_results("speed")["speeds"]:
        shape = f" of {it['envs']} x {it['seats']}" if it["api"] == "batch" else ""
        cases.setdefault((TITLES[it["game"]], it["api"] + shape), {})[it["agent"]] = it
    rows = (
        [
            *case,
            *(short_rate(by["scripted"][key]) for key in ("steps_per_second", "ticks_per_second")),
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
            *(
                TITLES[it["game"]],
                it["api"],
                it["name"],
                short_rate(it["per_second"]),
                it["beside"],
            ),
            "{:.2f} ({:.2f} to {:.2f})".format(it["ratio"], *it["ratio_range"]),
        ]
        for it in read_results("speed").get("features", [])
    )
    return table(["Game", "API", "With", "A second", "Beside", "Ratio"], rows)


def headline_speeds() -> str:
    rows = {}
    for it in read_results("speed")["speeds"]:
        main = "batch" if GAMES[it["game"]].multi_agent else "vector"
        if (it["api"], it["agent"]) == (main, "scripted"):
            figures = short_rate(it["steps_per_second"]), f"{it['ratio']:.1f} x {it['peer']}"
            rows.setdefault(it["game"], [TITLES[it["game"]], *figures])
    return table(["Game", "Steps/s on one thread", "Beside a peer"], rows.values())


def costs() -> str:
    sizes, times = (
        ("state_bytes", "observation_bytes", "bytes_per_env"),
        ("frame_ms", "worst_frame_ms"),
    )
    rows = (
        [TITLES[game], *(f"{it[key]:,}" for key in sizes), *(f"{it[key]:.1f}" for key in times)]
        for game, it in read_results("speed")["games"].items()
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
        [TITLES[game], *(form.format(it[key]) for key, (_, form) in columns.items())]
        for game, it in read_results("scaling")["scaling"].items()
    )
    return table(["Game", *(title for title, _ in columns.values())], rows)


def interfaces() -> str:
    rates = read_results("interfaces")["interfaces"]
    games = list(next(iter(rates.values())))

    def cell(rate: float | None) -> str:
        return short_rate(rate) if not rate or rate >= 10_000 else f"{float(f'{rate:.2g}'):,g}"

    rows = ([name, *(cell(by.get(game)) for game in games)] for name, by in rates.items())
    return table(["", *(TITLES[game] for game in games)], rows)


def lobbies() -> str:
    rows = []
    for game, it in read_results("lobby")["lobbies"].items():
        clients = dict(it["clients"])
        watching = clients.pop("observer")["down"]
        most = (max(client[way] for client in clients.values()) for way in ("down", "up"))
        rates = (f"{rate:,.0f}" for rate in (*most, watching))
        rows.append([TITLES[game], f"{it['server_ms_a_tick']:.2f}", *rates])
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
        machines,
        peers,
        speeds,
        interfaces,
        features,
        headline_speeds,
        costs,
        scaling,
        lobbies,
    )
}
