"""Methods and operators of lists, tuples and deques."""

import sys
from collections.abc import Callable
from typing import Any

from plywise.compiler.prelude.primitives import (
    blank,
    changing,
    drop_first,
    fail,
    is_sequence,
    item,
    like,
    matches,
    push,
    put,
    truncate,
)
from plywise.compiler.prelude.ranges import Range, whole
from plywise.core.bits import Bits


def copy(items: Any) -> Any:
    count = len(items)
    twin = blank(count)
    for index in range(count):
        put(twin, index, item(items, index))
    return twin


def marked(pairs: Any, room: int, is_enough: bool) -> Any:
    """The items that are not marked to be dropped. A filter's branch would be hard to predict."""
    kept, count = blank(room), Bits(0)
    for value, is_dropped in pairs:
        if not is_enough and count.signed() == len(kept):
            push(kept, value)
        put(kept, count.signed(), value)
        count += not is_dropped
    truncate(kept, count.signed())
    return kept


def append(items: Any, new: Any, /) -> None:
    changing(items)
    push(items, new)


def extend(items: Any, more: Any, /) -> None:
    changing(items)
    if is_sequence(more):  # It may be the list itself, so count it first.
        for index in range(len(more)):
            push(items, item(more, index))
    else:
        for new in more:
            push(items, new)


def insert(items: Any, index: int, new: Any, /) -> None:
    changing(items)
    count = len(items)
    place = _clamp(index, count, 0, count)
    push(items, new)
    for later in range(count, place, -1):
        put(items, later, item(items, later - 1))
    put(items, place, new)


def pop(items: Any, index: Any = None, /) -> Any:
    changing(items)
    last = len(items) - 1
    taken = items[last if index is None else index]
    if index is not None:
        for later in range(index + last + 1 if index < 0 else index, last):
            put(items, later, item(items, later + 1))
    truncate(items, last)
    return taken


def remove(items: Any, wanted: Any, /) -> None:
    pop(items, index_of(items, wanted))


def clear(items: Any) -> None:
    changing(items)
    truncate(items, 0)


def reverse(items: Any) -> None:
    changing(items)
    last = len(items) - 1
    for index in range(len(items) // 2):
        first = item(items, index)
        put(items, index, item(items, last - index))
        put(items, last - index, first)


def sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    changing(items)
    if key is None:
        for index, value in enumerate(sorted(items, reverse=reverse)):
            put(items, index, value)
        return
    values = copy(items)
    truncate(items, 0)  # While Python sorts a list, the key function sees it empty.
    values = sorted(values, key=key, reverse=reverse)
    if items:
        raise ValueError
    extend(items, values)


def index_of(items: Any, wanted: Any, start: int = 0, stop: int = sys.maxsize, /) -> int:
    for index in _positions(len(items), whole(start), whole(stop), None):
        if matches(item(items, index), wanted):
            return index
    raise ValueError


def count(items: Any, wanted: Any, /) -> int:
    total = 0
    for value in items:
        total += matches(value, wanted)
    return total


def contains(items: Any, wanted: Any) -> bool:
    for value in items:  # noqa: SIM110
        if matches(value, wanted):
            return True
    return False


def pop_right(queue: Any) -> Any:
    return pop(queue)


def pop_left(queue: Any) -> Any:
    changing(queue)
    if not queue:
        raise IndexError
    return drop_first(queue)


def append_left(queue: Any, new: Any, /) -> None:
    insert(queue, 0, new)


def extend_left(queue: Any, more: Any, /) -> None:
    for new in list(more):
        insert(queue, 0, new)


def rotate(queue: Any, steps: int = 1, /) -> None:
    changing(queue)
    if len(queue) > 1:
        for _ in range(-steps % len(queue) or len(queue)):
            push(queue, drop_first(queue))


def make_room(queue: Any, limit: int) -> None:
    if len(queue) == limit:
        drop_first(queue)


def extend_bounded(queue: Any, more: Any, /) -> None:
    extend(queue, copy(more) if is_sequence(more) else more)  # It may be the deque itself.


def copy_alike(items: Any) -> Any:
    return type(items)(items)


def byte(wanted: Any) -> int:
    if not isinstance(wanted, int) or not 0 <= wanted < 256:
        fail("bytes were searched for something other than one byte")
    return wanted


def count_byte(items: Any, wanted: Any, /) -> int:
    return count(items, byte(wanted))


def index_of_byte(items: Any, wanted: Any, /) -> int:
    return index_of(items, byte(wanted))


def equal(left: Any, right: Any) -> bool:
    if len(left) != len(right):
        return False
    for index in range(len(left)):  # noqa: SIM110
        if not matches(item(left, index), item(right, index)):
            return False
    return True


def order(holds: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    for one, other in zip(left, right):
        if not matches(one, other):
            return holds(one, other)
    return holds(len(left), len(right))


def concatenate(left: Any, right: Any) -> Any:
    joined = blank(len(left) + len(right))
    for index in range(len(left)):
        put(joined, index, item(left, index))
    for index in range(len(right)):
        put(joined, len(left) + index, item(right, index))
    return like(left, joined)


def repeat(items: Any, times: int) -> Any:
    count = len(items)
    repeated = blank(count * max(0, whole(times)))
    for index in range(count):
        value = item(items, index)
        for turn in range(times):
            put(repeated, turn * count + index, value)
    return like(items, repeated)


def repeat_in_place(items: Any, times: int) -> None:
    set_slice(items, None, None, None, repeat(items, times))


def _clamp(bound: Any, count: int, lowest: int, highest: int) -> int:
    index = whole(bound)
    return max(lowest, index + count) if index < 0 else min(index, highest)


def _positions(count: int, start: Any, stop: Any, step: Any) -> Range:
    """The indices that a slice takes from a sequence of this length."""
    stride = 1 if step is None else whole(step)
    if stride > 0:
        first = 0 if start is None else _clamp(start, count, 0, count)
        return Range(first, count if stop is None else _clamp(stop, count, 0, count), stride)
    if stride == 0:
        raise ValueError
    first = count - 1 if start is None else _clamp(start, count, -1, count - 1)
    return Range(first, -1 if stop is None else _clamp(stop, count, -1, count - 1), stride)


def get_slice(items: Any, start: Any, stop: Any, step: Any, model: Any) -> Any:
    positions = _positions(len(items), start, stop, step)
    count = len(positions)
    taken = blank(count)
    for index in range(count):
        put(taken, index, item(items, positions.start + index * positions.step))
    return like(model, taken)


def slice_range(numbers: Any, start: Any, stop: Any, step: Any) -> Range:
    taken = _positions(len(numbers), start, stop, step)
    first, stride = numbers.start, numbers.step
    return Range(first + taken.start * stride, first + taken.stop * stride, stride * taken.step)


def set_slice(items: Any, start: Any, stop: Any, step: Any, source: Any) -> None:
    if hasattr(items, "__array_function__"):
        items[slice(start, stop, step)] = source
        return
    if not isinstance(items, list):
        raise TypeError
    changing(items)
    new = list(source)
    positions = _positions(len(items), start, stop, step)
    if positions.step == 1:
        rest = items[max(positions.start, positions.stop) :]
        truncate(items, positions.start)
        extend(items, new)
        extend(items, rest)
    else:
        for index, value in zip(positions, new, strict=True):
            put(items, index, value)


def delete_slice(items: Any, start: Any, stop: Any, step: Any) -> None:
    doomed = _positions(len(items), start, stop, step)
    kept = [value for index, value in enumerate(items) if index not in doomed]
    set_slice(items, None, None, None, kept)


TUPLE_METHODS: dict[str, Callable[..., Any]] = {"index": index_of, "count": count}
_MUTABLE = (append, extend, insert, pop, remove, clear, reverse)
_SHARED = TUPLE_METHODS | {method.__name__: method for method in _MUTABLE}
LIST_METHODS = _SHARED | {"copy": copy, "sort": sort}
BYTES_METHODS: dict[str, Callable[..., Any]] = {"index": index_of_byte, "count": count_byte}
BYTEARRAY_METHODS = BYTES_METHODS | {"copy": copy_alike, "append": append, "pop": pop}
DEQUE_METHODS = _SHARED | {
    "copy": copy_alike,
    "pop": pop_right,
    "popleft": pop_left,
    "appendleft": append_left,
    "extendleft": extend_left,
    "rotate": rotate,
}
_UNBOUNDED_ONLY = ("copy", "insert", "appendleft", "extendleft")
BOUNDED_DEQUE_METHODS = {
    name: method for name, method in DEQUE_METHODS.items() if name not in _UNBOUNDED_ONLY
} | {"extend": extend_bounded}
