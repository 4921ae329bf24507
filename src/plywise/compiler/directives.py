"""Functions and decorators that mean something special to the compiler."""

import hashlib
import struct
import time
from collections.abc import Callable
from types import CodeType
from typing import Any, TypeVar

from plywise.core.bits import Bits
from plywise.core.values import freeze

Function = TypeVar("Function", bound=Callable[..., Any])
BOUNDARIES: set[CodeType] = set()
"""The code of each `boundary`, by which a traceback shows where a user's code was entered."""


def boundary(function: Function) -> Function:
    """Mark a function through which trusted code calls a user's.

    Lists made inside are freed on return, so it returns only numbers, None and tuples of those.
    Loops and recursion inside are bounded. If a guard trips, the `Fault` carries the first
    argument that lies in `Slots` and is an object, which the function should leave unchanged.
    """
    function.__dict__["plywise_boundary"] = True
    BOUNDARIES.add(function.__code__)
    return function


def inline(function: Function) -> Function:
    """Compile a function into each of its callers, where its constant arguments are known."""
    function.__dict__["plywise_inline"] = True
    return function


def noinline(function: Function) -> Function:
    """Keep a function out of its callers. LLVM's time grows quickly with a function's size."""
    function.__dict__["plywise_noinline"] = True
    return function


def outline(function: Function) -> Function:
    """Compile one of the prelude's functions once for its argument types, and not at each call."""
    function.__dict__["plywise_outline"] = True
    return function


def now() -> float:
    """Seconds on a steady clock. It is for a `bundle`, where no other thread can watch the time."""
    return time.perf_counter()


def float_bits(number: float) -> Bits:
    """The IEEE 754 encoding of a float."""
    return Bits(int.from_bytes(struct.pack(">d", number)))


def bits_float(encoding: Bits) -> float:
    """The float with this IEEE 754 encoding."""
    return float(struct.unpack(">d", encoding.to_bytes(8))[0])


def digest(value: object) -> Bits:
    """A well-mixed 64-bit hash of a position, a move or any plain data.

    Equal values of one type have equal digests, in every process. The number itself is not the
    same interpreted and compiled.
    """
    text = _canonical(freeze(value)).encode(errors="backslashreplace")
    return Bits(int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()))


def _canonical(frozen: object) -> str:
    """Text that, unlike `hash`, tells -1 from -2, and unlike `repr`, ignores a set's order."""
    text = repr(frozen)
    if "frozenset" not in text:
        return text
    if isinstance(frozen, frozenset):
        return "{" + ",".join(sorted(map(_canonical, frozen))) + "}"
    if isinstance(frozen, tuple):
        return "(" + ",".join(map(_canonical, frozen)) + ")"
    return text
