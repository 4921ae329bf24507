"""Retrograde analysis: list every position, then work back from the finished ones.

Play that never ends is worth 0. No path is ever followed, so a repetition cannot mislead it. It
runs in the interpreter, and only on what the prover cannot do.
"""

from array import array
from collections import defaultdict, deque
from typing import Any

from plywise.algorithms.scores import DRAW, Score, finished, negated
from plywise.compiler import Array
from plywise.core.game import Game
from plywise.runtime.rules import Rules, side

_MOST_BYTES = 64 << 20
_POSITION_BYTES = 300
_MOVE_BYTES = 8


class Graph:
    """Positions are numbered as they are found, from the root at 0."""

    def __init__(self, rules: Rules, root: Game) -> None:
        self.rules = rules
        self.root = root.copy()
        self.is_full = False
        self._numbers: dict[int, int] = {}
        self._parents: list[array[int]] = []
        self._sides: list[int] = []
        self._degrees: list[int] = []
        self._endings: defaultdict[float, list[int]] = defaultdict(list)
        self._waiting: deque[tuple[int, Game]] = deque()
        self._state_bytes = 400 + 4 * len(repr(root))
        self._moves = 0
        self._number(self.root)

    def is_complete(self) -> bool:
        return not self._waiting and not self.is_full

    def explore(self, budget: int, halt: Array[int]) -> int:
        """Follow about so many more moves, and return how many it was."""
        before = self._moves
        while self._waiting and self._moves - before < budget and not halt[0]:
            parent, state = self._waiting.popleft()
            for _, child in self._children(state):
                self._parents[self._number(child)].append(parent)
                self._degrees[parent] += 1
                self._moves += 1
            used = len(self._sides) * _POSITION_BYTES + self._moves * _MOVE_BYTES
            if used + len(self._waiting) * self._state_bytes > _MOST_BYTES:
                self.is_full = True
                self._waiting.clear()
        return self._moves - before

    def solve(self) -> tuple[float, list[Any], int | None]:
        """The root's value for its mover, a line of perfect play, and its length if it ends."""
        scores = self._scores()

        def score_for(viewer: Game, state: Game) -> Score:
            score = scores.get(self._numbers[self.rules.key(state)], DRAW)
            return score if side(viewer) > 0 else negated(score)

        state, line, seen = self.root, [], set()
        while state not in seen and not self.rules.judge(state)[0]:
            seen.add(state)
            choices = self._children(state)
            ranks = [score_for(state, child) for _, child in choices]
            move, state = choices[ranks.index(max(ranks))]
            line.append(move)
        return score_for(self.root, self.root)[1], line, None if state in seen else len(line)

    def _scores(self) -> dict[int, Score]:
        """Player 0's score in each position that someone wins.

        Greater wins spread first, and each by increasing distance. So the first child to be scored
        is the winner's best, and the last is the loser's.
        """
        scores: dict[int, Score] = {}
        for winner in (1, -1):
            escapes = self._degrees.copy()
            wins = [utility for utility in self._endings if utility * winner > 0]
            for utility in sorted(wins, key=abs, reverse=True):
                queue = deque((position, 0) for position in self._endings[utility])
                while queue:
                    position, plies = queue.popleft()
                    scores[position] = finished(utility, plies)
                    for parent in self._parents[position]:
                        escapes[parent] -= 1
                        is_first = escapes[parent] == self._degrees[parent] - 1
                        if is_first if self._sides[parent] == winner else not escapes[parent]:
                            queue.append((parent, plies + 1))
        return scores

    def _children(self, state: Game) -> list[tuple[Any, Game]]:
        rules, children = self.rules, []
        rules.states[0] = state
        for move in range(rules.expand(state, 0)):
            rules.make(0, move, 1)
            children.append((rules.moves[move], rules.states[1]))
        return children

    def _number(self, state: Game) -> int:
        number = self._numbers.setdefault(self.rules.key(state), len(self._sides))
        if number == len(self._sides):
            self._sides.append(side(state))
            self._parents.append(array("i"))
            self._degrees.append(0)
            over, utility = self.rules.judge(state)
            if over:
                self._endings[utility].append(number)
            else:
                self._waiting.append((number, state))
        return number
