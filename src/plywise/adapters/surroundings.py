"""What a library's rules rest on besides the position: their code, and the variables that it names.

If these change between searches, all that an engine remembers is stale. If they change during one,
the rules keep state that every position shares, and no answer can be trusted.
"""

import dis
import io
import linecache
import os
import pickle
import random
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import groupby, islice, pairwise
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, Final, NamedTuple

from plywise.adapters.objects import attributes_of
from plywise.core.blame import is_users_file
from plywise.core.errors import RulesError

LARGE: Final = 1024
"""The bytes from which a value is too long to look at for every move."""

_DRAWS: Final = frozenset({*random.__all__, "secrets", "urandom", "integers", "permutation"})
_READS: Final = frozenset({"LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST"})
_WRITES: Final = frozenset({"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"})
_UNCHANGING: Final = (int, float, str, type(None), type, FunctionType, ModuleType)
_OPERATORS: Final = frozenset(  # Methods that run without being named.
    f"__{name}__" for name in ("call", "getitem", "setitem", "contains", "iter", "len", "eq", "lt")
)


class Snapshot(pickle.Pickler):
    """A value's contents as bytes, which are only ever compared. Pickle makes tables quick."""

    def __init__(self, value: Any) -> None:
        super().__init__(file := io.BytesIO())
        self.met: list[Any] = []
        """All within the value that is not plain data."""
        self.entries = len(value) if isinstance(value, dict) else None
        self.value = value
        try:
            self.dump(dict(value) if isinstance(value, dict) else value)
        except RecursionError:
            file.write(b"%d" % id(value))
        self.text = file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if value is int:  # Pickle wants a class for each object, and this stands for them all.
            return NotImplemented
        self.met.append(value)
        parts = _parts(value)
        return (int, (id(value),)) if parts is None else (int, (), parts)


def _parts(value: Any) -> list[Any] | None:
    """What an object holds. None for code and for libraries' objects, which go by identity."""
    kind = type(value)
    if isinstance(value, type | ModuleType | FunctionType):
        return None
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, partial | cached_property):
        return [value.func, getattr(value, "args", ()), getattr(value, "keywords", ())]
    if isinstance(value, staticmethod | classmethod) or hasattr(kind, "cache_info"):
        return [value.__wrapped__]
    if isinstance(value, dict):
        return [kind, dict(value), attributes_of(value)]
    if isinstance(value, list | tuple | set | frozenset | deque):
        return [kind, list(value), attributes_of(value)]
    if hasattr(kind, "tobytes"):  # NumPy's arrays and the standard library's
        return [getattr(value, "shape", ()), value.tobytes()]
    if kind is SimpleNamespace or any(map(_is_users, kind.__mro__)):
        return [kind, attributes_of(value)]
    return None


def _module(thing: Any) -> str:
    return str(thing.__name__ if isinstance(thing, ModuleType) else thing.__module__)


def _package(thing: Any) -> str:
    return _module(thing).partition(".")[0]


def _is_users(thing: type | ModuleType) -> bool:
    file = getattr(sys.modules.get(_module(thing)), "__file__", None)
    return is_users_file(file) if file else _package(thing) not in sys.stdlib_module_names


class _Variable(NamedTuple):
    owner: Mapping[str, Any] | CellType
    name: str

    def value(self) -> Any:
        if not isinstance(self.owner, CellType):
            return self.owner.get(self.name)
        try:
            return self.owner.cell_contents
        except ValueError:  # It has not been set yet.
            return None


class Surroundings:
    """All that a game's `hooks` can reach, from its class, a position and its `constants`.

    An attribute is reached if any code that is reached names it. Only the user's own code is
    followed, and that of the packages which the game's classes come from.
    """

    def __init__(
        self, game: object, position: object, hooks: Iterable[str], constants: Mapping[str, Any]
    ) -> None:
        self.names = set(hooks)
        """Every name in the code that is reached."""
        self.written: set[str] = set()
        """Those of them that it assigns to."""
        packages = {_package(base) for base in type(game).__mro__}
        self._packages = packages - sys.stdlib_module_names
        self._draws = set(_DRAWS)
        self._codes: list[CodeType] = []
        self._namespaces = [constants]
        self._variables: dict[tuple[int, str], tuple[_Variable, Snapshot]] = {}
        self._met: dict[int, Any] = {}
        self._waiting = deque([*type(game).__mro__, *Snapshot(position).met])
        while self._waiting:
            while self._waiting:
                self._visit(self._waiting.popleft())
            for namespace in self._namespaces:
                for name in sorted(self.names & namespace.keys() | self.written):
                    self._watch(namespace, name)

    def is_same_as(self, earlier: "Surroundings") -> bool:
        def contents(of: Surroundings) -> list[tuple[str, bytes]]:
            return [(variable.name, seen.text) for variable, seen in of._variables.values()]

        return self._codes == earlier._codes and contents(self) == contents(earlier)

    def may_draw(self) -> bool:
        """Whether the rules so much as name a source of random numbers."""
        return not self._draws.isdisjoint(self.names)

    def line_of_draw(self) -> str:
        return self._line_naming(self._draws)

    def check(self, game: str, *, quickly: bool) -> None:
        """Refuse rules that have changed a variable, unless it cannot affect their answers."""
        for place, (variable, before) in self._variables.items():
            value = variable.value()
            is_fixed = value is before.value and isinstance(value, _UNCHANGING)
            if is_fixed or (quickly and len(before.text) >= LARGE):
                continue
            now = Snapshot(value)
            if now.text == before.text:
                continue
            readers = sum(variable.name in _uses(code).reads for code in self._codes)
            if readers > 1 or (readers == 1 and not _is_memo(before, value)):
                raise RulesError(
                    f"{game} keeps state in {variable.name!r}, which is outside the position, so "
                    "all the positions of a search would share it. Keep it in the position or, if "
                    "it only saves work, use functools.cache." + self._line_naming({variable.name})
                )
            self._variables[place] = variable, now

    def _watch(self, owner: Mapping[str, Any] | CellType, name: str) -> None:
        if (id(owner), name) not in self._variables:
            variable = _Variable(owner, name)
            seen = Snapshot(variable.value())
            self._variables[id(owner), name] = variable, seen
            self._waiting += seen.met
            if str(getattr(seen.value, "__name__", "")) in _DRAWS:
                self._draws.add(name)  # As after `from random import randint as roll`.

    def _visit(self, value: Any) -> None:
        if id(value) in self._met:
            return
        self._met[id(value)] = value
        if isinstance(value, FunctionType):
            if is_users_file(value.__code__.co_filename) or _package(value) in self._packages:
                self._follow(value)
        elif not isinstance(value, type | ModuleType):
            self._waiting.append(type(value))
        elif _is_users(value) or _package(value) in self._packages:
            self._namespaces.append(members := vars(value))
            self._waiting += getattr(value, "__bases__", ())
            for name in sorted(_OPERATORS & members.keys()):
                self._watch(members, name)

    def _follow(self, function: FunctionType) -> None:
        uses = _uses(code := function.__code__)
        self._codes.append(code)
        self.names |= uses.lines.keys()
        self.written |= uses.written
        for name in uses.globals:
            self._watch(function.__globals__, name)
        self._waiting += Snapshot(function.__defaults__).met
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            self._watch(cell, name)

    def _line_naming(self, names: Iterable[str]) -> str:
        """The line that assigns to one of these names, or else the last that reads one."""
        found = [
            (name in uses.written, code.co_filename, uses.lines[name])
            for code, uses in zip(self._codes, map(_uses, self._codes))
            for name in uses.lines.keys() & names
        ]
        if not found:
            return ""
        _, file, line = max(found)
        return f"\n{os.path.basename(file)}:{line}: {linecache.getline(file, line).strip()}"


def _is_memo(before: Snapshot, value: Any) -> bool:
    """Whether a value was only filled in, as by a function that remembers its own answers."""
    if isinstance(value, dict) and before.entries is not None:
        return Snapshot(dict(islice(value.items(), before.entries))).text == before.text
    return before.value is None


class _Uses(NamedTuple):
    lines: dict[str, int]
    """Each name and string in some code, with the line that assigns to it or else names it."""
    globals: list[str]
    written: set[str]
    reads: set[str]
    """Not counting `calls += 1` or `log.append(move)`, from which the rules learn nothing."""


@lru_cache(maxsize=1024)
def _uses(code: CodeType) -> _Uses:
    uses = _Uses({}, [], set(), set())
    steps = _instructions(code)
    for line, group in groupby(steps, lambda step: step.positions and step.positions.lineno):
        pairs = list(pairwise([*group, steps[0]]))
        is_tally = any(step.argval == 1 and then.argrepr == "+=" for step, then in pairs)
        for step, then in pairs:
            if step.opname not in _READS | _WRITES or not isinstance(name := step.argval, str):
                continue
            if step.opname.endswith("GLOBAL"):
                uses.globals.append(name)
            if step.opname in _WRITES:
                uses.written.add(name)
            elif not is_tally and then.argval != "append":
                uses.reads.add(name)
            if step.opname in _WRITES or name not in uses.lines:
                uses.lines[name] = line or code.co_firstlineno
    return uses


def _instructions(code: CodeType) -> list[dis.Instruction]:
    """Those of its inner functions too."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*dis.get_instructions(code), *(step for c in inner for step in _instructions(c))]
