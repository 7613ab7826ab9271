"""The files that an evaluation or a tournament writes. A failure must not cost the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...core.errors import InputError, import_part
from ...core.files.disk import PathLike, check_writable


class NotSavedError(InputError):
    """All was played, but a file could not be written. `result` is what the call would return."""

    def __init__(self, message: object = "", result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class Outputs:
    """Checks the paths before anything is played, and keeps later failures until the end."""

    def __init__(
        self, plot: PathLike | None, record: PathLike | None, submit: PathLike | None = None
    ) -> None:
        self._failures: dict[str, str] = {}
        if plot:
            import_part("agents.plots").check_picture_name(Path(plot))
        if submit is not None:
            check_writable(submit)
        if record is not None:
            check_writable(Path(record, "replay.json"))
            if any(Path(record).expanduser().glob("*.json")):
                raise InputError(
                    f"{record} already holds replays, which would be mixed with the new ones. "
                    "Record into a new folder."
                )

    @contextmanager
    def writing(self, what: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._failures.setdefault(what, str(error))

    def finish(self, result: Any, summary: str) -> Any:
        """Returns `result`, or raises with it. `summary` is its gist, for a traceback."""
        if self._failures:
            raise NotSavedError("\n".join([*self._failures.values(), summary]), result)
        return result
