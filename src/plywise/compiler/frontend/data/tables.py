"""Constants that are indexed at run time: tables, dicts and sets, and functions of a string."""

import math
import operator
from collections.abc import Callable
from enum import Enum
from typing import Any

from plywise.compiler import ir
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import conversion, flat, folding, sequences
from plywise.compiler.frontend.model.types import (
    LONG,
    NATURAL,
    STR,
    Natural,
    Scalar,
    TupleType,
    Type,
    python_number,
)
from plywise.compiler.frontend.model.values import (
    Known,
    Runtime,
    Value,
    integer,
    is_built,
    is_small,
    type_of,
)
from plywise.compiler.ir import Operand
from plywise.compiler.layout.shapes import items_of, members_of, numpy_code
from plywise.compiler.layout.stand_ins import is_plain_value_class
from plywise.compiler.prelude import constants, hashing
from plywise.core.bits import MASK, Bits

_FEW_KEYS = 4
_MAX_DENSE = 1 << 16
_MULTIPLIER = 0x9E3779B97F4A7C15


def is_finite(value: Value) -> bool:
    """Whether a value is a string or an enum's member, and so one of a few."""
    held = type_of(value)
    return isinstance(held, Scalar) and issubclass(held.kind, str | Enum)


def tabulate(code: Flow, value: Value, function: Callable[[Any], Any], failure: str) -> Value:
    """Apply a pure function to a string or an enum's member, by trying it on every one there is."""
    if isinstance(value, Known):
        return folding.fold(code, function, value, failure=failure)
    assert isinstance(value, Runtime)
    kind: Any = value.type.kind  # type: ignore[attr-defined]
    domain = list(code.program.words.note(code.unit).codes if kind is str else members_of(kind))
    results = {}
    for index, member in enumerate(domain):
        try:
            results[index] = function(member)
        except Exception:
            continue
    if not results:
        code.trap(failure)
    index_register = value.parts[0]
    if len(results) < len(domain):
        works = [index in results for index in range(len(domain))]
        code.guard(flat.look_up(code, works, index_register), failure)  # type: ignore[arg-type]
    first, filler = next(iter(results.items()))
    if all(type(result) is int and result - i == filler - first for i, result in results.items()):
        return integer(code.emit("add", index_register, filler - first))
    table = [results.get(index, filler) for index in range(len(domain))]
    return sequences.item(code, Known(table), index_register)


def spelling_hash(code: Flow, value: Value) -> Value:
    """A number that a string has whether or not it was built."""
    if is_built(value):
        return code.call_prelude(hashing.hash_characters, value)
    return tabulate(code, value, hashing.hash_characters, "")


def find_key(code: Flow, keys: Value, key: Value) -> Value:
    """The index of a key among distinct constants, or -1."""
    held = type_of(key)
    if held == LONG and isinstance(keys, Known):
        high, low = conversion.halves(code, key)
        return code.choose(
            code.emit("eq", high, 0),
            lambda: find_key(code, keys, Runtime(NATURAL, (low,))),
            lambda: code.call_prelude(constants.find_slowly, keys, key),
        )
    if isinstance(keys, Known) and is_built(key):
        hashes = code.program.remember("hashes", keys.value, lambda: _hashes(keys.value))
        if hashes is not None:
            hashed = spelling_hash(code, key)
            return code.call_prelude(constants.find_text, keys, Known(hashes), key, hashed)
    if not isinstance(keys, Known) or not all(map(_is_discrete, held.walk())):
        return code.call_prelude(constants.find_slowly, keys, key)
    parts = [_as_word(code, part) for part in conversion.convert(code, key, held)]
    rows: dict[tuple[int, ...], int] = {}
    for index, candidate in enumerate(keys.value):
        rows |= dict.fromkeys(_encodings(code, candidate, held), index)
    if len(rows) <= _FEW_KEYS:
        found: Operand = ir.integer(-1)
        for row, index in rows.items():
            found = code.select(_matches(code, parts, list(map(ir.integer, row))), index, found)
        return integer(found)
    spans = [range(min(column), max(column) + 1) for column in zip(*rows)]
    if math.prod(span.stop - span.start for span in spans) <= _MAX_DENSE:
        return integer(_find_in_grid(code, rows, spans, parts))
    return _find_by_hash(code, rows, parts) or code.call_prelude(constants.find_slowly, keys, key)


def _hashes(keys: list[Any]) -> list[int | None] | None:
    """The hash of each key that is a string. None if two share one."""
    hashes = [hashing.hash_characters(key) if isinstance(key, str) else None for key in keys]
    return hashes if len(set(hashes) - {None}) == len(hashes) - hashes.count(None) else None


def _is_discrete(held: Type) -> bool:
    if isinstance(held, TupleType):
        is_class = isinstance(held.kind, type) and not hasattr(held.kind, "stands_for")
        return held.kind is tuple or (is_class and is_plain_value_class(held.kind))
    return isinstance(held, Scalar) and not issubclass(python_number(held.kind), float)


def _as_word(code: Flow, part: Operand) -> Operand:
    return code.emit("zext", part) if part.machine is ir.Machine.BOOL else part


def _encodings(code: Flow, constant: Any, held: Any) -> list[tuple[int, ...]]:
    """The registers of each value of a type that equals the constant: one, or none."""
    if isinstance(held, TupleType):
        is_tuple = isinstance(constant, tuple) and issubclass(held.kind, tuple)
        is_alike = is_tuple or type(constant) is held.kind
        if not is_alike or len(items_of(constant)) != len(held.items):
            return []
        rows: list[tuple[int, ...]] = [()]
        for item, item_type in zip(items_of(constant), held.items):
            rows = [row + more for row in rows for more in _encodings(code, item, item_type)]
        return rows
    if held == STR:
        is_text = isinstance(constant, str)
        return [(code.program.words.code(str.__str__(constant)),)] if is_text else []
    if issubclass(held.kind, Enum):
        return [
            (index,) for index, member in enumerate(members_of(held.kind)) if member == constant
        ]
    constant = constant.item() if numpy_code(type(constant)) else constant
    if not isinstance(constant, int | float) or constant % 1 != 0:
        return []
    in_range = (
        0 <= constant <= MASK
        if python_number(held.kind) in (Bits, Natural)
        else is_small(int(constant))
    )
    return [(int(ir.integer(int(constant)).value),)] if in_range else []


def _matches(code: Flow, parts: list[Operand], row: list[Operand]) -> Operand:
    equal: Operand = ir.boolean(True)
    for part, expected in zip(parts, row):
        equal = code.both(equal, code.emit("eq", part, expected))
    return equal


def _find_in_grid(
    code: Flow, rows: dict[tuple[int, ...], int], spans: list[range], parts: list[Operand]
) -> Operand:
    strides = [math.prod(map(len, spans[axis + 1 :])) for axis in range(len(spans))]
    outside = strides[0] * len(spans[0])
    grid = [-1] * (outside + 1)
    for row, index in rows.items():
        grid[sum((n - span.start) * stride for n, span, stride in zip(row, spans, strides))] = index
    cell: Operand = ir.integer(0)
    inside: Operand = ir.boolean(True)
    for part, span, stride in zip(parts, spans, strides):
        distance = code.emit("sub", part, span.start)
        inside = code.both(inside, code.emit("ult", distance, len(span)))
        cell = code.emit("add", cell, code.emit("mul", distance, stride))
    return flat.look_up(code, grid, code.select(inside, cell, outside))


def _find_by_hash(
    code: Flow, rows: dict[tuple[int, ...], int], parts: list[Operand]
) -> Value | None:
    """Binary search on a hash of the key. None if two keys share a hash."""
    by_hash = {}
    for row in rows:
        mixed = 0
        for number in row:
            mixed = mixed * _MULTIPLIER + number
        by_hash[int(ir.integer(mixed).value)] = row
    if len(by_hash) < len(rows):
        return None
    hashes, ordered = zip(*sorted(by_hash.items(), key=operator.itemgetter(0)))
    wanted: Operand = ir.integer(0)
    for part in parts:
        wanted = code.emit("add", code.emit("mul", wanted, _MULTIPLIER), part)
    nearest = code.call_prelude(constants.nearest, Known(list(hashes)), integer(wanted))
    place = conversion.register(code, nearest)
    found = [flat.look_up(code, list(column), place) for column in zip(*ordered)]
    index = flat.look_up(code, [rows[row] for row in ordered], place)
    return integer(code.select(_matches(code, parts, found), index, -1))
