"""What a match found."""

from dataclasses import dataclass, fields
from typing import Any

from plywise.matches.statistics import format_elo


@dataclass(frozen=True)
class Score:
    """One player's results against one opponent, or against all the others."""

    player: str
    opponent: str | None
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    """The share of the points, from 0 to 1."""
    elo: float
    """Logistic Elo. `elo_low` and `elo_high` bound its 95% interval, computed over pairs."""
    elo_low: float
    elo_high: float
    pairs: tuple[int, ...]
    """How many pairs gave 0, 1/2, 1, 3/2 and 2 points. Other sets of games have more steps."""
    utility: float | None
    """The mean for a game. Its 95% interval is None until two sets of games differ."""
    utility_low: float | None
    utility_high: float | None
    lead: float | None
    """How far that is above the opponent's, with its interval, on the same openings and dice."""
    lead_low: float | None
    lead_high: float | None

    @property
    def elo_text(self) -> str:
        return format_elo(self.elo)

    @property
    def elo_interval(self) -> str:
        return f"{format_elo(self.elo_low)} to {format_elo(self.elo_high)}"


@dataclass(frozen=True)
class Effort:
    """What one player spent on the whole match."""

    moves: int
    seconds: float
    nodes: int
    depth: float
    """The mean over searches that ended without a proof; 0 if there were none."""


@dataclass(frozen=True, repr=False)
class MatchResult(Score):
    """The `Score` of the first player named, and the rest of the story."""

    measure: str
    """What tells the stronger player in this kind of game: "elo" or "utility"."""
    played: int
    """The games counted, among all the players."""
    planned: int
    """The games that the whole match has, unless it stops early."""
    verdict: str | None
    """The sequential test's: "H1", "H0", or None if it is undecided or there is none."""
    llr: float | None
    llr_bounds: tuple[float, float] | None
    standings: list[Score]
    """Each player against all the others, in the order named."""
    pairings: list[Score]
    effort: list[Effort]
    forfeits: list[int]
    """How many games each player forfeited."""
    duplicates: int
    """Games that repeat an earlier one, and not by chance. They narrow no interval."""
    capped: int
    """Games that reached the ply limit."""
    adjudicated: int
    """Games that ended early because both players agreed on the result."""
    resumed: int
    """Games that came from the record."""
    warnings: list[str]
    seconds: float
    interrupted: bool

    @property
    def comparison(self) -> str:
        """The first player is "better" or "worse" if the 95% interval says so, or "not shown"."""
        low, high = self.elo_low, self.elo_high
        if self.measure == "utility" and self.lead_low is not None and self.lead_high is not None:
            low, high = self.lead_low, self.lead_high
        return "better" if low > 0 else "worse" if high < 0 else "not shown"

    def score_fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Score)}

    def __repr__(self) -> str:
        if self.measure == "utility":
            means = (f"{s.player} {s.utility:g}" for s in self.standings if s.utility is not None)
            return f"<Mean utility in {self.played} games: {', '.join(means) or 'none'}>"
        return (
            f"<{self.player} against {self.opponent or 'the rest'}: "
            f"+{self.wins} ={self.draws} -{self.losses}, "
            f"Elo {self.elo:+.0f} ({self.elo_low:+.0f} to {self.elo_high:+.0f})"
            f"{f', {self.verdict}' if self.verdict else ''}>"
        )
