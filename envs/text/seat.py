"""One seat of any Playfield env, in words."""

import importlib
from typing import Any, cast

import numpy as np

from ...core.errors import InputError
from ...core.match import Match
from ..table import find_entry
from .reading import number, split_words
from .situation import Action, Command, Situation, Words

_HELP = (
    "Type one command from the list, or its number. Words in capitals stand for your own values. "
    "`rules` states the rules and `look` shows the view again; neither takes a turn."
)


class TextSeat:
    """Tells a seat what it sees, and turns its commands into actions. It never steps the env.

    `reply` answers the last command, if that gave no action. `invalid_commands` counts those that
    could not be read or could not be done.
    """

    def __init__(self, env: Any, seat: str | int | None = None) -> None:
        self._env = getattr(env, "unwrapped", env)
        if not isinstance(getattr(self._env, "match", None), Match):
            raise InputError(f"Text needs a Playfield env of one game, not {env!r:.60}.")
        setup, own = self._match.setup, self._match.engine.seat
        if seat is None and own is None:
            first = setup.plan.seats[0]
            raise InputError(f"This env has several seats, so say which: TextSeat(env, {first!r}).")
        self._seat = own or 0 if seat is None else setup.seat_index(seat)
        self._now: tuple[str, Situation] | None = None
        self._before: tuple[int, int, dict[str, Any]] | None = None  # seed, steps and view
        self.reply = ""
        self.invalid_commands = 0

    @property
    def rules(self) -> str:
        """A short statement of the rules, fit for a system prompt."""
        return f"{self._words.rules(self._match.setup.config, self._seat)}\n\n{_HELP}"

    @property
    def commands(self) -> tuple[str, ...]:
        """Commands that are legal now, ready to send. A family of them gives one example."""
        return tuple(command.typed for command in self._listed())

    def observe(self) -> str:
        """The reply to a command that did nothing, then the view and the legal commands."""
        parts = self.reply, self._words.narrate(self._situation), self._menu()
        return "\n\n".join(part for part in parts if part)

    def read(self, command: str) -> list[Any]:
        """The actions for a command, one a step. With none, the next `observe` says why."""
        self._match.engine.require_started()
        self.reply = ""
        try:
            actions = self._interpret(split_words(command))
        except InputError as error:
            self.reply = str(error)
            self.invalid_commands += 1
            return []
        if actions:
            self._before = self._match.seed, self._match.steps, self._situation.view
        return [
            np.array(action) if np.ndim(action) else int(cast(int, action)) for action in actions
        ]

    def allows(self, action: Action) -> bool:
        """Whether `action` is legal now. A command of several steps should stop if one is not."""
        match = self._match
        mask = match.engine.observe_seats(self._seat, 1)[1][0, 0]
        starts = np.cumsum((0, *match.setup.plan.choices[:-1]))
        return match.playing[self._seat] and bool(mask[starts + action].all())

    @property
    def _match(self) -> Match:
        return self._env.match

    @property
    def _words(self) -> Words:
        package = find_entry(self._match.setup.game.name).rules_package
        return cast(Words, importlib.import_module(f"{package}.words"))

    @property
    def _situation(self) -> Situation:
        match = self._match
        if self._now is None or self._now[0] != match.state_hash():
            seed, steps, before = self._before or (None, 0, None)
            same_game = seed == match.seed and steps < match.steps
            self._now = (
                match.state_hash(),
                Situation(match, self._seat, before if same_game else None),
            )
        return self._now[1]

    def _listed(self) -> list[Command]:
        """Whole commands first, since they are numbered, and then families."""
        if not self._match.playing[self._seat]:
            return []
        return sorted(self._words.commands(self._situation), key=lambda c: c.example is not None)

    def _menu(self) -> str:
        lines = []
        for place, (usage, meaning, example) in enumerate(self._listed(), 1):
            line = f"{f'{place}.' if example is None else '':>4} {usage}"
            line += f" - {meaning}" if meaning else ""
            lines.append(line + (f". For example: {example}" if example else ""))
        return "\n".join(["Commands:", *lines]) if lines else ""

    def _interpret(self, words: list[str]) -> list[Action]:
        if words in (["help"], ["rules"], ["look"]):
            self.reply = {"help": _HELP, "rules": self.rules, "look": ""}[words[0]]
            return []
        if not self._match.playing[self._seat]:
            raise InputError("The game is over.")
        if not words:
            raise InputError("Type one of the commands below, or `help`.")
        if words[0].isdecimal():
            words = self._by_number(words)
        actions = list(self._words.parse(words, self._situation))
        if not self.allows(actions[0]):
            raise InputError("That cannot be done now.")
        return actions

    def _by_number(self, words: list[str]) -> list[str]:
        """Reads `2`, and also `2. go north`, as it stands in the list."""
        numbered = [command.usage for command in self._listed() if command.example is None]
        if len(words) > 1 and not words[1].isdecimal():
            return words[1:]
        if len(words) > 1 or not numbered:
            raise InputError("Start with the name of a command.")
        return split_words(numbered[number("A choice", words[0], 1, len(numbered)) - 1])

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_now": None}
