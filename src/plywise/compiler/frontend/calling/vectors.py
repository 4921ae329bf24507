"""The instructions behind `compiler.vectors`."""

from functools import partial

from plywise.compiler import vectors
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling.registry import implements
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.types import BITS, Scalar
from plywise.compiler.frontend.model.values import Runtime, Value, class_of
from plywise.compiler.frontend.operations import buffers, numbers
from plywise.compiler.ir import Machine, Operand
from plywise.compiler.vectors import Vector


def _vector(lanes: Operand) -> Value:
    return Runtime(Scalar(Vector), (lanes,))


def _lanes(code: Flow, value: Value) -> Operand:
    if class_of(value) is Vector:
        return conversion.register(code, value)
    return code.emit("splat", numbers.to_float(code, value), result=Machine.VECTOR)


def _lane_by_lane(operation: str, code: Flow, *operands: Value) -> Value:
    return _vector(code.emit(operation, *(_lanes(code, operand) for operand in operands)))


@implements(vectors.splat)
def _splat(code: Flow, number: Value) -> Value:
    return _vector(_lanes(code, number))


@implements(vectors.load)
def _load(code: Flow, array: Value, start: Value) -> Value:
    return _vector(code.load(*buffers.locate_vector(code, array, start)))


@implements(vectors.store)
def _store(code: Flow, array: Value, start: Value, vector: Value) -> None:
    address, access = buffers.locate_vector(code, array, start)
    code.store(address, _lanes(code, vector), access)


@implements(vectors.positive_lanes)
def _positive_lanes(code: Flow, vector: Value) -> Value:
    return Runtime(BITS, (code.emit("positive_lanes", _lanes(code, vector), result=Machine.INT),))


@implements(vectors.total)
def _total(code: Flow, vector: Value) -> Value:
    return Runtime(Scalar(float), (code.emit("total", _lanes(code, vector), result=Machine.FLOAT),))


for _function, _operation in {
    Vector.__add__: "vadd",
    Vector.__sub__: "vsub",
    Vector.__mul__: "vmul",
    Vector.__truediv__: "vdiv",
    vectors.square_root: "vsqrt",
    vectors.where_positive: "where_positive",
}.items():
    implements(_function)(partial(_lane_by_lane, _operation))
