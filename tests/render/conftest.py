import pytest

from playfield.render.preferences import Preferences, preferences


@pytest.fixture(autouse=True)
def default_preferences(monkeypatch):
    for name, value in vars(Preferences()).items():
        monkeypatch.setattr(preferences, name, value)
