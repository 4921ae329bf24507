"""What the eight cells round a point say about playing there, and which groups of points kill.

The kinds of shape follow Gelly, Wang, Munos and Teytaud's MoGo: hane, cuts, and play on the edge.
"""

from itertools import product
from typing import Final

from plywise import Bits
from plywise.games.go.board import BLACK, COMPASS, EDGE, EMPTY, PASS, WHITE, Board

# Rows from the top, round the move at *. X and O are the two colours, x is anything but X, o is
# anything but O, # is off the board, and ? is anything.
_FOR_BOTH: Final = (
    "XOX .*. ???",  # Hane between two friends.
    "XO. .*. ?.?",  # Hane that cannot be cut at once.
    "XO? X*. ?.?",  # Turning round the head of a stone.
    "XO? O*o ?o?",  # Cutting a diagonal that nothing guards.
    "XO? O*X ???",  # Cutting with a friend at hand.
    "?X? O*O ooo",  # Pushing through a jump.
    "X.? O*? ###",  # Getting ahead of a crawl.
    "?X? x*O ###",  # Blocking a crawl.
)
_FOR_X: Final = (
    "XOO .*. ?.?",  # Hane at the end of a wall.
    "?XO ?*? ###",  # Descending to the edge.
    "?OX ?*o ###",  # Hane under a stone.
    "?OX X*O ###",  # Cutting such a hane.
)
LARGEST_NAKADE: Final = 6


def _matches(picture: str, x: int) -> int:
    """One bit for each value of `surroundings` that fits a picture, however it is turned."""
    anything = {BLACK, WHITE, EMPTY, EDGE}
    meanings = {"X": {x}, "O": {1 - x}, ".": {EMPTY}, "#": {EDGE}, "?": anything}
    meanings |= {"x": anything - {x}, "o": anything - {1 - x}}
    rows, found = picture.split(), 0
    columns = ["".join(column) for column in zip(*rows)]
    for view, across, up in product((rows, columns), (1, -1), (1, -1)):
        fits = 1
        for place, (column, row) in enumerate(COMPASS):
            colours = meanings[view[1 + up * row][1 + across * column]]
            fits = sum(fits << (colour << 2 * place) for colour in colours)
        found |= fits
    return found


def _good_shapes(colour: int) -> list[Bits]:
    found = 0
    for picture in _FOR_BOTH + _FOR_X:
        found |= _matches(picture, colour)
    for picture in _FOR_BOTH:
        found |= _matches(picture, 1 - colour)
    data = found.to_bytes(4**8 // 8, "little")
    return [Bits(int.from_bytes(data[at : at + 8], "little")) for at in range(0, len(data), 8)]


_GOOD_SHAPES: Final = _good_shapes(BLACK) + _good_shapes(WHITE)


def is_good_shape(board: Board, point: int) -> bool:
    """Whether an empty point is a natural place for the mover to answer."""
    code = board.surroundings[point]
    return _GOOD_SHAPES[board.player << 10 | code >> 6] >> (code & 63) & 1 != 0


def is_eye(board: Board, point: int) -> bool:
    """Whether the mover's stones enclose an empty point, and none of them needs it filled.

    That spares false eyes too, until they must be connected: under area scoring it loses nothing.
    """
    if board.sides(point, EMPTY) + board.sides(point, 1 - board.player):
        return False
    return all(board.liberties(point + step) > 1 for step in board.steps)


def vital_point(board: Board, group: list[int]) -> int:
    """Of an eye space, the point on which one stone leaves room for one eye only; or `PASS`."""
    centre, most, contacts = PASS, 0, 0
    for point in group:
        touching = 0
        for other in group:
            touching += abs(other - point) == 1 or abs(other - point) == board.stride
        contacts += touching
        if touching > most:
            centre, most = point, touching
    # All the others touch the centre, but for one that may complete a square.
    has_square = contacts == 2 * len(group)
    return centre if most + has_square == len(group) - 1 else PASS
