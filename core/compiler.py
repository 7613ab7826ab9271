"""Compiles rules: plain Python functions over integers, records and arrays.

`@rule` leaves a function as it is, so Python can call and debug it, and lets compiled code call
it too. `@kernel` marks where Python crosses into compiled code. Only kernels become machine code,
each as one optimised whole that is cached on disk; that compiles several times faster than
`numba.njit` on every function.
"""

# Numba's compiler internals are untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalMemberAccess=false, reportArgumentType=false

import inspect
import sys
import threading
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_origin

import numba
from llvmlite.binding import Linkage
from numba.core import codegen, compiler, event, registry, types
from numba.core.typing import templates

from .fingerprint import fingerprint
from .lowering import CHECKED, INDEXES, ArrayType, read_type
from .records import Array, element_of, storage_of

F = TypeVar("F", bound=Callable[..., Any])

_DECLARED = {int: types.int64, bool: types.boolean, float: types.float32}
_inlined: set[Any] = set()


class _RuleLibrary(codegen.JITCodeLibrary):
    """Holds a rule's code until a kernel links it in: nothing is optimised or emitted."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(codegen.JITCodeLibrary):
    """Makes the rules private, so that they inline freely and never meet another kernel's."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class _KernelPipeline(compiler.Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        library = _KernelLibrary(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


def _widened(kind: Any) -> Any:
    """One type for all integers and one for all floats, so that a rule compiles once."""
    if isinstance(kind, INDEXES):
        return types.int64
    return types.float32 if isinstance(kind, types.Float) else types.unliteral(kind)


def _compile_rule(function: Any, arguments: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.forceinline = function in _inlined
    flags.error_model = "python" if CHECKED else "numpy"
    typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context
    library = _RuleLibrary(target.codegen(), function.__qualname__)
    returns = _DECLARED.get(function.__annotations__.get("return"))
    result = compiler.compile_extra(
        typing, target, function, arguments, returns, flags, {}, library=library
    )
    target.insert_user_function(function, result.fndesc, [library])
    return result.signature.replace(pysig=inspect.signature(function))


def rule(function: F) -> F:
    """Lets compiled code call `function`. It may not allocate, recurse or use strings."""
    compiled: dict[tuple[Any, ...], Any] = {}

    class Template(templates.AbstractTemplate):
        key = staticmethod(function)

        def generic(self, args: Any, kws: Any) -> Any:
            arguments = tuple(map(_widened, inspect.signature(function).bind(*args, **kws).args))
            if arguments not in compiled:
                compiled[arguments] = _compile_rule(function, arguments)
            return compiled[arguments]

    templates.infer_global(function, types.Function(Template))
    return function


def inlined_rule(function: F) -> F:
    """A `rule` that is copied into each caller, so that a constant argument unrolls its loops."""
    _inlined.add(function)
    return rule(function)


class _Notice(event.Listener):
    """Explains the pause, once, when a kernel is not in the cache."""

    told: set[str] = set()

    def __init__(self, title: str) -> None:
        self.title = title

    def on_start(self, event: Any) -> None:
        if self.title not in self.told:
            self.told.add(self.title)
            print(f"Compiling {self.title}. This happens once.", file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass


def _argument_type(annotation: Any) -> Any:
    if get_origin(annotation) is Array:
        return ArrayType(element_of(annotation))
    return read_type(storage_of(annotation))


@cache  # Numba resets the record by which Python would say it only once
def _warn_of_no_cache() -> None:
    warnings.warn(
        "Playfield has nowhere to cache compiled code, so it compiles on every start. "
        "Set NUMBA_CACHE_DIR to a writable folder.",
        stacklevel=2,
    )


def compile_kernel(function: Any, title: str, fastmath: bool = False) -> Callable[..., Any]:
    """Machine code for `function`, from the cache if it is there. It releases the GIL.

    The annotations are the signature: integers, records, and `Array[...]` for any contiguous
    buffer. Nothing checks that the caller keeps to them. `fastmath` lets its own sums of floats
    be reordered, so their rounding depends on the machine: never use it for a game.
    """
    arguments = tuple(
        _argument_type(parameter.annotation)
        for parameter in inspect.signature(function, eval_str=True).parameters.values()
    )
    # Numba checks only the kernel's own file, so the name carries a hash of all that it calls.
    function.__qualname__ = f"{function.__name__}_{fingerprint(function, CHECKED)}"
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(pipeline_class=_KernelPipeline, fastmath=fastmath, **options)(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        _warn_of_no_cache()
    with event.install_listener("numba:compile", _Notice(title)):
        try:
            entry = dispatcher.compile(arguments)
        except numba.core.errors.NumbaError:
            raise
        except Exception:  # a damaged cache file can fail to unpickle in any way at all
            dispatcher._cache.flush()
            entry = dispatcher.compile(arguments)
    _loaded.append(dispatcher)
    return entry


_loaded: list[Any] = []  # machine code lives as long as its dispatcher
_lock = threading.RLock()


def kernel(title: str, fastmath: bool = False) -> Callable[[F], F]:
    """Makes a function that Python calls run as machine code, compiled at its first call."""

    def decorate(function: F) -> Any:
        entry = None

        def call(*arguments: Any) -> Any:
            nonlocal entry
            if entry is None:
                with _lock:
                    entry = entry or compile_kernel(function, title, fastmath)
            return entry(*arguments)

        call.__doc__ = function.__doc__
        return call

    return decorate
