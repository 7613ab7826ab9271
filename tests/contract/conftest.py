from importlib.util import find_spec

import pytest
from games import EVERY_GAME

collect_ignore = [] if find_spec("sb3_contrib") else ["test_sb3_vec_env.py"]


@pytest.fixture(params=EVERY_GAME, ids=lambda entry: entry.key)
def entry(request):
    return request.param
