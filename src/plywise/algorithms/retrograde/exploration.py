"""Listing all that a position leads to, in bounded memory."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from plywise.algorithms.retrograde import graph, numbering
from plywise.algorithms.retrograde.graph import Graph
from plywise.algorithms.retrograde.linkers import CHILD, START, Explorer
from plywise.algorithms.retrograde.numbering import Numbering
from plywise.algorithms.scores import Score, finished
from plywise.compiler import Array, Slots
from plywise.core.game import Game
from plywise.core.limits import MAX_MOVES
from plywise.core.playing import after, legal_moves
from plywise.runtime.rules import side
from plywise.runtime.runner import Runner

_BYTES_A_POSITION = graph.BYTES_A_POSITION + numbering.BYTES_A_KEY
_SHARE = 4096  # positions for each thread at a time
_WAITING_SHARE = 0.2  # Of the memory. Few games have more of their positions at one distance.


class Exploration:
    def __init__(
        self,
        runner: Runner,
        root: Game,
        megabytes: float,
        *,
        is_for_a_file: bool = False,
        folder: str | None = None,
        threads: int = 1,
    ) -> None:
        self.runner, self.root = runner, root
        self.is_full = False
        self._crew = runner.workers(Explorer, threads if runner.compiled else 1, is_for_a_file)
        self.explorer, self._linked = self._crew[0], 0
        self._threads = ThreadPoolExecutor(len(self._crew))
        self._room = megabytes * 2**20 * (1 - _WAITING_SHARE)
        shape = self.explorer.children.shape
        size = max(shape.size, 1) if shape else 400 + 4 * len(repr(root))
        most = min(int(self._room // _BYTES_A_POSITION), graph.MOST_POSITIONS) + 1
        self.numbering = Numbering(most)
        waiting = Slots[Any](shape, 2 + int(megabytes * 2**20 * _WAITING_SHARE // size))
        for explorer in self._crew:
            explorer.share(self.numbering, waiting)
            explorer.rules.states[START] = root
        with runner.clock.paused():
            self.graph = Graph(most, folder)

    @property
    def positions(self) -> int:
        return self.numbering.count

    def is_complete(self) -> bool:
        return not self.is_full and self._linked == self.positions > 0

    def explore(self, budget: int) -> int:
        """Follow about so many more moves, and return how many it was."""
        before = self._moves_made()
        while (left := before + budget - self._moves_made()) > 0 and not self.runner.clock.halt[0]:
            if self.is_full or self.is_complete():
                break
            if len(self._crew) > 1 and self.positions - self._linked >= _SHARE * len(self._crew):
                self._explore_together()
            else:
                self._make_room()
                self.explorer.batch.begin(self._linked)
                self._linked = self.runner.call(self.explorer.explore, self._linked, left)
                self._take_batch(self.explorer)
        return self._moves_made() - before

    def _explore_together(self) -> None:
        def expand(explorer: Explorer, share: range) -> range:
            explorer.batch.begin(share.start)
            return range(self.runner.call(explorer.expand, share.start, share.stop), share.stop)

        end = self._linked + _SHARE * len(self._crew)
        shares = [range(start, start + _SHARE) for start in range(self._linked, end, _SHARE)]
        while any(shares) and not self.is_full:
            shares = list(self._threads.map(expand, self._crew, shares))
            for explorer in self._crew:
                self._make_room()
                self.runner.call(explorer.admit, self._linked)
                self._take_batch(explorer)
            if self.runner.clock.halt[0]:
                raise KeyboardInterrupt
        self._linked = end

    def _moves_made(self) -> int:
        return sum(explorer.nodes for explorer in self._crew)

    def _make_room(self) -> None:
        self.numbering.reserve(min(graph.BATCH_MOVES + MAX_MOVES, len(self.numbering.keys)))

    def _take_batch(self, explorer: Explorer) -> None:
        moves = self.graph.moves + explorer.batch.moves
        used = self.positions * _BYTES_A_POSITION + moves * graph.BYTES_A_MOVE
        self.is_full |= explorer.stopped or used > self._room or moves > graph.MOST_MOVES
        if not self.is_full:
            self.graph.add(explorer.batch)

    def perfect_play(self) -> tuple[float, list[Any], int | None]:
        """Once the graph is solved: the root's value for its mover, a line, and its length.

        A line that comes back to a position stops there, and has no length.
        """
        rules = self.runner.interpreted_rules()

        def number_of(state: Game) -> int:
            self.explorer.rules.states[CHILD] = state
            return self.runner.call(self.explorer.number)

        def score(move: Any) -> Score:
            over, utility = rules.judge(child := after(state, move))
            if over:
                return finished(side(state) * utility, 0)
            utility, plies = self.graph.meaning(self.graph.verdicts[number_of(child)])
            return finished(side(state) * side(child) * utility, plies)

        state, line, seen = self.root, [], set()
        while not rules.judge(state)[0] and (number := number_of(state)) not in seen:
            seen.add(number)
            line.append(max(legal_moves(state), key=score))
            state = after(state, line[-1])
        value, _ = self.graph.meaning(self.graph.verdicts[0])
        return value, line, len(line) if rules.judge(state)[0] else None

    def close_explorer(self) -> None:
        """Give the explorers' memory back, as they outlast this. Only the keys are kept."""
        self._threads.shutdown()
        self.numbering.slots = Array("uint32", 0)
        for explorer in self._crew:
            explorer.share(Numbering(0), Slots(explorer.children.shape, 0))

    def close(self) -> None:
        self.close_explorer()
        self.graph.close()
