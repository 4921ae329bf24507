"""A draughts board with its squares' numbers. Black, who moves first, sits at the bottom."""

from plywise.games.checkers import Checkers
from plywise.games.checkers.board import BIT_OF, NUMBER_OF, jumps_backwards, origin_of, target_of
from plywise.pictures import Sketch

NUMBERS = range(1, 33)


def sketch_board(game: Checkers, sketch: Sketch) -> None:
    board: list[str | None] = [None] * 64
    for colour, pieces in ("black", game.black), ("white", game.white):
        for bit in pieces.indices():
            board[_cell(NUMBER_OF[bit])] = colour + " crowned" * bool(game.kings >> bit & 1)
    names = {_cell(number): str(number) for number in NUMBERS}
    centre = sketch.grid(board, style="chequered", fill="#7fa072", names=names)
    sketch.clicks(lambda move: [_cell(NUMBER_OF[bit]) for bit in _path(move)])
    for number in () if sketch.small else NUMBERS:
        x, y = centre(_cell(number))
        if not board[_cell(number)]:
            sketch.text(number, x - 0.29, y - 0.32, size=0.22, fill="#10240a")
        elif not game.kings >> BIT_OF[number] & 1:
            sketch.circle(x, y, 0.28, stroke="#8888", thickness=0.03)


def _cell(number: int) -> int:
    """Diagrams put square 1 at the top left, so this is a diagram turned round."""
    row, place = divmod(number - 1, 4)
    return 63 - (8 * row + 2 * place + 1 - row % 2)


def _path(move: int) -> list[int]:
    earlier = [square for square, _ in jumps_backwards(move)] or [origin_of(move)]
    return [*reversed(earlier), target_of(move)]
