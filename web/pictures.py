"""Encodes each picture as the tiles that changed, and chooses a size that keeps the pace.

A picture is 16 x 9 square tiles. A message is its `Kind`, the tiles' side in one byte, and one or
two parts. A part is the number of its tiles in one byte, a byte for the index of each, a length in
four bytes, and a JPEG file that has the tiles one below another.
"""

import io

import numpy as np
from PIL import Image

from .messages import Kind

COLUMNS, ROWS = 16, 9
WIDTHS = (768, 1024, 1280, 1536, 1920)  # each gives tiles of whole JPEG blocks
SETTLE_SECONDS = 0.3  # a tile that stands still for this long is sent again, sharper

# Neither mixes the colours of one row with the next, which may be another tile's.
_QUICK = {"quality": 72, "subsampling": "4:2:2"}
_SHARP = {"quality": 92, "subsampling": "4:4:4"}


class TileEncoder:
    """Compares with what it last encoded, so any number of pictures may be skipped in between."""

    def __init__(self) -> None:
        self._last = np.zeros((0, 0), np.uint32)
        self._sharpen_at = np.full((ROWS, COLUMNS), np.inf)

    @property
    def settled(self) -> bool:
        """Whether every tile has been sent sharp."""
        return bool(np.isinf(self._sharpen_at).all())

    def encode(self, pixels: np.ndarray, now: float) -> bytes | None:
        """A message, or None if there is nothing to send.

        Args:
            pixels: uint32 of shape (height, width), each 0x00RRGGBB. It must not be changed later.
            now: The time in seconds.
        """
        side = pixels.shape[1] // COLUMNS
        changed = np.ones((ROWS, COLUMNS), bool)
        if pixels.shape == self._last.shape:
            differs = (pixels.view(np.uint64) != self._last.view(np.uint64)).reshape(ROWS, side, -1)
            changed = differs.any(1).reshape(ROWS, COLUMNS, -1).any(2)
        self._last = pixels
        self._sharpen_at[changed] = now + SETTLE_SECONDS
        still = self._sharpen_at <= now
        self._sharpen_at[still] = np.inf
        tiles = pixels.reshape(ROWS, side, COLUMNS, side).swapaxes(1, 2)
        parts = [
            _part(tiles[chosen], np.flatnonzero(chosen), options)
            for chosen, options in ((changed, _QUICK), (still, _SHARP))
            if chosen.any()
        ]
        return b"".join([bytes([Kind.PICTURE, side]), *parts]) if parts else None


def _part(tiles: np.ndarray, indexes: np.ndarray, options: dict) -> bytes:
    count, side, _ = tiles.shape
    data = np.ascontiguousarray(tiles, "<u4")
    file = io.BytesIO()
    Image.frombuffer("RGB", (side, count * side), data, "raw", "BGRX", 0, 1).save(
        file, "JPEG", **options
    )
    return bytes([count, *indexes.tolist()]) + file.tell().to_bytes(4) + file.getvalue()


class Resolution:
    """Goes down a size when frames are late, and up again when there has long been time spare."""

    PERIOD = 48  # frames' time between decisions

    def __init__(self) -> None:
        self.wanted = 1280  # the page's width in pixels
        self.narrowest = WIDTHS[0]  # below this width, frames are dropped instead
        self._affordable = WIDTHS.index(1280)
        self._loads: list[float] = []
        self._easy_periods, self._patience = 0, 1

    @property
    def size(self) -> tuple[int, int]:
        width = WIDTHS[self._level]
        return width, width * ROWS // COLUMNS

    @property
    def _level(self) -> int:
        too_small = sum(width < 0.95 * self.wanted for width in WIDTHS)
        return min(too_small, self._affordable)

    def note(self, load: float) -> None:
        """`load` is the share of a frame's time that the last one took. Over 1, it was late."""
        self._loads.append(load)
        if sum(min(4, max(1, it)) for it in self._loads) < self.PERIOD:  # one stall is no trend
            return
        usual, high = np.quantile(self._loads, (0.6, 0.9))
        self._loads.clear()
        self._easy_periods = self._easy_periods + 1 if high < 0.45 else 0
        if usual > 1 and WIDTHS[self._level] > self.narrowest:
            self._affordable, self._patience = self._level - 1, 2 * self._patience
        elif self._easy_periods >= self._patience and self._level == self._affordable:
            self._affordable, self._easy_periods = min(self._level + 1, len(WIDTHS) - 1), 0
