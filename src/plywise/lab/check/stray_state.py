"""State kept outside the fields, where copying a position misses it."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from plywise.core.game import Game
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
        self.watched = [
            _Watched(owner, name, duplicate(value), freeze(value))
            for owner in _owners(game)
            for name, value in vars(owner).items()
            if not name.startswith("__") and (isinstance(value, _PLAIN) or hasattr(value, "dtype"))
        ]

    def changed(self) -> Iterator[_Watched]:
        for entry in self.watched:
            if not _same(getattr(entry.owner, entry.name, None), entry):
                yield entry

    def check_class(self) -> None:
        for owner, name, *_ in self.changed():
            if isinstance(owner, type):
                raise Mistake(
                    "stray-state",
                    f"`{name}` changes during play, but it belongs to the class, so every position "
                    f"shares it. Annotate it to make it a field, as in `{name}: list[int] = ...`.",
                )

    def changed_variables(self) -> list[str]:
        return [entry.name for entry in self.changed() if not isinstance(entry.owner, type)]

    def restore_class(self) -> None:
        """Undo what a faulty game did to its class, so that checking it changes nothing."""
        for owner, name, original, _ in self.changed():
            if isinstance(owner, type):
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


def _same(value: Any, entry: _Watched) -> bool:
    # `==` is far quicker on a large table, but is no answer for arrays, NaN or plain objects.
    with suppress(ValueError):
        if value is entry.original or value == entry.original:
            return True
    return freeze(value) == entry.frozen


def _owners(game: type[Game]) -> list[Any]:
    classes = [base for base in game.__mro__ if base not in Game.__mro__]
    modules = dict.fromkeys(base.__module__ for base in classes)
    return [*classes, *(sys.modules[name] for name in modules if name in sys.modules)]
