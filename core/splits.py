"""Assigns generated levels to train, validation or test by a hash of their layout."""

from .compile.compiler import rule
from .compile.records import Array
from .streams import mix

SPLITS = ("train", "validation", "test")

# One draw in eight is a test level, so all of these miss about once in 10**59 resets.
MAX_REDRAWS = 1024


@rule
def hash_layout(digest: int, values: Array[int]) -> int:
    """Folds `values` into `digest`. Start from 0."""
    for value in values:
        digest = mix(digest, value)
    return digest


@rule
def split_of(digest: int) -> int:
    """The index in `SPLITS` of a layout: six in eight train, one validation, one test."""
    return max(0, (mix(digest, 0) & 7) - 5)
