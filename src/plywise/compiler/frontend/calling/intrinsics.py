"""Python's functions that become instructions directly, or that ask what type a value has."""

import collections
import dataclasses
import itertools
import math
import operator
import re
import types
import typing
from collections.abc import Callable
from functools import partial
from typing import Any

from plywise.compiler import abi, directives
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling.registry import implements
from plywise.compiler.frontend.control import iteration, zipping
from plywise.compiler.frontend.data import conversion, folding, heap, sequences, tables, unpacking
from plywise.compiler.frontend.model.types import BITS, FLOAT, STR
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Bound,
    Closure,
    Keywords,
    Known,
    Lazy,
    Pack,
    Runtime,
    Value,
    a_or_an,
    boolean,
    class_of,
    describe,
    implementation_class,
    integer,
    is_built,
    is_plain_constant,
    make_tuple,
)
from plywise.compiler.frontend.operations import (
    attributes,
    buffers,
    comparisons,
    numbers,
    operators,
    strings,
)
from plywise.compiler.ir import Machine
from plywise.compiler.layout.shapes import ASCII, field_names, is_value_class
from plywise.compiler.layout.stand_ins import bounded_deque
from plywise.compiler.positions import Position
from plywise.compiler.prelude import builtins, lists, text
from plywise.core.bits import Bits

_FALSE, _ONE = Known(False), Known(1)
_SHORT = 8
_GIVE_LISTS = ("split", "rsplit", "splitlines")
_LENGTHEN = ("format", "join", "replace", "translate")
"""Methods that would make new strings for ever, if they were tried on every string there is."""


def call_method(code: Flow, name: str, arguments: list[Value], keywords: Keywords) -> Value:
    """A method of a number, a string, a named tuple or an `Array`."""
    receiver, *rest = arguments
    if name == "_replace":
        return _replace(code, receiver, **keywords)
    if name == "prefetch":
        return buffers.prefetch(code, receiver, *rest)
    if name == "clear":
        return buffers.clear(code, receiver, *rest)
    varying = [value for value in arguments if not is_plain_constant(value)]
    is_tabular = not varying or (len(varying) == 1 and tables.is_finite(varying[0]))
    is_building = name in _GIVE_LISTS or (varying and name in _LENGTHEN)
    is_text = issubclass(class_of(receiver) or str, str)  # One of no class is of several kinds.
    if is_text and (keywords or is_building or not is_tabular):
        return strings.call_method(code, name, arguments, keywords)
    if keywords:
        code.refuse(f"{describe(receiver)}.{name}()")

    def apply(member: object) -> object:
        first, *others = (member if v in varying else v.value for v in arguments)  # type: ignore[union-attr]
        return getattr(first, name)(*others)

    if not varying:
        return folding.fold(code, apply, NOTHING)
    if is_tabular:
        return tables.tabulate(code, varying[0], apply, f"{name}() failed")
    if rest or not numbers.is_number(receiver):
        code.refuse(f"{describe(receiver)}.{name}()")
    return numbers.method(code, name, receiver)


def _constant(code: Flow, value: Value, role: str) -> Any:
    if not isinstance(value, Known):
        code.refuse(f"{role} that is not a constant")
    return value.value


def _python_class(code: Flow, value: Value) -> type:
    kind = class_of(value)
    if kind in (Bound, Closure):
        return types.FunctionType
    return types.GeneratorType if kind is Lazy else kind


@implements(isinstance, by_type=True)
def _isinstance(code: Flow, value: Value, wanted: Value) -> Value:
    kinds = _constant(code, wanted, "a class")
    own = _python_class(code, value), implementation_class(value)
    return folding.fold(code, lambda: any(issubclass(kind, kinds) for kind in own))


@implements(callable, by_type=True)
def _callable(code: Flow, value: Value) -> Value:
    return Known(any("__call__" in vars(base) for base in _python_class(code, value).__mro__))


@implements(int, by_type=True)
def _int(code: Flow, value: Value, base: Value | None = None) -> Value:
    if base is None and tables.is_finite(value):
        return tables.tabulate(code, value, int, "int() failed")
    if base is not None or is_built(value):
        return code.call_prelude(text.to_integer, value, base or Known(10))
    return numbers.round_to_int(code, value, "trunc")


@implements(str)
def _str(code: Flow, value: Value) -> Value:
    return strings.formatted(code, value)


@implements(format)
def _format(code: Flow, value: Value, specification: Value | None = None) -> Value:
    return strings.formatted(code, value, _constant(code, specification or Known(""), "a format"))


@implements(chr)
def _chr(code: Flow, number: Value) -> Value:
    point = numbers.to_int(code, number)
    code.guard(code.emit("ult", point, ASCII), "chr() went beyond ASCII")
    return Runtime(STR, (point,))


@implements(ord, by_type=True)
def _ord(code: Flow, character: Value) -> Value:
    if is_built(character):
        character = code.call_prelude(text.only_character, character)
    if not tables.is_finite(character):
        code.refuse(f"ord() of {a_or_an(character)}", character)
    return tables.tabulate(code, character, ord, "ord() needs a character")


@implements(round, by_type=True)
def _round(code: Flow, value: Value, digits: Value | None = None) -> Value:
    if digits is None:
        return numbers.round_to_int(code, value, "rint")
    if class_of(value) is float:
        return numbers.float_function(code, "round", value, integer(numbers.to_int(code, digits)))
    code.guard(code.emit("sge", numbers.to_int(code, digits), 0), "an integer was rounded to tens")
    return integer(numbers.to_int(code, value))


@implements(tuple, by_type=True)
def _tuple(code: Flow, source: Value) -> Value:
    if class_of(source) is tuple:
        return source
    count = sequences.fixed_length(source)
    if count is not None and count <= _SHORT:
        return Pack(sequences.unpack(code, source, count))
    copied = code.call_prelude(list, source)
    assert isinstance(copied, Runtime)
    return heap.freeze(code, copied)


@implements(collections.deque)
def _deque(code: Flow, source: Value | None = None, maxlen: Value = NOTHING) -> Value:
    if (limit := _constant(code, maxlen, "a `maxlen`")) is None:
        return iteration.collect(code, source or Known(()), collections.deque)
    if type(limit) is not int or limit < 1:
        code.refuse("this `maxlen`")
    queue = heap.create(code, heap.new_list(code, bounded_deque(limit)))
    code.call_prelude(lists.extend, queue, source or Known(()))
    return queue


@implements(bytearray, by_type=True)
def _bytearray(code: Flow, source: Value | None = None) -> Value:
    source = code.call_prelude(builtins.bytes_in, source or Known(()))
    built = heap.create(code, heap.new_list(code, bytearray))
    code.call_prelude(lists.extend, built, source)
    return built


@implements(bytes, by_type=True)
def _bytes(code: Flow, source: Value) -> Value:
    built = _bytearray(code, source)
    assert isinstance(built, Runtime)
    return heap.freeze(code, built, bytes)


@implements(zip)
def _zip(code: Flow, *sources: Value, strict: Value = _FALSE) -> Value:
    return iteration.native(zipping.zipped, boolean(operators.truth(code, strict)), *sources)


@implements(itertools.product)
def _product(code: Flow, *sources: Value, repeat: Known = _ONE) -> Value:
    pools = []
    for index, source in enumerate(sources):
        is_fixed = class_of(source) is range or (
            isinstance(source, Known) and sequences.is_sequence(source)
        )
        with code.tagged(index):
            pools.append(source if is_fixed else code.call_prelude(tuple, source))
    return iteration.native(zipping.multiplied, *pools * repeat.value)


@implements(dataclasses.replace, by_type=True)
def _replace(code: Flow, value: Value, /, **changes: Value) -> Value:
    kind = class_of(value)
    if not is_value_class(kind) and not dataclasses.is_dataclass(kind):
        code.refuse(f"replacing fields of {a_or_an(value)}", value)
    fields = {name: attributes.get(code, value, name) for name in field_names(kind)}
    return code.call(Known(kind), [], fields | changes)


@implements(partial)
def _partial(code: Flow, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    if keywords:
        named = {name: _constant(code, value, "a keyword") for name, value in keywords.items()}
        if not callable(target := _constant(code, function, "a function")):
            code.refuse("partial() of a nested function with keywords")
        function = Known(partial(target, **named))
    for argument in arguments:
        function = Pack((function, argument), Bound)
    return function


def _getter(function: Callable[..., Any], code: Flow, *keys: Value) -> Value:
    return Pack((Known(function), make_tuple(keys)), Bound)


@implements(re.compile, by_type=True)
def _compile(code: Flow, pattern: Value, flags: Value = _FALSE) -> Value:
    if not tables.is_finite(pattern) or isinstance(pattern, Known):
        given = (Known(_constant(code, part, "a pattern")) for part in (pattern, flags))
        return folding.fold(code, re.compile, *given)
    code.refuse("a pattern that is not a constant (pick one from a list of re.compile()s)")


@implements(type, by_type=True)
def _type(code: Flow, value: Value) -> Value:
    return Known(_python_class(code, value))


@implements(bool)
def _bool(code: Flow, value: Value) -> Value:
    return boolean(operators.truth(code, value))


@implements(float)
def _float(code: Flow, value: Value) -> Value:
    return Runtime(FLOAT, (numbers.to_float(code, value),))


@implements(Bits)
def _bits(code: Flow, value: Value) -> Value:
    return Runtime(BITS, (numbers.to_bits(code, value),))


@implements(typing.cast)
def _cast(code: Flow, kind: Value, value: Value) -> Value:
    return value


@implements(directives.now)
def _now(code: Flow) -> Value:
    return Runtime(FLOAT, (code.emit("external", numbers.real(0.0), detail=abi.NOW),))


@implements(directives.float_bits)
def _float_bits(code: Flow, number: Value) -> Value:
    bits = code.emit("bitcast", numbers.to_float(code, number), result=Machine.INT)
    return Runtime(BITS, (bits,))


@implements(directives.bits_float)
def _bits_float(code: Flow, bits: Value) -> Value:
    number = code.emit("bitcast", numbers.to_bits(code, bits), result=Machine.FLOAT)
    return Runtime(FLOAT, (number,))


def _rounding(direction: str, code: Flow, value: Value) -> Value:
    return conversion.dispatch(code, value, lambda one: numbers.round_to_int(code, one, direction))


def _unary(operation: str, code: Flow, value: Value) -> Value:
    return operators.unary(code, operation, value)


def _binary(operation: str, code: Flow, left: Value, right: Value) -> Value:
    return operators.binary(code, operation.rstrip("_"), left, right)


def _compare(relation: str, code: Flow, left: Value, right: Value) -> Value:
    return comparisons.compare(code, relation, left, right)


def _math(name: str, code: Flow, *arguments: Value) -> Value:
    if name == "log" and len(arguments) == 2:
        number, base = (_math(name, code, argument) for argument in arguments)
        return operators.binary(code, "truediv", number, base)
    count = 2 if name in ("atan2", "pow", "fmod", "copysign") else 1
    if len(arguments) != count and name != "hypot":
        code.trap(f"{name}() had the wrong number of arguments")
    return numbers.float_function(code, name, *arguments)


def _implement_family(module: object, names: str, handler: Callable[..., Value]) -> None:
    for name in names.split():
        implements(getattr(module, name))(partial(handler, name))


implements(len)(operators.length)
implements(operator.getitem)(operators.get_item)
implements(Position.copy, by_type=True)(unpacking.copy_position)
implements(directives.digest)(buffers.digest)
implements(abs)(partial(_unary, "abs"))
implements(operator.itemgetter)(partial(_getter, builtins.get_items))
implements(operator.attrgetter)(partial(_getter, builtins.get_attributes))
_implement_family(operator, "neg pos invert abs", _unary)
_implement_family(operator, "add sub mul truediv floordiv mod pow", _binary)
_implement_family(operator, "lshift rshift and_ or_ xor", _binary)
_implement_family(operator, "eq ne lt le gt ge", _compare)
_implement_family(math, "floor ceil trunc", _rounding)
_implement_family(math, " ".join(abi.FLOAT_FUNCTIONS), _math)
