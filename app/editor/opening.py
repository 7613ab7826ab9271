"""Makes a game's editor, and the document for a new level, a file or a draft."""

import contextlib
import copy
from pathlib import Path

import pygame

from ...core.errors import InputError
from ...core.files.disk import read_table, read_text
from ...core.registry import find_entry
from ...render.canvas import Canvas
from ...render.level_editor import Data, LevelEditor
from ..menus.choices import GameChoices
from ..menus.levels import shipped_levels
from .document import Document, Draft, data_of, drafts_in
from .plain import PlainEditor

NEW_NAME = "my-level"

_WRONG_SHAPE = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


class Opener:
    def __init__(self, choices: GameChoices, data_folder: Path) -> None:
        self.choices = choices
        self.drafts_folder = data_folder / "drafts" / choices.key
        module = find_entry(choices.key).render_module("editor")
        self.editor: LevelEditor = (
            module.EDITOR(choices.benchmark.config) if module else PlainEditor(choices)
        )

    def drafts(self) -> list[Draft]:
        return drafts_in(self.drafts_folder)

    def new(self, path: Path | None = None) -> Document:
        name = path.name if path else NEW_NAME + self.editor.suffix
        return Document(self.editor.new(), name, self.drafts_folder, path)

    def file(self, path: Path) -> Document:
        """With its unsaved changes, if it has any. A shipped level opens as a copy."""
        path = path.expanduser().resolve()
        draft = next((it for it in self.drafts() if it.path == path), None)
        if draft:
            return self.draft(draft)
        if not path.exists():
            return self.new(path)
        data, text = self._adopted(read_table(path), path), read_text(path)
        if path in map(Path.resolve, shipped_levels(self.choices.game)):
            name = f"my-{path.name.lstrip('0123456789-')}"
            return Document(data, name, self.drafts_folder, None, text)
        return Document(data, path.name, self.drafts_folder, path, text)

    def draft(self, draft: Draft) -> Document:
        saved = data = self._adopted(data_of(draft), draft.file)
        if draft.path:
            saved = self.editor.new()
            with contextlib.suppress(InputError):
                saved = self._adopted(read_table(draft.path), draft.path)
        document = Document(copy.deepcopy(saved), draft.name, self.drafts_folder, draft.path)
        document.restore(draft, data)
        return document

    def _adopted(self, data: Data, source: Path) -> Data:
        """A level with faults opens too, so that they can be mended, if it can be drawn at all."""
        level, fault = None, f"{source} is too large for the editor."
        try:
            level = self.choices.parse_level(data, source)
        except InputError as error:
            fault = f"{error} Mend this in a text editor first."
        try:
            data = self.editor.adopt(copy.deepcopy(data), level)
            self.editor.arrange(data, pygame.FRect(0, 0, 720, 540))
            self.editor.draw(Canvas(pygame.Surface((320, 180))), data, 0)
            self.editor.tabs(data)
        except _WRONG_SHAPE:
            raise InputError(fault) from None
        return data
