"""A chess match's games as PGN."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from hashlib import blake2b

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.notation import format_position
from plywise.formats.chess_text import chess
from plywise.formats.match_record import FORFEIT, PLY_LIMIT, RULES, RecordedGame
from plywise.formats.pgn import format_game
from plywise.formats.records import GameRecord, Ply
from plywise.lab.players import Player

_ID_TAG = re.compile(rb'\[GameId "(\w+)"\]')
_FORFEITS = {"lost on time": "time forfeit", "made an illegal move": "rules infraction"}


class PgnFile:
    """Adds games to the end of a file, and never overwrites what is there."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        start: Game,
        players: Sequence[Player],
        names: Sequence[str],
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise PlywiseError(f"pgn is the path of a file, not {path!r}.")
        self._path, self._players, self._names = os.fspath(path), players, names
        self._start = format_position(start)
        try:
            chess.Board(self._start)
        except ValueError:
            raise PlywiseError(f"PGN holds chess, not {type(start).__name__}.") from None
        self._present: set[str] = set()
        self._gap = b""
        try:
            if os.path.isfile(path):
                self._survey()
            self._file = open(path, "ab")  # noqa: SIM115 (it stays open for the match)
        except OSError as error:
            raise self._unwritable(error) from None

    def restore(self, game: RecordedGame) -> None:
        """Add a game that was played earlier, unless the file has it already."""
        if _identity(game) not in self._present:
            self._write(self._format(game, "????.??.??"))

    def append(self, games: Iterable[RecordedGame]) -> None:
        self._write("".join(self._format(game, f"{date.today():%Y.%m.%d}") for game in games))

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _survey(self) -> None:
        """Find which games the file holds. One that a crash tore off lacks its result."""
        identity = None
        with open(self._path, "rb") as file:
            for line in file:
                if tag := _ID_TAG.match(line):
                    identity = tag[1].decode()
                elif identity and line.rstrip().endswith((b"1-0", b"0-1", b"1/2-1/2")):
                    self._present.add(identity)
                self._gap = b"" if line.isspace() else b"\n\n"

    def _write(self, text: str) -> None:
        try:
            self._file.write(self._gap + text.encode(errors="replace"))
            self._file.flush()
        except OSError as error:
            raise self._unwritable(error) from None
        self._gap = b""

    def _unwritable(self, error: OSError) -> PlywiseError:
        return PlywiseError(f"Cannot write {self._path}: {error.strerror}.")

    def _format(self, game: RecordedGame, day: str) -> str:
        white, black = (self._names[place] for place in game.players)
        tags = {"Event": "Plywise match", "Date": day, "Round": str(game.game + 1)}
        tags |= {"White": white, "Black": black}
        controls = [_time_control(self._players[place]) for place in game.players]
        if controls[0] == controls[1]:
            tags["TimeControl"] = controls[0]
        else:
            tags["WhiteTimeControl"], tags["BlackTimeControl"] = controls
        tags |= {"Termination": _termination(game), "GameId": _identity(game)}
        moves = [Ply(move) for move in game.opening + game.moves]
        record = GameRecord(tags, game.position or self._start, moves, game.score)
        comments = moves[-1].comments if moves else record.comments
        if game.ending == FORFEIT:
            comments.append(f"{'Black' if game.score else 'White'} {game.reason}")
        elif game.ending != RULES:
            comments.append(f"Adjudicated: {game.reason or PLY_LIMIT}")
        return format_game(record)


def _identity(game: RecordedGame) -> str:
    seconds = [f"{work.seconds:.6f}" for work in game.work]
    text = repr((game.game, game.position, game.opening, game.moves, seconds))
    return blake2b(text.encode(), digest_size=8).hexdigest()


def _time_control(player: Player) -> str:
    """As PGN writes it. A time for each move is a period of one move."""
    if clock := player.options.get("clock"):
        return f"{clock.base:g}+{clock.increment:g}".removesuffix("+0")
    return f"1/{player.options['time']:g}" if "time" in player.options else "-"


def _termination(game: RecordedGame) -> str:
    """One of the PGN standard's own words."""
    if game.ending != FORFEIT:
        return "normal" if game.ending == RULES else "adjudication"
    kinds = (kind for start, kind in _FORFEITS.items() if str(game.reason).startswith(start))
    return next(kinds, "abandoned")
