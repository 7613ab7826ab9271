"""The Ray actor through which a driver and its workers talk. It imports no torch, to start soon."""

from asyncio import Condition
from typing import Any

import numpy as np

Tensors = dict[str, np.ndarray]


class Mailbox:
    """It lives on the driver's node. An order stays until it is answered, so none is lost."""

    def __init__(self, tensors: Tensors) -> None:
        self._tensors, self._changed = tensors, Condition()
        self._orders: list[float | None] = []  # the share of the budget left, or None to stop
        self._answers: list[Any] = []
        self._is_ready = False

    async def checkpoint(self) -> Tensors:
        return self._tensors

    async def ready(self) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self._is_ready or self._answers)

    async def ask(self, remaining: float | None) -> tuple[Any, Tensors]:
        async with self._changed:
            self._orders = [remaining]
            self._changed.notify_all()
            await self._changed.wait_for(lambda: self._answers)
            return self._answers.pop(), self._tensors

    async def answer(self, answer: Any, tensors: Tensors | None) -> float | None:
        """Takes a report, an error or None for no answer. Returns the next order."""
        async with self._changed:
            if answer is not None:
                self._orders, self._answers = [], [answer]
            self._tensors, self._is_ready = tensors or self._tensors, True
            self._changed.notify_all()
            await self._changed.wait_for(lambda: self._orders)
            return self._orders[0]
