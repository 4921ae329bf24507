"""The position that a client has set up."""

from typing import Any

from plywise.core.errors import IllegalMove
from plywise.core.playing import after
from plywise.games.chess import Chess
from plywise.games.chess.fen import parse_fen


class Positions:
    """Clients send the whole game before each move, so the last one's positions are kept."""

    def __init__(self, chess960: bool = False) -> None:
        self._chess960 = chess960
        self._fen: str | None = None
        self._moves: list[str] = []
        self._states = [parse_fen(Chess, "", chess960=chess960)]

    def reach(self, fen: str | None, moves: list[str]) -> Chess:
        """Where the moves lead. They may go on past a draw, since a GUI need not claim it."""
        if fen != self._fen:
            # A GUI's position editor leaves in rights that the pieces no longer have.
            self._states = [parse_fen(Chess, fen or "", lenient=True, chess960=self._chess960)]
            self._fen, self._moves = fen, []
        differences = (ply for ply, (a, b) in enumerate(zip(moves, self._moves)) if a != b)
        shared = next(differences, min(len(moves), len(self._moves)))
        del self._moves[shared:], self._states[shared + 1 :]
        for number, text in enumerate(moves[shared:], start=shared + 1):
            state = self._states[-1]
            try:
                self._states.append(after(state, state.parse_move(text)))
            except IllegalMove as error:
                raise IllegalMove(f"Move {number}: {error}") from None
            self._moves.append(text)
        return self._states[-1]


def unclaimed(state: Chess) -> Chess:
    """The position as it stands when nobody claims a draw by repetition or by fifty moves."""
    state = state.copy()
    state.repetitions = min(state.repetitions, 1)
    if state.idle >= state.patience:
        state.note(state.key, state.key, progress=True)
    return state


def moves_named(state: Chess, texts: list[str]) -> list[Any]:
    """The legal moves among these."""
    wanted = {text.lower() for text in texts}
    return [move for move in state.moves() if state.format_move(move) in wanted]
