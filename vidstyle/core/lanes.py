"""Sixteen floats as one value inside a kernel, which LLVM maps to the CPU's vector registers.

Strokes are a few dozen pixels wide, and on rows that short an auto-vectorised loop spends its time
on alias checks and remainders. Lanes take `+ - * /`, `abs`, `min` and `max`, with each other or with numbers.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from vidstyle.core.kernels import helper

LANES = 16
RAMP = np.arange(LANES, dtype=np.float32)
Lanes = Any

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FAST = ("fast",)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`. Kernels call the result without the definition's first argument."""
    return intrinsic(definition)


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _lanes:
        return value
    first = builder.insert_element(_FLOATS(None), context.cast(builder, value, kind, types.float32), _INTS.element(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _elementwise(emit: Callable[..., Any], result: Any = _lanes) -> Callable[..., Any]:
    """Code that widens every argument to lanes and hands them to `emit`."""

    def typed(*kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *(_widen(context, builder, *pair) for pair in zip(values, kinds, strict=True)))

        return result(*kinds), generate

    return typed


def _unary(emit: Callable[..., Any], result: Any = _lanes) -> Any:
    return _primitive(lambda _, a: _elementwise(emit, result)(a))


def _binary(emit: Callable[..., Any]) -> Any:
    return _primitive(lambda _, a, b: _elementwise(emit)(a, b))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values, fastmath=_FAST)


def _pick(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _teach(functions: list[Any], emit: Callable[..., Any]) -> None:
    operation = _binary(emit)
    for function in functions:
        overload(function)(lambda a, b: (lambda a, b: operation(a, b)) if _lanes in (a, b) else None)


_teach([operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=_FAST))
_teach([operator.sub, operator.isub], lambda builder, a, b: builder.fsub(a, b, flags=_FAST))
_teach([operator.mul, operator.imul], lambda builder, a, b: builder.fmul(a, b, flags=_FAST))
_teach([operator.truediv], lambda builder, a, b: builder.fdiv(a, b, flags=_FAST))
_teach([min], lambda builder, a, b: _pick(builder, "<", a, b))
_teach([max], lambda builder, a, b: _pick(builder, ">", a, b))
_magnitude = _unary(lambda builder, a: _call(builder, "fabs", _FLOATS, a))
overload(abs)(lambda a: (lambda a: _magnitude(a)) if a == _lanes else None)

splat = _unary(lambda builder, a: a)
floor = _unary(lambda builder, a: _call(builder, "floor", _FLOATS, a))
total = _unary(
    lambda builder, a: _call(builder, "vector.reduce.fadd", _FLOATS.element, _FLOATS.element(0), a), types.float32
)
least = _unary(lambda builder, a: _call(builder, "vector.reduce.fmin", _FLOATS.element, a), types.float32)
below = _binary(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered("<", a, b), _FLOATS))  # 1 or 0


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Where the run of elements starts. An index is one number or a tuple; negative ones do not wrap."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    if isinstance(kinds[1], types.Tuple | types.UniTuple):
        index = zip(cgutils.unpack_tuple(builder, values[1]), kinds[1].types, strict=True)
    else:
        index = zip([values[1]], [kinds[1]], strict=True)
    indices = [context.cast(builder, value, kind, types.intp) for value, kind in index]
    pointer = cgutils.get_item_pointer(context, builder, kinds[0], array, indices)
    return builder.bitcast(pointer, ir.VectorType(context.get_data_type(kinds[0].dtype), LANES).as_pointer())


@_primitive
def load(_: Any, array: Any, index: Any) -> Any:
    """Read sixteen elements that follow each other in memory, from a float32 or integer array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        raw = builder.load(_address(context, builder, signature.args, values), align=1)
        if array.dtype == types.float32:
            return raw
        if array.dtype == types.int32:
            return builder.sitofp(raw, _FLOATS)
        return builder.sitofp((builder.sext if array.dtype.signed else builder.zext)(raw, _INTS), _FLOATS)

    return _lanes(array, index), generate


@_primitive
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write sixteen elements. An integer array gets them rounded and saturated."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer, value = _address(context, builder, signature.args, values), values[2]
        if array.dtype != types.float32:
            low, high = (_FLOATS([float(limit)] * LANES) for limit in (array.dtype.minval, array.dtype.maxval))
            value = _call(builder, "rint", _FLOATS, _pick(builder, "<", _pick(builder, ">", value, low), high))
            value = builder.trunc(builder.fptosi(value, _INTS), ir.VectorType(ir.IntType(array.dtype.bitwidth), LANES))
        builder.store(value, pointer, align=1)

    return types.none(array, index, lanes), generate


@_primitive
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for an element's cache line ahead of its use."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = builder.bitcast(_address(context, builder, signature.args, values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, *[_INTS.element] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [pointer, *map(_INTS.element, (0, 2, 1))])  # for reading, into L2, data

    return types.none(array, index), generate


@_primitive
def gather_pairs(_: Any, plane: Any, rows: Any, cols: Any) -> Any:
    """The bytes at whole-numbered places and those to their right. Each read is four bytes wide."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(plane)(context, builder, values[0])
        pitch = builder.trunc(builder.extract_value(array.strides, 0), _INTS.element)
        pitches = builder.insert_element(_INTS(None), pitch, _INTS.element(0))
        pitches = builder.shuffle_vector(pitches, pitches, _INTS(None))
        offsets = builder.add(builder.mul(builder.fptosi(values[1], _INTS), pitches), builder.fptosi(values[2], _INTS))
        words = _INTS(None)
        for lane in map(_INTS.element, range(LANES)):
            pointer = builder.gep(array.data, [builder.extract_element(offsets, lane)])
            word = builder.load(builder.bitcast(pointer, _INTS.element.as_pointer()), align=1)
            words = builder.insert_element(words, word, lane)
        pair = (builder.and_(part, _INTS([255] * LANES)) for part in (words, builder.lshr(words, _INTS([8] * LANES))))
        return context.make_tuple(builder, signature.return_type, [builder.sitofp(part, _FLOATS) for part in pair])

    return types.UniTuple(_lanes, 2)(plane, rows, cols), generate


@helper
def between(lanes: Lanes, low: float, high: float) -> Lanes:
    return min(max(lanes, low), high)


@helper
def sample_lanes(plane: Any, x: Lanes, y: Lanes) -> Lanes:
    """Interpolate a uint8 plane bilinearly at sixteen places, which are first moved inside it."""
    x, y = between(x, 0, plane.shape[1] - 4), between(y, 0, plane.shape[0] - 2)
    cols, rows = floor(x), floor(y)
    a, b = gather_pairs(plane, rows, cols)
    c, d = gather_pairs(plane, rows + 1, cols)
    upper, lower = a + (b - a) * (x - cols), c + (d - c) * (x - cols)
    return upper + (lower - upper) * (y - rows)


@helper
def lerp(start: Lanes, end: Lanes, share: Lanes) -> Lanes:
    return start + (end - start) * share


@helper
def soft_step(x: Lanes) -> Lanes:
    """0 below -1/2, and 1 above 1/2."""
    x = between(x + 0.5, 0, 1)
    return x * x * (3 - 2 * x)
