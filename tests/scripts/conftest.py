import json
from typing import NamedTuple

import games  # noqa: F401
import pytest

from playfield.scripts.main import main


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a line of `playfield` in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        done = Done(stop.value.code, *capsys.readouterr())
        assert done.status == status, done.err
        return done

    return run
