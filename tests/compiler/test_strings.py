"""Strings that compiled code builds behave as Python's do."""

from enum import Enum
from itertools import product

import pytest

from plywise import Game
from plywise.compiler import shape_of
from tests.compiler.harness import Cases, assert_same

cases = Cases()
WORDS = ("", "a", " e2  e4 ", "-12", "x-●-x")
SQUARES = {"a1": 0, "b2": 1, "c3": 2, "a": 3}
SWAP = str.maketrans("ax", "xa", "-")


class Suit(Enum):
    HEARTS = 1
    SPADES = 2


@cases(*product((-12, 0, 7), Suit))
def formatting(n, suit):
    text = f"{'abc'[n % 3]}{n + 1}|{n:03d}|{n:4b}|{suit}|{n > 0}" + "%s%2d%%" % (suit.name, n)  # noqa: UP031
    return [*text, *"{1}{0}".format(n, None), *bin(n), int(str(n)), int(bin(abs(n))[2:], 2)]  # noqa: UP030, UP032


@cases(*product(WORDS, (-1, 2)))
def slicing_and_searching(word, n):
    text = word[:n] + "x" * n + word[n:]
    found = [text.find("x", n), text.rfind("-"), text.endswith(("x", "4 ")), word in text]
    return [*found, text < word, text.strip() == word, *reversed(text), *text.replace("x", word)]


@cases(*product(("", "x", "x-"), (-9, -2, 0, 2, 5, 6), (-9, -1, 3, 9)))
def searching_between_bounds(part, start, end):
    text = "x-" * 2 + part[:1] + "x" * (not part)
    ends = [text.startswith(part, start), text.endswith((part, "y"), start, end)]
    counts = [text.count(part, start, end), "x-x-x".count(part, None, end)]
    places = [text.find(part, start, end), text.rfind(part, start, end), text.rfind(part, start)]
    return [*ends, text.startswith(part, start, end), *counts, *places]


@cases(*WORDS)
def splitting(word):
    text = word + ""
    parts = [*text.split(), *text.split("-", 1), *text.partition("e"), text.translate(SWAP)]
    return [*"|".join(parts), *text.upper().zfill(4), text.islower(), text.isdigit()]


@cases(*product(WORDS, (-12, 0, 7, 12345)))
def aligning(word, number):
    text = word + ""
    rows = [[text, "."], [str(number)]]
    padded = " ".join(cell.rjust(3) for row in rows for cell in row)
    return [
        *f"{text:>6}{text:5}{text:*^7}{number:<4}{number:0>3}{number:^5x}",
        *padded,
        *text.center(6),
        *text.center(7, "-"),
    ]


@cases(*product(WORDS, ("", "x", "-1", "a")))
def trimming(word, end):
    text = word + ""
    return [*text.removeprefix(end), "|", *text.removesuffix(end), (text[:1] + end).isalnum()]


@cases(0, 1, 2)
def a_built_string_is_the_key_that_it_spells(n):
    name = "abc"[n] + str(2 * n % 3 + 1)
    counts = {"a1": 1, "b3": 2}
    counts[name] = 5
    return [SQUARES.get(name), *counts.values(), name in {"c2", "zz"}, name[:n] in SQUARES]


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "inputs"), cases)
def test_strings_match_python(function, inputs):
    assert_same(function, inputs)


class Rows(Game):
    row: str = "...."
    phase: str = "place"

    def play(self, cell):
        self.row, self.phase = self.row[:cell] + "X" + self.row[cell + 1 :], "slide"


def test_a_field_holds_any_string_only_if_the_game_builds_it():
    shape = shape_of([Rows(), Rows("X...", "slide")], maker=Rows)
    unseen = Rows(".XO.", "slide")
    assert shape.decode(shape.encode(unseen), 0) == unseen
    assert not shape.fits(Rows(phase="sleep"))
