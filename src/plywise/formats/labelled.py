"""Files of positions, each with the result of the game that it came from."""

import math
import re
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.formats.tables import DELIMITERS, Header, parse_rows
from plywise.notation.literals import plain, unquoted
from plywise.notation.move_lists import RESULTS
from plywise.notation.positions import format_position, parse_position
from plywise.storage.text import FilePath, held, numbered_lines

_SCORES = {word: 2 * share - 1 for word, share in RESULTS.items() if share is not None}
_SCORES |= {"win": 1, "loss": -1, "draw": 0}
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?")
# A comma is a decimal one only where something else has already ended the position.
_DECIMAL_COMMA = re.compile(r"""(.*)[;\t] *+"?([-+]?\d++,\d++)"?""")
_LAST_WORD = re.compile(r"""(.*)[\s,;|]["\[]?([^\s,;|"\[\]]++)["\]]?""")
_COLUMNS = {"position": "position", "fen": "position", "game": "game"} | dict.fromkeys(
    ("result", "outcome", "utility"), "result"
)
_SHARES = {0, 0.5, 1}
_LONGEST_RUN = 50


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
    line: int = 0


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
    rows: list[_Row] = []
    word_counts: set[int] = set()

    def parse(text: str, header: Header | None) -> _Row | Header:
        """A header that is of no use comes back, to be reported by its own line."""
        if header is not None:
            if "result" not in map(_COLUMNS.get, header.headings):
                return header
            return _row(_table_fields(text, header), game, for_mover)
        if (count := len(text.split())) not in word_counts:
            _check_is_not_only_a_position(text, game)
        row = _row(_loose_fields(text), game, for_mover)
        word_counts.add(count)
        return row

    for number, row in parse_rows(numbered_lines(held(path)), game, _COLUMNS, parse):
        if rows and time.time() >= deadline:
            warnings.warn(
                f"There was time to read only {number - 1:,} lines of {path}.", stacklevel=2
            )
            break
        if isinstance(row, Header):
            raise PlywiseError(
                f"{path}:{row.line}: A header must name the columns position and result."
            )
        if isinstance(row, PlywiseError):
            raise PlywiseError(f"{path}:{number}: {row}")
        rows.append(row._replace(position=digest(row.position), line=number))
    if not rows:
        raise PlywiseError(f"{path} has no positions in it.")

    shares = game.players == 2 and _are_shares(rows, path)
    utilities = [
        row.side * (2 * row.result - 1 if shares and row.is_number else row.result) for row in rows
    ]
    numbers = _game_numbers([row.game for row in rows], utilities)
    positions = list(map(Labelled, (row.position for row in rows), utilities, numbers))
    return LabelledFile(positions, rows[0].game is not None)


def _row(fields: dict[str, str], game: type[Game], for_mover: bool) -> _Row:
    word = fields["result"].lower().replace(" ", "")
    if word.strip("()") in _SCORES:  # Round a number, brackets may be an accountant's minus.
        word = word.strip("()")
    if for_mover and word in ("1-0", "0-1"):
        raise PlywiseError(f"{word} takes the first player's side, so leave out --for-mover.")
    result = _SCORES[word] if word in _SCORES else _number(fields["result"])
    state = parse_position(game, fields["position"])
    side = -1 if for_mover and state.player == 1 else 1
    low, high = getattr(game, "utility_range", None) or (-math.inf, math.inf)
    if word not in _SCORES and not low <= side * result <= high:
        raise PlywiseError(
            f"The result {fields['result']} is outside the game's range, {low:g} to {high:g}."
        )
    return _Row(state, side, result, word not in _SCORES, fields.get("game"))


def _check_is_not_only_a_position(line: str, game: type[Game]) -> None:
    """The last number of a FEN would pass for a result."""
    try:
        written = format_position(parse_position(game, line)).split()
    except PlywiseError:
        return
    if (len(written), written[-1:]) == (len(line.split()), line.split()[-1:]):
        raise PlywiseError(f"{line!r:.200} is not a position followed by a result.")


def _table_fields(line: str, header: Header) -> dict[str, str]:
    columns = [_COLUMNS.get(heading, "") for heading in header.headings]
    for name in filter(None, columns):
        if columns.count(name) > 1:
            raise PlywiseError(f"The header has more than one {name} column.")
    cells = header.cells(line)
    if len(cells) > len(columns) or any(columns[len(cells) :]):
        raise header.mismatch(cells)
    return dict(zip(columns, cells))


def _loose_fields(line: str) -> dict[str, str]:
    text = plain(line).rstrip(DELIMITERS + " ")
    found = _DECIMAL_COMMA.fullmatch(text) or _LAST_WORD.fullmatch(text)
    if found is None:
        raise PlywiseError(f"{text!r} is not a position followed by a result.")
    return {"position": unquoted(found[1].rstrip(DELIMITERS + " ")), "result": found[2]}


def _number(text: str) -> float:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise PlywiseError(f"The comma in the result {text} may mark thousands. Write it without.")
    spelling = text.lower().replace(",", ".")
    if _NUMBER.fullmatch(spelling) and math.isfinite(value := float(spelling)):
        return value
    raise PlywiseError(f"{text!r} is not a result. Give a number, or 1-0, 0-1 or 1/2-1/2.")


def _are_shares(rows: list[_Row], path: FilePath) -> bool:
    """Whether the numbers count a loss as 0, a draw as 0.5 and a win as 1."""
    numbers = [row for row in rows if row.is_number]
    results = {row.result for row in numbers}
    if 0.5 not in results and not {0, 1} <= results:
        return False
    if others := [row for row in numbers if row.result not in _SHARES]:
        # A few typing errors must not turn each 0 from a loss into a draw. But a file of 1, 0
        # and -1 is common, so there -1 must be much rarer to count as an error.
        rarity = 20 if 0.5 not in results and -1 in results else 3
        if 0 in results and rarity * len(others) <= len(numbers):
            raise PlywiseError(
                f"{path}:{others[0].line}: The result {others[0].result:g} is unlike the rest, "
                "which are 1, 0.5 or 0, so 0 may be a loss or a draw. "
                "Mend this line, or write each 0 as loss or draw."
            )
        return False
    if 0.5 not in results and not any(row.result == 0 and not row.is_number for row in rows):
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
