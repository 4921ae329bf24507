"""Moves and positions as text, for any game: by its hooks where it has them, else by default."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.literals import (
    check_size,
    format_fields,
    is_bracketed,
    name_meant,
    parse_assignments,
    parse_literal,
    plain,
    split_outside_brackets,
    unquoted,
    unwrapped,
    without_comments,
)
from plywise.core.spelling import aliases, atoms, parts_of, spell

Position = TypeVar("Position", bound=Game)

RESULTS: dict[str, float | None] = {
    "1-0": 1.0,
    "0-1": 0.0,
    "*": None,
    **dict.fromkeys(("1/2-1/2", "1/2", "\u00bd-\u00bd", "0.5-0.5"), 0.5),
}
"""How a game's result is written, and what it gives the first player."""

_MOVE_NUMBER = re.compile(r"(\d{1,6})(?:\.+|\))")
_MARK = re.compile(r"\$\d+|[!?]+|\.\.+|[+=]/?[-=]|-/?\+|\(\s*\)|\[\s*\]|,*")
_BETWEEN_WORDS = r";|(?<![,\s])\s++(?![,\s])"
_LONGEST_MOVE = 1000  # characters
_MOST_WORDS_IN_A_MOVE = 8
_MOST_MOVES_LISTED = 30
_NO_MOVE = object()  # None may be a move, such as a pass.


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
        return _named_move(state, text)
    except IllegalMove:
        if len(text) <= _LONGEST_MOVE:
            bare = unwrapped(re.sub(r"^\d+(\.+|\))(?!\d)\s*", "", plain(text)))
            if bare and bare != text:
                with suppress(IllegalMove):
                    return _named_move(state, bare)
        raise


def parse_moves(
    state: Game,
    text: str,
    *,
    transcript: bool = False,
    resume: Callable[[Game], Game] = lambda state: state,
) -> list[Any]:
    """The moves of a line from `state`, which may have move numbers, comments and a result.

    In a `transcript`, `12` may be two moves. `resume` adjusts each position before its move.
    """
    check_size(text)
    return _MoveList(state, text, transcript, resume).read() if text.strip() else []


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


def _named_move(state: Game, text: str) -> Any:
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


class _MoveList:
    """A word is a move if it can be. Whatever is passed over must be sure to be none."""

    def __init__(
        self, state: Game, text: str, transcript: bool, resume: Callable[[Game], Game]
    ) -> None:
        self._resume, self._moves = resume, list[Any]()
        self._enter(state)
        text = unquoted(text.strip())
        if not any("#" in name.split() or name.startswith("#") for name in self._legal):
            text = without_comments(text)
        if not self._uses_brackets() and not is_bracketed(text):
            text = re.sub(r"\{(?![\d\s,]*+\})[^{}]*+\}", " ", text)
        self._words = deque(split_outside_brackets(text, _BETWEEN_WORDS))
        # Among other words, or with two digits, a number is more likely one move that is illegal.
        self._splits_digits = transcript or bool(re.fullmatch(r"\s*\d{3,}\s*", text))
        self._number: tuple[int, int] | None = None  # The last one, and the moves before it.
        bare = [word for word in self._words if word[0] not in "({" and word[-1] not in ".)"]
        self._has_bare_moves = bool(bare)

    def read(self) -> list[Any]:
        while self._words:
            try:
                self._take(self._words.popleft())
            except IllegalMove as error:
                raise IllegalMove(f"Move {len(self._moves) + 1}: {error}") from None
        return self._moves

    def _enter(self, state: Game) -> None:
        self._state = self._resume(state)
        vars(self).pop("_legal", None)

    @cached_property
    def _legal(self) -> dict[str, Any]:
        """By their text. Of moves that are written alike, the first is meant."""
        return {format_move(self._state, move): move for move in legal_moves(self._state)[::-1]}

    def _play(self, move: Any) -> None:
        self._moves.append(move)
        self._enter(after(self._state, move))

    def _has_compound_moves(self) -> bool:
        return any(parts_of(move) is not None for move in self._legal.values())

    def _uses_brackets(self) -> bool:
        return self._has_compound_moves() or bool(re.search(r"[({]", "".join(self._legal)))

    def _take(self, typed: str) -> None:
        word = typed if typed in self._legal else plain(typed)
        if word not in self._legal:
            if _MARK.fullmatch(word) or self._takes_number(word):
                return
            is_aside = word[0] in "({" and self._moves and self._has_bare_moves
            if is_aside and not self._uses_brackets():
                raise IllegalMove(f"{word!r:.200} may be a variation. Give only the moves played.")
        try:
            self._play(self._move_from(word))
        except IllegalMove as refusal:
            if not (self._is_result(word) or self._takes_run(word)):
                self._take_apart(word, refusal)

    def _takes_number(self, word: str) -> bool:
        """Where moves are numbers too, `5.` must be in its place among the move numbers."""
        found = _MOVE_NUMBER.match(word)
        is_numbered = self._words and (self._number or not self._moves)
        if found is None and is_numbered and not any(name[:1].isdigit() for name in self._legal):
            found = re.fullmatch(r"(\d{1,6})", word)  # Where no move is a number, it needs no dot.
            if found and int(word) != (self._number[0] + 1 if self._number else 1):
                return False
        if found is None or (word[-1].isdigit() and self._is_move(word)):
            return False
        number, rest = int(found[1]), word[found.end() :]
        if self._number is not None:
            fits = number - self._number[0] in (0, 1) and len(self._moves) > self._number[1]
        else:
            fits = bool(rest or self._words) and not (self._moves and found[1] in self._legal)
            fits = fits and (number == 1 or not rest.isdigit())
        if not fits:
            raise IllegalMove(f"{word!r:.200} is neither a move nor the next move number.")
        self._number = number, len(self._moves)
        self._words.extendleft(filter(None, [rest]))
        return True

    def _is_move(self, text: str) -> bool:
        with suppress(IllegalMove):
            _named_move(self._state, text)
            return True
        return False

    def _move_from(self, word: str) -> Any:
        """The move that this word begins. Any further words of it are taken too."""
        if word in self._legal:
            return self._legal[word]
        try:
            return _named_move(self._state, word)
        except IllegalMove:
            for count in range(1, min(len(self._words), _MOST_WORDS_IN_A_MOVE) + 1):
                with suppress(IllegalMove):
                    more = [self._words[index] for index in range(count)]
                    move = _named_move(self._state, " ".join([word, *more]))
                    for _ in more:
                        self._words.popleft()
                    return move
            raise

    def _is_result(self, word: str) -> bool:
        """Where moves are pairs, `0-1` may as well be one that is illegal."""
        if not self._moves or len(self._words) > 2 or self._has_compound_moves():
            return False
        if plain("".join([word, *self._words])).rstrip(",.") not in RESULTS:
            return False
        self._words.clear()
        return True

    def _takes_run(self, word: str) -> bool:
        """Moves as transcripts have them: run together, as in `f5d6c3`, with no forced passes."""
        if not word.isalnum() or (word.isdigit() and not self._splits_digits):
            return False
        state, count, rest = self._state, len(self._moves), word.casefold()
        has_passed = False
        while rest:
            fitting = [name for name in self._legal if name and rest.startswith(name.casefold())]
            if has_passed := not fitting and list(self._legal) == ["pass"] and not has_passed:
                fitting, rest = ["pass"], f"pass{rest}"
            if len(fitting) != 1:
                del self._moves[count:]
                self._enter(state)
                return False
            rest = rest.removeprefix(fitting[0].casefold())
            self._play(self._legal[fitting[0]])
        return True

    def _take_apart(self, word: str, refusal: IllegalMove) -> None:
        """A word may be a list itself, with commas or in brackets."""
        parts = split_outside_brackets(word, r"[,\s]+")
        if parts == [word]:
            if (inner := unwrapped(word)) == word:
                raise refusal
            parts = split_outside_brackets(inner, r"[,;\s]+")
        self._words.extendleft(reversed(parts))
        may_be_one_move = self._has_compound_moves()
        try:
            if parts:
                self._take(self._words.popleft())
        except IllegalMove:
            if may_be_one_move:
                raise refusal from None
            raise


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

    seats = [*range(game.players), *[CHANCE] * hasattr(game, "chances")]
    if not isinstance(player := fields.get("player", 0), int) or player not in seats:
        raise PlywiseError(f"Field player must be one of {seats}, not {player!r}.")
    if game.__init__ is Game.__init__:
        return game(**fields)
    state = game()
    vars(state).update(fields)
    return state
