"""Reading and writing attributes, and finding methods."""

import functools
import inspect
import operator
import types
from collections import deque
from enum import Enum
from typing import Any

from plywise.compiler import fingerprint
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import (
    conversion,
    flat,
    folding,
    heap,
    stores,
    tables,
    unpacking,
)
from plywise.compiler.frontend.model.classes import MISSING, find_member, is_users, record_of
from plywise.compiler.frontend.model.types import STR, ObjectType, ViewType
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Bound,
    BuiltinMethod,
    Closure,
    Known,
    Lazy,
    Pack,
    Runtime,
    Value,
    boolean,
    class_of,
    describe,
    implementation_class,
    is_class,
    is_union,
    type_of,
    unfold,
)
from plywise.compiler.frontend.operations import numbers
from plywise.compiler.layout.memory import Array
from plywise.compiler.layout.shapes import field_names
from plywise.compiler.layout.stand_ins import BoundedDeque
from plywise.compiler.prelude import builtins, lists
from plywise.core.bits import Bits

_PROCESS_MODULES = ("sys", "os")
_SEQUENCE_METHODS: dict[type, dict[str, Any]] = {
    list: lists.LIST_METHODS,
    tuple: lists.TUPLE_METHODS,
    deque: lists.DEQUE_METHODS,
    BoundedDeque: lists.BOUNDED_DEQUE_METHODS,
    bytes: lists.BYTES_METHODS,
    bytearray: lists.BYTEARRAY_METHODS,
}
_LIKENESSES = {Closure: lambda: None, Bound: lambda: None, Lazy: (item for item in range(0))}
"""For values that exist only in the compiler, a real object with the same attributes."""

_BUILT_IN_METHODS = (types.MethodDescriptorType, types.WrapperDescriptorType)
_OPERATOR_METHODS: dict[str, Any] = {
    "__getitem__": operator.getitem,
    "__contains__": operator.contains,
}


def get(code: Flow, owner: Value, name: str) -> Value:
    if is_union(owner):
        return conversion.dispatch(code, owner, lambda option: get(code, option, name))
    owner = folding.as_object(code, owner)
    kind = implementation_class(owner)
    member = find_member(kind, name)
    if isinstance(owner, Known) and kind is deque and owner.value.maxlen is not None:
        code.refuse("a constant deque with a maxlen")
    if not code.frame.definition.is_prelude and _is_private(kind, name):
        code.trap(_no(class_of(owner), name))
    if name == "__class__":
        return Known(kind)
    if isinstance(owner, Known) and isinstance(owner.value, type | types.ModuleType):
        if getattr(owner.value, "__name__", "") in _PROCESS_MODULES and name != "maxsize":
            code.refuse(f"{owner.value.__name__}.{name}, which differs from run to run,")
        if name == "_make" and hasattr(owner.value, "_field_defaults"):
            return Pack((Known(builtins.make), owner), Bound)
        return folding.fold(code, getattr, owner, Known(name))
    if issubclass(kind, Enum) and not (callable(member) or isinstance(member, classmethod)):
        return tables.tabulate(code, owner, lambda item: getattr(item, name), _no(kind, name))
    if isinstance(member, property):
        return code.call(Known(member.fget), [owner])
    if isinstance(owner, Known) and name in getattr(owner.value, "__dict__", ()):
        if not fingerprint.is_followed(owner.value):
            code.refuse(f"{describe(owner)}.{name}")
        return Known(vars(owner.value)[name])
    if isinstance(pack := unfold(owner), Pack) and name in _field_names(kind):
        return pack.items[field_names(kind).index(name)]
    if isinstance(owner, Known) and isinstance(member, types.MemberDescriptorType):
        return folding.fold(code, getattr, owner, Known(name))
    if isinstance(owner, Runtime) and isinstance(owner.type, ObjectType):
        code.effects.note_read(owner.type)
        return code.choose(
            heap.is_set(code, owner, name),
            lambda: heap.get_attribute(code, owner, name),
            lambda: from_class(code, owner, name, member),
        )
    if isinstance(owner, Runtime) and (record := record_of(owner)) and name in record.names:
        assert isinstance(owner.type, ViewType)
        code.effects.note_read(owner.type)
        return flat.load_field(code, record, owner.parts[0], name, owner.type.writable)
    return from_class(code, owner, name, member)


def _is_private(kind: Any, name: str) -> bool:
    """Whether a stand-in has an attribute that the class it stands for does not."""
    return hasattr(kind, "stands_for") and not hasattr(kind.stands_for, name)


def _field_names(kind: type) -> tuple[str, ...]:
    has_fields = issubclass(kind, tuple) or hasattr(kind, "__dataclass_fields__")
    return field_names(kind) if has_fields else ()


def _no(kind: type, name: str) -> str:
    return f"a {kind.__name__} has no attribute `{name}`"


def inherited(code: Flow, owner: Value, after: type, name: str) -> Value:
    """`super().name`."""
    kind = owner.value if is_class(owner) else implementation_class(owner)
    if after not in kind.__mro__:  # An override is compiled for its siblings' instances too.
        code.trap("super() was used on an object of another class")
    member = find_member(kind, name, after)
    if isinstance(member, property):
        return code.call(Known(member.fget), [owner])
    if member is vars(object).get(name) and name == "__init__":
        return Known(builtins.do_nothing)
    if is_class(owner) and isinstance(member, classmethod):
        return Pack((Known(member.__func__), owner), Bound)
    return from_class(code, owner, name, member)


def from_class(code: Flow, owner: Value, name: str, member: Any) -> Value:
    kind = implementation_class(owner)
    methods = next(
        (table for base, table in _SEQUENCE_METHODS.items() if issubclass(kind, base)), {}
    )
    is_inherited = member is MISSING or isinstance(member, _BUILT_IN_METHODS)
    if methods and is_inherited and (method := (_OPERATOR_METHODS | methods).get(name)):
        return Pack((Known(method), owner), Bound)
    if member is MISSING:
        if hasattr(getattr(kind, "stands_for", None), name) or hasattr(kind, "__getattr__"):
            code.refuse(f"{describe(owner)}.{name}")
        code.trap(_no(kind, name))
    if isinstance(member, staticmethod):
        return Known(member.__func__)
    if isinstance(member, classmethod):
        return Pack((Known(member.__func__), Known(kind)), Bound)
    is_python = isinstance(member, types.FunctionType) or hasattr(type(member), "cache_info")
    is_ours = kind in (Bits, Array) and member is not Bits.indices
    if is_python and not is_ours and is_users(inspect.unwrap(member)):
        return Pack((Known(member), owner), Bound)
    if not hasattr(type(member), "__get__"):
        return Known(member)
    is_builtin = (
        numbers.is_number(owner) or type_of(numbers.plain(code, owner)) == STR or kind is Array
    )
    if (is_builtin or name == "_replace") and callable(member):
        return Pack((Known(BuiltinMethod(name)), owner), Bound)
    if isinstance(member, functools.cached_property):
        code.refuse(f"the cached property `{name}`")
    if isinstance(member, types.MemberDescriptorType):
        code.trap(_no(kind, name))
    code.refuse(f"{describe(owner)}.{name}")


def has(code: Flow, owner: Value, name: str) -> Value:
    if is_union(owner):
        return conversion.dispatch(code, owner, lambda option: has(code, option, name))
    kind = implementation_class(owner)
    if isinstance(owner, Known):
        return Known(hasattr(_LIKENESSES.get(kind, owner.value), name))
    if kind in _LIKENESSES:
        return Known(hasattr(_LIKENESSES[kind], name))
    if not code.frame.definition.is_prelude and _is_private(kind, name):
        return Known(False)
    record = record_of(owner)
    if hasattr(getattr(kind, "stands_for", kind), name) or name in _field_names(kind):
        return Known(True)
    if record:
        return Known(name in record.names)
    if isinstance(owner, Runtime) and isinstance(owner.type, ObjectType):
        return boolean(heap.is_set(code, owner, name))
    return Known(issubclass(kind, Enum) and all(hasattr(member, name) for member in kind))


def put(code: Flow, owner: Value, name: str, value: Value) -> Value:
    if is_union(owner):
        return conversion.dispatch(code, owner, lambda option: put(code, option, name, value))
    held, kind, record = type_of(owner), implementation_class(owner), record_of(owner)
    member = find_member(kind, name)
    if isinstance(member, property):
        return code.call(Known(member.fset), [owner, value])
    is_writable = isinstance(held, ObjectType) or (isinstance(held, ViewType) and held.writable)
    if not is_writable or kind.__setattr__ is not object.__setattr__:
        code.refuse(f"changing `{name}`, which is shared between positions,", owner)
    if record and name not in record.names:
        code.refuse(f"setting `{name}`, which is not a field of {kind.__name__},")
    assert isinstance(owner, Runtime)
    code.effects.note_write(held)
    if isinstance(held, ObjectType):
        if record:
            unpacking.check_assignable(record.fields[record.names.index(name)], held.layout)
        heap.set_attribute(code, owner, name, heap.share(code, value))
    elif record:
        shape, address = flat.field_of(code, record, owner.parts[0], name)
        stores.assign(code, shape, address, value, flat.field_group(record, name))
    else:
        code.trap(_no(kind, name))
    return NOTHING
