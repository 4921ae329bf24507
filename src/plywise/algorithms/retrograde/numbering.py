"""Numbers for keys, in the order that they come. This can also be compiled."""

from plywise.compiler import Array, inline
from plywise.core.bits import Bits

BYTES_A_KEY = 8 + 4 * 4
"""At most: the table is from a quarter to half full."""


class Numbering:
    def __init__(self, most: int) -> None:
        self.keys: Array[Bits] = Array("bits", most, huge_pages=most > 1 << 20)
        self.count = 0
        self.slots: Array[int] = Array("uint32", 2)
        """One more than a key's number, or 0."""
        self.placed = 0

    def reserve(self, more: int) -> None:
        """Make room for so many more. Not for compiled code."""
        if 2 * (self.count + more) > len(self.slots):
            size = 2 << (self.count + more).bit_length()
            self.slots, self.placed = Array("uint32", size, huge_pages=size > 1 << 20), 0

    def refill(self) -> None:
        """Must follow `reserve`."""
        for number in range(self.placed, self.count):
            self.slots[self._slot(self.keys[number])] = number + 1
        self.placed = self.count

    def prefetch(self, key: Bits) -> None:
        self.slots.prefetch(int(key >> 32 & len(self.slots) - 1))

    @inline
    def number(self, key: Bits) -> int:
        slot = self._slot(key)
        if not self.slots[slot]:
            self.keys[self.count] = key
            self.slots[slot] = self.placed = self.count = self.count + 1
        return self.slots[slot] - 1

    @inline
    def _slot(self, key: Bits) -> int:
        mask = len(self.slots) - 1
        slot = int(key >> 32 & mask)
        while self.slots[slot] and self.keys[self.slots[slot] - 1] != key:
            slot = slot + 1 & mask
        return slot
