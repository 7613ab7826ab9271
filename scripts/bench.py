"""`playfield bench`"""

import os
import platform
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib.metadata import version
from importlib.util import find_spec
from statistics import median
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..agents.setups import make_setup
from ..core.errors import InputError, MissingExtraError, import_part, install_command
from ..core.registry import GAMES, find_entry
from .common import options
from .common.output import print_json, print_table, progress_bar, remark
from .timing.peers import PEERS, PROCGEN
from .timing.trials import Trial, peak_memory, run_rounds

if TYPE_CHECKING:
    from .timing.features import Feature
    from .timing.games import Case, Subject


def bench(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, every game.")
    ] = None,
    envs: Annotated[
        int, typer.Option(metavar="N", min=1, help="In a vector env. A batch has a quarter.")
    ] = 1024,
    threads: Annotated[int, typer.Option(metavar="N", min=1, help="Ours; a peer has one.")] = 1,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="Timings of each trial.")] = 5,
    seconds: Annotated[
        float, typer.Option(metavar="N", min=0.001, max=3600, help="The least that a timing takes.")
    ] = 0.2,
    cpu_time: Annotated[
        bool, typer.Option("--cpu-time", help="Count CPU time, for a machine that is busy.")
    ] = False,
    peers: Annotated[bool, typer.Option(help="Time the other suites that are installed.")] = True,
    lobby: Annotated[
        bool, typer.Option("--lobby", help="Time the lobby's server instead, for a match of each.")
    ] = False,
    scaling: Annotated[
        bool,
        typer.Option("--scaling", help="Measure threads, sizes, snapshots and resets instead."),
    ] = False,
    interfaces: Annotated[
        bool,
        typer.Option("--interfaces", help="Time text, PettingZoo, SB3 and evaluating instead."),
    ] = False,
    resets: Annotated[int, typer.Option(metavar="N", min=1, help="For --scaling.")] = 1_000_000,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    json: options.Json = False,
) -> None:
    """Time the public API, with observations, masks and resets, beside other suites.

    A peer that is not installed is left out. The extra bench has them, and EnvPool's Procgen also
    needs Qt 5 (libqt5gui5 in Debian).
    """
    from .timing.games import Subject

    every = [name for name, entry in GAMES.items() if entry.multi_agent or not lobby]
    entries = [
        find_entry(it) for it in dict.fromkeys(map(options.exact_name, games) if games else every)
    ]
    if len(entries) > 1 and (config or level or preset not in (None, options.NO_PRESET)):
        raise InputError("--preset, --config and --level belong to one game, so name that game.")
    if lobby + scaling + interfaces > 1:
        raise InputError("Give only one of --lobby, --scaling and --interfaces.")
    if lobby:
        setups = [make_setup(it.env_id, preset, config, level) for it in entries]
        import_part("scripts.timing.lobby").bench_lobbies(setups, _machine(), json)
        return
    if not seconds > 0:
        raise InputError("--seconds must be a number from 0.001 to 3600.")

    subjects = [
        Subject(
            it,
            {"preset": preset or it.benchmark, "config": config, "level": level},
        )
        for it in entries
    ]
    if scaling:
        from .timing.scaling import bench_scaling

        bench_scaling(subjects, rounds, seconds, resets, _machine(), json)
        return
    if interfaces:
        from .timing.interfaces import bench_interfaces

        bench_interfaces(subjects, envs, rounds, seconds, _machine(), json)
        return
    results = {"machine": _machine(), "clock": "cpu" if cpu_time else "wall", "threads": threads}
    clock = time.process_time if cpu_time else time.perf_counter
    with redirect_stdout(sys.stderr):  # some peers print as they start
        others = _installed_peers() if peers else {}
        results |= _measure(subjects, others, envs, threads, rounds, seconds, clock)
    print_json(results) if json else _print_tables(results)


def _measure(
    subjects: list["Subject"],
    peers: dict[str, Trial],
    envs: int,
    threads: int,
    rounds: int,
    seconds: float,
    clock: Callable[[], float],
) -> dict[str, Any]:
    from .timing.features import features_of
    from .timing.games import cases

    speeds, features, costs = [], [], {}
    with progress_bar(quiet_when_piped=True) as show:
        for index, subject in enumerate(subjects):
            show(0.3 * index / len(subjects), f"recording {subject.entry.key}")
            own = list(cases(subject, envs, threads))
            speeds += own
            features += features_of(subject, own, threads, peers)
            costs[subject.entry.key] = _costs(subject, envs, clock)
        every = [*peers.values(), *(case.trial for case in speeds)]
        every += [trial for it in features for trial in (it.reference, it.trial) if trial]
        for share in run_rounds(
            list({id(it): it for it in every}.values()), rounds, seconds, clock
        ):
            show(0.3 + 0.7 * share, "timing")
    return {
        "rounds": rounds,
        "peers": {name: trial.rate for name, trial in peers.items()},
        "speeds": [_speed(case, peers.get(case.peer)) for case in speeds],
        "features": [_feature(it) for it in features],
        "games": costs,
        "peak_memory_bytes": peak_memory(),
    }


def _costs(subject: "Subject", envs: int, clock: Any) -> dict[str, Any]:
    from .timing import games as ours

    entry, setup = subject.entry, make_setup(subject.entry.env_id, **subject.options)
    costs: dict[str, Any] = {**ours.sizes(setup, envs), "frame_ms": None, "worst_frame_ms": None}
    with suppress(MissingExtraError):
        if find_spec(f"{entry.render_package}.scene"):  # a game of one's own may have only text
            costs |= ours.frame_times(entry, setup, clock)
    return costs


def _installed_peers() -> dict[str, Trial]:
    found = {}
    for name, make in PEERS.items():
        with suppress(ImportError):
            found[name] = make()
    if missing := [name for name in PEERS if name not in found]:
        remark(f"Not installed: {', '.join(missing)}. Get them by: {install_command('bench')}")
        if PROCGEN in missing and sys.platform == "linux":
            remark("EnvPool's Procgen also needs Qt 5, which Debian and Ubuntu call libqt5gui5.")
    return found


def _speed(case: "Case", peer: Trial | None) -> dict[str, Any]:
    trial = case.trial
    return {
        **{name: getattr(case, name) for name in ("game", "api", "agent", "envs", "seats", "peer")},
        "steps_per_second": trial.rate,
        "ticks_per_second": trial.ticks_per_step and trial.ticks_per_step * trial.rate,
        **_ratios(trial, peer),
    }


def _feature(feature: "Feature") -> dict[str, Any]:
    return {
        **{name: getattr(feature, name) for name in ("game", "api", "name", "beside")},
        "per_second": feature.trial.rate,
        **_ratios(feature.trial, feature.reference),
    }


def _ratios(trial: Trial, other: Trial | None) -> dict[str, Any]:
    ratios = other and trial.ratio_to(other)
    return {
        "ratio": ratios and median(ratios),
        "ratio_range": ratios and [min(ratios), max(ratios)],
    }


def _machine() -> str:
    import llvmlite.binding

    versions = ", ".join(f"{name} {version(name)}" for name in ("playfield", "numba", "gymnasium"))
    processor = llvmlite.binding.get_host_cpu_name()
    system = f"{platform.system()} {platform.machine()} ({processor}), {os.cpu_count()} cores"
    return f"{system}, Python {platform.python_version()}, {versions}"


def _print_tables(results: dict[str, Any]) -> None:
    print(f"{results['machine']}\nThreads: {results['threads']}. Clock: {results['clock']}.\n")
    if results["peers"]:
        rates = [(name, _short(rate)) for name, rate in results["peers"].items()]
        print_table(("peer", "steps/s"), rates)
        print()
    headings = ("game", "API", "play", "steps/s", "ticks/s", "x peer", "range")
    print_table(headings, map(_speed_row, results["speeds"]), text_columns=3)
    print("\nPeers: CartPole for single, EnvPool for vector, MAgent2 for batch (living agents).\n")
    headings = ("game", "API", "with", "beside", "a second", "ratio")
    print_table(headings, map(_feature_row, results["features"]), text_columns=4)
    print()
    headings = ("game", "state B", "observation B", "B an env", "frame ms", "worst ms")
    costs = [(game, *map(_plain, facts.values())) for game, facts in results["games"].items()]
    print_table(headings, costs)
    print(f"\nPeak memory of this process: {results['peak_memory_bytes'] >> 20:,} MiB.")


def _speed_row(speed: dict[str, Any]) -> tuple[str, ...]:
    shape = {"single": "", "vector": " {envs}", "batch": " {envs}x{seats}"}[speed["api"]]
    return (
        *(speed["game"], speed["api"] + shape.format(**speed), speed["agent"]),
        *(_short(speed["steps_per_second"]), _short(speed["ticks_per_second"])),
        _plain(speed["ratio"]),
        "-".join(map(_plain, speed["ratio_range"] or [None])),
    )


def _feature_row(row: dict[str, Any]) -> tuple[str, ...]:
    ratio = "-" if row["ratio"] is None else f"{row['ratio']:.2f}"
    return row["game"], row["api"], row["name"], row["beside"], _short(row["per_second"]), ratio


def _short(rate: float | None) -> str:
    if rate is None:
        return "-"
    return f"{rate / 1e6:.2f}M" if rate >= 1e6 else f"{rate / 1e3:.1f}k"


def _plain(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,}" if isinstance(number, int) else f"{number:.1f}"
