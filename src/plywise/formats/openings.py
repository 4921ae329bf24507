"""Files of openings. A large one is cut up unread, so that a match reads only what it plays."""

import hashlib
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import accumulate, islice

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.formats.detection import GAMES, detect, read_record_positions
from plywise.formats.positions import COLUMNS, parse_entry, parse_position_lines, writes_one_word
from plywise.formats.tables import LINES_ABOVE_HEADER, parse_header
from plywise.notation.literals import check_size, plain
from plywise.notation.move_lists import parse_moves
from plywise.notation.positions import format_position, parse_position
from plywise.storage.text import Excerpt, FilePath, held, numbered_lines, read_text

_OVER = "The game is already over in this opening."
_FEN = re.compile(r"\s*[1-8pnbrqk]+(/[1-8pnbrqk]+){7}\s+[wb]\s+[-a-z]", re.IGNORECASE)
# The end of the line before an opening. A cut that is missed only leaves two in one part.
_AFTER_A_RESULT = r"\n(?:(?<=[*012]\n)|(?<=[*012] \n))(?=\s*+(?:\[[A-Za-z]|1\.(?!\.)))"
_CUTS = {
    "pgn": _AFTER_A_RESULT,
    "pdn": _AFTER_A_RESULT,
    "sgf": r"\n(?=\(;[^;]{0,1000}?(?:GM|FF|SZ)\[)",
}
_BEFORE_A_BOARD = r"\n(?=[^\s/]++/)"


class OpeningsFile:
    """A line or a recorded game for each opening."""

    def __init__(self, path: FilePath, start: Game) -> None:
        self._path, self._start = held(path), start
        self._format = detect(self._path)
        self._is_chess = bool(_FEN.match(format_position(start)))
        self._text = read_text(self._path)
        cut = _BEFORE_A_BOARD if str(path).lower().endswith(".epd") else "\n"
        self.parts = re.split(_CUTS.get(self._format, cut), self._text)

    def in_order(self) -> Iterator[Game | PlywiseError]:
        return self._read(self._path)

    def shuffled(self, seed: int) -> Iterator[Game | PlywiseError]:
        numbers = list(accumulate((part.count("\n") + 1 for part in self.parts), initial=1))
        top = islice(numbered_lines(self._path), LINES_ABOVE_HEADER)
        headers = [(number, line) for number, line in top if parse_header(line, COLUMNS)]
        header = [] if self._format in GAMES else headers[:1]
        # A shuffle that is done one draw at a time. A resumed match needs this very order.
        rng, waiting = random.Random(seed), list(range(len(self.parts)))
        while waiting:
            place = rng.randrange(len(waiting))
            waiting[place], waiting[-1] = waiting[-1], waiting[place]
            index = waiting.pop()
            if not header or numbers[index] > header[0][0]:
                lines = enumerate(self.parts[index].split("\n"), start=numbers[index])
                yield from self._read(Excerpt(self._path, [*header, *lines]))

    def digest(self) -> str:
        return hashlib.sha256(self._text.encode()).hexdigest()[:16]

    def _read(self, path: FilePath) -> Iterator[Game | PlywiseError]:
        if self._format in GAMES:
            return self._read_records(path)
        return parse_position_lines(path, type(self._start), lambda text, _: self._opening(text))

    def _read_records(self, path: FilePath) -> Iterator[Game | PlywiseError]:
        ends = read_record_positions(path, self._format, type(self._start), as_problems=False)
        for number, end in enumerate(ends, start=1):
            if not isinstance(end, PlywiseError) and not legal_moves(end):
                end = PlywiseError(f"{path}: game {number}: {_OVER}")
            if isinstance(end, PlywiseError) and isinstance(path, Excerpt):
                # A game's number is not known, but its line is.
                cause = re.sub(r".*?: game \d+:?", "", str(end), count=1)
                line = next(number for number, text in path.lines if text.strip())
                end = PlywiseError(f"{path}:{line}:{cause}")
            yield end

    def _opening(self, text: str) -> Game:
        if not (self._is_chess and _FEN.match(text)):
            return parse_opening(self._start, text)
        game = type(self._start)
        try:
            state = parse_position(game, text)
        except PlywiseError:
            if "moves" in text.partition('"')[0].split():  # It would pass for an operation of EPD.
                raise
            # Books in EPD may have any operations, and castling rights that cannot be used.
            from plywise.formats.epd import parse_problem

            state = parse_position(game, parse_problem(0, text).fen)
        return _unfinished(state)


def parse_opening(start: Game, text: str) -> Game:
    """The live position that some text gives: as moves from `start`, or else as a position."""
    check_size(text)
    game, text = type(start), plain(text)
    try:
        moves = parse_moves(start, text)
    except IllegalMove as as_moves:
        try:
            state = parse_entry(game, text, writes_one_word(game)).state
        except PlywiseError as as_position:
            raise PlywiseError(
                f"This is neither moves nor a position.\n  As moves: {as_moves}\n"
                f"  As a position: {as_position}"
            ) from None
    else:
        state = reduce(after, moves, start)
        if len(moves) > 1 and text.isalnum():  # One word is a position if it can be.
            with suppress(PlywiseError):
                state = parse_position(game, text)
    return _unfinished(state)


def _unfinished(state: Game) -> Game:
    if not legal_moves(state):
        raise PlywiseError(_OVER)
    return state
