"""Carries settings to the compiled rules, so that each is declared only once.

Seconds = Annotated[float, Field(ge=0, le=600), Unit("seconds", ticks)]

class Config(Settings):
    respawn: Seconds = setting("Until a fallen soldier returns")

class Rules(Packed):
    settings = Config    # gives `respawn`, in ticks
    split: i32           # a field that is not a setting

rules = pack(Rules, config, split=0)
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic.fields import FieldInfo

from .records import Array, Record, RecordClass, allocate, f32, i32, load, split


@dataclass(frozen=True)
class Unit:
    """What a setting is measured in, and the function that gives the rules' whole number for it."""

    name: str
    convert: Callable[[Any], int]


def setting(meaning: str, default: Any = ..., **more: Any) -> Any:
    """Declares what a setting means, for the manual. `more` goes to pydantic's `Field`."""
    return Field(default, description=meaning, **more)


def facts_of(annotation: Any) -> tuple[Any, dict[str, Any]]:
    """The plain type of a setting, and those that it has of `unit`, its bounds and its lengths."""
    inner, details = split(annotation)
    facts = {}
    for detail in details:
        for fact in detail.metadata if isinstance(detail, FieldInfo) else [detail]:
            names = ("ge", "le", "lt", "min_length", "max_length")
            facts |= {name: getattr(fact, name) for name in names if hasattr(fact, name)}
            facts |= {"unit": fact} if isinstance(fact, Unit) else {}
    return inner, facts


def _packing_of(annotation: Any) -> tuple[Any, Callable[[Any], Any]] | None:
    """How a record declares a setting, and what converts its value. None if it cannot hold it."""
    inner, facts = facts_of(annotation)
    if "unit" in facts:
        return i32, facts["unit"].convert
    if inner in (bool, int, float):
        return {bool: bool, int: i32, float: f32}[inner], inner
    if isinstance(inner, type) and issubclass(inner, BaseModel):
        return (_record_of(inner), partial(_converted, inner)) if _fields_of(inner) else None
    if get_origin(inner) in (list, tuple) and (item := _packing_of(get_args(inner)[0])):
        items, convert = get_args(inner), item[1]
        is_fixed = get_origin(inner) is tuple and ... not in items
        if length := len(items) if is_fixed else facts.get("max_length"):
            return Annotated[Array[item[0]], length], lambda values: list(map(convert, values))
    return None


@cache
def _fields_of(model: type[BaseModel]) -> dict[str, tuple[str, Any, Callable[[Any], Any]]]:
    """By field of the record: the setting's key, the field's type, and what converts the value."""
    fields = {}
    for key, field in model.model_fields.items():
        annotation = field.rebuild_annotation()
        if packing := _packing_of(annotation):
            name = key if packing[1] in (int, float) else key.replace("_second", "_tick")
            fields[name] = key, *packing
    return fields


def _converted(model: type[BaseModel], settings: BaseModel) -> dict[str, Any]:
    fields = _fields_of(model).items()
    return {name: convert(getattr(settings, key)) for name, (key, _, convert) in fields}


class _PackedClass(RecordClass):
    def _declare(cls) -> dict[str, Any]:
        fields = _fields_of(cls.settings) if "settings" in vars(cls) else {}
        return {name: kind for name, (_, kind, _) in fields.items()} | super()._declare()


class Packed(Record, metaclass=_PackedClass):
    """A record with a field for each number, flag, short list and table in its `settings` class.

    A field has its setting's name, except that `rest_seconds` with a `Unit` becomes `rest_ticks`.
    Annotations add fields, or give a setting's field another type. An array takes a table's values.
    """

    if TYPE_CHECKING:
        settings: Any

        def __getattr__(self, name: str) -> Any: ...


P = TypeVar("P", bound=Packed)


@cache
def _record_of(model: type[BaseModel]) -> RecordClass:
    return _PackedClass(
        model.__name__, (Packed,), {"settings": model, "__module__": model.__module__}
    )


def pack(kind: type[P], settings: BaseModel, /, **given: Any) -> P:
    """A `kind` that holds `settings`. `given` has its other fields, or replaces a setting."""
    table, types = _converted(kind.settings, settings) | given, dict[str, Any](kind._fields_)
    for name, value in table.items():
        if isinstance(value, dict) and issubclass(types.get(name, object), ctypes.Array):
            table[name] = list(value.values())
    record = allocate(kind, **{name: len(table[name]) for name in kind._sized_})
    load(record, table)
    return record
