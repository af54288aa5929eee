"""Teach numba to translate each kernel on its own, and to optimise the whole loop only once.

Left alone, numba optimises and assembles every function together with all that it calls, and so
the innermost ones a dozen times. It also hands each call every array of a `Simulation`, as some
150 numbers. Both took most of the time to compile.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
)


def register_kernel(function: Callable[..., Any], is_inlined: bool) -> None:
    """Let compiled code call this function, with positional arguments."""

    @cache
    def translated(arguments: tuple[Any, ...]) -> Any:
        flags, target = compiler.Flags(), cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", is_inlined
        flags.fastmath = {"contract", "arcp"}  # These change only the rounding.
        library = _Unoptimised(target.codegen(), function.__name__)
        contexts = (cpu_target.typing_context, target)
        return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library)

    class Signature(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _: Any) -> Any:
            return translated(tuple(map(types.unliteral, arguments))).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = translated(signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal_no_propagate(builder, callee.fndesc, signature, values)[1]

    templates.infer_global(function, types.Function(Signature))
    lower_builtin(function, types.VarArg(types.Any))(call)


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Reference(types.Type):  # type: ignore[misc]
    """The address of a named tuple, with the same fields."""

    def __init__(self, fields: Any) -> None:
        self.fields = fields
        super().__init__(f"Reference({fields})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.fields.instance_class.__name__, ()


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        pointer = manager.lookup(reference.fields).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _FieldType(templates.AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.fields[reference.fields.fields.index(name)]


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, reference: _Reference, address: Any, name: str) -> Any:
    number = reference.fields.fields.index(name)
    value = builder.load(cgutils.gep_inbounds(builder, address, 0, number))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _by_reference(_: Any, fields: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = cgutils.alloca_once_value(builder, values[0])
        # Only a barrier: a field that never changes must not be read before it is set.
        barrier = ir.FunctionType(address.type, [address.type])
        return builder.asm(barrier, "", "=r,0,~{memory}", [address], side_effect=True)

    return _Reference(fields)(fields), code


by_reference = intrinsic(_by_reference)
