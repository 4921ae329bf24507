"""Adding a match's games to a file in the format that other programs read."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from hashlib import blake2b
from typing import ClassVar

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.formats.detection import detect
from plywise.formats.match_record import RecordedGame
from plywise.matches.players import Player
from plywise.storage.text import FilePath
from plywise.storage.writing import CURE, check_output, unless_marked


class GamesFile(ABC):
    """Adds games to the end of a file of such games. With `force` they replace any file."""

    option: ClassVar[str]
    """What `match` calls the file."""
    _MARK: ClassVar[bytes]
    """A pattern that any file in the format has."""
    _ID_TAG: ClassVar[re.Pattern[bytes]]
    _ENDINGS: ClassVar[tuple[bytes, ...]]

    def __init__(
        self,
        path: str | os.PathLike[str],
        start: Game,
        players: Sequence[Player],
        names: Sequence[str],
        force: bool = False,
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise PlywiseError(f"{self.option} is the path of a file, not {path!r}.")
        self._path, self._players, self._names = os.fspath(path), players, names
        self._start = start
        self._check_game()
        self._present: set[str] = set()
        self._gap = b""
        self._replacing = force and os.path.isfile(path)
        try:
            if os.path.isfile(path) and not force:
                self._survey()
                check_output(path, self._unless_games, force=False)
            self._file = open(path, "ab")  # noqa: SIM115 (it stays open for the match)
        except OSError as error:
            raise self._unwritable(error) from None

    def restore(self, game: RecordedGame) -> None:
        """Add a game that was played earlier, unless the file has it already."""
        if identity_of(game) not in self._present:
            self._write(self._format(game, None))

    def append(self, games: Iterable[RecordedGame]) -> None:
        self._write("".join(self._format(game, date.today()) for game in games))

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _survey(self) -> None:
        """Find which games the file holds. One that a crash tore off lacks its ending."""
        identity = None
        with open(self._path, "rb") as file:
            for line in file:
                if b"\0" in line:  # UTF-16, most likely.
                    raise PlywiseError(
                        f"{self._path} is not UTF-8, so games cannot be added to it. "
                        f"If it holds games, save it as UTF-8. {CURE}"
                    )
                if tag := self._ID_TAG.search(line):
                    identity = tag[1].decode()
                if identity and line.rstrip().endswith(self._ENDINGS):
                    self._present.add(identity)
                self._gap = b"" if line.isspace() else b"\n\n"

    def _unless_games(self, path: FilePath) -> str | None:
        kind = self.option.upper()
        if detect(path) != self.option:
            return f"is not {kind}"
        return unless_marked(self._MARK, kind)(path)

    def _write(self, text: str) -> None:
        try:
            if self._replacing:  # Not sooner, so that a match that cannot start loses nothing.
                self._file.truncate(0)
            self._file.write(self._gap + text.encode(errors="replace"))
            self._file.flush()
        except OSError as error:
            raise self._unwritable(error) from None
        self._gap, self._replacing = b"", False

    def _unwritable(self, error: OSError) -> PlywiseError:
        return PlywiseError(f"Cannot write {self._path}: {error.strerror}.")

    @abstractmethod
    def _check_game(self) -> None:
        """Refuse a game that the format cannot hold."""

    @abstractmethod
    def _format(self, game: RecordedGame, day: date | None) -> str: ...


def identity_of(game: RecordedGame) -> str:
    seconds = [f"{work.seconds:.6f}" for work in game.work]
    text = repr((game.game, game.position, game.opening, game.moves, seconds))
    return blake2b(text.encode(), digest_size=8).hexdigest()
