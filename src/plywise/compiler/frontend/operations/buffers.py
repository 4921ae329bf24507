"""`Array`, `Slots` and `digest` in compiled code."""

from functools import cache
from typing import Any

from plywise.compiler import ir
from plywise.compiler.abi import MISFIT
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, flat, sequences, stores, tables
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.types import BITS, Scalar, Static, TupleType, ViewType
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Pack,
    Runtime,
    Value,
    a_or_an,
    class_of,
    integer,
    is_array,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.ir import Access, Machine, Operand
from plywise.compiler.layout.memory import Array, Slots
from plywise.compiler.layout.shapes import ArrayShape
from plywise.compiler.layout.stand_ins import incidental_spans
from plywise.compiler.prelude import hashing
from plywise.compiler.vectors import LANES
from plywise.core.bits import Bits

_GOLDEN = 0x9E3779B97F4A7C15
_WRITTEN_OUT = 512  # bytes. A digest of more is a loop, or compiling it would take seconds.
_STRETCH = 128


def is_buffer(value: Value) -> bool:
    return isinstance(value, Runtime) and class_of(value) in (Array, Slots)


def length(code: Flow, buffer: Value) -> Operand:
    return code.load(code.offset(conversion.register(code, buffer), 8), Access("q", constant=True))


def _locate(code: Flow, buffer: Any, key: Value, checked: bool = True) -> tuple[Any, Operand]:
    shape = buffer.type.shape
    index = numbers.to_bits(code, key)
    if checked:
        code.guard(code.emit("ult", index, length(code, buffer)), sequences.OUT_OF_RANGE)
    start = code.load(buffer.parts[0], Access("P", constant=True))
    return shape, code.offset(start, index, shape.item.size)


def _access(shape: ArrayShape) -> Access:
    return Access(shape.item.code, f"array {shape.item.code} {shape.shared}", atomic=shape.shared)


def locate_vector(code: Flow, array: Value, start: Value) -> tuple[Operand, Access]:
    shape, address = (
        _locate(code, array, start, checked=False) if is_buffer(array) else (None, None)
    )
    if address is None or not isinstance(shape, ArrayShape) or shape.item.code != "f":
        code.refuse(f"a vector in {a_or_an(array)}")
    # An `Array` shorter than a vector has no place for one.
    places = code.emit("sub", length(code, array), LANES - 1)
    places = code.select(code.emit("sgt", places, 0), places, 0)
    code.guard(code.emit("ult", numbers.to_bits(code, start), places), sequences.OUT_OF_RANGE)
    return address, _access(shape)._replace(code="V", atomic=False)


def get(code: Flow, buffer: Value, key: Value) -> Value:
    shape, address = _locate(code, buffer, key)
    if isinstance(shape, ArrayShape):
        return Runtime(Scalar(shape.item.kind), (code.load(address, _access(shape)),))
    return flat.load(code, shape.item, address, writable=True)


def put(code: Flow, buffer: Value, key: Value, value: Value) -> Value:
    shape, address = _locate(code, buffer, key)
    if not isinstance(shape, ArrayShape):
        return stores.store(code, shape.item, address, value)

    def store(option: Value) -> None:
        if shape.item.kind is float:
            number = numbers.to_float(code, option)
        elif shape.item.kind is Bits:
            number = numbers.to_bits(code, option)
            code.guard(numbers.compare(code, "ge", option, Known(0)), MISFIT)
        else:
            number = numbers.to_int(code, option, "an integer")
            code.guard(stores.fits(code, shape.item, number), MISFIT)
        code.store(address, number, _access(shape))

    return conversion.dispatch(code, value, store)


def prefetch(code: Flow, buffer: Value, key: Value) -> Value:
    code.append("prefetch", (), _locate(code, buffer, key, checked=False)[1])
    return NOTHING


def clear(code: Flow, array: Any, count: Value | None = None) -> Value:
    items = length(code, array)
    if count is not None:
        wanted = numbers.to_bits(code, count)
        items = code.select(code.emit("ult", wanted, items), wanted, items)
    shape, start = _locate(code, array, Known(0), checked=False)
    stores.zero(code, start, code.emit("mul", items, shape.item.size))
    return NOTHING


def digest(code: Flow, value: Value) -> Value:
    return Runtime(BITS, (_mix(code, _words(code, value)),))


@cache
def _key(index: int) -> int:
    """Unrelated odd constants, from the SplitMix64 generator."""
    bits = Bits(_GOLDEN) * (index + 1)
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return int(bits ^ bits >> 31) | 1


def _mix(code: Flow, words: list[Operand]) -> Operand:
    """The sum of folded products of pairs of keyed words, folded once more.

    The products are independent, so the processor overlaps them.
    """
    padded = [*words, *[ir.integer(0)] * (len(words) % 2)]
    total: Operand = ir.integer(_key(-1 - len(words)))
    for index in range(0, len(padded), 2):
        pair = (code.emit("xor", padded[i], _key(i)) for i in (index, index + 1))
        total = code.emit("add", total, code.emit("fold_product", *pair))
    return code.emit("fold_product", total, _GOLDEN)


def _load_words(code: Flow, address: Operand, starts: range) -> list[Operand]:
    return [code.load(code.offset(address, start), Access("q")) for start in starts]


def _mix_stretches(code: Flow, address: Operand, size: int) -> Operand:
    """A loop over a large value. Each stretch is mixed with all before it, so order counts."""
    done = Label()
    with code.loop() as loop:
        start, total = code.counter(loop, ir.integer(0)), code.counter(loop, ir.integer(0))
        code.leave_unless(code.emit("ult", start, size), done)
        words = _load_words(code, code.offset(address, start), range(0, _STRETCH, 8))
        code.repeat(loop, code.emit("add", start, _STRETCH), _mix(code, [*words, total]))
    code.enter(done)
    return total


def _stretch_of_words(code: Flow, address: Operand, size: int) -> list[Operand]:
    looped = size // _STRETCH * _STRETCH if size > _WRITTEN_OUT else 0
    rest = _load_words(code, address, range(looped, size, 8))
    return [_mix_stretches(code, address, looped), *rest] if looped else rest


def _words(code: Flow, value: Value) -> list[Operand]:
    if is_union(value):
        mixed = conversion.dispatch(code, value, lambda v: integer(_mix(code, _words(code, v))))
        return [conversion.register(code, mixed)]
    if is_array(value):
        return _words(code, code.call(code.get_attribute(value, "tolist"), []))
    if class_of(value) is str:
        return [conversion.register(code, tables.spelling_hash(code, value))]
    if issubclass(class_of(value), set | frozenset | dict):
        return [numbers.to_bits(code, code.call_prelude(hashing.digest_unordered, value))]
    held = type_of(value)
    if isinstance(held, Scalar):
        operand = conversion.register(code, value)
        if operand.machine is Machine.FLOAT:
            return [code.emit("bitcast", operand, result=Machine.INT)]
        return [code.emit("zext", operand) if operand.machine is Machine.BOOL else operand]
    if isinstance(held, TupleType):
        pack = unfold(value)
        assert isinstance(pack, Pack)
        return [word for item in pack.items for word in _words(code, item)]
    if held == Static(None):
        return []
    if isinstance(held, ViewType) and held.writable and held.shape.size % 8 == 0:
        address, start, words = conversion.register(code, value), 0, []
        skipped = sorted(incidental_spans(held.shape), key=lambda span: span.start)
        for span in [*skipped, range(held.shape.size, held.shape.size)]:
            words += _stretch_of_words(code, code.offset(address, start), span.start - start)
            start = span.stop
        return words
    if not sequences.is_sequence(value):
        code.refuse(f"digest() of {a_or_an(value)}")
    return [numbers.to_bits(code, code.call_prelude(hashing.digest_items, value))]
