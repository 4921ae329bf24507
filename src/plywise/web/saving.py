"""A table's game as a file: PGN, PDN or SGF where one fits, and otherwise a list of moves."""

import re
from datetime import date
from typing import Any

from plywise.core.playing import utilities_of
from plywise.formats.detection import GAMES, record_format
from plywise.formats.records import GameRecord, Ply
from plywise.notation.positions import format_position
from plywise.pictures.terminal import player_name
from plywise.web.bounds import Refusal
from plywise.web.table import Table


def format_name(table: Table) -> str:
    """Only the built-in rules fit a format, since a user's subclass may have changed them."""
    package = table.rules.__module__.rpartition(".")[0]
    return next((kind for kind, game in GAMES.items() if package == f"plywise.games.{game}"), "txt")


def saved_game(table: Table) -> dict[str, str]:
    if table.is_hidden and not table.is_over:
        raise Refusal("A game with hidden information can be saved once it is over.", 400)
    kind = format_name(table)
    if kind in ("pgn", "pdn"):
        text = record_format(kind).format_game(_record(table))
    else:
        text = _sgf(table) if kind == "sgf" else _move_list(table)
    stem = re.sub(r"\W+", "-", table.game.replace(".py", "")).strip("-")
    return {"name": f"{stem}-{date.today()}.{kind}", "text": text}


def _sgf(table: Table) -> str:
    from plywise.formats.sgf import format_game, new_game
    from plywise.games.go.practice import result_text

    start: Any = table.start
    end: Any = table.state
    tags = {"DT": date.today().isoformat(), "PB": _who(table, 0), "PW": _who(table, 1)}
    if table.is_over:
        tags["RE"] = result_text(end.score())
    return format_game(new_game(start, [turn.move for turn in table.turns], tags))


def _move_list(table: Table) -> str:
    """A list has every move from the game's own start, so any other is written as a comment."""
    moves = " ".join("?" if turn.is_secret else turn.text for turn in table.turns)
    if table.position:
        position = "hidden" if table.is_hidden else format_position(table.start)
        return f"# {table.game}\n# position: {position}\n# moves: {moves}\n"
    if any(turn.is_secret for turn in table.turns):
        return f"# {table.game}\n# moves: {moves}\n"
    return f"# {table.game}\n{moves}\n"


def _record(table: Table) -> GameRecord:
    tags = {"Event": "Casual game", "Date": f"{date.today():%Y.%m.%d}"}
    tags |= {player_name(table.state, seat): _who(table, seat) for seat in (0, 1)}
    scores = utilities_of(table.state)
    score = None if scores is None else (scores[0] + 1) / 2
    moves = [Ply(turn.text) for turn in table.turns]
    return GameRecord(tags, format_position(table.start), moves, score)


def _who(table: Table, seat: int) -> str:
    return "Person" if seat in table.people else "Plywise"
