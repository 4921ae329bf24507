"""A chess match's games as PGN."""

import re
from datetime import date

from plywise.core.errors import PlywiseError
from plywise.formats.chess_text import chess
from plywise.formats.match_record import FORFEIT, PLY_LIMIT, RULES, RecordedGame
from plywise.formats.pgn import format_game
from plywise.formats.records import GameRecord, Ply
from plywise.matches.players import Player
from plywise.matches.saved_games import GamesFile, identity_of
from plywise.notation.positions import format_position

_FORFEITS = {"lost on time": "time forfeit", "made an illegal move": "rules infraction"}


class PgnFile(GamesFile):
    option = "pgn"
    _MARK = rb'\[\w+\s*"|\b1\.\s*N?[a-h][34]|\A\s*\Z'
    _ID_TAG = re.compile(rb'^\[GameId "(\w+)"\]')
    _ENDINGS = b"1-0", b"0-1", b"1/2-1/2"

    def _check_game(self) -> None:
        try:
            chess.Board(format_position(self._start))
        except ValueError:
            raise PlywiseError(f"PGN holds chess, not {type(self._start).__name__}.") from None

    def _format(self, game: RecordedGame, day: date | None) -> str:
        white, black = (self._names[place] for place in game.players)
        written = f"{day:%Y.%m.%d}" if day else "????.??.??"
        tags = {"Event": "Plywise match", "Date": written, "Round": str(game.game + 1)}
        tags |= {"White": white, "Black": black}
        controls = [_time_control(self._players[place]) for place in game.players]
        if controls[0] == controls[1]:
            tags["TimeControl"] = controls[0]
        else:
            tags["WhiteTimeControl"], tags["BlackTimeControl"] = controls
        tags |= {"Termination": _termination(game), "GameId": identity_of(game)}
        moves = [Ply(move) for move in game.opening + game.moves]
        record = GameRecord(tags, game.position or format_position(self._start), moves, game.score)
        comments = moves[-1].comments if moves else record.comments
        if game.ending == FORFEIT:
            comments.append(f"{'Black' if game.score else 'White'} {game.reason}")
        elif game.ending != RULES:
            comments.append(f"Adjudicated: {game.reason or PLY_LIMIT}")
        return format_game(record)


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
