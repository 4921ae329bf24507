"""Constants: running pure functions on them now, and the objects that stand in for them."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from plywise.compiler.errors import NotCompilable
from plywise.compiler.fingerprint import in_stable_order
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.data import patterns
from plywise.compiler.frontend.model.values import Known, Value
from plywise.compiler.layout.shapes import is_array_class, is_value_class
from plywise.compiler.prelude import constants
from plywise.compiler.prelude.ranges import Range, Slice
from plywise.compiler.prelude.rationals import Rational

_CONTAINERS = (dict, MappingProxyType, set, frozenset, range, slice, Fraction)


def fold(code: Flow, function: Callable[..., Any], *given: Value, failure: str = "") -> Known:
    """Run a pure function on constants now. If it raises, so would the program."""
    try:
        return Known(function(*(value.value for value in given)))  # type: ignore[union-attr]
    except Exception as error:
        code.trap(failure or f"{type(error).__name__} was raised")


def as_object(code: Flow, value: Value) -> Value:
    """A constant such as a dict, a set or a range, as the prelude's object that stands for it."""
    if isinstance(value, Known) and _has_stand_in(value.value):
        constant = value.value
        return Known(code.program.remember("object", constant, lambda: _stand_in(constant)))
    if isinstance(value, Known) and isinstance(pattern := value.value, re.Pattern):
        return Known(code.program.remember("object", pattern, lambda: patterns.stand_in(pattern)))
    return value


def _has_stand_in(constant: Any) -> bool:
    return isinstance(constant, _CONTAINERS) or is_array_class(type(constant))


def _stand_in(constant: Any) -> Any:
    if is_array_class(type(constant)):
        from plywise.compiler.layout import arrays

        if (grid := arrays.stand_in(constant)) is None:
            raise NotCompilable(f"an array of {constant.dtype} cannot be compiled")
        return grid
    if isinstance(constant, range | slice):
        stand_in = Range if isinstance(constant, range) else Slice
        return stand_in(constant.start, constant.stop, constant.step)
    if type(constant) is Fraction:
        return Rational(constant.numerator, constant.denominator)
    if type(constant).__module__ not in ("builtins", "collections"):
        raise NotCompilable(f"a {type(constant).__name__} cannot be compiled")
    if isinstance(constant, set | frozenset):
        kind = constants.ConstantSet if type(constant) is set else constants.ConstantFrozenSet
        return kind(in_stable_order(constant))
    mappings: dict[type, type] = {
        Counter: constants.ConstantCounter,
        defaultdict: constants.ConstantWithDefault,
    }
    return mappings.get(type(constant), constants.ConstantDict)(
        list(constant), list(constant.values())
    )


def flattenable(constant: Any) -> Any:
    """A table with stand-ins for the dicts, sets and ranges in it."""
    if _has_stand_in(constant):
        stand_in = _stand_in(constant)
        if not is_value_class(type(stand_in)):
            vars(stand_in).update({k: flattenable(v) for k, v in vars(stand_in).items()})
        return stand_in
    if type(constant) in (list, tuple, deque) and not {int}.issuperset(map(type, constant)):
        return type(constant)(map(flattenable, constant))
    return constant
