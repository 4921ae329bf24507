"""Which games of a match were bound to repeat an earlier one, and so are no evidence."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from plywise.formats.match_record import RecordedGame


class Repeats:
    """Games that dice or a random player make alike are fair samples, and are not duplicates.

    A function or a die may look random and never vary. So chance is credited to a line-up only once
    it has played two different games from one start. A clock varies games too, but not by chance.
    """

    def __init__(self, may_vary: Sequence[bool]) -> None:
        """`may_vary` says for each player whether chance can have a part in its games."""
        self._may_vary = may_vary
        self._varied: set[frozenset[int]] = set()
        self._duplicates: Counter[frozenset[int]] = Counter()
        self._starts: set[bytes] = set()
        self._games: set[bytes] = set()

    @property
    def duplicates(self) -> int:
        return self._duplicates.total()

    def add(self, games: list[RecordedGame]) -> bool:
        """Note a set, and say whether it has a duplicate in it."""
        lineup = frozenset(player for game in games for player in game.players)
        repeats = sum(lineup not in self._varied and self._is_known(game, lineup) for game in games)
        if lineup in self._varied:
            del self._duplicates[lineup]
            return False
        self._duplicates[lineup] += repeats
        return repeats > 0

    def _is_known(self, game: RecordedGame, lineup: frozenset[int]) -> bool:
        # The same opening moves in another order, and then the same game, are a transposition.
        whole = _digest(game.players, game.position, sorted(game.opening), game.moves, game.score)
        is_known = whole in self._games
        self._games.add(whole)
        if any(self._may_vary[player] for player in lineup):
            start = _digest(game.players, game.position, game.opening)
            if start in self._starts and not is_known:
                self._varied.add(lineup)
            self._starts.add(start)
        return is_known


def _digest(*parts: object) -> bytes:
    return blake2b(repr(parts).encode(), digest_size=8).digest()
