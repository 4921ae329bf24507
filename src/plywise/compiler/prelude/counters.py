"""`Counter`."""

import operator
from collections import Counter as PythonCounter
from collections.abc import Iterator
from typing import Any

from plywise.compiler.directives import inline, outline
from plywise.compiler.prelude.dicts import Dict, Lookups
from plywise.compiler.prelude.primitives import refuse


class Counts:
    """What a `Counter` adds to a dict."""

    @inline
    def __missing__(self, key: Any) -> int:
        return 0

    @inline
    def __delitem__(self: Any, key: Any) -> None:
        self.pop(key, None)

    @inline
    def update(self: Any, source: Any = (), /, **named: Any) -> None:
        for key, count in _counts_in(source):
            self[key] += count
        for key, count in named.items():
            self[key] += count

    @inline
    def subtract(self: Any, source: Any, /) -> None:
        for key, count in _counts_in(source):
            self[key] -= count

    @inline
    def copy(self) -> Any:
        return Counter(self)

    @inline
    def total(self: Any) -> Any:
        return sum(self.values())

    def elements(self: Any) -> Iterator[Any]:
        for key, count in self.items():
            for _ in range(count):
                yield key

    @inline
    def most_common(self: Any, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def __add__(self, other: Any) -> Any:
        return _combine(operator.add, self, other)

    def __sub__(self, other: Any) -> Any:
        return _combine(operator.sub, self, other)

    def __pos__(self) -> Any:
        return _combine(operator.add, self, Counter())

    def __neg__(self) -> Any:
        return _combine(operator.sub, Counter(), self)

    def __or__(self, other: Any) -> Any:
        return _combine(max, self, other)

    def __and__(self, other: Any) -> Any:
        return _combine(_lesser, self, other)

    def __le__(self: Any, other: Any) -> bool:
        return all(self[key] <= other[key] for key in _keys_of_either(self, other))

    def __ge__(self: Any, other: Any) -> bool:
        return all(self[key] >= other[key] for key in _keys_of_either(self, other))

    def __eq__(self: Any, other: Any) -> bool:
        if not isinstance(other, PythonCounter):
            return Lookups.__eq__(self, other)
        return all(self[key] == other[key] for key in _keys_of_either(self, other))

    @inline
    def __iadd__(self: Any, other: Any) -> Any:
        self.update(dict(other.items()))
        return _keep_positive(self)

    @inline
    def __isub__(self: Any, other: Any) -> Any:
        self.subtract(dict(other.items()))
        return _keep_positive(self)

    @inline
    def __ior__(self, other: Any) -> Any:
        refuse("|= or &= on a Counter")

    __iand__ = __ior__


def _counts_in(source: Any) -> Any:
    return source.items() if isinstance(source, dict) else ((key, 1) for key in source)


def _lesser(own: Any, theirs: Any) -> Any:
    return min(theirs, own)


@outline
def _keys_of_either(one: Any, other: Any) -> list[Any]:
    if not isinstance(other, PythonCounter):
        raise TypeError
    return [*one, *(key for key in other if key not in one)]


@outline
def _combine(operation: Any, one: Any, other: Any) -> Any:
    result = Counter()
    for key in _keys_of_either(one, other):
        if (count := operation(one[key], other[key])) > 0:
            result[key] = count
    return result


def _keep_positive(counts: Any) -> Any:
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]
    return counts


class Counter(Counts, Dict):
    stands_for = PythonCounter

    @inline
    def __init__(self, source: Any = None, /, **named: Any) -> None:
        self.start()
        self.update(() if source is None else source, **named)
