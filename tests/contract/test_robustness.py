"""Each game under odd configs and damaged files, with every index and narrow store checked."""

import json


def test_random_valid_configs_play_soundly(entry, run_python):
    code = f"import games, soak; print(soak.soak(games.BY_ID[{entry.env_id!r}], 12))"
    assert int(run_python(code, NUMBA_BOUNDSCHECK="1").stdout) > 0


def test_a_damaged_file_is_refused_or_plays_soundly(entry, run_python):
    code = f"""
import fuzz, games, json, pathlib
entry = games.BY_ID[{entry.env_id!r}]
_, faults = fuzz.fuzz_states(entry, 150, 0)
assert not faults, f"These fields of the state need bounds, or a test in check_state: {{faults}}"
counts = fuzz.fuzz(entry, 40, 0, pathlib.Path())
print(json.dumps([kind for kind, fate in counts if fate == "refused"]))
"""
    refused = json.loads(run_python(code, NUMBA_BOUNDSCHECK="1").stdout)
    assert {"config", "replay", "snapshot"} <= set(refused)
