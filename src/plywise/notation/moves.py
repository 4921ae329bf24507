"""Moves as text, for any game: by its hooks where it has them, else by default."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import SIMULTANEOUS, Game
from plywise.core.playing import after, legal_moves
from plywise.core.simultaneous import sequenced
from plywise.notation.literals import plain, unwrapped
from plywise.notation.spelling import aliases, atoms, spell

_LONGEST_MOVE = 1000  # characters
_MOST_MOVES_LISTED = 30
_NO_MOVE = object()  # None may be a move, such as a pass.


def format_move(state: Game, move: Any) -> str:
    """A legal move as text. By default a tuple is `1,2`, an enum its name, and a card its `str`."""
    if state.player == SIMULTANEOUS:
        return _joint(state, move, format_move)
    if hasattr(state, "format_move"):
        with running_rules(state):
            return str(state.format_move(move))
    text, by_fields = spell(move), spell(move, by_fields=True)
    if text != by_fields and any(spell(m) == text and m != move for m in legal_moves(state)):
        return by_fields  # Its own text does not tell it from another move.
    return text


def format_moves(state: Game, moves: Iterable[Any]) -> list[str]:
    """Each move of a line that starts at `state`, as text."""
    return _spell_line(state, moves, format_move)


def display_move(state: Game, move: Any) -> str:
    """A legal move for people to read, where the game spells it differently for them."""
    if state.player == SIMULTANEOUS:
        return _joint(state, move, display_move)
    if hasattr(state, "display_move"):
        with running_rules(state):
            return str(state.display_move(move))
    return format_move(state, move)


def display_moves(state: Game, moves: Iterable[Any]) -> list[str]:
    """Each move of a line that starts at `state`, for people to read."""
    return _spell_line(state, moves, display_move)


def parse_move(state: Game, text: str) -> Any:
    """The legal move that `text` names, whatever its letter case, brackets and spacing."""
    try:
        return named_move(state, text)
    except IllegalMove:
        if len(text) <= _LONGEST_MOVE:
            bare = unwrapped(re.sub(r"^\d+(\.+|\))(?!\d)\s*", "", plain(text)))
            if bare and bare != text:
                with suppress(IllegalMove):
                    return named_move(state, bare)
        raise


def _joint(state: Game, moves: Iterable[Any], write: Callable[[Game, Any], str]) -> str:
    """A game's hooks spell one player's move at a time."""
    return ",".join(write(sequenced(state, seat), move) for seat, move in enumerate(moves))


def _spell_line(state: Game, moves: Iterable[Any], write: Callable[[Game, Any], str]) -> list[str]:
    texts = []
    for move in moves:
        texts.append(write(state, move))
        state = after(state, move)
    return texts


def named_move(state: Game, text: str) -> Any:
    """`parse_move`, for text that has no move number or brackets to be taken off."""
    legal = legal_moves(state)
    if not legal:
        raise IllegalMove(f"{text!r:.200} cannot be played: the game is over.")
    spellings = [format_move(state, move) for move in legal]
    for spelling in text, plain(text):
        if spelling in spellings:
            return legal[spellings.index(spelling)]
    if len(text) > _LONGEST_MOVE:
        raise IllegalMove(f"A move may have up to {_LONGEST_MOVE:,} characters.")

    text, reason = plain(text), f"{text.strip()!r} is not a legal move."
    if hasattr(state, "parse_move") and state.player != SIMULTANEOUS:
        try:
            with running_rules(state):
                move = _read_by_hook(state, text)
        except IllegalMove as refusal:
            reason = str(refusal)
        else:
            if move is not _NO_MOVE and move in legal:
                return legal[legal.index(move)]

    shown = [display_move(state, move) for move in legal]
    if shown.count(text) == 1:
        return legal[shown.index(text)]

    wanted = atoms(text)
    matches = [index for index, spelling in enumerate(spellings) if atoms(spelling) == wanted]
    if not matches and not hasattr(state, "format_move"):
        matches = [index for index, move in enumerate(legal) if wanted in aliases(move)]
    if wanted and len(matches) == 1:
        return legal[matches[0]]
    if wanted and matches:
        choices = " or ".join(shown[index] for index in matches)
        raise IllegalMove(f"{text!r} is ambiguous: it may be {choices}.")
    more = " ..." if len(spellings) > _MOST_MOVES_LISTED else ""
    raise IllegalMove(f"{reason} Legal moves: {' '.join(shown[:_MOST_MOVES_LISTED])}{more}")


def respelt(state: Game, text: str) -> str:
    """A stored move as `format_move` now writes it. If it is no legal move, it is left as it is."""
    with suppress(IllegalMove):
        if not hasattr(state, "format_move"):
            return format_move(state, named_move(state, text))
    return text


def _read_by_hook(state: Game, text: str) -> Any:
    """A hook that stumbles on a typing mistake, as `int(text)` does, has only found no move."""
    try:
        return state.parse_move(text)
    except (ValueError, LookupError):
        return _NO_MOVE
    except PlywiseError as refusal:
        raise IllegalMove(str(refusal)) from None
