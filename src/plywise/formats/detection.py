"""Which format a file is in, and the formats that hold annotated games."""

import os
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple, cast

from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.formats import game_lines, match_record
from plywise.formats.records import BadGame, Entry, GameRecord
from plywise.formats.replay import final_position, set_up_position
from plywise.games.registry import BUILT_INS, is_go
from plywise.notation.literals import plain
from plywise.storage.text import FilePath, read_lines, rereadable

EPD, MATCH, MOVE_LISTS = "epd", "match", "move lists"
GAMES = {"pgn": "chess", "pdn": "checkers", "sgf": "go"}
"""For each format of annotated games, which is also a module here, the game that it holds."""

_LINES_EXAMINED = 200


class RecordFormat(NamedTuple):
    game: str
    read_games: Callable[[FilePath], Iterator[Entry]]
    format_game: Callable[[GameRecord], str]


def record_format(name: str) -> RecordFormat:
    module = import_module(f"plywise.formats.{name}")
    return RecordFormat(GAMES[name], module.read_games, module.format_game)


def detect(path: FilePath) -> str:
    """A file's format by its suffix, or else by how it begins. It must be `rereadable`."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix in (*GAMES, EPD):
        return suffix
    start = "\n".join(plain(line[:1000]) for line in islice(read_lines(path), _LINES_EXAMINED))
    if start.lstrip().startswith("{") and match_record.FORMAT in start:
        return MATCH
    if re.search(r"^\(\s*;\s*([A-Za-z]+\s*\[|;)", start, re.MULTILINE):
        return "sgf"
    has_fens = re.search(r"^\w+(/\w+){7}\s+[wbWB]\s", start, re.MULTILINE)
    if any(tag != "FEN" or not has_fens for tag in re.findall(r'(?m)^\[(\w+) *"', start)):
        checkers = r'^\[GameType|^\[FEN "[BW]:|^\d+\.+ *\d\d?[-x]\d'
        return "pdn" if re.search(checkers, start, re.MULTILINE) else "pgn"
    return EPD if has_fens else MOVE_LISTS


def read_any(path: FilePath, game: type[Game]) -> Iterator[Entry]:
    """The games in a file of any format that can hold this game."""
    name = detect(path := rereadable(path))
    if name == MATCH:
        return game_lines.read_match_games(path, game)
    if name == MOVE_LISTS:
        return game_lines.read_move_lists(path, game)
    if name == EPD:
        raise PlywiseError(f"{path} is EPD, which holds positions and not games.")
    if name == "sgf" and is_go(game):
        from plywise.formats.sgf import read_plain_games

        return read_plain_games(path, cast(Any, game))
    return _read_records(path, name, game)


def read_record_positions(
    path: FilePath, name: str, game: type[Game], *, as_problems: bool
) -> Iterator[Game | PlywiseError]:
    """Where each game of a file in the format `name` ends, or else its error.

    The moves of a problem are its solution, so `as_problems` gives a set-up position itself.
    """
    for entry in _read_records(path, name, game):
        if isinstance(entry, BadGame):
            yield PlywiseError(entry.problem)
        elif isinstance(entry, GameRecord):
            try:
                state = set_up_position(entry, game) if as_problems else None
                state = final_position(entry, game) if state is None else state
                yield _in_go(state, game, "KM" in entry.tags) if name == "sgf" else state
            except RulesError:
                raise
            except PlywiseError as error:
                yield PlywiseError(f"{path}: game {entry.number}: {error}")


def _read_records(path: FilePath, name: str, game: type[Game]) -> Iterator[Entry]:
    if not (is_go(game) if name == "sgf" else issubclass(game, BUILT_INS[GAMES[name]].rules())):
        raise PlywiseError(f"{path} is {name.upper()}, for {GAMES[name]}, not {game.__name__}.")
    return record_format(name).read_games(path)


def _in_go(state: Any, game: Any, has_komi: bool) -> Game:
    from plywise.formats.sgf.reading import as_position_of

    return as_position_of(game, state, state.komi if has_komi else game().komi)
