"""Which of Python's own functions compile, and what stands in for each."""

import bisect
import builtins
import collections
import copy
import functools
import heapq
import inspect
import itertools
import math
import operator
import re
import statistics
import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from plywise.compiler import abi
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling import (  # noqa: F401 - they fill the registry
    intrinsics,
    primitives,
    reflection,
    vectors,
)
from plywise.compiler.frontend.calling.arguments import fixed
from plywise.compiler.frontend.calling.registry import INTRINSICS
from plywise.compiler.frontend.data import conversion, folding
from plywise.compiler.frontend.model.values import (
    NOTHING,
    Argument,
    Keywords,
    Known,
    Spread,
    Value,
    is_class,
    is_plain_constant,
    is_union,
)
from plywise.compiler.frontend.operations import numpy_numbers
from plywise.compiler.layout.shapes import numpy_code
from plywise.compiler.prelude import (
    arithmetic,
    copying,
    counters,
    dicts,
    iterators,
    ordering,
    patterns,
    ranges,
    rationals,
    sets,
)
from plywise.compiler.prelude import builtins as stand_ins
from plywise.core.bits import Bits


def _by_name(module: Any, *sources: Any) -> dict[Any, Any]:
    """Each function of a module that has a stand-in: one of the same name and an underscore."""
    return {
        getattr(module, name[:-1]): stand_in
        for source in sources
        for name, stand_in in vars(source).items()
        if name.endswith("_") and not name.startswith("_") and hasattr(module, name[:-1])
    }


STAND_INS: dict[Any, Any] = {
    **_by_name(builtins, stand_ins, ordering, ranges),
    **_by_name(itertools, iterators),
    **_by_name(functools, iterators),
    **_by_name(math, arithmetic),
    **_by_name(heapq, ordering),
    **_by_name(bisect, ordering),
    **_by_name(copy, copying),
    **_by_name(operator, stand_ins),
    **_by_name(statistics, arithmetic),
    **_by_name(re, patterns),
    operator.not_: stand_ins.negate,
    itertools.chain.from_iterable: iterators.flatten,
    Fraction: rationals.fraction,
    set: sets.Set,
    frozenset: sets.FrozenSet,
    dict: dicts.Dict,
    dict.fromkeys: dicts.from_keys,
    collections.defaultdict: dicts.DefaultDict,
    collections.Counter: counters.Counter,
}

_signature = functools.cache(inspect.signature)

_PURE = {
    *(
        issubclass,
        abs,
        all,
        any,
        bin,
        bool,
        chr,
        divmod,
        float,
        frozenset,
        int,
        len,
        max,
        min,
        ord,
        pow,
    ),
    *(range, round, str, re.escape, str.maketrans, sum, tuple, Bits),
    *(function for function in vars(math).values() if inspect.isbuiltin(function)),
}


def call(
    code: Flow, target: Any, arguments: Sequence[Argument], keywords: Keywords
) -> Value | None:
    """The result of calling a function that the compiler knows, or None for any other."""
    if str(getattr(target, "__module__", type(target).__module__)).split(".")[0] == "numpy":
        return _call_numpy(code, target, arguments, keywords)
    if not (inspect.isroutine(target) or isinstance(target, type)) or inspect.ismethod(target):
        return None
    if target in _PURE and not keywords and all(map(_is_foldable, arguments)):
        return folding.fold(code, target, *fixed(code, arguments))
    has_unknown_width = target in (zip, itertools.product) and (
        any(isinstance(argument, Spread) for argument in arguments)
        or not isinstance(keywords.get("repeat", NOTHING), Known)
    )
    if target in INTRINSICS and not has_unknown_width:
        return _call_intrinsic(code, target, arguments, keywords)
    if target in STAND_INS:
        return code.call(Known(STAND_INS[target]), arguments, keywords)
    return None


def _call_numpy(
    code: Flow, target: Any, arguments: Sequence[Argument], keywords: Keywords
) -> Value | None:
    from plywise.compiler.prelude import array_functions, arrays

    name = getattr(target, "__name__", "")
    if numpy_code(target) and not keywords:
        (value,) = fixed(code, arguments, 1)
        return conversion.dispatch(code, value, functools.partial(numpy_numbers.cast, code, target))
    if name in abi.NUMPY_FUNCTIONS and not code.frame.definition.is_prelude:
        return code.call(Known(arrays.mapped), [Known(target), *arguments], keywords)
    if name in abi.NUMPY_FUNCTIONS:
        return numpy_numbers.function(code, target, *fixed(code, arguments, 1))
    stand_in = getattr(array_functions, f"{name}_", None)
    homes = sys.modules["numpy"], sys.modules["numpy"].lib.stride_tricks
    if stand_in is None or not any(getattr(home, name, None) is target for home in homes):
        return None
    return _call_for_each_type(code, Known(stand_in), arguments, keywords)


def _call_for_each_type(
    code: Flow, function: Known, arguments: Sequence[Argument], keywords: Keywords
) -> Value:
    """An array's stand-in is written for one type of each argument."""
    unions = (i for i, a in enumerate(arguments) if not isinstance(a, Spread) and is_union(a))
    if (place := next(unions, None)) is None:
        return code.call(function, arguments, keywords)

    def call_with(option: Value) -> Value:
        narrowed = [*arguments[:place], option, *arguments[place + 1 :]]
        return _call_for_each_type(code, function, narrowed, keywords)

    return conversion.dispatch(code, arguments[place], call_with)  # type: ignore[arg-type]


def _call_intrinsic(
    code: Flow, target: Any, arguments: Sequence[Argument], keywords: Keywords
) -> Value:
    handler, by_type = INTRINSICS[target]
    signature = _signature(handler)
    parameters = list(signature.parameters.values())[1:]
    is_fixed = all(p.default is p.empty and p.kind is not p.VAR_POSITIONAL for p in parameters)
    values = fixed(code, arguments, len(parameters) if is_fixed else None)
    try:
        signature.bind(code, *values, **keywords)
    except TypeError:
        code.refuse(f"{target.__name__}() with these arguments")
    if by_type and values:
        first, *rest = values
        return conversion.dispatch(code, first, lambda one: handler(code, one, *rest, **keywords))
    return handler(code, *values, **keywords) or NOTHING


def _is_foldable(argument: Argument) -> bool:
    if not isinstance(argument, Known) or isinstance(argument.value, frozenset):
        return False  # The order of a set of strings is this process's own.
    return is_plain_constant(argument) or type(argument.value) is list or is_class(argument)
