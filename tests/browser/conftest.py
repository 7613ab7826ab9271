"""These need Chromium, a Jupyter kernel or network namespaces. `make test-browser` runs them."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from browsers import Tab, chromium


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYFIELD_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PLAYFIELD_WEB_PORT", "0")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_tab(browser, request):
    """Opens a link in a browser profile of its own. SCREENSHOTS names a folder for last views."""
    tabs = []

    def open_one(url, **options):
        tabs.append(Tab(browser, url, **options))
        tabs[-1].until_shown()
        return tabs[-1]

    yield open_one
    for number, tab in enumerate(tabs):
        if (folder := os.environ.get("SCREENSHOTS")) and not tab.page.is_closed():
            tab.page.screenshot(path=Path(folder, f"{request.node.name}-{number}.png"))
        tab.context.close()
        assert [it for it in tab.errors if "WebSocket connection" not in it] == []
        assert {it.split("/")[2].partition(":")[0] for it in tab.requests} == {"127.0.0.1"}


@pytest.fixture
def spawn(tmp_path):
    """Runs the command, and gives the process with its first line of JSON as `first`."""
    with contextlib.ExitStack() as stack:

        def start(*words):
            line = [sys.executable, "-m", "playfield", *map(str, words), "--json"]
            process = stack.enter_context(subprocess.Popen(line, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            process.first = json.loads(process.stdout.readline())
            return process

        yield start
