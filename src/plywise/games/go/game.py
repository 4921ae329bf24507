"""Go as the engine and its users see it: the rules, with notation and guidance for the search."""

import math
from typing import Self

from plywise import Bits
from plywise.games import pictures
from plywise.games.go import counting, notation, playouts, priors
from plywise.games.go.board import PASS
from plywise.games.go.rules import Rules


class Go(Rules):
    """Surround the larger area. Black starts, and each turn is a stone or a pass.

    A chain of stones with no empty point beside it is captured. A move may not take your own last
    liberty, or bring back an earlier board.

    Two passes end the game. Dead stones are taken off, and each side counts its stones and the
    empty points that they surround. White also gets the komi, `komi` points.
    """

    player_names = notation.SIDE_NAMES
    zero_sum = True
    utility_range = (-1, 1)
    rave = True
    network_inputs = ("colours", "last_move", "passes")

    def playout_move(self, dice: Bits) -> int:
        return playouts.playout_move(self, dice)

    def move_prior(self, move: int) -> float:
        return priors.move_prior(self, move)

    def move_priority(self, move: int) -> int:
        """A pass comes first: it is the quickest way to an end, and so to a bound."""
        return move == PASS

    def table_key(self) -> Bits:
        """Covers every earlier board, since superko makes the value depend on them all."""
        turn = self.codes[self.player] * (2 * self.passes + 1)
        return self.key + self.history_sum + turn + self.codes[2] * self._komi_class()

    def _komi_class(self) -> int:
        """A number that only komis with the same winner on every board share."""
        komi = min(max(self.komi, -1000.0), 1000.0)
        return math.floor(komi) + math.ceil(komi)

    def dead_stones(self) -> list[int]:
        """The stones that would be captured if play went on, as judged by seeded playouts."""
        return playouts.dead_stones(self)

    def agreed_outcome(self) -> int:
        """`outcome` takes every stone to be alive, so that a search needs no judgement."""
        margin = counting.final_count(self).margin
        return (margin > 0) - (margin < 0)

    def format_ending(self) -> str:
        count = counting.final_count(self)
        cause = "Both passed" if self.passes >= 2 else "The game is at its longest"
        dead = f" Dead stones taken off: {len(count.dead)}." if count.dead else ""
        return (
            f"{cause}. Black has {count.area(0)} points, and White {count.area(1)} and "
            f"{self.komi:g} komi: {counting.result_text(count.margin)}.{dead}"
        )

    def format_move(self, move: int) -> str:
        return self.vertex(move)

    def parse_move(self, text: str) -> int:
        return notation.parse_move(self, text)

    def format_position(self) -> str:
        return notation.format_position(self)

    @classmethod
    def parse_position(cls, text: str) -> Self:
        return notation.parse_position(cls, text)

    sketch_board = pictures.hook("go")

    def __str__(self) -> str:
        return notation.diagram(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse_position({self.format_position()!r})"
