"""What a value's class says about it. Nothing here makes an instruction."""

import inspect
import types
from enum import Flag
from typing import Any

from plywise.compiler.frontend.model.types import ObjectType, ViewType
from plywise.compiler.frontend.model.values import (
    Known,
    Value,
    class_of,
    implementation_class,
    type_of,
)
from plywise.compiler.layout.memory import Array
from plywise.compiler.layout.shapes import RecordShape
from plywise.compiler.positions import Position
from plywise.core.bits import Bits
from plywise.reflection.reach import is_library

MISSING = object()


def find_member(kind: Any, name: str, after: type | None = None) -> Any:
    bases = kind.__mro__[kind.__mro__.index(after) + 1 :] if after else kind.__mro__
    return next((vars(base)[name] for base in bases if name in vars(base)), MISSING)


def is_users(target: object) -> bool:
    """Whether something was written in Python, outside the standard library and NumPy."""
    holder: Any = target if isinstance(target, type | types.FunctionType) else type(target)
    return not is_library(str(holder.__module__))


def is_generated(function: Any) -> bool:
    """Whether `dataclass` wrote a method, which then has no source."""
    function = inspect.unwrap(function)
    return isinstance(function, types.FunctionType) and function.__code__.co_filename == "<string>"


def special(value: Value, name: str) -> Known | None:
    """A method such as `__len__`, if the value's class has one that someone wrote in Python."""
    kind = implementation_class(value)
    method = find_member(kind, name) if isinstance(kind, type) else None
    if not isinstance(method, types.FunctionType) or not is_users(method):
        return None
    is_ours = method.__module__ in (Bits.__module__, Position.__module__, Array.__module__)
    return None if is_ours or is_generated(method) else Known(method)


def record_of(value: Value) -> RecordShape | None:
    """The flat layout of an object that has one, even while it is unpacked."""
    held = type_of(value)
    if isinstance(held, ObjectType):
        return held.layout.flat
    return (
        held.shape if isinstance(held, ViewType) and isinstance(held.shape, RecordShape) else None
    )


def sequence_kind(value: Value) -> Any:
    """A named tuple compares and adds as a plain one, and a bytearray compares as bytes."""
    kind = class_of(value)
    return tuple if issubclass(kind, tuple) else bytes if kind is bytearray else kind


def is_flag(value: Value) -> bool:
    return issubclass(class_of(value), Flag)
