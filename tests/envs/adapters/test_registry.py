import pytest


@pytest.mark.parametrize("driver", ["alsa", None])
def test_importing_leaves_the_audio_driver_as_it_was(run_python, driver):
    code = f"""
import os
del os.environ["SDL_AUDIODRIVER"]
os.environ.update({ {"SDL_AUDIODRIVER": driver} if driver else {} })
import playfield, pettingzoo
print(os.environ.get("SDL_AUDIODRIVER"), "playfield/Survival-v0" in pettingzoo.aec_registry)
"""
    assert run_python(code).stdout.split() == [str(driver), "True"]
