"""Hashes that files can keep. This can also be compiled, and then gives the same numbers."""

from collections import deque
from enum import Enum
from typing import Any, Final

from plywise.core.bits import Bits
from plywise.core.values import attribute_values

MIXER: Final = Bits(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio; odd, so it loses nothing

_SCRAMBLER: Final = Bits(0xD1342543DE82EF95)
_VAST: Final = 2.0**62
_NONE: Final = Bits(0x2545F4914F6CDD1D)


def scrambled(bits: Bits) -> Bits:
    """Each bit of the result depends on all. A counter that steps by `MIXER` makes random dice."""
    mixed = (bits ^ bits >> 32) * _SCRAMBLER
    mixed = (mixed ^ mixed >> 29) * _SCRAMBLER
    return mixed ^ mixed >> 32


def chained(key: Bits, part: Bits) -> Bits:
    """The key of a sequence that is one part longer."""
    mixed = (key + part + MIXER) * _SCRAMBLER
    return mixed ^ mixed >> 32


def stable_key(value: Any) -> Bits:
    """A hash of plain data, which unlike `digest` owes nothing to its layout in memory.

    Saved strategies are indexed by it, so it must never change.
    """
    if value is None:
        return _NONE
    if isinstance(value, Enum):
        return stable_key(value.value)
    if isinstance(value, Bits):
        return scrambled(value)
    if isinstance(value, int):
        return scrambled(Bits(value) + Bits(value >> 32 >> 32) * MIXER)
    if isinstance(value, float):
        value = max(-_VAST, min(value, _VAST))
        whole = int(value // 1)
        return scrambled(Bits(whole) + Bits(int((value - whole) * 2**40)) * MIXER)
    if hasattr(value, "tolist"):
        return stable_key(value.tolist())
    key = MIXER
    if isinstance(value, str):
        for character in value:
            key = chained(key, Bits(ord(character)))
    elif isinstance(value, (tuple, list, deque, bytes, bytearray)):
        for item in value:
            key = chained(key, stable_key(item))
    elif isinstance(value, (set, frozenset)):
        for member in value:
            key += scrambled(stable_key(member) + _NONE)
    elif isinstance(value, dict):
        for name, entry in value.items():
            key += scrambled(chained(stable_key(name) * MIXER, stable_key(entry)))
    else:
        key = stable_key(attribute_values(value))
    return key
