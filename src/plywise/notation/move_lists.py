"""Reading a line of moves as people write one, with move numbers, comments and a result."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from plywise.core.errors import IllegalMove
from plywise.core.game import Game
from plywise.core.playing import Position, after, legal_moves
from plywise.notation.literals import (
    check_size,
    is_bracketed,
    plain,
    split_outside_brackets,
    unquoted,
    unwrapped,
    without_comments,
)
from plywise.notation.moves import format_move, named_move
from plywise.notation.spelling import parts_of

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
_MOST_WORDS_IN_A_MOVE = 8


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


class _MoveList:
    """A word is read as a move if it can be, and is skipped only if it cannot be a move."""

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
        if rest:
            self._words.appendleft(rest)
        return True

    def _is_move(self, text: str) -> bool:
        with suppress(IllegalMove):
            named_move(self._state, text)
            return True
        return False

    def _move_from(self, word: str) -> Any:
        """The move that this word begins. Any further words of it are taken too."""
        if word in self._legal:
            return self._legal[word]
        try:
            return named_move(self._state, word)
        except IllegalMove:
            for count in range(1, min(len(self._words), _MOST_WORDS_IN_A_MOVE) + 1):
                with suppress(IllegalMove):
                    more = [self._words[index] for index in range(count)]
                    move = named_move(self._state, " ".join([word, *more]))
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
            # A forced pass is put in, but never two in a row.
            has_passed = not has_passed and not fitting and list(self._legal) == ["pass"]
            if has_passed:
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
