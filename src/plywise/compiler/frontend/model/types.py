"""The types of compiled values, and how they widen.

Inference never loses a distinction that Python keeps: where an int meets a float, or a table meets
a list, the result is a tagged union. Types only widen, so repeating a pass until none does ends.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Protocol, Self

from plywise.compiler.errors import NotCompilable
from plywise.compiler.ir import Machine
from plywise.compiler.layout.shapes import RecordShape, Shape, UnionShape, numpy_code, same_constant
from plywise.compiler.prelude.longs import Long
from plywise.compiler.vectors import Vector
from plywise.core.bits import Bits

MAX_OPTIONS = 32
MAX_REGISTERS = 512
_MACHINES: dict[type, Machine] = {bool: Machine.BOOL, float: Machine.FLOAT, Vector: Machine.VECTOR}


class Type:
    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        """The registers that hold a value of this type."""
        return (Machine.POINTER,)

    @property
    def inner(self) -> tuple[Type, ...]:
        """The types held by value inside this one."""
        return ()

    def walk(self) -> Iterator[Type]:
        yield self
        for part in self.inner:
            yield from part.walk()


@dataclass(frozen=True)
class Scalar(Type):
    """A number or a `Vector`; or a string or an enum's member, held as its index."""

    kind: type

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return (_MACHINES.get(python_number(self.kind), Machine.INT),)


@dataclass(frozen=True, eq=False)
class Static(Type):
    """Exactly one Python object: None, a function, a constant table."""

    value: Any

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and same_constant(self.value, other.value)


@dataclass(frozen=True)
class TupleType(Type):
    """A fixed number of values that travel together. `kind` is as in `Pack`."""

    items: tuple[Type, ...]
    kind: Any

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return tuple(machine for item in self.items for machine in item.machines)

    @property
    def inner(self) -> tuple[Type, ...]:
        return self.items


@dataclass(frozen=True)
class UnionType(Type):
    """The index of an option, and then room for each of them."""

    options: tuple[Type, ...]

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        return (Machine.INT, *(machine for option in self.options for machine in option.machines))

    @property
    def inner(self) -> tuple[Type, ...]:
        return self.options


@dataclass(frozen=True)
class ListType(Type):
    """A list or deque in the arena. All that may be one object share the fact about their items."""

    items: Fact
    kind: type


@dataclass(frozen=True)
class FrozenType(Type):
    """Laid out as a list but never changed: a tuple of any length, or a memoised list."""

    item: Type
    kind: type

    @property
    def inner(self) -> tuple[Type, ...]:
        return (self.item,)


@dataclass(frozen=True)
class ViewType(Type):
    """The address of a sequence or an object in flat memory."""

    shape: Shape
    writable: bool


@dataclass(frozen=True)
class ObjectType(Type):
    """An instance of a class, in the arena."""

    layout: Layout


class Natural(int):
    """The kind of a Python int from 0 to 2**64 - 1, as a table of random keys holds."""

    stands_for = int


NEVER: Type = UnionType(())
"""The type of no value: the items of a list that stays empty, the result of a call that fails."""

INT, NATURAL, BOOL, FLOAT, BITS, STR = map(Scalar, (int, Natural, bool, float, Bits, str))
LONG = TupleType((INT, BITS), Long)
NONE = Static(None)


class Reader(Protocol):
    """Code that was built on a fact, and must be built again if the fact changes."""

    stale: bool
    passes: int


class Knowledge:
    """Something that inference learns. Two pieces become one when their values may be the same."""

    _serials = itertools.count()

    def __init__(self) -> None:
        self.serial = next(self._serials)
        self._merged_into: Self | None = None
        self._readers: dict[Reader, int] = {}

    @property
    def root(self) -> Self:
        while self._merged_into is not None:
            self = self._merged_into
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Knowledge) and self.root is other.root

    def __hash__(self) -> int:
        return self.serial

    def note(self, reader: Reader) -> Self:
        self.root._readers[reader] = reader.passes
        return self.root

    def changed(self) -> None:
        for reader, during in self._readers.items():
            reader.stale |= reader.passes == during

    def _absorb(self, other: Self) -> tuple[Self, Self]:
        """The older root survives, so that repeated passes settle on it."""
        kept, lost = sorted((self.root, other.root), key=lambda piece: piece.serial)
        lost._merged_into = kept
        for reader, during in lost._readers.items():
            kept._readers[reader] = max(during, kept._readers.get(reader, 0))
        return kept, lost


class Fact(Knowledge):
    """The widest type seen so far in one place."""

    def __init__(self) -> None:
        super().__init__()
        self.type: Type = NEVER

    def read(self, reader: Reader) -> Type:
        return self.note(reader).type

    def widen(self, seen: Type) -> None:
        # Joining may merge this very fact with another, so look again afterwards.
        while (joined := join(self.root.type, seen)) != self.root.type:
            if len(joined.machines) > MAX_REGISTERS:
                raise NotCompilable("a value that keeps nesting deeper cannot be compiled")
            self.root.type = seen = joined
            self.root.changed()

    def unify(self, other: Fact) -> None:
        if self != other:
            kept, lost = self._absorb(other)
            kept.widen(lost.type)
            if kept.root.type != lost.type:
                lost.changed()


class Layout(Knowledge):
    """The attributes of the instances made in one place.

    A position that was unpacked into the arena also remembers its `flat` shape, and which shapes
    in it are `unpacked`; its other lists are still views of flat memory.
    """

    def __init__(self, kind: type) -> None:
        super().__init__()
        self.kind = kind
        self.attributes: dict[str, Fact] = {}
        self.flat: RecordShape | None = None
        self.unpacked: frozenset[Shape] = frozenset()

    def attribute(self, name: str) -> Fact:
        root = self.root
        if name not in root.attributes:
            root.attributes[name] = Fact()
            root.changed()
        return root.attributes[name]

    def unify(self, other: Layout) -> None:
        if self != other:
            kept, lost = self._absorb(other)
            for name, fact in list(lost.attributes.items()):
                kept.attribute(name).unify(fact)
            lost.changed()


def python_number(kind: type) -> type:
    """The class that holds the value of one of NumPy's scalars. Any other stays as it is."""
    letter = numpy_code(kind)
    return (
        kind
        if letter is None
        else {"?": bool, "d": float, "f": float, "Q": Natural}.get(letter, int)
    )


def nesting(held: Type | Shape, most: int = 6) -> int:
    """How many containers deep its values go, up to a limit, since lists may hold themselves."""
    if isinstance(held, ViewType):
        return nesting(held.shape, most)
    parts: Sequence[Type | Shape] = held.parts if isinstance(held, Shape) else held.inner
    if isinstance(held, ListType):
        parts = [held.items.root.type]
    step = not isinstance(held, UnionType | UnionShape)
    return max((step + nesting(part, most - step) for part in parts if most), default=0)


def options_of(whole: Type) -> tuple[Type, ...]:
    return whole.options if isinstance(whole, UnionType) else (whole,)


def join_all(types: Iterable[Type]) -> Type:
    return reduce(join, types, NEVER)


def join(one: Type, other: Type) -> Type:
    """The narrowest type that holds both. It keeps the order of `one`'s options."""
    if one == other:
        return one
    options = list(options_of(one))
    for new in options_of(other):
        index = next((i for i, old in enumerate(options) if can_merge(old, new)), None)
        if index is None:
            options.append(new)
        else:
            options[index] = _merge(options[index], new)
    if len(options) > MAX_OPTIONS:
        raise NotCompilable("a value of so many different types cannot be compiled")
    return options[0] if len(options) == 1 else UnionType(tuple(options))


def can_merge(one: Type, other: Type) -> bool:
    """Whether two options of a union are really one."""
    if LONG in (one, other):
        return all(side in (LONG, INT, NATURAL) for side in (one, other))
    if isinstance(one, TupleType | FrozenType) and isinstance(other, TupleType | FrozenType):
        return bool(one.kind == other.kind)
    if isinstance(one, ListType) and isinstance(other, ListType):
        return one.kind is other.kind
    if isinstance(one, ObjectType) and isinstance(other, ObjectType):
        return one.layout.kind is other.layout.kind and one.layout.flat == other.layout.flat
    return one == other


def _merge(one: Any, other: Any) -> Type:
    if LONG in (one, other):
        return LONG
    if isinstance(one, ListType):
        one.items.unify(other.items)
    elif isinstance(one, ObjectType):
        one.layout.unify(other.layout)
    elif isinstance(one, TupleType | FrozenType):
        if type(one) is type(other) is TupleType and len(one.inner) == len(other.inner):
            return TupleType(tuple(map(join, one.inner, other.inner)), one.kind)
        return FrozenType(join_all((*one.inner, *other.inner)), one.kind)
    return one  # type: ignore[no-any-return]
