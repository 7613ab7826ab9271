"""Compiled rules mean what their Python means, and the cache never serves the wrong code."""

import os

import pytest
from games import COIN_RUN, make_vec

KERNEL = """
import numpy as np
from playfield.core.compiler import kernel
from playfield.core.records import Array, i8
from shop import price

@kernel("the till")
def total(counts: Array[i8], index: int) -> int:
    counts[index] += price()
    return counts[index]
"""
RULE = """
from playfield.core.compiler import rule

@rule
def price() -> int:
    return {}
"""
CALL = "import numpy, till; print(till.total(numpy.ones(2, numpy.int8), {}))"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "till.py").write_text(KERNEL)
    (tmp_path / "shop.py").write_text(RULE.format(5))
    return {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}


def test_a_kernel_compiles_once_and_again_when_a_rule_or_the_cache_changes(
    project, tmp_path, run_python
):
    def run():
        done = run_python(CALL.format(0), **project)
        return int(done.stdout), "Compiling the till" in done.stderr

    assert [run(), run()] == [(6, True), (6, False)]
    (tmp_path / "shop.py").write_text(RULE.format(7))
    assert run() == (8, True)
    for pattern in ("*.nbc", "*.nbi"):
        for file in (tmp_path / "cache").rglob(pattern):
            file.write_bytes(file.read_bytes()[:40])
        assert run() == (8, True)
    assert run() == (8, False)


def test_bounds_checks_catch_bad_indexes_and_overflow(project, run_python):
    code = """
import numpy, till
for first, index in ((1, 2), (1, -1), (125, 0)):
    try:
        till.total(numpy.full(2, first, numpy.int8), index)
    except Exception as error:
        print(type(error).__name__)
"""
    printed = run_python(code, NUMBA_BOUNDSCHECK="1", **project).stdout
    assert printed.split() == ["IndexError", "IndexError", "OverflowError"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_use_threads_after_its_parent_has(run_python):
    make_vec(COIN_RUN, 1)  # compiles, so that the alarm below times nothing but a hang
    code = """
import os, signal, games
envs = games.make_vec(games.COIN_RUN, 8, threads=2)
envs.reset(seed=0)
child = os.fork()
signal.alarm(120)
envs.step([2] * 8)
if child:
    assert os.waitpid(child, 0)[1] == 0
print(envs.engine.states.sum(), flush=True)
"""
    from_child, from_parent = run_python(code).stdout.split()
    assert from_child == from_parent
