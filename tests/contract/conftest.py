import pytest
from games import EVERY_GAME


@pytest.fixture(params=EVERY_GAME, ids=lambda entry: entry.name)
def entry(request):
    return request.param
