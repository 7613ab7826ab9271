"""The training process's side of `playfield train --web`. Viewers run `dashboard`."""

import contextlib
import json
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.files.disk import write_atomically
from .access import Place
from .server import WebServer
from .workers import Workers

if TYPE_CHECKING:
    from ..agents.train.trainer import Trainer

STATUS, WEIGHTS = "status.json", "weights.safetensors"
MOST_VIEWERS = 3
SECONDS_BETWEEN = 2.0  # updates of the page
MOST_COST = 0.02  # the share of training's time that they may take
LAST_LOOK_SECONDS = 1.5


class TrainingPage:
    """Leaves the curves and the weights in a temporary folder, so it never waits for a viewer."""

    def __init__(self, trainer: "Trainer", place: Place) -> None:
        self.server, self._trainer = WebServer(place), trainer
        self._scratch = tempfile.TemporaryDirectory(
            prefix="playfield-training-", ignore_cleanup_errors=True
        )
        self._folder, self._due = Path(self._scratch.name), 0.0
        settings = {"folder": self._scratch.name, "setup": trainer.run.setup.to_plain()}
        self._workers = Workers("web.dashboard", settings, MOST_VIEWERS)
        self.url = self.server.add(self._workers)
        self.publish()

    def publish(self) -> None:
        """Call it between updates, as often as you like."""
        if (began := time.monotonic()) < self._due:
            return
        trainer = self._trainer
        status = {"roles": trainer.run.roles, "steps": trainer.steps, "seconds": trainer.seconds}
        status |= {"spent": trainer.spent, "anchors": trainer.anchors}
        status["points"] = [point._asdict() for point in trainer.points]
        with contextlib.suppress(InputError):  # a full disk must cost only the page
            trainer.save_weights(self._folder / WEIGHTS)
            write_atomically(self._folder / STATUS, json.dumps(status))
        self._due = began + max(SECONDS_BETWEEN, (time.monotonic() - began) / MOST_COST)

    def close(self) -> None:
        if self._workers.sessions:  # a page keeps its last picture
            self._due = 0
            self.publish()
            time.sleep(LAST_LOOK_SECONDS)
        self.server.close("Training has ended.")
        self._scratch.cleanup()
