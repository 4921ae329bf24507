"""Copying and naming another library's objects, quickly, and whatever they are made of.

`core.values` will not do: it takes state to be plain data, without aliases, cycles or attributes
on a dict. A name here may miss that two states are alike, but never confuses two that differ.
"""

import contextlib
import copy
import hashlib
import io
import marshal
import pickle
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from itertools import chain
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, Final

from plywise.core import values
from plywise.core.blame import is_users_file
from plywise.engine.engine import Engine
from plywise.reflection.reach import is_library, wrapped_by

_ATOMS: Final = frozenset({int, bool, float, complex, str, bytes, type(None)})
_NOT_STATE: Final = (type, ModuleType, BuiltinFunctionType, Enum, Engine)
_LARGE: Final = 1024  # bytes
_WITHOUT_REFERENCES: Final = 2  # Later versions of marshal write a shared object differently.

Memo = dict[int, Any]
"""As in `copy.deepcopy`: the copy of each object, by the original's `id`."""

Seen = dict[int, tuple[int, object]]
"""By `id`, the number of each object that has been spelled, and the object, to keep it alive."""


class Contents(pickle.Pickler):
    """What a variable holds, as bytes to compare. Unlike `spelled`, it is quick on large tables."""

    def __init__(self, value: Any) -> None:
        super().__init__(file := io.BytesIO())
        self.value = value
        self.entries = len(value) if isinstance(value, dict) else None
        self.is_plain = True
        """Whether it holds nothing but atoms and built-in containers."""
        try:
            self.dump(dict(value) if isinstance(value, dict) else value)
        except RecursionError:
            file.write(b"%d" % id(value))
        self.text = file.getvalue()
        self.is_large = len(self.text) >= _LARGE

    def reducer_override(self, value: Any) -> Any:
        if value is int:  # Pickle wants a class for each object, and this stands for them all.
            return NotImplemented
        self.is_plain = False
        parts = _held_by(value)
        return (int, (id(value),)) if parts is None else (int, (), parts)


def _held_by(value: Any) -> list[Any] | None:
    """None for code and for libraries' objects, which go by identity."""
    kind = type(value)
    if isinstance(value, type | ModuleType | FunctionType):
        return None
    if parts := wrapped_by(value):
        return parts
    if isinstance(value, dict):
        return [kind, dict(value), attributes_of(value)]
    if isinstance(value, list | tuple | set | frozenset | deque):
        return [kind, list(value), attributes_of(value)]
    if hasattr(kind, "tobytes"):  # NumPy's arrays and the standard library's
        return [getattr(value, "shape", ()), value.tobytes()]
    if kind is SimpleNamespace or any(map(_is_users, kind.__mro__)):
        return [kind, attributes_of(value)]
    return None


def _is_users(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return is_users_file(file) if file else not is_library(kind.__module__)


def attributes_of(owner: Any) -> dict[str, Any]:
    """Not to be changed: it may be the object's own dictionary."""
    if _has_slots(type(owner).__mro__):
        return values.attributes_of(owner)
    return getattr(owner, "__dict__", {})


def is_record(value: object) -> bool:
    """Whether an object is no more than its attributes."""
    return type(value).__new__ is object.__new__ or type(value) is SimpleNamespace


def is_plain(value: Any) -> bool:
    """Whether a value refers to no object whose identity could matter."""
    if type(value) in _ATOMS or isinstance(value, Enum):
        return True
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return all(map(is_plain, value))
    return _is_numeric_array(value)


def copied(value: Any, memo: Memo, deep: bool = True) -> Any:
    """A copy that keeps aliases. If not `deep`, it shares all that is not a container."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if id(value) in memo:
        return memo[id(value)]
    if kind is tuple:
        return value if _is_frozen(value) else tuple([copied(item, memo, deep) for item in value])
    if kind is list or (kind is dict and not value):
        twin: Any = value.copy()
        memo[id(value)] = twin
        if value and not _is_frozen(value):
            twin[:] = [copied(item, memo, deep) for item in value]
    elif isinstance(value, dict) and not isinstance(value, OrderedDict):
        twin = memo[id(value)] = _copied_dict(value, memo, deep)
    elif isinstance(value, tuple) and hasattr(value, "_make"):
        twin = value._make([copied(item, memo, deep) for item in value])
    elif (kind in (set, bytearray) and _is_frozen(value)) or _is_numeric_array(value):
        twin = memo[id(value)] = value.copy()
    elif deep or isinstance(value, list | set | deque | OrderedDict):
        twin = _deep_copy(value, memo)
    else:
        twin = value
    return twin


def shell(owner: Any, memo: Memo) -> Any:
    """An object of the same class, with no attributes yet, that stands for it in `memo`."""
    twin = memo[id(owner)] = (
        SimpleNamespace() if type(owner) is SimpleNamespace else object.__new__(type(owner))
    )
    return twin


def fill(twin: Any, attributes: dict[str, Any], memo: Memo, deep: bool = True) -> None:
    """Give a new object copies of these attributes."""
    held = {n: v if type(v) in _ATOMS else copied(v, memo, deep) for n, v in attributes.items()}
    if _has_slots(type(twin).__mro__):
        for name, value in held.items():
            object.__setattr__(twin, name, value)
    elif held:
        vars(twin).update(held)


def name_of(value: Any, *known: object) -> int:
    """128 bits that stand for all that a value holds, short of the `known` objects."""
    return hashed(spelled(value, _numbered(known)))


def name_of_owners(owners: list[Any], ignored: set[str], known: Iterable[object]) -> int:
    """`name_of` for the attributes of a few objects, which are mostly atoms."""
    seen = _numbered([*owners, *known])
    atoms: list[tuple[int, str, Any]] = []
    for place, owner in enumerate(owners):
        for name, value in sorted(attributes_of(owner).items()):
            if name not in ignored:
                atoms.append(
                    (place, name, value if type(value) in _ATOMS else [spelled(value, seen)])
                )
    return hashed(marshal.dumps(atoms, _WITHOUT_REFERENCES))


def hashed(text: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(text, digest_size=16).digest())


def spelled(value: Any, seen: Seen) -> bytes:
    """An object that comes up again is spelled as its number, since rules can see the sharing."""
    kind = type(value)
    if kind in _ATOMS or (kind is tuple and _is_frozen(value)):
        return marshal.dumps(value, _WITHOUT_REFERENCES)
    if id(value) in seen:
        return b"^%d;" % seen[id(value)][0]
    if not isinstance(value, tuple | frozenset) and not _is_numeric_scalar(value):
        seen[id(value)] = len(seen), value
    if (kind is list and _is_frozen(value)) or (kind is dict and _is_frozen_dict(value)):
        return marshal.dumps(value, _WITHOUT_REFERENCES)
    parts = _parts(value, seen)
    return b"<%b %d:%b" % (kind.__qualname__.encode(), len(parts), b"".join(parts))


def _numbered(objects: Iterable[object]) -> Seen:
    return {id(other): (number, other) for number, other in enumerate(objects)}


def _parts(value: Any, seen: Seen) -> list[bytes]:
    if _is_numeric_array(value):
        return [marshal.dumps((value.dtype.str, value.shape, value.tobytes()), _WITHOUT_REFERENCES)]
    if isinstance(value, dict):  # Rules can see a dict's order.
        parts = [spelled(key, seen) + spelled(item, seen) for key, item in value.items()]
    elif isinstance(value, set | frozenset) and _is_frozen(value):
        parts = sorted([spelled(item, seen) for item in value])
    elif isinstance(value, set | frozenset):
        items = sorted(value, key=lambda item: spelled(item, seen.copy()))
        parts = [spelled(item, seen) for item in items]
    elif isinstance(value, list | tuple | deque):
        parts = [spelled(item, seen) for item in value]
    else:
        return [spelled(_contents(value), seen)]
    if attributes := getattr(value, "__dict__", None):
        parts.append(spelled(attributes, seen))
    return parts


def _contents(value: Any) -> Any:
    """What tells an object, which is no container, from others of its class."""
    if isinstance(value, Enum):
        return value.name, repr(value.value)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, FunctionType):
        with contextlib.suppress(ValueError):  # A cell may be empty.
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return id(value.__code__), cells, value.__defaults__
        return id(value)
    if isinstance(value, _NOT_STATE) or type(value) is object:
        return id(value)
    try:
        # Pickle's recipe reaches the state of classes that are written in C.
        recipe = value.__reduce_ex__(2)
    except Exception:  # A lock, a file or a window.
        return id(value)
    if isinstance(recipe, str):
        return recipe
    arguments = [part for part in recipe[1] if part is not type(value)]
    return arguments, attributes_of(value), recipe[2:3], [list(it or ()) for it in recipe[3:5]]


def _copied_dict(value: dict[Any, Any], memo: Memo, deep: bool) -> Any:
    """`deepcopy` loses the attributes of a `defaultdict`, where aima's notebook keeps the turn."""
    twin: Any = dict.__new__(type(value))
    memo[id(value)] = twin
    if _is_frozen_dict(value):
        dict.update(twin, dict.items(value))
    else:
        pairs = [(copied(k, memo, deep), copied(item, memo, deep)) for k, item in dict.items(value)]
        dict.update(twin, pairs)
    if isinstance(value, defaultdict):
        twin.default_factory = value.default_factory
    if type(value) is not dict:
        fill(twin, attributes_of(value), memo, deep)
    return twin


def _deep_copy(value: Any, memo: Memo) -> Any:
    """What cannot be copied, such as a lock or a file, is no part of a position and is shared."""
    with contextlib.suppress(TypeError):
        twin = copy.deepcopy(value, trial := memo.copy())  # A failure leaves half-made copies.
        memo.update(trial)
        return twin
    if not (is_record(value) and attributes_of(value)):
        return value
    fill(twin := shell(value, memo), attributes_of(value), memo)
    return twin


@lru_cache(maxsize=256)
def _has_slots(bases: tuple[type, ...]) -> bool:
    return any(vars(base).get("__slots__") for base in bases)


def _is_frozen(items: Any) -> bool:
    """Whether these are all atoms, or all tuples of atoms."""
    kinds = set(map(type, items))
    return kinds <= _ATOMS or (
        kinds == {tuple} and _ATOMS.issuperset(map(type, chain.from_iterable(items)))
    )


def _is_frozen_dict(value: dict[Any, Any]) -> bool:
    return _is_frozen(value) and _is_frozen(value.values())


def _is_numeric_scalar(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "generic", ()))


def _is_numeric_array(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    is_array = numpy and (type(value) is numpy.ndarray or isinstance(value, numpy.generic))
    return bool(is_array) and not value.dtype.hasobject
