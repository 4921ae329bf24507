"""Things that outlast a search."""

from typing import Any, TypeVar

T = TypeVar("T")


class Kept:
    """One of each class, such as the strategy that an engine keeps from job to job."""

    def __init__(self) -> None:
        self._items: dict[type, Any] = {}

    def __contains__(self, kind: type) -> bool:
        return kind in self._items

    def get(self, kind: type[T]) -> T | None:
        return self._items.get(kind)

    def put(self, item: T) -> T:
        self._items[type(item)] = item
        return item

    def drop(self, kind: type) -> None:
        self._items.pop(kind, None)
