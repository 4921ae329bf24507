"""Constants that are indexed at run time: tables, dicts and sets, and functions of a string."""

from __future__ import annotations

import math
import operator
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from enum import Enum, Flag
from fractions import Fraction
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from plywise.compiler import ir
from plywise.compiler.errors import NotCompilable
from plywise.compiler.fingerprint import has_stable_order
from plywise.compiler.frontend import calls, conversion, flat, longs, numbers, sequences, strings
from plywise.compiler.frontend.types import (
    BITS,
    BOOL,
    INT,
    LONG,
    NATURAL,
    STR,
    Knowledge,
    Scalar,
    TupleType,
    Type,
    ViewType,
)
from plywise.compiler.frontend.values import Known, Runtime, Value, class_of, integer, type_of
from plywise.compiler.ir import Operand
from plywise.compiler.layout.inference import table_shape
from plywise.compiler.layout.shapes import ASCII, items_of, members_of
from plywise.compiler.layout.stand_ins import is_plain_value_class
from plywise.compiler.prelude import builtins, constants, hashing
from plywise.compiler.prelude.ranges import Range, Slice
from plywise.compiler.prelude.rationals import Rational
from plywise.core.bits import MASK

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow

MAX_WORDS = 2000
_FEW_KEYS = 4
_MAX_DENSE = 1 << 16
_MULTIPLIER = 0x9E3779B97F4A7C15


class Words(Knowledge):
    """The program's own strings, each held as an index. Those that it builds are `Text`."""

    def __init__(self) -> None:
        super().__init__()
        self.codes = {chr(code): code for code in range(ASCII)}

    def code(self, text: str) -> int:
        if text not in self.codes:
            if len(self.codes) > MAX_WORDS:
                raise NotCompilable("code with so many different strings cannot be compiled")
            self.codes[text] = len(self.codes)
            self.changed()
        return self.codes[text]


def as_object(code: Flow, value: Value) -> Value:
    """A constant such as a dict, a set or a range, as the prelude's object that stands for it."""
    if isinstance(value, Known) and isinstance(value.value, _CONTAINERS):
        constant = value.value
        return Known(code.program.remember("object", constant, lambda: _stand_in(constant)))
    return value


_CONTAINERS = (dict, MappingProxyType, set, frozenset, range, slice, Fraction)


def _stand_in(constant: Any) -> Any:
    if isinstance(constant, range | slice):
        stand_in = Range if isinstance(constant, range) else Slice
        return stand_in(constant.start, constant.stop, constant.step)
    if type(constant) is Fraction:
        return Rational(constant.numerator, constant.denominator)
    if type(constant).__module__ not in ("builtins", "collections"):
        raise NotCompilable(f"a {type(constant).__name__} cannot be compiled")
    if isinstance(constant, set | frozenset):
        kind = constants.ConstantSet if type(constant) is set else constants.ConstantFrozenSet
        return kind(list(constant), has_stable_order(constant))
    mappings: dict[type, type] = {
        Counter: constants.ConstantCounter,
        defaultdict: constants.ConstantWithDefault,
    }
    return mappings.get(type(constant), constants.ConstantDict)(
        list(constant), list(constant.values())
    )


def _flattenable(constant: Any) -> Any:
    """A table with stand-ins for the dicts, sets and ranges in it."""
    if isinstance(constant, _CONTAINERS):
        stand_in = _stand_in(constant)
        if not isinstance(stand_in, Range | Slice | Rational):
            vars(stand_in).update({k: _flattenable(v) for k, v in vars(stand_in).items()})
        return stand_in
    if type(constant) in (list, tuple, deque) and not {int}.issuperset(map(type, constant)):
        return type(constant)(map(_flattenable, constant))
    return constant


def view(code: Flow, table: Sequence[Any]) -> Runtime:
    """A constant sequence in flat memory."""

    def lay_out() -> Runtime:
        items = _flattenable(list(table))
        shape = table_shape(items, list)
        return Runtime(ViewType(shape, False), (ir.Data(bytes(shape.encode(items))),))

    return code.program.remember("table", table, lay_out)


def look_up(code: Flow, table: list[int], index: Operand) -> Operand:
    """An item of a table of integers, at an index that is known to be valid."""
    return conversion.register(code, flat_item(code, table, index))


def flat_item(code: Flow, table: Sequence[Any], index: Operand) -> Value:
    laid_out = view(code, table)
    shape: Any = laid_out.type.shape  # type: ignore[attr-defined]
    return flat.load(
        code, shape.item, flat.item_address(code, shape, laid_out.parts[0], index), False
    )


def is_finite(value: Value) -> bool:
    """Whether a value is a string or an enum's member, and so one of a few."""
    held = type_of(value)
    return isinstance(held, Scalar) and issubclass(held.kind, str | Enum)


def tabulate(code: Flow, value: Value, function: Callable[[Any], Any], failure: str) -> Value:
    """Apply a pure function to a string or an enum's member, by trying it on every one there is."""
    if isinstance(value, Known):
        return fold(code, function, value, failure=failure)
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
        code.guard(look_up(code, works, index_register), failure)  # type: ignore[arg-type]
    first, filler = next(iter(results.items()))
    if all(type(result) is int and result - i == filler - first for i, result in results.items()):
        return integer(code.emit("add", index_register, filler - first))
    table = [results.get(index, filler) for index in range(len(domain))]
    return sequences.item(code, Known(table), index_register)


def tabulate_flags(
    code: Flow, function: Callable[[Any, Any], Any], left: Value, right: Value
) -> Value:
    """Apply an operator of `Flag`, by trying it on every pair of values."""
    failure = "an operator failed on flags"
    if function is not operator.contains and numbers.is_number(left) and numbers.is_number(right):
        kind = next(k for k in map(class_of, (left, right)) if issubclass(k, Flag))
        if class_of(left) in (int, kind):
            mask = numbers.binary(code, function.__name__.strip("_"), left, right)
            return calls.call_prelude(code, builtins.flags_of, Known(members_of(kind)), mask)
    if isinstance(right, Known):
        return tabulate(code, left, lambda flags: function(flags, right.value), failure)
    if isinstance(left, Known):
        return tabulate(code, right, lambda flags: function(left.value, flags), failure)
    if type_of(left) != type_of(right):
        code.refuse("an operator between flags and another type")
    members = members_of(class_of(left))
    table = code.program.remember(
        function.__name__, members, lambda: [[function(a, b) for b in members] for a in members]
    )
    return sequences.item(code, sequences.item(code, Known(table), left.parts[0]), right.parts[0])  # type: ignore[union-attr]


def fold(code: Flow, function: Callable[..., Any], *given: Value, failure: str = "") -> Known:
    """Run a pure function on constants now. If it raises, so would the program."""
    try:
        return Known(function(*(value.value for value in given)))  # type: ignore[union-attr]
    except Exception as error:
        code.trap(failure or f"{type(error).__name__} was raised")


def find_key(code: Flow, keys: Value, key: Value) -> Value:
    """The index of a key among distinct constants, or -1."""
    held = type_of(key)
    if held == LONG and isinstance(keys, Known):
        high, low = longs.halves(code, key)
        return code.choose(
            code.emit("eq", high, 0),
            lambda: find_key(code, keys, Runtime(NATURAL, (low,))),
            lambda: calls.call_prelude(code, constants.find_slowly, keys, key),
        )
    if isinstance(keys, Known) and strings.is_built(key):
        hashes = code.program.remember("hashes", keys.value, lambda: _hashes(keys.value))
        if hashes is not None:
            hashed = strings.spelling_hash(code, key)
            return calls.call_prelude(code, constants.find_text, keys, Known(hashes), key, hashed)
    if not isinstance(keys, Known) or not all(map(_is_discrete, held.walk())):
        return calls.call_prelude(code, constants.find_slowly, keys, key)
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
    return _find_by_hash(code, rows, parts) or calls.call_prelude(
        code, constants.find_slowly, keys, key
    )


def _hashes(keys: list[Any]) -> list[int | None] | None:
    """The hash of each key that is a string. None if two share one."""
    hashes = [hashing.hash_characters(key) if isinstance(key, str) else None for key in keys]
    return hashes if len(set(hashes) - {None}) == len(hashes) - hashes.count(None) else None


def _is_discrete(held: Type) -> bool:
    if isinstance(held, TupleType):
        is_class = isinstance(held.kind, type) and not hasattr(held.kind, "stands_for")
        return held.kind is tuple or (is_class and is_plain_value_class(held.kind))
    return isinstance(held, Scalar) and held.kind is not float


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
    if held not in (INT, NATURAL, BOOL, BITS):
        return [
            (index,) for index, member in enumerate(members_of(held.kind)) if member == constant
        ]
    if not isinstance(constant, int | float) or constant % 1 != 0:
        return []
    in_range = 0 <= constant <= MASK if held in (BITS, NATURAL) else numbers.is_small(int(constant))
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
    return look_up(code, grid, code.select(inside, cell, outside))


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
    nearest = calls.call_prelude(code, constants.nearest, Known(list(hashes)), integer(wanted))
    place = conversion.register(code, nearest)
    found = [look_up(code, list(column), place) for column in zip(*ordered)]
    index = look_up(code, [rows[row] for row in ordered], place)
    return integer(code.select(_matches(code, parts, found), index, -1))
