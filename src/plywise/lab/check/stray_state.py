"""State kept outside the fields, where copying a position misses it."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from plywise.core.game import Game
from plywise.core.notation import legal_moves
from plywise.core.values import duplicate, freeze
from plywise.lab.check.report import Mistake

_PLAIN = (int, float, str, tuple, list, set, dict, deque, bytearray, type(None))


class _Watched(NamedTuple):
    owner: Any
    name: str
    original: Any
    frozen: object


class Constants:
    """Remembers a game's class attributes and its module's variables, to see if play moves them."""

    def __init__(self, game: type[Game]) -> None:
        classes = [base for base in game.__mro__ if base not in Game.__mro__]
        modules = filter(None, {sys.modules.get(base.__module__) for base in classes})
        self.attributes = [entry for base in classes for entry in _watch(base, vars(base))]
        # A notebook's module holds much besides the game, so watch only what functions mention.
        self.variables = [
            entry for module in modules for entry in _watch(module, _mentioned([module, *classes]))
        ]

    def check_class(self) -> None:
        for _, name, original, _ in filter(_has_changed, self.attributes):
            raise Mistake(
                "stray-state",
                f"`{name}` changes during play, but it belongs to the class, so every position "
                f"shares it. To make it a field, annotate it: `{name}: {type(original).__name__}`.",
            )

    def changed_variables(self) -> list[str]:
        return sorted(entry.name for entry in filter(_has_changed, self.variables))

    def restore_class(self) -> None:
        """Undo what a faulty game did to its class, so that checking it changes nothing."""
        for owner, name, original, _ in filter(_has_changed, self.attributes):
            setattr(owner, name, duplicate(original))


def check_attributes(parent: Game, child: Game) -> None:
    """Refuse an attribute that a move changes, but that is no field."""
    for name in sorted(vars(child).keys() - set(child._fields)):
        if not hasattr(parent, name) or freeze(getattr(parent, name)) != freeze(vars(child)[name]):
            kind = type(vars(child)[name]).__name__
            raise Mistake(
                "stray-state",
                f"play() changes `{name}`, which is not a field, so positions that differ in it "
                f"look alike. Annotate it in the class, as in `{name}: {kind} = ...`.",
            )


def check_dict_order(states: Iterable[Game]) -> None:
    """Refuse rules that keep state in the order of a dict, which equal positions do not share."""
    seen: dict[Game, Game] = {}
    for state in states:
        twin = seen.setdefault(state, state)
        if _is_shuffled(twin, state) and _prospects(twin) != _prospects(state):
            raise Mistake(
                "stray-state",
                "Two equal positions differ in their moves or their outcome. The order of a dict "
                "or a set is no part of a position, so use a list where order matters.\n"
                f"The positions are {twin!r} and {state!r}.",
            )


def _is_shuffled(one: Game, other: Game) -> bool:
    if one is other:
        return False
    first, second = repr(vars(one)), repr(vars(other))
    return first != second and "{" in first[1:] and sorted(first) == sorted(second)


def _prospects(state: Game) -> object:
    return frozenset(map(freeze, legal_moves(state))), freeze(state.outcome())


def _watch(owner: Any, names: Iterable[str]) -> Iterator[_Watched]:
    for name in vars(owner).keys() & names:
        value = vars(owner)[name]
        if not name.startswith("__") and (isinstance(value, _PLAIN) or hasattr(value, "dtype")):
            with suppress(TypeError, RecursionError):  # What cannot be copied is not game data.
                yield _Watched(owner, name, duplicate(value), freeze(value))


def _has_changed(entry: _Watched) -> bool:
    value = getattr(entry.owner, entry.name, None)
    # `==` is far quicker on a large table, but is no answer for arrays or plain objects.
    with suppress(ValueError):
        if value is entry.original or value == entry.original:
            return False
    return freeze(value) != entry.frozen


def _mentioned(owners: list[Any]) -> set[str]:
    """The names that occur in the functions of some classes and modules."""
    members = (member for owner in owners for member in vars(owner).values())
    pending = [member.__code__ for member in members if isinstance(member, FunctionType)]
    names: set[str] = set()
    while pending:
        code = pending.pop()
        names.update(code.co_names)
        pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return names
