"""The manual's tables of speeds, made from what `make speed` writes into benchmarks/results/."""

from result_tables import TITLES, read_results, short_rate
from source_text import table

from playfield.core.registry import GAMES


def machine() -> str:
    return f"The machine: {read_results('speed')['machine']}.\n"


def peers() -> str:
    rates = sorted(read_results("speed")["peers"].items(), key=lambda it: -it[1])
    return table(["Peer", "Steps/s"], ((name, short_rate(rate)) for name, rate in rates))


def _main_api(game: str) -> str:
    """The one that trains all of a game's seats."""
    return "batch" if GAMES[game].multi_agent else "vector"


def _rates() -> dict[str, dict[str, float]]:
    """By case and game, under the bot's play. Of two batches, the first has the usual size."""
    results, rates = read_results("speed"), {}
    for it in results["speeds"]:
        if it["agent"] == "scripted":
            rates.setdefault(it["api"], {}).setdefault(it["game"], it["steps_per_second"])
    for it in results["features"]:
        if it["api"] == _main_api(it["game"]) and it["name"] != "default":
            rates.setdefault(it["name"], {})[it["game"]] = it["per_second"]
    return rates


def speeds() -> str:
    games = list(read_results("speed")["games"])
    rows = ([name, *(short_rate(by.get(it)) for it in games)] for name, by in _rates().items())
    return table(["Steps/s", *(TITLES[it] for it in games)], rows)


def headline_speeds() -> str:
    peer, fastest = max(read_results("speed")["peers"].items(), key=lambda it: it[1])
    rates = {TITLES[it]: _rates()[_main_api(it)][it] for it in read_results("speed")["games"]}
    rows = (
        [name, short_rate(rate), f"{rate / fastest:.2f}"]
        for name, rate in (rates | {f"*{peer}*": fastest}).items()
    )
    return table(["Game", "Steps/s", "Times the peer"], rows)


def costs() -> str:
    rows = (
        [TITLES[game], f"{it['bytes_per_env']:,}", f"{it['frame_ms']:.1f}"]
        for game, it in read_results("speed")["games"].items()
    )
    return table(["Game", "Bytes an env", "ms to draw a frame"], rows)


BLOCKS = {draw.__name__: draw for draw in (machine, peers, speeds, headline_speeds, costs)}
