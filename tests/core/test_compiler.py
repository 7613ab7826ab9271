"""Compiled rules mean what their Python means, and the cache never serves the wrong code."""

import os
import re

import numba
import numpy as np
import pytest
from games import COIN_RUN, make_vec

from playfield.core.compile.compiler import compile_kernel, rule
from playfield.core.compile.records import Array, i64

KERNEL = """
import numpy as np
from playfield.core.compile.compiler import kernel
from playfield.core.compile.records import Array, i8
from shop import price

@kernel("the till")
def total(counts: Array[i8], index: int) -> int:
    counts[index] += price()
    return counts[index]
"""
RULE = """
from playfield.core.compile.compiler import rule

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


def test_a_rule_edited_after_it_was_imported_is_not_cached_as_the_new_one(project, run_python):
    edit = f"import till, pathlib; pathlib.Path('shop.py').write_text({RULE.format(7)!r}); "
    assert int(run_python(edit + CALL.format(0), **project).stdout) == 6
    assert int(run_python(CALL.format(0), **project).stdout) == 8


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_kernels_compile_ahead_and_a_terminal_sees_the_seconds(project, run_python):
    code = """
import os, till
from playfield.core.compile.compiler import KERNELS
screen, terminal = os.openpty()
os.dup2(terminal, 2)
KERNELS[-1]()
print(os.read(screen, 65536))
"""
    shown = run_python(code, **project).stdout
    assert re.search(r"\\rCompiling the till\. This happens once\. \d+ s", shown)
    assert "Compiling" not in run_python(CALL.format(0), **project).stderr


BONUS = 1


@rule
def _bonus() -> int:
    return BONUS


def _pay(out: Array[i64]) -> None:
    out[0] = _bonus()


def test_a_constant_replaced_in_memory_reaches_the_next_kernel(monkeypatch):
    out = np.zeros(1, np.int64)
    for bonus in (1, 2, 1):
        monkeypatch.setitem(globals(), "BONUS", bonus)
        compile_kernel(_pay, "the bonus")(out)
        assert out[0] == bonus


SCRIPT = """
import numpy
from playfield.core.compile.compiler import compile_kernel, rule
from playfield.core.compile.records import Record, i16

class Purse(Record):
    coins: i16

@rule
def earn(purse: Purse) -> None:
    purse.coins += 3

def kernel_of(hook):
    def run(purse: Purse) -> int:
        hook(purse)
        return purse.coins
    return compile_kernel(run, "the purse")

print(kernel_of(earn)(Purse()))
"""


def test_rules_and_records_defined_in_a_script_are_cached(project, tmp_path, run_python):
    (tmp_path / "script.py").write_text(SCRIPT)
    code = "import runpy; runpy.run_path('script.py', run_name='__main__')"
    runs = [run_python(code, **project) for _ in range(2)]
    assert [(it.stdout, "Compiling" in it.stderr) for it in runs] == [("3\n", True), ("3\n", False)]


def test_what_two_processes_cached_under_one_name_is_kept_apart(project, tmp_path, run_python):
    (tmp_path / "purses.py").write_text("""
from playfield.core.compile.compiler import compile_kernel, rule

def kernel_for(price):
    @rule
    def cost() -> int:
        return price

    def pay() -> int:
        return cost()

    return compile_kernel(pay, "the purse")
""")
    code = """
import sys
import purses
print([purses.kernel_for(int(price))() for price in sys.argv[1:]])
"""
    for prices in ([3], [4], [3, 4]):
        assert run_python(code, *prices, NUMBA_OPT="0", **project).stdout == f"{prices}\n"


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


def test_a_rule_reaches_rules_through_numbas_own_functions_and_closures():
    @rule
    def double(value: int) -> int:
        return 2 * value

    @rule
    def quadruple(value: int) -> int:
        def twice(it):
            return double(it)

        return twice(twice(value))

    jitted = numba.njit(lambda value: quadruple(value) + 1)

    def run(value: int) -> int:
        return jitted(value) + quadruple(value) + double(value)

    assert compile_kernel(run, "a test")(3) == 13 + 12 + 6
