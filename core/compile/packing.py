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
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cache, partial
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, Union, get_args, get_origin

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
    if get_origin(inner) in (Union, UnionType) and get_args(inner)[1:] == (NoneType,):
        return _packing_of(get_args(inner)[0])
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
            name = key if packing[1] in (int, float) else key.replace("second", "tick")
            fields[name] = key, *packing
    return fields


def _converted(
    model: type[BaseModel], settings: BaseModel, left_out: Container[str] = ()
) -> dict[str, Any]:
    return {
        name: convert(value)
        for name, (key, _, convert) in _fields_of(model).items()
        if name not in left_out and (value := getattr(settings, key)) is not None
    }


def tables_in(model: type[BaseModel]) -> tuple[type[BaseModel], ...]:
    """The classes of the tables that `model` holds, for a record that can take any one of them."""
    kinds = (field.annotation for field in model.model_fields.values())
    return tuple(it for it in kinds if isinstance(it, type) and issubclass(it, BaseModel))


class _PackedClass(RecordClass):
    def _declare(cls) -> dict[str, Any]:
        models = vars(cls).get("settings", ())
        cls._models_ = models if isinstance(models, tuple) else (models,)
        fields = {
            name: kind for it in cls._models_ for name, (_, kind, _) in _fields_of(it).items()
        }
        if vars(cls).get("by_level"):
            lists = {name: get_args(split(kind)[0]) for name, kind in fields.items()}
            fields |= {name: items[0] for name, items in lists.items() if items}
        return fields | super()._declare()

    def _table_of(cls, settings: BaseModel, left_out: Container[str] = ()) -> dict[str, Any]:
        model = next(it for it in cls._models_ if isinstance(settings, it))
        return _converted(model, settings, left_out)


class Packed(Record, metaclass=_PackedClass):
    """A record with a field for each number, flag, short list and table in its `settings` class.

    A field has its setting's name, except that `rest_seconds` with a `Unit` becomes `rest_ticks`.
    Annotations add fields, or give a setting's field another type. An array takes a table's values.
    `settings` may be a tuple of classes. A setting that is None, or of another class, gives zeros.
    With `by_level = True`, the record holds one item of each list: see `pack_levels`.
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
    table, types = kind._table_of(settings, given) | given, dict[str, Any](kind._fields_)
    for name, value in table.items():
        if isinstance(value, dict) and issubclass(types.get(name, object), ctypes.Array):
            table[name] = list(value.values())
    record = allocate(kind, **{name: len(table[name]) for name in kind._sized_})
    load(record, table)
    return record


def pack_levels(kind: type[P], settings: BaseModel) -> list[P]:
    """A `kind` for each place in the lists of `settings`, which are all as long."""
    table = kind._table_of(settings)
    lists = {name: value for name, value in table.items() if isinstance(value, list)}
    levels = zip(*lists.values(), strict=True)
    return [kind(**table | dict(zip(lists, level, strict=True))) for level in levels]
