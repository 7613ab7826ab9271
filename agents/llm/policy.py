"""A policy that holds a conversation for each seat, and asks a model when one needs a command."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...envs.seating.policy import Policy, Request
from .conversation import Conversation, Prompt, Reply
from .pictures import Camera

Ask = Callable[[Sequence[Prompt]], Sequence[Reply]]  # a reply for each prompt


class TextPolicy(Policy):
    """Plays in words. The seats that need a command at one step are asked together.

    A result has only the counts of the agent's seats. So an opponent is given one of those as
    `opponent_of`, and counts there, as `opponent_calls` and so on.
    """

    def __init__(
        self, ask: Ask, camera: Camera | None = None, opponent_of: int | None = None
    ) -> None:
        self.ask, self.camera, self._opponent_of = ask, camera, opponent_of
        self._conversations: dict[int, Conversation] = {}  # by id

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        raise InputError(
            "A language model reads the game in words, so it cannot act on observations alone. "
            "Give it to playfield.evaluate, playfield.make_agent or opponents=."
        )

    def act_on(self, request: Request) -> Any:
        conversations = [self._conversation(request, row) for row in range(len(request.ids))]
        actions = [conversation.next_action() for conversation in conversations]
        while rows := [row for row, action in enumerate(actions) if action is None]:
            replies = self.ask([self._prompt(conversations[row]) for row in rows])
            for row, reply in zip(rows, replies, strict=True):
                conversations[row].take(reply)
                actions[row] = conversations[row].next_action()
        prefix = ""
        if self._opponent_of is not None:
            prefix = "opponent_"
            request = replace(request, seats=np.full_like(request.seats, self._opponent_of))
        for row, conversation in enumerate(conversations):
            for name, amount in conversation.usage.items():
                request.count(row, prefix + name, amount)
            conversation.usage.clear()
        return np.array(actions)

    def end(self, ids: np.ndarray) -> None:
        for seat_id in ids.tolist():
            if conversation := self._conversations.pop(seat_id, None):
                self.on_end(conversation)

    def on_end(self, conversation: Conversation) -> None:
        """Called with each conversation as its seat ends."""

    def _conversation(self, request: Request, row: int) -> Conversation:
        seat_id, match = int(request.ids[row]), request.match(row)
        if request.starts[row] or seat_id not in self._conversations:
            self._conversations[seat_id] = Conversation(match)
        self._conversations[seat_id].match = match
        return self._conversations[seat_id]

    def _prompt(self, conversation: Conversation) -> Prompt:
        picture = self.camera.png(conversation.match) if self.camera else None
        return Prompt.of(conversation.messages(), picture)
