"""Dicts and sets that are constants. Their keys are known, so the front end picks the look-up."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from plywise.compiler.directives import inline
from plywise.compiler.prelude import counters
from plywise.compiler.prelude.dicts import Lookups
from plywise.compiler.prelude.primitives import fail, find_key, item, refuse
from plywise.compiler.prelude.sets import SetAlgebra


def find_slowly(keys: Any, wanted: Any) -> int:
    if isinstance(wanted, list | set | dict):
        raise TypeError
    for index, key in enumerate(keys):
        if key == wanted:
            return index
    return -1


def find_text(keys: Any, hashes: Any, wanted: str, hashed: int) -> Any:
    index = find_key(hashes, hashed)
    return index if index >= 0 and item(keys, index) == wanted else -1


def nearest(ordered: Any, wanted: int) -> int:
    """The index of a number if it is there, and otherwise any valid one."""
    return bisect_left(ordered, wanted, 0, len(ordered) - 1)


class Keyed:
    named: list[Any]

    @inline
    def __len__(self) -> int:
        return len(self.named)

    @inline
    def find(self, key: Any) -> Any:
        return find_key(self.named, key)


class ConstantDict(Keyed, Lookups):
    stands_for: type = dict

    def __init__(self, keys: list[Any], values: list[Any]) -> None:
        self.named = keys
        self.held = values

    @inline
    def pairs(self) -> Iterator[Any]:
        return zip(self.named, self.held)


class ConstantWithDefault(ConstantDict):
    stands_for: type = defaultdict

    @inline
    def __missing__(self, key: Any) -> Any:
        fail("a missing key would be added to a constant")

    @inline
    def copy(self) -> Any:
        refuse("copying a constant defaultdict")


class ConstantCounter(counters.Counts, ConstantDict):
    stands_for = Counter


class ConstantSet(Keyed, SetAlgebra):
    stands_for: type = set

    def __init__(self, keys: list[Any]) -> None:
        self.named = keys

    @inline
    def __contains__(self, key: Any) -> Any:
        return self.find(key) >= 0

    @inline
    def members(self) -> Any:
        return self.named


class ConstantFrozenSet(ConstantSet):
    stands_for = frozenset
