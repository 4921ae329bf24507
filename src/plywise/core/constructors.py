"""Games with a constructor of their own, whether it is written by hand or by `@dataclass`."""

import dis
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from types import FunctionType, MemberDescriptorType
from typing import Any

from plywise.core.values import duplicate

_CONSTRUCTORS = ("__init__", "__post_init__")


def constructed_attributes(bases: list[type]) -> list[str]:
    """Those that the constructor sets, itself or through the methods that it calls."""
    methods, found = list(_CONSTRUCTORS), list[str]()
    for name in methods:
        for function in _definitions(bases, name):
            for attribute, is_stored in _uses_of_self(function):
                (found if is_stored else methods).extend([attribute] * (attribute not in methods))
    properties = {n for b in bases for n, value in vars(b).items() if isinstance(value, property)}
    return [name for name in dict.fromkeys(found) if name not in properties]


@cache
def settings_of(kind: type) -> frozenset[str]:
    """The attributes that only the constructor assigns, such as a board's size."""
    bases = [base for base in kind.__mro__ if base.__module__ != "plywise.core.game"]
    others = {name for base in bases for name in vars(base)}.difference(_CONSTRUCTORS)
    uses = (use for n in others for f in _definitions(bases, n) for use in _uses_of_self(f))
    return frozenset(constructed_attributes(bases)) - {name for name, stored in uses if stored}


def _definitions(bases: list[type], name: str) -> Iterator[FunctionType]:
    return (f for base in bases if isinstance(f := vars(base).get(name), FunctionType))


def _uses_of_self(function: FunctionType) -> Iterator[tuple[str, bool]]:
    """Each attribute of its first parameter that a method names, and whether it assigns it."""
    code = function.__code__
    for load, use in pairwise(dis.get_instructions(code) if code.co_argcount else ()):
        loaded = load.argval[-1] if type(load.argval) is tuple and load.argval else load.argval
        if use.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
            is_assigned = use.opname == "STORE_ATTR"
            # In `self.count += 1`, the object is left on the stack.
            if loaded == code.co_varnames[0] or (is_assigned and load.opname == "SWAP"):
                yield use.argval, is_assigned


def parameters_of(constructor: Callable[..., None]) -> dict[str, Any]:
    """Those that can be given by name, with their defaults, or else None."""
    _, *parameters = inspect.signature(constructor).parameters.values()
    return {
        each.name: None if each.default is each.empty else each.default
        for each in parameters
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def named_arguments(
    constructor: Callable[..., None], values: tuple[Any, ...], named: dict[str, Any]
) -> dict[str, Any]:
    return dict(zip(parameters_of(constructor), values)) | named


def with_defaults(constructor: Callable[..., None], defaults: dict[str, Any]) -> Any:
    def construct(self: object, *values: Any, **named: Any) -> None:
        given = named_arguments(constructor, values, named)
        missing = {name: duplicate(value) for name, value in defaults.items() if name not in given}
        constructor(self, *values, **named, **missing)

    construct.__signature__ = inspect.signature(constructor)  # type: ignore[attr-defined]
    return construct


@cache
def undo_dataclass(kind: Any) -> None:
    """Keep its constructor. Its comparison would miss `player`, and its slots a copy."""
    for base in kind.__mro__:
        if "__dataclass_fields__" not in vars(base):
            continue
        for name, member in list(vars(base).items()):
            is_slot = isinstance(member, MemberDescriptorType)
            if is_slot or (name in ("__eq__", "__hash__") and _is_generated(member)):
                delattr(base, name)


def _is_generated(method: Any) -> bool:
    return method is None or method.__code__.co_filename == "<string>"
