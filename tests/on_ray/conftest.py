"""These tests need the `ray` extra, and a network of loopback alone: use `make test-ray`."""

import json
import secrets
import subprocess
import sys

import psutil
import pytest


@pytest.fixture(autouse=True, scope="session")
def _on_loopback_only():
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    if up != {"lo"}:
        pytest.exit("Run these through tests/on_ray/isolated, so that Ray reaches no network.", 2)


@pytest.fixture(autouse=True, scope="session")
def _own_token(tmp_path_factory):
    """A cluster's nodes and its driver share one. The user's own is neither read nor made."""
    token = tmp_path_factory.mktemp("ray") / "token"
    token.write_text(secrets.token_hex(32))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN_PATH", str(token))
        patch.delenv("RAY_AUTH_TOKEN", raising=False)
        yield


@pytest.fixture
def command(tmp_path):
    """Runs a line of the command, and returns its JSON."""

    def run(line):
        words = [sys.executable, "-m", "playfield", *line.split(), "--json"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
