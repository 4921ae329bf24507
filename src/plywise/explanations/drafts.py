"""A tree as it was given, in text or in Python, and the rules that settle what it means."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from plywise.core.game import CHANCE
from plywise.explanations.diagram import Value
from plywise.explanations.tree import MOST_NODES, MOST_PLIES, Tree, tidy

SIDES: Final = {"max": 0, "min": 1, "chance": CHANCE}

_ROUNDING: Final = 1e-6
_MOST_PLAYERS: Final = 100

Place = int | str
"""An offset into the text, or the subscripts that lead to an object."""


class Mistake(Exception):
    def __init__(self, place: Place, problem: str) -> None:
        self.place, self.problem = place, problem


@dataclass(slots=True)
class Draft:
    place: Place
    bracket: str = ""
    """The one that opens it, or nothing at a leaf."""
    children: list["Draft"] = field(default_factory=list)
    value: Value | None = None
    name: str = ""
    marker: str = ""
    """Who moves: one of `SIDES`, or `p` and a number."""
    probability: float | None = None

    def may_be_tuple(self) -> bool:
        return (
            self.bracket == "("
            and not self.marker
            and len(self.children) > 1
            and all(child.is_bare_number() for child in self.children)
        )

    def is_bare_number(self) -> bool:
        return isinstance(self.value, int | float) and not self.name and self.probability is None

    def walk(self) -> Iterator["Draft"]:
        """Every node, but not the numbers in what may be a tuple."""
        waiting = [self]
        while waiting:
            yield (draft := waiting.pop())
            if not draft.may_be_tuple():
                waiting += reversed(draft.children)


def check_size(place: Place, nodes: int, plies: int) -> None:
    if nodes > MOST_NODES:
        raise Mistake(place, f"A tree may have up to {MOST_NODES:,} nodes. Explain one branch.")
    if plies > MOST_PLIES:
        raise Mistake(place, f"A tree may be nested up to {MOST_PLIES} deep. Explain one branch.")


def checked_number(place: Place, number: float) -> float:
    """The search ranks floats, so a number must be one exactly."""
    if isinstance(number, float) and math.isnan(number):
        raise Mistake(place, "NaN cannot be ranked.")
    if isinstance(number, int) and abs(number) > 2**53:
        raise Mistake(place, "This number has too many digits to rank exactly.")
    return tidy(number)


def settle(root: Draft, tuples: bool | None) -> Tree:
    """`tuples` says what round brackets of numbers are, where the tree itself leaves it open."""
    if root.probability is not None:
        raise Mistake(root.place, "The root cannot have a probability. Put a name in quotes.")
    ends = [draft for draft in root.walk() if not draft.bracket or draft.may_be_tuple()]
    if _has_tuples(root, ends, tuples):
        for end in filter(Draft.may_be_tuple, ends):
            end.value = tuple(child.value for child in end.children)  # type: ignore[misc]
            end.bracket, end.children = "", []
    length = _length(ends[0].value) if ends else 0
    if length > _MOST_PLAYERS:
        raise Mistake(ends[0].place, f"A tree may have up to {_MOST_PLAYERS} players.")
    has_chance = any(
        draft.marker == "chance" or draft.probability is not None for draft in root.walk()
    )
    return _build(root, length, finite=has_chance or length > 0)


def _has_tuples(root: Draft, ends: list[Draft], tuples: bool | None) -> bool:
    lengths = {len(end.children) for end in ends}
    if lengths <= {0}:
        return False
    if tuples or any(draft.marker.startswith("p") for draft in root.walk()):
        return True
    if 0 in lengths or all(draft.bracket in ("", "(") for draft in root.walk()):
        return False
    if not all(map(Draft.may_be_tuple, root.children)):
        return True
    if len(lengths) == 1 and tuples is None:
        raise Mistake(
            ends[0].place,
            "These round brackets may be branches or utility tuples. For branches use square "
            "ones, or choose alphabeta. For tuples choose maxn, or write p0 before the tree.",
        )
    return False


def _length(value: Value | None) -> int:
    return len(value) if isinstance(value, tuple) else 0


def _build(draft: Draft, length: int, finite: bool) -> Tree:
    if not draft.bracket:
        _check_leaf(draft, length, finite)
        return Tree((), draft.value, draft.name, None, draft.probability)
    if not draft.children:
        raise Mistake(draft.place, "These brackets are empty. A node needs a child or a value.")
    if draft.name.lower() in SIDES and not draft.marker:
        draft.name, draft.marker = "", draft.name.lower()
    first = draft.children[0]
    if draft.bracket == "{" and len(draft.children) == 1 and first.name.lower() in SIDES:
        # In {"min": [3, 5]} the braces only hold the marker.
        first.marker, first.name = first.name.lower(), draft.name
        first.probability = draft.probability
        return _build(first, length, finite)
    player = _player(draft, length or 2)
    children = [_build(child, length, finite) for child in draft.children]
    return Tree(tuple(children), None, draft.name, player, draft.probability)


def _check_leaf(draft: Draft, length: int, finite: bool) -> None:
    if (found := _length(draft.value)) != length:
        first, this = (f"{n} utilities" if n else "one number" for n in (length, found))
        raise Mistake(draft.place, f"This leaf has {this}, but the first has {first}.")
    numbers = draft.value if isinstance(draft.value, tuple) else (draft.value or 0,)
    if finite and not all(map(math.isfinite, numbers)):
        raise Mistake(draft.place, "With chance or utility tuples, every value must be finite.")


def _player(draft: Draft, players: int) -> int | None:
    if draft.marker == "chance" or any(child.probability is not None for child in draft.children):
        _settle_odds(draft)
        return CHANCE
    if not draft.marker.startswith("p"):
        return SIDES.get(draft.marker)
    if (player := int(draft.marker[1:])) >= players:
        raise Mistake(draft.place, f"The players of this tree are p0 to p{players - 1}.")
    return player


def _settle_odds(draft: Draft) -> None:
    """Outcomes with no probabilities are equally likely."""
    if draft.marker not in ("", "chance"):
        raise Mistake(draft.place, "Only the children of a chance node have probabilities.")
    is_uniform = all(child.probability is None for child in draft.children)
    total = 0.0
    for child in draft.children:
        if is_uniform:
            child.probability = 1 / len(draft.children)
        if child.probability is None:
            raise Mistake(child.place, "This outcome needs a probability, as the others have.")
        if not 0 < child.probability <= 1:
            raise Mistake(
                child.place,
                "A probability must be above 0 and at most 1. If this is a name, put it in quotes.",
            )
        total += child.probability
    if abs(total - 1) > _ROUNDING:
        raise Mistake(
            draft.place,
            f"These probabilities sum to {total:.7g}, and not to 1. Fractions such as 1/3 work.",
        )
