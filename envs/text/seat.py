"""One seat of any Playfield env, in words."""

import importlib
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, cast

import numpy as np

from ...core.arguments import check_flag, whole_number
from ...core.engine.match import Match
from ...core.errors import InputError
from ...core.registry import find_entry
from ..seating.seating import callers_seat
from .reading import number, split_words
from .replies import Meaning, ReplyReader
from .situation import Action, Command, Compact, Situation, View, Words, mask_of

MAX_REFUSALS = 3  # in a row, and the turn is lost

_HELP = (
    "Type one command from the list, or its number. Words in capitals stand for your own values. "
    "`rules` states the rules and `look` shows the view again; neither takes a turn."
)


class TextSeat:
    """Tells a seat what it sees, and turns its replies into actions. It never steps the env.

    Args:
        env: a Playfield env of one game. If it was made with `hints=False`, so is the text.
        seat: a name or an index. A one-seat env has only its own, which is the default.
        compact: gives views of half the tokens, and a `briefing` with what they leave out.
        max_refusals: so many replies in a row that give no action lose the turn. With None,
            they cost nothing.

    Attributes:
        reply: the answer to the last reply, if that gave no action or lost the turn.
        invalid_commands: how many replies could not be read or could not be done.
        lost_turns: how many turns were lost.
    """

    def __init__(
        self,
        env: Any,
        seat: str | int | None = None,
        *,
        compact: bool = False,
        max_refusals: int | None = MAX_REFUSALS,
    ) -> None:
        self._env = getattr(env, "unwrapped", env)
        if not isinstance(getattr(self._env, "match", None), Match):
            raise InputError(f"Text needs a Playfield env of one game, not {env!r:.60}.")
        if seat is None and self._match.engine.seat is None:
            first = self._match.setup.plan.seats[0]
            raise InputError(f"This env has several seats, so say which: TextSeat(env, {first!r}).")
        self._seat = callers_seat(self._match.engine, seat)
        self._wants_compact = check_flag("compact", compact)
        self._max_refusals = (
            None if max_refusals is None else whole_number("max_refusals", max_refusals, 1, 10**6)
        )
        self._now: Situation | None = None
        self._commands: list[Command] | None = None  # of that situation
        self.start_over()

    def start_over(self) -> None:
        """Forgets the last episode's counts and reply."""
        self._before: tuple[int, int, Any] | None = None  # seed, steps and view
        self._idle_replies = 0  # in a row
        self.reply = ""
        self.invalid_commands = self.lost_turns = 0

    @property
    def rules(self) -> str:
        """A short statement of the rules, fit for a system prompt."""
        state = self._words.rules
        if not self._match.engine.kind.hints:
            state = getattr(self._words, "rules_without_hints", state)
        return f"{state(self._match.setup.config, self._seat)}\n\n{_HELP}"

    @property
    def briefing(self) -> str:
        """What compact views leave out since it stays the same all episode, such as the map."""
        return self._compact.briefing(self._situation) if self._compact else ""

    @property
    def commands(self) -> tuple[str, ...]:
        """Commands that are legal now, ready to send. A family of them gives one example."""
        return tuple(command.typed for command in self._listed())

    def observe(self) -> str:
        """The answer to a reply that did nothing, then the view and the legal commands."""
        view = self._view.narrate(self._situation)
        menu = (_short_menu if self._compact else _menu)(self._listed())
        gap = "\n" if self._compact else "\n\n"
        return gap.join(part for part in (self.reply, view, menu) if part)

    def read(self, command: str) -> list[Any]:
        """The actions for a command, or for a whole reply that holds one.

        There is one action for each step: an int, or an array of heads. If there is none, the
        next `observe` says why.
        """
        self._match.engine.require_started()
        self.reply, playing = "", self._match.playing[self._seat]
        try:
            listed = self._listed()
            if isinstance(command, str) and any(command == it.typed for it in listed):
                meaning = self._interpret(listed, split_words(command))
            else:
                meaning = ReplyReader(partial(self._interpret, listed), listed).read(command)
        except InputError as error:
            self.reply = str(error) if playing else "The game is over."
            self.invalid_commands += 1
        else:
            if not isinstance(meaning, str):
                return self._taken(meaning)
            self.reply = self._answer(meaning)
        self._idle_replies += 1
        if not playing or self._idle_replies != self._max_refusals:
            return []
        self.reply = f"{self.reply} You lost that turn.".lstrip()
        return self.lose_turn()

    def lose_turn(self) -> list[Any]:
        """The actions of a seat that gives no command: it waits, or else moves at random."""
        self.lost_turns += 1
        if idle := getattr(self._words, "lost_turn", None):
            return self._taken(idle(self._situation))
        heads = self._match.suggest("random", self._seat).tolist()
        return self._taken([heads if heads[1:] else heads[0]])

    def say(self, actions: Sequence[Action]) -> tuple[str, int]:
        """A command for the first of `actions`, and how many of them it stands for."""
        if say := getattr(self._words, "say", None):
            return say(self._situation, actions)
        listed, coming, fitting = self._listed(), np.array(actions).tolist(), []
        for command in self.commands:
            meaning = self._interpret(listed, split_words(command))
            if meaning == coming[: len(meaning)]:
                fitting.append((command, len(meaning)))
        if not fitting:
            title = self._match.setup.game.title
            raise InputError(f"No listed command of {title} gives the action {coming[0]}.")
        return max(fitting, key=lambda found: found[1])

    def allows(self, action: Action) -> bool:
        """Whether `action` is legal now. A command of several steps should stop if one is not."""
        match, now = self._match, self._now
        mask = now.mask if now and now.is_of(match) else mask_of(match, self._seat)
        starts = accumulate(match.setup.plan.choices, initial=0)
        places = zip(
            starts, [action] if isinstance(action, int) else np.ravel(action), strict=False
        )
        return match.playing[self._seat] and all(mask[start + head] for start, head in places)

    @property
    def _match(self) -> Match:
        return self._env.match

    @cached_property
    def _words(self) -> Words:
        package = find_entry(self._match.setup.game).rules_package
        return cast(Words, importlib.import_module(f"{package}.words"))

    @cached_property
    def _compact(self) -> Compact | None:
        entry = find_entry(self._match.setup.game)
        module = self._words if hasattr(self._words, "briefing") else entry.rules_module("compact")
        return cast(Compact, module) if self._wants_compact else None

    @property
    def _view(self) -> View:
        return self._compact or self._words

    @property
    def _situation(self) -> Situation:
        match = self._match
        if self._now is None or not self._now.is_of(match):
            seed, steps, before = self._before or (None, 0, None)
            before = before if seed == match.seed and steps < match.steps else None
            now = Situation(match, self._seat, before, self._compact is not None, self._now)
            if not now.hints and (strip := getattr(self._words, "view_without_hints", None)):
                now.view = strip(now.view)
            self._now, self._commands = now, None
        return self._now

    def _listed(self) -> list[Command]:
        """Whole commands first, since they are numbered, and then families."""
        if not self._match.playing[self._seat]:
            return []
        now = self._situation
        if self._commands is None:
            listed = self._view.commands(now)
            if self._compact is self._words:  # its briefing has the meanings
                listed = [Command(it.usage, "", it.example) for it in listed]
            self._commands = sorted(listed, key=lambda it: it.example is not None)
        return self._commands

    def _taken(self, actions: Sequence[Action]) -> list[Any]:
        self._before = self._match.seed, self._match.steps, self._situation.view
        self._idle_replies = 0
        return [int(it) if isinstance(it, int | np.integer) else np.array(it) for it in actions]

    def _answer(self, question: str) -> str:
        if question == "help":
            return "\n\n".join(filter(None, (_HELP, _menu(self._listed()))))
        return {"rules": self.rules, "map": self.briefing, "look": ""}[question]

    def _interpret(self, listed: list[Command], words: list[str]) -> Meaning:
        if words in (["help"], ["rules"], ["look"]) or (words == ["map"] and self._compact):
            return words[0]
        if not self._match.playing[self._seat]:
            raise InputError("The game is over.")
        if words[0].isdecimal():
            return self._by_number([it.usage for it in listed if it.example is None], words)
        return self._parse(words)

    def _parse(self, words: list[str]) -> list[Action]:
        actions = self._words.parse(words, self._situation)
        if not self.allows(actions[0]):
            raise InputError("That cannot be done now.")
        return np.array(actions).tolist()

    def _by_number(self, numbered: list[str], words: list[str]) -> list[Action]:
        """Reads `2`, and also `2. go north`, as it stands in the list."""
        place, *rest = words
        if not rest and numbered:
            place = number("A choice", place, 1, len(numbered))
            return self._parse(split_words(numbered[place - 1]))
        if not rest or rest[0].isdecimal():
            raise InputError("Start with the name of a command.")
        actions = self._parse(rest)
        places = [n for n, it in enumerate(numbered, 1) if self._parse(split_words(it)) == actions]
        if places and int(place) not in places and 1 <= int(place) <= len(numbered):
            raise InputError(
                f"Command {place} is `{numbered[int(place) - 1]}`, not `{' '.join(rest)}`. "
                "Give the number or the words."
            )
        return actions

    def __getstate__(self) -> dict[str, Any]:
        """Modules cannot be pickled, and a copy finds them again."""
        kept = {key: it for key, it in vars(self).items() if key not in ("_words", "_compact")}
        return kept | {"_now": None}


def _menu(listed: list[Command]) -> str:
    lines = []
    for place, (usage, meaning, example) in enumerate(listed, 1):
        line = f"{f'{place}.' if example is None else '':>4} {usage}"
        line += f" - {meaning}" if meaning else ""
        lines.append(line + (f". For example: {example}" if example else ""))
    return "\n".join(["Commands:", *lines]) if lines else ""


def _short_menu(listed: list[Command]) -> str:
    parts = [
        f"{place} " * (example is None) + usage + f" ({meaning})" * bool(meaning)
        for place, (usage, meaning, example) in enumerate(listed, 1)
    ]
    return f"Commands: {'; '.join(parts)}" if parts else ""
