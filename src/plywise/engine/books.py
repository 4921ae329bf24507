"""An engine's opening books, which answer in place of a search."""

import random
from typing import Any

from plywise.core.game import Game
from plywise.core.result import Result
from plywise.engine.options import Options
from plywise.runtime.runner import check_position


class Shelf:
    """Opens each file once."""

    def __init__(self) -> None:
        self._opened: dict[tuple[object, type[Game]], Any] = {}

    def consult(self, state: Game, options: Options) -> Result | None:
        """The book's move, if it has one. Its value is how the games with that move scored."""
        from plywise.books import open_book

        check_position(state)
        book: Any = options.book
        if not hasattr(book, "choose"):
            key = str(book), type(state)
            if key not in self._opened:
                self._opened[key] = open_book(book, type(state))
            book = self._opened[key]
        if options.among or options.lines > 1 or options.exact or state.outcome() is not None:
            return None
        dice = random.Random(None if options.seed is None else f"{int(options.seed)} {state!r}")
        if (choice := book.choose(state, dice)) is None:
            return None
        move, value = choice
        values = ((value, 0 - value) if state.player == 0 else (0 - value, value))[: state.players]
        return Result(
            move=move,
            value=value,
            values=values,
            proven=False,
            plies=None,
            line=[move],
            depth=0,
            nodes=0,
            seconds=0.0,
            algorithm="book",
            compiled=False,
        )
