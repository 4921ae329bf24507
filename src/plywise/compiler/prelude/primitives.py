"""The operations that the prelude is built from. The front end supplies each one's instructions."""

from collections.abc import Callable
from typing import Any, NoReturn


def _primitive(name: str) -> Callable[..., Any]:
    def compiled_only(*arguments: Any) -> NoReturn:
        raise TypeError(f"{name}() exists only in compiled code")

    compiled_only.__name__ = name
    return compiled_only


item = _primitive("item")
"""(sequence, index): the item at an index that is known to be valid."""

put = _primitive("put")
"""(list, index, value): replace the item at an index that is known to be valid."""

overwrite = _primitive("overwrite")
"""(list, index, value): as `put`, but copying the value into flat memory that has no alias."""

push = _primitive("push")
"""(list, value): append."""

truncate = _primitive("truncate")
"""(list, length): drop the items from there on."""

drop_first = _primitive("drop_first")
"""(deque): remove and return the first item, which must exist."""

changing = _primitive("changing")
"""(list): comes before any change that the program could notice, and refuses a constant."""

blank = _primitive("blank")
"""(length): a new list, each of whose items must be `put`."""

collected = _primitive("collected")
"""(iterable): a new list of its items."""

like = _primitive("like")
"""(model, list): a list that nothing else refers to, as a tuple if the model is one."""

detached = _primitive("detached")
"""(value): a deep copy of a part of a position, or None for any other value."""

twin_of = _primitive("twin_of")
"""(object, copier): a new one, whose attributes are what a function makes of this one's."""

extent_of = _primitive("extent_of")
"""(value): where a list, or an object, begins and ends in memory. None for a constant."""

is_immutable = _primitive("is_immutable")
"""(value): whether it is made only of numbers, strings, enums, None, tuples and value classes."""

is_sequence = _primitive("is_sequence")
"""(value): whether `item` works on it."""

is_iterator = _primitive("is_iterator")
"""(value): whether it is a generator or another iterator that is used up by a loop."""

by_types = _primitive("by_types")
"""(function, one, other): call it, compiled apart for each pair of types that the two may have."""

fixed_length = _primitive("fixed_length")
"""(sequence): its length if that is known at compile time, or else None."""

matches = _primitive("matches")
"""(one, other): whether they are equal as a container's items."""

find_key = _primitive("find_key")
"""(keys, key): the index of a key in a constant list of distinct keys, or -1."""

plain = _primitive("plain")
"""(value): the number or string that an enum's member also is; any other value as it is."""

ordinal = _primitive("ordinal")
"""(value): the index that stands for an enum's member, or the hash of a string's characters."""

fields_of = _primitive("fields_of")
"""(value): the tuple of fields by which a frozen dataclass is hashed, or of **keywords."""

has_own_hash = _primitive("has_own_hash")
"""(value): whether someone wrote a `__hash__` for its class."""

number_kind = _primitive("number_kind")
"""(dtype): the class of a cell in such a NumPy array."""

tabulated = _primitive("tabulated")
"""(pattern, character): whether a constant regular expression takes it."""

in_some_order = _primitive("in_some_order")
"""(): notes that the order of a set may show here. Gives whether to take it backwards."""

fail: Callable[[str], NoReturn] = _primitive("fail")
"""(reason): trip a guard where Python would have coped."""

refuse: Callable[[str], NoReturn] = _primitive("refuse")
"""(what): decline to compile."""


class Missing:
    """The default of a parameter for which None is a real argument."""
