"""`TextEnv`: any Playfield game as a Gymnasium env of strings."""

import string
from typing import Any

import gymnasium

from ...core.errors import InputError
from .reading import MAX_COMMAND_LENGTH
from .seat import TextSeat

Info = dict[str, Any]

_LONGEST_VIEW = 1 << 16


class _AnyText(gymnasium.spaces.Text):
    """Samples plain ASCII, but holds any string: names may be in any script."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length


class TextEnv(gymnasium.Wrapper[str, str, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """An observation is the view in words with the legal commands. An action is a typed command.

    One command may take several steps of the wrapped env, and gets the sum of their rewards. One
    that cannot be read or done takes none: the observation opens with a reply, and it is counted.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        if hasattr(env, "possible_agents"):
            raise InputError("For a seat of a PettingZoo env, use playfield.TextSeat(env, seat).")
        self._text = TextSeat(env)
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        super().__init__(env)
        self.observation_space = _AnyText(_LONGEST_VIEW)
        self.action_space = _AnyText(MAX_COMMAND_LENGTH)

    @property
    def rules(self) -> str:
        """A short statement of the rules, fit for a system prompt."""
        return self._text.rules

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        _, info = self.env.reset(seed=seed, options=options)
        self._text = TextSeat(self.env)
        return self._text.observe(), self._info(info, invalid=False)

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        text, earned = self._text, 0.0
        invalid_before = text.invalid_commands
        actions = text.read(action)
        terminated, truncated, info = self._standing()
        for move in actions:
            if terminated or truncated or not text.allows(move):
                break
            _, reward, terminated, truncated, info = self.env.step(move)
            earned += float(reward)
        info = self._info(info, invalid=text.invalid_commands > invalid_before)
        return text.observe(), earned, terminated, truncated, info

    def _standing(self) -> tuple[bool, bool, Info]:
        """The flags and results to repeat when a command takes no step."""
        env: Any = self.unwrapped
        if env.match.playing[env.seat]:
            return False, False, {}
        truncated = env.match.was_truncated(env.seat)
        return not truncated, truncated, env.match.report(env.seat)

    def _info(self, info: Info, invalid: bool) -> Info:
        kept = {key: info[key] for key in info if key not in ("action_mask", "illegal_action")}
        return kept | {
            "commands": self._text.commands,
            "reply": self._text.reply,
            "invalid_command": invalid,
            "invalid_commands": self._text.invalid_commands,
        }
