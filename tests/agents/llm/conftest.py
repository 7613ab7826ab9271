import socket

import pytest


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    """Files stay in the test's folder, and any look-up of a host but loopback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # Inspect keeps traces there
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    hosts, look_up = [], socket.getaddrinfo

    def loopback_only(host, *arguments, **named):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            hosts.append(host)
            raise OSError(f"a test looked for {host}")
        return look_up(host, *arguments, **named)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield
    assert hosts == []
