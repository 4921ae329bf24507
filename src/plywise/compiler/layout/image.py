"""An owner's attributes as the bytes that compiled code works on, and back again.

A match makes many thousands of tiny searches, so each direction is a few calls into C.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, NamedTuple

from plywise.compiler.layout.memory import PLACE, Block, Slots
from plywise.compiler.layout.shapes import (
    ArrayShape,
    ConstantShape,
    Misfit,
    NumberShape,
    RecordShape,
    Shape,
    SlotsShape,
)


class _Number(NamedTuple):
    offset: int
    code: str
    kind: type
    path: str


class Image:
    """Packs any owner of one shape."""

    def __init__(self, shape: RecordShape) -> None:
        self._numbers: list[_Number] = []
        self._settings: dict[str, Any] = {}
        self._slots: list[str] = []
        self._survey(shape, "", 0)
        self._numbers.sort()
        layout, end = "=", 0
        for number in self._numbers:
            layout += f"{number.offset - end}x{number.code}"
            end = number.offset + struct.calcsize(number.code)
        self._struct = struct.Struct(f"{layout}{shape.size - end}x")
        self._kinds = tuple(number.kind for number in self._numbers)
        self._read_numbers = _reader([number.path for number in self._numbers])
        self._read_settings = _reader(list(self._settings))
        self._expected = tuple(self._settings.values())

    def _survey(self, shape: Shape, path: str, offset: int) -> None:
        if isinstance(shape, NumberShape):
            self._numbers.append(_Number(offset, shape.code, shape.kind, path))
        elif isinstance(shape, ConstantShape):
            self._settings[path] = shape.value
        elif isinstance(shape, RecordShape):
            prefix = path and path + "."
            self._settings[prefix + "__class__"] = shape.kind
            for name, field, start in zip(shape.names, shape.fields, shape.offsets):
                self._survey(field, prefix + name, offset + start)
        else:
            self._numbers.append(_Number(offset, f"{PLACE.size}s", bytes, f"{path}.place"))
            if isinstance(shape, ArrayShape):
                self._settings[f"{path}.form"] = shape.item.code, shape.shared
            elif isinstance(shape, SlotsShape):
                self._settings[f"{path}.shape"] = shape.item
                self._slots.append(path)

    def pack(self, owner: object) -> bytes:
        numbers = self._read_numbers(owner)
        if self._read_settings(owner) != self._expected or tuple(map(type, numbers)) != self._kinds:
            raise Misfit(f"this {type(owner).__name__} is not like the one that was compiled")
        return self._struct.pack(*numbers)

    def pack_elsewhere(self, owner: object, address_of: Callable[[Block], int]) -> bytes:
        """For another memory, in which its `Array`s and `Slots` have other addresses."""
        numbers = [*self._read_numbers(owner)]
        for index, number in enumerate(self._numbers):
            if number.kind is bytes:
                holder = attrgetter(number.path.removesuffix(".place"))(owner)
                numbers[index] = PLACE.pack(address_of(holder.block), holder.length)
        return self._struct.pack(*numbers)

    def copy_back(self, owner: object, before: bytes, after: bytes) -> None:
        numbers = self._struct.unpack(after)
        for index in compress(count(), map(ne, self._struct.unpack(before), numbers)):
            number = self._numbers[index]
            parent, _, name = number.path.rpartition(".")
            setattr(
                attrgetter(parent)(owner) if parent else owner, name, number.kind(numbers[index])
            )

    def slots(self, owner: object) -> Iterator[Slots[Any]]:
        return (attrgetter(path)(owner) for path in self._slots)


def _reader(paths: list[str]) -> Callable[[object], tuple[Any, ...]]:
    if len(paths) > 1:
        return attrgetter(*paths)
    return lambda owner: tuple(attrgetter(path)(owner) for path in paths)
