"""Compiles rules, through private members of Numba. So pyproject.toml admits only tested versions.

Only kernels become machine code, each as one optimised whole. That compiles several times faster
than `numba.njit` on every function.
"""

# Numba's compiler internals are untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalMemberAccess=false, reportArgumentType=false
# pyright: reportPrivateImportUsage=false

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from llvmlite import binding
from numba.core import codegen, compiler, config, registry, types
from numba.core.runtime import rtsys
from numba.core.typing import templates

from .fingerprint import part_of_compiler
from .lowering import ERROR_MODEL, declared_return, keep_record_loops_short
from .numba_pipeline import Pipeline

part_of_compiler()

_FLAGS = {"no_compile": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "nrt": False}
# LLVM optimises a rule again in each function that it is copied into, and a call to a large one
# costs next to nothing.
_MOST_INLINED = 3000  # instructions
_LEVEL = 2  # of optimisation. Level 3 takes longer, and its code is no faster.


class _RuleLibrary(codegen.JITCodeLibrary):
    """Holds a rule's own code until a kernel links it in: nothing is optimised or emitted."""

    size = 0  # in instructions, with all the rules that are copied into it

    def add_ir_module(self, ir_module: Any) -> None:
        called = sum(getattr(it, "size", 0) for it in self._linking_libraries)
        own = [function for function in ir_module.functions if function.blocks]
        self.size = called + sum(len(block.instructions) for it in own for block in it.blocks)
        for function in own:
            keep_record_loops_short(function)
            if self.size > _MOST_INLINED and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
                self.size = 0  # it adds only a call to its callers
        super().add_ir_module(ir_module)

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        """Numba would copy in every rule that this one can reach."""
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a function under `numba.njit` that calls this rule, and so needs those copies."""
        while self._linking_libraries:
            called = self._linking_libraries.pop()._get_module_for_linking()
            self._final_module.link_in(called, preserve=True)
        return super()._get_module_for_linking()


class _KernelLibrary(codegen.JITCodeLibrary):
    """Makes the rules private, so that they inline freely and never meet another kernel's."""

    def finalize(self) -> None:
        needed, found = {}, list(self._linking_libraries)
        while found:
            library = found.pop()
            if isinstance(library, _RuleLibrary) and library not in needed:
                found += library._linking_libraries
            needed[library] = None
        # Numba's own functions go last, since they are linked in only if they are called already.
        self._linking_libraries = [it for it in needed if not isinstance(it, _RuleLibrary)]
        rules = [it._final_module for it in needed if isinstance(it, _RuleLibrary)]
        self._rules = [it.name for rule in rules for it in rule.functions if not it.is_declaration]
        for rule in rules:
            self._final_module.link_in(rule, preserve=True)
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr or function.name in self._rules:
                function.linkage = binding.Linkage.internal
        # Numba would first run a set of passes that prepares reference counts for removal.
        builder = _pass_builder(*self._codegen.magic_tuple())
        builder.getModulePassManager().run(self._final_module, builder)


def _pass_builder(triple: str, processor: str, features: str) -> Any:
    if "+avx2" in features:  # vector code that gathers its items is slower than the plain loop
        features += ",+prefer-no-gather,+prefer-no-scatter"
    machine = binding.Target.from_triple(triple).create_target_machine(processor, features)
    options = binding.create_pipeline_tuning_options(min(_LEVEL, config.OPT))
    options.loop_vectorization = options.slp_vectorization = True
    return binding.create_pass_builder(machine, options)


class _KernelPipeline(Pipeline):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        target.refresh()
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
    pipeline = Pipeline(typing, target, library, arguments, declared_return(function), flags, {})
    result = pipeline.compile_extra(function)
    target.insert_user_function(function, result.fndesc, [library])
    return result.signature


def make_dispatcher(function: Any) -> Any:
    """Numba's wrapper for a kernel, with nothing compiled yet."""
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    return numba.njit(pipeline_class=_KernelPipeline, **options)(function)


def enable_caching(kernel: Any) -> None:
    """Raises RuntimeError if there is nowhere to cache."""
    kernel.enable_caching()
    # Numba's own key pickles the kernel's closure, which fails for a game defined in a script.
    # The hash in the kernel's name already covers that, so only the processor is left to tell.
    kernel._cache._index_key = lambda _, generator: generator.magic_tuple()
    kernel._cache.load_overload = partial(_load_cached, kernel._cache)


def _load_cached(cache: Any, signature: Any, target: Any) -> Any:
    """Numba would first import all that it can compile, which takes longer than the loading."""
    rtsys.initialize(target)
    return cache._load_overload(signature, target)
