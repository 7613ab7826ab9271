"""`playfield.evaluate`: the protocol by which any agent is scored. `playfield eval` calls it."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ..core.config import Overrides
from ..core.errors import InputError, import_part
from ..core.files import PathLike
from ..core.observations import DEFAULT_KIND, ObservationKind
from ..core.setup import LevelSource, Setup
from ..envs.adapters.opponents import as_pool
from ..envs.adapters.policies import Policy, same_arrays
from ..envs.adapters.seating import Player
from ..envs.table import load_game
from . import evaluation
from .backends import check_backend, ray_cluster
from .lineups import Cast, default_opponents
from .policies import Agent, imported_if_dotted, name_of, roles_played
from .submissions import TEST, write_submission
from .tasks import benchmark_unless, make_setup
from .tracks import STANDARD, TRACK_EPISODES, Track

MEAN = "mean"  # the name of the result across training seeds

Result = dict[str, Any]
Progress = Callable[[float, str], None]

DEFAULT_EPISODES = 500
_LONGEST_STEM = 120  # of a replay's file name


def evaluate(
    game: str,
    agent: Agent | Sequence[Agent],
    *,
    track: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    role: str | None = None,
    opponents: Agent | Sequence[Agent] | None = None,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "test",
    observation: str | None = None,
    hints: bool | None = None,
    dtype: str | None = None,
    across_seeds: bool = False,
    plot: PathLike | None = None,
    record: PathLike | None = None,
    submit: PathLike | None = None,
    backend: str = "local",
    address: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Any:
    """Scores an agent on fixed seeds, by default on test levels under the benchmark preset.

    Args:
        game: A game's name or env id.
        agent: A `Policy`, a function, a class, a name such as `scripted`, or a run folder. With a
            list, each agent plays the same seeds.
        track: `standard` or `expert`. It fixes the rules, the hints and the opponents.
        episodes: How many seeds to play. The default is 500, or 1,000 on a track.
        seed: The first of them.
        role: The side that the agent takes, in a game that has several. It takes all its seats.
        opponents: Who takes the other seats. A list is a pool, from which each seat draws.
        preset: By default the game's benchmark preset. `"none"` gives the plain rules.
        config: Overrides of the preset, as a dict or a file.
        level: One level's name or file, in place of generated levels.
        split: Which generated levels: `train`, `validation` or `test`.
        observation, hints, dtype: What policies are shown, as in an env. A trained agent is shown
            what it was trained on, and is refused if these ask for something else.
        across_seeds: The agents are runs of one method, so add a last result with their mean.
        plot: A PNG, SVG or PDF file, in which to draw the scores.
        record: A folder, in which to save each episode as a replay.
        submit: A file, in which to save the result with its evidence, for `playfield verify`.
            It needs a track, which by default is `standard`.
        backend: `local`, or `ray` to play on a Ray cluster's workers.
        address: The Ray cluster. By default a local Ray is started.
        workers: How many of Ray's workers to use.
        progress: Called now and then with the share that is done, and the agent's name.

    Returns:
        The dict that `playfield eval --json` prints, with `scores`: one for each episode, in the
        order of seeds. For a list of agents, a list of such dicts.
    """
    check_backend(backend, address, workers)
    if plot:
        import_part("agents.curves").check_picture_name(Path(plot))
    several = isinstance(agent, Sequence) and not isinstance(agent, str)
    agents = load_agents(agent if several else [agent])
    if across_seeds and len(agents) < 2:
        raise InputError("--across-seeds needs two runs or more, each named with --agent.")
    if submit is not None:
        _check_submission(submit, len(agents), seed, split)
        track = track or STANDARD
    on_track = None if track is None else Track.of(load_game(game), track)
    if on_track:
        on_track.refuse_changes(
            preset=preset, config=config, level=level, hints=hints, opponents=opponents
        )
        preset, hints = on_track.preset, hints if on_track.hints is None else on_track.hints
    if episodes is None:
        episodes = TRACK_EPISODES if on_track else DEFAULT_EPISODES

    preset = benchmark_unless(game, preset)
    setup = make_setup(game, preset, config, level, split)
    groups = evaluation.seed_groups(setup, episodes, seed)
    task = describe_task(setup, preset, config, level)
    task |= {"seed": int(seed), "episodes": int(episodes)} | ({"track": track} if track else {})
    if role is None:  # the same for all, and one that the trained agents can play
        role = min((roles_played(it, setup) for it in agents.values()), key=len)[0]
    pool = [] if opponents is None else as_pool(opponents)
    if len(setup.plan.seats) > 1:
        pool = on_track.opponents(setup.game, role) if on_track else pool
        task |= {"role": role, "opponents": [*map(name_of, pool or default_opponents(setup))]}
    rivals, asked = [*map(imported_if_dotted, pool)], asked_kind(setup, observation, hints, dtype)
    casts = {
        name: replace(Cast.named(it, setup, role, rivals), kind=ObservationKind(**asked))
        for name, it in agents.items()
    }
    results = [
        {"agent": name, **task, **kind_shown(name, cast.agent, asked)}
        for name, cast in casts.items()
    ]

    cluster = ray_cluster(address, workers) if backend == "ray" else None
    summaries: list[Result] = []
    with cluster or nullcontext(), one_torch_thread():
        for result, cast, stem in zip(results, casts.values(), file_stems(casts), strict=True):
            outcomes: list[evaluation.Outcome] = []
            keeps_actions = record is not None or submit is not None
            for group in (cluster or evaluation).play_groups(cast, groups, keeps_actions):
                if record is not None:
                    _save_replays(cast.setup, group, Path(record, stem))
                outcomes += [it if submit else replace(it, actions=None) for it in group]
                if progress:
                    progress(
                        (len(summaries) + len(outcomes) / episodes) / len(casts), result["agent"]
                    )
            summaries.append(evaluation.summarise(cast, outcomes))
            result |= summaries[-1]
            if submit is not None:
                write_submission(submit, cast, result, outcomes)
    if across_seeds:
        mean = evaluation.across_seeds(summaries)
        results.append({"agent": MEAN, **task, **asked, **mean})
    if plot:
        scores = {result["agent"]: (result["score"], result["ci95"]) for result in results}
        import_part("agents.curves").draw_scores(Path(plot), caption(results), scores)
    return results if several else results[0]


def load_agents(agents: Any) -> dict[str, Agent]:
    """The agents that a user gave, by name. A name that is given twice counts once."""
    if not agents:
        raise InputError("The list of agents is empty.")
    unique = {it if isinstance(it, str) else id(it): it for it in agents}.values()
    names = distinct(map(name_of, unique))
    return {name: imported_if_dotted(it) for name, it in zip(names, unique, strict=True)}


def describe_task(
    setup: Setup, preset: str | None, config: Overrides, level: LevelSource
) -> dict[str, Any]:
    """What was asked for, as plain JSON data."""
    return {
        "game": setup.game.name,
        "game_version": setup.game.version,
        "preset": preset,
        "config": _plain(config),
        "level": _plain(level),
        "split": setup.split,
    }


def asked_kind(
    setup: Setup, observation: str | None, hints: bool | None, dtype: str | None
) -> dict[str, Any]:
    """Those of the observation's arguments that were given, checked."""
    given = {"observation": observation, "hints": hints, "dtype": dtype}
    kind = ObservationKind(**{key: value for key, value in given.items() if value is not None})
    kind.shape(setup)  # refuses a kind that the game does not have
    return {key: value for key, value in kind.to_plain().items() if given[key] is not None}


def kind_shown(name: str, player: Player, asked: dict[str, Any]) -> dict[str, Any]:
    """The arguments of what an agent observes, where they are not the defaults."""
    own = player.observation_kind if isinstance(player, Policy) else None
    if own is not None and not same_arrays(own, replace(own, **asked)):
        raise InputError(
            f"{name} was trained on {own}, so it cannot be scored on {replace(own, **asked)}."
        )
    plain, default = (own or ObservationKind(**asked)).to_plain(), DEFAULT_KIND.to_plain()
    return {key: value for key, value in plain.items() if value != default[key]}


def caption(results: Sequence[Result]) -> str:
    """One line that says what the results of one evaluation have in common."""
    result = {key: it for key, it in results[0].items() if all(r.get(key) == it for r in results)}
    parts = [task_in_words(result)]
    if "role" in result:
        parts.append(f"as {result['role']} against {' and '.join(result['opponents'])}")
    return f"{', '.join(parts)}: the mean of {result['episodes']:,} episodes"


def task_in_words(task: Mapping[str, Any]) -> str:
    title = load_game(task["game"], task["game_version"]).title
    config, level = (
        "given" if isinstance(task[it], dict) else task[it] for it in ("config", "level")
    )
    where = f"level {level}" if level else f"{task['split']} levels"
    rules = (
        f"{task['track']} track"
        if "track" in task
        else task["preset"] and f"preset {task['preset']}"
    )
    parts = [title, rules, config, where]
    parts += [task.get("observation"), task.get("hints") is False and "no hints"]
    return ", ".join(map(str, filter(None, parts)))


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with `~2`, `~3` and so on after those that came before, in any case."""
    taken: dict[str, str] = {}
    for name in names:
        choices = (name if number == 1 else f"{name}~{number}" for number in count(1))
        free = next(choice for choice in choices if choice.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())


def file_stems(names: Iterable[str]) -> list[str]:
    """A different piece of a file name for each agent: `win+1` and `win-1` must not share one."""
    return distinct(re.sub(r"\W+", "-", it).strip("-")[-_LONGEST_STEM:] or "agent" for it in names)


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """As in Ray's workers, because a network's rounding can differ with the count."""
    if (torch := sys.modules.get("torch")) is None:
        yield
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _check_submission(path: PathLike, agents: int, seed: int, split: str) -> None:
    if agents > 1:
        raise InputError("A submission is one agent's. Name just one, with --agent.")
    if (seed, split) != (0, TEST):
        raise InputError(f"A submission plays the {TEST} split from seed 0.")
    if Path(path).expanduser().is_dir():
        raise InputError(f"{path} is a folder. A submission is a file, such as result.json.")


def _save_replays(setup: Setup, outcomes: Sequence[evaluation.Outcome], stem: Path) -> None:
    for outcome in outcomes:
        assert outcome.actions is not None
        replay = evaluation.replay_of(setup, outcome.seed, outcome.actions)
        replay.save(f"{stem}-{outcome.seed}.json")


def _plain(given: Any) -> Any:
    if isinstance(given, Mapping):
        return dict(given)
    return None if given is None else str(given)
