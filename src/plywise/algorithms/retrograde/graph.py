"""Positions as numbers and moves as edges, and the spreading of results back along them.

It knows no game, so it is always compiled, and only once.
"""

from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import Any, Final

from plywise.algorithms.retrograde.numbering import Numbering
from plywise.compiler import Array, compile_methods, float_bits, inline
from plywise.core.bits import Bits
from plywise.core.keys import chained, scrambled
from plywise.core.limits import MAX_MOVES

BYTES_A_POSITION: Final = 16
BYTES_A_MOVE: Final = 4
MOST_POSITIONS: Final = (1 << 31) - 1
MOST_MOVES: Final = (1 << 32) - 1

# Verdicts. Each utility and distance that comes up takes the next two: a win, and then a loss.
HOLE: Final = 0
DRAWN: Final = 1

NO_EXIT: Final = -1
BATCH: Final = 1 << 15  # positions
BATCH_MOVES: Final = 1 << 18

_SPOOLED_BYTES: Final = 8 << 20


class Batch:
    """Some positions with consecutive numbers, and their moves.

    A move that leaves the graph is an exit. Only the best matters, so a position keeps that one.
    """

    def __init__(self) -> None:
        self.first = self.count = self.moves = 0
        self.degrees: Array[int] = Array("int32", BATCH)
        self.edges: Array[int] = Array("uint32", BATCH_MOVES + MAX_MOVES)
        """Twice the number of the position reached, and one more if the turn passes."""
        self.exit_utilities: Array[float] = Array("float64", BATCH)
        self.exit_plies: Array[int] = Array("int64", BATCH)

    def begin(self, first: int) -> None:
        self.first, self.count, self.moves = first, 0, 0

    def has_room(self) -> bool:
        return self.count < BATCH and self.moves < BATCH_MOVES

    def add_position(self) -> None:
        """One that gets neither an edge nor an exit is a hole."""
        self.degrees[self.count], self.exit_plies[self.count] = 0, NO_EXIT
        self.count += 1

    def add_edge(self, child: int, passes: bool) -> None:
        self.edges[self.moves] = 2 * child + passes
        self.moves += 1
        self.degrees[self.count - 1] += 1

    def add_exit(self, utility: float, plies: int) -> None:
        """The utility is the mover's, who wants quick wins and slow losses."""
        last = self.count - 1
        best, best_plies = self.exit_utilities[last], self.exit_plies[last]
        is_better = plies < best_plies if utility > 0 else plies > best_plies
        if best_plies == NO_EXIT or utility > best or (utility == best and is_better):
            self.exit_utilities[last], self.exit_plies[last] = utility, plies


class Spreader:
    """The compiled part of a `Graph`."""

    def __init__(self, most: int) -> None:
        def numbers(kind: str, length: int = most + 2) -> Array[Any]:
            return Array(kind, length, huge_pages=most > 1 << 20)

        self.batch = Batch()
        self.size = 0
        self.verdicts: Array[int] = numbers("int32")
        """Until a position has one: less than 0, by the moves that are not yet known to lose."""
        self.first_parents: Array[int] = numbers("uint32")
        self.parents: Array[int] = numbers("uint32", 0)
        self.queue: Array[int] = numbers("uint32")
        self.head = self.tail = 0

        # Each kind of exit has a linked list of its positions. A link is one more than a number.
        self.exits = Numbering(most + 1)
        self.exit_utilities: Array[float] = Array("float64", most + 1)
        self.exit_plies: Array[int] = Array("int64", most + 1)
        self.last_with_exit: Array[int] = Array("uint32", most + 1)
        self.links: Array[int] = numbers("uint32")
        self.exit_order: Array[int] = Array("uint32", most + 1)
        self.exits_done = 0

        self.steps = 1
        self.utilities: Array[float] = Array("float64", 2 * most + 2)
        """By step, which is half a verdict: the winner's."""
        self.plies: Array[int] = Array("int64", 2 * most + 2)

    def absorb(self) -> None:
        batch = self.batch
        self.exits.refill()
        for place in range(batch.count):
            node, plies = batch.first + place, batch.exit_plies[place]
            self.verdicts[node] = -batch.degrees[place] - (plies != NO_EXIT)
            if plies != NO_EXIT and (utility := batch.exit_utilities[place]):
                kind = self.exits.number(chained(scrambled(float_bits(utility)), Bits(plies)))
                self.exit_utilities[kind], self.exit_plies[kind] = utility, plies
                self.links[node], self.last_with_exit[kind] = self.last_with_exit[kind], node + 1
        for move in range(batch.moves):
            self.first_parents[batch.edges[move] >> 1] += 1
        self.size = max(self.size, batch.first + batch.count)

    def make_room(self) -> int:
        """Point to where each list of parents will end. Gives a hole that has parents, or -1."""
        total = 0
        for node in range(self.size + 1):
            if self.first_parents[node] and self.verdicts[node] == HOLE:
                return node
            total += self.first_parents[node]
            self.first_parents[node] = total
        return -1

    def turn_round(self) -> None:
        batch, move = self.batch, 0
        for place in range(batch.count):
            for _ in range(batch.degrees[place]):
                edge, move = batch.edges[move], move + 1
                self.first_parents[edge >> 1] -= 1
                self.parents[self.first_parents[edge >> 1]] = 2 * (batch.first + place) + edge % 2

    def spread(self, budget: int) -> bool:
        """Settle about so many positions. False once all that are left are draws.

        Greater results spread first, and each by increasing distance. So the first move that is
        found to win is the best, and so is the last that is found to lose.
        """
        end = self.head + budget
        while self.head < end:
            if self.head < self.tail:
                utility, plies = self.utilities[self.steps - 1], self.plies[self.steps - 1] + 1
            elif self.exits_done < self.exits.count:
                kind = self.exit_order[self.exits_done]
                utility, plies = abs(self.exit_utilities[kind]), self.exit_plies[kind]
            else:
                for node in range(self.size):
                    self.verdicts[node] = DRAWN if self.verdicts[node] < 0 else self.verdicts[node]
                return False
            self._step(utility, plies)
        return True

    def _step(self, utility: float, plies: int) -> None:
        win, settled = 2 * self.steps, self.tail
        self.utilities[self.steps], self.plies[self.steps] = utility, plies
        self.steps += 1
        while self.exits_done < self.exits.count:
            kind = self.exit_order[self.exits_done]
            if abs(self.exit_utilities[kind]) != utility or self.exit_plies[kind] != plies:
                break
            link = self.last_with_exit[kind]
            while link:
                self._offer(link - 1, win + (self.exit_utilities[kind] < 0))
                link = self.links[link - 1]
            self.exits_done += 1
        for place in range(self.head, settled):
            child = self.queue[place]
            is_lost = self.verdicts[child] & 1
            for move in range(self.first_parents[child], self.first_parents[child + 1]):
                self._offer(self.parents[move] >> 1, win + (is_lost ^ self.parents[move] & 1))
        self.head = settled

    @inline
    def _offer(self, node: int, verdict: int) -> None:
        """One of a position's moves has turned out to have this verdict."""
        open_moves = -self.verdicts[node]
        if open_moves > 1 and verdict & 1:
            self.verdicts[node] += 1
        elif open_moves > 0:
            self.verdicts[node], self.queue[self.tail] = verdict, node
            self.tail += 1


class Graph:
    """Takes batches in any order, and then solves. Meanwhile their moves wait in a file."""

    def __init__(self, most: int, folder: str | None = None) -> None:
        self.moves = 0
        self._spreader = Spreader(most)
        self._program = compile_methods(
            self._spreader, "absorb", "make_room", "turn_round", "spread"
        )
        self._spool = SpooledTemporaryFile(_SPOOLED_BYTES, dir=folder)  # noqa: SIM115
        self._batches: list[tuple[int, int, int]] = []

    @property
    def verdicts(self) -> Array[int]:
        return self._spreader.verdicts

    @property
    def verdict_count(self) -> int:
        return 2 * self._spreader.steps

    def add(self, batch: Batch) -> None:
        self._spreader.batch = batch
        self._spreader.exits.reserve(batch.count)
        self._call("absorb")
        self._spool.write(batch.degrees.items[: batch.count])
        self._spool.write(batch.edges.items[: batch.moves])
        self._batches.append((batch.first, batch.count, batch.moves))
        self.moves += batch.moves

    def solve(self, heed: Callable[[], None]) -> int | None:
        """Gives a hole that a move leads to, if that stops it. `heed` is called now and then."""
        spreader = self._spreader
        if (hole := self._call("make_room")) >= 0:
            return int(hole)
        spreader.parents = Array("uint32", self.moves, huge_pages=self.moves > 1 << 20)
        batch = spreader.batch = Batch()
        self._spool.seek(0)
        for batch.first, batch.count, moves in self._batches:
            self._spool.readinto(batch.degrees.items[: batch.count])
            self._spool.readinto(batch.edges.items[:moves])
            self._call("turn_round")
            heed()
        self.close()
        utilities, plies = spreader.exit_utilities.items, spreader.exit_plies.items
        kinds = sorted(range(spreader.exits.count), key=lambda k: (-abs(utilities[k]), plies[k]))
        for place, kind in enumerate(kinds):
            spreader.exit_order[place] = kind
        while self._call("spread", 4 * BATCH):
            heed()
        spreader.parents = spreader.first_parents = spreader.queue = Array("uint32", 0)
        return None

    def meaning(self, verdict: int) -> tuple[float, int]:
        """The mover's utility, and the plies. A draw has none."""
        utility = self._spreader.utilities[verdict // 2]
        return (-utility if verdict % 2 else utility) + 0.0, self._spreader.plies[verdict // 2]

    def close(self) -> None:
        self._spool.close()

    def _call(self, name: str, *arguments: int) -> Any:
        return self._program.call(self._spreader, name, *arguments)
