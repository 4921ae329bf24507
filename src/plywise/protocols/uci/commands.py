"""Reading a client's lines. Unknown words are skipped, as the protocol asks."""

import math
import re
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple, Self

from plywise.core.errors import PlywiseError

_COMMANDS = frozenset(
    "uci debug isready setoption register ucinewgame position go stop ponderhit quit".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\s\x00-\x1f]+")
_MOVE = re.compile(r"[a-h][1-8][a-h][1-8][qrbn]?|0000", re.IGNORECASE)
_OPTION = re.compile(r"(?:^|\s)name\s+(.*?)(?:(?<=\s)value(?:\s(.*))?)?$", re.DOTALL)
_TIMES = ("wtime", "btime", "winc", "binc", "movetime")
_COUNTS = ("movestogo", "depth", "nodes", "mate")
_LARGEST = 1e15
_FEN_FIELDS = 6


class Command(NamedTuple):
    name: str
    rest: str
    """What follows the name, with its spacing, which matters in a file's path."""
    read_at: float

    @classmethod
    def parse(cls, line: str) -> Self | None:
        for word in _WORD.finditer(line):
            if word[0] in _COMMANDS:
                return cls(word[0], line[word.end() :], perf_counter())
        return None


def parse_number(text: str) -> float | None:
    """A finite number, however large the one that was written."""
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else max(-_LARGEST, min(number, _LARGEST))


def parse_setoption(text: str) -> tuple[str, str]:
    """An option's name, and its value, which a button has none of."""
    if not (found := _OPTION.search(text)):
        raise PlywiseError("Expected: setoption name NAME value VALUE.")
    return " ".join(found[1].split()), (found[2] or "").strip()


def parse_position(text: str) -> tuple[str | None, list[str]]:
    """The FEN, or None for the usual start, and the moves from there."""
    words = _WORD.findall(text)
    end = words.index("moves") if "moves" in words else len(words)
    head, moves = words[:end], words[end + 1 :]
    if any(map(_MOVE.fullmatch, head)):
        raise PlywiseError("The word 'moves' must come before the moves.")
    if "fen" in head[:-1]:
        return " ".join(head[head.index("fen") + 1 :][:_FEN_FIELDS]), moves
    if "startpos" in head:
        return None, moves
    raise PlywiseError("Expected startpos, or fen and a FEN.")


@dataclass
class Go:
    """What `go` asks for. Times are in seconds, and counts are 1 or more."""

    asked_at: float
    times: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    searchmoves: list[str] = field(default_factory=list)
    ponder: bool = False
    infinite: bool = False

    @classmethod
    def parse(cls, text: str, asked_at: float) -> Self:
        words = _WORD.findall(text)
        go = cls(asked_at, ponder="ponder" in words, infinite="infinite" in words)
        if "searchmoves" in words:
            go.searchmoves = list(filter(_MOVE.fullmatch, words[words.index("searchmoves") :]))
        for name, following in zip(words, words[1:]):  # noqa: RUF007
            if (number := parse_number(following)) is None:
                continue
            if name in _TIMES and not go.infinite:
                go.times[name] = max(0.0, number / 1000)
            elif name in _COUNTS and (number >= 1 or name != "movestogo"):
                go.counts[name] = max(1, int(number))
        return go

    def clock(self, player: int) -> tuple[float, float] | None:
        """That side's time and increment. If only the other's is given, it has to serve."""
        for colour in "bw" if player else "wb":
            if f"{colour}time" in self.times:
                return self.times[f"{colour}time"], self.times.get(f"{'wb'[player]}inc", 0.0)
        return None
