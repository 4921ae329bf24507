"""The positions that the solver has met, their values, and the moves of those still unsolved."""

from typing import Final

from plywise.compiler import Array, noinline

SOLVED: Final = -1
ON_PATH: Final = -2
MOST_ITEMS: Final = 1 << 30  # What 32-bit numbers can count, with room to spare.

EDGE_BYTES: Final = 12
MEMBER_BYTES: Final = 44  # with what the subclasses keep for each

_FIRST_SLOTS: Final = 1 << 10
_LOOK_AHEAD: Final = 16


def room_for(budget: int, item_bytes: int) -> int:
    """How many items an array needs so that the budget runs out first. Unused pages are free."""
    return min(budget // item_bytes, MOST_ITEMS) + (1 << 17)


class Graph:
    """Positions are numbered as they are found. A solved one keeps only its value and best move.

    A position whose moves have all been followed, but which may lead back to one on the path, is a
    *member* of an open component. Members have places on a stack, each after those it led to.
    """

    zero_sum: Final[bool]
    players: Final[int]
    width: Final[int]
    """How many numbers a value has: player 0's tells all in a zero-sum game."""

    def __init__(self, players: int, zero_sum: bool, budget: int, halt: Array[int]) -> None:
        self.players, self.zero_sum = players, zero_sum
        self.width = 1 if zero_sum else players
        self.halt = halt

        self.position_bytes = 14 + 8 * self.width
        positions = room_for(budget, self.position_bytes)
        self.count = 0
        self.keys: Array[int] = Array("int64", positions, huge_pages=True)
        self.values: Array[float] = Array("float64", positions * self.width)
        self.choices: Array[int] = Array("uint16", positions)
        """A member's best move, by its place among the moves. For a solved one, see `retire`."""
        self.places: Array[int] = Array("int32", positions)
        """A member's place, or else `SOLVED` or `ON_PATH`."""
        self.slots: Array[int] = Array("int32", 4 * positions, huge_pages=True)
        """Open addressing from a key to one more than its position. The bits above `mask` hold
        some of the key, which spares most wrong slots a look at `keys`."""
        self.mask = _FIRST_SLOTS - 1

        members = room_for(budget, MEMBER_BYTES)
        self.top = 0
        self.members: Array[int] = Array("int32", members)
        self.movers: Array[int] = Array("int32", members)
        self.firsts: Array[int] = Array("int32", members)
        self.ends: Array[int] = Array("int32", members)

        self.targets: Array[int] = Array("int32", room_for(budget, EDGE_BYTES))
        self.odds: Array[float] = Array("float64", len(self.targets))

    def clear(self) -> None:
        """Not for compiled code."""
        self.slots.block.bytes[: 4 * (self.mask + 1)] = bytes(4 * (self.mask + 1))
        self.count, self.top, self.mask = 0, 0, _FIRST_SLOTS - 1

    def find(self, key: int) -> int:
        """The position with this key, or -1."""
        return (self.slots[self._slot(key)] & self.mask) - 1

    def add(self, key: int) -> int:
        position = self.count
        self.count += 1
        self.keys[position] = key
        self._index(position)
        return position

    def is_crowded(self) -> bool:
        return 8 * self.count > 5 * self.mask

    @noinline
    def grow(self) -> None:
        for slot in range(self.mask + 1):
            self.slots[slot] = 0
        self.mask = 2 * self.mask + 1
        for position in range(self.count):
            if self.halt[0]:
                break  # A stopped solver forgets everything anyway.
            self.slots.prefetch(self.keys[position + _LOOK_AHEAD] & self.mask)
            self._index(position)

    def push(self, position: int, mover: int, first: int, end: int) -> None:
        place = self.top
        self.top += 1
        self.members[place], self.movers[place] = position, mover
        self.firsts[place], self.ends[place] = first, end
        self.places[position], self.choices[position] = place, 0

    def worth(self, position: int, player: int) -> float:
        if self.zero_sum:
            return -self.values[position] if player else self.values[position]
        return self.values[position * self.width + player]

    def edges(self, place: int) -> range:
        return range(self.firsts[place], self.ends[place])

    def chosen(self, place: int) -> int:
        return self.firsts[place] + self.choices[self.members[place]]

    def choose(self, place: int, edge: int) -> None:
        self.choices[self.members[place]] = edge - self.firsts[place]

    def retire(self, place: int) -> None:
        """Mark a member solved, and know its move by the rank of its target among all of them.

        An equal position may list its moves in another order, if they come from a dict or a set.
        """
        position, rank = self.members[place], 0
        if self.movers[place] >= 0:
            target = self.targets[self.chosen(place)]
            for edge in self.edges(place):
                rank += self.targets[edge] < target
        self.places[position], self.choices[position] = SOLVED, rank

    def played(self, place: int) -> range:
        """The edges that play may take: any outcome of chance, or a player's chosen move."""
        if self.movers[place] < 0:
            first, end = self.firsts[place], self.ends[place]
        else:
            first = self.chosen(place)
            end = first + 1
        return range(first, end)

    def _index(self, position: int) -> None:
        key = self.keys[position]
        self.slots[self._slot(key)] = self._tag(key) | position + 1

    def _tag(self, key: int) -> int:
        return key >> 32 & ~self.mask

    def _slot(self, key: int) -> int:
        slot = key & self.mask
        while entry := self.slots[slot]:
            if entry & ~self.mask == self._tag(key) and self.keys[(entry & self.mask) - 1] == key:
                break
            slot = slot + 1 & self.mask
        return slot
