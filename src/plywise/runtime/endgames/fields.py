"""Some of a position's fields, for code that can also be compiled.

They form a chain, since a compiled loop cannot take a field of another type each time round.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from plywise.compiler import inline
from plywise.compiler.layout.shapes import RecordShape, TupleShape
from plywise.core.bits import Bits
from plywise.core.game import Game
from plywise.core.keys import MIXER, chained, stable_key


@dataclass(frozen=True, eq=False)
class Fields:
    name: str
    shows_order: bool
    """Whether the rules could see the order of a dict there."""
    rest: "Fields | None"

    @inline
    def key(self, state: Game) -> Bits:
        value = getattr(state, self.name)
        key = chained(MIXER if self.rest is None else self.rest.key(state), stable_key(value))
        if self.shows_order and isinstance(value, dict):
            key = chained(key, stable_key(list(value)))
        return key

    @inline
    def values(self, state: Game) -> tuple[Any, ...]:
        if self.rest is None:
            return (getattr(state, self.name),)
        return getattr(state, self.name), self.rest.values(state)

    @inline
    def restore(self, state: Game, values: tuple[Any, ...]) -> None:
        setattr(state, self.name, values[0])
        if self.rest is not None:
            self.rest.restore(state, values[1])

    def shape(self, position: RecordShape) -> TupleShape:
        """That of `values`."""
        own = position.fields[position.names.index(self.name)]
        return TupleShape(tuple, (own, self.rest.shape(position)) if self.rest else (own,))


def fields_of(game: type[Game], without: Iterable[str] = ()) -> Fields:
    names = sorted({*game._fields}.difference(without) | {"player"}, reverse=True)
    return _chain(*((name, game._sees_order_of(name)) for name in names))


@cache
def _chain(first: tuple[str, bool], *rest: tuple[str, bool]) -> Fields:
    """Workers that share compiled code must hold the same object."""
    return Fields(*first, _chain(*rest) if rest else None)
