"""Writing judgements into a record, in a form that a later run can take out again.

A move's comment is `[%eval 0.35] [%plywise 12 $2] Mistake.`: player 0's value after it, the depth,
and the mark if we added one. The first move of a best line has `[%plywise best]`, and the
line's checksum, by which a later run knows that nobody has changed its moves. A game's first
comment of ours names the search's limits.
"""

import re
import zlib
from collections.abc import Iterable

from plywise.analysis.mistakes import MISTAKES, Judgement, mate_in
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.formats.records import NULL_MOVE, GameRecord, Ply
from plywise.notation.moves import display_move, format_moves

_NAGS = {"blunder": 4, "mistake": 2, "inaccuracy": 6}
_MOVE_NAGS = range(1, 7)
_BEST = "[%plywise best]"
_LONGEST_LINE = 8
# Other programs join comments and wrap them, so ours is found within any text.
_VERDICT = "|".join([*map(str.capitalize, MISTAKES), r"Best\s+move:\s+[^\s.]+"])
_OURS = re.compile(
    r"(?:\[%eval\s+[^\s\]]+\]\s*)?\[%plywise\s+(?:best|(?:line|limits)\s+[^\s\]]+|\d+)"
    rf"(?:\s+\$(\d))?\](?:\s+(?:{_VERDICT})\.)?\s*"
)
_LIMITS = re.compile(r"\[%plywise\s+limits\s+([^\s\]]+)\]")


def annotate(record: GameRecord, judgements: list[Judgement], limits: str) -> None:
    """Replace any earlier annotations of ours. All else stays."""
    remove_ours(record)
    played = [ply for ply in record.moves if ply.move != NULL_MOVE]
    for ply, judgement in zip(played, judgements, strict=True):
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
            comment = f"{_value(judgement.best, player)} {_BEST} {_checksum_tag(line)}"
            line[0].comments.append(comment.strip())
            ply.variations.append(line)
        if ply is played[0]:
            words.append(f"[%plywise limits {limits}]")
        ply.comments.append(" ".join(words).strip())


def annotate_problem(record: GameRecord, state: Game, best: Result, limits: str) -> None:
    """Give the best move of a record that is only a position."""
    remove_ours(record)
    comment = (
        f"{_value(best, state.player)} [%plywise {best.depth}] "
        f"Best move: {display_move(state, best.move)}. [%plywise limits {limits}]"
    )
    record.comments.append(comment.strip())


def remove_ours(record: GameRecord) -> str | None:
    """Take out our annotations, and give the limits under which they were made."""
    comments = [*record.comments, *(text for ply in record.moves for text in ply.comments)]
    record.comments = _without_ours(record.comments)
    for ply in record.moves:
        _remove_from(ply)
    return found[1] if (found := _LIMITS.search(" ".join(comments))) else None


def checksum(moves: Iterable[object]) -> str:
    return f"{zlib.crc32(' '.join(map(str, moves)).encode()):08x}"


def _checksum_tag(line: list[Ply]) -> str:
    return f"[%plywise line {checksum(ply.move for ply in line)}]"


def _value(result: Result, mover: int) -> str:
    """For the position after the move. A game that is won by then needs no value."""
    side = 1 if mover == 0 else -1
    if (moves := mate_in(result)) is None:
        return f"[%eval {round(side * result.value, 2) + 0.0:.2f}]"
    left = moves - 1 if moves > 0 else moves
    return f"[%eval #{side * left}]" if left else ""


def _remove_from(ply: Ply) -> None:
    kept = []
    for line in ply.variations:
        is_unchanged = _checksum_tag(line) in " ".join(" ".join(line[0].comments).split())
        _remove_comment(line[0])
        # A line that someone has since changed, or written about, is theirs.
        if not is_unchanged or any(move != Ply(move.move) for move in line):
            kept.append(line)
    ply.variations = kept
    _remove_comment(ply)


def _remove_comment(ply: Ply) -> None:
    for nag in _OURS.findall(" ".join(ply.comments)):
        if nag and int(nag) in ply.nags:
            ply.nags.remove(int(nag))
    ply.comments = _without_ours(ply.comments)


def _without_ours(comments: list[str]) -> list[str]:
    rests = (_OURS.subn("", comment) for comment in comments)
    return [rest.strip() for rest, found in rests if rest.strip() or not found]
