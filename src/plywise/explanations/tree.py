"""A game tree as data, and as the text that `parse_tree` reads."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Final, Self

from plywise.core.game import CHANCE
from plywise.explanations.diagram import Value

MOST_NODES: Final = 100_000
"""In a typed tree. It is also the most moves that are played to unfold a game."""
MOST_PLIES: Final = 200

_WIDTH: Final = 72
_SHORT_DECIMAL: Final = 12  # characters
_BARE_NAME: Final = re.compile(r"(?!inf)[a-z_]\w*", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Tree:
    """A node and all that lies below it. Subtrees may be shared."""

    children: tuple["Tree", ...] = ()
    value: Value | None = None
    """At a leaf: MAX's utility, or one utility a player."""
    name: str = ""
    player: int | None = None
    """Who moves here, or `CHANCE`. None is whoever comes after the last player to move."""
    probability: float | None = None
    """How likely the chance node above is to come here."""
    estimated: bool = False
    """Whether this leaf is a position at the horizon, and not the end of a game."""
    size: int = field(init=False, repr=False, compare=False)
    leaves: int = field(init=False, repr=False, compare=False)
    height: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        size, leaves, height = 1, 0, 0
        for child in self.children:
            size, leaves = size + child.size, leaves + child.leaves
            height = max(height, child.height + 1)
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "leaves", leaves or 1)
        object.__setattr__(self, "height", height)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def walk(self) -> Iterator["Tree"]:
        """Every node, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def tuple_length(self) -> int:
        """How many utilities each leaf has; 0 if they are single numbers."""
        leaf = next(node for node in self.walk() if not node.children)
        return len(leaf.value) if isinstance(leaf.value, tuple) else 0


def seated(tree: Tree, turn: int, players: int) -> Tree:
    """The same tree with every player stated. They go round in order, and chance takes no turn."""
    player = turn if tree.player is None else tree.player
    following = turn if player == CHANCE else (player + 1) % players
    children = [seated(child, following, players) for child in tree.children]
    return replace(tree, children=tuple(children), player=player)


def tidy(number: float) -> float:
    """Whole numbers as ints, so that none prints as 3.0 or -0.0."""
    return int(number) if abs(number) < 2**53 and number == int(number) else float(number)


def exact(number: float) -> Any:
    """The fraction or the decimal that was typed to give this float: 1/3, or 1/10."""
    if not isinstance(number, float):
        return Fraction(number)
    decimal = Fraction(text := repr(number))
    if len(text) <= _SHORT_DECIMAL:
        return decimal
    # Fractions with denominators this small lie a thousand floats apart, so a match is no accident.
    largest_denominator = math.ceil(1 / math.sqrt(1000 * math.ulp(number)))
    fraction = decimal.limit_denominator(largest_denominator)
    return fraction if float(fraction) == number else decimal


def format_probability(probability: float) -> str:
    """The shorter of the decimal and the fraction, so `0.25` but `1/6`."""
    decimal, fraction = repr(tidy(probability)), exact(probability)
    return str(fraction) if len(decimal) > max(6, len(str(fraction))) else decimal


def format_tree(tree: Tree) -> str:
    """A tree as text, broken into lines where it is long."""
    numbered = tree.tuple_length() > 0
    if numbered and tree.height == 1 and tree.player is None:
        tree = replace(tree, player=0)  # Otherwise its tuples might be branches.
    return _format(tree, numbered, "")


def _format_value(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_value, value))}{',' * (len(value) == 1)})"
    is_long = isinstance(value, float) and len(repr(value)) > _SHORT_DECIMAL
    return format_probability(value) if is_long and math.isfinite(value) else repr(value)


def _format(tree: Tree, numbered: bool, indent: str) -> str:
    head = "" if tree.probability is None else f"{format_probability(tree.probability)}: "
    if tree.name:
        is_bare = _BARE_NAME.fullmatch(tree.name)
        head += f"{tree.name if is_bare else json.dumps(tree.name, ensure_ascii=False)}: "
    if not tree.children:
        return head + _format_value(tree.value)
    if tree.player == CHANCE:
        head += "chance"
    elif tree.player is not None:
        head += f"p{tree.player}" if numbered else ("max", "min")[tree.player]
    inner = indent + "  "
    parts = [_format(child, numbered, inner) for child in tree.children]
    line = f"{head}[{', '.join(parts)}]"
    if len(line) <= _WIDTH or tree.height == 1:
        return line
    return "".join([f"{head}[\n", *(f"{inner}{part},\n" for part in parts), f"{indent}]"])
