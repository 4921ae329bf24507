"""Writing judgements into a record, in a form that a later run can take out again.

A move's comment is `[%eval 0.35] [%plywise 12 $2] Mistake.`: player 0's value after it, the depth,
and the mark if we added one. The first move of a best line has `[%plywise best]`.
"""

import re

from plywise.core.notation import format_moves
from plywise.core.result import Result
from plywise.formats.records import GameRecord, Ply
from plywise.lab.analysis.judging import MISTAKES, Judgement, mate_in

_NAGS = {"blunder": 4, "mistake": 2, "inaccuracy": 6}
_MOVE_NAGS = range(1, 7)
_BEST = "[%plywise best]"
_LONGEST_LINE = 8
# Other programs join comments and wrap them, so ours is found within any text.
_OURS = re.compile(
    r"(?:\[%eval\s+[^\s\]]+\]\s*)?\[%plywise\s+(?:best|\d+)(?:\s+\$(\d))?\]"
    rf"(?:\s+(?:{'|'.join(name.capitalize() for name in MISTAKES)})\.)?\s*"
)


def annotate(record: GameRecord, judgements: list[Judgement]) -> None:
    """Replace any earlier annotations of ours. All else stays."""
    for ply, judgement in zip(record.moves, judgements, strict=True):
        _remove_ours(ply)
        player, mistake = judgement.state.player, judgement.mistake
        mark = ""
        if mistake and not any(nag in _MOVE_NAGS for nag in ply.nags):
            ply.nags.append(_NAGS[mistake])
            mark = f" ${_NAGS[mistake]}"
        words = [_value(judgement.played, player), f"[%plywise {judgement.played.depth}{mark}]"]
        if mistake:
            words.append(f"{mistake.capitalize()}.")
            moves = format_moves(judgement.state, judgement.best.line[:_LONGEST_LINE])
            line = [Ply(move) for move in moves]
            line[0].comments.append(f"{_value(judgement.best, player)} {_BEST}".strip())
            ply.variations.append(line)
        ply.comments.append(" ".join(words).strip())


def _value(result: Result, mover: int) -> str:
    """For the position after the move. A game that is won by then needs no value."""
    side = 1 if mover == 0 else -1
    if (moves := mate_in(result)) is None:
        return f"[%eval {round(side * result.value, 2) + 0.0:.2f}]"
    left = moves - (moves > 0)
    return f"[%eval #{side * left}]" if left else ""


def _remove_ours(ply: Ply) -> None:
    ours = [line for line in ply.variations if any(map(_OURS.search, line[0].comments))]
    for line in ours:
        _remove_comment(line[0])
    # A line that someone has since written about is theirs.
    untouched = [id(line) for line in ours if all(move == Ply(move.move) for move in line)]
    ply.variations = [line for line in ply.variations if id(line) not in untouched]
    _remove_comment(ply)


def _remove_comment(ply: Ply) -> None:
    kept = []
    for comment in ply.comments:
        for nag in _OURS.findall(comment):
            if nag and int(nag) in ply.nags:
                ply.nags.remove(int(nag))
        rest, found = _OURS.subn("", comment)
        if rest.strip() or not found:
            kept.append(rest.strip())
    ply.comments = kept
