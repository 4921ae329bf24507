"""How far a view is from a wanted one, knowing nothing of the game. This can also be compiled.

A view is taken apart into *marks*: that a sequence holds an item, and that it has it in a certain
place. Random games show which kinds of mark are *lasting*, as those of a history are. A play that
has a lasting mark which the wanted view lacks can never lead there.
"""

from collections import deque
from enum import Enum
from typing import Any, Final

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.keys import chained, stable_key
from plywise.core.values import attribute_values

MOST_MARKS: Final = 4096

_SLOTS: Final = 4 * MOST_MARKS
_KINDS: Final = 1 << 14
_SIEVE: Final = 1 << 16
_PLACES_TOLD_APART: Final = 8
_EVIDENCE: Final = 8  # How often a kind of mark must have lasted, and never failed to.
_LARGEST_COUNT: Final = 255  # A larger number is more likely a set of bits.
_HELD, _PLACED, _FOLLOWS, _NEAR = Bits(1 << 32), Bits(2 << 32), Bits(3 << 32), Bits(4 << 32)
_HELD_WEIGHT, _LASTING_WEIGHT = 4, 8


class Marks:
    """Those of one view, in its order."""

    def __init__(self) -> None:
        self.count = 0
        self.keys: Array[Bits] = Array("bits", MOST_MARKS)
        self.items: Array[Bits] = Array("bits", MOST_MARKS)
        self.kinds: Array[int] = Array("int32", MOST_MARKS)
        self.weights: Array[int] = Array("int8", MOST_MARKS)
        self.is_matched: Array[int] = Array("int8", MOST_MARKS)


class Likeness:
    def __init__(self) -> None:
        self.wanted, self.seen = Marks(), Marks()
        self.spare = 0
        """How many marks the last view had that are not wanted."""
        self.is_dead_end = False
        """Whether one of them is lasting."""
        self.firsts: Array[int] = Array("int16", _SLOTS)
        """A hash table of the wanted marks, counted from 1. `nexts` links those of a slot."""
        self.nexts: Array[int] = Array("int16", MOST_MARKS)
        self.lasted: Array[int] = Array("int8", _KINDS)
        """-1 for a kind of which a mark has ever vanished."""
        self.is_initial: Array[int] = Array("int8", _SIEVE)
        self.is_move: Array[int] = Array("int8", _SIEVE)
        self.has_learnt = False

    def look(self, view: Any) -> None:
        self.seen.count = 0
        self._take_apart(view, Bits(0), Bits(0), 0)

    def want(self) -> None:
        """Aim at the view that was last looked at."""
        wanted, seen = self.wanted, self.seen
        for mark in range(wanted.count):
            self.firsts[_slot(wanted.keys[mark], _SLOTS)] = 0
        wanted.count = seen.count
        for mark in range(seen.count):
            wanted.keys[mark], wanted.items[mark] = seen.keys[mark], seen.items[mark]
            wanted.kinds[mark], wanted.weights[mark] = seen.kinds[mark], seen.weights[mark]
            slot = _slot(seen.keys[mark], _SLOTS)
            self.nexts[mark], self.firsts[slot] = self.firsts[slot], mark + 1

    def gap(self) -> int:
        """The weight of the wanted marks that the last view lacks."""
        wanted, seen, lacking = self.wanted, self.seen, 0
        for mark in range(wanted.count):
            wanted.is_matched[mark] = 0
            lacking += wanted.weights[mark]
        self.spare, self.is_dead_end = 0, False
        for mark in range(seen.count):
            twin = self.firsts[_slot(seen.keys[mark], _SLOTS)] - 1
            while twin >= 0 and (wanted.keys[twin] != seen.keys[mark] or wanted.is_matched[twin]):
                twin = self.nexts[twin] - 1
            seen.is_matched[mark] = twin >= 0
            if twin >= 0:
                wanted.is_matched[twin] = 1
                lacking -= wanted.weights[twin]
            else:
                self.spare += 1
                self.is_dead_end |= seen.weights[mark] == _LASTING_WEIGHT
        return lacking

    def names_a_move(self, marks: Marks, mark: int) -> bool:
        """A place in a hand changes with every card, so it says too little."""
        return marks.weights[mark] > 1 and self.is_move[_slot(marks.items[mark], _SIEVE)] == 1

    def is_lasting(self, marks: Marks, mark: int) -> bool:
        return marks.weights[mark] == _LASTING_WEIGHT

    # Learning from random games

    def note_move(self, key: Bits) -> None:
        self.is_move[_slot(key, _SIEVE)] = 1

    def note_start(self) -> None:
        """The marks of the first view, such as empty cells, are not expected to last."""
        for mark in range(self.seen.count):
            self.is_initial[_slot(self.seen.keys[mark], _SIEVE)] = 1

    def note_ply(self) -> None:
        """The wanted view is that of the ply before the last one looked at."""
        self.gap()
        for mark in range(self.wanted.count):
            kind = self.wanted.kinds[mark]
            if not self.is_initial[_slot(self.wanted.keys[mark], _SIEVE)]:
                has_lasted = self.wanted.is_matched[mark] and self.lasted[kind] >= 0
                self.lasted[kind] = min(self.lasted[kind] + 1, _EVIDENCE) if has_lasted else -1

    # Marks

    def _take_apart(self, value: Any, path: Bits, kind: Bits, depth: int) -> None:
        """`path` says where a value lies in the view. `kind` says so less exactly."""
        if value is None or isinstance(value, (Enum, float)):
            return
        if isinstance(value, int):
            self._take_number_apart(Bits(value), path, kind, depth)
        elif hasattr(value, "tolist"):
            self._take_apart(value.tolist(), path, kind, depth)
        elif isinstance(value, str):
            self._take_text_apart(value, path, kind)
        elif isinstance(value, (set, frozenset)):
            for member in value:
                self._mark(path, kind, _HELD, stable_key(member), _HELD_WEIGHT)
        elif isinstance(value, dict):
            for entry in value.items():
                self._mark(path, kind, _HELD, stable_key(entry), _HELD_WEIGHT)
        elif isinstance(value, (tuple, list, deque, bytes, bytearray)):
            place = 0
            for item in value:
                self._take_item(item, place, path, kind, depth)
                place += 1  # noqa: SIM113 (`enumerate` would give all the items one type)
        else:
            self._take_apart(attribute_values(value), path, kind, depth)

    def _take_item(self, item: Any, place: int, path: Bits, kind: Bits, depth: int) -> None:
        key, inner = stable_key(item), chained(path, Bits(place))
        like = chained(kind, Bits(min(place, _PLACES_TOLD_APART)))
        if not self._mark(inner, like, _PLACED, key, 1):
            self._mark(path, kind, _HELD, key, _HELD_WEIGHT if depth else 1)
        if not self.is_move[_slot(key, _SIEVE)] or not depth:
            self._take_apart(item, inner, like, depth + 1)

    def _take_number_apart(self, number: Bits, path: Bits, kind: Bits, depth: int) -> None:
        """Counts that are close share their leading digits."""
        if number.signed() > _LARGEST_COUNT:
            for bit in number.indices():
                self._mark(path, kind, _HELD, stable_key(bit), _HELD_WEIGHT)
        elif depth == 1:
            for shift in range(1, 5):
                self._mark(path, kind, _NEAR + shift, number >> shift, 1)

    def _take_text_apart(self, text: str, path: Bits, kind: Bits) -> None:
        latest = Bits(0)
        for place, character in enumerate(text):
            latest = (latest << 8 | ord(character) & 0xFF) & 0xFFFFFF
            self._mark(path, kind, _FOLLOWS, latest, 1)
            self._mark(chained(path, Bits(place)), kind, _PLACED, latest, 1)

    def _mark(self, path: Bits, kind: Bits, relation: Bits, item: Bits, weight: int) -> bool:
        """Gives whether it is lasting."""
        seen, key = self.seen, chained(chained(path, relation), item)
        number = _slot(chained(kind, relation), _KINDS)
        is_lasting = self.has_learnt and self.lasted[number] == _EVIDENCE
        is_lasting = is_lasting and not self.is_initial[_slot(key, _SIEVE)]
        if seen.count < MOST_MARKS:
            seen.keys[seen.count], seen.items[seen.count] = key, item
            seen.kinds[seen.count] = number
            seen.weights[seen.count] = _LASTING_WEIGHT if is_lasting else weight
            seen.count += 1
        return is_lasting


def _slot(key: Bits, slots: int) -> int:
    return int(key >> 24 & slots - 1)
