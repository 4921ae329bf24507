"""The functions for which the front end has instructions of its own."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from plywise.compiler.frontend.model.values import Value

Handler = TypeVar("Handler", bound=Callable[..., Value | None])


class Intrinsic(NamedTuple):
    compile: Callable[..., Value | None]
    """Takes the `Flow`, and then the arguments as the Python function does."""
    by_type: bool
    """Whether to compile it once for each type that its first argument may have."""


INTRINSICS: dict[Any, Intrinsic] = {}


def implements(function: Any, *, by_type: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        INTRINSICS[function] = Intrinsic(handler, by_type)
        return handler

    return register
