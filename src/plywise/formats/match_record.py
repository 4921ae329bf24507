"""A match on disk: a line of JSON for its settings, and then one for each game as it ends."""

import codecs
import json
import math
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.storage.documents import json_object, parse_first_line
from plywise.storage.writing import CURE

FORMAT, VERSION = "plywise-match", 1
RULES, PLY_LIMIT, FORFEIT, ADJUDICATION = "rules", "ply limit", "forfeit", "adjudication"
RESIGNATION = "resignation"

_LONGEST_LINE = 1 << 26
_SECONDS_UNSYNCED = 1.0
_GAME_START = b'{"game": '


class Work(NamedTuple):
    """What one player spent on one game."""

    moves: int
    seconds: float
    nodes: int
    unproven: int
    """Searches that ended without a proof. A proof's depth says nothing about speed."""
    depths: int
    """The sum of their depths."""


class RecordedGame(NamedTuple):
    game: int
    """Its place in the schedule, from 0. Successive games form a pair, or a larger set."""
    players: list[int]
    """Who sat in each seat, by place in the settings."""
    score: float
    """Player 0's: 1, 0.5 or 0."""
    ending: str
    reason: str | None
    """Why the loser forfeited, or why the game was adjudicated."""
    utilities: list[float] | None
    """Each seat's, if the rules ended it. With over two seats, a forfeit is -1 among zeros."""
    position: str | None
    """Where it began, if not at the match's start."""
    opening: list[str]
    moves: list[str]
    work: list[Work]

    def forfeiter(self) -> int:
        """The seat that forfeited this game."""
        return self.utilities.index(-1) if self.utilities else round(self.score)


class MatchRecord:
    """An open record. Read `saved` to its end before calling `append`."""

    def __init__(
        self, path: str | os.PathLike[str], settings: dict[str, Any], force: bool = False
    ) -> None:
        """With `force`, what the file holds is dropped, but only once there is a game to save."""
        if not isinstance(path, str | os.PathLike):
            raise PlywiseError(f"record is the path of a file, not {path!r}.")
        self._path, self._preamble = os.fspath(path), ""
        self._synced, self._replacing = -math.inf, force
        self._header = json.dumps({"format": FORMAT, "version": VERSION} | settings, default=float)
        if os.path.exists(path) and not os.path.isfile(path):
            raise PlywiseError(f"Cannot keep a record in {self._path}: it is not a file.")
        try:
            self._file = open(path, "a+b")  # noqa: SIM115 (`close` closes it)
        except OSError as error:
            raise self._unwritable(error) from None
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise PlywiseError(f"Another match is writing to {self._path}.") from None
            except OSError:
                pass  # Some network file systems have no locks.

    def saved(self, check: Callable[[RecordedGame], None]) -> Iterator[RecordedGame]:
        """The games so far. `check` raises a `ValueError` for one that cannot be in this match.

        The file changes only after all of it has proved sound, and only to mend a torn last line.
        """
        if self._replacing:
            self._preamble = f"{self._header}\n"
            return
        self._file.seek(0)
        started, sound, ended = False, 0, True
        lines = iter(lambda: self._file.readline(_LONGEST_LINE), b"")
        for number, raw in enumerate(lines, start=1):
            line = raw.removeprefix(codecs.BOM_UTF8).strip()
            is_last = not raw.endswith(b"\n") and len(raw) < _LONGEST_LINE
            if is_last and self._is_torn(line, started):
                break
            sound, ended = sound + len(raw), raw.endswith(b"\n")
            if line and started:
                yield self._game(line, number, check)
            elif line:
                self._check_header(line, number)
                started = True
        if sound < self._file.seek(0, os.SEEK_END):
            self._file.truncate(sound)
        # The settings wait for a game, so that a match that cannot start does not claim the file.
        self._preamble = "" if ended else "\n"
        if not started:
            self._preamble += f"{self._header}\n"

    def append(self, games: list[RecordedGame]) -> None:
        text = self._preamble + "".join(f"{_line(game)}\n" for game in games)
        try:
            if self._replacing:
                self._file.truncate(0)
            self._file.write(text.encode())
            self._file.flush()
            # A kill loses nothing now. Against a power cut, the disk is waited for now and then.
            if time.monotonic() - self._synced >= _SECONDS_UNSYNCED:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            raise self._unwritable(error) from None
        self._preamble, self._replacing = "", False

    def close(self) -> None:
        with suppress(OSError), self._file:
            os.fsync(self._file.fileno())

    def _unwritable(self, error: OSError) -> PlywiseError:
        return PlywiseError(f"Cannot write {self._path}: {error.strerror}.")

    def _is_torn(self, line: bytes, started: bool) -> bool:
        """Whether this is the first part of a line of ours. A power cut may add zeros to it."""
        padded, line = line.endswith(b"\0"), line.rstrip(b"\0")
        if not started:
            return self._header.encode().startswith(line)
        if b"\r" in line or line[: len(_GAME_START)] != _GAME_START[: len(line)]:
            return False
        return padded or json_object(line) is None

    def _check_header(self, line: bytes, number: int) -> None:
        place = f"{self._path}:{number}"
        found = parse_first_line(line, place, FORMAT, VERSION)
        if b"\0" in line[:8]:
            raise PlywiseError(
                f"{place}: This is not UTF-8 text, as a match record must be. {CURE}"
            )
        if json_object(line) is None and b"\r" in line:
            raise PlywiseError(f"{place}: Its lines end in CR, and a match record's need LF.")
        if found is None:
            raise PlywiseError(
                f"{place}: This is not the first line of a match record, so the file is left as "
                f"it is. {CURE}"
            )
        wanted = json.loads(self._header)
        # A player may be renamed, and its weights file moved.
        if change := _difference(found | {"names": None}, wanted | {"names": None}, ""):
            raise PlywiseError(
                f"{place}: This is the record of another match: {change}. "
                f"Only the same settings resume it. {CURE}"
            )

    def _game(
        self, line: bytes, number: int, check: Callable[[RecordedGame], None]
    ) -> RecordedGame:
        try:
            game = _game_in(line)
            check(game)
        except ValueError as error:
            raise PlywiseError(
                f"{self._path}:{number}: This line is damaged: {error}. The file is left as it "
                "is. Delete the line, and any game that is missing will be played again."
            ) from None
        return game


def _line(game: RecordedGame) -> str:
    text = json.dumps(game._asdict())
    return f'{text[:-1]}, "crc": {zlib.crc32(text.encode())}}}'


def _game_in(line: bytes) -> RecordedGame:
    fields = json_object(line)
    if fields is None:
        raise ValueError("it is not a JSON object")
    for name in (*RecordedGame._fields, "crc"):
        if name not in fields:
            raise ValueError(f"it has no {name!r}")
    game = RecordedGame(*(fields[name] for name in RecordedGame._fields))
    if fields["crc"] != zlib.crc32(json.dumps(game._asdict()).encode()):
        raise ValueError("its checksum does not match, so it has changed since it was written")
    with suppress(TypeError):
        work = [Work(*spent) for spent in game.work]
        numbered = type(game.game) is int and game.game >= 0
        finite = all(math.isfinite(sum(numbers)) for numbers in work)
        seated = len(work) == len(game.players) == len(game.utilities or work)
        if numbered and finite and seated and game.score in (0, 0.5, 1):
            return game._replace(work=work)
    raise ValueError("its values are not those of a game")


def _difference(found: Any, wanted: Any, place: str) -> str | None:
    """The first setting that differs, in words."""
    if found == wanted:
        return None
    if isinstance(found, dict) and isinstance(wanted, dict):
        parts = [(found.get(key), wanted.get(key), f"{place}.{key}") for key in wanted | found]
    elif isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        parts = [(*pair, f"{place}[{index}]") for index, pair in enumerate(zip(found, wanted))]
    else:
        return f"{place[1:]} is {_brief(found)} there and {_brief(wanted)} here"
    return next(filter(None, (_difference(*part) for part in parts)), None)


def _brief(value: Any) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
