"""`TextEnv`: any Playfield game as a Gymnasium env of strings."""

from typing import Any

import gymnasium

from ...core.errors import InputError
from .reading import MAX_COMMAND_LENGTH
from .seat import MAX_REFUSALS, TextSeat
from .spaces import AnyText

Info = dict[str, Any]

_LONGEST_VIEW = 1 << 16


class TextEnv(gymnasium.Wrapper[str, str, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """An observation is the view in words with the legal commands. An action is a typed command,
    or a whole reply that holds one.

    One command may take several steps of the wrapped env, and gets the sum of their rewards. One
    that cannot be read or done takes none: the observation opens with a reply, and it is counted.

    Args:
        env: a one-seat Playfield env. If it was made with `hints=False`, so is the text.
        compact: gives views of half the tokens. The first opens with the `briefing`.
        max_refusals: so many replies in a row that take no step lose the turn, so that every
            episode ends with a score. With None, they cost nothing.

    Keys that it adds to an info:
        commands: Legal commands, ready to send. A family such as `build gem X Y` gives one example.
        reply: The answer to a command that took no step, or an empty string.
        invalid_command, invalid_commands: Whether this one was refused, and how many have been in
            this episode. `help`, `rules` and `look` do not count.
        lost_turns: How many turns have been lost in this episode.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        *,
        compact: bool = False,
        max_refusals: int | None = MAX_REFUSALS,
    ) -> None:
        if hasattr(env, "possible_agents"):
            raise InputError("For a seat of a PettingZoo env, use playfield.TextSeat(env, seat).")
        options: Info = {"compact": compact, "max_refusals": max_refusals}
        self._text = TextSeat(env, **options)
        gymnasium.utils.RecordConstructorArgs.__init__(self, **options)
        super().__init__(env)
        self.observation_space = AnyText(_LONGEST_VIEW)
        self.action_space = AnyText(MAX_COMMAND_LENGTH)

    @property
    def rules(self) -> str:
        """A short statement of the rules, fit for a system prompt."""
        return self._text.rules

    @property
    def briefing(self) -> str:
        """What compact views leave out since it stays the same all episode, such as the map."""
        return self._text.briefing

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        _, info = self.env.reset(seed=seed, options=options)
        self._text.start_over()
        view = "\n\n".join(filter(None, (self.briefing, self._text.observe())))
        return view, self._info(info, invalid=False)

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        invalid_before = self._text.invalid_commands
        actions = self._text.read(action)
        return self._play(actions, invalid=self._text.invalid_commands > invalid_before)

    def lose_turn(self) -> tuple[str, float, bool, bool, Info]:
        """As `step`, for a player who gives no command: the seat waits, or moves at random."""
        return self._play(self._text.lose_turn() if self._text.commands else [], invalid=False)

    def _play(self, actions: list[Any], invalid: bool) -> tuple[str, float, bool, bool, Info]:
        text, earned = self._text, 0.0
        terminated, truncated, info = self._standing()
        for index, move in enumerate(actions):
            # The first was checked when it was read, and for a lost turn it may be a masked one.
            if terminated or truncated or (index and not text.allows(move)):
                break
            _, reward, terminated, truncated, info = self.env.step(move)
            earned += float(reward)
        return text.observe(), earned, terminated, truncated, self._info(info, invalid)

    def _standing(self) -> tuple[bool, bool, Info]:
        """The flags and results to repeat when a command takes no step."""
        env: Any = self.unwrapped
        if env.match.playing[env.seat]:
            return False, False, {}
        truncated = env.match.was_truncated(env.seat)
        return not truncated, truncated, env.seat_report(0, env.seat)

    def _info(self, info: Info, invalid: bool) -> Info:
        kept = {key: info[key] for key in info if key not in ("action_mask", "illegal_action")}
        return kept | {
            "commands": self._text.commands,
            "reply": self._text.reply,
            "invalid_command": invalid,
            "invalid_commands": self._text.invalid_commands,
            "lost_turns": self._text.lost_turns,
        }
