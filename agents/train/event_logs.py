"""Writes a run's figures and settings for TensorBoard."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter


class EventLog:
    """If `folder` cannot be written, `warn` is told once and training goes on."""

    def __init__(
        self, folder: Path, settings: Mapping[str, Any], warn: Callable[[str], None]
    ) -> None:
        self._folder, self._warn, self._failed = folder, warn, False
        self._settings = {
            key: it if isinstance(it, int | float) else str(it) for key, it in settings.items()
        }
        self._score, self._step = {}, 0
        self._writer: Any = None
        with self._guarded():
            self._writer = SummaryWriter(str(folder.absolute()), flush_secs=5)
            rows = (f"    {key} = {it}" for key, it in self._settings.items())
            self._writer.add_text("settings", "\n".join(rows))

    def write(self, figures: Mapping[str, float], step: int) -> None:
        self._step = step
        self._score |= {f"last/{it}": figures[it] for it in figures if it.endswith("/score")}
        if not self._failed:
            with self._guarded():
                for name, figure in figures.items():
                    self._writer.add_scalar(name, figure, step)

    def close(self) -> None:
        """Adds the run's row to TensorBoard's table of hyperparameters."""
        if self._writer:
            with self._guarded():
                self._writer.add_hparams(self._settings, self._score, None, ".", self._step)
            with self._guarded():
                self._writer.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._failed:
                self._warn(
                    f"Cannot write {self._folder}: {error.strerror}. TensorBoard's log stops here."
                )
            self._failed = True
