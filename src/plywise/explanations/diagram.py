"""A traced search as plain data: what every picture is drawn from, and the JSON form.

Numbers are player 0's (MAX's), or one a player in max-n. Lengths are in pixels.
"""

from dataclasses import dataclass, field
from typing import Final, Literal

VERSION: Final = 1

Value = float | tuple[float, ...]
Kind = Literal["max", "min", "chance", "player", "leaf"]
Bound = Literal["exact", "lower", "upper"]


@dataclass(slots=True)
class Node:
    """A node as it stands when the search is over. Ids count in preorder, from the root's 0."""

    id: int
    parent: int | None
    index: int
    """Its place among its parent's children, from 0."""
    kind: Kind
    player: int
    name: str = ""
    """What the sentences call it."""
    tag: str = ""
    """At most two characters, to write inside its shape."""
    label: str = ""
    """What to write on the edge that leads to it: a move or a name, and a probability."""
    probability: float | None = None
    value: Value | None = None
    bound: Bound | None = None
    """Whether `value` is the true one, or a bound on it. None if the search never came here."""
    text: str = ""
    """The value and its bound, for people."""
    alpha: str | None = None
    beta: str | None = None
    pruned: bool = False
    reason: str = ""
    """Why some of its children were pruned."""
    folded: int = 0
    """How many nodes below it are left out of the picture."""
    chosen: bool = False
    """Whether it is on the chosen line."""
    board: int | None = None
    children: list[int] = field(default_factory=list)
    x: float = 0
    y: float = 0


@dataclass(slots=True)
class Step:
    """One moment of the search, with the state of its node just after it."""

    kind: Literal["enter", "leaf", "fold", "update", "cut", "exit"]
    node: int
    sentence: str
    value: Value | None = None
    bound: Bound | None = None
    text: str = ""
    alpha: str | None = None
    beta: str | None = None
    child: int | None = None
    """In an update, the child whose value came back. On exit, the best one."""
    improved: bool = False
    """Whether that child is the best so far."""
    pruned: list[int] = field(default_factory=list)
    """The children that a cut skips. All that lies below them goes too."""


@dataclass(frozen=True, slots=True)
class Counts:
    """Nodes, the root among them, and leaves: here, in plain minimax, and in the best order."""

    visited: int
    leaves: int
    minimax: int
    minimax_leaves: int
    best: int
    best_leaves: int


@dataclass(slots=True)
class Diagram:
    title: str
    summary: list[str]
    players: list[str]
    nodes: list[Node]
    steps: list[Step]
    boards: list[str] = field(default_factory=list)
    board_size: int = 0
    width: float = 0
    height: float = 0
