"""Hashes. Those of integers and tuples are CPython's own, since they decide the order of a set."""

from enum import Enum
from typing import Any

from plywise.compiler.directives import digest, float_bits, noinline, outline
from plywise.compiler.prelude.primitives import fail, fields_of, has_own_hash, ordinal, plain
from plywise.core.bits import Bits

_MODULUS = (1 << 61) - 1

# A tuple is hashed with the round and the primes of xxHash64.
_PRIME_1 = Bits(11400714785074694791)
_PRIME_2 = Bits(14029467366897019727)
_PRIME_5 = Bits(2870177450012600261)
_LENGTH_KEY = _PRIME_5 ^ 3527539
_INSTEAD_OF_MINUS_ONE = Bits(1546275796)


def hash_of(value: Any) -> Bits:
    """Equal values have equal hashes. It is Python's own hash if `is_pythons(value)`."""
    key = plain(value)
    if key is None:
        return _PRIME_1
    if has_own_hash(key):
        return hash_of(key.__hash__())
    if isinstance(key, int):
        return _hash_integer(key)
    if isinstance(key, float):
        if key != key:
            fail("NaN was put in a set or a dict")
        return _hash_integer(int(key)) if key.is_integer() else float_bits(key) * _PRIME_1 >> 3
    if isinstance(key, str | Enum):
        return Bits(ordinal(key))
    if isinstance(key, tuple | bytes):
        return _hash_tuple(key)
    if isinstance(key, frozenset):
        return _hash_members(key)
    if isinstance(key, list | set | dict | bytearray):
        raise TypeError
    return _hash_tuple(fields_of(key))


def _hash_integer(number: int) -> Bits:
    if -_MODULUS < number < _MODULUS:
        return Bits(number) - (number == -1)
    return _hash_large_integer(number)


@outline
@noinline
def _hash_large_integer(number: int) -> Bits:
    if number > 0:
        return Bits(number % _MODULUS)
    negative = -(-int(number) % _MODULUS)
    return Bits(-2 if negative == -1 else negative)


def _hash_tuple(items: Any) -> Bits:
    mixed = _PRIME_5
    for value in items:
        mixed += hash_of(value) * _PRIME_2
        mixed = (mixed << 31 | mixed >> 33) * _PRIME_1
    mixed += _LENGTH_KEY ^ len(items)
    return _INSTEAD_OF_MINUS_ONE if mixed == ~Bits(0) else mixed


def hash_characters(text: str) -> int:
    """Python runs this too, on the program's own strings. One character gives its code, plus 1."""
    mixed = Bits(0)
    for character in text:
        mixed = mixed * _PRIME_1 + (ord(character) + 1)
    return mixed.signed()


def _hash_members(items: Any) -> Bits:
    mixed = Bits(0)
    for value in items.members():
        mixed += hash_of(value) * _PRIME_2 >> 7
    return mixed


def is_pythons(value: Any) -> bool:
    key = plain(value)
    if has_own_hash(key) or isinstance(key, int):
        return True
    if isinstance(key, float):
        return key.is_integer()
    if key is None or isinstance(key, str | bytes | Enum | frozenset):
        return False
    return all(map(is_pythons, key if isinstance(key, tuple) else fields_of(key)))


def digest_unordered(items: Any) -> Bits:
    mixed = Bits(0)
    for value in items.items() if isinstance(items, dict) else items.members():
        mixed += digest(value)
    return mixed


def digest_items(items: Any) -> Bits:
    mixed = Bits(0)
    for value in items:
        mixed = digest((mixed, value))
    return mixed
