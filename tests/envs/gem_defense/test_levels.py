import re

import gymnasium
import numpy as np
import pytest

from playfield import InputError
from playfield.core.compile.records import bytes_of
from playfield.core.engine.engine import Engine
from playfield.core.grids import UNREACHABLE
from playfield.core.setup import Setup, level_names
from playfield.envs.gem_defense import GAME
from playfield.envs.gem_defense.state import Battle, Terrain

LEVEL = '''
name = "Моя карта"
map = """
oooo
S==B
"""
waves = [{ groups = [{ enemy = "grunt", count = 2 }] }]
'''


def dealt(count, preset="normal", split="train"):
    engine = Engine(Setup.create(GAME, preset, split=split), count)
    engine.reset(range(count))
    return engine.states.view(np.dtype(Battle))[:, 0]


@pytest.mark.parametrize(("preset", "count"), [("normal", 10_000), ("easy", 500), ("hard", 500)])
def test_every_generated_level_is_playable(preset, count):
    battles = dealt(count, preset)
    boards = battles["board"]
    # Grows the region that reaches the base, for all boards at once and without the game's search.
    walkable = np.isin(boards["terrain"], [Terrain.ROAD, Terrain.OPEN]).reshape(-1, 10, 16)
    reached = (np.arange(160) == boards["base"][:, None]).reshape(-1, 10, 16)
    for _ in range(80):
        around = np.pad(reached, ((0, 0), (1, 1), (1, 1)))
        grown = (
            around[:, :-2, 1:-1] | around[:, 2:, 1:-1] | around[:, 1:-1, :-2] | around[:, 1:-1, 2:]
        )
        reached |= grown & walkable
    used = np.arange(3) < boards["gate_count"][:, None]
    assert np.take_along_axis(reached.reshape(-1, 160), boards["gates"], 1)[used].all()
    steps = np.take_along_axis(boards["distances"], boards["gates"], 1)[used]
    assert 10 <= steps.min() <= steps.max() < UNREACHABLE
    assert boards["buildable"].sum(1).min() >= 12
    groups = battles["schedule"]["groups"]
    assert (groups["gate"] < boards["gate_count"][:, None]).all()
    assert len(np.unique(groups["kind"][groups["count"] > 0])) == 8
    assert len(np.unique(boards["terrain"], axis=0)) == count


def test_no_layout_is_in_two_splits():
    seen = [
        {terrain.tobytes() for terrain in dealt(600, split=split)["board"]["terrain"]}
        for split in ("train", "validation", "test")
    ]
    assert len(set.union(*seen)) == sum(map(len, seen))


def test_the_campaign_has_ten_levels_and_a_state_fits_16_kb():
    assert len(level_names(GAME)) == 10
    assert len(bytes_of(Battle())) <= 16_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_level_file_works_however_it_was_saved(tmp_path, encoding):
    file = tmp_path / "mine.toml"
    file.write_bytes(LEVEL.replace("S==B", "  s = = b ").replace("\n", "\r\n").encode(encoding))
    env = gymnasium.make("playfield/GemDefense-v0", level=file).unwrapped
    env.reset(seed=0)
    assert (env.describe()["level"], env.describe()["map"]) == ("Моя карта", ["oooo", "S==B"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("oooo", "ooo", "map: row 2 has 4 cells, but row 1 has 3"),
        ("oooo", "ooxo", "map: row 1, column 3 is 'x'"),
        ("S==B", "S=#B", "the gate at row 2, column 1 has no route"),
        ("S==B", "S===", "has 0 bases"),
        ("oooo\nS==B", "S" + "=" * 15 + "B", "is 17 x 1, and a board is at most 16 x 10"),
        (
            '"grunt"',
            '"grnut"',
            "waves[0].groups[0].enemy: unknown enemy 'grnut'. Did you mean 'grunt'?",
        ),
        ("count = 2", "cuont = 2", "waves[0].groups[0].cuont: unknown key. Did you mean 'count'?"),
        ("count = 2", "count = 0", "count: should be greater than or equal to 1, not 0"),
        ("count = 2", "gate = 2", "gate: is 2, but the map has 1"),
        ("name =", "version = 2\nname =", "format version 2"),
        ("name =", "name", "line 2"),
    ],
)
def test_a_wrong_level_names_the_place_and_leaves_the_game_alone(tmp_path, old, new, message):
    file = tmp_path / "mine.toml"
    file.write_text(LEVEL.replace(old, new), encoding="utf-8")
    env = gymnasium.make("playfield/GemDefense-v0").unwrapped
    env.reset(seed=0)
    before = env.get_state()
    with pytest.raises(InputError, match=f"mine.toml.*{re.escape(message)}"):
        env.reset(options={"level": file})
    assert env.get_state() == before
