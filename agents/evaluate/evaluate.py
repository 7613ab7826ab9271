"""`playfield.evaluate`: the protocol by which any agent is scored. `playfield eval` calls it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, cast

from ...core.config import Overrides
from ...core.errors import InputError, import_part
from ...core.files.disk import PathLike
from ...core.registry import EXPERT, find_entry, id_arguments, load_game, split_track
from ...core.setup import LevelSource
from ...envs.seating.lineup import Lineup
from ...envs.seating.opponents import OpponentsSource
from ...envs.seating.policy_forms import name_of
from ..llm.runs import Runs
from ..lookup import Agent, imported_if_dotted
from ..networks.threads import limited_threads
from ..submissions import writing
from ..submissions.file import Entry
from . import playing, populations, suite
from .backends import check_backend, ray_cluster
from .conditions import Conditions, describe_seats, in_words, labelled
from .outputs import Outputs
from .tracks import STANDARD, TEST, TRACK_EPISODES
from .trained_rules import check_own_seeds, trained_for_expert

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
    opponents: OpponentsSource = None,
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
    """Scores an agent on fixed seeds, by default on test levels.

    Args:
        game: A game's name or env id. An Expert id names the expert track. `"all"` scores
            every task of a track, and gives `iqm`, `ci95` and `tasks`.
        agent: A `Policy`, a function, a class, a name such as `scripted`, or a run folder. With a
            list, each agent plays the same seeds. In a name, `{task}` stands for the task's, and
            `{seed}` for any number: the result is then the mean across those runs.
        track: `standard` or `expert`. It fixes the rules, the hints and the opponents. A
            `preset` beside it names a task, such as `teams`.
        episodes: How many seeds to play. The default is 500, or 1,000 on a track.
        seed: The first of them.
        role: The side that the agent takes, in a game that has several. It takes all its seats.
        opponents: Who takes the other seats, as in an env. A list is a pool for each to draw from.
            `"held-out"` is the task's population: each episode meets one member in all of them.
        preset: By default the rules that a run was trained under, or else the game's benchmark
            preset. `"none"` gives the plain rules.
        config: Overrides of the preset, as a dict or a file.
        level: One level's name or file. By default a run's own, or else generated levels.
        split: Which generated levels: `train`, `validation` or `test`.
        observation, hints, dtype: What policies are shown, as in an env. A trained agent is shown
            what it was trained on, and is refused if these ask for something else.
        across_seeds: The agents are runs of one method, so add a last result with their mean.
        plot: A PNG, SVG or PDF file, in which to draw the scores.
        record: A new folder, in which to save each episode as a replay.
        submit: A file, in which to save the result with its evidence, for `playfield verify`.
            The default track is `standard`, or `expert` for a run that trained on it.
        backend: `local`, or `ray` to play on a Ray cluster's workers.
        address: The Ray cluster. By default a local Ray is started.
        workers: How many of Ray's workers to use.
        progress: Called now and then with the share that is done, and the agent's name.

    Returns:
        The dict that `playfield eval --json` prints, or a list of them for a list of agents. Beside
            what was asked, it has these keys.
        score: The mean score, from 0 to 1. For a side of several seats, an episode's is their mean.
        ci95: Half the width of its 95% interval. It is None for one episode.
        scores: Each episode's, in the order of seeds. The command leaves this key out.
        milestones, reward, steps: The means of each milestone, the total reward and the length.
        illegal_actions: The share of the agent's actions that were masked, and so did nothing.
        simulations, simulated_steps, bot_moves: For a planner, the means in an episode.
        peeked: True if a planner looked at hidden things. The score is then not a fair one.
        by_opponent, worst, worst_opponent: Against held-out opponents, the `score`, `ci95` and
            `episodes` against each, and the lowest of them.
        calls, refusals, lost_turns: For a language model, its replies, those that gave no move, and
            the turns that were played for it. They are means in an episode.
        input_tokens, output_tokens: As its provider counts them, cached ones included. Models among
            the opponents add `opponent_calls` and so on.
        track, track_version, observation, hints, dtype: Where they are not the default.
        iqm, interval, tasks: For `"all"`, the interquartile mean, its 95% interval, and each task's
            result with the scores of its `runs`.

    Raises:
        InputError: If a file cannot be written after all was played, its `result` has the result.
    """
    options = {key: it for key, it in locals().items() if key not in ("game", "agent")}
    several = isinstance(agent, Sequence) and not isinstance(agent, str)
    given: list[Any] = list(cast(Any, agent)) if several else [agent]
    if game == suite.ALL:
        if submit is not None and len(given) > 1:
            raise InputError("A submission is one agent's. Name just one, with --agent.")
        suites = [suite.evaluate_suite(evaluate, it, options) for it in given]
        return suites if several else suites[0]
    check_backend(backend, address, workers)
    outputs, played = Outputs(plot, record, submit), load_game(split_track(game)[0])
    task_name = find_entry(played).task_for(preset or id_arguments(game).get("preset"), role).name
    agents = load_agents([it for each in given for it in suite.agents_of(each, task_name)])
    across_seeds |= len(given) == 1 and len(agents) > 1
    if across_seeds:
        if len(agents) < 2:
            raise InputError("--across-seeds needs two runs or more, each named with --agent.")
        check_own_seeds(agents.values(), played)
    if submit is not None:
        _check_submission(1 if across_seeds else len(agents), seed, split, episodes)
        is_expert = any(trained_for_expert(it, played) for it in agents.values())
        track = track or split_track(game)[1] or (EXPERT if is_expert else STANDARD)
    conditions = Conditions(
        game,
        agents.values(),
        track=track,
        opponents=opponents,
        preset=preset,
        config=config,
        level=level,
        split=split,
        observation=observation,
        hints=hints,
        dtype=dtype,
    )
    if episodes is None:
        episodes = TRACK_EPISODES if conditions.track else DEFAULT_EPISODES
    role = conditions.role_for(agents.values()) if role is None else role
    lineups = {name: conditions.lineup(it, role) for name, it in agents.items()}
    groups = {name: playing.seed_groups(it, episodes, seed) for name, it in lineups.items()}
    task = conditions.described | {"seed": int(seed), "episodes": int(episodes)}
    task |= describe_seats(next(iter(lineups.values())))
    results = [
        {"agent": name, **task, **conditions.describe_kind(name, lineup.agent)}
        for name, lineup in lineups.items()
    ]
    runs = Runs(lineups.values())
    if backend == "ray" and runs.models:
        raise InputError("A language model is asked from this process, so leave out the backend.")

    cluster = ray_cluster(address, workers) if backend == "ray" else None
    scorer = _Scorer(
        groups, outputs, runs, cluster, record, submit is not None, progress, len(lineups)
    )
    with cluster or nullcontext(), limited_threads(1):
        for result, lineup, stem in zip(
            results, lineups.values(), file_stems(lineups), strict=True
        ):
            scorer.score(lineup, result, stem)
    if across_seeds:
        mean = populations.across_seeds(scorer.summaries)
        name = name_of(given[0]) if len(given) == 1 else MEAN
        results.append({"agent": name, **task, **conditions.asked, **mean})
    if submit is not None and conditions.track:
        with outputs.writing("submit"):
            first = next(iter(lineups.values()))
            writing.write_submission(submit, conditions.track, first, results[-1], scorer.entries)
    scores = {labelled(result): (result["score"], result["ci95"]) for result in results}
    if plot:
        with outputs.writing("plot"):
            import_part("agents.plots").draw_scores(Path(plot), caption(results), scores)
    summary = " ".join(f"{name} scored {score:.3f}." for name, (score, _) in scores.items())
    returned = outputs.finish(results if several else results[-1], summary)
    runs.finish()
    return returned


@dataclass
class _Scorer:
    """Plays the same seeds for one agent after another."""

    groups: Mapping[str, Sequence[playing.SeedGroup]]  # by the agent's name
    outputs: Outputs
    runs: Runs
    cluster: Any
    record: PathLike | None
    submits: bool
    progress: Progress | None
    agents: int
    summaries: list[Result] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # of the submission

    def score(self, lineup: Lineup, result: Result, stem: str) -> None:
        """Adds the agent's figures to `result`. `stem` starts the names of its replays."""

        def show(share: float) -> None:
            if self.progress:
                self.progress((len(self.summaries) + share) / self.agents, result["agent"])

        groups = self.groups[result["agent"]]
        needs_moves = self.submits and writing.needs_moves(lineup)
        if any(it is model for it in lineup.players for model in self.runs.models):
            played = self.runs.play_groups(lineup, groups, result, show)
        else:
            keep_actions = self.record is not None or needs_moves
            played = (self.cluster or playing).play_groups(lineup, groups, keep_actions)
        outcomes: list[playing.Outcome] = []
        for group in played:
            if self.record is not None:
                with self.outputs.writing("record"):
                    _save_replays(lineup, group, Path(self.record, stem))
            outcomes += [it if needs_moves else replace(it, actions=None) for it in group]
            show(len(outcomes) / result["episodes"])
        self.summaries.append(populations.summarise(lineup, outcomes))
        result |= self.summaries[-1]
        if self.submits:
            self.entries.append(writing.entry_of(lineup, outcomes))


def load_agents(agents: Any) -> dict[str, Agent]:
    """The agents that a user gave, by name. A name that is given twice counts once."""
    if not agents:
        raise InputError("The list of agents is empty.")
    unique = {it if isinstance(it, str) else id(it): it for it in agents}.values()
    names = distinct(map(name_of, unique))
    return {name: imported_if_dotted(it) for name, it in zip(names, unique, strict=True)}


def caption(results: Sequence[Result]) -> str:
    """One line that says what the results of one evaluation have in common."""
    result = {key: it for key, it in results[0].items() if all(r.get(key) == it for r in results)}
    parts = [in_words(result)]
    if "role" in result:
        names, in_turn = result["opponents"], populations.BY_OPPONENT in results[0]
        rivals = f"{', '.join(names)} in turn" if in_turn else " and ".join(names)
        parts.append(f"as {result['role']} against {rivals}")
    return f"{', '.join(parts)}: the mean of {result['episodes']:,} episodes"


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


def _check_submission(agents: int, seed: int, split: str, episodes: int | None) -> None:
    if agents > 1:
        raise InputError("A submission is one agent's. For several seeds, add --across-seeds.")
    if isinstance(episodes, int) and episodes > TRACK_EPISODES:
        raise InputError(f"A track has {TRACK_EPISODES:,} episodes, so a submission has no more.")
    if (seed, split) != (0, TEST):
        raise InputError(f"A submission plays the {TEST} split from seed 0.")


def _save_replays(lineup: Lineup, outcomes: Sequence[playing.Outcome], stem: Path) -> None:
    for outcome in outcomes:
        assert outcome.actions is not None
        replay = playing.replay_of(
            lineup.setup, outcome.seed, outcome.actions, lineup.agent_kind, lineup.named_pools
        )
        replay.save(f"{stem}-{outcome.seed}.json")
