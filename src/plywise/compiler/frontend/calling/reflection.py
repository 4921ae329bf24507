"""`getattr`, `hasattr` and `setattr`.

A name that is not a constant is compared with each attribute that the code could mean. Any other
attribute is left to Python, since most of an object's methods were never meant to compile.
"""

from collections.abc import Callable
from enum import Enum
from functools import partial

from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling.registry import implements
from plywise.compiler.frontend.data import conversion, tables
from plywise.compiler.frontend.model.classes import is_users, record_of
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.types import ObjectType
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Known,
    Value,
    a_or_an,
    class_of,
    is_built,
    is_union,
    type_of,
)
from plywise.compiler.frontend.operations import attributes, comparisons, operators
from plywise.compiler.prelude.hashing import hash_characters
from plywise.core.values import attributes_of
from plywise.reflection.reach import speller, strings_in


@implements(getattr)
def _getattr(code: Flow, owner: Value, name: Value, default: Value | None = None) -> Value:
    def get(one: Value, attribute: str) -> Value:
        read = partial(attributes.get, code, one, attribute)
        if default is None:
            return read()
        exists = operators.truth(code, attributes.has(code, one, attribute))
        return code.choose(exists, read, lambda: default)

    return _by_name(code, owner, name, get, default)


@implements(hasattr)
def _hasattr(code: Flow, owner: Value, name: Value) -> Value:
    return _by_name(code, owner, name, partial(attributes.has, code), Known(False))


@implements(setattr)
def _setattr(code: Flow, owner: Value, name: Value, value: Value) -> Value:
    return _by_name(code, owner, name, partial(attributes.put, code, value=value), None)


def _by_name(
    code: Flow,
    owner: Value,
    name: Value,
    action: Callable[[Value, str], Value],
    if_absent: Value | None,
) -> Value:
    if isinstance(name, Known):
        return action(owner, name.value)
    if is_union(owner) or is_union(name):
        return conversion.dispatch_pair(
            code, owner, name, lambda one, text: _by_name(code, one, text, action, if_absent)
        )
    if class_of(name) is not str:
        code.trap("an attribute's name was not a string")
    names = _attributes_of(code, owner)
    if is_built(name):
        is_likely = speller(strings_in(code.frame.definition.home.__code__))
    else:
        is_likely = code.program.words.note(code.unit).codes.__contains__
    paths = []
    for attribute in filter(is_likely, names):
        chosen, others = Label(), Label()
        is_named = comparisons.compare(code, "eq", name, Known(attribute))
        code.fork(operators.truth(code, is_named), chosen, others)
        code.enter(others)
        paths.append((chosen, partial(action, owner, attribute)))

    def otherwise() -> Value:
        # By hash, so that the names do not become strings of the program, and so likely.
        hashes = Known(sorted({*map(hash_characters, names)}))
        index = tables.find_key(code, hashes, tables.spelling_hash(code, name))
        is_absent = code.emit("slt", conversion.register(code, index), 0)
        code.guard(is_absent, "an attribute's name could not be foreseen")
        return if_absent or code.trap("an object lacked the attribute that was named")

    code.jump(rest := Label(), NOTHING)
    return code.follow([*paths, (rest, otherwise)])


def _attributes_of(code: Flow, owner: Value) -> list[str]:
    """All that it could have."""
    kind, held = class_of(owner), type_of(owner)
    if not is_users(kind) or issubclass(kind, Enum | type) or hasattr(kind, "__getattr__"):
        code.refuse(f"an attribute of {a_or_an(owner)} whose name is not a constant", owner)
    names = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
    if isinstance(owner, Known):
        names.update(attributes_of(owner.value))
    elif record := record_of(owner):
        names.update(record.names)
    elif isinstance(held, ObjectType):
        names.update(held.layout.note(code.unit).attributes)
    return sorted(names)
