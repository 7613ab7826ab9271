"""The conditions that agents are scored under: rules, seats, opponents and observations."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...core.config import Overrides, merged, read_overrides
from ...core.errors import InputError
from ...core.game import Game
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.registry import NO_PRESET, id_arguments, load_game, split_track
from ...core.setup import GENERATED, LevelSource, Setup
from ...envs.adapters.arguments import for_json
from ...envs.seating.lineup import Lineup
from ...envs.seating.opponents import HELD_OUT, OpponentsSource, held_out, is_held_out
from ...envs.seating.policy import Policy, same_arrays
from ...envs.seating.seating import Player
from ..lookup import Agent, imported_if_dotted, lineup_for, roles_played
from .tracks import Track
from .trained_rules import check_training, trained_rules


class Conditions:
    """The options of `evaluate`, checked. That function's docstring explains each.

    Attributes:
        setup: The game, with its rules: those named, or else those of the trained `agents`.
        track: The track that was named, by `track` or by an Expert id.
        kind: What policies observe, unless they were trained on another kind.
        asked: Those of the observation's arguments that were given.
        described: The rules that were asked for, as plain JSON data.
    """

    def __init__(
        self,
        game: str,
        agents: Iterable[Agent] = (),
        *,
        track: str | Track | None = None,
        opponents: OpponentsSource = None,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "test",
        observation: str | None = None,
        hints: bool | None = None,
        dtype: str | None = None,
    ) -> None:
        brought, (game, named) = id_arguments(game).get("preset"), split_track(game)
        if brought and preset not in (None, brought):
            raise InputError(f"This id names the preset {brought}, so leave out {preset!r}.")
        preset = preset or brought
        if named and track not in (None, named):
            raise InputError(f"This id names the {named} track, so leave out the track {track!r}.")
        track = track or named
        if isinstance(track, str):
            presets = [preset or it.preset for it in trained_rules(agents, load_game(game))]
            track = Track.of(load_game(game), track, next(iter(presets), preset))
        self.track = track
        self._opponents = opponents
        if self.track:
            rivals = HELD_OUT if is_held_out(opponents) else opponents
            self.track.refuse_changes(
                preset=preset, config=config, level=level, hints=hints, opponents=rivals
            )
            preset = self.track.preset
            hints = hints if self.track.hints is None else self.track.hints
        else:
            preset, config, level = _with_trained(load_game(game), agents, preset, config, level)
        setup = Setup.create(load_game(game), preset, config, level, split, hints is not False)
        self.setup = (self.track and self.track.earlier_rules) or setup

        given = {"observation": observation, "hints": hints, "dtype": dtype}
        self.kind = ObservationKind(**{key: it for key, it in given.items() if it is not None})
        self.kind.shape(self.setup)  # refuses a kind that the game does not have
        self.asked = {key: it for key, it in self.kind.to_plain().items() if given[key] is not None}
        self.described = {
            "game": self.setup.game.name,
            "game_version": self.setup.game.version,
            **(
                {"track": self.track.name, "track_version": self.track.version}
                if self.track
                else {}
            ),
            "preset": None if setup.preset == NO_PRESET else setup.preset,
            "config": _plain(config),
            "level": _plain(level) if self.setup.level else None,
            "split": split,
        }

    def role_for(self, agents: Iterable[Agent]) -> str:
        """The default role: the same for all, and one that the trained agents can play."""
        return min((roles_played(imported_if_dotted(it), self.setup) for it in agents), key=len)[0]

    def lineup(self, agent: Agent, role: str | None = None) -> Lineup:
        """`agent` in the seats of `role`, with the opponents around it."""
        role, opponents = role or self.role_for([agent]), self._opponents
        if self.track:
            check_training(agent, self.setup, role, self.track)
        meets_held_out = self.track and self.track.opponents and held_out(self.setup, role)
        if opponents is None and meets_held_out:
            opponents = HELD_OUT
        return replace(lineup_for(agent, self.setup, role, opponents, typed=True), kind=self.kind)

    def describe_kind(self, name: str, player: Player) -> dict[str, Any]:
        """What an agent observes, where that is not the default. It must agree with `asked`."""
        own = player.observation_kind if isinstance(player, Policy) else None
        if own is not None and not same_arrays(own, wanted := replace(own, **self.asked)):
            raise InputError(f"{name} was trained on {own}, so it cannot be scored on {wanted}.")
        plain, default = (own or self.kind).to_plain(), DEFAULT_KIND.to_plain()
        return {key: value for key, value in plain.items() if value != default[key]}


def describe_seats(lineup: Lineup) -> dict[str, Any]:
    """The role and the opponents' names, for a game of several seats."""
    names = [name for pool in lineup.names.values() for name in pool]
    return {"role": lineup.role, "opponents": names} if names else {}


def _with_trained(
    game: Game, agents: Iterable[Agent], preset: str | None, config: Overrides, level: LevelSource
) -> tuple[str | None, Overrides, LevelSource]:
    """The rules that were named, with those of the trained agents for the rest."""
    trained = trained_rules(agents, game)
    if preset is None and trained:
        if any(it[:2] != trained[0][:2] for it in trained):
            raise InputError("These agents were trained under different rules. Name a preset.")
        preset, own = trained[0][:2]
        config = merged(own, read_overrides(game.folder, config)[0]) if own else config
    if level is None and trained:
        if any(it.level != trained[0].level for it in trained):
            raise InputError(
                f"These agents were trained on different levels. Name a level, or {GENERATED!r}."
            )
        level = trained[0].level
    return preset, config, level


def labelled(result: Mapping[str, Any]) -> str:
    """An agent's name for a table or a picture. One that looked at hidden things is marked."""
    return result["agent"] + (" (peeked)" if result.get("peeked") else "")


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
        return for_json(given)
    return None if given is None else str(given)
