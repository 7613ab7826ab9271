"""Numba's pipeline for one function, without the work that rules have no use for.

Rules allocate nothing, so nothing needs to be freed, and no expression of arrays to be fused.
"""

# Numba's compiler internals are untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalMemberAccess=false, reportArgumentType=false
# pyright: reportPrivateImportUsage=false

import copy
from functools import cache
from types import BuiltinFunctionType, CodeType
from typing import Any

from numba.core import compiler, cpu, typed_passes, types, typing, untyped_passes
from numba.extending import models, register_model

from .division import EMITTERS
from .fingerprint import part_of_compiler
from .lowering import CHECKED, ArrayType

part_of_compiler()

_NEVER_NEEDED = (typed_passes.NopythonRewrites, typed_passes.IRLegalization)
_FOR_INNER_FUNCTIONS = (untyped_passes.InlineClosureLikes,)
_SETTLED = (types.Number, types.Boolean, types.IntEnumMember, ArrayType)  # inference keeps these

_sizes: dict[str, int] = {}  # by LLVM's name for a type
_signatures: dict[tuple[Any, ...], Any] = {}  # by built-in function and the types of its arguments


def _is_settled(args: Any, kws: Any) -> bool:
    return not kws and all(isinstance(it, _SETTLED) for it in args)


class _Operator(types.Function):
    """Remembers its signatures. Numba would try every overload of `+` for each `+` in a game."""

    def __init__(self, templates: Any) -> None:
        super().__init__(templates)
        self._known: dict[Any, Any] = {}

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if not _is_settled(args, kws):
            return super().get_call_type(context, args, kws)
        if (key := tuple(args)) not in self._known:
            self._known[key] = super().get_call_type(context, args, kws)
        return self._known[key]


register_model(_Operator)(models.OpaqueModel)
_operator_for = cache(lambda function: _Operator(function.templates))


class _TypingContext(typing.Context):
    def load_additional_registries(self) -> None:
        """Numba's own context has loaded them, and this one shares its tables."""

    def resolve_value_type(self, val: Any) -> Any:
        if isinstance(val, BuiltinFunctionType) and val.__module__ == "_operator":
            return _operator_for(self._get_global_type(val))
        return super().resolve_value_type(val)

    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        function = getattr(func, "typing_key", func)
        built_in = getattr(function, "__module__", None) in ("_operator", "builtins")
        if not built_in or not _is_settled(args, kws):
            return super().resolve_function_type(func, args, kws)
        if (key := (func, *args)) not in _signatures:
            _signatures[key] = super().resolve_function_type(func, args, kws)
        return _signatures[key]


class _TargetContext(cpu.CPUContext):
    def load_additional_registries(self) -> None:
        """As in `_TypingContext`."""

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        emit = EMITTERS.get(fn.typing_key) if isinstance(fn, _Operator) else None
        if emit and not CHECKED and sig.args == (types.int64, types.int64):
            return emit
        return super().get_function(fn, sig, _firstcall)

    def get_abi_sizeof(self, ty: Any) -> int:
        """Numba would have LLVM parse a module, for each variable."""
        if (name := str(ty)) not in _sizes:
            _sizes[name] = super().get_abi_sizeof(ty)
        return _sizes[name]


@cache  # Numba compiles an overload again for each context
def _copy_as(kind: type, context: Any) -> Any:
    made = copy.copy(context)
    made.__class__ = kind
    return made


class Pipeline(compiler.Compiler):
    def __init__(self, typing_context: Any, target_context: Any, *rest: Any) -> None:
        typing_context = _copy_as(_TypingContext, typing_context)
        target_context = _copy_as(_TargetContext, target_context)
        target_context.typing_context = typing_context
        super().__init__(typing_context, target_context, *rest)

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        nests = any(isinstance(it, CodeType) for it in self.state.func_id.code.co_consts)
        unused = _NEVER_NEEDED + (() if nests else _FOR_INNER_FUNCTIONS)
        passes.passes = [it for it in passes.passes if it[0] not in unused]
        passes.finalize()
        return [passes]
