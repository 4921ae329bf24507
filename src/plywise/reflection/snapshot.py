"""Noticing that code, or the data that it reads, has changed. It takes microseconds."""

from collections import deque
from collections.abc import Callable, Collection
from copy import copy
from operator import attrgetter
from typing import Any, NamedTuple

from plywise.reflection.reach import Reach

_ATOMS = frozenset({int, bool, float, str, type(None)})
_CODE = attrgetter("__code__")


class Variable(NamedTuple):
    owner: Any
    name: str
    """The attribute of `owner`."""
    value: Any
    contents: Any
    """A copy of the value, as far as it is made of containers."""

    def has_changed(self) -> bool:
        return not _still_gives(attrgetter(self.name), self.owner, self.contents)

    def restore(self) -> None:
        """The value keeps its identity, since other variables may hold it too."""
        value, contents = self.value, copy_containers(self.contents)
        if isinstance(value, dict | set | deque):
            value.clear()
            (value.extend if isinstance(value, deque) else value.update)(contents)
        elif isinstance(value, list | bytearray) or _is_array(value):
            value[:] = contents
        elif isinstance(value, tuple):
            value = contents
        setattr(self.owner, self.name, value)


class Snapshot:
    """What everything in a `Reach` holds now, less the variables that are `ignored`."""

    def __init__(self, reach: Reach, ignored: Collection[str] = ()) -> None:
        self._functions = reach.functions
        self._code = list(map(_CODE, self._functions))  # A notebook's autoreload swaps it in place.
        self._reach = reach
        self._members = [vars(base).keys() for base in reach.kind.__mro__[:-1]]
        self._size, self._named = sum(map(len, self._members)), self._named_members()
        self._variables: list[Variable] = []
        self._groups: list[tuple[Callable[[Any], Any], Any, Any]] = []
        for owner, names in reach.variables.values():
            values = {name: getattr(owner, name) for name in names if hasattr(owner, name)}
            group = [
                Variable(owner, name, value, _for_comparing(value))
                for name, value in values.items()
                if reach.spelling(owner, name) not in ignored
            ]
            if group:
                self._variables += group
                group.append(group[0])  # With two names or more, `attrgetter` gives a tuple.
                getter = attrgetter(*(variable.name for variable in group))
                self._groups.append((getter, owner, tuple(v.contents for v in group)))

    def is_current(self) -> bool:
        if (size := sum(map(len, self._members))) != self._size:
            if self._named_members() != self._named:  # A class has gained a method or a constant.
                return False
            self._size = size
        return list(map(_CODE, self._functions)) == self._code and all(
            _still_gives(*group) for group in self._groups
        )

    def changes(self) -> dict[str, Variable]:
        """The variables that have changed, by their names in the source."""
        changed = [] if self.is_current() else filter(Variable.has_changed, self._variables)
        return {self._reach.spelling(v.owner, v.name): v for v in changed}

    def _named_members(self) -> list[set[str]]:
        return [members & self._reach.names for members in self._members]

    def restore(self) -> None:
        for variable in self.changes().values():
            variable.restore()


class _ArrayCopy:
    """NumPy's `==` gives an array, where a list's comparison needs a truth value."""

    def __init__(self, array: Any) -> None:
        self.array = copy(array)

    def __eq__(self, other: Any) -> bool:
        return _is_array(other) and bool(self.array.tobytes() == other.tobytes())


def copy_containers(value: Any, copy_array: Callable[[Any], Any] = copy) -> Any:
    """A deep copy of lists, dicts, sets and arrays, which shares every other object."""
    if isinstance(value, _ArrayCopy):
        return copy(value.array)
    if _is_array(value):
        return copy_array(value)
    if isinstance(value, set | bytearray | deque):
        return copy(value)
    if isinstance(value, dict):
        twin = copy(value)
        if not _ATOMS.issuperset(map(type, value.values())):
            for key, item in value.items():
                twin[key] = copy_containers(item, copy_array)
        return twin
    if type(value) in (list, tuple):
        if _ATOMS.issuperset(map(type, value)):
            return value[:]
        items = [copy_containers(item, copy_array) for item in value]
        # A tuple that cannot change is kept, so that its identity spares comparing its items.
        is_constant = type(value) is tuple and all(new is old for new, old in zip(items, value))
        return value if is_constant else type(value)(items)
    return value


def _for_comparing(value: Any) -> Any:
    try:
        return copy_containers(value, _ArrayCopy)
    except RecursionError:  # It contains itself.
        return value


def _is_array(value: object) -> bool:
    return hasattr(type(value), "tobytes") and hasattr(type(value), "__setitem__")


def _still_gives(getter: Callable[[Any], Any], owner: object, contents: object) -> bool:
    try:
        return [contents] == [getter(owner)]  # In a list, identity is tried before equality.
    except (AttributeError, ValueError):  # It was deleted, or has become an array.
        return False
