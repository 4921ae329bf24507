"""Files of openings. A large one is cut up unread, so that a match reads only what it plays."""

import hashlib
import random
import re
from collections.abc import Iterator
from itertools import accumulate, islice

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.formats.detection import GAMES, detect, read_record_positions
from plywise.formats.lines import COMMENT_MARKS
from plywise.formats.positions import COLUMNS, read_openings
from plywise.formats.tables import LINES_ABOVE_HEADER, parse_header
from plywise.notation.literals import plain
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
        declared = None
        if self._format == "sgf":
            from plywise.formats.sgf.splitting import declared_encoding

            declared = declared_encoding(self._path)
        self._text = read_text(self._path, declared=declared)
        if cut := _CUTS.get(self._format, _BEFORE_A_BOARD * str(path).lower().endswith(".epd")):
            self.parts = re.split(cut, self._text)
        else:
            self.parts = self._text.split("\n")

    def in_order(self) -> Iterator[Game | PlywiseError]:
        return self._read(self._path)

    def shuffled(self, seed: int) -> Iterator[Game | PlywiseError]:
        numbers = list(accumulate((part.count("\n") + 1 for part in self.parts), initial=1))
        top = islice(numbered_lines(self._path), LINES_ABOVE_HEADER)
        headers = [(number, line) for number, line in top if parse_header(line, COLUMNS)]
        header = [] if self._format in GAMES else headers[:1]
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
        # Chess books are EPD, which may have operations, and is too long to try as moves first.
        tidied = (plain(line) for _, line in numbered_lines(path))
        lines = [line for line in tidied if line and not line.startswith(COMMENT_MARKS)]
        if lines and _FEN.match(format_position(self._start)) and all(map(_FEN.match, lines)):
            return self._read_epd(path)
        return read_openings(path, self._start)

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

    def _read_epd(self, path: FilePath) -> Iterator[Game | PlywiseError]:
        from plywise.formats.epd import read_epd  # It needs the `chess` extra.

        for entry in read_epd(path):
            if isinstance(entry, PlywiseError):
                yield entry
                continue
            try:
                state = parse_position(type(self._start), entry.fen)
                if state.outcome() is not None:
                    raise PlywiseError(_OVER)
            except PlywiseError as error:
                yield PlywiseError(f"{path}:{entry.line}: {error}")
            else:
                yield state
