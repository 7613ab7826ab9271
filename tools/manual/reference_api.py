"""The reference's pages of names, each made from docstrings and the comments on fields."""

import dataclasses
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from typing import Any, get_args

from source_text import call_of, docstring, field_list, fields_of, names, page

import playfield
from playfield import authoring
from playfield.agents.search.simulator import Simulator, Worlds
from playfield.core import game, hooks
from playfield.core.observe.layout import Layout, Part
from playfield.envs.adapters.arguments import BatchArguments, EnvArguments
from playfield.envs.adapters.batch import GameBatch
from playfield.envs.adapters.single import GameEnv
from playfield.envs.adapters.vector import GameVectorEnv
from playfield.envs.adapters.zoo import GameAECEnv, GameParallelEnv
from playfield.envs.text import situation
from playfield.net import codes, messages, patches, short_codes
from playfield.render.level_editor import LevelEditor
from playfield.render.map_editor import MapEditor
from playfield.render.stage.stage import Stage

# What the reference shows must keep working. These are only for Playfield's own use.
_INTERNAL = {
    "act_in_kernel",
    *("act_on", "connect", "named", "on_end", "next_orders", "seat_report", "is_of"),
    *("to_plain", "from_plain", "Replay.apply", "Replay.begin", "Replay.of", "Replay.play"),
}
_MADE_BY_PLAYFIELD = (Simulator, Worlds, playfield.Replay, playfield.Snapshot, authoring.Situation)
_DRAWING = ("canvas", "sprites", "widgets", "effects", "keys", "defense")


def _is_ours(thing: Any) -> bool:
    name = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", "")
    return name.startswith("playfield.")


def _methods(kind: type, shown: set[Any]) -> Iterator[str]:
    """Its documented methods and properties. Those already `shown` on this page are only named."""
    own, shared = [], []
    members = {
        name: member
        for base in reversed(kind.__mro__)
        if _is_ours(base)
        for name, member in vars(base).items()
        if not name.startswith("_") and not {name, f"{base.__name__}.{name}"} & _INTERNAL
    }
    for name, member in members.items():
        member = getattr(member, "__func__", member)
        is_value = isinstance(member, property | cached_property)
        if not (is_value or inspect.isfunction(member)) or not member.__doc__:
            continue
        if member in shown:
            shared.append(name)
            continue
        shown.add(member)
        head = name if is_value else call_of(name, member)
        own.append(f"`{head}`\n:{textwrap.indent(docstring(member), '    ')[1:]}")
    yield from own
    if shared:
        yield f"As above: {names(shared)}."


def _entry(name: str, thing: Any, shown: set[Any], level: int = 2) -> Iterator[str]:
    yield f"{'#' * level} {name}"
    is_class = inspect.isclass(thing)
    has_init = is_class and "__init__" in vars(thing) and not dataclasses.is_dataclass(thing)
    if (has_init and thing not in _MADE_BY_PLAYFIELD) or inspect.isfunction(thing):
        call = call_of(name, thing.__init__ if is_class else thing)
        yield f"```py\n{textwrap.fill(call, 88, subsequent_indent='    ')}\n```"
    yield docstring(thing)
    if is_class:
        yield field_list(it for it in fields_of(thing) if it.name != "metadata")
        yield from _methods(thing, shown)


def _entries(things: Iterable[tuple[str, Any]], level: int = 2) -> list[str]:
    shown: set[Any] = set()
    return [block for name, thing in things for block in _entry(name, thing, shown, level)]


def _named(*things: Any) -> list[tuple[str, Any]]:
    return [(it.__name__, it) for it in things]


def api() -> str:
    public = [(name, getattr(playfield, name)) for name in playfield.__all__]
    # Functions come first, and a base class before the classes that are built on it.
    public.sort(key=lambda it: (inspect.isclass(it[1]), it[1] is not playfield.Policy))
    return page("The package `playfield`", *_entries([*public, *_named(Simulator, Worlds)]))


def envs() -> str:
    kinds = (GameEnv, GameVectorEnv, GameBatch, GameParallelEnv, GameAECEnv)
    return page("Envs", *_entries(_named(EnvArguments, BatchArguments, *kinds, Layout, Part)))


def authoring_page() -> str:
    things = [(name, getattr(authoring, name)) for name in authoring.__all__]
    values = [name for name, it in things if not _is_ours(it)]
    protocols = [
        it for it in vars(hooks).values() if inspect.isclass(it) and it.__module__ == hooks.__name__
    ]
    modules = [(name, import_module(f"playfield.render.{name}")) for name in _DRAWING]
    return page(
        "The module `playfield.authoring`",
        f"Types and constants: {names(values)}.",
        "## Classes and functions",
        *_entries([it for it in things if it[0] not in values] + _named(game.Prefetcher), 3),
        "## Hooks",
        docstring(hooks),
        *_entries([(it.__name__, it.__call__) for it in protocols], 3),
        "## Text",
        *_entries(_named(situation.View, situation.Words, situation.Compact), 3),
        "## In `playfield.render`",
        *_entries([*modules, *_named(Stage, LevelEditor, MapEditor)], 3),
    )


def protocol() -> str:
    def kinds(union: Any) -> Iterator[str]:
        for kind in get_args(union):
            fields = (it for it in fields_of(kind) if it.name in kind.model_fields)
            yield from (f"### {kind.type}", docstring(kind), field_list(fields))

    return page(
        f"The lobby's protocol, version {messages.PROTOCOL}",
        docstring(messages).partition("\n\n")[2],
        *("## From a client", *kinds(messages.Request)),
        *("## From the server", *kinds(messages.News)),
        "## Parts of messages",
        *_entries(_named(messages.Presence, messages.Outcome, messages.Seat), 3),
        *("## Patches", docstring(patches)),
        *("## Codes", docstring(codes), docstring(short_codes)),
    )
