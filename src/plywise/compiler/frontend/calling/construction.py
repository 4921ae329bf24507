"""Calling a class that a user wrote."""

import dataclasses
from collections.abc import Sequence
from enum import Enum
from typing import Any

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling.arguments import fixed
from plywise.compiler.frontend.data import heap, unpacking
from plywise.compiler.frontend.model.classes import is_generated
from plywise.compiler.frontend.model.values import Argument, Keywords, Known, Pack, Value
from plywise.compiler.frontend.operations import attributes
from plywise.compiler.layout.shapes import field_names, is_value_class
from plywise.compiler.positions import Position
from plywise.compiler.prelude import builtins

_OBJECT_HOOKS = ("__new__", "__setattr__", "__getattr__", "__getattribute__", "__del__")


def construct(code: Flow, kind: Any, arguments: Sequence[Argument], keywords: Keywords) -> Value:
    if issubclass(kind, Enum):
        return code.call_prelude(builtins.enum_member, Known(kind), *fixed(code, arguments, 1))
    if issubclass(kind, Position):
        return unpacking.new_position(code, kind, fixed(code, arguments), keywords)
    if is_value_class(kind):
        if _has_own_constructor(kind):
            code.refuse(f"{kind.__name__}(), which has code of its own to make it,")
        bundle = Pack(tuple(_fields(code, kind, arguments, keywords).values()), kind)
        return bundle if issubclass(kind, tuple) else _finish(code, bundle, kind)
    if any(getattr(kind, hook, None) != getattr(object, hook, None) for hook in _OBJECT_HOOKS):
        code.refuse(f"{kind.__name__}()")
    instance = heap.new_object(code, kind)
    if hasattr(kind, "__dataclass_fields__") and is_generated(kind.__init__):
        for name, value in _fields(code, kind, arguments, keywords).items():
            attributes.put(code, instance, name, value)
        _finish(code, instance, kind)
    elif kind.__init__ is not object.__init__:
        code.call(Known(kind.__init__), [instance, *arguments], keywords)
    return instance


def _finish(code: Flow, instance: Value, kind: type) -> Value:
    if hasattr(kind, "__post_init__"):
        code.call(attributes.get(code, instance, "__post_init__"), [])
    return instance


def _has_own_constructor(kind: type) -> bool:
    """Whether a value class does more than keep its arguments."""
    if not issubclass(kind, tuple):
        return not is_generated(kind.__init__)
    return any(
        "__new__" in vars(base) and "_fields" not in vars(base) for base in kind.__mro__[:-2]
    )


def _fields(code: Flow, kind: Any, arguments: Sequence[Argument], keywords: Keywords) -> Keywords:
    """The value of each field of a named tuple or a dataclass."""
    names = field_names(kind)
    values = fixed(code, arguments, len(names) - len(keywords))
    given = dict(zip(names, values))
    fields = getattr(kind, "__dataclass_fields__", {})
    is_plain = all(field.init and not field.kw_only for field in fields.values()) or not values
    if len(values) > len(names) or not keywords.keys() <= set(names) - given.keys() or not is_plain:
        code.refuse(f"{kind.__name__}() with these arguments")
    given |= keywords
    for name in (name for name in names if name not in given):
        field = fields.get(name)
        default = field.default if field else kind._field_defaults.get(name, dataclasses.MISSING)
        if field and callable(field.default_factory):
            with code.tagged(name):
                given[name] = code.call(Known(field.default_factory), [])
        elif default is dataclasses.MISSING:
            code.refuse(f"{kind.__name__}() without `{name}`")
        else:
            given[name] = Known(default)
    return {name: given[name] for name in names}
