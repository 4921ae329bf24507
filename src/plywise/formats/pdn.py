"""Games of English checkers in PDN. Black moves first, and `1-0` is a win for Black."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.playing import after
from plywise.formats import portable_reading, portable_writing
from plywise.formats.records import Entry, GameRecord, Ply
from plywise.games.checkers import Checkers, notation
from plywise.notation.move_lists import RESULTS
from plywise.storage.text import FilePath

_SCORES = RESULTS | {"2-0": 1.0, "1-1": 0.5, "0-2": 0.0}
_ENGLISH = "21"
_MOST_READINGS = 64
# Some files have lost the braces and spaces of a comment, which then clings to its move.
# So does the star of an only move.
_CLINGING_COMMENT = re.compile(r"(\d\d?(?:[-x]\d\d?)+)([A-Za-z]{4}.*|\*)")


class _Reading(NamedTuple):
    """One way to understand a line so far, linked to that of the move before."""

    state: Checkers
    move: int = 0
    before: "_Reading | None" = None


def read_games(path: FilePath) -> Iterator[Entry]:
    """Stream a file's games, with each move spelled so that it is not ambiguous."""
    return portable_reading.read_games(path, _SCORES, _replay)


def format_game(record: GameRecord) -> str:
    """A game as PDN that ends in a blank line."""
    tags = {"Event": "?"} | record.tags
    tags.setdefault("Result", portable_writing.RESULTS[record.score])
    start = _start(record)
    if start != Checkers() and "FEN" not in tags:
        tags["FEN"] = start.format_position()
    return portable_writing.format_game(record, tags, None, start.player, lambda _, m: (m, None))


def _start(record: GameRecord) -> Checkers:
    return Checkers.parse_position(record.start) if record.start else Checkers()


def _replay(record: GameRecord) -> None:
    kind = record.tags.get("GameType", "").partition(",")[0].strip()
    if kind not in ("", "?", _ENGLISH):
        raise PlywiseError(f"Its GameType is {kind}. Only {_ENGLISH}, English checkers, is read.")
    variant = record.tags.get("Variant", "")
    if not re.search(r"^\??$|english|american|standard|^checkers$", variant.strip(), re.I):
        raise PlywiseError(f"Its Variant is {variant!r}. Only English checkers is read.")
    start = _start(record)
    _replay_line(record.moves, start, start.player, in_variation=False)


def _replay_line(line: list[Ply], start: Checkers, first_ply: int, in_variation: bool) -> None:
    for ply in line:
        if found := _CLINGING_COMMENT.fullmatch(ply.move):
            ply.move = found[1]
            ply.comments.insert(0, found[2])
    steps = _only_reading([ply.move for ply in line], start, first_ply, in_variation)
    for number, (ply, (state, move)) in enumerate(zip(line, steps), start=first_ply):
        ply.move = state.format_move(move)
        for variation in ply.variations:
            _replay_line(variation, state, number, in_variation=True)


def _only_reading(
    texts: list[str], start: Checkers, first_ply: int, in_variation: bool
) -> list[tuple[Checkers, int]]:
    """Each position and its move. Captures with the same ends are told apart by what follows."""
    readings = [_Reading(start)]
    for number, text in enumerate(texts, start=first_ply):
        longer = [
            _Reading(after(reading.state, move), move, reading)
            for reading in readings
            for move in _meanings(reading.state, text)
        ]
        if not longer:
            raise _refusal(readings[0].state, text, number, in_variation)
        readings = longer
        if len(readings) > _MOST_READINGS:
            break
    steps = _steps(readings[0])
    if len(readings) > 1:
        fork = next(i for i, step in enumerate(_steps(readings[-1])) if step[1] != steps[i][1])
        raise _refusal(steps[fork][0], texts[fork], first_ply + fork, in_variation)
    return steps


def _meanings(state: Checkers, text: str) -> list[int]:
    legal = list(state.moves())
    with suppress(IllegalMove):
        return [notation.parse_move(text, legal)]
    by_effect: dict[Checkers, int] = {}
    for move in legal:
        with suppress(IllegalMove):
            by_effect.setdefault(after(state, notation.parse_move(text, [move])), move)
    return list(by_effect.values())


def _steps(reading: _Reading) -> list[tuple[Checkers, int]]:
    steps = []
    while reading.before is not None:
        steps.append((reading.before.state, reading.move))
        reading = reading.before
    return steps[::-1]


def _refusal(state: Checkers, text: str, ply: int, in_variation: bool) -> IllegalMove:
    reason = ""
    try:
        state.parse_move(text[:40])
    except IllegalMove as error:
        reason = f"{error} "
    reason += f"The position is {state.format_position()}."
    return portable_reading.bad_move(ply, text, reason, in_variation)
