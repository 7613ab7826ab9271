"""Puts together a file that was dropped on a page."""

import base64
import re
import tempfile
from pathlib import Path

from .messages import Piece


class Upload:
    """It holds one file at a time, in a temporary folder."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def add(self, piece: Piece) -> Path | None:
        """Returns the file, once it is whole."""
        if piece.start == 0:
            self._data.clear()
        if piece.start != len(self._data):  # its first part was lost with a connection
            return None
        self._data += base64.b64decode(piece.data)
        if len(self._data) < piece.size:
            return None
        if self._folder:
            self._folder.cleanup()
        self._folder = tempfile.TemporaryDirectory(
            prefix="playfield-dropped-", ignore_cleanup_errors=True
        )
        name = re.sub(r"[^\w .()-]", "-", piece.name[-60:]).strip(" .") or "file"
        data, self._data = self._data, bytearray()
        (file := Path(self._folder.name, name)).write_bytes(data)
        return file
