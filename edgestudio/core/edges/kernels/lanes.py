"""Sixteen int32 values that kernels treat as one. LLVM maps them onto whatever vector registers the processor has.

The matchers' loops are too short for the compiler to vectorise by itself. The operators + - * & < > == work lane by
lane, on two vectors or on a vector and an integer, and a comparison gives −1 for true and 0 for false.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANE_BITS = 4
LANES = 1 << LANE_BITS
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_INT, LANES)


class _Lanes(types.Type):
    pass


_TYPE = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _TYPE:
        return value
    first = builder.insert_element(_VECTOR(None), context.cast(builder, value, kind, types.int32), _INT(0))
    return builder.shuffle_vector(first, first, _VECTOR(None))


def _on_vectors(result: Any, kinds: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """What an intrinsic returns, for one whose arguments are all vectors, or integers that stand for them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_spread(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    return result(*kinds), generate


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _address(context: Any, builder: Any, kind: Any, array: Any, block: Any) -> Any:
    data = builder.bitcast(context.make_array(kind)(context, builder, array).data, _VECTOR.as_pointer())
    return builder.gep(data, [block])


@intrinsic
def load(typing: Any, array: Any, block: Any) -> Any:
    """The values from `block · LANES` on, of a contiguous int32 array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return (_TYPE(array, types.intp), generate) if array.dtype == types.int32 else None


@intrinsic
def store(typing: Any, array: Any, block: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _spread(context, builder, values[2], value)
        builder.store(vector, _address(context, builder, array, *values[:2]), align=4)

    return (types.void(array, types.intp, value), generate) if array.dtype == types.int32 else None


@intrinsic
def lane_numbers(typing: Any) -> Any:
    return _on_vectors(_TYPE, (), lambda builder: _VECTOR(list(range(LANES))))


@intrinsic
def where(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    def emit(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
        return builder.select(builder.icmp_signed("!=", condition, _VECTOR(None)), yes, no)

    return _on_vectors(_TYPE, (condition, yes, no), emit)


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    return _on_vectors(_TYPE, (value,), lambda builder, vector: vector)


@intrinsic
def bits(typing: Any, condition: Any) -> Any:
    """A bit for each lane that is true, the first lane's lowest."""

    def emit(builder: Any, condition: Any) -> Any:
        flags = builder.bitcast(builder.icmp_signed("!=", condition, _VECTOR(None)), ir.IntType(LANES))
        return builder.zext(flags, ir.IntType(64))

    return _on_vectors(types.int64, (condition,), emit)


@intrinsic
def lower(typing: Any, left: Any, right: Any) -> Any:
    return _on_vectors(_TYPE, (left, right), lambda builder, *both: _call(builder, "llvm.smin.v16i32", _VECTOR, *both))


@intrinsic
def lower_unsigned(typing: Any, left: Any, right: Any) -> Any:
    return _on_vectors(_TYPE, (left, right), lambda builder, *both: _call(builder, "llvm.umin.v16i32", _VECTOR, *both))


@intrinsic
def least(typing: Any, values: Any) -> Any:
    return _on_vectors(
        types.int32, (values,), lambda b, vector: _call(b, "llvm.vector.reduce.smin.v16i32", _INT, vector)
    )


def _hundredths(real: Any, suffix: str) -> Any:
    reals = ir.VectorType(real, LANES)

    def emit(builder: Any, *vectors: Any) -> Any:
        across, down, limit = (builder.sitofp(vector, reals) for vector in vectors[:3])
        square = builder.fadd(builder.fmul(across, across), builder.fmul(down, down))
        length = builder.fmul(_call(builder, f"llvm.sqrt.v16{suffix}", reals, square), reals([100.0] * LANES))
        rounded = builder.fptosi(_call(builder, f"llvm.rint.v16{suffix}", reals, length), _VECTOR)
        return builder.select(builder.fcmp_ordered("<=", square, limit), rounded, vectors[3])

    @intrinsic
    def hundredths(typing: Any, across: Any, down: Any, limit: Any, otherwise: Any) -> Any:
        """The rounded length of each offset in hundredths, or `otherwise` where its square is over the limit."""
        return _on_vectors(_TYPE, (across, down, limit, otherwise), emit)

    return hundredths


short_hundredths, long_hundredths = _hundredths(ir.FloatType(), "f32"), _hundredths(ir.DoubleType(), "f64")
LONGEST_SHORT = 18_649  # the last squared length up to which float32 rounds as float64 does


def _define(operation: Any, emit: Callable[..., Any]) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        return _on_vectors(_TYPE, (left, right), emit)

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares this signature with the lambda's
        return (lambda left, right: apply(left, right)) if _TYPE in (left, right) else None


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.sext(builder.icmp_signed(sign, left, right), _VECTOR)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.lt, _comparison("<"))
_define(operator.gt, _comparison(">"))
_define(operator.eq, _comparison("=="))
