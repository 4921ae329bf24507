"""Whether a game's text for moves and positions reads back as what was written."""

from contextlib import suppress
from typing import Any

from plywise.checks.report import Mistake
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.simultaneous import unsequenced
from plywise.notation.moves import format_move
from plywise.notation.positions import format_position, parse_position
from plywise.pictures.terminal import draw


def check_notation(state: Game, legal: list[Any]) -> None:
    draw(state)
    if hasattr(state, "format_move"):
        _check_moves(state, legal)
    if hasattr(own := unsequenced(state), "format_position") != hasattr(own, "parse_position"):
        raise Mistake("notation", "Define both format_position() and parse_position(), or neither.")
    if hasattr(own, "format_position"):
        _check_position(own, legal if own is state else legal_moves(own))


def _check_moves(state: Game, legal: list[Any]) -> None:
    named: dict[str, Any] = {}
    for move in legal:
        text = format_move(state, move)
        if text in named:
            raise Mistake(
                "notation", f"format_move() gives {text!r} for both {named[text]!r} and {move!r}."
            )
        if not text.strip():
            raise Mistake("notation", f"format_move() gives no text for {move!r}.")
        named[text] = move
        read = move
        # The hook is for other spellings, so it need not know this one; but it may not misread it.
        with suppress(PlywiseError, ValueError, LookupError):
            read = state.parse_move(text) if hasattr(state, "parse_move") else move
        if read != move and read is not None:
            raise Mistake(
                "notation",
                f"format_move() writes {move!r} as {text!r}, which parse_move() reads as {read!r}.",
            )


def _check_position(state: Game, legal: list[Any]) -> None:
    text = format_position(state)
    try:
        read = parse_position(type(state), text)
    except RulesError:
        raise
    except PlywiseError as error:
        raise Mistake(
            "notation", f"parse_position() refuses {text!r}, which format_position() wrote: {error}"
        ) from error
    # Fields may differ, since text such as FEN leaves out the history.
    if (
        not isinstance(read, Game)
        or format_position(read) != text
        or (legal and (read.player != state.player or legal_moves(read) != legal))
    ):
        raise Mistake(
            "notation",
            f"format_position() wrote {text!r}, which parse_position() reads as {read!r}.",
        )
