from collections import deque, namedtuple
from dataclasses import dataclass

import pytest

from plywise.core.values import duplicate, freeze

Pair = namedtuple("Pair", "left right")


@dataclass
class Piece:
    path: list[int]


@dataclass(slots=True)
class Slotted:
    path: list[int]


@dataclass
class Blank:
    pass


HOLDERS = {
    "list": (lambda inner: [inner], lambda value: value[0]),
    "tuple": (lambda inner: (1, inner), lambda value: value[1]),
    "dict": (lambda inner: {"a": inner}, lambda value: value["a"]),
    "deque": (lambda inner: deque([inner]), lambda value: value[0]),
    "named tuple": (lambda inner: Pair(inner, 0), lambda value: value.left),
    "dataclass": (Piece, lambda value: value.path),
    "slots": (Slotted, lambda value: value.path),
}


@pytest.mark.parametrize(("wrap", "unwrap"), HOLDERS.values(), ids=HOLDERS)
def test_a_duplicate_freezes_alike_until_it_is_changed(wrap, unwrap):
    original = wrap([1])
    twin = duplicate(original)
    assert type(twin) is type(original)
    assert len({freeze(twin), freeze(original)}) == 1
    unwrap(twin).append(2)
    assert unwrap(original) == [1]
    assert freeze(twin) != freeze(original)


def test_the_order_of_sets_and_dicts_does_not_matter():
    assert freeze({"a": {1, 9}, "b": []}) == freeze({"b": [], "a": {9, 1}})


def test_an_object_without_attributes_freezes_to_something_hashable():
    assert len({freeze(Blank()), freeze(Blank())}) == 1


def test_a_sentinel_keeps_its_identity():
    empty = object()
    assert duplicate([[empty]])[0][0] is empty
