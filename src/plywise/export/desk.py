"""What JavaScript and an exported engine both read and write, and the rules as it calls them.

All of this is compiled.
"""

from collections.abc import Sequence
from typing import Any, Final

from plywise.compiler import Array, Shape, Slots, boundary, now
from plywise.core.game import Game
from plywise.core.simultaneous import Sequenced
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

_DEPTH, _NODES, _PROVEN, _COUNT = range(4)  # Places in `facts`.
_BEGAN, _ALLOWED, _POLLS_LEFT, _IS_OVER = range(4)
_POLLS: Final = 128  # For each look at the clock.
_LONGEST_TEXT: Final = 1 << 14


class Deadline:
    """In place of the flag that halts a search, since there is no thread to raise that.

    All its state is in arrays, so every worker's copy of it is the same one.
    """

    def __init__(self) -> None:
        self.times: Array[float] = Array("float64", _ALLOWED + 1)
        self.polls: Array[int] = Array("int32", _IS_OVER + 1)

    def __getitem__(self, index: int) -> int:
        self.polls[_POLLS_LEFT] -= 1
        if self.polls[_POLLS_LEFT] < 0:
            self.polls[_POLLS_LEFT] = _POLLS
            self.polls[_IS_OVER] = now() - self.times[_BEGAN] >= self.times[_ALLOWED]
        return self.polls[_IS_OVER]

    def start(self, seconds: float) -> None:
        self.times[_BEGAN] = now()
        self.allow(seconds)

    def allow(self, seconds: float) -> None:
        """So many from the start."""
        self.times[_ALLOWED], self.polls[_POLLS_LEFT], self.polls[_IS_OVER] = seconds, _POLLS, 0

    def seconds(self) -> float:
        return self.times[_ALLOWED]


class Desk:
    """Like `Deadline`, it has only arrays."""

    def __init__(self, setup: Setup) -> None:
        self.positions: Slots[Game] = Slots(setup.position_shape, 2)
        self.move: Slots[Any] = Slots(setup.move_shape, 1)
        self.values: Array[float] = Array("float64", setup.game.players)
        self.facts: Array[float] = Array("float64", _COUNT + 1)
        self.deadline = Deadline()

    def open(self, seconds: float) -> None:
        self.facts.clear()
        self.values.clear()
        self.deadline.start(seconds)

    def answer(self, move: Any, depth: int, nodes: int, proven: bool) -> None:
        self.move[0], self.facts[_DEPTH], self.facts[_PROVEN] = move, depth, proven
        self.count(nodes)

    def count(self, nodes: int) -> None:
        self.facts[_NODES] += nodes

    def give(self, values: Sequence[float]) -> None:
        for player in range(len(self.values)):
            self.values[player] = values[player]

    def give_first(self, value: float) -> None:
        """Player 0's, where that says it all."""
        self.give((value, -value))

    def nodes(self) -> int:
        return int(self.facts[_NODES])

    def is_proven(self) -> bool:
        return self.facts[_PROVEN] > 0


class Referee:
    """Each call is about the desk's position, and leaves its answer in `facts` as a count."""

    def __init__(self, setup: Setup, desk: Desk, view_shape: Shape | None) -> None:
        self.rules, self.desk = Rules(setup, 0), desk
        self.text: Array[int] = Array("int32", _LONGEST_TEXT)
        self.views: Slots[Any] = Slots(view_shape or setup.move_shape, 1)

    def list_moves(self) -> None:
        """None if the game is over, and then the values are its utilities.

        The first move stands as a search's answer until there is a better one.
        """
        rules, desk, count = self.rules, self.desk, 0
        if rules.judge_all(desk.positions[0]):
            for player in range(len(desk.values)):
                desk.values[player] = rules.shares[player]
        else:
            count = rules.expand_outcomes(desk.positions[0], 0)
            desk.move[0] = rules.moves[0]
        desk.facts[_COUNT] = count

    def play(self, place: float) -> None:
        """One of the moves that were listed."""
        positions = self.desk.positions
        positions[1] = positions[0]
        self.rules.advance(positions[0], positions[1], self.rules.moves[int(place)])
        positions[0] = positions[1]

    # A game may lack what the rest need, or it may not compile.

    def complete(self) -> None:
        self._complete(self.desk.positions[0])

    def observe(self, player: float) -> None:
        self._observe(self.desk.positions[0], int(player))

    def format_move(self, place: float) -> None:
        self._format_move(self.desk.positions[0], self.rules.moves[int(place)])

    def diagram(self) -> None:
        self._diagram(self.desk.positions[0])

    @boundary
    def _complete(self, state: Any) -> None:
        state.__post_init__()

    @boundary
    def _observe(self, state: Game, player: int) -> None:
        self.views[0] = _own(state).observe(player)

    @boundary
    def _format_move(self, state: Game, move: Any) -> None:
        self._write(state.format_move(move))

    @boundary
    def _diagram(self, state: Game) -> None:
        self._write(_own(state).__str__())

    def _write(self, text: str) -> None:
        self.desk.facts[_COUNT] = len(text)
        for place, character in enumerate(text):
            self.text[place] = ord(character)


def _own(state: Game) -> Game:
    return state.position if isinstance(state, Sequenced) else state
