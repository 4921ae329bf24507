"""Games from the syntax that PGN and PDN share. Each format says what its moves mean."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.formats.portable_tokens import Kind, Token, split_games, tag_parts
from plywise.formats.records import Entry, GameRecord, Ply, Remark, bad_game
from plywise.notation.literals import plain
from plywise.storage.text import FilePath

DEEPEST_VARIATION = 100

_NAGS = {
    "!": 1,
    "?": 2,
    "!!": 3,
    "??": 4,
    "!?": 5,
    "?!": 6,
    "=": 10,
    "\u221e": 13,
    "+=": 14,
    "+/=": 14,
    "\u2a72": 14,
    "=+": 15,
    "=/+": 15,
    "\u2a71": 15,
    "+/-": 16,
    "\u00b1": 16,
    "-/+": 17,
    "\u2213": 17,
    "+-": 18,
    "-+": 19,
}
# As in `Nf3+-` or `Nf3N`, a novelty. After the last rank, N is a knight.
_MARKED_MOVE = re.compile(
    r"(.*[a-h][1-8](?:=?[QRBN])??|[O0]-[O0](?:-[O0])?)"
    rf"((?<![18=])N|{'|'.join(map(re.escape, _NAGS))})"
)
_KNOWN_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp")
_USUAL_CASE = {name.lower(): name for name in (*_KNOWN_TAGS, "Variant", "GameType")}
_STRAY = re.compile(r"N|e\.p\.|ep|[!?]*|(?!0000)\d+")  # Kept as comments
_LIKE_A_MOVE = re.compile(r"[A-Za-z]?[a-h1-8]{0,2}[-x]?[a-h][1-8]\S{0,3}|\d\d?([-x]\d\d?)+\*?")


def read_games(
    path: FilePath, scores: Mapping[str, float | None], replay: Callable[[GameRecord], None]
) -> Iterator[Entry]:
    """Stream a file. `replay` checks a game and respells its moves, or raises a `PlywiseError`."""
    number = 0
    for tokens in split_games(path, scores):
        if not _is_game(tokens):
            if text := _source(tokens):
                yield Remark(text)
            continue
        number += 1
        record = GameRecord(number=number)
        try:
            _fill(record, tokens, scores)
            replay(record)
        except RulesError:
            raise
        except PlywiseError as error:
            line = next(token.line for token in tokens if token.kind is not Kind.SPACE)
            yield bad_game(record, f"{path}:{line}", error, _source(tokens))
        else:
            yield record


def bad_move(ply: int, written: str, reason: object, in_variation: bool) -> IllegalMove:
    """`ply` is 0 for the first player's first move."""
    move = f"{ply // 2 + 1}{'...' if ply % 2 else '.'} {written[:40]}"
    return IllegalMove(f"move {move}{' in a variation' if in_variation else ''}: {reason}")


def _source(tokens: list[Token]) -> str:
    return "".join(token.source for token in tokens).strip()


def _is_game(tokens: list[Token]) -> bool:
    """Without tags, a game is told from a title by having two moves, or beginning with one."""
    if any(token.kind in (Kind.TAG, Kind.UNCLOSED) for token in tokens):
        return True
    words = [token.text for token in tokens if token.kind is Kind.WORD]
    moves = sum(bool(_LIKE_A_MOVE.fullmatch(word)) for word in words)
    return moves > 1 or (moves == 1 and bool(_LIKE_A_MOVE.fullmatch(words[0])))


def _marks_apart(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind is Kind.WORD and (found := _MARKED_MOVE.fullmatch(token.text)):
            yield from (token._replace(text=part) for part in found.groups())
        else:
            yield token


def _is_move_number(text: str, following: Token | None) -> bool:
    """Without its dot, it is known from a year or a time by the move that follows."""
    if following is None or not re.fullmatch(r"\d{1,3}", text):
        return False
    return following.kind is Kind.WORD or not following.text.strip(".\u2026")


def _fill(record: GameRecord, tokens: list[Token], scores: Mapping[str, float | None]) -> None:
    """Put the tags and the tree of moves, as they are written, into a record."""
    line = record.moves
    outer_lines: list[list[Ply]] = []
    waiting = record.comments  # Where a comment goes while the line has no move.
    results: list[str] = []

    def comments() -> list[str]:
        return line[-1].comments if line else waiting

    words = [token for token in _marks_apart(tokens) if token.kind is not Kind.SPACE]
    for token, following in zip_longest(words, words[1:]):
        kind, text = token.kind, token.text
        if kind is Kind.WORD:
            if text in _NAGS or re.fullmatch(r"\$\d{1,3}", text):
                if line:
                    line[-1].nags.append(_NAGS.get(text) or int(text[1:]))
                else:
                    waiting.append(text)
            elif not text.strip("+#") or _is_move_number(text, following):
                continue
            elif text in scores or _STRAY.fullmatch(text):
                comments().append(text)
            else:
                line.append(Ply(text, preface=waiting if outer_lines and not line else []))
        elif kind is Kind.COMMENT:
            comments().append(text)
        elif kind is Kind.TAG:
            name, value = tag_parts(token)
            name = _USUAL_CASE.get(name.lower(), name)
            if record.tags.get(name, value) != value:
                record.repeated_tags.append((name, record.tags[name]))
            record.tags[name] = value
        elif kind is Kind.RESULT:
            results.append(text)
            record.score = scores[text]
        elif kind is Kind.OPEN:
            if not line:
                raise PlywiseError(f"line {token.line}: A variation comes before any move.")
            if len(outer_lines) == DEEPEST_VARIATION:
                raise PlywiseError(f"Variations are nested more than {DEEPEST_VARIATION} deep.")
            outer_lines.append(line)
            line, waiting = [], []
        elif kind is Kind.CLOSE:
            if not outer_lines:
                raise PlywiseError(f"line {token.line}: A ')' closes no variation.")
            variation, line = line, outer_lines.pop()
            if variation:
                line[-1].variations.append(variation)
            else:
                line[-1].comments += waiting
        elif kind is Kind.BAD_TAG:
            raise PlywiseError(f'line {token.line}: A tag is written [Name "value"].')
        elif kind is Kind.UNCLOSED:
            raise PlywiseError(f"line {token.line}: A comment's '{{' is never closed.")
    if outer_lines:
        raise PlywiseError("A variation's '(' is never closed.")
    # The tag is what databases sort by, so it holds where the two disagree.
    if (tagged := scores.get(plain(record.tags.get("Result", "")))) is not None:
        record.score = tagged
    overruled = [text for text in results if scores[text] not in (None, record.score)]
    (line[-1].comments if line else record.comments).extend(overruled)
    record.start = plain(record.tags.get("FEN", "")) or None
