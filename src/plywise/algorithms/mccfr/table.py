"""Regrets and strategies by information set. This can also be compiled.

Threads share a table with no lock. At worst an update or a new entry is lost, as a sample may be.
"""

from typing import Final

from plywise.compiler import Array
from plywise.core.bits import Bits

ABSENT: Final = 0
WIDTH_MASK: Final = 0xFFFF
"""The low bits of a key are its number of moves."""
SUREST: Final = 0xFFFF
"""A probability of 1, or the greatest value, in a file."""

_FEW: Final = 1 << 17
_LONGEST_PROBE: Final = 128


def new_index(slots: int) -> Array[Bits]:
    return Array("bits", 2 * slots, shared=True, huge_pages=slots > _FEW)


class Table:
    """An entry is a run of `numbers`: the weight of its visits, a total of utility for each player,
    a regret for each move, and then each move's weight in the average strategy.
    """

    players: Final[int]

    def __init__(self, players: int, slots: int, numbers: int) -> None:
        self.players = players
        self.index = new_index(slots)
        """Pairs of a key and where its entry is. The second repeats half the key, as a check."""
        self.numbers: Array[float] = Array("float32", numbers, huge_pages=numbers > _FEW)

    def find(self, key: Bits) -> int:
        slot = self._slot(key)
        return int(self.index[slot + 1] & 0xFFFFFFFF) if self._holds(slot, key) else ABSENT

    def prefetch(self, key: Bits) -> None:
        self.index.prefetch(self._home(key))

    def enter(self, key: Bits, entry: int) -> bool:
        slot = self._slot(key)
        if self.index[slot]:
            return False
        self.index[slot + 1] = key >> 32 << 32 | entry
        self.index[slot] = key
        return True

    def size_of(self, width: int) -> int:
        return 1 + self.players + 2 * width

    def regrets(self, entry: int) -> int:
        return entry + 1 + self.players

    def policy(self, entry: int, width: int, mix: Array[float], first: int) -> None:
        """The present one: each move in proportion to the regret of not having played it."""
        self._proportions(self.regrets(entry) if entry else ABSENT, width, mix, first)

    def average(self, entry: int, width: int, mix: Array[float], first: int) -> None:
        """What is played. Where the player has never gone, it is the present policy."""
        if not entry or not self._proportions(self.regrets(entry) + width, width, mix, first):
            self.policy(entry, width, mix, first)

    def _proportions(self, place: int, width: int, mix: Array[float], first: int) -> bool:
        total = 0.0
        for move in range(width):
            mix[first + move] = max(self.numbers[place + move], 0.0) if place else 0.0
            total += mix[first + move]
        for move in range(first, first + width):
            mix[move] = mix[move] / total if total > 0 else 1 / width
        return total > 0

    def _home(self, key: Bits) -> int:
        return 2 * int((key >> 32) * (len(self.index) >> 1) >> 32)

    def _slot(self, key: Bits) -> int:
        slot = self._home(key)
        for _ in range(_LONGEST_PROBE):
            if not self.index[slot] or self._holds(slot, key):
                break
            slot = slot + 2 if slot + 2 < len(self.index) else 0
        return slot

    def _holds(self, slot: int, key: Bits) -> bool:
        return self.index[slot] == key and self.index[slot + 1] >> 32 == key >> 32


class Clerk:
    """Moves a table's entries to and from the columns of a file. It knows no game."""

    entry_points = ("reindex", "pack", "unpack")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.keys: Array[Bits] = Array("bits", 0)
        self.shares: Array[int] = Array("uint16", 0)
        """For each entry, a value for each player and a probability for each move."""
        self.raw: Array[float] = Array("float32", 0)
        """The entries as they are, if it has room for them."""
        self.mix: Array[float] = Array("float64", WIDTH_MASK)
        self.stake = 1.0
        """The value that `SUREST` stands for. 0 stands for its negative."""

    def reindex(self) -> None:
        """`keys` is the table's old index."""
        for slot in range(0, len(self.keys), 2):
            if self.keys[slot]:
                self.table.enter(self.keys[slot], int(self.keys[slot + 1] & 0xFFFFFFFF))

    def pack(self, step: int) -> tuple[int, int, int]:
        """Shares are rounded to multiples of `step`. Gives the lengths of the three columns."""
        table, count, shares, raw = self.table, 0, 0, 0
        for slot in range(0, len(table.index), 2):
            key = table.index[slot]
            if key and (entry := table.find(key)) == table.index[slot + 1] & 0xFFFFFFFF:
                width, weight = int(key & WIDTH_MASK), table.numbers[entry] or 1.0
                for player in range(table.players):
                    value = table.numbers[entry + 1 + player] / weight / self.stake
                    self.shares[shares + player] = _rounded((value + 1) / 2, step)
                table.average(entry, width, self.mix, 0)
                for move in range(width):
                    self.shares[shares + table.players + move] = _rounded(self.mix[move], step)
                for number in range(table.size_of(width) if len(self.raw) else 0):
                    self.raw[raw], raw = table.numbers[entry + number], raw + 1
                self.keys[count], count, shares = key, count + 1, shares + table.players + width
        return count, shares, raw

    def unpack(self) -> int:
        """Into an empty table. Gives where its entries end."""
        table, entry, shares = self.table, ABSENT + 1, 0
        for row in range(len(self.keys)):
            width = int(self.keys[row] & WIDTH_MASK)
            table.enter(self.keys[row], entry)
            if len(self.raw):
                for number in range(entry, entry + table.size_of(width)):
                    table.numbers[number] = self.raw[number - 1]
            else:
                table.numbers[entry] = 1.0
                for player in range(table.players):
                    share = self.shares[shares + player] / SUREST
                    table.numbers[entry + 1 + player] = (2 * share - 1) * self.stake
                for move in range(width):
                    share = self.shares[shares + table.players + move] / SUREST
                    table.numbers[table.regrets(entry) + width + move] = share
            entry, shares = entry + table.size_of(width), shares + table.players + width
        return entry


def _rounded(share: float, step: int) -> int:
    return min(int(min(max(share, 0.0), 1.0) * SUREST / step + 0.5), SUREST // step) * step
