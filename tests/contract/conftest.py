from importlib.util import find_spec

import pytest
from games import VARIANTS, label

collect_ignore = [] if find_spec("sb3_contrib") else ["test_sb3_vec_env.py"]


@pytest.fixture(params=VARIANTS, ids=label)
def entry(request):
    return request.param
