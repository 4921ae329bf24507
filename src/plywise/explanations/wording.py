"""Values, names and counts as people read them."""

import math
from typing import Any, Final

from plywise.algorithms.scores import LOSS, WIN
from plywise.explanations.diagram import Bound, Value
from plywise.explanations.minimal_tree import leaf_score
from plywise.explanations.subjects import Subject
from plywise.explanations.tree import Tree, format_probability, tidy

ALPHA: Final = "\N{GREEK SMALL LETTER ALPHA}"
BETA: Final = "\N{GREEK SMALL LETTER BETA}"
TIMES: Final = "\N{MULTIPLICATION SIGN}"
SIGNS: Final = {"exact": "", "lower": "≥", "upper": "≤"}

_WORDS: Final = {"exact": "", "lower": "at least ", "upper": "at most "}
_LONGEST_LABEL: Final = 32
_DIGITS: Final = 4


class Scale:
    """Turns what the search returns into numbers and text."""

    def __init__(self, subject: Subject) -> None:
        self._averaged, self._zero_sum = subject.averaged, subject.traits.zero_sum
        self._is_typed = subject.state is None
        # A win of 1 beats an estimate of 35, so where both may occur a bare number would mislead.
        self._ranks_wins = subject.has_estimate and not subject.averaged

    def of_leaf(self, leaf: Tree) -> Any:
        """What the search would have returned for a leaf that it did not read."""
        return leaf.value if self._averaged else leaf_score(leaf)

    def number(self, result: Any) -> Value:
        if not self._averaged:
            return tidy(result[1])
        if not isinstance(result, tuple):
            return tidy(result)
        return tidy(result[0]) if self._zero_sum else tuple(map(tidy, result))

    def text(self, result: Any, bound: Bound = "exact") -> str:
        return SIGNS[bound] + self._spelt(result)

    def words(self, result: Any, bound: Bound = "exact") -> str:
        text = self._spelt(result)
        return _WORDS[bound] + (f"a {text} for MAX" if text[0] in "wl" else text)

    def plain(self, value: Value) -> str:
        if isinstance(value, tuple):
            return f"({', '.join(map(self.plain, value))})"
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        if isinstance(value := tidy(value), int):
            return str(value)
        if self._is_typed and math.isclose(float(f"{value:.9g}"), value, rel_tol=1e-14):
            return f"{value:.9g}"  # A decimal that someone typed keeps its digits.
        whole_digits = len(f"{abs(value):.0f}")
        return f"{value:.{max(_DIGITS, min(whole_digits, 15))}g}"

    def _spelt(self, result: Any) -> str:
        number = self.number(result)
        if self._ranks_wins and result[0] in (WIN, LOSS):
            margin = "" if abs(result[1]) in (1, math.inf) else f" by {self.plain(abs(result[1]))}"
            return ("win" if result[0] == WIN else "loss") + margin
        return self.plain(number)


def odds(probability: float) -> str:
    exact = format_probability(probability)
    return exact if len(exact) <= 7 else f"{probability:.3g}"


def printable(text: str) -> str:
    """A user's label on one short line, with nothing that a terminal or XML would act on."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_LABEL:
        text = text[: _LONGEST_LABEL - 1] + "…"
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)
