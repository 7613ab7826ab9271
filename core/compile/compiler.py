"""Compiles rules: plain Python functions over integers, records and arrays.

`@rule` leaves a function as it is, so Python can call and debug it, and lets compiled code call
it too. `@kernel` marks where Python crosses into compiled code. Kernels are cached on disk.

With `NUMBA_DISABLE_JIT=1` nothing is compiled, and the same rules run as plain Python.
"""

# pyright: reportAttributeAccessIssue=false

import gc
import inspect
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, get_origin

from numba.core import errors

from . import interpreter, numba_private
from .fingerprint import Fingerprint, part_of_compiler
from .lowering import CHECKED, ArrayType, read_type, renamed, widened
from .notices import compile_notice
from .records import INTERPRETED, Array, element_of, storage_of

part_of_compiler()

F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list[Callable[[], object]] = []  # calling an item compiles one of the imported `@kernel`s

_signatures: dict[tuple[Any, tuple[Any, ...]], Any] = {}  # by rule and types of arguments
_hashes: dict[Any, str | None] = {}  # of each function that a kernel used; None once it changed
_dispatchers: list[Any] = []  # machine code lives as long as its dispatcher
_lock = threading.RLock()


def rule(function: F) -> F:
    """Lets compiled code call `function`. It may not allocate, recurse or use strings.

    Compiled, every integer argument has 64 bits and every float argument 32. So has a result that
    is annotated `int` or `float`.
    """
    if INTERPRETED:
        return interpreter.as_rule(function)

    def signature_for(*args: Any, **kws: Any) -> Any:
        parameters = inspect.signature(function)
        key = function, tuple(map(widened, parameters.bind(*args, **kws).args))
        if key not in _signatures:
            _signatures[key] = numba_private.compile_rule(*key).replace(pysig=parameters)
        return _signatures[key]

    numba_private.register_rule(function, signature_for)
    return function


def inlined_rule(function: F) -> F:
    """A `rule` that is copied into each caller, so that a constant argument unrolls its loops."""
    function.inlined = True  # pyright: ignore[reportFunctionMemberAccess]
    return rule(function)


def kernel(title: str) -> Callable[[F], F]:
    """Makes a function that Python calls run as machine code, compiled at its first call.

    The arguments are those of `compile_kernel`.
    """

    def decorate(function: F) -> Any:
        entry = None

        def load() -> Callable[..., Any]:
            nonlocal entry
            with _lock:
                entry = entry or compile_kernel(function, title)
            return entry

        def call(*arguments: Any) -> Any:
            return (entry or load())(*arguments)

        KERNELS.append(load)
        call.__doc__ = function.__doc__
        return call

    return decorate


def compile_kernel(function: Any, title: str) -> Callable[..., Any]:
    """Machine code for `function`, from the cache if it is there. It releases the GIL.

    Args:
        function: Its annotations are the signature: integers, records, and `Array[...]` for any
            contiguous buffer. Nothing checks that the caller keeps to them.
        title: What the user is told is being compiled.
    """
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    annotations = [parameter.annotation for parameter in parameters]
    storages = [
        (True, element_of(it)) if get_origin(it) is Array else (False, storage_of(it))
        for it in annotations
    ]
    if INTERPRETED:
        return interpreter.as_kernel(function, storages)
    with _lock:
        fingerprint = Fingerprint(function, storages, CHECKED)
        # Numba checks only the kernel's own file, so the name carries a hash of all that it uses.
        named = renamed(function, f"{function.__name__}_{fingerprint.digest}")
        dispatcher = numba_private.make_dispatcher(named)
        if _changed_in_memory(fingerprint):
            _signatures.clear()
        else:
            try:
                numba_private.enable_caching(dispatcher)
            except RuntimeError:
                _warn_of_no_cache()
        _dispatchers.append(dispatcher)
        arguments = tuple(ArrayType(it) if is_array else read_type(it) for is_array, it in storages)
        with compile_notice(title), _no_collection():
            return _load_or_compile(dispatcher, arguments)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Compiling makes millions of objects, and Python's search for cycles would slow it down."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _changed_in_memory(fingerprint: Fingerprint) -> bool:
    """Whether a rule, or something that it uses, was replaced since another kernel used it.

    That happens in notebooks. Numba may still hold old code for it, which must not be cached.
    """
    for function, digest in fingerprint.functions.items():
        if _hashes.setdefault(function, digest) != digest:
            _hashes[function] = None
    return any(_hashes[function] is None for function in fingerprint.functions)


def _load_or_compile(dispatcher: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    try:
        return dispatcher.compile(arguments)
    except errors.NumbaError:
        raise
    except Exception:  # a damaged cache can fail in any way, and a full disk cannot be written
        if not dispatcher.signatures:
            dispatcher.recompile()  # empties the kernel's cache
        return dispatcher.compile(arguments)


@cache  # Numba resets the record by which Python would say it only once
def _warn_of_no_cache() -> None:
    warnings.warn(
        "Playfield has nowhere to cache compiled code, so it compiles on every start. "
        "Set NUMBA_CACHE_DIR to a writable folder.",
        stacklevel=2,
    )
