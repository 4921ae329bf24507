"""Files with one position or opening a line, each optionally followed by a score."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import Game
from plywise.core.literals import plain
from plywise.core.notation import format_position, legal_moves, parse_position, play_moves
from plywise.core.text import read_lines

T = TypeVar("T")

_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)")
_SCORED = re.compile(r"""(?P<position>.*?[^\s,;=:])[\s,;]+"?(?P<score>[-+]?\d+(?:\.\d+)?)"?""")
_SCORED_MOVE = re.compile(r";\s*\w+:\s*([-+]?\d+)\s*(?=;|$)")
_LONGEST_LINE = 100_000


class Entry(NamedTuple):
    """A position as the file wrote it and as read, and the number after it, if there was one."""

    text: str
    state: Game
    score: float | None


def read_positions(
    path: str | os.PathLike[str], game: type[Game]
) -> Iterator[Entry | PlywiseError]:
    """Each position in a file. A bad line yields its error, so that the rest are still read."""
    one_word = _writes_one_word(game)
    return _read(path, lambda text: _entry(game, text, one_word))


def read_openings(path: str | os.PathLike[str], start: Game) -> Iterator[Game]:
    """Where each line of a file of openings leads. The first bad line raises its error."""
    for opening in _read(path, lambda text: parse_opening(start, text)):
        if isinstance(opening, PlywiseError):
            raise opening
        yield opening


def parse_opening(start: Game, text: str) -> Game:
    """The live position that some text gives: as moves from `start`, or else as a position."""
    _check_length(text)
    try:
        state = play_moves(start, _unquoted(text))
    except IllegalMove as as_moves:
        try:
            state = _entry(type(start), text, _writes_one_word(type(start))).state
        except PlywiseError as as_position:
            raise PlywiseError(
                f"This is neither moves nor a position.\n  As moves: {as_moves}\n"
                f"  As a position: {as_position}"
            ) from None
    if not legal_moves(state):
        raise PlywiseError("The game is already over in this opening.")
    return state


def _read(path: str | os.PathLike[str], parse: Callable[[str], T]) -> Iterator[T | PlywiseError]:
    for number, line in enumerate(read_lines(path), start=1):
        text = plain(_COMMENT.sub("", line)).rstrip(",; \t")
        if not text:
            continue
        try:
            yield parse(text)
        except PlywiseError as error:
            # A position may itself begin with #, as a wall does, so only now is it a comment.
            if not text.startswith("#"):
                yield PlywiseError(f"{os.fspath(path)}:{number}: {error}")


def _check_length(text: str) -> None:
    if len(text) > _LONGEST_LINE:
        raise PlywiseError(f"The line has more than {_LONGEST_LINE:,} characters.")


def _entry(game: type[Game], text: str, one_word: bool) -> Entry:
    _check_length(text)
    if text[0] in ",;":
        raise PlywiseError(f"There is no position before the {text[0]!r}.")
    # Othello's .obf files follow a position with the score of each move: `; G8:+18; H1:+12`.
    head = text.partition(";")[0]
    if _SCORED_MOVE.match(text, len(head)):
        with suppress(PlywiseError):  # The game's own notation may look like that.
            best = max(map(int, _SCORED_MOVE.findall(text)))
            return Entry(head.rstrip(), parse_position(game, head), best)
    scored = _SCORED.fullmatch(text)
    if scored is None:
        return Entry(text, parse_position(game, _unquoted(text)), None)

    # A position's own text may end in a number. It does if the game would write it just so.
    whole = None
    if len(text.split()) != 2 or not one_word:
        with suppress(PlywiseError):
            whole = parse_position(game, text)
    if whole is not None and format_position(whole).split() == text.split():
        return Entry(text, whole, None)
    head = _unquoted(scored["position"])
    try:
        state = parse_position(game, head)
    except PlywiseError:
        if whole is None:
            raise
        return Entry(text, whole, None)
    # Nor is it a score where the rest is loosely spaced too, as in the columns `4 4 5 3`.
    if whole is not None and _pieces(head) > _pieces(format_position(state)):
        return Entry(text, whole, None)
    score = float(scored["score"])
    return Entry(head, state, int(score) if score.is_integer() else score)


def _writes_one_word(game: type[Game]) -> bool:
    with running_rules():
        return hasattr(game, "format_position") and len(format_position(game()).split()) <= 1


def _pieces(text: str) -> int:
    return len(re.split(r"[\s,;]+", text))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
