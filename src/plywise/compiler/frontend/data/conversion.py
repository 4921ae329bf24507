"""Putting a value into a wider type's registers, and taking a union apart again."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from plywise.compiler import ir
from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import heap
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.types import (
    LONG,
    FrozenType,
    Scalar,
    Static,
    TupleType,
    Type,
    UnionType,
    can_merge,
)
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Pack,
    Runtime,
    Value,
    assemble,
    is_long,
    is_scalar_constant,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.ir import Literal, Machine, Operand
from plywise.compiler.layout import shapes
from plywise.compiler.prelude import longs


def register(code: Flow, value: Value) -> Operand:
    """The one register or literal that holds a scalar or an address."""
    if isinstance(value, Runtime):
        return value.parts[0]
    assert isinstance(value, Known)
    constant = value.value.item() if shapes.numpy_code(type(value.value)) else value.value
    if isinstance(constant, Enum):
        return ir.integer(shapes.members_of(type(constant)).index(constant))
    if isinstance(constant, str):
        return ir.integer(code.program.words.code(constant))
    if isinstance(constant, bool):
        return ir.boolean(constant)
    return Literal(Machine.FLOAT, constant) if isinstance(constant, float) else ir.integer(constant)


def at_run_time(code: Flow, value: Value) -> Value:
    """Forget a scalar's value, for a variable that is about to get others."""
    if isinstance(value, Known) and is_scalar_constant(value.value):
        return Runtime(type_of(value), (register(code, value),))
    return value


def convert(code: Flow, value: Value, target: Type) -> tuple[Operand, ...]:
    """The registers of a value as a type that was joined with its own."""
    if isinstance(value, Runtime) and value.type == target:
        return value.parts
    if isinstance(target, Static):
        return ()
    if is_union(value):
        return _from_union(code, value, target)
    if isinstance(target, UnionType):
        index = _option_index(target, type_of(value))
        return _tagged(
            target, ir.integer(index), {index: convert(code, value, target.options[index])}
        )
    if isinstance(target, Scalar):
        return (register(code, value),)
    if target == LONG:
        return halves(code, value)
    value = unfold(value)
    if isinstance(target, TupleType):
        assert isinstance(value, Pack)
        pairs = zip(value.items, target.items, strict=True)
        return tuple(part for item, held in pairs for part in convert(code, item, held))
    assert isinstance(target, FrozenType), (value, target)
    return heap.refreeze(code, value, target).parts


def lengthen(code: Flow, value: Value) -> Value:
    """An int as the two halves of a long one."""
    if isinstance(value, Known):
        if (pair := longs.split(value.value)) is None:
            code.refuse("an integer beyond 128 bits")
        return unfold(Known(pair))
    return value if is_long(value) else code.call_prelude(longs.from_number, value)


def halves(code: Flow, value: Value) -> tuple[Operand, Operand]:
    pair = lengthen(code, value)
    assert isinstance(pair, Pack)
    return register(code, pair.items[0]), register(code, pair.items[1])


def _option_index(union: UnionType, member: Type) -> int:
    return next(i for i, option in enumerate(union.options) if can_merge(option, member))


def _tagged(
    union: UnionType, tag: Operand, filled: dict[int, tuple[Operand, ...]]
) -> tuple[Operand, ...]:
    parts = [tag]
    for index, option in enumerate(union.options):
        parts += filled.get(index) or (Literal(machine, 0) for machine in option.machines)
    return tuple(parts)


@dataclass(frozen=True)
class _Opaque(Type):
    """The registers of a type, which merging must neither take apart nor rearrange."""

    content: Type

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return self.content.machines


def _from_union(code: Flow, value: Runtime, target: Type) -> tuple[Operand, ...]:
    assert isinstance(value.type, UnionType)
    options = value.type.options
    if isinstance(target, UnionType) and all(option in target.options for option in options):
        return _retag(code, value, list(range(len(options))), target)
    opaque = _Opaque(target)
    merged = dispatch(code, value, lambda option: Runtime(opaque, convert(code, option, target)))
    assert isinstance(merged, Runtime)
    return merged.parts


def _retag(code: Flow, value: Runtime, kept: list[int], target: UnionType) -> tuple[Operand, ...]:
    """Some options of a union as another union, without branching."""
    members = members_of(value)
    places = {index: target.options.index(type_of(members[index])) for index in kept}
    tag = value.parts[0]
    if any(index != place for index, place in places.items()):
        tag = ir.integer(places[kept[0]])
        for index in kept[1:]:
            tag = code.select(holds(code, value, index), places[index], tag)
    filled = {p: convert(code, members[index], target.options[p]) for index, p in places.items()}
    return _tagged(target, tag, filled)


def members_of(union: Runtime) -> list[Value]:
    """Each option's value. Only the one that the tag names means anything."""
    parts = iter(union.parts[1:])
    return [assemble(option, parts) for option in union.type.inner]


def holds(code: Flow, union: Runtime, index: int) -> Operand:
    return code.emit("eq", union.parts[0], index)


def without(code: Flow, value: Value, excluded: Known, reason: str) -> Value:
    """Guard against one constant, such as None, and give what the value is otherwise."""
    unwanted = Static(excluded.value)
    if isinstance(value, Known) and value.value is excluded.value:
        code.trap(reason)
    if not is_union(value) or unwanted not in value.type.inner:
        return value
    options = value.type.inner
    code.guard(code.negate(holds(code, value, options.index(unwanted))), reason)
    kept = [index for index, option in enumerate(options) if option != unwanted]
    if len(kept) == 1:
        return members_of(value)[kept[0]]
    rest = UnionType(tuple(options[index] for index in kept))
    return Runtime(rest, _retag(code, value, kept, rest))


def dispatch(code: Flow, value: Value, action: Callable[[Value], Value | None]) -> Value:
    """Compile an action for each option of a union, and merge the results.

    An option for which it cannot be compiled becomes a trap, unless that is so for them all.
    """
    if not is_union(value):
        return action(value) or NOTHING
    members, done = members_of(value), Label()
    refusals, is_any_compiled = [], False
    for index, member in enumerate(members):
        chosen, others = Label(), Label()
        is_last = index == len(members) - 1
        code.fork(ir.boolean(True) if is_last else holds(code, value, index), chosen, others)
        code.enter(chosen)
        jumps = len(code.targets)
        with suppress(Dead):
            try:
                code.program.options_in_doubt += 1
                code.jump(done, action(member) or NOTHING)
            except NotCompilable as refusal:
                refusals.append(refusal)
                del code.targets[jumps:]
                if code.block:
                    code.trap(refusal.reason)
            finally:
                code.program.options_in_doubt -= 1
        is_any_compiled |= len(code.targets) > jumps
        if not is_last:
            code.enter(others)
    if refusals and not is_any_compiled:
        raise refusals[0]
    return code.enter(done)


def dispatch_pair(
    code: Flow, left: Value, right: Value, action: Callable[[Value, Value], Value]
) -> Value:
    return dispatch(code, left, lambda one: dispatch(code, right, lambda other: action(one, other)))


def pick(code: Flow, index: Operand, choices: list[Value], common: Type) -> Value:
    """The choice at a valid index, without branching."""
    parts = convert(code, choices[0], common)
    for position, choice in enumerate(choices[1:], 1):
        chosen = code.emit("eq", index, position)
        pairs = zip(convert(code, choice, common), parts)
        parts = tuple(new if new == old else code.select(chosen, new, old) for new, old in pairs)
    return assemble(common, iter(parts))
