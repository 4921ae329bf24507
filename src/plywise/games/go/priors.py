"""How promising a move looks before any search, as a product of odds. A plain move has 1."""

from typing import Final

from plywise.games.go import tactics
from plywise.games.go.board import BLACK, EMPTY, PASS
from plywise.games.go.rules import Rules
from plywise.games.go.shapes import is_eye, is_good_shape

_WINNING_PASS: Final = 1000.0
_SAFE_PASS: Final = 0.1
_HOPELESS: Final = 0.005

_CAPTURE: Final = 3.0
_LARGE_CAPTURE: Final = 6.0
_RESCUE: Final = 3.0
_LARGE_RESCUE: Final = 6.0
_LADDER: Final = 3.0
_ATARI: Final = 1.5
_FUTILE_RUN: Final = 0.2
_SACRIFICE: Final = 0.3
_BLUNDER: Final = 0.03

_GOOD_SHAPE: Final = 2.0
_BY_DISTANCE: Final = (1.0, 1.0, 2.2, 2.2, 1.8, 1.6, 1.3, 1.2)
"""From the last move, in columns plus rows plus the greater of the two."""
_BY_LINE: Final = (0.1, 0.4, 1.3, 1.3)
"""From the edge inwards, where no stone is near."""
_LOOSE_ON_EDGE: Final = 0.5


def move_prior(board: Rules, move: int) -> float:
    if move == PASS:
        return _pass_odds(board)
    if is_eye(board, move):
        return _HOPELESS
    return _fighting_odds(board, move) * _placing_odds(board, move)


def _pass_odds(board: Rules) -> float:
    """A pass lets the opponent end the game with every stone counted as alive."""
    lead = board.score() if board.player == BLACK else -board.score()
    if lead < 0:
        return _HOPELESS
    return _WINNING_PASS if board.passes and lead > 0 else _SAFE_PASS


def _fighting_odds(board: Rules, point: int) -> float:
    odds, captures = 1.0, False
    is_self_atari = tactics.is_self_atari(board, point, board.player)
    for step in board.steps:
        stone = point + step
        if board.liberties(stone) > 2 or not board.is_first_contact(point, step):
            continue
        is_large = board.stone_counts[board.heads[stone]] > 1
        if board.colours[stone] == board.player:
            if board.liberties(stone) == 1:
                rescue = _LARGE_RESCUE if is_large else _RESCUE
                odds *= rescue if tactics.can_run(board, stone) else _FUTILE_RUN
        elif board.liberties(stone) == 1:
            captures = True
            odds *= _LARGE_CAPTURE if is_large else _CAPTURE
            for _ in tactics.counter_captures(board, stone):  # It saves stones of ours, too.
                odds *= _RESCUE
                break
        elif not is_self_atari:
            odds *= _LADDER if tactics.starts_ladder(board, stone, point) else _ATARI
    if is_self_atari and not captures:
        odds *= _SACRIFICE if tactics.is_fair_sacrifice(board, point) else _BLUNDER
    return min(odds, _LARGE_CAPTURE * _RESCUE)


def _placing_odds(board: Rules, point: int) -> float:
    odds = _GOOD_SHAPE if is_good_shape(board, point) else 1.0
    column, row = board.coordinates(point)
    if board.last_move != PASS:
        last_column, last_row = board.coordinates(board.last_move)
        across, up = abs(column - last_column), abs(row - last_row)
        distance = across + up + max(across, up)
        if distance < len(_BY_DISTANCE):
            odds *= _BY_DISTANCE[distance]
    line = min(column, row, board.size - 1 - column, board.size - 1 - row)
    if line < len(_BY_LINE) and _is_lonely(board, column, row):
        odds *= _BY_LINE[line]
    elif line == 0 and board.sides(point, EMPTY) == 3:
        odds *= _LOOSE_ON_EDGE
    return odds


def _is_lonely(board: Rules, column: int, row: int) -> bool:
    """Whether no stone lies within two columns and two rows."""
    for near_row in range(max(row - 2, 0), min(row + 3, board.size)):
        for near_column in range(max(column - 2, 0), min(column + 3, board.size)):
            if board.colours[board.point(near_column, near_row)] != EMPTY:
                return False
    return True
