"""The space of any text, and how it crosses the shared memory of Gymnasium's async vector env."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.vector import utils

from ...core.errors import InputError

_BYTES_A_CHARACTER = 4  # at most, in UTF-8
_END = b"\xff"  # UTF-8 never has this byte


class AnyText(gymnasium.spaces.Text):
    """Samples plain ASCII, but holds any string: names may be in any script, and replies long."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


@utils.create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    return tuple(ctx.RawArray("c", _BYTES_A_CHARACTER * space.max_length) for _ in range(n))


@utils.write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: Any) -> None:
    data = value.encode(errors="surrogatepass") + _END
    if len(data) > len(shared_memory[index]):
        raise InputError("This view is too long for shared memory. Give shared_memory=False.")
    shared_memory[index].raw = data


@utils.read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: Any, n: int = 1) -> Any:
    return _SharedTexts(shared_memory)


class _SharedTexts(Sequence[str]):
    """Gymnasium reads the memory only once, and copies the result after each step.

    So this follows the memory as an array would, and its copy is a tuple of strings.
    """

    def __init__(self, shared_memory: Any) -> None:
        self._memory = shared_memory

    def __len__(self) -> int:
        return len(self._memory)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        data = self._memory[index].raw
        return data[: max(0, data.find(_END))].decode(errors="surrogatepass")

    def __deepcopy__(self, memo: Any) -> tuple[str, ...]:
        return tuple(self)
