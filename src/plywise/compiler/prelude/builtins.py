"""Built-in functions, and a few of the `operator` module's."""

import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from plywise.compiler.directives import inline
from plywise.compiler.prelude import hashing, lists, text
from plywise.compiler.prelude.primitives import (
    Missing,
    collected,
    fail,
    fields_of,
    find_key,
    fixed_length,
    is_iterator,
    is_sequence,
    item,
    refuse,
)
from plywise.compiler.prelude.sets import in_any_order
from plywise.compiler.prelude.text import Text

_COMPENSATED: tuple[type[float], ...] = ()
"""The types of item whose rounding errors this Python's `sum` makes up for."""
if sys.version_info >= (3, 12):
    _COMPENSATED = (float,) if sys.version_info < (3, 14) else (float, int)


class Keywords:
    """A `**keywords` parameter, as far as passing it on needs."""

    stands_for = dict
    names: tuple[str, ...]

    @inline
    def __len__(self) -> int:
        return len(self.names)

    @inline
    def items(self) -> Any:
        return zip(self.names, fields_of(self))

    @inline
    def __eq__(self, other: object) -> bool:
        refuse("comparing **keywords")


def identity(value: Any) -> Any:
    return value


def do_nothing() -> None:
    """Stands in for `object.__init__`."""


def list_(source: Any = (), /) -> Any:
    return lists.copy(source) if is_sequence(source) else collected(source)


def bytes_in(source: Any) -> Any:
    if isinstance(source, str) or (isinstance(source, int) and source < 0):
        raise ValueError
    return [0] * source if isinstance(source, int) else source


def any_(items: Any, /) -> bool:
    for value in in_any_order(items):  # noqa: SIM110
        if value:
            return True
    return False


def all_(items: Any, /) -> bool:
    for value in in_any_order(items):  # noqa: SIM110
        if not value:
            return False
    return True


def sum_(items: Any, /, start: Any = 0) -> Any:
    total, error, is_plain = start, 0.0, True
    for value in items:
        if isinstance(total, float) and isinstance(value, _COMPENSATED) and is_plain:
            rounded = total + value  # Neumaier's method
            error += (
                (total - rounded) + value if abs(total) >= abs(value) else (value - rounded) + total
            )
            total = rounded
        else:
            if (
                _COMPENSATED
                and not isinstance(total, float)
                and type(value) not in (int, bool, float)
            ):
                is_plain = False
            total = total + value
    if _COMPENSATED and isinstance(total, float) and error and math.isfinite(error):
        return total + error
    return total


def min_(*values: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(operator.lt, values, key, default)


def max_(*values: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(operator.gt, values, key, default)


def _extreme(beats: Any, values: Any, key: Any, default: Any) -> Any:
    if fixed_length(values) == 1:
        return _best(beats, values[0], key, default)
    if default is not Missing:
        raise TypeError
    if fixed_length(values) == 2 and key is None:
        return values[1] if beats(values[1], values[0]) else values[0]
    if len(values) < 2:
        raise TypeError
    return _best(beats, values, key, default)


def _best(beats: Any, items: Any, key: Any, default: Any) -> Any:
    best: Any = Missing
    if key is not None:
        record: Any = None
        for value in items:
            score = key(value)
            if best is Missing or beats(score, record):
                best, record = value, score
    elif is_sequence(items):
        if len(items):
            best = item(items, 0)
            for index in range(1, len(items)):
                if beats(item(items, index), best):
                    best = item(items, index)
    else:
        for value in in_any_order(items):
            if isinstance(value, frozenset):
                fail("sets are only partly ordered")
            if best is Missing or beats(value, best):
                best = value
    if best is not Missing:
        return best
    if default is Missing:
        raise ValueError
    return default


def divmod_(left: Any, right: Any, /) -> tuple[Any, Any]:
    return left // right, left % right


def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if type(base) is not int or type(exp) is not int or type(mod) is not int or exp < 0:
        fail("pow() with a modulus needs plain integers")
    result = 1 % mod
    for place in reversed(range(exp.bit_length())):
        result = result * result % mod * (base % mod if exp >> place & 1 else 1) % mod
    return result


def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    index = int(start)
    for value in iterable:
        yield index, value
        index += 1


def reversed_(items: Any, /) -> Any:
    if isinstance(items, range):
        last = items.start + (len(items) - 1) * items.step
        return iter(range(last, items.start - items.step, -items.step))
    if isinstance(items, Text):
        return reversed(items.characters)
    if not is_sequence(items):
        refuse("reversed() of anything but a sequence")
    return _backwards(items, len(items) - 1)


def _backwards(items: Any, last: int) -> Iterator[Any]:
    for index in range(last, -1, -1):
        if index >= len(items):
            return
        yield item(items, index)


def iter_(items: Any, /) -> Any:
    return items if is_iterator(items) else _each(items)


def _each(items: Any) -> Iterator[Any]:
    yield from items


def next_(iterator: Any, default: Any = Missing, /) -> Any:
    if not is_iterator(iterator):
        refuse("next() of anything but a generator")
    for value in iterator:
        return value
    if default is Missing:
        raise StopIteration
    return default


def map_(function: Any, *sources: Any) -> Iterator[Any]:
    if fixed_length(sources) == 1:
        for value in sources[0]:
            yield function(value)
    else:
        for row in zip(*sources):
            yield function(*row)


def filter_(function: Any, items: Any, /) -> Iterator[Any]:
    for value in items:
        if value if function is None else function(value):
            yield value


def zip_(*rows: Any) -> Iterator[Any]:
    """For `zip(*rows)` where the number of rows is not known. The front end has the usual form."""
    for column in range(min((len(row) for row in rows), default=0)):
        yield tuple(row[column] for row in rows)


def valid_item(source: Any, index: int) -> Any:
    return source.start + index * source.step if isinstance(source, range) else item(source, index)


def hash_(value: Any, /) -> int:
    if not hashing.is_pythons(value):
        fail("hash() met something other than integers and tuples of them")
    return hashing.hash_of(value).signed()


def bin_(number: int, /) -> Text:
    return text.with_prefix(number, "0b", 2)


def hex_(number: int, /) -> Text:
    return text.with_prefix(number, "0x", 16)


def count_ones(number: int) -> int:
    """`bin(number).count("1")`."""
    return number.bit_count()


def enum_member(kind: Any, value: Any) -> Any:
    if isinstance(value, kind):
        return value
    member = kind._value2member_map_.get(value)
    if member is None:
        fail("an enum has no member with that value")
    return member


def flags_of(combinations: Any, mask: int) -> Any:
    index = find_key(combinations, mask)
    if index < 0:
        fail("flags have a bit that no member names")
    return item(combinations, index)


def get_items(keys: Any, container: Any) -> Any:
    return container[keys[0]] if len(keys) == 1 else tuple(container[key] for key in keys)


def get_attributes(names: Any, owner: Any) -> Any:
    return _get_attribute(owner, names[0]) if len(names) == 1 else _get_each(owner, names)


def _get_each(owner: Any, names: Any) -> Any:
    return (_get_attribute(owner, names[0]), *_get_each(owner, names[1:])) if names else ()


def _get_attribute(owner: Any, path: str) -> Any:
    if "." not in path:
        return getattr(owner, path)
    return _get_attribute(getattr(owner, path[: path.find(".")]), path[path.find(".") + 1 :])


def negate(value: Any, /) -> bool:
    return not value


def truth_(value: Any, /) -> bool:
    return bool(value)


def contains_(container: Any, value: Any, /) -> bool:
    return value in container


def make(kind: Any, values: Any, /) -> Any:
    """A named tuple's `_make`."""
    return kind(*values)
