"""Tells LLVM which loads and stores cannot touch the same memory.

Without this it must assume that any store may change any field, and so loads each again. The rule
is C's: two different fields never overlap, nor do arrays of different types. An array of bytes
may overlap anything, so only bytes may be seen as another type.
"""

import ctypes
from typing import Any

from llvmlite import ir

from .fingerprint import part_of_compiler

part_of_compiler()

BYTE_TYPES = (ctypes.c_int8, ctypes.c_uint8)

_OFFSET = ir.IntType(64)(0)


def place_of_items(element: Any) -> str | None:
    """The `place` of an array's numbers."""
    return None if element in BYTE_TYPES else f"array of {element.__name__}"


def mark_place(access: Any, place: str | None) -> Any:
    """Says that a load or a store overlaps only those of the same `place`. None is anywhere."""
    if access is not None and place is not None:
        module = access.module
        kind = module.add_metadata([place, module.add_metadata(["playfield"]), _OFFSET])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, _OFFSET]))
    return access
