"""The places that control jumps to, and the variables that are known on the way there."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from plywise.compiler.frontend.model.values import NOTHING, Value
from plywise.compiler.ir import Block, Operand

if TYPE_CHECKING:
    from plywise.compiler.frontend.model.frames import Variable


@dataclass(eq=False, slots=True)
class Region:
    """Straight-line code. It follows its parent, or is where a label's or a loop's edges meet."""

    parent: Region | None = None
    meeting: Label | None = None
    values: dict[Variable, Value] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Edge:
    """A jump. Its block stays open until the end, for conversions that a later phi needs."""

    block: Block
    region: Region
    value: Value = NOTHING


Sources = list[tuple[Edge, Operand]]


class Label:
    _serials = itertools.count()

    def __init__(self) -> None:
        self.serial = next(self._serials)
        self.edges: list[Edge] = []
        self.block: Block | None = None


class Loop(Label):
    """A loop's head. Its first edge comes from before the loop, and the others from within."""

    def __init__(self, site: int) -> None:
        super().__init__()
        self.site = site
        self.counters: list[Sources] = []
        self.unchecked: list[Callable[[], None]] | None = []
        self.unroll = False
