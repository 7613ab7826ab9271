"""The short policies in benchmarks/trivial."""

import importlib
import sys
from pathlib import Path
from unittest import mock

FOLDER = Path(__file__).parents[2] / "benchmarks" / "trivial"


def module_of(game):
    with mock.patch.object(sys, "path", [*sys.path, str(FOLDER.parent)]):
        return importlib.import_module(f"trivial.{game.replace('-', '_')}")
