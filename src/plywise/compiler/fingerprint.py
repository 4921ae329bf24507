"""A digest of everything that compiled code could depend on, taken without compiling.

It follows live objects, not files: a function's bytecode and the globals that it names, and each
attribute of a class or module that any reached code names. That covers more than the front end
reads, which costs a rebuild at worst.
"""

from __future__ import annotations

import functools
import gc
import hashlib
import operator
import os
import pickle
import re
import sys
import types
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import filterfalse
from typing import Any

from plywise.compiler.errors import Location, NotCompilable
from plywise.compiler.positions import Position
from plywise.core.bits import Bits
from plywise.core.values import attributes_of, freeze
from plywise.reflection.reach import home_of, is_library, wrapped_by

MAX_OBJECTS = 500_000
"""Numbers and strings are not counted, so only code that reaches a whole library meets this."""

_ATOMS = frozenset({int, bool, float, complex, str, bytes, range, Bits, type(None), type(...)})
_REFLECTION = frozenset({"getattr", "hasattr", "setattr"})
_ANY_NAME = "\0"
"""Counts as named once a user's code calls one of those, whose argument may be computed."""

_BOOKKEEPING = frozenset(
    "__dict__ __weakref__ __doc__ __module__ __annotations__ __slotnames__ __orig_bases__ "  # noqa: SIM905
    "__parameters__ __init_subclass__ __reduce__ __repr__ __builtins__ __spec__ "
    "__loader__ __cached__ __file__ __path__ __package__ __firstlineno__ "
    "__annotate__ __annotate_func__ __annotations_cache__".split()
)


class Description:
    """The base of frozen dataclasses, such as shapes, that count only by their fields."""


def fingerprint(*roots: object, made_in_python: Iterable[type] = ()) -> str:
    """The constructors of the classes that are `made_in_python` are no part of the program."""
    walk = _Walk()
    walk.made_in_python.update(base for kind in made_in_python for base in kind.__mro__)
    walk.write(sys.version, _compiler_version())
    for root in roots:
        walk.visit(root)
    walk.follow_attributes()
    key = walk.hash.hexdigest()[:40]
    for cached in walk.caches:
        _refuse_stale_cache(cached, _confirmed(cached, key))
    return key


def strings_known_to(kind: type) -> set[str]:
    """The strings in a class's code and constants, and in all that those reach."""
    walk = _Walk()
    own = [base for base in kind.__mro__ if not base.__module__.startswith("plywise.core")]
    walk.names.update(name for base in own for name in vars(base))
    walk.visit(kind)
    walk.follow_attributes()
    return walk.strings


@functools.cache
def _compiler_version() -> str:
    digest = hashlib.sha256()
    for folder, subfolders, files in os.walk(os.path.dirname(__file__)):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in files if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read())
    return digest.hexdigest()


@functools.lru_cache(maxsize=4096)
def _summary(code: types.CodeType, file: str) -> tuple[str, tuple[str, ...], frozenset[str]]:
    """A digest of the code and the code nested in it, the names it uses, and its strings."""
    names, constants = list(code.co_names), []
    strings: set[str] = set()
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            text, inner_names, inner_strings = _summary(constant, file)
            names += inner_names
            strings |= inner_strings
            constants.append(text)
        else:
            unordered = isinstance(constant, frozenset)
            constants.append(repr(sorted(map(repr, constant)) if unordered else constant))
            strings.update(_strings_in(constant))
    signature = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
    variables = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
    # Guards report lines, so a function that has moved is another function.
    place = (file, code.co_firstlineno, code.co_linetable)
    body = (code.co_code, code.co_exceptiontable, constants)
    text = hashlib.sha256(repr((signature, variables, place, body)).encode()).hexdigest()
    return text, tuple(dict.fromkeys(names)), frozenset(strings)


def _strings_in(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, tuple | frozenset):
        for item in constant:
            yield from _strings_in(item)


def _is_fixed(module_name: object) -> bool:
    """Whether a module changes only with the versions that the key already holds."""
    name = str(module_name)
    return name.startswith("plywise.compiler") or is_library(name)


class _Walk:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.seen: dict[int, tuple[int, object]] = {}
        self.visits = 0
        self.made_in_python: set[type] = set()
        self.caches: list[Any] = []
        self.names: set[str] = set()
        self.strings: set[str] = set()
        self.namespaces: list[dict[str, Any]] = []
        self.pending: deque[object] = deque()

    def write(self, *facts: object) -> None:
        self.hash.update(repr(facts).encode(errors="backslashreplace"))

    def visit(self, root: object) -> None:
        # A queue, since a user's data may be linked more deeply than Python can recurse.
        self.pending.append(root)
        while self.pending:
            value = self.pending.popleft()
            if type(value) in _ATOMS:
                self.write(hex(value) if type(value) is int else value)
                if isinstance(value, str):
                    self.strings.add(value)
            elif id(value) in self.seen and not isinstance(value, tuple | Description):
                self.write("again", self.seen[id(value)][0])
            else:
                if not isinstance(value, tuple | Description):
                    self.seen[id(value)] = len(self.seen), value
                self.visits += 1
                if self.visits > MAX_OBJECTS:
                    raise NotCompilable(
                        f"code that reaches over {MAX_OBJECTS:,} objects cannot be compiled"
                    )
                parts = self.describe(value)
                self.write(type(value).__qualname__, len(parts))
                self.pending += parts

    def follow_attributes(self) -> None:
        """Visit named attributes until that brings no new name, class or module."""
        found = True
        while found:
            found = False
            for index, namespace in enumerate(self.namespaces):
                for name in list(filter(self.is_named, namespace)):
                    self.write(index, name)
                    self.visit(namespace.pop(name))
                    found = True

    def is_named(self, attribute: str) -> bool:
        return attribute in self.names or attribute.startswith("__") or _ANY_NAME in self.names

    def describe(self, value: Any) -> list[Any]:
        """Write what is the value's own, and return the values that it refers to."""
        if isinstance(value, types.FunctionType):
            return self.function(value)
        if isinstance(value, type | types.ModuleType):
            return self.namespace(value)
        if isinstance(value, Description):
            return [getattr(value, name) for name in value.__match_args__]  # type: ignore[attr-defined]
        if isinstance(value, Enum):
            return [type(value), value.name, value.value, *_own_attributes(value)]
        if isinstance(value, list | tuple | deque):
            maxlen = getattr(value, "maxlen", None)
            return [type(value), maxlen, *_own_attributes(value), *self.items(value)]
        if isinstance(value, set | frozenset):
            return [type(value), *self.items(in_stable_order(value))]
        if isinstance(value, dict | types.MappingProxyType):
            factory = getattr(value, "default_factory", None)
            keys, items = tuple(value), tuple(value.values())
            return [type(value), factory, *_own_attributes(value), keys, items]
        if isinstance(value, types.BuiltinFunctionType):
            return [value.__qualname__, value.__self__]
        if hasattr(type(value), "tolist"):
            return [type(value), str(getattr(value, "dtype", "")), value.tolist()]
        if hasattr(type(value), "cache_info"):
            self.caches.append(value)
            return [value.__wrapped__, value.cache_parameters()["typed"]]
        if parts := wrapped_by(value):
            return parts
        if isinstance(value, slice):
            return [value.start, value.stop, value.step]
        if type(value).__module__ == "fractions":
            return [type(value), int(value.numerator), int(value.denominator)]
        if isinstance(value, re.Pattern):
            return [value.pattern, value.flags]
        if isinstance(value, bytearray):
            return [bytes(value)]
        if isinstance(value, operator.itemgetter | operator.attrgetter):
            self.names.update(map(str, value.__reduce__()[1]))
            return [*value.__reduce__()[1]]
        if isinstance(value, types.UnionType):
            return [*value.__args__]
        if isinstance(value, types.MethodDescriptorType | types.WrapperDescriptorType):
            return [value.__qualname__]
        if not is_followed(value):
            # NumPy's functions and its dtypes have a name.
            return [str(getattr(value, "__name__", getattr(value, "str", "")))]
        base = next((kind for kind in (int, float, str, bytes) if isinstance(value, kind)), None)
        return [type(value), base and base.__repr__(value), *_own_attributes(value)]

    def items(self, values: Any) -> list[Any]:
        kinds = set(map(type, values))
        if not kinds <= {int, bool, Bits}:
            return list(values)
        self.write(kinds.pop() if len(kinds) == 1 else [*map(type, values)])
        self.hash.update(pickle.dumps([*map(int, values)], 4))
        return []

    def function(self, function: types.FunctionType) -> list[Any]:
        self.write(function.__qualname__)
        if _is_fixed(home_of(function)):
            return []
        text, names, strings = _summary(function.__code__, function.__code__.co_filename)
        self.names.update(names, strings)
        self.strings |= strings
        if _REFLECTION.intersection(names) and not str(function.__module__).startswith("plywise."):
            self.names.add(_ANY_NAME)
        # pytest adds globals of its own, whose names are not identifiers, to explain assertions.
        used = [name for name in names if name in function.__globals__ and name.isidentifier()]
        self.write(text, used)
        captured = []
        for cell in function.__closure__ or ():
            try:
                captured.append(cell.cell_contents)
            except ValueError:
                captured.append(...)
        defaults = [function.__defaults__, function.__kwdefaults__, tuple(vars(function).items())]
        return [*defaults, *captured, *(function.__globals__[name] for name in used)]

    def namespace(self, owner: Any) -> list[Any]:
        is_class = isinstance(owner, type)
        self.write(owner.__qualname__ if is_class else owner.__name__)
        if _is_fixed(home_of(owner)):
            return [getattr(sys.modules.get(home_of(owner).split(".")[0]), "__version__", None)]
        self.namespaces.append({k: v for k, v in vars(owner).items() if k not in _BOOKKEEPING})
        if not is_class:
            return []
        if issubclass(owner, Position):  # Its diagram may reach anything, and is never compiled.
            self.namespaces[-1].pop("__str__", None)
        if owner in self.made_in_python:
            self.namespaces[-1].pop("__init__", None)
        members = list(owner.__members__.values()) if issubclass(owner, Enum) else []
        self.names.update(getattr(owner, "__match_args__", ()))
        fields = vars(owner).get("_fields")
        self.names.update(fields if isinstance(fields, tuple) else ())  # for their defaults
        return [type(owner), *owner.__bases__, *members, fields]


@functools.lru_cache(maxsize=64)
def _confirmed(cached: Any, fingerprint: str) -> set[object]:
    """The keys of a cache whose answers were right while the code and its data were as now."""
    return set()


def _refuse_stale_cache(cached: Any, confirmed: set[object]) -> None:
    """Compiled code works out afresh what Python would take from a `functools.cache`."""
    function = cached.__wrapped__
    if str(cached.__module__).startswith("plywise.") or is_library(str(cached.__module__)):
        return
    # The cache shows its keys only to the garbage collector.
    tables = (part for part in gc.get_referents(cached) if type(part) is dict)
    keys = [key for table in tables if table is not vars(cached) for key in table]
    for key in filterfalse(confirmed.__contains__, keys):
        arguments = key if type(key) is tuple else (key,)
        if any(type(argument) in (object, type) for argument in arguments):
            continue  # These mark keyword arguments, and the classes under `typed`.
        kept, fresh = cached(*arguments), function(*arguments)
        if freeze(kept) != freeze(fresh) and repr(kept) != repr(fresh):
            raise NotCompilable(
                f"{function.__name__}(), whose cache holds an answer that it would no longer give "
                "(call its cache_clear()), cannot be compiled",
                Location(function.__code__.co_filename, function.__code__.co_firstlineno),
            )
        confirmed.add(key)


_READABLE_CLASSES = ("SimpleNamespace", "Namespace", "Field", "_DataclassParams")
"""Standard classes whose attributes the front end reads."""


def is_followed(instance: object) -> bool:
    """Whether an object's attributes are part of the fingerprint, so that code may rest on them."""
    kind = type(instance)
    is_stand_in = kind.__module__.startswith("plywise.compiler.prelude")
    return is_stand_in or kind.__name__ in _READABLE_CLASSES or not _is_fixed(kind.__module__)


def _own_attributes(value: object) -> list[Any]:
    """Less what `enum` itself keeps, whose names start and end with an underscore."""
    pairs = attributes_of(value).items()
    is_member = isinstance(value, Enum)
    return [p for p in pairs if not (is_member and p[0][0] == p[0][-1] == "_")]


def in_stable_order(items: set[Any] | frozenset[Any]) -> list[Any]:
    """Python's order, if that is the same in every process. Strings' hashes are salted."""

    def is_numeric(item: object) -> bool:
        return all(map(is_numeric, item)) if isinstance(item, tuple) else isinstance(item, int)

    return list(items) if all(map(is_numeric, items)) else sorted(items, key=repr)
