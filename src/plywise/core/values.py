"""Copying and comparing the plain data that positions and moves are made of."""

import copy
import sys
from collections import OrderedDict, deque
from collections.abc import Hashable
from enum import Enum
from typing import Any, TypeVar

from plywise.core.bits import Bits

T = TypeVar("T")

# A bare `object()` is a sentinel, which means nothing once it is copied.
_IMMUTABLE = frozenset({int, bool, float, str, bytes, Bits, frozenset, range, type(None), object})
_SEQUENCES = (list, tuple, deque)


def duplicate(value: T) -> T:
    """A deep copy that shares nothing, not even with itself: `[[0] * 3] * 3` gets three rows."""
    kind = type(value)
    data: Any = value
    if kind in _IMMUTABLE:
        return value
    if kind is list or kind is tuple:
        if _IMMUTABLE.issuperset(map(type, data)):
            return data[:]  # type: ignore[no-any-return]
        return kind(map(duplicate, data))  # type: ignore[call-arg]
    if kind is set:
        return data.copy()  # type: ignore[no-any-return]
    if kind is dict:
        return {key: duplicate(item) for key, item in data.items()}  # type: ignore[return-value]
    if _is_constant(value):
        return value
    if hasattr(kind, "__deepcopy__"):
        return data.__deepcopy__({})  # type: ignore[no-any-return]
    if hasattr(kind, "__dataclass_fields__") and (twin := _flat_copy(value)) is not None:
        return twin  # type: ignore[no-any-return]
    return copy.deepcopy(value)


def _is_constant(value: Any) -> bool:
    """As a card is, which is a frozen dataclass of a suit and a rank."""
    if type(value) in _IMMUTABLE or isinstance(value, Enum):
        return True
    options = getattr(type(value), "__dataclass_params__", None)
    if options is None or not (options.frozen and options.eq and hasattr(value, "__dict__")):
        return False
    return all(type(part) in _IMMUTABLE or isinstance(part, Enum) for part in vars(value).values())


def _flat_copy(value: Any) -> Any:
    """A quicker `deepcopy`. None unless it holds only constants, and lists that it holds once."""
    twin, seen = copy.copy(value), set[int]()
    for name, part in getattr(value, "__dict__", {"": value}).items():
        if not _is_flat(part, seen):
            return None
        vars(twin)[name] = duplicate(part)
    return twin


def _is_flat(value: Any, seen: set[int]) -> bool:
    if type(value) is not list or id(value) in seen:
        return _is_constant(value)
    seen.add(id(value))
    return _IMMUTABLE.issuperset(map(type, value)) or all(_is_flat(part, seen) for part in value)


def freeze(value: object, ordered: bool = False) -> Hashable:
    """A hashable stand-in: equal for values with equal contents, mutable ones included.

    With `ordered`, the order of a dict's keys counts too. A position decides that for itself.
    """
    if type(value) in _IMMUTABLE or isinstance(value, Enum) or callable(value):
        return value
    if isinstance(value, _SEQUENCES):
        if _IMMUTABLE.issuperset(map(type, value)):
            return tuple(value)
        return tuple([freeze(item, ordered) for item in value])
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        items = ((key, freeze(item, ordered)) for key, item in value.items())
        return tuple(items) if ordered or isinstance(value, OrderedDict) else frozenset(items)
    if hasattr(value, "_sees_order_of"):
        return type(value).__qualname__, *value._frozen_fields()  # type: ignore[attr-defined]
    if hasattr(value, "tolist"):  # NumPy's arrays and the standard library's
        return freeze(value.tolist())
    if isinstance(value, bytearray):
        return bytes(value)
    if hasattr(value, "getstate"):  # a random generator
        return freeze(value.getstate())
    attributes = attributes_of(value)
    if attributes or type(value).__hash__ is None:
        parts = [freeze(attributes[name], ordered) for name in sorted(attributes)]
        return type(value).__qualname__, *parts
    return value


def shared_parts(fields: dict[str, Any]) -> tuple[str, str] | None:
    """Two fields that hold one mutable object, which a copy would part. They may be one field."""
    holders: dict[int, str] = {}
    for name, field in fields.items():
        pending = [field]
        while pending:
            value = pending.pop()
            if type(value) in _IMMUTABLE or isinstance(value, Enum) or callable(value):
                continue
            if not isinstance(value, Hashable) or type(value).__eq__ is object.__eq__:
                if id(value) in holders:
                    return holders[id(value)], name
                holders[id(value)] = name
            if isinstance(value, _SEQUENCES):
                pending += () if _IMMUTABLE.issuperset(map(type, value)) else value
            else:
                pending += (value if isinstance(value, dict) else attributes_of(value)).values()
    return None


def attributes_of(value: object) -> dict[str, Any]:
    """An object's own attributes, whether it keeps them in slots or in a dictionary."""
    found = dict(getattr(value, "__dict__", {}))
    for base in type(value).__mro__ if hasattr(value, "__slots__") else ():
        slots = vars(base).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(value, name):
                found[name] = getattr(value, name)
    return found


def attribute_values(value: object) -> tuple[Any, ...]:
    """In the order of their names. This compiles."""
    return tuple(part for _, part in sorted(attributes_of(value).items()))


def annotations_of(kind: type) -> dict[str, str]:
    """A class's own annotations, as text. From Python 3.14 they may name what comes later."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        annotations = get_annotations(kind, format=Format.FORWARDREF)
    else:
        annotations = getattr(kind, "__annotations__", {})
    return {name: str(getattr(a, "__forward_arg__", a)) for name, a in annotations.items()}
