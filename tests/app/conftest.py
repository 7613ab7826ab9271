import random
from types import SimpleNamespace

import pytest
from visitor import Visitor

from playfield.render.preferences import Preferences, preferences
from playfield.render.sound import speaker


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The data folder. The working folder moves too, since the app looks for runs there."""
    monkeypatch.setenv("PLAYFIELD_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture
def visit():
    """Opens the app, as often as it is called."""
    visitors, volume = [], speaker.volume

    def open_one(**options):
        visitors.append(Visitor(**options))
        return visitors[-1]

    yield open_one
    for visitor in visitors:
        visitor.app.quit()
        visitor.app.window.close()
    speaker.volume = volume
    vars(preferences).update(vars(Preferences()))


@pytest.fixture
def me(visit):
    return visit()


@pytest.fixture(autouse=True)
def _known_seeds(monkeypatch):
    """Under some seeds a hero is out within a turn or two, and a test would fail by chance."""
    chance = SimpleNamespace(randbelow=random.Random(0).randrange)
    monkeypatch.setattr("playfield.app.play.local_match.secrets", chance)
