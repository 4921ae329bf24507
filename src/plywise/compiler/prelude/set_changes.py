"""The methods that change a set, whichever way it is kept."""

from typing import Any

from plywise.compiler.directives import inline

_KEYS: Any = type({}.keys())


def operand(other: Any) -> Any:
    if isinstance(other, _KEYS):
        return set(other)
    if not isinstance(other, set | frozenset):
        raise TypeError
    return other


class SetChanges:
    """What every mutable set can do, given these."""

    insert: Any
    evict: Any
    absorb: Any
    subtract: Any
    become: Any

    @inline
    def add(self, key: Any) -> None:
        self.insert(key)

    @inline
    def discard(self, key: Any) -> None:
        self.evict(key)

    @inline
    def remove(self, key: Any) -> None:
        if not self.evict(key):
            raise KeyError

    @inline
    def update(self, *others: Any) -> None:
        for other in others:
            self.absorb(other)

    @inline
    def difference_update(self, *others: Any) -> None:
        for other in others:
            self.subtract(other)

    @inline
    def intersection_update(self: Any, other: Any) -> None:
        self.become(self.intersection(other))

    @inline
    def symmetric_difference_update(self: Any, other: Any) -> None:
        self.become(self.symmetric_difference(other))

    @inline
    def __ior__(self: Any, other: Any) -> Any:
        self.absorb(operand(other))
        return self

    @inline
    def __isub__(self: Any, other: Any) -> Any:
        self.subtract(operand(other))
        return self

    @inline
    def __iand__(self: Any, other: Any) -> Any:
        self.become(self & other)
        return self

    @inline
    def __ixor__(self: Any, other: Any) -> Any:
        self.become(self ^ other)
        return self
