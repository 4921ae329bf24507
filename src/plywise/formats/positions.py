"""Files with one position a line, each optionally followed by a score."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.formats.detection import GAMES, detect, read_record_positions
from plywise.formats.lines import epd_lines
from plywise.formats.tables import Header, parse_rows
from plywise.notation.literals import is_cell_error, unquoted
from plywise.notation.move_lists import RESULTS
from plywise.notation.positions import format_position, parse_position
from plywise.storage.text import FilePath, numbered_lines

T = TypeVar("T")

_POSITION_HEADINGS = ("position", "fen", "epd", "board", "moves", "opening", "pgn")
_SCORE_HEADINGS = ("score", "value", "result", "outcome", "utility", "eval")
COLUMNS = dict.fromkeys(_POSITION_HEADINGS, "position") | dict.fromkeys(_SCORE_HEADINGS, "result")

_NUMBER = r"[-+]?(?>\d{1,15}(?:\.\d+)?(?:[eE][-+]\d\d?)?)"
_SCORED = re.compile(rf'(?P<position>.*?[^\s,;=:])[\s,;]++"?(?P<score>{_NUMBER})"?')
_SCORED_MOVE = re.compile(r";\s*\w+:\s*([-+]?\d{1,15})\s*(?=;|$)")
_DECIMAL_COMMA = re.compile(r'([;\t] *+"?[-+]?\d++),(\d++"?)$')


class Entry(NamedTuple):
    """A position as the file wrote it and as read, and the number after it, if there was one."""

    text: str
    state: Game
    score: float | None


def read_positions(path: FilePath, game: type[Game]) -> Iterator[Entry | PlywiseError]:
    """Each position in a file. A bad line yields its error, so that the rest are still read."""
    # A pipe is not looked into first, so that it can be of any length.
    if os.path.isfile(path) and (name := detect(path)) in GAMES:
        for state in read_record_positions(path, name, game, as_problems=True):
            if isinstance(state, PlywiseError):
                yield state
            else:
                yield Entry(format_position(state), state, None)
        return
    one_word = writes_one_word(game)

    def parse(text: str, score: str | None) -> Entry:
        if score is None:
            return parse_entry(game, text, one_word)
        return Entry(text, parse_position(game, text), _score(score.replace(",", ".")))

    yield from parse_position_lines(path, game, parse)


def parse_position_lines(
    path: FilePath, game: type[Game], parse: Callable[[str, str | None], T]
) -> Iterator[T | PlywiseError]:
    """`parse` gets a line and None, or a table's cells for the position and the score."""
    lines = epd_lines(path) if str(path).lower().endswith(".epd") else numbered_lines(path)
    rows = parse_rows(lines, game, COLUMNS, lambda text, header: parse(*_cells(text, header)))
    for number, value in rows:
        if isinstance(value, PlywiseError):
            yield PlywiseError(f"{path}:{number}: {value}")
        else:
            yield value


def _cells(line: str, header: Header | None) -> tuple[str, str | None]:
    if header is None:
        return line.rstrip(",; \t"), None
    headings, cells = header.headings, header.cells(line)
    position = next(name for name in _POSITION_HEADINGS if name in headings)
    score = next((name for name in _SCORE_HEADINGS if name in headings), None)
    if headings[0] == position and len(headings) == 2:
        if len(cells) != 2:  # The position has the delimiter in it, or is all that there is.
            return _cells(line, None)
        if re.fullmatch(_NUMBER, cells[1]):
            score = headings[1]
    named = dict(zip(headings, cells))
    if len(cells) > len(headings) or position not in named:
        raise header.mismatch(cells)
    if not named[position]:
        raise PlywiseError(f"Its {position} is empty.")
    return named[position], named.get(score, "") if score else ""


def _score(text: str) -> float | None:
    """None for an empty cell, or one such as `win` or `1-0`."""
    if re.fullmatch(_NUMBER, text):
        return int(score) if (score := float(text)).is_integer() else score
    if is_cell_error(text) or (re.match(r"[-+(]?\d", text) and text not in RESULTS):
        raise PlywiseError(f"The score {text!r:.40} is not a number.")
    return None


def parse_entry(game: type[Game], text: str, one_word: bool) -> Entry:
    """A position and perhaps a score. `one_word` is what `writes_one_word` says of the game."""
    if text[0] in ",;":
        raise PlywiseError(f"There is no position before the {text[0]!r}.")
    # Othello's .obf files follow a position with the score of each move: `; G8:+18; H1:+12`.
    head = text.partition(";")[0]
    if _SCORED_MOVE.match(text, len(head)):
        with suppress(PlywiseError):  # The game's own notation may look like that.
            best = max(map(int, _SCORED_MOVE.findall(text)))
            return Entry(head.rstrip(), parse_position(game, head), best)
    scored = _SCORED.fullmatch(_DECIMAL_COMMA.sub(r"\1.\2", text))
    if scored is None:
        return Entry(text, parse_position(game, unquoted(text)), None)

    # A position's own text may end in a number. It does if the game would write it just so.
    whole = None
    if len(text.split()) != 2 or not one_word:
        with suppress(PlywiseError):
            whole = parse_position(game, text)
    if whole is not None and _words(format_position(whole)) == _words(text):
        return Entry(text, whole, None)
    head = unquoted(scored["position"])
    try:
        state = parse_position(game, head)
    except PlywiseError:
        if whole is None:
            raise
        return Entry(text, whole, None)
    # If the rest has more gaps than the game writes, as in `4 4 5 3`, the last gap is one of them.
    if whole is not None and _pieces(head) > _pieces(format_position(state)):
        if one_word and re.fullmatch(r"\d\d+[\s,;]+[\d\s,;]*\b\d", text):
            raise PlywiseError(f"{text!r:.200} may be one position, or one and several numbers.")
        return Entry(text, whole, None)
    return Entry(head, state, _score(scored["score"]))


def writes_one_word(game: type[Game]) -> bool:
    with running_rules():
        return hasattr(game, "format_position") and len(format_position(game()).split()) <= 1


def _pieces(text: str) -> int:
    return len(re.split(r"[\s,;]+", text))


def _words(text: str) -> list[str]:
    return text.replace(", ", ",").split()
