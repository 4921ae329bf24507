"""Moves and positions as text, for any game: by its hooks where it has them, else by default."""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.literals import (
    check_size,
    format_fields,
    name_meant,
    parse_assignments,
    parse_literal,
    plain,
    unwrapped,
    without_comments,
)
from plywise.core.spelling import aliases, atoms, spell

Position = TypeVar("Position", bound=Game)

_LONGEST_MOVE = 1000  # characters
_MOST_MOVES_LISTED = 30
_NO_MOVE = object()  # None may be a move, such as a pass.


def movers(game: type[Game]) -> list[int]:
    """The values that `player` may have while the game goes on."""
    return [*range(game.players), *[CHANCE] * hasattr(game, "chances")]


def legal_moves(state: Game) -> list[Any]:
    """What may happen next: nothing in a finished game, and the outcomes at a chance node."""
    with running_rules(state):
        if state.outcome() is not None:
            return []
        if state.player == CHANCE:
            return [move for move, _ in state.chances()]
        return list(state.moves())


def after(state: Position, move: Any) -> Position:
    """The position after a move that is known to be legal."""
    with running_rules(state):
        child = state.copy()
        child.play(move)
        return child


def format_move(state: Game, move: Any) -> str:
    """A legal move as text. By default a tuple is `1,2` and an enum is its name."""
    if hasattr(state, "format_move"):
        with running_rules(state):
            return str(state.format_move(move))
    return spell(move)


def format_moves(state: Game, moves: Iterable[Any]) -> list[str]:
    """Each move of a line that starts at `state`, as text."""
    return _spell_line(state, moves, format_move)


def display_move(state: Game, move: Any) -> str:
    """A legal move for people to read, where the game spells it differently for them."""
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


def format_position(state: Game) -> str:
    """A position on one line. By default it is each field: `heaps=[1, 2], player=1`."""
    with running_rules(state):
        if hasattr(state, "format_position"):
            return str(state.format_position())
        return format_fields(state, state._fields)


def parse_position(game: type[Position], text: str) -> Position:
    """The position of a game that `text` describes. Fields that it leaves out are the start's."""
    check_size(text)
    tidy = plain(text)
    if tidy != text.strip():  # The game's own notation may have a dash or a curly quote.
        with suppress(PlywiseError):
            if format_position(state := _position(game, text.strip())).strip() == text.strip():
                return state
    try:
        return _position(game, tidy)
    except PlywiseError:
        if (bare := unwrapped(without_comments(tidy).strip())) in ("", tidy):
            raise
    return _position(game, bare)


def names_known_to(game: type[Game]) -> dict[str, Any]:
    """The names that a game's own code can use, for reading text that mentions them."""
    names: dict[str, Any] = {"CHANCE": CHANCE}
    for base in reversed(game.__mro__):
        if issubclass(base, Game) and base is not Game:
            names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
            names |= {name: value for name, value in vars(base).items() if isinstance(value, type)}
    return names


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
    if hasattr(state, "parse_move"):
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
    more = " ..." * (len(spellings) > _MOST_MOVES_LISTED)
    raise IllegalMove(f"{reason} Legal moves: {' '.join(shown[:_MOST_MOVES_LISTED])}{more}")


def _read_by_hook(state: Game, text: str) -> Any:
    """A hook that stumbles on a typing mistake, as `int(text)` does, has only found no move."""
    try:
        return state.parse_move(text)
    except (ValueError, LookupError):
        return _NO_MOVE
    except PlywiseError as refusal:
        raise IllegalMove(str(refusal)) from None


def _position(game: type[Position], text: str) -> Position:
    with running_rules():
        if not hasattr(game, "parse_position"):
            return _parse_fields(game, text)
        try:
            return game.parse_position(text)
        except ValueError as error:
            cause = f"{text!r:.200} is not a position of {game.__name__}: {error}"
            raise PlywiseError(cause) from error


def _parse_fields(game: type[Position], text: str) -> Position:
    bare = without_comments(text).strip()
    call = re.fullmatch(rf"{re.escape(game.__name__)}\((.*)\)", bare, re.DOTALL)
    if text and not call and "=" not in bare:
        raise PlywiseError(
            f"{text!r:.200} is not a position of {game.__name__}. "
            f'Give its fields, as in "{format_position(game())}".'
        )
    defaults, names, fields = game.__new__(game), names_known_to(game), {}
    for typed, value in parse_assignments(call[1] if call else bare).items():
        if (name := name_meant(typed, game._fields)) in fields:
            raise PlywiseError(f"{name} is given twice.")
        if name not in game._fields:
            known = ", ".join(game._fields)
            raise PlywiseError(f"{game.__name__} has no field {name!r}. Its fields are: {known}.")
        try:
            fields[name] = parse_literal(value, getattr(defaults, name, None), names)
        except PlywiseError as error:
            raise PlywiseError(f"Field {name}: {error}") from None

    seats = movers(game)
    if not isinstance(player := fields.get("player", 0), int) or player not in seats:
        raise PlywiseError(f"Field player must be one of {seats}, not {player!r}.")
    if game.__init__ is Game.__init__:
        return game(**fields)
    state = game()
    vars(state).update(fields)
    return state
