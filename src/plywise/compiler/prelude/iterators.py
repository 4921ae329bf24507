"""`itertools`, and `functools.reduce`."""

import operator
from collections.abc import Iterator
from typing import Any

from plywise.compiler.prelude.primitives import Missing, fixed_length, item, matches


def chain_(*sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


def flatten(sources: Any, /) -> Iterator[Any]:
    for source in sources:
        yield from source


def count_(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat_(value: Any, times: Any = None) -> Iterator[Any]:
    done, held = 0, [value]  # An iterator that is kept in a list knows if it is used twice.
    while True:
        if times is not None and done >= times:
            return
        yield held[0]
        done += 1


def cycle_(items: Any, /) -> Iterator[Any]:
    saved = []
    for value in items:
        saved.append(value)
        yield value
    while True:
        if not saved:
            return
        yield from saved


def islice_(items: Any, first: Any, stop: Any = Missing, step: Any = None, /) -> Iterator[Any]:
    start = 0 if stop is Missing or first is None else first
    end = first if stop is Missing else stop
    stride = 1 if step is None else step
    if start < 0 or stride < 1 or (end is not None and end < 0):
        raise ValueError
    if end is not None and max(start, end) == 0:
        return
    for index, value in enumerate(items):
        if index >= start and (index - start) % stride == 0 and (end is None or index < end):
            yield value
        if end is not None and index + 1 >= max(start, end):
            return


def accumulate_(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total: Any = Missing
    if initial is not None:
        total = initial
        yield total
    for value in iterable:
        total = (
            value if total is Missing else (operator.add if func is None else func)(total, value)
        )
        yield total


def reduce_(function: Any, items: Any, initial: Any = Missing, /) -> Any:
    total = initial
    for value in items:
        total = value if total is Missing else function(total, value)
    if total is Missing:
        raise TypeError
    return total


def pairwise_(items: Any, /) -> Iterator[Any]:
    earlier: Any = Missing
    for value in items:
        if earlier is not Missing:
            yield earlier, value
        earlier = value


def takewhile_(holds: Any, items: Any, /) -> Iterator[Any]:
    for value in items:
        if not holds(value):
            return
        yield value


def dropwhile_(holds: Any, items: Any, /) -> Iterator[Any]:
    is_dropping = True
    for value in items:
        is_dropping = is_dropping and bool(holds(value))
        if not is_dropping:
            yield value


def filterfalse_(holds: Any, items: Any, /) -> Iterator[Any]:
    for value in items:
        if not (value if holds is None else holds(value)):
            yield value


def groupby_(iterable: Any, key: Any = None) -> Iterator[Any]:
    run: list[Any] = []
    label: Any = None
    turn = [0]
    # zip() lists the items first, and declines if the loop could change them.
    labelled = ((value, value if key is None else key(value)) for value in iterable)
    for _, (value, own) in zip(count_(), labelled):
        if run and not matches(own, label):
            yield label, _group(run, turn, turn[0])
            run = []
            turn[0] += 1
        if not run:
            label = own
        run.append(value)
    if run:
        yield label, _group(run, turn, turn[0])
        turn[0] += 1


def _group(run: Any, turn: Any, own_turn: int) -> Iterator[Any]:
    """A group is empty once the next has been asked for."""
    for value in run:
        if turn[0] != own_turn:
            return
        yield value


def zip_longest_(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    index = 0
    while any(index < len(source) for source in sources):
        yield tuple(source[index] if index < len(source) else fillvalue for source in sources)
        index += 1


def starmap_(function: Any, rows: Any, /) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def compress_(data: Any, selectors: Any) -> Iterator[Any]:
    for value, is_selected in zip(data, selectors):
        if is_selected:
            yield value


def product_(*sources: Any, repeat: int = 1) -> Any:
    """For a number of pools that is not known. The front end has the usual form."""
    if repeat < 0:
        raise ValueError
    return _product([list(source) for source in sources] * repeat)


def _product(pools: Any) -> Iterator[Any]:
    indices, place = [0] * len(pools), 0 if all(pools) else -1
    while place >= 0:
        yield tuple(item(pool, index) for pool, index in zip(pools, indices))
        place = len(pools) - 1
        while place >= 0 and indices[place] == len(pools[place]) - 1:
            indices[place], place = 0, place - 1
        if place >= 0:
            indices[place] += 1


def combinations_(iterable: Any, r: int) -> Any:
    return _combinations(list(iterable), r, 1)


def combinations_with_replacement_(iterable: Any, r: int) -> Any:
    return _combinations(list(iterable), r, 0)


def _chosen(pool: Any, indices: Any, size: int) -> Any:
    if fixed_length((0,) * size) == 2:
        return item(pool, indices[0]), item(pool, indices[1])
    return tuple(item(pool, indices[place]) for place in range(size))


def _combinations(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Each rising list of indices, whose neighbours differ by at least `gap`."""
    if size < 0:
        raise ValueError
    indices = [place * gap for place in range(size)]
    if size and indices[-1] >= len(pool):
        return
    while True:
        yield _chosen(pool, indices, size)
        place = size - 1
        while place >= 0 and indices[place] == len(pool) - 1 - (size - 1 - place) * gap:
            place -= 1
        if place < 0:
            return
        first = indices[place] + 1
        for later in range(place, size):
            indices[later] = first + (later - place) * gap


def permutations_(iterable: Any, r: Any = None) -> Any:
    pool = list(iterable)
    return _permutations(pool, len(pool) if r is None else r)


def _permutations(pool: Any, size: int) -> Iterator[Any]:
    """The first `size` of each arrangement of the indices, in dictionary order."""
    if size < 0:
        raise ValueError
    if size > len(pool):
        return
    indices = list(range(len(pool)))
    while True:
        yield _chosen(pool, indices, size)
        indices[size:] = indices[size:][::-1]  # Skip the arrangements that begin the same way.
        place = len(pool) - 2
        while place >= 0 and indices[place] > indices[place + 1]:
            place -= 1
        if place < 0:
            return
        successor = len(pool) - 1
        while indices[successor] < indices[place]:
            successor -= 1
        indices[place], indices[successor] = indices[successor], indices[place]
        indices[place + 1 :] = indices[:place:-1]
