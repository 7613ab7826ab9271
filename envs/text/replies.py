"""Finds the one command in a whole reply, or refuses the reply and says why.

A wrong move costs more than a refusal, so every doubt ends in a refusal. The reader knows no
game: it offers phrases to the game's parser, which accepts only a whole, legal command.
"""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ...core.errors import InputError
from . import english
from .markup import ARGUMENT, marked_answers, without_reasoning
from .reading import DIRECTIONS, MAX_COMMAND_LENGTH, UnknownWordError, is_number, words_in
from .situation import Action, Command

Meaning = list[Action] | str  # actions, or the name of a question such as `help`

_MOST_TYPED_WORDS = 8
# These bound the time that a reply can take, such as one that repeats itself without end.
_READ_CHARACTERS = 8000  # of its end
_LONGEST_SENTENCE = 600


class _Form(Enum):
    TYPED = "a line that is a command and no more"
    STATED = "a decision, as in `I will go west`"
    TENTATIVE = "a wish, an item of a list, or a command with a remark"


class _Reading(NamedTuple):
    """A phrase that starts as a command does, with what it means or why it cannot be done."""

    words: list[str]
    meaning: Meaning | InputError
    is_whole: bool = True  # whether no remark had to be cut off

    @property
    def is_legal(self) -> bool:
        return not isinstance(self.meaning, InputError)

    def agrees_with(self, other: "_Reading") -> bool:
        return self.words == other.words or self.meaning == other.meaning


class _Mention(NamedTuple):
    reading: _Reading
    form: _Form
    before: str  # the text on either side of it
    after: str


class ReplyReader:
    """Reads replies at one moment of a game.

    Args:
        parse: gives the meaning of one command's words, or raises `InputError`.
        listed: the commands that are legal now.
    """

    def __init__(self, parse: Callable[[list[str]], Meaning], listed: Sequence[Command]) -> None:
        self._parse, self._listed = parse, listed
        self._readings: dict[str, _Reading | None] = {}
        self._is_marked = False  # whether the text at hand is an answer, as after `Action:`

    @cached_property
    def _menu_lines(self) -> dict[tuple[str, ...], str]:
        explained = (it for it in self._listed if it.meaning)
        return {tuple(words_in(f"{it.usage} {it.meaning}")): it.usage for it in explained}

    @cached_property
    def _menu_words(self) -> set[str]:
        return {word for it in self._listed for word in words_in(it.typed)} - {"to", "on"}

    def read(self, reply: object) -> Meaning:
        """The meaning of the one command in `reply`. Raises `InputError` with the reason."""
        if not isinstance(reply, str):
            raise InputError(f"A command is a line of text, not {type(reply).__name__}.")
        text = without_reasoning(reply)
        if len(text) > _READ_CHARACTERS:  # the word keeps half a sentence from being a command
            text = f"(cut) {text[-_READ_CHARACTERS:]}"
        if not words_in(text):
            cut_off = "Your reply has reasoning, and no command after it. " * any(
                map(str.isalpha, reply)
            )
            raise InputError(f"{cut_off}Type one of the commands below, or `help`.")
        reading = self._alone(text) or self._marked(text) or self._in_prose(text)
        if reading is None:
            raise InputError(self._why_nothing(text))
        if isinstance(reading.meaning, InputError):
            raise reading.meaning
        return reading.meaning

    def _alone(self, text: str) -> _Reading | None:
        """A reply that is one legal command, as a person types it."""
        if "\n" in text or len(text) > MAX_COMMAND_LENGTH or english.SENTENCE_END.search(text):
            return None
        reading = self._exactly(text)
        if not (reading and reading.is_legal):
            return None
        is_unsure = "?" in text or english.HESITATION.match(text)
        return None if is_unsure and not isinstance(reading.meaning, str) else reading

    def _marked(self, text: str) -> _Reading | None:
        answers = marked_answers(text)
        if not answers:
            return None
        if answers[-1].is_final:
            answers = [answer for answer in answers if answer.is_final]
        if ARGUMENT.search(text):
            raise InputError("Give the whole command as one text, with its numbers in it.")
        self._is_marked = True
        *earlier, chosen = (self._alone(it.text) or self._in_prose(it.text) for it in answers)
        self._is_marked = False
        if chosen is None:
            raise InputError(self._why_nothing(answers[-1].text))
        after = text[answers[-1].end :]
        later = [it.reading for it in self._mentions(after) if it.form != _Form.TENTATIVE]
        return self._if_undisputed(chosen, [*filter(None, earlier), *later], after)

    def _in_prose(self, text: str) -> _Reading | None:
        mentions = list(self._mentions(text))
        weighty = [it for it in mentions if it.form != _Form.TENTATIVE or it.reading.is_legal]
        if not weighty:
            whole = [it for it in mentions if not words_in(it.before + it.after)]
            return whole[0].reading if whole else None  # for the reason that it is not legal
        *earlier, last = weighty
        ends_reply = not words_in(last.after)
        if last.form == _Form.TYPED and ends_reply:
            earlier = [it for it in earlier if it.form == _Form.TYPED]
        elif last.form != _Form.TENTATIVE:
            earlier = [it for it in earlier if it.form != _Form.TENTATIVE]
        reading = self._if_undisputed(last.reading, [it.reading for it in earlier], last.after)
        lead = last.before.rstrip().rpartition("\n")[2]
        if (lead.endswith(":") and english.NO_CHOICE.search(lead)) or words_in(lead)[-1:] == ["or"]:
            return None
        starts_reply = not words_in(last.before) and not english.INTENTION.search(
            text.partition("\n")[0]
        )
        is_passing = all(it.form == _Form.TENTATIVE for it in (*earlier, last))
        return None if is_passing and not (starts_reply or ends_reply) else reading

    def _mentions(self, text: str) -> Iterator[_Mention]:
        """Each line or sentence that gives a command, in order."""
        for line in re.finditer(r"\S.*", text):
            sentences = (
                [line[0]] if self._menu_line(line[0]) else english.SENTENCE_END.split(line[0])
            )
            end = line.start()
            for sentence in sentences:
                start = text.index(sentence, end)
                end = start + len(sentence)
                sentence = sentence[:_LONGEST_SENTENCE]
                found = self._bare(sentence, len(sentences) == 1)
                if not (found and found[0].is_legal):
                    found = self._intended(sentence) or found
                is_line = len(sentences) == 1
                if found and not _only_looks_so(sentence, is_line, text[:start], text[end:]):
                    yield _Mention(*found, text[:start], text[end:])

    def _bare(self, sentence: str, is_line: bool) -> tuple[_Reading, _Form] | None:
        words = words_in(sentence)
        if sentence.endswith("?") or not words:
            return None
        if not is_line and len(words) == 1 and is_number(words[0]):
            return None
        plain = english.OPENING.sub("", sentence) if sentence[0] != "-" else sentence
        if english.HESITATION.match(plain) and not self._menu_line(plain):
            return None
        reading = self._phrase(plain, self._is_marked)
        if reading is None:
            return None
        if english.LIST_ITEM.match(sentence) or not reading.is_whole:
            return reading, _Form.TENTATIVE
        if reading.is_legal:
            return reading, _Form.TYPED if is_line else _Form.STATED
        # "Room 4 has a glint." starts as a command does, but is a sentence about the game.
        looks_typed = is_line and len(words) <= _MOST_TYPED_WORDS and not sentence.endswith(".")
        return reading, _Form.TYPED if looks_typed else _Form.TENTATIVE

    def _intended(self, sentence: str) -> tuple[_Reading, _Form] | None:
        for start in english.INTENTION.finditer(sentence):
            lead, rest = sentence[: start.start()], sentence[start.end() :]
            if english.CONDITION.search(lead) or not english.CLAUSE_START.search(lead):
                continue
            if english.DOUBT.search(english.REASON.split(rest, 1)[0]):
                continue
            if not english.HESITATION.match(rest) and (reading := self._phrase(rest, True)):
                return reading, _Form.STATED if start["wish"] is None else _Form.TENTATIVE
        return None

    def _phrase(self, text: str, is_announced: bool) -> _Reading | None:
        """A command that may follow words such as `option`, and may have a remark after it.

        `Down to 10 health` and `Room 4, a dusty cell` start as commands do. So one word, or words
        before a comma, count only if `is_announced`, as by `Action:` or `I will`.
        """
        if usage := self._menu_line(text):
            reading = self._exactly(usage)
            return reading and reading._replace(is_whole=False)
        failed = None
        for variant in dict.fromkeys(
            (text, english.CHOOSING.sub("", text) if text[:1] != "-" else text)
        ):
            for head, is_loose in self._heads(variant):
                remark = variant[len(head) :]
                is_unsure = remark and (len(words_in(head)) == 1 or remark[0] == ",")
                is_chosen = is_announced or words_in(variant) != words_in(text)
                if is_unsure and not (is_chosen or english.CAUSE.match(remark)):
                    continue
                reading = self._exactly(head)
                if reading and reading.is_legal:
                    return reading._replace(is_whole=head == variant)
                if reading and not is_loose:
                    failed = reading
        return failed

    def _heads(self, text: str) -> Iterator[tuple[str, bool]]:
        """`text`, then ever shorter starts of it, each with whether its cut is a loose one."""
        yield text, False
        opening = text[:MAX_COMMAND_LENGTH]
        cuts = {it.start(): (it.end(), True) for it in english.REMARK.finditer(opening)}
        cuts |= {it.start(): (it.end(), False) for it in english.REASON.finditer(opening)}
        for start, (end, is_loose) in sorted(cuts.items(), reverse=True):
            tail = text[end:]
            words = words_in(english.REASON.split(tail, 1)[0] if is_loose else tail)
            if english.OBJECTION.match(tail) or english.RETRACTION.search(tail):
                continue
            other = self._exactly(tail)
            if other and other.is_legal and (is_loose or not words_in(text[start:end])):
                head = self._exactly(text[:start])  # as in `go west (room 4)`
                fits = head is not None and head.agrees_with(other)
            elif is_loose:
                fits = not any(map(self._is_game_word, words)) and not english.DOUBT.search(tail)
            else:
                fits = not all(map(is_number, words))
            if fits and not words_in(text[start:end]) and (head := self._exactly(text[:start])):
                fits = self._rival(head, tail) is None
            if fits:
                yield text[:start], is_loose

    def _is_game_word(self, word: str) -> bool:
        return is_number(word) or word in self._menu_words or word in DIRECTIONS

    def _menu_line(self, text: str) -> str | None:
        """The command, with any number, if `text` is its whole line of the menu."""
        words = words_in(text)
        place = words[:1] if words and words[0].isdecimal() else []
        usage = self._menu_lines.get(tuple(words[len(place) :]))
        return usage and " ".join([*place, usage])

    def _exactly(self, text: str) -> _Reading | None:
        """None if `text` does not even start as a command does."""
        words = words_in(text) if len(text) <= MAX_COMMAND_LENGTH else []
        if words and text not in self._readings:
            try:
                self._readings[text] = _Reading(words, self._parse(words))
            except InputError as error:
                is_unknown = _is_unknown_command(error, words)
                self._readings[text] = None if is_unknown else _Reading(words, error)
        return self._readings.get(text)

    def _if_undisputed(self, chosen: _Reading, others: list[_Reading], after: str) -> _Reading:
        name = " ".join(chosen.words)
        rival = next((other for other in others if not other.agrees_with(chosen)), None)
        if not rival and english.RETRACTION.search(after):
            rival = chosen
        if (rival := rival or self._rival(chosen, after)) is None:
            return chosen
        if rival.agrees_with(chosen):
            raise InputError(f"What follows `{name}` may take it back. End with the command.")
        both = f"`{' '.join(rival.words)}` and `{name}`"
        raise InputError(f"That gives more than one command: {both}. Give one.")

    def _rival(self, chosen: _Reading, after: str) -> _Reading | None:
        """Another legal command anywhere in `after`, or `chosen` with a `not` before it.

        No list of phrases has every way to correct oneself, but a correction names its command.
        """
        for clause in english.CLAUSE.findall(after):
            words, at = words_in(clause), 0
            while at < len(words):
                found = self._command_at(words[at : at + _MOST_TYPED_WORDS])
                lead = " ".join(words[max(0, at - 30) : at])
                at += len(found.words) if found else 1
                if not found or bool(english.NEGATION.search(lead)) != found.agrees_with(chosen):
                    continue
                rest = " ".join(words[at : at + 3])
                if not (english.ASIDE_BEFORE.search(lead) or english.ASIDE_AFTER.match(rest)):
                    return found
        return None

    def _command_at(self, words: list[str]) -> _Reading | None:
        """The longest legal command that `words` start with. A number or a letter is too little."""
        if len(words[0]) < 2 or is_number(words[0]) or not self._is_game_word(words[0]):
            return None
        readings = (self._exactly(" ".join(words[:end])) for end in range(len(words), 0, -1))
        return next((it for it in readings if it and it.is_legal), None)

    def _why_nothing(self, text: str) -> str:
        legal = f"The commands now are: {', '.join(dict.fromkeys(c.usage for c in self._listed))}."
        words = words_in(text) if len(text) <= MAX_COMMAND_LENGTH else []
        try:
            if words:
                self._parse(words)
        except UnknownWordError as error:
            near = difflib.get_close_matches(error.word, error.choices, n=1, cutoff=0.75)
            near = near if len(error.word) > 3 or len(words) == 1 else []  # `not` is no `north`
            if near or len(words) <= 3:
                guess = f" Did you mean {near[0]!r}?" if near else ""
                return f"There is no {error.what} {error.word!r}.{guess} {legal}"
        except InputError:
            pass
        return f"No command is clear in that. End with one, on a line of its own. {legal}"


def _is_unknown_command(error: InputError, words: list[str]) -> bool:
    if not isinstance(error, UnknownWordError):
        return False
    verb = next(word for word in (*words, "") if not word.isdecimal())
    return error.what.startswith("command") or error.word == verb


def _only_looks_so(sentence: str, is_line: bool, before: str, after: str) -> bool:
    """Whether a command is really an interjection, or the number of a list that was cut off."""
    if english.INTERJECTION.fullmatch(sentence) and (words_in(after) or not is_line):
        return True
    place = re.fullmatch(r"(\d{1,3})\.", sentence.strip())
    return bool(place and re.search(rf"^\W*{int(place[1]) - 1}\. ", before, re.MULTILINE))
