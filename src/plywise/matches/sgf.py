"""A Go match's games as an SGF collection."""

import re
from datetime import date

from plywise.core.errors import PlywiseError
from plywise.formats.match_record import FORFEIT, RESIGNATION, RULES, RecordedGame
from plywise.formats.sgf import format_game, new_game
from plywise.games.go import Go
from plywise.games.go.counting import result_text
from plywise.matches.saved_games import GamesFile, identity_of


class SgfFile(GamesFile):
    option = "sgf"
    _MARK = rb"\(\s*;|\A\s*\Z"
    _ID_TAG = re.compile(rb"GAMEID\[(\w+)\]")
    _ENDINGS = (b")",)

    def _check_game(self) -> None:
        if not isinstance(self._start, Go):
            raise PlywiseError(f"SGF holds Go, not {type(self._start).__name__}.")

    def _format(self, game: RecordedGame, day: date | None) -> str:
        assert isinstance(self._start, Go)
        start = self._start.parse_position(game.position) if game.position else self._start
        state, moves = start.copy(), []
        for vertex in game.opening + game.moves:
            moves.append(state.parse_move(vertex))
            state.play(moves[-1])
        black, white = (self._names[place] for place in game.players)
        tags = {"EV": "Plywise match", "RO": str(game.game + 1), "PB": black, "PW": white}
        tags |= {"RE": _result(game, state), "GAMEID": identity_of(game)}
        if day:
            tags["DT"] = day.isoformat()
        if game.ending == FORFEIT:
            tags["GC"] = f"{'White' if game.score else 'Black'} {game.reason}"
        elif game.ending not in (RULES, RESIGNATION):
            tags["GC"] = f"Adjudicated: {game.reason or game.ending}"
        return format_game(new_game(start, moves, tags))


def _result(game: RecordedGame, end: Go) -> str:
    if game.ending == RULES:
        return result_text(end.score())
    if game.score == 0.5:
        return "0"
    how = {RESIGNATION: "R", FORFEIT: "T" if "lost on time" in str(game.reason) else "F"}
    return f"{'B' if game.score else 'W'}+{how.get(game.ending, '')}"
