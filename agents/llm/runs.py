"""Scores a language model for `evaluate`: says what it will cost, and goes on after a failure."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from ...core.errors import import_part
from ...core.setup import Setup
from ...core.terminal import printable
from ...envs.seating.lineup import Lineup
from ...envs.seating.seating import Player
from ..evaluate.playing import Outcome, SeedGroup
from ..lookup import lineup_for
from .conversation import MAX_REFUSALS, PROTOCOL_VERSION
from .episodes import Episode, Journal, digest, play_episode
from .model import LanguageModel
from .transcripts import count_commands

_MOST_SAMPLES, _ENOUGH_CALLS = 8, 100  # of the bot, for an estimate


def play_groups(
    lineup: Lineup,
    groups: Sequence[SeedGroup],
    task: Mapping[str, Any],
    progress: Callable[[float], object],
) -> list[list[Outcome]]:
    """Plays each seed that an unfinished run with the same settings has not played.

    Args:
        lineup: its agent is a `LanguageModel`.
        task: the agent's name and the options, as plain data. They tell one run from another.
        progress: called with the share that is done.

    Returns:
        The outcomes of each group, with their actions.
    """
    model, seeds = lineup.agent, [seed for group in groups for seed in group.seeds]
    assert isinstance(model, LanguageModel)
    model.connect()  # a wrong name or a missing key should leave no folder
    journal = _journal(model, _settings(lineup, task))
    to_play = {index: seed for index, seed in enumerate(seeds) if seed not in journal.episodes}
    where = f" in {journal.folder}" if journal.folder else ""

    def finished() -> int:
        return sum(seed in journal.episodes for seed in seeds)

    def keep(episode: Episode) -> None:
        journal.add(episode)
        progress(finished() / len(seeds))

    if finished():
        _remark(f"Going on from {finished():,} finished episodes{where}.")
    try:
        if to_play:
            _announce(model, lineup, len(to_play), "episodes")
            _play(model, lineup, to_play, keep, journal.folder)
    except BaseException:
        again = "Run the same again" if journal.folder else "Evaluate the same object again"
        _remark(f"{finished():,} of {len(seeds):,} episodes are kept{where}. {again} to go on.")
        raise
    journal.finish()
    model.unfinished.pop(digest(journal.settings), None)
    if journal.folder:
        _remark(f"The transcripts are{where}.")
    return [[journal.episodes[seed].outcome for seed in group.seeds] for group in groups]


def announce_tournament(player: Player, setup: Setup, role: str, seats: int) -> None:
    """If `player` is a language model, says how many calls it will take to play so many seats."""
    if isinstance(player, LanguageModel):
        player.connect()
        lineup = lineup_for("random", setup, role, None)
        _announce(
            player,
            replace(lineup, seats=lineup.seats[:1], pools={**lineup.pools, role: []}),
            seats,
            f"games as {role}",
        )


def _announce(model: LanguageModel, lineup: Lineup, count: int, what: str) -> None:
    bots = [lineup.setup.game.best_bot]
    by_bots = replace(lineup, agent=bots[0], pools=dict.fromkeys(lineup.pools, bots))
    samples: list[int] = []
    while len(samples) < min(count, _MOST_SAMPLES) and sum(samples) < _ENOUGH_CALLS:
        samples.append(count_commands(by_bots, len(samples)))
    each = round(fmean(samples))
    _remark(
        f"{model.__name__}: expect about {each * count:,} calls, {each:,} in each of {count:,} "
        f"{what}, if it gives as many commands as the bot. Refusals can make that up to "
        f"{MAX_REFUSALS} times as many."
    )


def _play(
    model: LanguageModel,
    lineup: Lineup,
    seeds: Mapping[int, int],
    keep: Callable[[Episode], None],
    folder: Path | None,
) -> None:
    if provider := model.connect():
        import_part("agents.llm.solver").run(provider, lineup, seeds, model.camera, keep, folder)
    else:
        for index, seed in seeds.items():
            keep(play_episode(lineup, index, seed, model.ask, model.camera))


def _settings(lineup: Lineup, task: Mapping[str, Any]) -> dict[str, Any]:
    """All that an episode depends on, but its seed. A level's file may change under one name."""
    config, level = lineup.setup.config, lineup.setup.level
    rules = {"config": config.model_dump_json(), "level": level and level.model_dump_json()}
    return {key: it for key, it in task.items() if key not in ("seed", "episodes", *rules)} | {
        "protocol": PROTOCOL_VERSION,
        "rules": digest(rules),
    }


def _journal(model: LanguageModel, settings: dict[str, Any]) -> Journal:
    if model.log_dir:
        return Journal.open(model.log_dir, settings)
    return model.unfinished.setdefault(digest(settings), Journal(settings))


def _remark(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
