"""One activation of a function while it is being compiled, inlined or not."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.source import Definition
from plywise.compiler.frontend.model.values import Value


class Trust(Enum):
    """Whose code is running."""

    OWNER = auto()
    BOUNDARY = auto()
    """The owner's code within a boundary, from which a call on a position enters the rules."""
    RULES = auto()
    """A user's code, whose loops and recursion are bounded."""


@dataclass(eq=False)
class Frame:
    definition: Definition
    key: int
    """Names this activation in the same way in every pass."""
    serial: int
    trust: Trust
    enclosing: Frame | None
    caller: Frame | None
    exit: Label
    node: ast.AST
    """The statement or expression that is being compiled."""
    consumer: Callable[[Value], None] | None = None
    """For a generator, what to do with each value that it yields."""
    loops: list[tuple[Label, Label]] = field(default_factory=list)
    """Where `continue` and `break` go, the innermost last."""

    cleanups: list[tuple[int, list[ast.stmt]]] = field(default_factory=list)
    """Each `finally` block that is pending, after the number of loops that are open around it."""

    handlers: list[list[tuple[Any, Label]]] = field(default_factory=list)
    """For each open `try`, the classes that its `except` clauses catch, and where they begin."""

    def callers(self) -> Iterator[Frame]:
        """This frame, and then each that it is inlined into."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller

    def owner_of(self, name: str) -> Frame | None:
        """The frame that has this variable, if the name is not a global or a constant."""
        frame: Frame | None = self
        while frame and name not in frame.definition.locals:
            frame = frame.enclosing
        return frame


Variable = tuple[Frame, object]
