"""Go as the engine and its users see it: the rules, with notation and guidance for the search."""

from typing import Self

from plywise.games.go import notation
from plywise.games.go.rules import Rules


class Go(Rules):
    """Surround the larger area. Black is player 0, and a move is a vertex such as E5, or pass."""

    player_names = notation.SIDE_NAMES
    utility_range = (-1, 1)
    rave = True

    def format_move(self, move: int) -> str:
        return self.vertex(move)

    def parse_move(self, text: str) -> int:
        return notation.parse_move(self, text)

    def format_position(self) -> str:
        return notation.format_position(self)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        return notation.parse_position(cls, text)

    def __str__(self) -> str:
        return notation.diagram(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse_position({self.format_position()!r})"
