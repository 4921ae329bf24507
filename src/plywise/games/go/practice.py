"""Go as it is played among people and other programs, whose rules are looser than ours."""

from contextlib import suppress

from plywise import IllegalMove
from plywise.games.go.game import Go

_HOPELESS = -0.9  # An expected utility: one win in twenty.
_MOVES_WITHOUT_HOPE = 3
_LEAST_COVER = 0.25  # Of the board. In a handicap game, White starts with no hope.


class Resigner:
    """Follows one player through one game. A single bleak search may be noise."""

    def __init__(self) -> None:
        self._bleak_moves = 0

    def gives_up(self, state: Go, value: float | None) -> bool:
        """Take note of the player's expected utility in its latest position."""
        is_bleak = value is not None and value <= _HOPELESS
        self._bleak_moves = self._bleak_moves + 1 if is_bleak else 0
        cover = len(all_stones(state)) / state.size**2
        return self._bleak_moves >= _MOVES_WITHOUT_HOPE and cover >= _LEAST_COVER


def go_of_size(size: int) -> type[Go]:
    """The class that `load` gives, so that the two share their compiled code."""
    return Go if size == Go.size else Go.variant(size=size)


def all_stones(state: Go) -> list[int]:
    return sorted([*state.stones(0), *state.stones(1)])


def to_move(state: Go, player: int) -> Go:
    """The position for a player who moves, in turn or not, and even though the game has ended."""
    if state.played >= state.longest - 1:
        state = without_history(state)
    return state if state.player == player and state.passes < 2 else state.with_turn(player)


def without_history(state: Go) -> Go:
    return state.with_stones(state.stones(0), state.stones(1), state.player, state.komi)


def breaks_only_superko(state: Go, vertex: str, earlier: Go) -> bool:
    """Whether a move repeats a board, but not the one before the last move, as a plain ko does."""
    with suppress(IllegalMove):
        move = without_history(state).parse_move(vertex)
        return move in state.ko_points() and state.key_after(move, state.player) != earlier.key
    return False
