"""The tables of a database, read where they lie. This can also be compiled.

A table is a run of 64-bit words:

    its size, and the number of its verdicts
    for each verdict, a utility for the mover as a float, and the plies that perfect play lasts
    for each block of positions, where its bits start and how many verdicts it uses
    the blocks: the verdicts that one uses, then for each position which of those it has

Neighbouring positions have few verdicts between them, so each takes a few bits. A block that would
gain nothing lists no verdicts, and gives them directly. A game that numbers no positions has their
keys in a hash table, which lies just before the table and has its size.
"""

from collections.abc import Iterable, Mapping
from typing import Final

from plywise.compiler import Array, bits_float, inline
from plywise.core.bits import Bits

BLOCK: Final = 256
COUNT_BITS: Final = BLOCK.bit_length()
MISSING: Final = -1
"""In place of a table, a number, or the plies of a position that a table does not hold."""


class Directory:
    """A small hash table from keys to numbers."""

    def __init__(self, entries: Mapping[Bits, int]) -> None:
        size = 2 * len(entries) + 1
        self.keys: Array[Bits] = Array("bits", size)
        self.numbers: Array[int] = Array("int64", size)
        for key, number in entries.items():
            slot = slot_of(key, self.keys, 0, size)
            self.keys[slot], self.numbers[slot] = key, number

    def find(self, key: Bits) -> int:
        slot = slot_of(key, self.keys, 0, len(self.keys))
        return self.numbers[slot] if self.keys[slot] else MISSING


class Tables:
    """A table is known by where it starts in `words`."""

    def __init__(self, words: Array[Bits], slices: Mapping[Bits, int], keyed: Iterable[int]):
        self.words = words
        self.slices = Directory(slices)
        self.keyed: Array[int] = Array("int64", len(keyed := list(keyed)))
        for place, table in enumerate(keyed):
            self.keyed[place] = table

    def size(self, table: int) -> int:
        return int(self.words[table])

    def verdict_by_key(self, key: Bits) -> tuple[float, int]:
        for place in range(len(self.keyed)):
            table = self.keyed[place]
            keys = table - self.size(table)
            slot = slot_of(key, self.words, keys, self.size(table))
            if self.words[keys + slot]:
                return self.verdict(table, slot)
        return 0.0, MISSING

    def verdict(self, table: int, index: int) -> tuple[float, int]:
        """The mover's utility, and the plies."""
        words, verdicts = self.words, int(self.words[table + 1])
        heads = table + 2 + 2 * verdicts
        head = int(words[heads + index // BLOCK])
        start = 64 * (heads + -(-self.size(table) // BLOCK)) + (head >> COUNT_BITS)
        used, width, place = head & (1 << COUNT_BITS) - 1, width_for(verdicts), index % BLOCK
        if used:
            narrow = width_for(used)
            place = self._field(start + used * width + place * narrow, narrow)
        entry = table + 2 + 2 * self._field(start + place * width, width)
        return bits_float(words[entry]), words[entry + 1].signed()

    @inline
    def _field(self, bit: int, width: int) -> int:
        low, high = self.words[bit >> 6], self.words[(bit >> 6) + 1]
        return int((low >> (bit & 63) | high << 64 - (bit & 63)) & (1 << width) - 1)


def width_for(choices: int) -> int:
    return (choices - 1).bit_length()


@inline
def slot_of(key: Bits, words: Array[Bits], start: int, size: int) -> int:
    """Where a key is in a hash table that has room, or else where it would go. No key is 0."""
    slot = int((key >> 32) * size >> 32)
    while words[start + slot] and words[start + slot] != key:
        slot = slot + 1 if slot + 1 < size else 0
    return slot
