"""Who plays whom, in which seat, and in what order."""

from collections.abc import Sequence
from itertools import combinations


class Schedule:
    """Games come in sets that share an opening and dice, so that seats and luck cancel.

    In a set each player of a line-up takes each seat once: with two seats, that is a pair. If the
    game has one seat, a set is a game for each player. Every round has a set for each line-up.
    """

    def __init__(self, players: int, seats: int, games: int) -> None:
        """`games` is for each line-up. If there are seats to spare, the last player fills them."""
        self.seats = seats
        self.pairings = list(combinations(range(players), 2))
        self.set_size = players if seats == 1 else seats
        everyone = [min(entry, players - 1) for entry in range(max(players, seats))]
        self._lineups = list(combinations(everyone, self.set_size))
        sets_a_lineup = (games + seats - 1) // seats
        self.games = sets_a_lineup * self.set_size * len(self._lineups)

    def round(self, game: int) -> int:
        return game // self.set_size // len(self._lineups)

    def players(self, game: int) -> list[int]:
        """Who sits in each seat."""
        number, turn = divmod(game, self.set_size)
        first, *rest = lineup = self._lineups[number % len(self._lineups)]
        if self.seats == 1:
            return [lineup[turn]]
        # Rotation alone would always put a player after the same neighbour.
        circle = [first, *_permutation(rest, self.round(game))]
        return [circle[(seat - turn) % self.seats] for seat in range(self.seats)]


def _permutation(items: Sequence[int], number: int) -> list[int]:
    """Successive numbers go through every order, and then start again."""
    left, order = list(items), []
    while left:
        number, place = divmod(number, len(left))
        order.append(left.pop(place))
    return order
