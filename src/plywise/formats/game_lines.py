"""Files with one game of any kind a line: plain move lists, and the records of matches."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.playing import after
from plywise.formats import match_record
from plywise.formats.lines import parse_lines
from plywise.formats.match_record import RecordedGame
from plywise.formats.records import BadGame, Entry, GameRecord, Ply
from plywise.formats.replay import played_on, possible_moves
from plywise.notation.move_lists import RESULTS, parse_moves
from plywise.notation.moves import format_move
from plywise.storage.documents import json_lines, parse_first_line
from plywise.storage.text import FilePath, numbered_lines

_SCORES = RESULTS | {"draw": 0.5}
_RESULT = re.compile(rf'(?:^|[\s,;])"?({"|".join(map(re.escape, _SCORES))})"?$', re.IGNORECASE)


def read_move_lists(path: FilePath, game: type[Game]) -> Iterator[Entry]:
    """Each line has a game's moves from the start, and then its result if the rules give none."""
    games = parse_lines(numbered_lines(path), game, lambda text: _listed_game(text, game))
    for number, (line_number, record) in enumerate(games, start=1):
        if isinstance(record, RulesError):
            raise record
        if isinstance(record, PlywiseError):
            yield BadGame(number, f"{path}:{line_number}: game {number}: {record}", "")
        else:
            record.number = number
            yield record


def read_match_games(path: FilePath, game: type[Game]) -> Iterator[Entry]:
    """The games that `match --record` saved. A forfeit says nothing of the moves: no score."""
    lines = json_lines(path)
    settings = _match_settings(path, next(lines, (1, ""))[1], game)
    for number, (line_number, line) in enumerate(lines, start=1):
        try:
            fields = json.loads(line)
            saved = RecordedGame(*(fields[name] for name in RecordedGame._fields))
            if saved.score not in (0, 0.5, 1):
                raise ValueError(saved.score)
            names = [str(settings["names"][index]) for index in saved.players]
            moves = [Ply(str(move)) for move in (*saved.opening, *saved.moves)]
            start = str(settings["start"] if saved.position is None else saved.position)
        except (ValueError, TypeError, LookupError, RecursionError):
            problem = f"{path}:{line_number}: game {number}: This line is damaged."
            yield BadGame(number, problem, line)
        else:
            score = None if saved.ending == match_record.FORFEIT else saved.score
            tags = dict(zip(("Player0", "Player1"), names))
            yield GameRecord(tags, start, moves, score, number=number)


def _match_settings(path: FilePath, line: str, game: type[Game]) -> dict[str, Any]:
    settings = parse_first_line(line, str(path), match_record.FORMAT, match_record.VERSION)
    if settings is None or not isinstance(options := settings.get("options"), dict):
        raise PlywiseError(f"{path}: Its first line is not that of a match record.")
    _, chosen = vars(game).get("_variant_of") or (game, {})
    rules = (options.keys() | chosen.keys()) - {"evaluation", "weights"}
    same = all(options.get(name) == repr(chosen.get(name)) for name in rules)
    if settings.get("game") != game.__name__ or not same:
        listed = ",".join(f"{name}={value}" for name, value in options.items())
        played = f"{settings.get('game')} with {listed or 'no options'}"
        raise PlywiseError(f"{path} is a match of {played}. Name that game, and those options.")
    return settings


def _listed_game(text: str, game: type[Game]) -> GameRecord:
    record, text = GameRecord(), text.strip(",; \t")
    if result := _RESULT.search(text):
        text, record.score = text[: result.start()].rstrip(",; \t"), _SCORES[result[1].lower()]
    with running_rules():
        state = game()
    for move in parse_moves(state, text.strip('"'), transcript=True, resume=played_on):
        record.moves.append(Ply(format_move(state, move)))
        state = after(state, move)
    by_rules = _score(state)
    if record.score is None:
        record.score = by_rules
    elif by_rules not in (None, 0.5, record.score):  # A draw may not have been claimed.
        raise PlywiseError(f"By the rules the result is {'1-0' if by_rules else '0-1'}.")
    return record


def _score(state: Game) -> float | None:
    """Player 0's result, if the game is over."""
    with running_rules(state):
        utility = state.outcome()
        if utility is None and hasattr(state, "stuck") and not possible_moves(state):
            utility = state.stuck()
    if utility is None:
        return None
    own, *others = utility if isinstance(utility, Sequence) else [utility]
    rival = max(others, default=0)
    return 1.0 if own > rival else 0.5 if own == rival else 0.0
