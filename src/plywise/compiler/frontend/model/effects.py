"""What compiled code reads and changes, as far as needed to run a generator ahead of its consumer.

Memory is told apart coarsely: all the lists that share a fact are one region, and so are all
positions.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from plywise.compiler.errors import Location
from plywise.compiler.frontend.model.types import Knowledge, ListType, ObjectType, Type, ViewType
from plywise.compiler.layout.shapes import RecordShape, SequenceShape
from plywise.compiler.positions import Position

POSITIONS = "positions"
Place = Knowledge | str


@dataclass
class Effects:
    reads: list[Place] = field(default_factory=list)
    writes: list[Place] = field(default_factory=list)

    def note_read(self, container: Type) -> None:
        self.reads += _place(container)

    def note_write(self, container: Type) -> None:
        self.writes += _place(container)

    def include(self, other: Effects) -> None:
        self.reads += roots(other.reads)
        self.writes += roots(other.writes)

    def mark(self) -> tuple[int, int]:
        return len(self.reads), len(self.writes)

    def since(self, mark: tuple[int, int]) -> Effects:
        return Effects(self.reads[mark[0] :], self.writes[mark[1] :])


def roots(places: Iterable[Place]) -> set[Place]:
    return {place if isinstance(place, str) else place.root for place in places}


def reachable(types: Iterable[Type]) -> set[Place]:
    """Every region that can be reached from values of these types."""
    found: set[Place] = set()
    pending = list(types)
    while pending:
        for part in pending.pop().walk():
            new = roots(_place(part)) - found
            found |= new
            if new and isinstance(part, ListType):
                pending.append(part.items.root.type)
            elif new and isinstance(part, ObjectType):
                pending += (fact.root.type for fact in part.layout.root.attributes.values())
            elif isinstance(part, ViewType):
                pending += (ViewType(inner, part.writable) for inner in part.shape.parts)
    return found


def is_position(held: Type) -> bool:
    """Whether this is a position in flat memory."""
    return (
        isinstance(held, ViewType)
        and held.writable
        and isinstance(held.shape, RecordShape)
        and issubclass(held.shape.kind, Position)
    )


def _place(container: Type) -> list[Place]:
    if isinstance(container, ListType):
        return [container.items]
    if isinstance(container, ObjectType):
        return [container.layout]
    if isinstance(container, ViewType) and container.writable:
        shape = container.shape
        if is_position(container) or (isinstance(shape, SequenceShape) and shape.kind is not tuple):
            return [POSITIONS]
        if isinstance(shape, RecordShape):
            return [shape.kind.__qualname__]
    return []


class Memo(NamedTuple):
    """What one call of a cached function gives."""

    result: Type
    location: Location
