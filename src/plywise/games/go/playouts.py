"""Quick, plausible play to the end of a game: answer the last move if it asks, or else roam."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Final

from plywise import Bits
from plywise.games.go import tactics
from plywise.games.go.board import BLACK, EMPTY, PASS, WHITE
from plywise.games.go.rules import Rules
from plywise.games.go.shapes import is_eye, is_good_shape

# How often in 256 each kind of answer is looked for. A rule that is never broken would make the
# same mistake in every playout.
_ATARI_RATE: Final = 243
_NAKADE_RATE: Final = 230
_SQUEEZE_RATE: Final = 180
_SHAPE_RATE: Final = 243

_PLAYOUTS_A_ROUND: Final = 12
_MOST_ROUNDS: Final = 6
_PLIES_TO_SPARE: Final = 8000  # No round starts after so many, since they run interpreted.


def playout_move(board: Rules, dice: Bits) -> int:
    move, last = PASS, board.last_move
    if last != PASS:
        if dice & 255 < _ATARI_RATE:
            move = _any_legal(board, _atari_answers(board, last), dice)
        if move == PASS and dice >> 8 & 255 < _NAKADE_RATE:
            move = _any_legal(board, _vital_points(board, last), dice)
        if move == PASS and dice >> 16 & 255 < _SQUEEZE_RATE:
            move = _any_legal(board, _squeezes(board, last), dice)
        if move == PASS and dice >> 24 & 255 < _SHAPE_RATE:
            move = _any_legal(board, _shapely_answers(board, last), dice)
    if move == PASS and board.colours[board.move_before] == board.player:
        move = _any_legal(board, _threats_carried_out(board, board.move_before), dice)
    return _roam(board, dice) if move == PASS else move


def _any_legal(board: Rules, candidates: Iterator[int], dice: Bits) -> int:
    """The legal candidate that draws the highest lot, or `PASS`. Repeats draw the same lot."""
    chosen, highest = PASS, Bits(0)
    for point in candidates:
        lot = board.codes[2 * point] * (dice | 1)
        if lot > highest and board.is_legal(point):
            chosen, highest = point, lot
    return chosen


def _atari_answers(board: Rules, last: int) -> Iterator[int]:
    """Take the last stone, or save what it has put in atari."""
    if board.liberties(last) == 1 and board.colours[last] != board.player:
        yield board.liberty(last)
    for step in board.steps:
        stone = last + step
        if board.liberties(stone) == 1 and board.colours[stone] == board.player:
            yield from tactics.counter_captures(board, stone)
            if tactics.can_run(board, stone):
                yield board.liberty(stone)


def _vital_points(board: Rules, last: int) -> Iterator[int]:
    for step in board.steps:
        if tactics.may_be_eye_space(board, last + step):
            point = tactics.nakade(board, last + step)
            if point != PASS:
                yield point


def _squeezes(board: Rules, last: int) -> Iterator[int]:
    """Where a chain with two liberties would gain more: the last stone's, or ours beside it."""
    if board.liberties(last) == 2:
        yield from _wider_liberties(board, last)
    for step in board.steps:
        if board.liberties(last + step) == 2 and board.colours[last + step] == board.player:
            yield from _wider_liberties(board, last + step)


def _wider_liberties(board: Rules, stone: int) -> Iterator[int]:
    point = PASS
    for _ in range(2):
        point = board.liberty(stone, besides=point)
        gains = tactics.liberties_after(board, point, board.colours[stone]) > 2
        if gains and not tactics.is_self_atari(board, point, board.player):
            yield point


def _shapely_answers(board: Rules, last: int) -> Iterator[int]:
    # Gathering the matches as bits saves a processor sixteen branches that it cannot predict.
    matches = Bits(0)
    for place, step in enumerate(board.ring):
        matches |= (
            is_good_shape(board, last + step) & (board.colours[last + step] == EMPTY)
        ) << place
    for place in matches.indices():
        point = last + board.ring[place]
        if not tactics.is_self_atari(board, point, board.player):
            yield point


def _threats_carried_out(board: Rules, own_last: int) -> Iterator[int]:
    """Take what the mover's own last stone put in atari."""
    for step in board.steps:
        stone = own_last + step
        if board.liberties(stone) == 1 and board.colours[stone] != board.player:
            yield board.liberty(stone)


def _roam(board: Rules, dice: Bits) -> int:
    """The first harmless move from a random place among the empty points, or else `PASS`."""
    index = int((dice >> 32) * board.vacant >> 32)
    for _ in range(board.vacant):
        point = board.vacancies[index]
        index = index + 1 if index + 1 < board.vacant else 0
        if is_eye(board, point) or not board.is_legal(point):
            continue
        if board.sides(point, EMPTY) > 1:
            return point
        is_self_atari = tactics.is_self_atari(board, point, board.player)
        if is_self_atari or not board.sides(point, 1 - board.player):
            # The next point along makes an eye of this one, or approaches from the safe side.
            for step in board.steps:
                other = point + step
                is_open = board.colours[other] == EMPTY and board.is_legal(other)
                if is_open and not tactics.is_self_atari(board, other, board.player):
                    return other
        if not is_self_atari or tactics.is_fair_sacrifice(board, point):
            return point
    return PASS


def dead_stones(position: Rules) -> list[int]:
    """The stones of the chains whose ground the opponent ends up with in most playouts."""
    dice, black, white = random.Random(0), position.stones(BLACK), position.stones(WHITE)
    start = position.with_stones(black, white)
    heads = {start.heads[stone] for stone in black + white}
    losses: Counter[int] = Counter()
    played = plies = 0
    for _ in range(_MOST_ROUNDS if heads else 0):
        for number in range(_PLAYOUTS_A_ROUND):
            trial = start.with_turn(number % 2)
            while trial.outcome() is None:
                trial.play(playout_move(trial, Bits(dice.getrandbits(64))))
            owners, plies = trial.owners(), plies + trial.played
            losses.update(head for head in heads if owners[head] == 1 - start.colours[head])
        played += _PLAYOUTS_A_ROUND
        # Stop once every chain's tally is two standard deviations from even.
        is_clear = all(abs(2 * losses[head] - played) >= 2 * played**0.5 for head in heads)
        if is_clear or plies > _PLIES_TO_SPARE:
            break
    return sorted(stone for stone in black + white if 2 * losses[start.heads[stone]] > played)
