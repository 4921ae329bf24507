"""All that the compiler knows of games: how a position is made, copied and compared.

`Game` does these by reflection, which does not compile, so the front end has instructions of its
own for them. It also keeps a position in flat memory, and takes a call on one from within a
`boundary` as the start of a user's rules.
"""

from typing import Any

from plywise.core.game import Game

Position = Game
"""The base class of positions. `Position.copy` gives an equal one that shares nothing."""


def fields_of(kind: type[Position]) -> tuple[str, ...]:
    """The attributes that `==` compares, in the order in which the constructor takes them."""
    return kind._fields


def defaults_of(kind: type[Position]) -> dict[str, Any]:
    """The value of each field that the constructor may be called without."""
    return vars(kind.__new__(kind))


def has_plain_constructor(kind: type[Position]) -> bool:
    """Whether the constructor only fills in the fields."""
    return kind.__init__ is Game.__init__ and not hasattr(kind, "__post_init__")


def sees_order_of(kind: type[Position], field: str) -> bool:
    """Whether two positions differ if the dict in this field has its keys in another order."""
    return kind._sees_order_of(field)
