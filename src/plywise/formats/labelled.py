"""Files of positions, each with the result of the game that it came from."""

import csv
import math
import re
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.literals import LONGEST_TEXT, plain, unquoted
from plywise.core.move_lists import RESULTS
from plywise.core.notation import format_position, parse_position
from plywise.core.text import FilePath, held, read_lines
from plywise.formats.lines import parse_lines

_SCORES = {word: 2 * share - 1 for word, share in RESULTS.items() if share is not None}
_SCORES |= {"win": 1, "loss": -1, "draw": 0}
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?")
# A comma is a decimal one only where something else has already ended the position.
_DECIMAL_COMMA = re.compile(r"""(.*)[;\t] *+"?([-+]?\d++,\d++)"?""")
_LAST_WORD = re.compile(r"""(.*)[\s,;|]["\[]?([^\s,;|"\[\]]++)["\]]?""")
_LIKE_A_HEADER = re.compile(r'(?!#)(.*[,;\t|])?"?position"?($|[,;\t|])', re.IGNORECASE)
_COLUMNS = {"position": "position", "fen": "position", "game": "game"} | dict.fromkeys(
    ("result", "outcome", "utility"), "result"
)
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LONGEST_RUN = 50

_Lines = Iterator[tuple[int, str]]


class Labelled(NamedTuple):
    position: Any
    utility: float
    """Player 0's."""
    game: int
    """Positions that may come from one game share this number."""


class LabelledFile(NamedTuple):
    positions: list[Labelled]
    names_games: bool
    """Whether the file itself says which positions belong to one game."""


class _Row(NamedTuple):
    position: Any
    side: int
    """What turns the result into player 0's: 1 or -1."""
    result: float
    is_number: bool
    game: str | None


class _Header(NamedTuple):
    delimiter: str
    columns: list[str]


def read_labelled(
    path: FilePath,
    game: type[Game],
    *,
    for_mover: bool = False,
    digest: Callable[[Game], Any] = lambda state: state,
    deadline: float = math.inf,
) -> LabelledFile:
    """Read lines of `POSITION RESULT`, or a table with the columns position, result and game.

    Results take player 0's side, or with `for_mover` that of the player to move. Only the
    `digest` of each position is kept. At `deadline`, a `time.time()`, reading ends with a warning.
    """
    header, lines = _find_header(path, enumerate(read_lines(held(path)), start=1))
    rows: list[_Row] = []

    def parse(text: str) -> _Row | None:
        if header is None and not rows:
            _check_is_not_only_a_position(text, game)
        return None if header and _header(text) == header else _row(text, header, game, for_mover)

    for number, row in parse_lines(lines, game, parse):
        if rows and time.time() >= deadline:
            warnings.warn(
                f"There was time to read only {number - 1:,} lines of {path}.", stacklevel=2
            )
            break
        if isinstance(row, PlywiseError):
            raise PlywiseError(f"{path}:{number}: {row}")
        if row is not None:
            rows.append(row._replace(position=digest(row.position)))
    if not rows:
        raise PlywiseError(f"{path} has no positions in it.")

    shares = game.players == 2 and _are_shares(rows, path)
    utilities = [row.side * (2 * row.result - 1 if shares else row.result) for row in rows]
    numbers = _game_numbers([row.game for row in rows], utilities)
    positions = list(map(Labelled, (row.position for row in rows), utilities, numbers))
    return LabelledFile(positions, rows[0].game is not None)


def _find_header(path: FilePath, lines: _Lines) -> tuple[_Header | None, _Lines]:
    """A table's header, if there is one, and the lines of positions."""
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    for index, (_, line) in enumerate(top):
        if header := _header(line):
            return header, chain(top[index + 1 :], lines)
    for number, line in top:
        if _LIKE_A_HEADER.match(line.strip()):
            raise PlywiseError(
                f"{path}:{number}: A header must name the columns position and result."
            )
    return None, chain(top, lines)


def _header(line: str) -> _Header | None:
    line = plain(line).lower().lstrip("# ")
    if len(line) > LONGEST_TEXT or not re.search("position|fen", line):
        return None
    for delimiter in _DELIMITERS + " ":
        columns = [_COLUMNS.get(cell, "") for cell in _cells(line, delimiter)]
        if "position" in columns and "result" in columns:
            return _Header(delimiter, columns)
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    (cells,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [plain(cell) for cell in cells]


def _row(line: str, header: _Header | None, game: type[Game], for_mover: bool) -> _Row:
    fields = _loose_fields(line) if header is None else _table_fields(line, header)
    word = fields["result"].lower().replace(" ", "")
    if word.strip("()") in _SCORES:  # Round a number, brackets may be an accountant's minus.
        word = word.strip("()")
    if for_mover and word in ("1-0", "0-1"):
        raise PlywiseError(f"{word} takes the first player's side, so leave out --for-mover.")
    result = _SCORES[word] if word in _SCORES else _number(fields["result"])
    state = parse_position(game, fields["position"])
    side = -1 if for_mover and state.player == 1 else 1
    return _Row(state, side, result, word not in _SCORES, fields.get("game"))


def _check_is_not_only_a_position(line: str, game: type[Game]) -> None:
    """The last number of a FEN would pass for a result."""
    try:
        written = format_position(parse_position(game, line))
    except PlywiseError:
        return
    if written == line:
        raise PlywiseError(f"{line!r:.200} is not a position followed by a result.")


def _table_fields(line: str, header: _Header) -> dict[str, str]:
    for name in filter(None, header.columns):
        if header.columns.count(name) > 1:
            raise PlywiseError(f"The header has more than one {name} column.")
    cells = _cells(line, header.delimiter)
    needed = max(index for index, name in enumerate(header.columns) if name) + 1
    counts = f"The header has {len(header.columns)} columns, and this line has {len(cells)}."
    if len(cells) < needed:
        raise PlywiseError(counts)
    if any(cells[len(header.columns) :]):
        raise PlywiseError(f"{counts} Put a position that holds {header.delimiter!r} in quotes.")
    return dict(zip(header.columns, cells))


def _loose_fields(line: str) -> dict[str, str]:
    text = plain(line).rstrip(_DELIMITERS + " ")
    found = _DECIMAL_COMMA.fullmatch(text) or _LAST_WORD.fullmatch(text)
    if found is None:
        raise PlywiseError(f"{text!r} is not a position followed by a result.")
    return {"position": unquoted(found[1].rstrip(_DELIMITERS + " ")), "result": found[2]}


def _number(text: str) -> float:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise PlywiseError(f"The comma in the result {text} may mark thousands. Write it without.")
    spelling = text.lower().replace(",", ".")
    if _NUMBER.fullmatch(spelling) and math.isfinite(value := float(spelling)):
        return value
    raise PlywiseError(f"{text!r} is not a result. Give a number, or 1-0, 0-1 or 1/2-1/2.")


def _are_shares(rows: list[_Row], path: FilePath) -> bool:
    """Whether the results count a loss as 0, a draw as 0.5 and a win as 1."""
    results = {row.result for row in rows}
    if not all(row.is_number for row in rows) or not {0, 1} <= results <= {0, 0.5, 1}:
        return False
    if 0.5 not in results:
        warnings.warn(
            f"Every result in {path} is 0 or 1, so 0 is read as a loss. "
            "If it is a draw, write it as 1/2-1/2.",
            stacklevel=3,
        )
    return True


def _game_numbers(names: list[str | None], utilities: list[float]) -> Iterator[int]:
    """By the file's names for its games; without them, by runs of lines with one result."""
    numbers: dict[object, int] = {}
    run_start = 0
    for index, name in enumerate(names):
        if utilities[index] != utilities[run_start] or index - run_start == _LONGEST_RUN:
            run_start = index
        yield numbers.setdefault(name or run_start, len(numbers))
