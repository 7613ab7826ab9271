"""The protocol by which a language model plays one seat through one episode. It calls no model."""

from collections import Counter, deque
from typing import Any, NamedTuple, Self

from ...core.engine.match import Match
from ...envs.text.markup import without_reasoning
from ...envs.text.seat import MAX_REFUSALS, TextSeat

# Scores are comparable only under one version. Raise it with any change to these numbers, to
# MAX_REFUSALS, or to the words of a prompt.
PROTOCOL_VERSION = 1
MAX_LOST_TURNS = 5  # in a row, and the seat is not asked again
HISTORY_TURNS = 16
# By whether there are hints: without them, the history is all the memory that a model has.
# Characters and not tokens, so that every model is shown the same.
HISTORY_CHARACTERS = {True: 1500, False: 6000}
KEPT_CHARACTERS = 500  # of the end of each earlier reply

REPLY_FORMAT = (
    "You may think first. End each reply with one command on its own line, after `Action:`. "
    f"{MAX_REFUSALS} replies in a row with no legal command lose the turn."
)
_REMINDER = "Reply with `Action:` and one command."

Message = dict[str, str]  # `role` and `content`


class Prompt(str):
    """What a model is to answer. As a string, it is the whole conversation in one text.

    Attributes:
        messages: the same as a chat: dicts of `role` and `content`, with the system's first and
            the present view last.
        picture: the seat's frame as the bytes of a PNG file, if pictures were asked for.
    """

    messages: list[Message]
    picture: bytes | None

    @classmethod
    def of(cls, messages: list[Message], picture: bytes | None = None) -> Self:
        parts = (
            f"Your reply: {it['content']}" if it["role"] == "assistant" else it["content"]
            for it in messages
        )
        prompt = cls("\n\n".join(parts))
        prompt.messages, prompt.picture = messages, picture
        return prompt


class Reply(NamedTuple):
    """A model's answer, with its cost if that is known."""

    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None


class Conversation:
    """One seat of one episode. Before each step, set `match` to the game as it is then.

    While `next_action` gives None, show the model `messages()` and give its reply to `take`.

    Attributes:
        usage: counts of `calls`, `refusals`, `lost_turns`, `input_tokens` and `output_tokens`.
            The caller may clear it.
        transcript: every message so far, with each reply in full.
    """

    def __init__(self, match: Match) -> None:
        self.match = match  # its engine has the seat, and says whether there are hints
        self.seat = TextSeat(self, compact=True)
        parts = self.seat.rules, self.seat.briefing, REPLY_FORMAT
        self._system = _message("system", "\n\n".join(filter(None, parts)))
        self._history: deque[list[Message]] = deque(maxlen=HISTORY_TURNS)  # a view and a reply each
        self._turn: list[Message] = []  # this turn's view, then each refused reply and its answer
        self._planned: deque[Any] = deque()
        self._is_fresh = False  # whether the first planned action was chosen at this step
        self._lost_in_a_row = 0
        self.usage: Counter[str] = Counter(calls=0, refusals=0, lost_turns=0)
        self.transcript = [self._system]

    @property
    def has_choice(self) -> bool:
        """False for a seat that can only wait, as the dead do. It is not asked."""
        return self.seat.commands != ("wait",)

    def next_action(self) -> Any | None:
        """The action for this step, or None if the model must be asked."""
        if self._planned and not (self._is_fresh or self.seat.allows(self._planned[0])):
            self._planned.clear()
        if not self._planned and not self._turn:
            if self._lost_in_a_row >= MAX_LOST_TURNS:
                self.usage["lost_turns"] += 1
                self._planned.extend(self.seat.lose_turn())
            elif not self.has_choice:
                self._planned.extend(self.seat.read("wait"))
        self._is_fresh = False
        return self._planned.popleft() if self._planned else None

    def messages(self) -> list[Message]:
        """The rules, the latest turns, and the present one."""
        if not self._turn:
            self._tell(self.seat.observe())
        shown, room = [], HISTORY_CHARACTERS[self.match.engine.kind.hints]
        for turn in reversed(self._history):
            room -= sum(len(message["content"]) for message in turn)
            if room < 0:
                break
            shown[:0] = turn
        return [dict(message) for message in (self._system, *shown, *self._turn)]

    def take(self, reply: Reply) -> None:
        """Reads the answer to `messages()`."""
        seat, lost_before = self.seat, self.seat.lost_turns
        actions = seat.read(reply.text)
        is_lost = seat.lost_turns > lost_before
        self.usage.update(calls=1, refusals=int(is_lost or not actions), lost_turns=int(is_lost))
        if reply.input_tokens is not None and reply.output_tokens is not None:
            self.usage.update(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        self.transcript.append(_message("assistant", reply.text))
        # Some providers refuse a message that is empty.
        kept = _message("assistant", without_reasoning(reply.text)[-KEPT_CHARACTERS:] or "...")
        if not actions:
            self._turn.append(kept)
            self._tell(f"{seat.reply or seat.observe()}\n{_REMINDER}")
            return
        if not is_lost:  # a reply that was refused is no example to follow
            self._history.append([self._turn[0], kept])
        self._lost_in_a_row = self._lost_in_a_row + 1 if is_lost else 0
        self._turn, self._planned, self._is_fresh = [], deque(actions), True

    def _tell(self, text: str) -> None:
        self._turn.append(_message("user", text))
        self.transcript.append(self._turn[-1])


def _message(role: str, content: str) -> Message:
    return {"role": role, "content": content}
