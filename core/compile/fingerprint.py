"""Hashes all that a kernel is compiled from, so that the cache never serves old rules.

It reads the objects in memory, as the compiler does, and never a file: a file can change after it
is imported. Line numbers, paths, comments and docstrings are left out.
"""

import builtins
import ctypes
import dis
import hashlib
import re
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Mapping
from enum import Enum, EnumMeta
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import imputils
from numba.core.typing import templates

from .records import RecordClass

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range)
_ADDRESS = re.compile(r"0x[0-9a-fA-F]+")
_USES_CONSTANT = frozenset(dis.hasconst)
_LOAD_GLOBAL, _STORE_NAME = dis.opmap["LOAD_GLOBAL"], dis.opmap["STORE_NAME"]

_compiler_code: dict[str, CodeType] = {}


def part_of_compiler() -> None:
    """Makes all the code of the calling module part of every fingerprint."""
    caller = sys._getframe(1)
    _compiler_code[caller.f_globals["__name__"]] = caller.f_code


class Fingerprint:
    """The hash of some values and of all that they refer to.

    `digest` is the hash, and `functions` has the hash of each function that was reached.
    """

    def __init__(self, *values: object) -> None:
        self.functions: dict[FunctionType, str] = {}
        self._classes: dict[type, str] = {}
        self._extensions = _extensions()
        compiler = [_read_code(code)[0] for _, code in sorted(_compiler_code.items())]
        self.digest = _hash(compiler, self._of(self._extensions.pop(None, [])), self._of(values))

    def _of(self, value: Any, names: frozenset[str] = frozenset()) -> object:
        """`value` as nested lists and strings. `names` are the attributes that may be read."""
        if type(value) in _PLAIN:
            return repr(value)
        if isinstance(value, Enum):
            return self._of(type(value)), repr(value.value)
        if isinstance(value, tuple | list):
            return self._of(type(value)), [self._of(item, names) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(repr(self._of(item)) for item in value)
        if isinstance(value, Mapping):
            return self._of(list(value.items()), names)
        if isinstance(value, np.ndarray | np.generic):
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, ModuleType):
            return self._of_module(value, names)
        if isinstance(value, FunctionType):
            return self._of_function(value)
        own = self._of_class(value) if isinstance(value, type) else self._of_instance(value)
        return own, self._of_extensions(value)

    def _of_extensions(self, value: object) -> list[object]:
        return [self._of(code) for code in self._extensions.get(id(value), ())]

    def _of_module(self, module: ModuleType, names: frozenset[str]) -> object:
        if _is_library(module.__name__):
            found = [vars(module)[name] for name in sorted(names & vars(module).keys())]
            return module.__name__, [code for it in found for code in self._of_extensions(it)]
        return [
            (name, self._of(getattr(module, name), names - {name}))
            for name in sorted(names)
            if not name.startswith("__") and hasattr(module, name)
        ]

    def _of_function(self, function: FunctionType) -> object:
        if _is_known(function.__globals__.get("__name__")):
            return function.__name__, self._of_extensions(function)
        if function not in self.functions:
            self.functions[function] = function.__name__  # stands in for it within a cycle
            code, global_names, names = _read_code(function.__code__)
            scope = function.__globals__
            used = [scope.get(name, vars(builtins).get(name)) for name in global_names]
            closed = [_contents(cell) for cell in function.__closure__ or ()]
            returns = function.__annotations__.get("return")
            self.functions[function] = _hash(
                code,
                self._of([used, closed, function.__defaults__, function.__kwdefaults__], names),
                returns if returns in (int, bool, float) else None,
                getattr(function, "inlined", False),
                self._of_extensions(function),
            )
        return self.functions[function]

    def _of_class(self, kind: Any) -> str:
        if kind not in self._classes:
            self._classes[kind] = name = f"{kind.__module__}.{kind.__qualname__}"
            self._classes[kind] = _hash(name, self._of(_members(kind)))
        return self._classes[kind]

    def _of_instance(self, value: Any) -> object:
        kind = type(value)
        if inner := getattr(value, "__wrapped__", None):
            # Such as a function under `numba.njit` or `numba.extending.intrinsic`.
            options = [getattr(value, name, None) for name in ("targetoptions", "locals")]
            fixed = None if getattr(value, "_can_compile", True) else value.nopython_signatures
            return kind.__name__, self._of([inner, options]), repr(fixed)
        if _is_known(kind.__module__) or not hasattr(value, "__dict__"):
            return kind.__name__, _ADDRESS.sub("", repr(value))
        plain = {name: item for name, item in vars(value).items() if type(item) in _PLAIN}
        return self._of(kind), self._of(plain)


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _contents(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that was never given a value
        return None


def _members(kind: Any) -> object:
    """What compiled code can learn from a class."""
    if isinstance(kind, RecordClass):
        return [getattr(kind, name, None) for name in ("_fields_", "_sized_", "_offsets_")]
    if issubclass(kind, ctypes.Array):
        return kind._type_, kind._length_
    if isinstance(kind, EnumMeta):
        members: Any = kind.__members__
        return issubclass(kind, int), {name: member.value for name, member in members.items()}
    if _is_known(kind.__module__):
        return None
    own = {name: item for name, item in vars(kind).items() if not name.startswith("__")}
    return kind.__bases__, own, _functions_of(kind)


@cache
def _read_code(code: CodeType) -> tuple[str, tuple[str, ...], frozenset[str]]:
    """A hash of the instructions, the globals that they load, and every name that they use."""
    # `dis.get_instructions` would add a tenth of a second to each start.
    instructions, constants = bytearray(code.co_code), []
    global_names, names, argument = [], set(code.co_names), 0
    for at in range(0, len(instructions), 2):
        operation, argument = instructions[at], argument << 8 | instructions[at + 1]
        if operation in _USES_CONSTANT:
            constants.append(code.co_consts[argument])
            instructions[at + 1] = 0  # a docstring moves the constants along
        elif operation == _LOAD_GLOBAL:
            global_names.append(code.co_names[argument >> 1])
        elif operation == _STORE_NAME and code.co_names[argument] == "__doc__":
            del constants[-1:]
        if operation != dis.EXTENDED_ARG:
            argument = 0
    for index, constant in enumerate(constants):
        if isinstance(constant, CodeType):
            constants[index], inner_globals, inner_names = _read_code(constant)
            global_names += inner_globals
            names |= inner_names
        elif isinstance(constant, frozenset):
            constants[index] = sorted(map(repr, constant))
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    digest = _hash(instructions, constants, code.co_names, parameters, code.co_exceptiontable)
    return digest, tuple(dict.fromkeys(global_names)), frozenset(names)


def _extensions() -> dict[int | None, list[Any]]:
    """The code that others have registered with Numba, by the id of the function that it extends.

    What extends an operator or an attribute is under None, since no name leads to it.
    """
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    registered = [(target, emit) for emit, target, _ in lowering.functions]
    for target, kind in typing.globals:
        for template in getattr(kind, "templates", ()):
            registered += [(target, it) for it in _functions_of(template) if it is not target]
    registered += [(None, it) for template in typing.attributes for it in _functions_of(template)]
    found = defaultdict(list)
    for target, code in registered:
        if isinstance(code, FunctionType) and not _is_known(code.__globals__.get("__name__")):
            unnamed = target is None or getattr(target, "__module__", None) == "_operator"
            found[None if unnamed else id(target)].append(code)
    return dict(found)


@cache
def _functions_of(kind: type) -> list[FunctionType]:
    items = list(vars(kind).values())  # to look at a lazy one may add others to the class
    members = (getattr(item, "__func__", item) for item in items)
    return [item for item in members if isinstance(item, FunctionType)]


def _is_known(module: str | None) -> bool:
    """Whether a name is enough to say what this module's functions and classes do."""
    return module in _compiler_code or _is_library(module or "")


@cache
def _is_library(module: str) -> bool:
    """Python's own modules and the compiler's libraries. Numba's cache checks their versions."""
    package = module.partition(".")[0]
    if package in ("numba", "llvmlite", "numpy"):
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    is_shadowed = file and not file.startswith(sysconfig.get_path("stdlib"))
    return package in sys.stdlib_module_names and not is_shadowed
