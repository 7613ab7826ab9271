"""Lists of settings, made from their declarations: a game's config, recipes and `search.toml`."""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from source_text import fields_of, page

from playfield.agents.networks.recipe import Navigation, PictureBoard, Routes
from playfield.agents.search.search import Holding, SearchSettings
from playfield.agents.train.recipes import Recipe
from playfield.core.compile.packing import facts_of


def _line(key: str, default: Any, field: FieldInfo, meaning: str) -> str:
    has_default = not isinstance(default, dict | None)
    value = re.sub(r"\.0\b", "", f" = {json.dumps(default)}") if has_default else ""
    bounds = _range(field.rebuild_annotation())
    return f"- `{key}{value}`" + f" ({bounds})" * bool(bounds) + f": {meaning}" * bool(meaning)


def settings_list(model: Any, values: dict[str, Any]) -> str:
    """Each setting that declares its meaning. A default that tables do not share is left out."""
    return "\n".join(_setting_lines(model, "", [values]))


def _setting_lines(model: Any, prefix: str, tables: list[Any]) -> Iterator[str]:
    """`tables` has the defaults of each table of this `model`. Tables of one model share lines."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for key, field in fields.items():
        kind, given = field.annotation, [table[key] for table in tables]
        if field.description:
            if "<name>" in prefix:  # the user adds these tables, and may leave out a default
                given = [_default(field)]
            default = given[0] if given.count(given[0]) == len(given) else None
            yield _line(prefix + key, default, field, field.description)
        elif get_origin(kind) is dict and _is_model(kind := get_args(kind)[1]):
            named = [table for tables in given for table in tables.values()]
            yield from _setting_lines(kind, f"{prefix}{key}.<name>.", named)
        elif _is_model(kind):
            alike = [name for name, other in fields.items() if other.annotation is kind]
            name = key if len(alike) == 1 else f"<{', '.join(alike)}>"
            if key == alike[0]:
                alikes = [table[it] for table in tables for it in alike]
                yield from _setting_lines(kind, f"{prefix}{name}.", alikes)


def _commented_list(model: Any, prefix: str = "") -> str:
    """The keys of a model whose meanings are comments. Its own tables are left out."""
    bases = [it for it in reversed(model.__mro__) if _is_model(it) and it is not BaseModel]
    comments = {it.name: it.comment for base in bases for it in fields_of(base)}
    return "\n".join(
        _line(prefix + key, _default(field), field, field.description or comments[key])
        for key, field in model.model_fields.items()
        if not any(map(_is_model, (field.annotation, *get_args(field.annotation)[:1])))
    )


def _default(field: FieldInfo) -> Any:
    return None if field.is_required() else field.default


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _range(annotation: Any) -> str:
    """Of a number, or of the numbers in a list."""
    kind, facts = facts_of(annotation)
    if get_origin(kind) in (list, tuple):
        return _range(get_args(kind)[0])
    if "ge" not in facts or "le" not in facts:
        return ""
    unit = facts["unit"].name if "unit" in facts else ""
    return f"{facts['ge']:,} to {facts['le']:,} {unit}".strip()


def recipes() -> str:
    blocks = ["## A training run", _commented_list(Recipe)]
    for key, field in Recipe.model_fields.items():
        if _is_model(field.annotation):
            blocks += [f"### {key}", _commented_list(field.annotation, f"{key}.")]
    tables = {"routes": Routes, "navigation": Navigation, "picture_board": PictureBoard}
    for key, model in tables.items():
        blocks += [f"### network.{key}", _commented_list(model, f"network.{key}.")]
    search = (
        _commented_list(SearchSettings),
        Holding.__doc__,
        _commented_list(Holding, "holding."),
    )
    return page("Recipes", *blocks, "## search.toml", *search)
