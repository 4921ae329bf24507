"""Plywise against easyAI's Negamax, on easyAI's own games, unchanged and at equal time.

python benchmarks/easyai.py [GAME DEPTH GAMES [SEED]]    GAME is connect-four or reversi
python benchmarks/easyai.py port                         the speed of a game before and after a port

Negamax searches to a fixed depth. Plywise's limit is the mean time that Negamax has taken for a
move, cut down if its own processor time runs ahead. Each opening is played with both colours.
"""

import math
import random
import sys
from time import perf_counter, process_time

from easyAI import AI_Player, Negamax
from easyAI.games import ConnectFour
from easyAI.games.Reversi import Reversi

from plywise import Engine, Game, search

GAMES = {"connect-four": ConnectFour, "reversi": Reversi}
MATCHES = [("connect-four", 4, 40), ("reversi", 3, 30)]
OPENING_PLIES = 4


class Stopwatch:
    """The time that one side has taken."""

    def __init__(self):
        self.wall = self.processor = 0.0
        self.moves = 0

    def timing(self, choose):
        def timed(game):  # A function, so that Negamax does not copy it with the players.
            wall, processor = perf_counter(), process_time()
            move = choose(game)
            self.wall += perf_counter() - wall
            self.processor += process_time() - processor
            self.moves += 1
            return move

        return timed

    def mean(self):
        return self.processor / self.moves


def play(rules, first, second, seed):
    """The first player's points."""
    game, dice = rules([AI_Player(first), AI_Player(second)]), random.Random(seed)
    for _ in range(OPENING_PLIES):
        game.play_move(dice.choice(game.possible_moves()))
    while not game.is_over():
        game.play_move(game.get_move())
    score = game.scoring() * (1 if game.current_player == 1 else -1)
    return 0.5 if score == 0 else float(score > 0)


def contest(name, depth, games, seed=0):
    rules, ours, theirs, points = GAMES[name], Stopwatch(), Stopwatch(), []
    negamax = theirs.timing(Negamax(depth))
    play(rules, negamax, negamax, "warm-up")
    Engine().prepare(rules([None, None]))
    for number in range(games):
        lead = ours.processor / theirs.mean() - ours.moves  # in moves
        share = 1 / (1 + max(lead, 0) / 30)
        engine = ours.timing(Engine(time=share * theirs.wall / theirs.moves))
        opening = f"{seed} {number // 2}"
        if number % 2:
            points.append(1 - play(rules, negamax, engine, opening))
        else:
            points.append(play(rules, engine, negamax, opening))
    score = sum(points) / games
    error = math.sqrt(sum((point - score) ** 2 for point in points)) / games
    print(
        f"{name}, Negamax({depth}): +{points.count(1)} ={points.count(0.5)} -{points.count(0)}, "
        f"{score:.0%} (standard error {error:.0%}); a move takes Plywise "
        f"{1000 * ours.mean():.0f} ms and Negamax {1000 * theirs.mean():.0f} ms",
        flush=True,
    )


class Four(Game):
    """The port of easyAI's ConnectFour that docs/adapters.md shows."""

    board: list[list[int]] = [[0] * 7] * 6
    won: bool = False

    def moves(self):
        return [column for column in range(7) if not self.board[5][column]]

    def play(self, column):
        row = next(row for row in range(6) if not self.board[row][column])
        self.board[row][column] = self.player + 1
        self.won = any(
            self.run(row, column, up, right) + self.run(row, column, -up, -right) > 4
            for up, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        )
        self.player = 1 - self.player

    def run(self, row, column, up, right):
        length = 0
        while 0 <= row < 6 and 0 <= column < 7 and self.board[row][column] == self.player + 1:
            row, column, length = row + up, column + right, length + 1
        return length

    def outcome(self):
        if self.won:
            return 1 if self.player == 1 else -1
        return 0 if all(self.board[5]) else None


def port():
    """One search of the same tree, node for node."""
    options = {"algorithm": "alphabeta", "depth": 7}
    original = ConnectFour([None, None])
    slow = search(original, compiled=False, **options)
    print(f"{slow.nodes:,} nodes: {slow.seconds:.2f} s interpreted")
    for name, game in ("compiled as it is", original), ("ported", Four()):
        fast = min((search(game, **options) for _ in range(5)), key=lambda result: result.seconds)
        assert fast.compiled and (fast.nodes, fast.move) == (slow.nodes, slow.move)
        ratio = slow.seconds / fast.seconds
        print(f"{name}: {1000 * fast.seconds:.2f} ms, {ratio:,.0f} times as fast")


if __name__ == "__main__":
    if sys.argv[1:] == ["port"]:
        port()
    elif sys.argv[1:]:
        contest(sys.argv[1], *map(int, sys.argv[2:]))
    else:
        for match in MATCHES:
            contest(*match)
