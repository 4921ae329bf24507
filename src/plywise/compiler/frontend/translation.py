"""The top of the front end: the entry points that Python calls, and all that they reach."""

import sys
from contextlib import suppress
from functools import partial

from plywise.compiler import abi, ir
from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.building.unit import Program, Unit
from plywise.compiler.frontend.calling import calls, memoising
from plywise.compiler.frontend.control import inlining
from plywise.compiler.frontend.data import conversion
from plywise.compiler.frontend.model.types import Scalar, ViewType
from plywise.compiler.frontend.model.values import Pack, Runtime, Value, class_of, integer, unfold
from plywise.compiler.frontend.operations import attributes, numbers
from plywise.compiler.frontend.syntax import statements
from plywise.compiler.ir import Machine, Register
from plywise.compiler.layout.shapes import NUMBERS, NumberShape, RecordShape

_RECURSION_LIMIT = 5000


class Lowering(Flow):
    """Joins the layers: these are what the low ones call back."""

    call = calls.call
    get_attribute = attributes.get
    run = statements.run
    convert = conversion.convert


Owners = list[tuple[RecordShape, dict[str, list[NumberShape]]]]


def translate(
    owners: Owners, if_set_order: str | None = None
) -> tuple[list[ir.Function], list[tuple[str, Location]]]:
    """An exported function for each of the owners' methods, and the guards that they number."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    program = Program([shape for shape, _ in owners], Lowering)
    try:
        units = _settled(program, owners, if_set_order)
    except RecursionError:
        raise NotCompilable("code nested so deeply cannot be compiled") from None
    except NotCompilable as refusal:
        refusal.others = _other_refusals(refusal, owners, if_set_order)
        raise
    finally:
        sys.setrecursionlimit(limit)
    memoising.check(list(program.memos.values()), units)
    return [unit.function for unit in units], list(program.guards)


def _settled(program: Program, owners: Owners, if_set_order: str | None) -> list[Unit]:
    entries = [
        EntryUnit(program, number, owner, name, shapes)
        for number, (owner, methods) in enumerate(owners)
        for name, shapes in methods.items()
    ]
    units: list[Unit] = [unit for unit in entries if unit.method != if_set_order]
    while any(unit.needs_work() for unit in units):
        for unit in units:
            unit.settle()
        if any(reason == abi.SET_ORDER for reason, _ in program.guards):
            units = [*entries]
    return units


def _other_refusals(
    first: NotCompilable, owners: Owners, if_set_order: str | None
) -> list[NotCompilable]:
    program = Program([shape for shape, _ in owners], Lowering)
    program.refusals = {}
    with suppress(Exception):  # What has been skipped may leave anything in disarray.
        _settled(program, owners, if_set_order)
    lines = {place[:2]: NotCompilable(reason, place) for place, reason in program.refusals.items()}
    lines.pop(first.location[:2] if first.location else ("", 0), None)
    return [lines[line] for line in sorted(lines)]


class EntryUnit(Unit):
    """What Python calls: it takes arguments from the context, and leaves results there."""

    def __init__(
        self,
        program: Program,
        number: int,
        owner: RecordShape,
        method: str,
        parameters: list[NumberShape],
    ) -> None:
        function = getattr(owner.kind, method).__code__
        super().__init__(
            program,
            f"entry.{number}.{method}",
            Location(function.co_filename, function.co_firstlineno),
        )
        self.function.exported = True
        self.owner, self.method, self.parameters = owner, method, parameters

    def build(self, code: Flow) -> None:
        self.function.parameters = [Register(Machine.POINTER)]
        code.frame = inlining.outermost_frame(code)
        owner = Runtime(ViewType(self.owner, True), tuple(self.function.parameters))
        arguments: list[Value] = [
            Runtime(Scalar(shape.kind), (code.load_context(abi.EXCHANGE + index, shape.code),))
            for index, shape in enumerate(self.parameters)
        ]
        result = calls.call(code, attributes.get(code, owner, self.method), arguments)
        if code.program.refusals is None:
            conversion.dispatch(code, result, lambda value: self._hand_over(code, value))
        code.end("return")

    def _hand_over(self, code: Flow, result: Value) -> None:
        result = unfold(result)
        is_tuple = issubclass(class_of(result), tuple)
        items = result.items if is_tuple and isinstance(result, Pack) else (result,)
        code.store_context(abi.RESULT_COUNT, len(items) if is_tuple else abi.NOT_A_TUPLE)

        def write(word: int, item: Value) -> None:
            if class_of(item) not in abi.KINDS or word + 1 >= abi.CONTEXT_WORDS:
                code.refuse("returning anything but numbers to Python")
            code.store_context(word, abi.KINDS.index(class_of(item)))
            if class_of(item) is int:
                item = integer(numbers.to_int(code, item))
            if numbers.is_number(item):
                kind = NUMBERS[class_of(item)].code
                code.store_context(word + 1, conversion.register(code, item), kind)

        for index, item in enumerate(items):
            conversion.dispatch(code, item, partial(write, abi.EXCHANGE + 2 * index))
