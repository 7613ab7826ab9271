"""The contract suite's pytest plugin. Load it with `-p playfield.contract.plugin`."""

import os
import random
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from playfield.core.errors import MissingExtraError

SUPPORT = Path(__file__).parent / "support"

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"  # test workers already fill the cores
sys.path.append(str(SUPPORT))

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--update-goldens", action="store_true", help="rewrite tests/golden/")
    parser.addini("playfield_games", "The installed games that the contract suite tests.", "args")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and some tests send one.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if names := config.getini("playfield_games"):
        os.environ["PLAYFIELD_CONTRACT_GAMES"] = " ".join(names)  # subprocesses read it too


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Says where a game failed. Skips what needs a library that its author has not installed."""
    try:
        return (yield)
    except (MissingExtraError, ModuleNotFoundError) as error:
        optional = isinstance(error, MissingExtraError) or error.name == "stable_baselines3"
        if optional and item.config.getini("playfield_games"):
            pytest.skip(str(error))
        raise
    except Exception as error:
        for moment in _moments_in(error):
            error.add_note(moment)
        raise


def _moments_in(error):
    """Where each game of the failed test has got to, so that it can be played again."""
    from playfield.core.engine.engine import Engine

    moments = {}
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for name, value in frame.f_locals.items():
            held = [value]
            for step in ("match", "engine"):
                held.append(getattr(held[-1], "__dict__", {}).get(step, held[-1]))
            if isinstance(engine := held[-1], Engine) and engine.started:
                episode = engine.episodes[0]
                seed = int(episode["seed"]) % 2**64
                action = f", after the action {engine.actions[0].squeeze().tolist()}"
                moments.setdefault(
                    id(engine),
                    f"`{name}` is {engine.setup.game.title} with seed {seed}, "
                    f"at step {episode['steps']}{action if episode['steps'] else ''}.",
                )
    return moments.values()


@pytest.fixture(autouse=True)
def repeatable_chance(request):
    """What a test leaves unseeded follows from its name, so it is the same in every run."""
    draws = random.Random(request.node.name)
    random.seed(draws.getrandbits(32))
    np.random.seed(draws.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbits", draws.getrandbits)
        patch.setattr("secrets.randbelow", draws.randrange)
        patch.setattr("numpy.random.bit_generator.randbits", draws.getrandbits, raising=False)
        yield


@pytest.fixture
def run_python(tmp_path, pytestconfig):
    """Runs code in a new interpreter that can import the test support, and returns its output."""

    def run(code, *arguments, **environment):
        folders = [*pytestconfig.getini("pythonpath"), SUPPORT, os.environ.get("PYTHONPATH")]
        path = os.pathsep.join(map(str, filter(None, folders)))
        done = subprocess.run(
            [sys.executable, "-c", code, *map(str, arguments)],
            env={**os.environ, "PYTHONPATH": path, **environment},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done

    return run
