"""Writes a run's figures for TensorBoard."""

# Protobuf makes its classes at run time.
# pyright: reportAttributeAccessIssue=false

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter


class EventLog:
    """One events file in `folder`. If it cannot be written, `warn` is told once and training goes
    on. TensorBoard's own writer fails in another thread, where no one can catch the error."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._path = folder / f"events.out.tfevents.{time.time():.6f}.{os.getpid()}"
        self._warn, self._failed = warn, False
        self._append(Event(wall_time=time.time(), file_version="brain.Event:2"))

    def write(self, figures: Mapping[str, float], step: int) -> None:
        event: Any = Event(wall_time=time.time(), step=step)
        for name, figure in sorted(figures.items()):
            event.summary.value.add(tag=name, simple_value=figure)
        self._append(event)

    def _append(self, event: Any) -> None:
        if self._failed:  # TensorBoard cannot read past a record that was cut short
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                RecordWriter(file).write(event.SerializeToString())
        except OSError as error:
            self._failed = True
            self._warn(
                f"Cannot write {self._path}: {error.strerror}. TensorBoard's log stops here."
            )
