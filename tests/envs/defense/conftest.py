import pytest

from playfield.core.setup import find_game


@pytest.fixture(params=["gem-defense", "squad-defense"], scope="module")
def game(request):
    return find_game(request.param)
