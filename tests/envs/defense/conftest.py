import pytest

from playfield.core.registry import load_game


@pytest.fixture(params=["gem-defense", "squad-defense"], scope="module")
def game(request):
    return load_game(request.param)
