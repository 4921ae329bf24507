"""Where reached code mentions a name, and which names stand for randomness."""

import dis
from collections.abc import Collection, Iterator
from types import CodeType
from typing import NamedTuple

from plywise.reflection.reach import Reach, home_of, nested_code

_UNREPEATABLE = ("random", "_random", "secrets", "uuid", "time", "numpy.random")


class Line(NamedTuple):
    file: str
    number: int


def instructions(code: CodeType) -> Iterator[tuple[dis.Instruction, Line]]:
    """Each instruction with its line, those of inner functions too."""
    for part in code, *nested_code(code):
        for step in dis.get_instructions(part):
            if step.positions and step.positions.lineno:
                yield step, Line(part.co_filename, step.positions.lineno)


def line_naming(reach: Reach, names: Collection[str], preferring: str = "") -> Line | None:
    """The first line that stores under one of the names, or else that uses one.

    Among equals, a line of the function called `preferring` comes first.
    """
    uses = [
        (not step.opname.startswith("STORE"), function.__name__ != preferring, line)
        for function in reach.functions
        for step, line in instructions(function.__code__)
        if step.opname.startswith(("LOAD", "STORE", "IMPORT"))
        and isinstance(step.argval, str)
        and step.argval in names
    ]
    return min(uses)[2] if uses else None


def random_names(reach: Reach) -> set[str]:
    """The names by which some code gets at a source of randomness, or the time."""
    sources = {id(value) for value in reach.foreign if _is_unrepeatable(value)}
    names = reach.names & {"urandom", "random", "secrets"}  # A function may import what it needs.
    for owner, attributes in reach.variables.values():
        for attribute in attributes:
            value = getattr(owner, attribute, None)
            if id(value) in sources or id(getattr(value, "__self__", None)) in sources:
                names.add(reach.spelling(owner, attribute))
    return names


def _is_unrepeatable(value: object) -> bool:
    return any(f"{home_of(value)}.".startswith(f"{module}.") for module in _UNREPEATABLE)
