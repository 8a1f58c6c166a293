"""Numba's compiler, without the work that kernels do not need. It saves a third of the time.

Numba optimises each function that a kernel calls, and makes machine code of it, only to do both
again once it is linked into its caller. Here a routine stays LLVM IR until it is part of a kernel.
"""

import copy
import gc
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

# These serve array expressions, closures, unrolled tuples and `with` blocks.
_UNUSED_PASSES = (
    typed_passes.NopythonRewrites,
    untyped_passes.InlineClosureLikes,
    untyped_passes.LiteralUnroll,
    untyped_passes.WithLifting,
)


class Pipeline(compiler.CompilerBase):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        # The compiler makes millions of objects that live until it ends.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()

    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _remembering_calls(self.state.typingctx)
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [each for each in manager.passes if each[0] not in _UNUSED_PASSES]
        manager.finalize()
        if self.state.library is None:
            codegen, name = self.state.targetctx.codegen(), self.state.func_id.func_qualname
            self.state.library = _KernelLibrary(codegen, name)
            self.state.library.enable_object_caching()
        return [manager]


def make_callable_in_kernels(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let kernels call a function, by position. It takes its caller's options, but for these."""
    options = options | {"no_compile": True, "no_cpython_wrapper": True}
    results: dict[tuple[Any, ...], Any] = {}

    def compiled(kinds: tuple[Any, ...]) -> Any:
        flags = ConfigStack().top().copy()
        for name, value in options.items():
            setattr(flags, name, value)
        key = flags.get_mangle_string(), *kinds
        if key not in results:
            typing, target = cpu_target.typing_context, cpu_target.target_context
            library = _RoutineLibrary(target.codegen(), function.__name__)
            results[key] = compiler.compile_extra(
                typing, target, function, kinds, None, flags, {}, library, Pipeline
            )
        return results[key]

    class Typer(AbstractTemplate):
        key = function

        def generic(self, kinds: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            return None if keywords else compiled(kinds).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    infer_global(function, types.Function(Typer))
    lower_builtin(function, types.VarArg(types.Any))(call)


class _KernelLibrary(JITCodeLibrary):
    """Optimised once, as a whole, and not also function by function."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _RoutineLibrary(JITCodeLibrary):
    """Only ever linked into another."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _remembering_calls(context: Any) -> Any:
    """Type inference goes over a function until nothing changes, and asks the same each time."""
    known: dict[tuple[Any, ...], Any] = {}

    def resolve(function: Any, kinds: Any, keywords: Any) -> Any:
        if keywords or isinstance(function, str):  # a constant index, which may not be hashable
            return context.resolve_function_type(function, kinds, keywords)
        key = function, *kinds
        if key not in known:
            known[key] = context.resolve_function_type(function, kinds, keywords)
        return known[key]

    remembering = copy.copy(context)
    remembering.resolve_function_type = resolve
    return remembering
