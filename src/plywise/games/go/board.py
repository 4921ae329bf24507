"""The stones, their chains and the chains' liberties, kept up to date from move to move."""

import random
from collections.abc import Iterator
from typing import ClassVar, Final

from plywise import Bits, Game, PlywiseError

BLACK: Final = 0
WHITE: Final = 1
EMPTY: Final = 2
EDGE: Final = 3

PASS: Final = 0
"""A cell of the edge, so it also stands for no point at all."""

COMPASS: Final = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))
"""The columns and rows from a point to its four neighbours, and then to its four corners."""

_SIDES: Final = 0b01010101  # In `surroundings`, the low bit of each neighbour's colour.


class Board(Game):
    """Points are cells of one list, with a rim of `EDGE` so that each has eight cells round it.

    A chain is known by one of its stones, its head. Every list keeps its length, and holds its
    largest number from the start, so that no game outgrows the compiled layout.
    """

    size = 9

    stride: ClassVar[int]
    points: ClassVar[list[int]]
    steps: ClassVar[tuple[int, ...]]
    """From a point to its neighbours."""
    ring: ClassVar[tuple[int, ...]]
    """From a point to the eight cells round it, in the order of `COMPASS`."""
    words: ClassVar[int]
    """How many `Bits` hold a set of points."""
    codes: ClassVar[list[Bits]]
    """A random number for each cell and colour, at `2 * cell + colour`."""

    colours: list[int]
    surroundings: list[int]
    """The colours in each point's ring, two bits each."""
    heads: list[int]
    next_stones: list[int]
    """Links the stones of each chain in a circle."""
    stone_counts: list[int]
    liberty_counts: list[int]
    """Many, where there is no stone: a test for atari can then come before one of colour."""
    liberty_sets: list[Bits]
    """For an empty point, just that point: what it gives to a stone beside it."""
    vacancies: list[int]
    """All the points, with the `vacant` empty ones first."""
    vacancy_indices: list[int]
    vacant: int
    key: Bits = Bits(0)
    """The hash of the stones alone."""

    @classmethod
    def prepare(cls) -> None:
        size = cls.size
        if type(size) is not int or not 2 <= size <= 19:
            raise PlywiseError(f"size must be from 2 to 19, not {size!r}.")
        cls.stride = size + 1
        cells = range((size + 2) * cls.stride + 1)
        cls.points = [cls.point(column, row) for row in range(size) for column in range(size)]
        cls.ring = tuple(across + up * cls.stride for across, up in COMPASS)
        cls.steps = cls.ring[:4]
        cls.words = cls.points[-1] // 64 + 1
        dice = random.Random(0)
        cls.codes = [Bits(dice.getrandbits(64)) for _ in range(2 * len(cells))]

        cls.colours = [EDGE] * len(cells)
        cls.surroundings = [0xFFFF] * len(cells)
        cls.vacancy_indices = [0] * len(cells)
        for index, point in enumerate(cls.points):
            cls.colours[point] = EMPTY
            cls.vacancy_indices[point] = index
            for place, step in enumerate(cls.ring):
                cls.surroundings[point - step] ^= (EDGE ^ EMPTY) << 2 * place
        cls.heads = list(cells)
        cls.next_stones = list(cells)
        cls.stone_counts = [len(cells)] * len(cells)
        cls.liberty_counts = [len(cells)] * len(cells)
        cls.liberty_sets = [Bits(0)] * (len(cells) * cls.words)
        for point in cls.points:
            cls.liberty_sets[point * cls.words + point // 64] = Bits(1) << point % 64
        cls.vacancies = list(cls.points)
        cls.vacant = len(cls.points)

    @classmethod
    def point(cls, column: int, row: int) -> int:
        """The move at a column and row, counted from 0 at the bottom left."""
        if not (0 <= column < cls.size and 0 <= row < cls.size):
            raise PlywiseError(
                f"Column {column}, row {row} is off the board: each is from 0 to {cls.size - 1}."
            )
        return (row + 1) * cls.stride + column + 1

    @classmethod
    def coordinates(cls, move: int) -> tuple[int, int]:
        """The column and row of a move that is not a pass."""
        return move % cls.stride - 1, move // cls.stride - 1

    def stones(self, player: int) -> list[int]:
        """The points that hold a player's stones."""
        return [point for point in self.points if self.colours[point] == player]

    def chain(self, stone: int) -> Iterator[int]:
        """A stone, and all that are joined to it."""
        member = stone
        for _ in range(self.stone_counts[self.heads[stone]]):
            yield member
            member = self.next_stones[member]

    def liberties(self, stone: int) -> int:
        """How many liberties a stone's chain has."""
        return self.liberty_counts[self.heads[stone]]

    def liberty(self, stone: int, besides: int = PASS) -> int:
        """The first liberty of a stone's chain, besides one that is known already."""
        start = self.heads[stone] * self.words
        for word in range(self.words):
            for bit in self.liberty_sets[start + word].indices():
                if 64 * word + bit != besides:
                    return 64 * word + bit
        return PASS

    def sides(self, point: int, colour: int) -> int:
        """How many of a point's four neighbours have a colour."""
        unlike = self.surroundings[point] ^ colour * _SIDES
        return (~(unlike | unlike >> 1) & _SIDES).bit_count()

    def is_suicide(self, point: int, colour: int) -> bool:
        if self.sides(point, EMPTY):
            return False
        for step in self.steps:
            other = self.colours[point + step]
            # Either a friend has a liberty to spare, or an enemy is about to lose its last.
            if other != EDGE and (other == colour) == (self.liberties(point + step) > 1):
                return False
        return True

    def shared_liberties(self, point: int, colour: int, word: int) -> Bits:
        """One word of the liberties that a stone would have with its friends, before captures."""
        found = Bits(0)
        for step in self.steps:
            offered = self.liberty_sets[self.heads[point + step] * self.words + word]
            found |= offered * (self.colours[point + step] != 1 - colour)
        return found & ~(Bits(point >> 6 == word) << (point & 63))

    def key_after(self, point: int, colour: int) -> Bits:
        """What `key` would be, with a stone placed and its captives gone."""
        key = self.key ^ self.codes[2 * point + colour]
        for step in self.steps:
            stone = point + step
            is_taken = self.liberties(stone) == 1 and self.colours[stone] != colour
            if is_taken and self.is_first_contact(point, step):
                for captive in self.chain(stone):
                    key ^= self.codes[2 * captive + 1 - colour]
        return key

    def is_first_contact(self, point: int, step: int) -> bool:
        """Whether no earlier step from a point leads to the same chain as this one."""
        for earlier in self.steps:
            if self.heads[point + earlier] == self.heads[point + step]:
                return earlier == step
        return True

    def place(self, point: int, colour: int) -> None:
        """Put a stone on an empty point and take its captives."""
        self._paint(point, colour)
        self.vacant -= 1
        self._move_vacancy(point, self.vacant)
        count = 0
        for word in range(self.words):
            found = self.shared_liberties(point, colour, word)
            self.liberty_sets[point * self.words + word] = found
            count += found.bit_count()

        head, self.stone_counts[point] = point, 1
        for step in self.steps:
            if self.colours[point + step] == colour and self.heads[point + step] != head:
                head = self._join(self.heads[point + step], head)
        self.liberty_counts[head] = count
        for word in range(self.words):
            found = self.liberty_sets[point * self.words + word]
            self.liberty_sets[head * self.words + word] = found

        for step in self.steps:
            if self.colours[point + step] == 1 - colour:
                enemy = self.heads[point + step]
                self._take_liberty(enemy, point)
                if self.liberty_counts[enemy] == 0:
                    self._capture(enemy)

    def _paint(self, point: int, colour: int) -> None:
        """Turn an empty point to a colour, or back."""
        change = EMPTY ^ colour
        self.colours[point] ^= change
        self.key ^= self.codes[2 * point + colour]
        for step in self.ring:
            self.surroundings[point - step] ^= change
            change <<= 2

    def _move_vacancy(self, point: int, index: int) -> None:
        other, old_index = self.vacancies[index], self.vacancy_indices[point]
        self.vacancies[old_index], self.vacancy_indices[other] = other, old_index
        self.vacancies[index], self.vacancy_indices[point] = point, index

    def _add_liberty(self, head: int, point: int) -> None:
        word, bit = head * self.words + (point >> 6), Bits(1) << (point & 63)
        self.liberty_counts[head] += self.liberty_sets[word] & bit == 0
        self.liberty_sets[word] |= bit

    def _take_liberty(self, head: int, point: int) -> None:
        word, bit = head * self.words + (point >> 6), Bits(1) << (point & 63)
        self.liberty_counts[head] -= self.liberty_sets[word] & bit != 0
        self.liberty_sets[word] &= ~bit

    def _join(self, head: int, other: int) -> int:
        """Make two chains one, under the head of the larger, and return that head."""
        if self.stone_counts[head] < self.stone_counts[other]:
            head, other = other, head
        for stone in self.chain(other):
            self.heads[stone] = head
        links = self.next_stones
        links[head], links[other] = links[other], links[head]
        self.stone_counts[head] += self.stone_counts[other]
        return head

    def _capture(self, head: int) -> None:
        colour, stone = self.colours[head], head
        for _ in range(self.stone_counts[head]):
            self._paint(stone, colour)
            self._move_vacancy(stone, self.vacant)
            self.vacant += 1
            for step in self.steps:
                if self.colours[stone + step] == 1 - colour:
                    self._add_liberty(self.heads[stone + step], stone)
            self.liberty_counts[stone] = len(self.colours)
            for word in range(self.words):
                itself = Bits(stone >> 6 == word) << (stone & 63)
                self.liberty_sets[stone * self.words + word] = itself
            following = self.next_stones[stone]
            self.heads[stone] = self.next_stones[stone] = stone
            stone = following
