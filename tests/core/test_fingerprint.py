"""A kernel's hash changes with all that its machine code depends on, and with nothing else."""

import importlib
import sys

import pytest

from playfield.core.compile.fingerprint import Fingerprint

FILES = {
    "__init__.py": "",
    "common.py": """
import enum, typing
import numba, numpy
from numba.extending import intrinsic, overload
from playfield.core.compile.compiler import inlined_rule, rule
from playfield.core.compile.records import Array, Record, i16, i32

LIMIT = 5
UNUSED = 1
STEPS = ((0, 1), (1, 0))
TABLE = numpy.array([3, 4])
Speeds = typing.NamedTuple("Speeds", [("walk", int), ("run", int)])
SPEEDS = Speeds(1, 2)

class Kind(enum.IntEnum):
    WALL = 1

class Hero(Record):
    health: i16
    doses: typing.Annotated[Array[i16], 4]

class Party(Record):
    heroes: Array[Hero]

@rule
def price(count: int) -> int:
    'What it costs.'
    return count * 11

def times(factor):
    @rule
    def scaled(value):
        return value * factor
    return scaled

double = times(2)

@numba.njit(fastmath=False)
def jitted():
    return 21

def extended():
    return 31

@overload(extended)
def _extended():
    return lambda: 32

@intrinsic
def emitted(context):
    return numba.int64(), lambda context, *_: context.get_constant(numba.int64, 41)

def describe():
    return "a hero"
""",
    "game/__init__.py": "",
    "game/rules.py": """
from .. import common
from ..common import Kind, Party, double, emitted, extended, jitted, price

def step(party):
    for x, y in common.STEPS:
        party.total = price(x) + double(y) + common.LIMIT + common.TABLE[0] + Kind.WALL
    return Party, jitted() + extended() + emitted() + common.SPEEDS.run
""",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    """Hashes a game in another project, in a new folder each time, after an edit to `common`."""

    def of(old="", new=""):
        assert old in FILES["common.py"]
        root = tmp_path / str(len(list(tmp_path.iterdir())))
        for name, text in FILES.items():
            file = root / "elsewhere" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace(old, new) if name == "common.py" else text)
        monkeypatch.syspath_prepend(root)
        try:
            return Fingerprint(importlib.import_module("elsewhere.game.rules").step).digest
        finally:
            for name in [name for name in sys.modules if name.startswith("elsewhere")]:
                del sys.modules[name]

    return of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("count * 11", "count * 12"),
        ("count * 11", "count + 11"),
        ("LIMIT = 5", "LIMIT = 7"),
        ("LIMIT = 5", "LIMIT = 5.0"),
        ("(1, 0))", "(1, 1))"),
        ("[3, 4]", "[3, 5]"),
        ('("walk", int), ("run", int)', '("run", int), ("walk", int)'),
        ("WALL = 1", "WALL = 2"),
        ("health: i16", "health: i32"),
        ("[i16], 4]", "[i16], 5]"),
        ("int) -> int", "int) -> bool"),
        ("@rule\ndef price", "@inlined_rule\ndef price"),
        ("times(2)", "times(3)"),
        ("return 21", "return 22"),
        ("fastmath=False", "fastmath=True"),
        ("lambda: 32", "lambda: 33"),
        ("int64, 41", "int64, 42"),
    ],
)
def test_an_edit_to_what_is_compiled_changes_the_hash(digest, old, new):
    assert digest(old, new) != digest()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 5", "\n\n# A comment.\nLIMIT = 5"),
        ("What it costs.", "The price."),
        ("    'What it costs.'\n", ""),
        ("UNUSED = 1", "UNUSED = 2"),
        ("a hero", "a knight"),
    ],
)
def test_other_edits_keep_the_hash(digest, old, new):
    assert digest(old, new) == digest()
