"""Scores a language model for `evaluate`: says what it will cost, and goes on after a failure."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from ...core.errors import import_part
from ...core.setup import Setup
from ...core.terminal import printable
from ...envs.seating.lineup import Lineup
from ...envs.seating.seating import Player
from ...envs.text.seat import MAX_REFUSALS
from ..evaluate.playing import Outcome, SeedGroup, play_groups
from ..lookup import lineup_for
from .conversation import PROTOCOL_VERSION
from .episodes import Episode, Journal, digest, play_episode
from .fingerprints import fingerprint
from .model import LanguageModel, counting_opponents
from .transcripts import count_commands

_MOST_SAMPLES, _ENOUGH_CALLS = 8, 100  # of the bot, for an estimate


class Runs:
    """The language models of one evaluation.

    No run counts as finished until `finish`. So if a later agent fails, the same call again does
    not pay for the earlier ones.
    """

    def __init__(self, lineups: Iterable[Lineup]) -> None:
        self.models = [model for lineup in lineups for model in _models(lineup.players)]
        self._played: list[tuple[LanguageModel, Journal]] = []
        for model in self.models:
            model.connect()  # a wrong name or a missing key should cost nothing

    def play_groups(
        self,
        lineup: Lineup,
        groups: Sequence[SeedGroup],
        task: Mapping[str, Any],
        progress: Callable[[float], object],
    ) -> Iterable[list[Outcome]]:
        """Plays each seed that an unfinished run with the same settings has not played.

        Args:
            lineup: its agent or an opponent is a `LanguageModel`. Only the agent's makes a run.
            task: the agent's name and the options, as plain data. They tell one run from another.
            progress: called with the share that is done.

        Returns:
            The outcomes of each group, with their actions.
        """
        model, seeds = lineup.agent, [seed for group in groups for seed in group]
        if not isinstance(model, LanguageModel):
            _announce_opponents(lineup, len(seeds))
            return play_groups(counting_opponents(lineup), groups, record=True)
        journal = _journal(model, lineup, task)
        to_play = {index: seed for index, seed in enumerate(seeds) if seed not in journal.episodes}
        where = f" in {journal.folder}" if journal.folder else ""

        def finished() -> int:
            return sum(seed in journal.episodes for seed in seeds)

        def keep(episode: Episode) -> None:
            journal.add(episode)
            progress(finished() / len(seeds))

        if finished():
            _remark(f"Going on from {finished():,} finished episodes{where}.")
        elif journal.outdated:
            _remark(f"The function has changed since the run in {journal.outdated}. Starting anew.")
        try:
            if to_play:
                _announce(model, lineup, len(to_play), "episodes")
                _announce_opponents(lineup, len(to_play))
                _play(model, lineup, to_play, keep, journal.folder)
        except BaseException:
            again = "Run the same again" if journal.folder else "Evaluate the same object again"
            _remark(f"{finished():,} of {len(seeds):,} episodes are kept{where}. {again} to go on.")
            raise
        self._played.append((model, journal))
        if journal.folder:
            _remark(f"The transcripts are{where}.")
        return [[journal.episodes[seed].outcome for seed in group] for group in groups]

    def finish(self) -> None:
        """The same call again will start anew."""
        for model, journal in self._played:
            journal.finish()
            model.unfinished.pop(digest(journal.settings) + journal.code, None)


def _models(players: Iterable[Player]) -> list[LanguageModel]:
    return [it for it in players if isinstance(it, LanguageModel)]


def _announce_opponents(lineup: Lineup, episodes: int) -> None:
    for role, pool in lineup.pools.items():
        seats = sum(it is pool for it in lineup.pools_by_seat())
        for model in _models(pool):
            announce_tournament(model, lineup.setup, role, math.ceil(episodes * seats / len(pool)))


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
        for seed in seeds.values():
            keep(play_episode(counting_opponents(lineup), seed, model.ask, model.camera))


def _settings(lineup: Lineup, task: Mapping[str, Any]) -> dict[str, Any]:
    """All that an episode depends on, but its seed. A level's file may change under one name."""
    config, level = lineup.setup.config, lineup.setup.level
    rules = {"config": config.model_dump_json(), "level": level and level.model_dump_json()}
    return {key: it for key, it in task.items() if key not in ("seed", "episodes", *rules)} | {
        "protocol": PROTOCOL_VERSION,
        "rules": digest(rules),
    }


def _journal(model: LanguageModel, lineup: Lineup, task: Mapping[str, Any]) -> Journal:
    settings = _settings(lineup, task)
    code = fingerprint(tuple(it.model for it in _models(lineup.players)))
    if model.log_dir:
        return Journal.open(model.log_dir, settings, code)
    return model.unfinished.setdefault(digest(settings) + code, Journal(settings, code))


def _remark(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
