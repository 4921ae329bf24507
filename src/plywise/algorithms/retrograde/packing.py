"""A solved graph's verdicts as a table of a database. `runtime.endgames.tables` has the layout."""

from typing import Any

from plywise.algorithms.retrograde.graph import HOLE, Graph
from plywise.compiler import Array, compile_methods, float_bits
from plywise.core.bits import Bits
from plywise.runtime.endgames.file import Summary, framed
from plywise.runtime.endgames.tables import BLOCK, COUNT_BITS, MISSING, slot_of, width_for

_SPARE_SLOTS = 4  # One for every so many keys.


class Packer:
    def __init__(self, graph: Graph) -> None:
        self.verdicts = graph.verdicts
        self.tally: Array[int] = Array("int64", graph.verdict_count)
        self.codes: Array[int] = Array("int32", graph.verdict_count)
        """Each verdict's place among those of the table."""
        self.words: Array[Bits] = Array("bits", 0)
        self.bit = 0
        self.places: Array[int] = Array("int32", graph.verdict_count)
        """By code: one more than its place among those of the block, or 0."""
        self.used: Array[int] = Array("int32", BLOCK)
        self.keys: Array[Bits] = Array("bits", 0)
        self.scattered: Array[int] = Array("int32", 0)

    def scatter(self, count: int) -> None:
        """Put `keys` in a hash table in `words`, and their verdicts in the same order."""
        for number in range(count):
            slot = slot_of(self.keys[number], self.words, 0, len(self.words))
            self.words[slot], self.scattered[slot] = self.keys[number], self.verdicts[number]

    def count(self, first: int, size: int) -> None:
        for node in range(first, first + size):
            self.tally[self.verdicts[node]] += 1

    def pack(self, first: int, size: int, heads: int, width: int) -> int:
        """Write the heads from that word on, and then the blocks. Gives the words in all."""
        blocks = -(-size // BLOCK)
        self.bit = origin = 64 * (heads + blocks)
        for block in range(blocks):
            start = first + block * BLOCK
            end, used = min(start + BLOCK, first + size), 0
            for node in range(start, end):
                if not self.places[code := self.codes[self.verdicts[node]]]:
                    self.used[used] = code
                    self.places[code] = used = used + 1
            narrow = width_for(used)
            listed = used if used * width + BLOCK * narrow < BLOCK * width else 0
            self.words[heads + block] = Bits(self.bit - origin << COUNT_BITS | listed)
            for place in range(listed):
                self._write(self.used[place], width)
            for node in range(start, end):
                code = self.codes[self.verdicts[node]]
                self._write(self.places[code] - 1 if listed else code, narrow if listed else width)
            for place in range(used):
                self.places[self.used[place]] = 0
        return (self.bit >> 6) + 2

    def _write(self, number: int, width: int) -> None:
        word, shift = self.bit >> 6, self.bit & 63
        self.words[word] |= Bits(number) << shift
        self.words[word + 1] |= Bits(number) >> 64 - shift
        self.bit += width


class Recorder:
    """Makes the records of a solved graph."""

    def __init__(self, graph: Graph, has_distances: bool) -> None:
        self._graph, self._has_distances = graph, has_distances
        self._packer = Packer(graph)
        self._program = compile_methods(self._packer, "scatter", "count", "pack")

    def keyed(self, name: str, keys: Array[Bits], count: int) -> bytes:
        packer, size = self._packer, count + count // _SPARE_SLOTS + 1
        table = packer.words = Array("bits", size, huge_pages=size > 1 << 20)
        packer.keys, packer.scattered = keys, Array("int32", size, huge_pages=size > 1 << 20)
        self._program.call(packer, "scatter", count)
        packer.verdicts = packer.scattered
        return self.record(None, name, 0, size, table.block.bytes)

    def record(self, slice: Any, name: str, first: int, size: int, keys: Any = b"") -> bytes:
        packer = self._packer
        packer.tally.clear()
        self._program.call(packer, "count", first, size)
        tally = {verdict: count for verdict, count in enumerate(packer.tally.items) if count}
        meanings = [(0.0, MISSING) if v == HOLE else self._graph.meaning(v) for v in tally]
        heads, width = 2 + 2 * len(tally), width_for(len(tally))
        words = packer.words = Array("bits", heads + (size // BLOCK + 1) * (4 * width + 1) + 2)
        words[0], words[1] = Bits(size), Bits(len(tally))
        for code, (verdict, (utility, plies)) in enumerate(zip(tally, meanings)):
            packer.codes[verdict] = code
            words[2 + 2 * code], words[3 + 2 * code] = float_bits(utility), Bits(plies)
        length = self._program.call(packer, "pack", first, size, heads, width)

        counts, longest = {1: 0, 0: 0, -1: 0}, dict[int, int]()
        for count, (utility, plies) in zip(tally.values(), meanings):
            if plies != MISSING:
                counts[sign := (utility > 0) - (utility < 0)] += count
                if self._has_distances:
                    longest[sign] = max(plies, longest.get(sign, 0))
        wins, draws, losses = counts.values()
        summary = Summary(
            slice, name, wins, draws, losses, longest.get(1), longest.get(-1), len(keys) // 8
        )
        return framed(summary, keys, words.items[:length].cast("B"))
