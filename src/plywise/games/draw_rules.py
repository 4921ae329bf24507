"""Draws by repetition and by lack of progress, for any game whose pieces can go back."""

from typing import ClassVar

from plywise import Bits, Game

_HISTORY = ("earlier", "repetitions", "repeated")


class DrawRules(Game):
    """A base class. A position carries the keys of those before it, back to the last progress.

    A subclass ends `play` with `self.note(...)`, and has `outcome` give 0 if `self.is_drawn()`.
    Positions that differ only in their history compare equal.
    """

    patience = 100
    """So many plies without progress are a draw."""
    history_fields: ClassVar[tuple[str, ...]] = (*_HISTORY, "idle")

    idle: int = 0
    """Plies since the last move that cannot be undone."""
    earlier: list[Bits]
    repetitions: int = 0
    """How often this position has come up before."""
    repeated: Bits = Bits(0)
    """The sum of the keys that have come up twice. Mix it into `table_key`: it tells apart
    positions from which a winning line might run into a third repetition."""

    @classmethod
    def prepare(cls) -> None:
        cls.earlier = [Bits(0)] * cls.patience

    def note(self, before: Bits, after: Bits, progress: bool) -> None:
        """Record a move, given the keys of both positions. A key covers whose turn it is."""
        self.repetitions = 0
        if progress:
            self.idle, self.repeated = 0, Bits(0)
            return
        if self.idle < self.patience:
            self.earlier[self.idle] = before
            for ply in range(self.idle + 1):
                self.repetitions += self.earlier[ply] == after
        self.idle += 1
        if self.repetitions:
            self.repeated += after

    def is_drawn(self) -> bool:
        return self.repetitions >= 2 or self.idle >= self.patience

    def repeats(self) -> bool:
        return self.repetitions > 0

    def plies_to_draw(self) -> int:
        return 0 if self.is_drawn() else self.patience - self.idle

    def safe_plies(self) -> int:
        """A line may pass through any earlier position, so none may be one short of a draw."""
        again = self.copy()
        again.repetitions = 1
        return 0 if self.repeated or again.is_drawn() else self.plies_to_draw()

    def book_key(self) -> str:
        """The position without its history or its clock, so that transpositions share it."""
        if hasattr(self, "format_position"):
            return self.format_position()
        names = [name for name in self._fields if name not in (*_HISTORY, "idle")]
        return repr([getattr(self, name) for name in names])

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._present() == other._present()

    def __hash__(self) -> int:
        return hash(self._present())

    def _present(self) -> object:
        return self._frozen_fields(without=_HISTORY)
