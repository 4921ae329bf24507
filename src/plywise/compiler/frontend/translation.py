"""One compilation: what its functions share, and the entry points that Python calls."""

from __future__ import annotations

import ast
import types
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from plywise.compiler import abi, ir
from plywise.compiler.errors import Location
from plywise.compiler.frontend import (
    attributes,
    calls,
    conversion,
    heap,
    memoising,
    numbers,
    source,
    tables,
)
from plywise.compiler.frontend.source import Definition
from plywise.compiler.frontend.types import Scalar, ViewType
from plywise.compiler.frontend.unit import Unit
from plywise.compiler.frontend.values import (
    NOTHING,
    Pack,
    Runtime,
    Value,
    class_of,
    integer,
    unfold,
)
from plywise.compiler.ir import Machine, Register
from plywise.compiler.layout.shapes import NUMBERS, NumberShape, RecordShape, Shape, SlotsShape

if TYPE_CHECKING:
    from plywise.compiler.frontend.flow import Flow
    from plywise.compiler.frontend.memoising import Memo

T = TypeVar("T")


class Program:
    """All that the functions of one compilation share."""

    def __init__(self, owner: RecordShape) -> None:
        self.positions = dict(_stored_records(owner))
        """The layout of each class whose instances the owner keeps in `Slots`."""
        self.long_integers = any(record.long_integers for record in self.positions.values())
        self.guards: dict[tuple[str, Location], int] = {}
        self.words = tables.Words()
        self.units: dict[Definition, list[Any]] = {}
        self.active: list[Unit] = []
        self.inlined: set[Definition] = set()
        """Functions that turned out to need inlining."""
        self.outlined: set[Definition] = set()
        """Functions that would be inlined, but are recursive or would be copied too often."""
        self.consumers: dict[Definition, Any] = {}
        """For a comprehension, the built-in that takes its items in any order."""
        self.ordered_loops: set[ast.For] = set()
        """Loops over a set that turned out to change something, so that their order counts."""
        self.memos: dict[int, Memo] = {}
        self._sites: dict[Hashable, int] = {}
        self._remembered: dict[tuple[str, int], tuple[object, Any]] = {}

    def intern(self, *description: Hashable) -> int:
        return self._sites.setdefault(description, len(self._sites))

    def remember(self, purpose: str, subject: object, make: Callable[[], T]) -> T:
        """Make something once for each object, by identity."""
        key = purpose, id(subject)
        if key not in self._remembered:
            self._remembered[key] = subject, make()
        return self._remembered[key][1]  # type: ignore[no-any-return]

    def definition(self, function: types.FunctionType) -> Definition:
        return self.remember("definition", function, lambda: source.define(function))

    def check(self, entries: list[EntryUnit]) -> None:
        """Refuse what shows only once every function is built."""
        memoising.check(list(self.memos.values()), entries)

    def grower(self) -> ir.Function:
        return self.remember("grower", self, lambda: _Grower(self).settle().function)


def _stored_records(shape: Shape) -> Iterator[tuple[type, RecordShape]]:
    if isinstance(shape, SlotsShape) and isinstance(shape.item, RecordShape):
        yield shape.item.kind, shape.item
    for part in shape.parts:
        yield from _stored_records(part)


class _Grower(Unit):
    def __init__(self, program: Program) -> None:
        super().__init__(program, "grow", Location(heap.__file__, 1))
        self.function.rarely_called = True

    def build(self, code: Flow) -> None:
        self.function.parameters = [Register(Machine.POINTER), Register(Machine.INT)]
        heap.build_grower(code, *self.function.parameters)
        code.end("return")


class EntryUnit(Unit):
    """What Python calls: it takes arguments from the context, and leaves results there."""

    def __init__(
        self, program: Program, owner: RecordShape, method: str, parameters: list[NumberShape]
    ) -> None:
        function = getattr(owner.kind, method).__code__
        super().__init__(
            program, f"entry.{method}", Location(function.co_filename, function.co_firstlineno)
        )
        self.function.exported = True
        self.owner, self.method, self.parameters = owner, method, parameters

    def build(self, code: Flow) -> None:
        self.function.parameters = [Register(Machine.POINTER)]
        code.frame = calls.outermost_frame(code)
        owner = Runtime(ViewType(self.owner, True), tuple(self.function.parameters))
        arguments: list[Value] = [
            Runtime(Scalar(shape.kind), (code.load_context(abi.EXCHANGE + index, shape.code),))
            for index, shape in enumerate(self.parameters)
        ]
        result = calls.call(code, attributes.get(code, owner, self.method), arguments)
        conversion.dispatch(code, result, lambda value: self._hand_over(code, value))
        code.end("return")

    def _hand_over(self, code: Flow, result: Value) -> Value:
        result = unfold(result)
        is_tuple = issubclass(class_of(result), tuple)
        items = result.items if is_tuple and isinstance(result, Pack) else (result,)
        code.store_context(abi.RESULT_COUNT, len(items) if is_tuple else abi.NOT_A_TUPLE)

        def write(word: int, item: Value) -> Value:
            if class_of(item) not in abi.KINDS or word + 1 >= abi.CONTEXT_WORDS:
                code.refuse("returning anything but numbers to Python")
            code.store_context(word, abi.KINDS.index(class_of(item)))
            if class_of(item) is int:
                item = integer(numbers.to_int(code, item))
            if numbers.is_number(item):
                kind = NUMBERS[class_of(item)].code
                code.store_context(word + 1, conversion.register(code, item), kind)
            return NOTHING

        for index, item in enumerate(items):
            word = abi.EXCHANGE + 2 * index
            conversion.dispatch(code, item, lambda option, word=word: write(word, option))  # type: ignore[misc]
        return NOTHING
