"""What a test concludes."""

from dataclasses import dataclass
from enum import StrEnum


class Grade(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    kind: str
    """A fixed word for programs, such as `backwards`."""
    message: str
