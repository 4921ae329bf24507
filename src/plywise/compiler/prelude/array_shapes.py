"""Arrays' shapes, steps and indices.

The number of axes is known when compiling, so these recursions are written out.
"""

from typing import Any

import numpy as np

from plywise.compiler.prelude import lists
from plywise.compiler.prelude.primitives import fail, fixed_length, plain, refuse
from plywise.compiler.prelude.ranges import Slice, whole

_ALL = (Slice(None, None, None),) * 5


def is_scalar(value: Any) -> bool:
    return not isinstance(value, np.ndarray | list | tuple | range)


def as_shape(lengths: Any) -> Any:
    if is_scalar(lengths):
        return (whole(lengths),)
    if fixed_length(lengths) is None:
        refuse("a shape with an unknown number of axes")
    return () if len(lengths) == 0 else (whole(lengths[0]), *as_shape(tuple(lengths)[1:]))


def product(lengths: Any) -> Any:
    return 1 if len(lengths) == 0 else lengths[0] * product(lengths[1:])


def steps_for(shape: Any) -> Any:
    return () if len(shape) == 0 else (product(shape[1:]), *steps_for(shape[1:]))


def unravelled(index: Any, shape: Any) -> Any:
    if len(shape) == 1:
        return (index,)
    return (*unravelled(index // shape[-1], shape[:-1]), index % shape[-1])


def common_shape(one: Any, other: Any) -> Any:
    if len(one) == 0 or len(other) == 0:
        return one + other
    return (*common_shape(one[:-1], other[:-1]), other[-1] if one[-1] == 1 else one[-1])


def stretched(own: Any, steps: Any, shape: Any) -> Any:
    if len(shape) == 0:
        return ()
    if len(own) == 0:
        return (*stretched(own, steps, shape[:-1]), 0)
    if own[-1] != shape[-1] and own[-1] != 1:
        raise ValueError
    return (*stretched(own[:-1], steps[:-1], shape[:-1]), steps[-1] * (own[-1] == shape[-1]))


def resolved(shape: Any, rest: int) -> Any:
    return (
        ()
        if len(shape) == 0
        else (rest if shape[0] == -1 else shape[0], *resolved(shape[1:], rest))
    )


def gathered(values: Any, source_of: Any, rest: Any) -> Any:
    if len(rest) == 0:
        return ()
    return (*gathered(values, source_of, rest[:-1]), values[source_of(len(rest) - 1)])


def keys_of(key: Any, count: int) -> Any:
    if not isinstance(key, tuple):
        return (key,)
    if fixed_length(key) is not None:
        return _spelt_out(key, _ALL[: count + 1 - len(key)])
    if len(key) != count:
        fail("an array was indexed by a tuple of another length")
    return gathered(key, lambda at: at, _ALL[:count])


def _spelt_out(keys: Any, others: Any) -> Any:
    """With slices in place of `...`."""
    if len(keys) == 0:
        return ()
    return (*others, *keys[1:]) if keys[0] is ... else (keys[0], *_spelt_out(keys[1:], others))


def are_basic(keys: Any) -> bool:
    return len(keys) == 0 or (is_scalar(keys[0]) and are_basic(keys[1:]))


def checked(index: Any, length: int) -> int:
    if isinstance(plain(index), bool):
        fail("an array was indexed by a bool")
    place = whole(index) + length if index < 0 else whole(index)
    if not 0 <= place < length:
        raise IndexError
    return place


def selected(keys: Any, shape: Any, steps: Any) -> Any:
    """The offset, the shape and the steps of a view."""
    if len(keys) == 0:
        return 0, shape, steps
    if keys[0] is None:
        offset, lengths, strides = selected(keys[1:], shape, steps)
        return offset, (1, *lengths), (0, *strides)
    if len(shape) == 0:
        raise IndexError
    offset, lengths, strides = selected(keys[1:], shape[1:], steps[1:])
    if not isinstance(keys[0], slice):
        return offset + checked(keys[0], shape[0]) * steps[0], lengths, strides
    taken = lists.slice_range(range(shape[0]), keys[0].start, keys[0].stop, keys[0].step)
    return (
        offset + taken.start * steps[0],
        (len(taken), *lengths),
        (taken.step * steps[0], *strides),
    )
