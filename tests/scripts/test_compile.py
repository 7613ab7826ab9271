"""`playfield compile`."""

USE = """
import gymnasium, playfield
for options in ({}, {"hints": False}, {"dtype": "int8"}, {"observation": "pixels"}):
    envs = gymnasium.make_vec("playfield/TreasureDungeon-v0", 2, **options)
    envs.reset(seed=0)

envs.rollout()
"""


def test_nothing_is_left_to_compile_afterwards(command, run_python):
    assert command("compile treasure-dungeon --jobs 1 --json").json["games"] == ["treasure-dungeon"]
    assert "Compiling" not in run_python(USE).stderr


def test_an_unknown_game_is_refused(command):
    assert "Did you mean 'survival'" in command("compile survivl", status=2).err
