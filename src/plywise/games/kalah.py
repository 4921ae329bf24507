"""Kalah, in the form where a capture needs seeds in the pit opposite."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from plywise import Game, PlywiseError, distribution, distribution_index, distributions
from plywise.evaluators.weights_file import read_weights
from plywise.games import pictures

MOST_PITS, MOST_SEEDS = 20, 50
EXTRA_TURN = 1_000_000  # a priority above any capture's
FAR = 6  # pits this far from their store, or further, are weighed alike


class Kalah(Game):
    """Sow a pit's seeds one by one round the board, into your own store but not the other.

    A last seed in your store earns another turn. One in an empty pit of yours captures the pit
    opposite. When either row is empty, each player keeps their row, and the most seeds win.
    """

    pits = 6
    seeds = 4
    zero_sum = True
    player_names = ("South", "North")

    # Set by hand. Stored seeds are safe; one in a row is a little more likely to stay that side's.
    weights = {
        "store": 1,
        "row": [0.25] * FAR,
        "to_move": 0,
        "mobility": 0,
        "overflow": 0,
        "extra_turns": 0,
        "extra_turns_waiting": 0,
        "capture": 0,
        "capture_waiting": 0,
    }

    board: list[int]
    """South's pits and store, then North's. A move is the index of a pit."""

    @classmethod
    def prepare(cls) -> None:
        if not 1 <= cls.pits <= MOST_PITS:
            raise PlywiseError(f"pits must be from 1 to {MOST_PITS}, not {cls.pits}.")
        if not 1 <= cls.seeds <= MOST_SEEDS:
            raise PlywiseError(f"seeds must be from 1 to {MOST_SEEDS}, not {cls.seeds}.")
        cls.board = ([cls.seeds] * cls.pits + [0]) * 2

    def store(self, player: int) -> int:
        return player * (self.pits + 1) + self.pits

    def row(self, player: int) -> range:
        return range(self.store(player) - self.pits, self.store(player))

    def seeds_in_row(self, player: int) -> int:
        return sum(self.board[pit] for pit in self.row(player))

    def moves(self) -> Iterator[int]:
        for pit in self.row(self.player):
            if self.board[pit]:
                yield pit

    def play(self, move: int) -> None:
        board, store, skipped = self.board, self.store(self.player), self.store(1 - self.player)
        pit, in_hand, board[move] = move, board[move], 0
        while in_hand:
            pit = pit + 1 if pit + 1 < len(board) else 0
            if pit != skipped:
                board[pit] += 1
                in_hand -= 1
        if pit == store:
            return
        opposite = 2 * self.pits - pit
        if store - self.pits <= pit < store and board[pit] == 1 and board[opposite]:
            board[store] += board[opposite] + 1
            board[pit] = board[opposite] = 0
        self.player = 1 - self.player

    def outcome(self) -> int | None:
        south, north = self.seeds_in_row(0), self.seeds_in_row(1)
        if south and north:
            return None
        return self.lead() + south - north

    def lead(self) -> int:
        """South's store less North's."""
        return self.board[self.store(0)] - self.board[self.store(1)]

    def expected_utility(self, estimate: float) -> float:
        """The estimate is a margin already. Saying so lets MCTS use it in place of playouts."""
        return estimate

    def features(self) -> Iterator[Any]:
        """South's lead in each respect. The mover's chances count apart from the other side's."""
        sign = 1 if self.player == 0 else -1
        moves, overflow, extra_turns, capture = self.prospects(self.player)
        their_moves, their_overflow, their_turns, their_capture = self.prospects(1 - self.player)
        south, north = self.store(0), self.store(1)
        yield self.lead()
        yield (
            (min(distance, FAR) - 1, self.board[south - distance] - self.board[north - distance])
            for distance in range(1, self.pits + 1)
        )
        yield sign
        yield sign * (moves - their_moves)
        yield sign * (overflow - their_overflow)
        yield sign * extra_turns
        yield -sign * their_turns
        yield sign * capture
        yield -sign * their_capture

    def prospects(self, player: int) -> tuple[int, int, int, int]:
        """A side's moves, seeds that would pass its store, extra turns, and largest capture."""
        board, store = self.board, self.store(player)
        moves = overflow = extra_turns = capture = 0
        for pit in self.row(player):
            last = pit + board[pit]
            moves += last > pit
            overflow += max(0, last - store)
            extra_turns += last == store
            lapped = last - (len(board) - 1)  # A lap also adds a seed to the pit opposite.
            if pit < last < store and not board[last]:
                capture = max(capture, board[2 * self.pits - last])
            elif lapped == pit or (store - self.pits <= lapped < pit and not board[lapped]):
                capture = max(capture, board[2 * self.pits - lapped] + 1)
        return moves, overflow, extra_turns, capture

    def move_priority(self, move: int) -> int:
        """Extra turns first, then captures by size; otherwise the pit nearest the store."""
        board, store = self.board, self.store(self.player)
        last, nearness = move + board[move], self.pits - (store - move)
        if last == store:
            return EXTRA_TURN + nearness
        if last < store and not board[last]:
            return self.pits * board[2 * self.pits - last] + nearness
        return nearness

    def value_bounds(self) -> tuple[int, int]:
        """Only the seeds still in the rows can change the margin."""
        in_play = self.seeds_in_row(0) + self.seeds_in_row(1)
        return self.lead() - in_play, self.lead() + in_play

    def cash_in(self) -> int:
        lead = self.lead()
        self.board[self.store(0)] = self.board[self.store(1)] = 0
        return lead

    def endgame_slice(self) -> int:
        """The seeds in play. The stores make no difference to how those are shared."""
        return self.seeds_in_row(0) + self.seeds_in_row(1)

    def endgame_index(self) -> int:
        """The mover's row comes first."""
        sides = self.player, 1 - self.player
        return distribution_index([self.board[pit] for side in sides for pit in self.row(side)])

    def set_endgame(self, seeds: int, index: int) -> None:
        for place, count in enumerate(distribution(index, 2 * self.pits, seeds)):
            self.board[place + (place >= self.pits)] = count

    @classmethod
    def endgame_size(cls, seeds: int) -> int:
        return distributions(2 * cls.pits, seeds)

    @classmethod
    def endgame_slices(cls, pieces: int) -> range:
        return range(2, min(pieces, sum(cls.board)) + 1)

    @classmethod
    def format_slice(cls, seeds: int) -> str:
        return f"{seeds} seeds"

    def format_position(self) -> str:
        """Each side's pits and store, then who moves: `4,4,4,0/4,4,4,0 south`."""
        sides = self.board[: self.pits + 1], self.board[self.pits + 1 :]
        counts = "/".join(",".join(map(str, side)) for side in sides)
        return f"{counts} {self.player_names[self.player].lower()}"

    @classmethod
    def parse_position(cls, text: str) -> Self:
        words = re.findall(r"[^\s,/\[\]()]+", text.lower())
        turns = {"south": 0, "s": 0, "north": 1, "n": 1}
        player = turns[words.pop()] if words and words[-1] in turns else 0
        if len(words) != len(cls.board) or not all(re.fullmatch(r"\d{1,9}", w) for w in words):
            raise PlywiseError(
                f"{text!r} is not a Kalah position. Give the seeds in each side's {cls.pits} pits "
                f"and store, then who moves, as in {cls().format_position()!r}."
            )
        board = [int(word) for word in words]
        if sum(board) > sum(cls.board):
            raise PlywiseError(
                f"{text!r} has {sum(board)} seeds, but with seeds={cls.seeds} "
                f"the game has only {sum(cls.board)}."
            )
        return cls(board=board, player=player)

    def format_ending(self) -> str:
        south, north = (self.board[self.store(side)] + self.seeds_in_row(side) for side in (0, 1))
        return f"A row is empty. South has {south} seeds in all, and North {north}."

    sketch_board = pictures.hook("kalah")

    def __str__(self) -> str:
        def cells(texts: Iterator[str]) -> str:
            return "".join(text.center(5) for text in texts)

        south, north = self.row(0), self.row(1)[::-1]
        south_store, north_store = (f"[{self.board[self.store(side)]:>2}]" for side in (0, 1))
        picture = [
            " " * 10 + cells(f"{pit:>2}" for pit in north),
            f"North {north_store}" + cells(f"({self.board[pit]:>2})" for pit in north),
            " " * 10 + cells(f"({self.board[pit]:>2})" for pit in south) + f" {south_store} South",
            " " * 10 + cells(f"{pit:>2}" for pit in south),
        ]
        return "\n".join(line.rstrip() for line in picture)


# The weights that `plywise tune` learned. A copy of this file, kept elsewhere, uses its own.
if (_learned := Path(__file__).with_name("weights") / "kalah.json").exists():
    Kalah.weights = read_weights(_learned, Kalah)
