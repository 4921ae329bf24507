"""Moves and positions as text, for any game: by its hooks where it has them, else by default."""

import dataclasses
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.literals import (
    format_fields,
    format_literal,
    parse_assignments,
    parse_literal,
    plain,
    split_outside_brackets,
)

Position = TypeVar("Position", bound=Game)

# A signed number, a word, or any one symbol that is not mere punctuation.
_ATOM = re.compile(r"""(?<![\w)\]])-\d+(?:\.\d+)?|\d+\.\d+|\w+|[^\s\w,;()\[\]{}'"-]""")
_MOVE_NUMBER = re.compile(r"\d+\.+(?!\d)")
_MOST_WORDS_IN_A_MOVE = 8
_MOST_MOVES_LISTED = 30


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
    return _spell(move)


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
    legal = legal_moves(state)
    if not legal:
        raise IllegalMove(f"{text!r} cannot be played: the game is over.")
    spellings = [format_move(state, move) for move in legal]
    for spelling in text, plain(text):
        if spelling in spellings:
            return legal[spellings.index(spelling)]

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

    wanted = _atoms(text)
    matches = [index for index, spelling in enumerate(spellings) if _atoms(spelling) == wanted]
    if not matches and not hasattr(state, "format_move"):
        matches = [index for index, move in enumerate(legal) if wanted in _aliases(move)]
    if wanted and len(matches) == 1:
        return legal[matches[0]]
    if wanted and matches:
        choices = " or ".join(shown[index] for index in matches)
        raise IllegalMove(f"{text!r} is ambiguous: it may be {choices}.")
    more = " ..." * (len(spellings) > _MOST_MOVES_LISTED)
    raise IllegalMove(f"{reason} Legal moves: {' '.join(shown[:_MOST_MOVES_LISTED])}{more}")


def parse_moves(state: Game, text: str) -> list[Any]:
    """The moves of a line from `state`, apart by spaces or commas, with or without move numbers."""
    words = deque(split_outside_brackets(text, r"\s*;\s*|(?<![,\s])\s+(?![,\s])"))
    moves: list[Any] = []
    while words:
        try:
            move = _take_move(state, words)
        except IllegalMove as error:
            raise IllegalMove(f"Move {len(moves) + 1}: {error}") from None
        if move is not _NO_MOVE:
            moves.append(move)
            state = after(state, move)
    return moves


def play_moves(state: Position, text: str) -> Position:
    """The position after the line that `text` spells."""
    for move in parse_moves(state, text):
        state = after(state, move)
    return state


def format_position(state: Game) -> str:
    """A position on one line. By default it is each field: `heaps=[1, 2], player=1`."""
    with running_rules(state):
        if hasattr(state, "format_position"):
            return str(state.format_position())
        return format_fields(state, state._fields)


def parse_position(game: type[Position], text: str) -> Position:
    """The position of a game that `text` describes. Fields that it leaves out are the start's."""
    text = plain(text)
    with running_rules():
        if not hasattr(game, "parse_position"):
            return _parse_fields(game, text)
        try:
            return game.parse_position(text)
        except ValueError as error:
            raise PlywiseError(f"{text!r} is not a position of {game.__name__}: {error}") from error


def names_known_to(game: type[Game]) -> dict[str, Any]:
    """The names that a game's own code can use, for reading text that mentions them."""
    names: dict[str, Any] = {"CHANCE": CHANCE}
    for base in reversed(game.__mro__):
        if issubclass(base, Game) and base is not Game:
            names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
            names |= {name: value for name, value in vars(base).items() if isinstance(value, type)}
    return names


_NO_MOVE = object()  # None may be a move, such as a pass.


def _spell_line(state: Game, moves: Iterable[Any], spell: Callable[[Game, Any], str]) -> list[str]:
    texts = []
    for move in moves:
        texts.append(spell(state, move))
        state = after(state, move)
    return texts


def _read_by_hook(state: Game, text: str) -> Any:
    """A hook that stumbles on a typing mistake, as `int(text)` does, has only found no move."""
    try:
        return state.parse_move(text)
    except (ValueError, LookupError):
        return _NO_MOVE
    except PlywiseError as refusal:
        raise IllegalMove(str(refusal)) from None


def _take_move(state: Game, words: deque[str]) -> Any:
    """Take a move off the front of `words`, or else break up the first word and find none yet."""
    word = words.popleft()
    try:
        return parse_move(state, word)
    except IllegalMove as error:
        refusal = error
    if number := _MOVE_NUMBER.match(word):
        words.extendleft(filter(None, [word[number.end() :]]))
        return _NO_MOVE
    for count in range(1, min(len(words), _MOST_WORDS_IN_A_MOVE) + 1):
        try:
            move = parse_move(state, " ".join([word, *(words[i] for i in range(count))]))
        except IllegalMove:
            continue
        for _ in range(count):
            words.popleft()
        return move
    bracketed = word[0] + word[-1] in ("()", "[]")
    parts = split_outside_brackets(word, r"[,\s]+")
    if parts == [word] and bracketed:
        parts = split_outside_brackets(word[1:-1], r"[,\s]+")
    elif parts == [word]:
        raise refusal
    words.extendleft(reversed(parts))
    try:
        return _take_move(state, words) if parts else _NO_MOVE
    except IllegalMove:
        whole_looks_like_one_move = any(map(_parts, legal_moves(state)))
        if whole_looks_like_one_move:
            raise refusal from None
        raise


def _parts(move: Any) -> list[Any] | None:
    if dataclasses.is_dataclass(move):
        return [getattr(move, field.name) for field in dataclasses.fields(move)]
    if isinstance(move, set | frozenset):
        return sorted(move, key=_spell)
    return list(move) if isinstance(move, tuple | list) else None


def _spell(move: Any, nested: bool = False) -> str:
    if isinstance(move, Enum):
        return str(move.name)
    parts = _parts(move)
    if parts is None:
        return str(move) if str(move).strip() else repr(move)
    inner = ",".join(_spell(part, nested=True) for part in parts)
    return f"({inner})" if nested or not parts else inner


def _atoms(text: str) -> list[str]:
    return _ATOM.findall(text.casefold()) or text.split()


def _aliases(move: Any) -> list[list[str]]:
    """How else a move may be typed: as Python prints it, or with values for an enum's names."""

    def by_value(part: Any) -> Any:
        parts = _parts(part)
        if parts is not None:
            return [by_value(inner) for inner in parts]
        return part.value if isinstance(part, Enum) else part

    texts = [repr(move), format_literal(move), _spell(by_value(move))]
    return [_atoms(text) for text in texts + ["pass"] * (move is None)]


def _parse_fields(game: type[Position], text: str) -> Position:
    call = re.fullmatch(rf"{re.escape(game.__name__)}\((.*)\)", text, re.DOTALL)
    if text and not call and "=" not in text:
        raise PlywiseError(
            f"{text!r} is not a position of {game.__name__}. "
            f'Give its fields, as in "{format_position(game())}".'
        )
    defaults, names, fields = game.__new__(game), names_known_to(game), {}
    for name, value in parse_assignments(call[1] if call else text).items():
        if name not in game._fields:
            known = ", ".join(game._fields)
            raise PlywiseError(f"{game.__name__} has no field {name!r}. Its fields are: {known}.")
        try:
            fields[name] = parse_literal(value, getattr(defaults, name, None), names)
        except PlywiseError as error:
            raise PlywiseError(f"Field {name}: {error}") from None

    seats = [*range(game.players), *[CHANCE] * hasattr(game, "chances")]
    if not isinstance(player := fields.get("player", 0), int) or player not in seats:
        raise PlywiseError(f"Field player must be one of {seats}, not {player!r}.")
    if game.__init__ is Game.__init__:
        return game(**fields)
    state = game()
    vars(state).update(fields)
    return state
