"""The code and data that some methods can get at, found by following the names in their code.

A name counts wherever it is defined, in any class or module that is reached. So this finds more
than a call would use, and misses only a name that is computed in an unusual way.
"""

import functools
import marshal
import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

_LIBRARIES = sys.stdlib_module_names | {"numpy"}
_ATOMS = frozenset({int, bool, float, str, bytes, range, type(None)})
_SCALARS = (int, float, str, Enum)
_LONG_TABLE = 256  # items
_CONTAINERS = (dict, list, tuple, deque, set, frozenset)
_NAMING_BY_STRING = frozenset({"getattr", "setattr", "hasattr", "vars", "globals", "__dict__"})


class Globals:
    """A function's global variables as attributes. Code from `exec` has no module to stand in."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.__dict__ = variables


class Reach:
    """Starts from some attributes of a class, and from any other functions or objects."""

    def __init__(
        self, kind: type, members: Iterable[str], *objects: object, most_objects: float = 100_000
    ) -> None:
        self.kind = kind
        self.names = set(members)
        self.functions: list[FunctionType] = []
        self.variables: dict[int, tuple[Any, list[str]]] = {}
        """Each class, module, object or closure cell, with the attributes of it that are named."""
        self.foreign: list[object] = []
        """What belongs to a library, and so is not followed."""
        self._packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
        self._namespaces: list[tuple[object, set[str]]] = []
        self._cell_names: dict[int, str] = {}
        self._seen: dict[int, object] = {}
        self._words: set[str] = set()
        """Those in tables and enums, any of which may be an attribute's name."""
        self._pending = [kind, *objects]
        while self._pending and len(self._seen) < most_objects:
            while self._pending and len(self._seen) < most_objects:
                self._visit(self._pending.pop())
            if not self.names.isdisjoint(_NAMING_BY_STRING):
                strings = self._words.union(*(strings_in(f.__code__) for f in self.functions))
                is_spelt = speller(strings)
                self.names.update(*(filter(is_spelt, names) for _, names in self._namespaces))
                self.names |= strings
            for owner, unvisited in self._namespaces:
                self._bind(owner, named := unvisited & self.names)
                unvisited -= named

    def spelling(self, owner: object, attribute: str) -> str:
        """One of the `variables` as the source names it."""
        return self._cell_names.get(id(owner), attribute)

    def _bind(self, owner: object, names: Iterable[str], key: object = None) -> None:
        own = getattr(owner, "__dict__", {})
        for name in sorted(names):
            known = self.variables.setdefault(id(owner if key is None else key), (owner, []))[1]
            if name not in known:
                known.append(name)
                self._pending.append(own[name] if name in own else getattr(owner, name, None))

    def _visit(self, value: Any) -> None:
        if isinstance(value, _SCALARS):
            value = type(value)  # An enum, say, may have methods.
        if id(value) in self._seen:
            return
        self._seen[id(value)] = value
        if isinstance(value, _CONTAINERS):
            self._visit_items(value)
            if isinstance(value, dict):
                self._visit_items(list(value.values()))
            if type(value) not in _CONTAINERS:
                self._visit_object(value)
        elif parts := wrapped_by(value):
            self._pending += parts
        elif self._is_foreign(value) and type(value) not in (Globals, SimpleNamespace):
            self.foreign.append(value)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, type | ModuleType):
            self._add_namespace(value, vars(value))
            if isinstance(value, type) and value not in self.kind.__mro__:
                self._pending += _operators_of(value)
            self._pending += getattr(value, "__bases__", ())
            for name, member in vars(value).get("_member_map_", {}).items():
                self._words.update((name, name.lower(), str(member.value)))
        else:
            self._visit_object(value)

    def _visit_items(self, items: Collection[object]) -> None:
        if len(items) < _LONG_TABLE:
            self._words.update(item for item in items if isinstance(item, str))
        if _ATOMS.issuperset(map(type, items)):
            return
        if len(items) < _LONG_TABLE or not is_plain_data(items):
            self._pending += items

    def _visit_object(self, value: object) -> None:
        slots = [name for base in type(value).__mro__ for name in vars(base).get("__slots__", ())]
        self._add_namespace(value, [*getattr(value, "__dict__", ()), *slots])
        self._pending.append(type(value))

    def _add_namespace(self, owner: object, names: Iterable[str]) -> None:
        self._namespaces.append((owner, set(names)))
        self.variables.setdefault(id(owner), (owner, []))

    def _visit_function(self, function: FunctionType) -> None:
        self.functions.append(function)
        names = names_in(function.__code__)
        self.names |= names
        variables = function.__globals__
        owner, _ = self.variables.setdefault(id(variables), (Globals(variables), []))
        self._bind(owner, names & variables.keys(), key=variables)
        self._pending += function.__defaults__, function.__kwdefaults__
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            try:
                self._pending.append(cell.cell_contents)
            except ValueError:  # The variable is not yet bound.
                continue
            self.variables[id(cell)] = cell, ["cell_contents"]
            self._cell_names[id(cell)] = name

    def _is_foreign(self, value: object) -> bool:
        """Plywise's own machinery counts as a library, and what runs as a game's rules does not."""
        name = home_of(value)
        package = name.partition(".")[0]
        if package == "plywise":
            return not name.startswith(("plywise.games.", "plywise.core.simultaneous"))
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        return is_library(name) or (package not in self._packages and "site-packages" in file)


def _operators_of(kind: type) -> list[FunctionType]:
    """Code calls these without naming them."""
    special = (member for name, member in vars(kind).items() if name.startswith("__"))
    return [member for member in special if isinstance(member, FunctionType)]


def wrapped_by(value: Any) -> list[Any]:
    """The functions and arguments inside a method, a property or the like. Empty for all else."""
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if isinstance(value, staticmethod | classmethod) or hasattr(type(value), "cache_info"):
        return [value.__wrapped__]
    return []


def is_plain_data(value: Any) -> bool:
    """Whether a value holds only numbers, text, arrays and built-in containers. It is quick."""
    try:
        marshal.dumps(value)
    except ValueError:
        return False
    return True


def home_of(value: Any) -> str:
    """The name of the module that defines a function, a class, a module or an object's class."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, FunctionType):
        return str(value.__globals__.get("__name__"))
    if isinstance(value, type):
        return value.__module__
    if type(value).__name__ == "builtin_function_or_method":
        return home_of(value.__self__)
    return type(value).__module__


def is_library(module: str) -> bool:
    """Whether a module is NumPy's or the standard library's."""
    if module.partition(".")[0] not in _LIBRARIES or module not in sys.modules:
        return False
    # A user's own file may have the name of a standard module.
    file = getattr(sys.modules[module], "__file__", None)
    return file is None or module.startswith("numpy") or file.startswith(sys.base_prefix)


def names_in(code: CodeType) -> set[str]:
    """The global and attribute names in some code, and any string that `getattr` may be given."""
    names: set[str] = set()
    for part in (code, *nested_code(code)):
        names.update(part.co_names)
        if "getattr" in part.co_names:
            names |= strings_in(part)
    return names


def speller(strings: Iterable[str]) -> Callable[[str], bool]:
    """A test for names that are built on some strings, as `f"play_{card}"` or `f"hand{n}"` is."""
    pieces = {piece for text in strings for piece in re.split("%[sd]|{}", text)} - {"", "_"}
    prefixes = tuple(piece for piece in pieces if piece.endswith("_"))
    suffixes = tuple(piece for piece in pieces if piece.startswith("_"))
    return lambda name: (
        name.startswith(prefixes) or name.endswith(suffixes) or name.rstrip("0123456789") in pieces
    )


def strings_in(code: CodeType) -> set[str]:
    constants = (constant for part in (code, *nested_code(code)) for constant in part.co_consts)
    return {constant for constant in constants if isinstance(constant, str)}


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)
