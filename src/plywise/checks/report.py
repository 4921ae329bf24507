"""What a check found."""

import shlex
from dataclasses import dataclass, field
from typing import Literal

from plywise.core.errors import RulesError


class Mistake(RulesError):
    """A breach of the contract. `kind` is a short name for programs to match."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Finding:
    """One fault. `moves` leads to it from the start, as `--moves` takes them."""

    severity: Literal["error", "warning"]
    kind: str
    message: str
    moves: str | None = None

    def __str__(self) -> str:
        lines = f"{self.severity}: {self.message}".splitlines()
        if self.moves is not None:
            replay = f"--moves {shlex.quote(self.moves)}"
            lines.append(f"To get there: {replay}" if self.moves else "This is at the start.")
        return "\n  ".join(lines)


@dataclass
class Report:
    """The result of `check`. `compiled` is None if compiling was not tried."""

    game: str
    games: int = 0
    positions: int = 0
    compiled: bool | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def ok(self) -> bool:
        """True unless there is an error. A warning is about something that may be intended."""
        return not self.errors

    def warn(self, kind: str, message: str, moves: str | None = None) -> None:
        """Add a warning, unless there is one of its kind already."""
        if all(finding.kind != kind for finding in self.findings):
            self.findings.append(Finding("warning", kind, message, moves))

    def __str__(self) -> str:
        games = f"{self.games:,} random game{'s' * (self.games != 1)}"
        positions = f"{self.positions:,} position{'s' * (self.positions != 1)}"
        lines = [f"{self.game}: checked {positions} in {games}."]
        if self.compiled and self.ok:
            lines.append("It compiles, and the compiled rules agree with Python.")
        lines += [f"\n{finding}" for finding in self.findings]
        if not self.findings:
            lines.append("No mistakes found.")
        return "\n".join(lines)
