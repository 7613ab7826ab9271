"""The fast way to compile rules, through private members of Numba.

Only kernels become machine code, each as one optimised whole. That compiles several times faster
than `numba.njit` on every function. Importing this module raises ImportError or AttributeError if
Numba has changed those members, and `numba_public` then takes its place.
"""

# Numba's compiler internals are untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalMemberAccess=false, reportArgumentType=false

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from llvmlite.binding import Linkage
from numba.core import caching, codegen, compiler, cpu, dispatcher, registry, types
from numba.core.typing import templates

from .fingerprint import part_of_compiler
from .lowering import ERROR_MODEL, declared_return

part_of_compiler()

_FLAGS = {"no_compile": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "nrt": False}
_PRIVATE_MEMBERS = {
    codegen.JITCodeLibrary: (
        *("_optimize_functions", "_optimize_final_module", "_finalize_final_module"),
        *("_final_module", "_finalized", "_codegen", "_data_layout"),
    ),
    caching.FunctionCache: ("_index_key",),
    dispatcher.Dispatcher: ("_cache",),
}


def _names_used_by(kind: type) -> set[str]:
    methods = (item for base in kind.__mro__ for item in vars(base).values())
    return {name for it in methods if isinstance(it, FunctionType) for name in it.__code__.co_names}


def _check_numba() -> None:
    """An override of a method that Numba no longer calls would do nothing, and not say so."""
    missing = [
        name for kind, names in _PRIVATE_MEMBERS.items() for name in {*names} - _names_used_by(kind)
    ]
    missing += {*_FLAGS, "forceinline", "error_model"} - compiler.Flags.options.keys()
    if list(inspect.signature(compiler.Compiler).parameters)[2:3] != ["library"]:
        missing.append("library")
    for owner, name in (
        (compiler, "compile_extra"),
        (cpu.CPUContext, "insert_user_function"),
        (cpu.CPUTargetOptions, "_nrt"),
        (codegen.JITCPUCodegen, "magic_tuple"),
    ):
        missing += [] if hasattr(owner, name) else [name]
    if missing:
        raise ImportError(f"it no longer uses {', '.join(sorted(missing))}")


_check_numba()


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


def register_rule(function: Any, signature_for: Callable[..., Any]) -> None:
    """Lets compiled code call `function`. `signature_for` takes the types of a call's arguments."""

    class Template(templates.AbstractTemplate):
        key = staticmethod(function)

        def generic(self, args: Any, kws: Any) -> Any:
            return signature_for(*args, **kws)

    templates.infer_global(function, types.Function(Template))


def compile_rule(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Compiles `function` for these types of arguments, and returns its signature."""
    flags = compiler.Flags()
    for name, value in _FLAGS.items():
        setattr(flags, name, value)
    flags.forceinline = getattr(function, "inlined", False)
    flags.error_model = ERROR_MODEL
    typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context
    library = _RuleLibrary(target.codegen(), function.__qualname__)
    result = compiler.compile_extra(
        typing, target, function, arguments, declared_return(function), flags, {}, library=library
    )
    target.insert_user_function(function, result.fndesc, [library])
    return result.signature


def make_dispatcher(function: Any, fastmath: bool) -> Any:
    """Numba's wrapper for a kernel, with nothing compiled yet."""
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    return numba.njit(pipeline_class=_KernelPipeline, fastmath=fastmath, **options)(function)


def enable_caching(kernel: Any) -> None:
    """Raises RuntimeError if there is nowhere to cache."""
    kernel.enable_caching()
    # Numba's own key pickles the kernel's closure, which fails for a game defined in a script.
    # The hash in the kernel's name already covers that, so only the processor is left to tell.
    kernel._cache._index_key = lambda _, generator: generator.magic_tuple()
