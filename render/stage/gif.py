"""Frames as a small looping GIF."""

import io
from collections.abc import Iterable

import numpy as np
from PIL import Image

from ...core.errors import InputError
from ...core.files.disk import PathLike, write_atomically

MOST_FRAMES = 400
LAST_FRAME_MS = 2000
_PALETTE_SAMPLES = 12


def write_gif(
    path: PathLike,
    frames: Iterable[np.ndarray],
    fps: float = 12,
    width: int = 640,
    most_frames: int = MOST_FRAMES,
    hold: bool = True,
) -> int:
    """Writes RGB frames, at most `width` wide, and returns how many it kept.

    A film longer than `most_frames` is thinned evenly, so it plays faster and memory stays bounded.
    With `hold`, the last frame stays up for a moment.
    """
    pictures = _thinned(frames, width, most_frames)
    if not pictures:
        raise InputError(f"There are no frames to write to {path}.")
    # One palette and no dithering: pixels that do not change then add no bytes.
    palette = _palette(pictures)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    delay = max(20, 10 * round(100 / fps))
    delays = [delay] * len(rest) + [LAST_FRAME_MS if hold else delay]
    file = io.BytesIO()
    duration = delays if rest else LAST_FRAME_MS
    first.save(file, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)
    write_atomically(path, file.getvalue())
    return len(pictures)


def _thinned(frames: Iterable[np.ndarray], width: int, most: int) -> list[Image.Image]:
    kept: list[Image.Image] = []
    stride, skipped = 1, None
    for number, frame in enumerate(frames):
        if number % stride == 0 and len(kept) >= most - 1:
            kept, stride = kept[::2], stride * 2
        skipped = frame if number % stride else None
        if skipped is None:
            kept.append(_shrunk(frame, width))
    return kept if skipped is None else [*kept, _shrunk(skipped, width)]


def _shrunk(frame: np.ndarray, width: int) -> Image.Image:
    picture = Image.fromarray(frame)
    picture.thumbnail((width, picture.height), Image.Resampling.LANCZOS)
    return picture


def _palette(pictures: list[Image.Image]) -> Image.Image:
    samples = [*pictures[:: max(1, len(pictures) // _PALETTE_SAMPLES)], pictures[-1]]
    sheet = Image.fromarray(np.concatenate([np.asarray(sample)[::2, ::2] for sample in samples]))
    # Coverage keeps the rare bright colours of small things. 255 leaves one for "unchanged".
    return sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
