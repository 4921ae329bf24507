"""Functions that become instructions directly, or that ask what type a value has."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import math
import operator
import types
import typing
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from typing import TYPE_CHECKING, Any

from plywise.compiler import directives, ir
from plywise.compiler.frontend import (
    attributes,
    buffers,
    calls,
    comparisons,
    conversion,
    heap,
    iteration,
    numbers,
    operators,
    sequences,
    tables,
    unpacking,
    zipping,
)
from plywise.compiler.frontend.types import BITS, FLOAT, STR, ViewType
from plywise.compiler.frontend.values import (
    NOTHING,
    Bound,
    Closure,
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
    is_lazy,
    is_union,
    make_tuple,
    type_of,
    unfold,
)
from plywise.compiler.prelude import builtins, primitives, text
from plywise.compiler.shapes import ASCII, field_names, is_value_class
from plywise.core.bits import Bits
from plywise.core.game import Game

if TYPE_CHECKING:
    from plywise.compiler.frontend.calls import Argument, Keywords
    from plywise.compiler.frontend.flow import Flow

Handler = Callable[..., Value]

_FALSE, _ONE = Known(False), Known(1)
_SHORT = 8


def handler_for(target: Any, arguments: Sequence[Argument]) -> Handler | None:
    if target is zip and any(isinstance(argument, calls.Spread) for argument in arguments):
        return None
    if target is math.log and len(arguments) > 1:
        return None
    return _handlers().get(target)


def call_method(code: Flow, name: str, arguments: list[Value], keywords: Keywords) -> Value:
    """A method of a number, a string, a named tuple or an `Array`."""
    receiver, *rest = arguments
    if name == "_replace":
        return _replace(code, receiver, **keywords)
    if name == "prefetch":
        return buffers.prefetch(code, receiver, *rest)
    if name == "join" and type_of(receiver) == STR and not operators.is_plain_constant(rest[0]):
        return calls.call_prelude(code, text.join, *arguments)
    varying = [value for value in arguments if not operators.is_plain_constant(value)]
    if keywords or name in ("split", "rsplit", "splitlines"):
        code.refuse(f"{describe(receiver)}.{name}()")

    def apply(member: object) -> object:
        first, *others = (member if v in varying else v.value for v in arguments)  # type: ignore[union-attr]
        return getattr(first, name)(*others)

    if not varying:
        return tables.fold(code, apply, NOTHING)
    if len(varying) == 1 and tables.is_finite(varying[0]):
        return tables.tabulate(code, varying[0], apply, f"{name}() failed")
    if rest or not numbers.is_number(receiver):
        code.refuse("building a string" if name == "format" else f"{describe(receiver)}.{name}()")
    return numbers.method(code, name, receiver)


def _each_option(handler: Handler) -> Handler:
    """Apply a handler to each type that its first argument may have."""

    @wraps(handler)
    def dispatching(code: Flow, value: Value, /, *rest: Value, **named: Value) -> Value:
        return conversion.dispatch(
            code, value, lambda option: handler(code, option, *rest, **named)
        )

    return dispatching


def _constant(code: Flow, value: Value, role: str) -> Any:
    if not isinstance(value, Known):
        code.refuse(f"{role} that is not a constant")
    return value.value


def _python_class(code: Flow, value: Value) -> type:
    kind = class_of(value)
    if kind in (Bound, Closure):
        return types.FunctionType
    return types.GeneratorType if kind is Lazy else kind


def _isinstance(code: Flow, value: Value, wanted: Value) -> Value:
    kinds = _constant(code, wanted, "a class")
    own = _python_class(code, value), implementation_class(value)
    return tables.fold(code, lambda: any(issubclass(kind, kinds) for kind in own))


def _callable(code: Flow, value: Value) -> Value:
    return Known(any("__call__" in vars(base) for base in _python_class(code, value).__mro__))


def _getattr(code: Flow, owner: Value, name: Value, default: Value | None = None) -> Value:
    attribute = _constant(code, name, "an attribute's name")
    if default is None:
        return attributes.get(code, owner, attribute)
    exists = operators.truth(code, attributes.has(code, owner, attribute))
    return code.choose(exists, lambda: attributes.get(code, owner, attribute), lambda: default)


def _int(code: Flow, value: Value) -> Value:
    if tables.is_finite(value):
        return tables.tabulate(code, value, int, "int() failed")
    return numbers.round_to_int(code, value, "trunc")


def _str(code: Flow, value: Value) -> Value:
    if type_of(value) != STR:
        code.refuse("str()")
    return value


def _chr(code: Flow, number: Value) -> Value:
    point = numbers.to_int(code, number)
    code.guard(code.emit("ult", point, ASCII), "chr() went beyond ASCII")
    return Runtime(STR, (point,))


def _ord(code: Flow, character: Value) -> Value:
    if not tables.is_finite(character):
        code.refuse(f"ord() of {a_or_an(character)}", character)
    return tables.tabulate(code, character, ord, "ord() needs a character")


def _round(code: Flow, value: Value, digits: Value | None = None) -> Value:
    if digits is None:
        return numbers.round_to_int(code, value, "rint")
    if class_of(value) is float:
        return numbers.float_function(code, "round", value, integer(numbers.to_int(code, digits)))
    code.guard(code.emit("sge", numbers.to_int(code, digits), 0), "an integer was rounded to tens")
    return integer(numbers.to_int(code, value))


def _tuple(code: Flow, source: Value) -> Value:
    if class_of(source) is tuple:
        return source
    count = sequences.fixed_length(source) if sequences.is_sequence(source) else None
    if count is not None and count <= _SHORT:
        return Pack(sequences.unpack(code, source, count))
    copied = calls.call_prelude(code, list, source)
    assert isinstance(copied, Runtime)
    return heap.freeze(code, copied)


def _deque(code: Flow, source: Value | None = None) -> Value:
    return iteration.collect(code, source or Known(()), collections.deque)


def _zip(code: Flow, *sources: Value, strict: Value = _FALSE) -> Value:
    return iteration.native(zipping.zipped, boolean(operators.truth(code, strict)), *sources)


def _product(code: Flow, *sources: Value, repeat: Value = _ONE) -> Value:
    pools = []
    for index, source in enumerate(sources):
        is_fixed = class_of(source) is range or (
            isinstance(source, Known) and sequences.is_sequence(source)
        )
        with code.tagged(index):
            pools.append(source if is_fixed else calls.call_prelude(code, tuple, source))
    return iteration.native(zipping.multiplied, *pools * _constant(code, repeat, "a `repeat`"))


def _replace(code: Flow, value: Value, /, **changes: Value) -> Value:
    pack = unfold(value)
    if not isinstance(pack, Pack) or not is_value_class(pack.kind):
        code.refuse(f"replacing fields of {a_or_an(value)}")
    fields = dict(zip(field_names(pack.kind), pack.items))
    return calls.call(code, Known(pack.kind), [], fields | changes)


def _fields_of(code: Flow, value: Value) -> Value:
    pack = unfold(value)
    if isinstance(pack, Pack) and issubclass(implementation_class(pack), builtins.Keywords):
        return Pack(pack.items)
    if not isinstance(pack, Pack) or not attributes.is_generated(
        getattr(pack.kind, "__hash__", None)
    ):
        code.refuse(f"{a_or_an(value)} in a set, or as a dict's key,")
    fields = pack.kind.__dataclass_fields__.values()
    return Pack(
        tuple(i for i, f in zip(pack.items, fields) if (f.compare if f.hash is None else f.hash))
    )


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


def _like(code: Flow, model: Value, built: Runtime) -> Value:
    return heap.freeze(code, built) if operators.sequence_kind(model) is tuple else built


def _blank(code: Flow, count: Value) -> Value:
    length = count.value if isinstance(count, Known) else numbers.to_int(code, count)
    return heap.create(code, heap.new_list(code), length, 0)


def _drop_first(code: Flow, queue: Runtime) -> Value:
    if isinstance(queue.type, ViewType):
        return calls.call_prelude(code, list.pop, queue, Known(0))
    first = heap.item(code, queue, ir.integer(0))
    heap.drop_first(code, queue)
    return first


def _detached(code: Flow, value: Value) -> Value:
    is_flat = isinstance(type_of(value), ViewType) and value.type.writable  # type: ignore[union-attr]
    return unpacking.detach(code, value, "copy") if is_flat else NOTHING


def _fixed_length(code: Flow, value: Value) -> Value:
    is_plain = sequences.is_sequence(value) and not is_union(value)
    return Known(sequences.fixed_length(value) if is_plain else None)


def _reinterpret(code: Flow, operand: ir.Operand, result: Any) -> Value:
    return Runtime(result, (code.emit("bitcast", operand, result=result.machines[0]),))


def _index(code: Flow, value: Value) -> ir.Operand:
    return numbers.to_int(code, value)


@cache
def _handlers() -> dict[Any, Handler]:
    arithmetic = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor"
    by_type: dict[Any, Handler] = {
        isinstance: _isinstance,
        type: lambda code, value: Known(_python_class(code, value)),
        callable: _callable,
        int: _int,
        str: _str,
        ord: _ord,
        round: _round,
        tuple: _tuple,
        math.floor: partial(_rounding, "floor"),
        math.ceil: partial(_rounding, "ceil"),
        math.trunc: partial(_rounding, "trunc"),
        Game.copy: unpacking.copy_position,
        primitives.put: lambda code, items, i, new: sequences.put(
            code, items, _index(code, i), new
        ),
        primitives.push: lambda code, items, new: sequences.push(
            code, items, iteration.share(code, new)
        ),
        primitives.truncate: lambda code, items, n: sequences.truncate(
            code, items, _index(code, n)
        ),
        primitives.changing: sequences.changing,
        primitives.drop_first: _drop_first,
        primitives.like: _like,
        primitives.detached: _detached,
        primitives.fields_of: _fields_of,
        primitives.ordinal: lambda code, value: integer(conversion.register(code, value)),
        primitives.plain: numbers.plain,
        primitives.is_iterator: lambda code, value: Known(is_lazy(value)),
        primitives.has_own_hash: lambda code, value: Known(
            bool(attributes.special(value, "__hash__"))
        ),
    }
    return {
        **{target: _each_option(handler) for target, handler in by_type.items()},
        **{getattr(operator, n): partial(_binary, n.rstrip("_")) for n in arithmetic.split()},
        **{
            getattr(operator, n): partial(_compare, n) for n in ("eq", "ne", "lt", "le", "gt", "ge")
        },
        **{getattr(math, n): partial(_math, n) for n in numbers.FLOAT_FUNCTIONS},
        operator.neg: lambda code, value: operators.unary(code, "neg", value),
        operator.itemgetter: partial(_getter, builtins.get_items),
        operator.attrgetter: partial(_getter, builtins.get_attributes),
        partial: _partial,
        operator.getitem: operators.get_item,
        abs: lambda code, value: operators.unary(code, "abs", value),
        len: operators.length,
        bool: lambda code, value: boolean(operators.truth(code, value)),
        float: lambda code, value: Runtime(FLOAT, (numbers.to_float(code, value),)),
        Bits: lambda code, value: Runtime(BITS, (numbers.to_bits(code, value),)),
        chr: _chr,
        zip: _zip,
        hasattr: lambda code, owner, name: attributes.has(
            code, owner, _constant(code, name, "a name")
        ),
        getattr: _getattr,
        setattr: lambda code, owner, name, new: attributes.put(
            code, owner, _constant(code, name, "a name"), new
        ),
        typing.cast: lambda code, kind, value: value,
        dataclasses.replace: _replace,
        collections.deque: _deque,
        itertools.product: _product,
        directives.digest: buffers.digest,
        directives.float_bits: lambda code, x: _reinterpret(code, numbers.to_float(code, x), BITS),
        directives.bits_float: lambda code, x: _reinterpret(code, numbers.to_bits(code, x), FLOAT),
        primitives.item: lambda code, items, index: sequences.item(
            code, items, _index(code, index)
        ),
        primitives.matches: lambda code, a, b: boolean(comparisons.equal(code, a, b)),
        primitives.blank: _blank,
        primitives.collected: iteration.collect,
        primitives.is_sequence: lambda code, value: Known(sequences.is_sequence(value)),
        primitives.fixed_length: _fixed_length,
        primitives.find_key: lambda code, keys, key: conversion.dispatch(
            code, key, partial(tables.find_key, code, keys)
        ),
        primitives.fail: lambda code, reason: code.trap(reason.value),
        primitives.refuse: lambda code, what: code.refuse(what.value),
    }


def _rounding(direction: str, code: Flow, value: Value) -> Value:
    return numbers.round_to_int(code, value, direction)


def _binary(operation: str, code: Flow, left: Value, right: Value) -> Value:
    return operators.binary(code, operation, left, right)


def _compare(relation: str, code: Flow, left: Value, right: Value) -> Value:
    return comparisons.compare(code, relation, left, right)


def _math(name: str, code: Flow, *arguments: Value) -> Value:
    if (
        len(arguments) != (2 if name in ("atan2", "pow", "fmod", "copysign") else 1)
        and name != "hypot"
    ):
        code.trap(f"{name}() had the wrong number of arguments")
    return numbers.float_function(code, name, *arguments)
