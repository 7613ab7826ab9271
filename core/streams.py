"""Random streams that live in the state: SplitMix64, eight bytes each."""

from typing import Annotated, Any

from numba import int64, uint64
from numba.extending import overload

from .compile.compiler import rule
from .compile.records import Array, Record, i64
from .files.state_checks import Within

CERTAIN = 10_000  # chances are whole numbers out of this

_GAMMA = 0x9E3779B97F4A7C15
_FIRST_ODD = 0xBF58476D1CE4E5B9
_SECOND_ODD = 0x94D049BB133111EB
_WORD = (1 << 64) - 1


class Stream(Record):
    key: i64  # the draws are mix(key, 0), mix(key, 1), ...
    drawn: Annotated[i64, Within(0, 1 << 62)]


def signed(value: int) -> int:
    """The low 64 bits of `value`, as a record holds them."""
    return ((value + (1 << 63)) & _WORD) - (1 << 63)


def mix(key: int, index: int) -> int:
    """A 64-bit hash of two numbers. Chain it to hash more, or to derive a seed."""
    bits = (key + (index + 1) * _GAMMA) & _WORD
    bits = (bits ^ bits >> 30) * _FIRST_ODD & _WORD
    bits = (bits ^ bits >> 27) * _SECOND_ODD & _WORD
    return signed(bits ^ bits >> 31)


@overload(mix, jit_options={"_nrt": False}, strict=False)  # pyright: ignore[reportArgumentType]
def _compiled_mix(key: Any, index: Any) -> Any:
    def wrapping(key: Any, index: Any) -> Any:
        bits = uint64(key) + uint64(index + 1) * uint64(_GAMMA)
        bits = (bits ^ bits >> uint64(30)) * uint64(_FIRST_ODD)
        bits = (bits ^ bits >> uint64(27)) * uint64(_SECOND_ODD)
        return int64(bits ^ bits >> uint64(31))

    return wrapping


@rule
def seed_stream(stream: Stream, seed: int, purpose: int) -> None:
    """Starts `stream`. Streams of one seed and different purposes are unrelated."""
    stream.key = mix(mix(seed, 0), purpose)
    stream.drawn = 0


@rule
def below(stream: Stream, bound: int) -> int:
    """A number from 0 to `bound` - 1, for a bound of up to 2**31."""
    bits = mix(stream.key, stream.drawn) & 0xFFFFFFFF
    stream.drawn += 1
    return bits * bound >> 32


@rule
def between(stream: Stream, low: int, high: int) -> int:
    """A number from `low` to `high`, both included."""
    return low + below(stream, high - low + 1)


@rule
def happens(stream: Stream, chance: int) -> bool:
    """True `chance` times out of `CERTAIN`."""
    return below(stream, CERTAIN) < chance


@rule
def shuffle(stream: Stream, items: Array[int]) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = below(stream, last + 1)
        items[last], items[other] = items[other], items[last]


@rule
def weighted(stream: Stream, weights: Array[int]) -> int:
    """An index, drawn in proportion to its weight. With no weight at all it is 0."""
    total = 0
    for weight in weights:
        total += weight
    left = below(stream, total)
    for index in range(len(weights)):
        left -= weights[index]
        if left < 0:
            return index
    return 0
