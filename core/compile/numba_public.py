"""The slow way to compile rules, through Numba's documented extension API.

It has the same functions as `numba_private`, and gives the same results.
"""

# Numba's extension API is untyped.
# pyright: reportAttributeAccessIssue=false, reportArgumentType=false, reportCallIssue=false

import inspect
import uuid
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import lower_builtin, type_callable

from .fingerprint import part_of_compiler
from .lowering import ERROR_MODEL, declared_return, renamed

part_of_compiler()

_dispatchers: dict[tuple[Any, tuple[Any, ...]], Any] = {}  # by rule and types of arguments
_replaced: list[Any] = []  # a kernel may still call their machine code


def register_rule(function: Any, signature_for: Callable[..., Any]) -> None:
    """Lets compiled code call `function`. `signature_for` takes the types of a call's arguments."""
    signature_for.pysig = inspect.signature(function)  # pyright: ignore[reportFunctionMemberAccess]
    type_callable(function)(lambda _: signature_for)

    @lower_builtin(function, numba.types.VarArg(numba.types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compiled = numba.typeof(_dispatchers[function, tuple(signature.args)])
        return context.get_function(compiled, signature)(builder, values)


def compile_rule(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Compiles `function` for these types of arguments, and returns its signature."""
    # Cached kernels share their functions by name, and two processes can give different code the
    # same name. So every name is made unique.
    unique = renamed(function, f"{function.__name__}_{uuid.uuid4().hex}")
    returns = declared_return(function)
    compiled = numba.njit(
        [returns(*arguments) if returns else arguments],
        error_model=ERROR_MODEL,
        forceinline=getattr(function, "inlined", False),
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        fastmath=False,
    )(unique)
    _replaced.append(_dispatchers.get((function, arguments)))
    _dispatchers[function, arguments] = compiled
    return compiled.nopython_signatures[0]


def make_dispatcher(function: Any, fastmath: bool) -> Any:
    """Numba's wrapper for a kernel, with nothing compiled yet."""
    return numba.njit(nogil=True, fastmath=fastmath)(function)


def enable_caching(kernel: Any) -> None:
    """Raises RuntimeError if there is nowhere to cache."""
    # Numba pickles the kernel's closure, which fails for a game defined in a script.
    closed = inspect.getclosurevars(kernel.py_func).nonlocals.values()
    if all(getattr(value, "__module__", None) != "__main__" for value in closed):
        kernel.enable_caching()
