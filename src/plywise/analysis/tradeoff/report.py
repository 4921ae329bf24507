"""What a trade-off found, in figures and in words."""

from dataclasses import dataclass
from typing import Self

from plywise.matches.result import Effort, MatchResult, Score


@dataclass(frozen=True)
class Pace:
    """One side's means for a move."""

    seconds: float
    nodes: float
    depth: float
    """Over the searches that ended without a proof; 0 if there were none."""

    @classmethod
    def of(cls, effort: Effort) -> Self:
        moves = max(effort.moves, 1)
        return cls(effort.seconds / moves, effort.nodes / moves, effort.depth)


@dataclass(frozen=True)
class Bout(Score):
    """One match, from the cheap evaluation's side: at a depth of its own, or at equal time."""

    depth: int | None
    time: float | None
    duplicates: int
    cheap: Pace
    costly: Pace

    @classmethod
    def of(cls, result: MatchResult, depth: int | None = None, time: float | None = None) -> Self:
        cheap, costly = map(Pace.of, result.effort)
        return cls(
            **result.score_fields(),
            depth=depth,
            time=time,
            duplicates=result.duplicates,
            cheap=cheap,
            costly=costly,
        )

    @property
    def depths(self) -> str:
        """The depths reached, as text. A side whose every search was a proof has none."""
        return " / ".join(f"{p.depth:.1f}" if p.depth else "-" for p in (self.cheap, self.costly))

    @property
    def winner(self) -> str | None:
        """`cheap` or `costly`, if the interval leaves no doubt."""
        return "cheap" if self.elo_low > 0 else "costly" if self.elo_high < 0 else None


@dataclass(frozen=True)
class Tradeoff:
    game: str
    cheap: str
    costly: str
    depth: int
    """The costly evaluation's, in every match of `by_depth`."""
    by_depth: list[Bout]
    by_time: list[Bout]
    warnings: list[str]

    @property
    def break_even(self) -> Bout | None:
        """The shallowest match from which on the cheap evaluation scores at least half."""
        found = None
        for bout in reversed(self.by_depth):
            if bout.elo < 0:
                break
            found = bout
        return found

    @property
    def winner(self) -> str | None:
        """At equal time: the side that clearly wins some match, and clearly loses none."""
        winners = {bout.winner for bout in self.by_time} - {None}
        return winners.pop() if len(winners) == 1 else None

    @property
    def depth_verdict(self) -> str:
        bout, last = self.break_even, self.by_depth[-1]
        if bout is None:
            behind = "is still behind" if last.winner else "is not shown to have caught up"
            return f"At depth {last.depth} the cheap one {behind}."
        if bout.depth == self.depth:
            return "The cheap one scores at least half with no extra depth."
        ratio = bout.cheap.seconds / bout.costly.seconds if bout.costly.seconds else 1
        return (
            f"The cheap one catches up at about depth {bout.depth}, "
            f"where it takes {ratio:,.1f} times as long a move."
        )

    @property
    def time_verdict(self) -> str:
        if self.winner == "costly":
            return "The costly one is stronger at equal time: it is worth its cost."
        if self.winner == "cheap":
            return "The cheap one is stronger at equal time: the costly one is not worth its cost."
        if any(bout.winner for bout in self.by_time):
            return "Which is stronger depends on the time."
        return "Neither is clearly stronger at equal time. More games would narrow the intervals."
