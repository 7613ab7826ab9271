"""What the lobby keeps on disk: the host's replays, and a guest's tickets back to its seat."""

import contextlib
import hashlib
import re
import secrets
import time
from pathlib import Path

from ..core.files.folders import data_folder
from ..core.files.replays import Replay
from .codes import Code
from .messages import MAX_TICKETS

_TICKET_DAYS = 2
_TICKET = re.compile(r"[0-9a-f]{32}")


def save_replay(replay: Replay, path: Path | None = None) -> Path:
    """Saves it at `path`, or else under a new name in the data folder."""
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{replay.setup.game.name}-lobby-{secrets.token_hex(2)}"
    path = path or data_folder() / "replays" / f"{name}.json"
    replay.save(path)
    return path


class Tickets:
    """Each ticket is the name of an empty file, so two guests never write the same file.

    They are a convenience: with nowhere to write, only a restarted program loses its seat.
    """

    def __init__(self, code: Code, name: str) -> None:
        self._folder = data_folder() / "tickets-1"
        self._key = hashlib.sha256(code.secret + name.encode()).hexdigest()[:24]

    def recall(self) -> list[str]:
        """Those that this nickname got in this lobby, the newest first."""
        try:
            files = sorted(self._folder.glob(f"{self._key}.*"), key=lambda it: -it.stat().st_mtime)
        except OSError:
            return []
        return [it.suffix[1:] for it in files if _TICKET.fullmatch(it.suffix[1:])][:MAX_TICKETS]

    def keep(self, ticket: str) -> None:
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / f"{self._key}.{ticket}").touch()
            for file in self._folder.iterdir():
                if file.stat().st_mtime < time.time() - _TICKET_DAYS * 86400:
                    file.unlink()
