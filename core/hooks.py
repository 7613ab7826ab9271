"""The signature of each function that a game gives the core.

`state` and `rules` are the game's own two records. Arguments are passed by position, so a game
may name them as it likes. Only `Start`, `Step` and `Redraw` may write to the state.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from .compile.records import Array

if TYPE_CHECKING:
    from pydantic import BaseModel

    from .engine.prefetching import PrefetchQueue
    from .game import Plan
    from .setup import Setup
    from .streams import Stream


# These run as plain Python.


class ParseLevel(Protocol):
    def __call__(self, data: dict[str, Any], source: Any, config: Any, /) -> "BaseModel":
        """A level from plain data, or an InputError that names `source` and the place.

        The level's `model_dump(mode="json", by_alias=True)` must parse to the same level.
        """
        ...


class Prepare(Protocol):
    def __call__(self, config: Any, level: Any, split: int, /) -> "Plan":
        """`level` is None for generated levels. `split` is an index in `SPLITS`."""
        ...


class Describe(Protocol):
    def __call__(self, state: Any, setup: "Setup", seat: int | None, /) -> Mapping[str, Any]:
        """The game as a dict of plain JSON data: what `seat` may see, or everything for None."""
        ...


class CheckState(Protocol):
    def __call__(self, state: Any, setup: "Setup", /) -> None:
        """Raises ValueError for a state from a file that the rules could not run safely.

        The bounds that the state's fields declare are checked first. This checks the rest.
        """
        ...


class Hold(Protocol):
    def __call__(self, state: Any, seat: int, heads: Any, /) -> Any:
        """What an action's heads become when it lasts for one more tick.

        Without this hook, the action is repeated.
        """
        ...


class Migration(Protocol):
    def __call__(self, state: dict[str, Any], setup: "Setup", /) -> None:
        """Edits a saved state, as plain data, so that it fits the record after one change of its
        fields: for example `state["shield"] = 0`."""
        ...


class OwnScore(Protocol):
    def __call__(self, setup: "Setup", seat: int, report: dict[str, float], /) -> float:
        """What one seat achieved itself, from 0 to 1. The score in `report` is its side's."""
        ...


class IsIdle(Protocol):
    def __call__(self, state: Any, seat: int, /) -> bool:
        """Whether a seat's actions do nothing any more, though it plays on for its side's score.

        It is a rule. The app and the lobby do not wait for such a seat, and the trainer does not
        learn from it.
        """
        ...


class Figures(Protocol):
    def __call__(self, setup: "Setup", seed: int, report: dict[str, float], /) -> dict[str, float]:
        """More figures about an episode, from a seat's score and milestones. They may be slow.

        `playfield eval` averages each over the episodes that have it.
        """
        ...


# Each of these is a `@rule`.


class Start(Protocol):
    def __call__(self, state: Any, rules: Any, seed: int, /) -> None:
        """Sets up a new game in a blank state."""
        ...


class Step(Protocol):
    def __call__(
        self,
        state: Any,
        rules: Any,
        actions: Array[int],
        ticks: int,
        rewards: Array[float],
        illegal: Array[bool],
        /,
    ) -> None:
        """`actions` has the heads of each seat in turn, all within `Plan.choices`.

        `rewards` and `illegal` have an item for each seat, and arrive as zeros.
        """
        ...


class PrefetchingStep(Protocol):
    def __call__(
        self,
        state: Any,
        rules: Any,
        actions: Array[int],
        ticks: int,
        rewards: Array[float],
        illegal: Array[bool],
        queue: "PrefetchQueue",
        /,
    ) -> None:
        """As `Step`, and it calls `prefetch_some(queue)` now and then, such as before each tick."""
        ...


class SeatStatus(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, /) -> int:
        """A `Status`."""
        ...


class Observe(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, out: Array[float], /) -> None:
        """Writes every item of `out`, within [-1, 1]. `out` arrives with old values in it.

        Under `dtype="int8"`, `out` rounds what it is given. So keep any sums in a `local` record.
        """
        ...


class Paint(Protocol):
    def __call__(
        self, state: Any, rules: Any, seat: int, hints: bool, tiles: Array[int], out: Array[int], /
    ) -> None:
        """Writes every byte of `out`, which is height x width x 3. Both arrays are `Array[u8]`."""
        ...


class Mask(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, out: Array[int], /) -> None:
        """Writes 0 or 1 to every item, with the heads end to end. Each head has a legal value."""
        ...


class Report(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, out: Array[float], /) -> None:
        """Writes the score, then each milestone."""
        ...


class Bot(Protocol):
    def __call__(
        self, state: Any, rules: Any, seat: int, style: int, stream: "Stream", out: Array[int], /
    ) -> None:
        """Writes the heads of the scripted action. `style` is an index in `Game.styles`."""
        ...


class Redraw(Protocol):
    def __call__(self, state: Any, rules: Any, seat: int, seed: int, /) -> None:
        """Draws anew, from `seed`, all that `seat` cannot know.

        The state's streams have already been reseeded.
        """
        ...


class Overview(Protocol):
    def __call__(self, state: Any, rules: Any, out: Array[float], /) -> None:
        """Writes the whole game, as `state()` gives it: every item of `out`, within [-1, 1]."""
        ...


class Wanted(Protocol):
    def __call__(self, state: Any, queue: "PrefetchQueue", observed: bool, /) -> None:
        """Calls `enqueue` on the parts of the state that a step is likely to use.

        It may read the first 256 bytes, which are loaded already. `observed` says whether the
        game's `observe` follows the step.
        """
        ...


class Mover(Protocol):
    def __call__(self, state: Any, rules: Any, /) -> int:
        """The seat whose turn it is."""
        ...
