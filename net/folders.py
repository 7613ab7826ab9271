"""What the lobby keeps on disk: the host's replays, and a guest's tickets back to its seat."""

import contextlib
import glob
import hashlib
import re
import secrets
import time
from pathlib import Path

from ..core.errors import InputError
from ..core.files.disk import check_writable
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


class Recorder:
    """Saves a lobby's matches as `NAME.json`, `NAME-2.json` and so on, never over another file."""

    def __init__(self, path: Path) -> None:
        check_writable(path)
        self._path, self._saved = path.expanduser(), 0
        pattern = re.compile(rf"{re.escape(path.stem)}-\d+{re.escape(path.suffix)}")
        alike = self._path.parent.glob(f"{glob.escape(path.stem)}-*")
        for file in (self._path, *(it for it in alike if pattern.fullmatch(it.name))):
            _require_free(file)

    def save(self, replay: Replay) -> Path:
        self._saved += 1
        path = self._path
        if self._saved > 1:
            path = path.with_stem(f"{path.stem}-{self._saved}")
        _require_free(path)
        return save_replay(replay, path)


def _require_free(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise InputError(f"{path} is already there. Record under a new name.")


class Tickets:
    """Each ticket is the name of an empty file, so two guests never write the same file.

    They are a convenience: with nowhere to write, only a restarted program loses its seat.
    """

    def __init__(self, code: Code, folder: Path | None = None) -> None:
        self._secret, self._folder = code.secret, folder or data_folder() / "tickets-1"

    def recall(self, name: str) -> list[str]:
        """Those that this nickname got in this lobby, the newest first."""
        try:
            files = [*self._folder.glob(f"{self._key(name)}.*")]
            files.sort(key=lambda it: -it.stat().st_mtime)
        except OSError:
            return []
        return [it.suffix[1:] for it in files if _TICKET.fullmatch(it.suffix[1:])][:MAX_TICKETS]

    def keep(self, name: str, ticket: str) -> None:
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / f"{self._key(name)}.{ticket}").touch()
            for file in self._folder.iterdir():
                if file.stat().st_mtime < time.time() - _TICKET_DAYS * 86400:
                    file.unlink()

    def _key(self, name: str) -> str:
        return hashlib.sha256(self._secret + name.encode()).hexdigest()[:24]
