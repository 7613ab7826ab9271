"""The cast and the seeds that the options of `evaluate` ask for."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.config import Overrides
from ...core.observations import ObservationKind
from ...core.setup import LevelSource
from ...envs.adapters.opponents import as_pool
from ...envs.table import load_game
from ..evaluation import seed_groups
from ..lineups import Cast
from ..policies import Agent, imported_if_dotted, roles_played
from ..tasks import benchmark_unless, make_setup
from ..tracks import Track


def make_cast(
    game: str,
    agent: Agent,
    *,
    track: str | None = None,
    role: str | None,
    opponents: Agent | Sequence[Agent] | None,
    preset: str | None,
    config: Overrides,
    level: LevelSource,
    split: str,
    hints: bool | None,
) -> Cast:
    on_track = None if track is None else Track.of(load_game(game), track)
    if on_track:
        on_track.refuse_changes(
            preset=preset, config=config, level=level, hints=hints, opponents=opponents
        )
        preset, hints = on_track.preset, hints if on_track.hints is None else on_track.hints
    setup = make_setup(game, benchmark_unless(game, preset), config, level, split)
    agent = imported_if_dotted(agent)
    role = role or roles_played(agent, setup)[0]
    if on_track and len(setup.plan.seats) > 1:
        opponents = on_track.opponents(setup.game, role)
    rivals = [] if opponents is None else [*map(imported_if_dotted, as_pool(opponents))]
    kind = ObservationKind(hints=True if hints is None else hints)
    kind.shape(setup)  # refuses a game that cannot be played without hints
    return replace(Cast.named(agent, setup, role, rivals), kind=kind)


def seeds_of(cast: Cast, episodes: int, first: int) -> list[int]:
    return [seed for group in seed_groups(cast.setup, episodes, first) for seed in group.seeds]
