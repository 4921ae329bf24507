"""Listing all that a position leads to, in bounded memory."""

from typing import Any

from plywise.algorithms.retrograde import graph, numbering
from plywise.algorithms.retrograde.graph import Graph
from plywise.algorithms.retrograde.linkers import CHILD, START, Explorer
from plywise.algorithms.scores import Score, finished
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.runtime.rules import side
from plywise.runtime.runner import Runner

_BYTES_A_POSITION = graph.BYTES_A_POSITION + numbering.BYTES_A_KEY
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
    ) -> None:
        self.runner, self.root = runner, root
        self.is_full = False
        (self.explorer,) = runner.workers(Explorer, 1, is_for_a_file)
        self._room = megabytes * 2**20 * (1 - _WAITING_SHARE)
        shape = self.explorer.waiting_shape()
        size = max(shape.size, 1) if shape else 400 + 4 * len(repr(root))
        most = min(int(self._room // _BYTES_A_POSITION), graph.MOST_POSITIONS) + 1
        self.explorer.make_room(most, 2 + int(megabytes * 2**20 * _WAITING_SHARE // size))
        self.explorer.rules.states[START] = root
        with runner.clock.paused():
            self.graph = Graph(most, folder)

    @property
    def positions(self) -> int:
        return self.explorer.numbering.count

    def is_complete(self) -> bool:
        return not self.is_full and self.explorer.linked == self.positions > 0

    def explore(self, budget: int) -> int:
        """Follow about so many more moves, and return how many it was."""
        explorer, halt = self.explorer, self.runner.clock.halt
        before = explorer.nodes
        while (left := before + budget - explorer.nodes) > 0 and not halt[0]:
            if self.is_full or self.is_complete():
                break
            explorer.prepare_batch()
            self.runner.call(explorer.explore, left)
            moves = self.graph.moves + explorer.batch.moves
            used = self.positions * _BYTES_A_POSITION + moves * graph.BYTES_A_MOVE
            self.is_full = explorer.stopped or used > self._room or moves > graph.MOST_MOVES
            if not self.is_full:
                self.graph.add(explorer.batch)
        return explorer.nodes - before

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
        """Give its memory back, as it outlasts this."""
        self.explorer.make_room(0, 0)

    def close(self) -> None:
        self.close_explorer()
        self.graph.close()
