"""The conditions that agents are scored under: rules, seats, opponents and observations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...core.config import Overrides
from ...core.errors import InputError
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import LevelSource
from ...envs.registry import load_game
from ...envs.seating.opponents import as_pool
from ...envs.seating.policy import Policy, same_arrays
from ...envs.seating.seating import Player
from ..lookup import Agent, check_role, imported_if_dotted, name_of, roles_played
from ..setups import benchmark_unless, make_setup
from .lineup import Lineup, default_opponents
from .populations import HELD_OUT, PopulationLineup, held_out
from .tracks import Track


class Conditions:
    """The options of `evaluate`, checked. That function's docstring explains each.

    Attributes:
        setup: The game, with its rules.
        kind: What policies observe, unless they were trained on another kind.
        asked: Those of the observation's arguments that were given.
        described: The rules that were asked for, as plain JSON data.
    """

    def __init__(
        self,
        game: str,
        *,
        track: str | None = None,
        opponents: Agent | Sequence[Agent] | None = None,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "test",
        observation: str | None = None,
        hints: bool | None = None,
        dtype: str | None = None,
    ) -> None:
        self._opponents = [] if opponents is None else as_pool(opponents)
        self._held_out = any(isinstance(it, str) and it == HELD_OUT for it in self._opponents)
        if self._held_out and len(self._opponents) > 1:
            raise InputError(f"`{HELD_OUT}` is a whole population, so name no other opponent.")
        self._track = None if track is None else Track.of(load_game(game), track)
        if self._track:
            rivals = HELD_OUT if self._held_out else self._opponents or None
            self._track.refuse_changes(
                preset=preset, config=config, level=level, hints=hints, opponents=rivals
            )
            preset = self._track.preset
            hints = hints if self._track.hints is None else self._track.hints
        preset = benchmark_unless(game, preset)
        self.setup = make_setup(game, preset, config, level, split)

        given = {"observation": observation, "hints": hints, "dtype": dtype}
        self.kind = ObservationKind(**{key: it for key, it in given.items() if it is not None})
        self.kind.shape(self.setup)  # refuses a kind that the game does not have
        self.asked = {key: it for key, it in self.kind.to_plain().items() if given[key] is not None}
        self.described = {
            "game": self.setup.game.name,
            "game_version": self.setup.game.version,
            **({"track": track} if track else {}),
            "preset": preset,
            "config": _plain(config),
            "level": _plain(level),
            "split": split,
        }

    def role_for(self, agents: Iterable[Agent]) -> str:
        """The default role: the same for all, and one that the trained agents can play."""
        return min((roles_played(agent, self.setup) for agent in agents), key=len)[0]

    def lineup(self, agent: Agent, role: str | None = None) -> Lineup:
        """`agent` in the seats of `role`, with the opponents around it."""
        agent = imported_if_dotted(agent)
        role = self.role_for([agent]) if role is None else role
        if members := self._population(check_role(self.setup, role)):
            return replace(
                PopulationLineup.against(agent, self.setup, role, members), kind=self.kind
            )
        rivals = [imported_if_dotted(it) for it in self._opponents]
        return replace(Lineup.named(agent, self.setup, role, rivals), kind=self.kind)

    def describe_seats(self, role: str) -> dict[str, Any]:
        """The role and the opponents' names, for a game of several seats."""
        if len(self.setup.plan.seats) == 1:
            return {}
        pool = self._population(role) or self._opponents or default_opponents(self.setup)
        return {"role": role, "opponents": [name_of(it) for it in pool]}

    def describe_kind(self, name: str, player: Player) -> dict[str, Any]:
        """What an agent observes, where that is not the default. It must agree with `asked`."""
        own = player.observation_kind if isinstance(player, Policy) else None
        if own is not None and not same_arrays(own, wanted := replace(own, **self.asked)):
            raise InputError(f"{name} was trained on {own}, so it cannot be scored on {wanted}.")
        plain, default = (own or self.kind).to_plain(), DEFAULT_KIND.to_plain()
        return {key: value for key, value in plain.items() if value != default[key]}

    def _population(self, role: str) -> tuple[str, ...]:
        """The held-out opponents, if they were asked for by name or by the track."""
        game, members = self.setup.game, held_out(self.setup.game, role)
        if self._held_out and not members:
            raise InputError(f"{game.title} has no held-out opponents.")
        return members if self._held_out or (self._track and self._track.opponents) else ()


def in_words(described: Mapping[str, Any]) -> str:
    """The conditions of a result, as a caption gives them."""
    config, level = (
        f"own {key}" if isinstance(described[key], dict) else described[key]
        for key in ("config", "level")
    )
    track, preset = described.get("track"), described["preset"]
    parts = [
        load_game(described["game"], described["game_version"]).title,
        f"{track} track" if track else preset and f"preset {preset}",
        config,
        f"level {level}" if level else f"{described['split']} levels",
        described.get("observation"),
        described.get("hints") is False and "no hints",
    ]
    return ", ".join(map(str, filter(None, parts)))


def _plain(given: Any) -> Any:
    if isinstance(given, Mapping):
        return dict(given)
    return None if given is None else str(given)
