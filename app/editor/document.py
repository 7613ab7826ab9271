"""A level that is being edited: its data, its history, its file and its draft."""

import contextlib
import copy
import itertools
import secrets
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from ...core.config import validate
from ...core.errors import InputError
from ...core.files.disk import read_text, write_atomically
from ...core.files.documents import read_document, write_document
from ...render.level_editor import Data
from .level_text import parsed, rewritten

DRAFT_VERSION = 1
MOST_UNDOS = 500


class _DraftFile(BaseModel):
    name: str
    path: str | None
    saved_text: str
    text: str


class Draft(NamedTuple):
    """Changes that were never saved."""

    file: Path  # the draft's own
    name: str
    path: Path | None  # of the level, if it has been saved before
    saved_text: str
    text: str


def drafts_in(folder: Path) -> list[Draft]:
    """The latest first. One that cannot be read is left where it is."""
    drafts = []
    for file in folder.glob("[!.]*.json"):
        with contextlib.suppress(InputError, OSError):
            body = validate(_DraftFile, read_document(file, "draft", DRAFT_VERSION), file)
            path = Path(body.path) if body.path else None
            draft = Draft(file, body.name, path, body.saved_text, body.text)
            drafts.append((file.stat().st_mtime_ns, draft))
    return [draft for _, draft in sorted(drafts, key=lambda pair: -pair[0])]


@dataclass
class _Version:
    data: Data
    text: str | None = None  # of the file; it is made when first needed


class Document:
    """Change `data` in place, then call `commit`."""

    def __init__(
        self, data: Data, name: str, drafts: Path, path: Path | None = None, text: str = ""
    ) -> None:
        """`name` is the file's, with its suffix. `text` is what `data` was read from."""
        self.data, self.name, self.path = data, name, path
        self._first_text = self._saved_text = text
        self._saved = copy.deepcopy(data)
        self._history, self._at = [_Version(copy.deepcopy(data))], 0
        self._last_gesture: Hashable = None
        self._draft = drafts / f"{secrets.token_hex(6)}.json"
        self._older_draft: Path | None = None

    def restore(self, draft: Draft, data: Data) -> None:
        """Takes up the changes in `draft`, as one step that can be undone."""
        self.data, self._older_draft = data, draft.file
        self._first_text = self._saved_text = draft.saved_text
        self.commit()
        self._history[self._at].text = rewritten(draft.text, data, self.suffix)
        if self.path is None:
            self._saved = {}

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix

    @property
    def committed(self) -> Data:
        """The data as of the last `commit`. It is a new object after each change."""
        return self._history[self._at].data

    @property
    def unsaved(self) -> bool:
        return self.committed != self._saved

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._history) - 1

    def commit(self, gesture: Hashable = None) -> None:
        """Records any change. Changes in one `gesture`, such as a stroke, are undone together."""
        if self.data == self.committed:
            return
        same = gesture is not None and gesture == self._last_gesture
        kept = self._history[: self._at + (not same)]
        if len(kept) > MOST_UNDOS:
            self._first_text, kept = self._text_at(0), kept[1:]
        self._history = [*kept, _Version(copy.deepcopy(self.data))]
        self._at, self._last_gesture = len(self._history) - 1, gesture

    def undo(self) -> None:
        self._go_to(self._at - self.can_undo)

    def redo(self) -> None:
        self._go_to(self._at + self.can_redo)

    def save(self, path: Path) -> Path | None:
        """Writes the level. If the file holds something else by now, returns where that went."""
        text, backup = self._text_at(self._at), None
        if path.exists() and (theirs := read_text(path)) not in (self._saved_text, text):
            backup = free_path(path.with_name(f"{path.name}.backup"))
            write_atomically(backup, theirs)
        write_atomically(path, text)
        self.path, self.name = path, path.name
        self._saved_text, self._saved = text, self.committed
        self.write_draft()
        return backup

    def write_draft(self) -> None:
        """Keeps the unsaved changes on disk, or removes the draft if there are none."""
        stale = [self._older_draft]
        if self.unsaved:
            body = {"name": self.name, "path": self.path and str(self.path)}
            body |= {"saved_text": self._saved_text, "text": self._text_at(self._at)}
            write_document(self._draft, "draft", DRAFT_VERSION, body)
        else:
            stale.append(self._draft)
        for file in filter(None, stale):
            with contextlib.suppress(OSError):
                file.unlink()

    def _text_at(self, at: int) -> str:
        """Each change is made to the text in turn, so a comment stays with what it is about."""
        text = self._first_text
        for version in self._history[: at + 1]:
            text = version.text = version.text or rewritten(text, version.data, self.suffix)
        return text

    def _go_to(self, at: int) -> None:
        self._at, self._last_gesture = at, None
        self.data = copy.deepcopy(self.committed)


def data_of(draft: Draft) -> Data:
    try:
        return parsed(draft.text)
    except ValueError as error:
        raise InputError(f"The draft {draft.file} is damaged: {error}.") from None


def free_path(path: Path) -> Path:
    """`path`, or the first of `NAME-2`, `NAME-3`, ... that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(it for it in itertools.chain([path], numbered) if not it.exists())
