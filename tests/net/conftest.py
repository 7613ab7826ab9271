import contextlib

import pytest
from lobbies import Guest, open_lobby

from playfield.net.server import server


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYFIELD_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(server, "COUNTDOWN", 0.0)
    return tmp_path / "data"


@pytest.fixture
def lobby(caplog):
    """Opens lobbies, and afterwards holds that nothing inside them failed."""
    hosts = []

    def make(*arguments, **terms):
        hosts.append(open_lobby(*arguments, **{"turn_seconds": 60, **terms}))
        return hosts[-1]

    yield make
    for host in hosts:
        host.close()
        assert host.failure is None
    assert [it.getMessage() for it in caplog.get_records("call") if it.levelname == "ERROR"] == []


@pytest.fixture
def guest(lobby):
    with contextlib.ExitStack() as stack:

        def make(host, **options):
            made = Guest(host.code, **options)
            stack.callback(made.vanish)
            return made

        yield make
