"""Sorting, heaps and binary search."""

from typing import Any

from plywise.compiler.directives import outline
from plywise.compiler.prelude.primitives import blank, fail, item, put
from plywise.compiler.prelude.sets import in_any_order

_RUN = 8
"""The length of the runs that are sorted by insertion before they are merged."""


def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    values = list(in_any_order(items) if key is None else items)
    if key is None and len(values) <= _RUN and all(type(value) is int for value in values):
        return _sorted_in_place(values, reverse)
    order = _stable_order(values if key is None else [key(v) for v in values], bool(reverse))
    result = blank(len(values))
    for place, index in enumerate(order):
        put(result, place, item(values, index))
    return result


def _sorted_in_place(numbers: Any, reverse: bool) -> Any:
    """Equal integers cannot be told apart, so a few need no indices to keep them stable."""
    for index in range(1, len(numbers)):
        for place in range(index, 0, -1):
            one, other = item(numbers, place - 1), item(numbers, place)
            if type(one) is int and type(other) is int:
                put(numbers, place - 1, max(one, other) if reverse else min(one, other))
                put(numbers, place, min(one, other) if reverse else max(one, other))
    return numbers


def _precedes(keys: Any, one: int, other: int, reverse: bool) -> Any:
    return item(keys, other if reverse else one) < item(keys, one if reverse else other)


@outline
def _stable_order(keys: Any, reverse: bool) -> Any:
    """The indices of the keys in order. Any stable sort gives Python's, if the order is total."""
    count = len(keys)
    order = blank(count)
    for index in range(count):
        key = item(keys, index)
        if isinstance(key, set | frozenset) or (isinstance(key, float) and key != key):
            fail("NaN or a set was sorted")
        place = index
        while place % _RUN and _precedes(keys, index, item(order, place - 1), reverse):
            put(order, place, item(order, place - 1))
            place -= 1
        put(order, place, index)
    width = _RUN
    while width < count:
        merged = blank(count)
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for place in range(start, end):
                if left == middle or (
                    right < end and _precedes(keys, item(order, right), item(order, left), reverse)
                ):
                    put(merged, place, item(order, right))
                    right += 1
                else:
                    put(merged, place, item(order, left))
                    left += 1
        order, width = merged, 2 * width
    return order


@outline
def _rise(heap: Any, top: int, place: int) -> None:
    value = heap[place]
    while place > top and value < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = value


@outline
def _sink(heap: Any, top: int) -> None:
    """Down to a leaf and up again, as `heapq` does, so that the list ends in the same order."""
    value, place = heap[top], top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    heap[place] = value
    _rise(heap, top, place)


def heappush_(heap: Any, value: Any, /) -> None:
    heap.append(value)
    _rise(heap, 0, len(heap) - 1)


def heappop_(heap: Any, /) -> Any:
    least, last = heap[0], heap.pop()
    if heap:
        heap[0] = last
        _sink(heap, 0)
    return least


def heapreplace_(heap: Any, value: Any, /) -> Any:
    least, heap[0] = heap[0], value
    _sink(heap, 0)
    return least


def heappushpop_(heap: Any, value: Any, /) -> Any:
    return heapreplace_(heap, value) if heap and heap[0] < value else value


def heapify_(heap: Any, /) -> None:
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top)


def nsmallest_(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest_(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


def _bisect(items: Any, wanted: Any, low: int, high: Any, is_right: bool) -> int:
    end: int = len(items) if high is None else high
    if low < 0:
        raise ValueError
    while low < end:
        middle = (low + end) // 2
        if not wanted < items[middle] if is_right else items[middle] < wanted:
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left_(a: Any, x: Any, lo: int = 0, hi: Any = None) -> int:
    return _bisect(a, x, lo, hi, False)


def bisect_right_(a: Any, x: Any, lo: int = 0, hi: Any = None) -> int:
    return _bisect(a, x, lo, hi, True)


def insort_right_(a: Any, x: Any) -> None:
    a.insert(_bisect(a, x, 0, None, True), x)
