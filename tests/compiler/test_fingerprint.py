"""Any change that compiled code could rest on changes the fingerprint."""

import operator
from collections import deque
from enum import Enum

import pytest

from plywise import Bits
from plywise.compiler import NotCompilable
from plywise.compiler.fingerprint import fingerprint


class Cell(int):
    pass


def piece_worth(points):
    class Piece(Enum):
        PAWN = 1

        def __init__(self, value):
            self._worth = points

    Piece.__init__ = None  # so that only the member remembers the points
    return Piece.PAWN


@pytest.mark.parametrize(
    ("make", "one", "other"),
    [
        (operator.itemgetter, 0, 1),
        (operator.attrgetter, "row", "column"),
        (lambda name: getattr(str, name), "isupper", "islower"),
        (lambda kind: int | kind, float, str),
        (Cell, 1, 2),
        (piece_worth, 1, 2),
        (lambda limit: deque([1], limit), 2, 3),
        (lambda number: [0, number], 1, True),
        (lambda number: [0, number], 1, Bits(1)),
        (lambda number: {"a": (number,)}, 0.0, -0.0),
    ],
)
def test_constants_are_told_apart(make, one, other):
    assert fingerprint(make(one)) == fingerprint(make(one)) != fingerprint(make(other))


def test_endless_data_is_declined(monkeypatch):
    monkeypatch.setattr("plywise.compiler.fingerprint.MAX_OBJECTS", 1000)
    tree = ()
    for _ in range(60):
        tree = tree, tree
    with pytest.raises(NotCompilable, match="reaches over"):
        fingerprint(tree)


def test_data_that_refers_to_itself_has_a_fingerprint():
    ring = [()]
    ring.append(ring)
    assert fingerprint(ring) != fingerprint([(), [()]])
