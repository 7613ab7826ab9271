"""Waiting in the tower defences: for a time, or until something happens."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, islice, pairwise, takewhile
from typing import Any, NamedTuple

from ...core.errors import InputError
from ..defense.orders import CANCEL, WAIT
from ..defense.units import TICKS_PER_SECOND
from .reading import is_number, number
from .situation import Command, Situation

MOST_WAITS = 60
UNTIL_EVENT = "wait until event"

_NEAR = 3  # cells from a base
_FILLERS = frozenset({"for", "until", "till", "a", "an", "the", "next", "i", "have", "is", "times"})
_SECONDS = frozenset({"s", "second", "seconds"})
_ANY_EVENT = ([], ["event"], ["something", "happens"], ["wave"])


class Waiting(NamedTuple):
    """One game's commands for waiting."""

    enemies: str  # their key in the view
    savings: tuple[str, ...]  # the amounts in the view that one can wait for
    is_event: Callable[[Any, Any], bool] = lambda before, after: False  # the game's own events
    events: str = ""  # those in words, each followed by a comma

    def commands(self, now: Situation) -> list[Command]:
        """An order is half made only if something other than a typed command began it."""
        if now.mask[CANCEL]:
            return [Command("cancel", "drop the order that is half made")]
        if now.compact:
            return [Command("wait"), Command(UNTIL_EVENT), Command("wait N", example="wait 5")]
        return [
            Command("wait", f"let {step_length(now.config)} pass"),
            Command("wait N", f"do that up to {MOST_WAITS} times", "wait 5"),
        ]

    def explanation(self) -> str:
        saving = " or ".join(f"`wait until {name} 50`" for name in self.savings)
        return (
            f"`wait N` waits up to {MOST_WAITS} times. `{UNTIL_EVENT}` waits until a wave begins, "
            f"an enemy comes within {_NEAR} cells of a base, {self.events}or a life is lost. "
            f"{saving} also stops once you have that much. To save a turn, end any order with "
            f"`then` and a wait, as in `... then {UNTIL_EVENT}`."
        )

    def parse(
        self, words: list[str], now: Situation, parse_order: Callable[[list[str]], list[int]]
    ) -> list[int]:
        """The clicks for any command. `parse_order` reads those that are not waits."""
        if words[0] == "cancel" and {"the", "it", "that", "order"}.issuperset(words[1:]):
            if not now.mask[CANCEL]:
                raise InputError("There is no order to cancel.")
            return [CANCEL]
        if now.mask[CANCEL]:
            raise InputError("An order is half made. `cancel` it first.")
        if words[0] in ("wait", "w"):
            return self._waits(words[1:], now, [])
        then = words.index("then") if now.compact and "then" in words else 0
        if then and words[then + 1 : then + 2] == ["wait"]:
            clicks = parse_order(words[:then])
            return clicks + self._waits(words[then + 2 :], now, clicks)
        return parse_order(words)

    def lost_turn(self, now: Situation) -> list[int]:
        return [CANCEL] if now.mask[CANCEL] else self._until(now, [])

    def say(
        self, now: Situation, actions: Sequence[Any], say_order: Callable[[list[int]], str]
    ) -> tuple[str, int]:
        """As `say` in `Words`. `say_order` words the clicks of one whole order."""
        clicks = [] if actions[0] == WAIT else [actions[0]]
        while clicks and now.mask_after(*clicks)[CANCEL]:
            clicks.append(actions[len(clicks)])
            if not now.mask_after(*clicks[:-1])[clicks[-1]] or clicks[-1] == CANCEL:
                return "wait", len(clicks)  # an order that is dropped takes the same time
        if clicks and not now.mask[clicks[0]]:
            return "wait", 1
        waits = len([*takewhile(lambda it: it == WAIT, actions[len(clicks) :][:MOST_WAITS])])
        if clicks and not (waits and now.compact):
            return say_order(clicks), len(clicks)
        wait = "wait" if waits == 1 else f"wait {waits}"
        if now.compact and waits > 1 and len(self._until(now, clicks)) == waits:
            wait = UNTIL_EVENT
        return (f"{say_order(clicks)} then {wait}" if clicks else wait), len(clicks) + waits

    def _waits(self, words: list[str], now: Situation, clicks: list[int]) -> list[int]:
        """The waits that follow `clicks`, for the words after `wait`."""
        rest = [word for word in words if word not in _FILLERS and word not in _SECONDS]
        amounts = [word for word in rest if is_number(word)]
        names = [word for word in rest if not is_number(word)]
        until = not {"until", "till"}.isdisjoint(words)
        if not amounts and names in _ANY_EVENT:
            return self._until(now, clicks) if names or until else [WAIT]
        if len(amounts) == len(names) == 1 and names[0] in self.savings:
            goal = number("An amount", amounts[0], 1, 1_000_000)
            return self._until(now, clicks, lambda view: view[names[0]] >= goal)
        if len(amounts) != 1 or names or until:
            raise InputError(
                f"Say it like this: wait 5, {UNTIL_EVENT}, or wait until {self.savings[0]} 50."
            )
        count = number("A wait", amounts[0], 1, MOST_WAITS)
        if not _SECONDS.isdisjoint(words):
            count = math.ceil(count * TICKS_PER_SECOND / now.config.ticks_per_step)
        return [WAIT] * count

    def _until(
        self, now: Situation, clicks: list[int], is_met: Callable[[Any], bool] = lambda view: False
    ) -> list[int]:
        """The waits up to the first event. One during the order itself leaves none."""
        views = islice(now.views_after(clicks, WAIT), MOST_WAITS + 1)
        waits = 0
        for waits, (before, after) in enumerate(pairwise(chain([now.view], views))):
            if (waits or clicks) and (is_met(after) or self._happened(before, after)):
                break
        return [WAIT] * waits

    def _happened(self, before: Any, after: Any) -> bool:
        return (
            after["lives"] < before["lives"]
            or after["waves"]["begun"] > before["waves"]["begun"]
            or (self._is_threatened(after) and not self._is_threatened(before))
            or self.is_event(before, after)
        )

    def _is_threatened(self, view: Any) -> bool:
        bases = {tuple(route[-1]) for route in view["routes"]}
        places = [(int(enemy["x"]), int(enemy["y"])) for enemy in view[self.enemies]]
        return any(math.dist(place, base) <= _NEAR for place in places for base in bases)


def step_length(config: Any) -> str:
    return f"{config.ticks_per_step / TICKS_PER_SECOND:g} s"
