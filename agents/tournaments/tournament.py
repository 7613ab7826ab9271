"""`playfield.tournament`: rates agents against one another. `playfield tournament` calls it."""

import csv
import io
import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ...core.arguments import SEED_LIMIT, check_seed, whole_number
from ...core.config import Overrides
from ...core.errors import InputError, import_part
from ...core.files.disk import PathLike, write_atomically
from ...core.observe.kinds import DEFAULT_KIND
from ...core.setup import LevelSource, Setup
from ...envs.seating.policy import Policy
from ...envs.seating.policy_forms import name_of
from ...envs.seating.roles import roles_of
from ...envs.seating.seating import Player
from ..evaluate.conditions import Conditions
from ..evaluate.evaluate import Progress, distinct
from ..evaluate.outputs import Outputs
from ..evaluate.playing import MAX_EPISODES, games_side_by_side, replay_of
from ..llm.runs import announce_tournament
from ..lookup import Agent, find_player, imported_if_dotted, roles_played
from ..networks.threads import limited_threads
from .games import AgentError, Entrant, PlayedSeed, arrangements, play_seeds, rated_sides
from .standings import Standings

SEATS_FILE = "seats.csv"  # beside the replays


def tournament(
    game: str,
    agents: Sequence[Agent],
    *,
    games: int = 1000,
    seed: int = 0,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "test",
    observation: str | None = None,
    hints: bool | None = None,
    dtype: str | None = None,
    plot: PathLike | None = None,
    record: PathLike | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Rates agents by playing them against one another, with the seats rotated on each seed.

    Args:
        game: The name or env id of a game of several seats.
        agents: Each in any form that `evaluate` takes. `scripted` is added if it is missing.
        games: How many games to play. It is rounded up, so that each seed is played in full.
        seed: The first seed.
        preset, config, level, split, observation, hints, dtype: As in `evaluate`.
        plot: A PNG, SVG or PDF file, in which to draw the ratings and the pairwise table.
        record: A new folder for each game's replay, and `seats.csv`, which says who sat where. A
            name that a spreadsheet would take for a formula has `'` before it there.
        progress: Called now and then with the share that is done.

    Returns:
        The dict that `playfield tournament --json` prints.
        ratings: Best first, each with `agent`, `elo`, `ci95`, its mean `score` and any `peeked`.
            With two roles, `roles` has the same for each side, and `elo` is their mean. An agent
            that is named twice plays the second time as `name~2`.
        pairwise: `[a][b]` is the share of meetings that `a` wins against `b`. With two roles, `a`
            plays the first.
        games, seeds: How many were finished.
        failed: Each agent that raised or returned nonsense, with its error. The others play on.
        interrupted: Whether Ctrl-C stopped it. The result is then that of the finished games.
    """
    if isinstance(agents, str) or not isinstance(agents, Sequence):
        raise InputError(f"agents must be a list of agents, not {agents!r:.60}.")
    outputs = Outputs(plot, record)
    conditions = Conditions(
        game,
        agents,
        preset=preset,
        config=config,
        level=level,
        split=split,
        observation=observation,
        hints=hints,
        dtype=dtype,
    )
    event = _Tournament(conditions, agents, record, outputs)
    interrupted = False
    try:
        with limited_threads(1):
            event.play(whole_number("games", games, 1, MAX_EPISODES), check_seed(seed), progress)
    except KeyboardInterrupt:
        interrupted = True
    finally:
        event.save_seats()
    standings = event.standings
    result = conditions.described | {
        **conditions.asked,
        "seed": int(seed),
        "seeds": standings.seeds,
        "games": standings.games,
        "roles": roles_of(conditions.setup),
        "ratings": standings.ratings(),
        "pairwise": standings.pairwise(),
        "failed": [{"agent": name, "error": error} for name, error in event.failures.items()],
        "interrupted": interrupted,
    }
    if plot and standings.games:
        with outputs.writing("plot"):
            import_part("agents.tournaments.picture").draw_tournament(Path(plot), result)
    summary = " ".join(f"{it['agent']} is rated {it['elo']:.0f}." for it in result["ratings"])
    return outputs.finish(result, summary)


def rate(
    setup: Setup, rivals: Mapping[tuple[str, str], Player], role: str, policy: Policy, games: int
) -> tuple[float, float | None]:
    """The Elo of `policy` in `role`, and half its interval. `rivals` are by name and role, and
    the first is the anchor."""
    entrants = [*(Entrant(*key, it) for key, it in rivals.items()), Entrant("", role, policy)]
    standings, everyone = (
        Standings(entrants, rated_sides(setup), entrants[0].agent),
        range(len(entrants)),
    )
    each = len(arrangements(setup, entrants, everyone, 0))
    seated = {
        it: arrangements(setup, entrants, everyone, it) for it in range(math.ceil(games / each))
    }
    try:
        for played in play_seeds(setup, entrants, seated, DEFAULT_KIND, record=False):
            standings.add(played)
    except AgentError as error:
        raise error.__cause__ or error from None
    return next((it["elo"], it["ci95"]) for it in standings.ratings() if not it["agent"])


class _Tournament:
    def __init__(
        self,
        conditions: Conditions,
        agents: Sequence[Agent],
        record: PathLike | None,
        outputs: Outputs,
    ) -> None:
        self._setup = setup = conditions.setup
        self._kind, self._record, self._outputs = conditions.kind, record, outputs
        sides, self._anchor = rated_sides(setup), setup.game.best_bot
        self._entrants = _entrants(setup, agents, self._anchor)
        for entrant in self._entrants:
            conditions.describe_kind(entrant.agent, entrant.player)
        self.standings = Standings(self._entrants, sides, self._anchor)
        self.failures: dict[str, str] = {}  # by agent
        self._seats = [["replay", *setup.plan.seats]]

    def play(self, games: int, first_seed: int, progress: Progress | None) -> None:
        setup, entrants, playing = self._setup, self._entrants, list(range(len(self._entrants)))
        each = len(arrangements(setup, entrants, playing, 0))
        seeds = [(first_seed + index) % SEED_LIMIT for index in range(math.ceil(games / each))]
        seated = arrangements(setup, entrants, playing, first_seed)
        for index, entrant in enumerate(entrants):
            seats = int((seated == index).sum()) * len(seeds)
            announce_tournament(entrant.player, setup, entrant.role, seats)
        waiting = deque(seeds)
        while waiting and len({entrants[it].agent for it in playing}) > 1:
            group = islice(waiting, max(1, games_side_by_side(setup) // each))
            seated = {seed: arrangements(setup, entrants, playing, seed) for seed in group}
            playing_now = play_seeds(setup, entrants, seated, self._kind, bool(self._record))
            try:
                for played in playing_now:
                    self._keep(played)
                    waiting.remove(played.seed)
                    if progress:
                        progress(1 - len(waiting) / len(seeds), f"{self.standings.games:,} games")
            except AgentError as error:  # its unfinished seeds are played again without it
                self.failures[error.agent] = str(error)
                playing = [it for it in playing if entrants[it].agent != error.agent]

    def save_seats(self) -> None:
        """Says who sat where in each replay."""
        if self._record and self._seats[1:]:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(self._seats)
            with self._outputs.writing("record"):
                write_atomically(Path(self._record, SEATS_FILE), text.getvalue())

    def _keep(self, played: PlayedSeed) -> None:
        self.standings.add(played)
        for game, actions in enumerate(played.actions or ()):
            name = f"seed-{played.seed}-game-{game}.json"
            agents = [self._entrants[it].agent for it in played.seated[game]]
            replay = replay_of(
                self._setup, played.seed, actions, self._kind, [[it] for it in agents]
            )
            with self._outputs.writing("record"):
                replay.save(Path(self._record or "", name))
                self._seats.append([name, *map(_as_text, agents)])


def _as_text(cell: str) -> str:
    """A spreadsheet would take a name such as `=1+1` for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _entrants(setup: Setup, agents: Sequence[Agent], anchor: str) -> list[Entrant]:
    """The anchor comes first, so that it keeps its name and has the first role first."""
    others = list(agents)
    for index, agent in enumerate(others):
        if isinstance(agent, str) and agent == anchor:
            del others[index]
            break
    if not others:
        raise InputError(f"A tournament needs at least one agent to play against {anchor}.")
    everyone = [anchor, *others]
    return [
        Entrant(name, role, find_player(agent, setup, role))
        for name, agent in zip(
            distinct(map(name_of, everyone)), map(imported_if_dotted, everyone), strict=True
        )
        for role in roles_played(agent, setup)
    ]
