"""What a library's rules rest on besides the position: their code, and the variables that it names.

If these change between searches, all that an engine remembers is stale. If they change during one,
the rules keep state that every position shares, and no answer can be trusted.
"""

import linecache
import math
import os
import random
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby, islice, pairwise
from operator import itemgetter
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, Final

from plywise.adapters.objects import Contents
from plywise.core.errors import RulesError
from plywise.reflection.mentions import instructions, line_naming, random_names
from plywise.reflection.reach import Globals, Reach

_READS: Final = frozenset({"LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST"})
_WRITES: Final = frozenset({"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"})
_UNCHANGING: Final = (int, float, str, type(None), type, FunctionType, ModuleType)
_OPERATORS: Final = frozenset(  # Methods that run without being named.
    f"__{name}__" for name in ("call", "getitem", "setitem", "contains", "iter", "len", "eq", "lt")
)


def reach_of(game: object, hooks: Iterable[str], *objects: object) -> Reach:
    """All that a game's `hooks` can get at, from its class and from these objects."""
    return Reach(type(game), {*hooks, *_OPERATORS}, *objects, most_objects=math.inf)


def names_assigned(reach: Reach) -> set[str]:
    return {name for function in reach.functions for name in _assigned(function.__code__)}


class Surroundings:
    """Watches the variables that a game's `hooks` can reach, its `constants` among them."""

    def __init__(
        self, game: object, position: object, hooks: Iterable[str], constants: dict[str, Any]
    ) -> None:
        self._reach = reach = reach_of(game, hooks, position, Globals(constants))
        self._codes = [function.__code__ for function in reach.functions]
        self._draws = random_names(reach) | reach.names.intersection(random.__all__)
        self._variables: list[tuple[Any, str]] = []
        assigned = names_assigned(reach)  # Such a variable may not exist yet.
        for owner, names in reach.variables.values():
            # Any other object is part of the position, or of some variable's contents.
            if isinstance(owner, type | ModuleType | Globals):
                self._variables += [(owner, name) for name in sorted({*names, *assigned})]
            elif isinstance(owner, CellType):
                self._variables.append((owner, "cell_contents"))
        self._contents = [Contents(_value(*variable)) for variable in self._variables]

    def is_same_as(self, earlier: "Surroundings") -> bool:
        texts, earlier_texts = ([seen.text for seen in one._contents] for one in (self, earlier))
        return self._codes == earlier._codes and texts == earlier_texts

    def may_draw(self) -> bool:
        """Whether the rules so much as name a source of random numbers."""
        return bool(self._draws)

    def line_of_draw(self) -> str:
        return self._quote(self._draws)

    def check(self, game: str, *, quickly: bool) -> None:
        """Refuse rules that have changed a variable, unless it cannot affect their answers."""
        for place, (variable, before) in enumerate(zip(self._variables, self._contents)):
            value = _value(*variable)
            is_fixed = value is before.value and isinstance(value, _UNCHANGING)
            if is_fixed or (quickly and before.is_large):
                continue
            now = Contents(value)
            if now.text == before.text:
                continue
            name = self._reach.spelling(*variable)
            readers = sum(name in _read(code) for code in self._codes)
            if readers > 1 or (readers == 1 and not _is_memo(before, value)):
                raise RulesError(
                    f"{game} keeps state in {name!r}, which is outside the position, so "
                    "all the positions of a search would share it. Keep it in the position or, if "
                    "it only saves work, use functools.cache." + self._quote({name})
                )
            self._contents[place] = now

    def _quote(self, names: Collection[str]) -> str:
        """The line that is most to blame for these names, to add to a message."""
        if (line := line_naming(self._reach, names)) is None:
            return ""
        return f"\n{os.path.basename(line.file)}:{line.number}: {linecache.getline(*line).strip()}"


def _value(owner: Any, name: str) -> Any:
    return owner.cell_contents if isinstance(owner, CellType) else vars(owner).get(name)


def _is_memo(before: Contents, value: Any) -> bool:
    """Whether a value was only filled in, as by a function that remembers its own answers."""
    if isinstance(value, dict) and before.entries is not None:
        return Contents(dict(islice(value.items(), before.entries))).text == before.text
    return before.value is None


@lru_cache(maxsize=1024)
def _assigned(code: CodeType) -> set[str]:
    return {step.argval for step, _ in instructions(code) if step.opname in _WRITES}


@lru_cache(maxsize=1024)
def _read(code: CodeType) -> set[str]:
    """The names that code learns from, unlike those in `calls += 1` or `log.append(move)`."""
    names = set()
    for _, line in groupby(instructions(code), key=itemgetter(1)):
        steps = [step for step, _ in line]
        if any(step.argval == 1 and then.argrepr == "+=" for step, then in pairwise(steps)):
            continue
        for step, then in pairwise([*steps, steps[-1]]):
            if step.opname in _READS and isinstance(step.argval, str) and then.argval != "append":
                names.add(step.argval)
    return names
