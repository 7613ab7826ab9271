"""Fills the plain keys of a view from the state's records."""

from collections.abc import Callable
from enum import EnumMeta
from functools import cache
from typing import Any, TypeVar

from ..compile.records import Record, split

V = TypeVar("V")


def view_of(kind: Callable[..., V], record: Record, /, **given: Any) -> V:
    """A `kind` of TypedDict. Each key that is not `given` has the record's field of that name.

    A field that declares an enum gives its member's name, in lower case.
    """
    view: Any = {}
    for key, names in _keys_of(kind, type(record)):
        if key in given:
            view[key] = given[key]
        elif names is not None:
            view[key] = names[getattr(record, key)] if names else getattr(record, key)
    return view


@cache
def _keys_of(kind: Any, record: Any) -> list[tuple[str, dict[int, str] | None]]:
    """Each key, with the names of its field's values. None where the record has no such field."""
    keys = dict.fromkeys(kind.__annotations__)
    for key in keys.keys() & record._declared_.keys():
        enums: Any = [it for it in split(record._declared_[key])[1] if isinstance(it, EnumMeta)]
        keys[key] = {member.value: member.name.lower() for enum in enums for member in enum}
    return list(keys.items())
