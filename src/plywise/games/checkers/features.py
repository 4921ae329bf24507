"""What the tuned evaluation looks at.

Each side is seen as if it were Black, moving down the board, so one weight serves both. A feature's
amount is Black's less White's.
"""

from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from plywise import Bits
from plywise.games.checkers.board import (
    BIT_OF,
    BOARD,
    KINGS_ROW,
    NUMBER_OF,
    able_to_jump,
    above,
    below,
    turned,
)

ALL_PIECES: Final = 24
FARTHEST: Final = 7
MOST_STEPS: Final = 12

_PLACE: Final = tuple(NUMBER_OF.get(square, 1) - 1 for square in range(35))
"""A square's place in a table of 32."""

# A pattern is the men on six squares: two in each of three rows. These cover a side's own half.
_WINDOWS: Final = tuple(
    tuple(BIT_OF[first + 4 * row + file] for row in range(3) for file in range(2))
    for first in (1, 2, 3, 5, 6, 7, 9, 10, 11)
)
_ARRANGEMENTS: Final = 3**6
_WINDOW_STARTS: Final = tuple(window[0] for window in _WINDOWS)
_WINDOW_BITS: Final = 11


def _ternary(window: tuple[int, ...]) -> tuple[int, ...]:
    """For any bits from the window's first on, its own squares as the digits of a number."""
    return tuple(
        sum(3**digit for digit, square in enumerate(window) if bits >> square - window[0] & 1)
        for bits in range(1 << _WINDOW_BITS)
    )


_TERNARY: Final = _ternary(_WINDOWS[0]), _ternary(_WINDOWS[3])
"""For windows that begin on an even row, and on an odd one."""

WEIGHTS: Final[dict[str, Any]] = {
    "men": [1.0, 1.0],
    "kings": [1.3, 1.3],
    "first_king": 0.0,
    "ahead": [0.0] * (ALL_PIECES + 1),
    "to_move": [0.0, 0.0],
    "man_squares": [0.0] * 64,
    "king_squares": [0.0] * 32,
    "back_row": [0.0] * 16,
    "safe_steps": [0.0] * (MOST_STEPS + 1),
    "trapped_kings": 0.0,
    "runaways": 0.0,
    "threats": [0.0, 0.0],
    "closing_in": [0.0] * (3 * FARTHEST),
    "patterns": [0.0] * (len(_WINDOWS) * _ARRANGEMENTS),
}
"""The weights that learning starts from: material alone."""


class View(NamedTuple):
    """The board, turned so that this side's men move down it."""

    men: Bits
    kings: Bits
    their_men: Bits
    their_kings: Bits
    sign: int
    """1 for Black and -1 for White."""

    def own(self) -> Bits:
        return self.men | self.kings

    def theirs(self) -> Bits:
        return self.their_men | self.their_kings

    def empty(self) -> Bits:
        return BOARD & ~(self.own() | self.theirs())


def features(black: Bits, white: Bits, kings: Bits, player: int) -> Iterator[Any]:
    first = View(black & ~kings, black & kings, white & ~kings, white & kings, 1)
    second = View(
        turned(first.their_men),
        turned(first.their_kings),
        turned(first.men),
        turned(first.kings),
        -1,
    )
    views, mover = (first, second), 1 - 2 * player
    pieces = (black | white).bit_count()
    early = pieces / ALL_PIECES
    lead = black.bit_count() - white.bit_count()

    yield _by_stage(first.men.bit_count() - second.men.bit_count(), early)
    yield _by_stage(first.kings.bit_count() - second.kings.bit_count(), early)
    yield (first.kings != 0) - (second.kings != 0)
    yield ((pieces, (lead > 0) - (lead < 0)),)  # A lead counts for more after each trade.
    yield _by_stage(mover, early)
    yield _man_squares(views, early)
    yield ((_PLACE[square], view.sign) for view in views for square in view.kings.indices())
    yield ((int(view.men & 15), view.sign) for view in views if view.their_men)
    yield (_safe_steps(first), 1), (_safe_steps(second), -1)
    yield _trapped_kings(first) - _trapped_kings(second)
    yield _runaways(first) - _runaways(second)
    yield _threats(second if player == 0 else first)
    yield _closing_in(views, lead)
    yield _patterns(views)


def _by_stage(amount: int, early: float) -> tuple[tuple[int, float], tuple[int, float]]:
    """Shared between a weight for the full board and one for the empty."""
    return (0, amount * early), (1, amount * (1 - early))


def _man_squares(views: tuple[View, View], early: float) -> Iterator[tuple[int, float]]:
    for view in views:
        for square in view.men.indices():
            yield _PLACE[square], view.sign * early
            yield 32 + _PLACE[square], view.sign * (1 - early)


def _safe_targets(view: View, step: int) -> Bits:
    """Where a piece that takes this step is not jumped at once, if the others stay as they are."""
    empty, theirs, their_kings = view.empty(), view.theirs(), view.their_kings
    across = 9 - abs(step)
    head_on = theirs >> step if step > 0 else their_kings << -step
    sideways = theirs >> across & empty << across | their_kings << across & empty >> across
    return empty & ~(head_on | sideways)


def _safe_steps(view: View) -> int:
    count = 0
    for step in (4, 5):
        count += (view.own() << step & _safe_targets(view, step)).bit_count()
        count += (view.kings >> step & _safe_targets(view, -step)).bit_count()
    return min(count, MOST_STEPS)


def _trapped_kings(view: View) -> int:
    """Kings with no safe step."""
    trapped = view.kings
    for step in (4, 5):
        trapped &= ~(_safe_targets(view, step) >> step | _safe_targets(view, -step) << step)
    return trapped.bit_count()


def _runaways(view: View) -> int:
    """Men within three steps of a crown, by a path that no opponent stands beside or ahead of."""
    clear = view.empty() & ~(above(view.theirs()) | below(view.their_kings))
    reach = view.empty() & KINGS_ROW[0]
    for _ in range(2):
        reach |= above(reach) & clear
    return (above(reach) & view.men).bit_count()


def _threats(waiting: View) -> Iterator[tuple[int, int]]:
    """Whether the side that has just moved has one piece ready to jump, or several."""
    jumpers = able_to_jump(waiting.own(), waiting.kings, waiting.theirs(), waiting.empty())
    if jumpers:
        yield min(jumpers.bit_count(), 2) - 1, waiting.sign


def _closing_in(views: tuple[View, View], lead: int) -> Iterator[tuple[int, int]]:
    """Each king's distance from the nearest opponent, for a side behind, level or ahead."""
    for view in views:
        standing = 1 + (view.sign * lead > 0) - (view.sign * lead < 0)
        near, distant, distance = view.theirs(), view.kings, 0
        while distant and distance < FARTHEST:
            near |= (above(near) | below(near)) & BOARD
            yield standing * FARTHEST + distance, view.sign * (distant & near).bit_count()
            distant &= ~near
            distance += 1


def _patterns(views: tuple[View, View]) -> Iterator[tuple[int, int]]:
    mask = (1 << _WINDOW_BITS) - 1
    for view in views:
        for window, start in enumerate(_WINDOW_STARTS):
            digits = _TERNARY[window // 3 % 2]
            own, theirs = digits[view.men >> start & mask], digits[view.their_men >> start & mask]
            yield window * _ARRANGEMENTS + own + 2 * theirs, view.sign
