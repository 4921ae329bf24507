"""Playing a record's moves by a game's own rules."""

from collections.abc import Iterator
from typing import Any, cast

from plywise.core.blame import running_rules
from plywise.core.errors import IllegalMove
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves
from plywise.formats.records import NULL_MOVE, GameRecord, Ply
from plywise.games.draw_rules import DrawRules
from plywise.notation.moves import format_move, parse_move
from plywise.notation.positions import parse_position


def start_of(record: GameRecord, game: type[Game]) -> Game:
    if record.start is not None:
        return parse_position(game, record.start)
    with running_rules():
        return game()


def set_up_position(record: GameRecord, game: type[Game]) -> Game | None:
    """The record's first position, unless it is the usual one."""
    if hasattr(record, "positions"):
        first: Any = record.positions()[0]
        return first if first.stones(0) or first.stones(1) else None
    return None if record.start is None else start_of(record, game)


def final_position(record: GameRecord, game: type[Game]) -> Game:
    if hasattr(record, "positions"):
        return cast(Game, record.positions()[-1])
    *_, (state, _) = steps(record, game)
    return state


def steps(record: GameRecord, game: type[Game]) -> Iterator[tuple[Game, Any]]:
    """Each position of the main line, with the move that was played in it.

    A null move is not among them. Last comes the final position, with None.
    """
    state = start_of(record, game)
    for number, ply in enumerate(record.moves, start=1):
        state = played_on(state)
        if is_null(ply, state):
            state = _after_null_move(state)
        else:
            move = move_named(state, ply.move, number)
            yield state, move
            state = after(state, move)
    yield state, None


def is_null(ply: Ply, state: Game) -> bool:
    return ply.move == NULL_MOVE and hasattr(state, "hand_over")


def _after_null_move(state: Any) -> Any:
    state = state.copy()
    state.move_number += state.player
    state.hand_over()
    state.note(state.key, state.key, progress=True)
    return state


def played_on(state: Game) -> Game:
    """The position as it is to players who did not claim a draw: its history starts afresh."""
    if not isinstance(state, DrawRules) or state.plies_to_draw():
        return state
    fresh = state.copy()
    fresh.idle, fresh.repetitions, fresh.repeated = 0, 0, DrawRules.repeated
    return fresh


def possible_moves(state: Game) -> list[Any]:
    """The legal moves, and those that players may still make in a position that is drawn."""
    with running_rules(state):
        if hasattr(state, "plies_to_draw") and state.plies_to_draw() == 0:
            return list(state.moves())
    return legal_moves(state)


def move_named(state: Game, text: str, number: int) -> Any:
    """A record's move. `number` counts plies, for the message if there is no such move."""
    for move in possible_moves(state):
        if format_move(state, move) == text:
            return move
    try:
        return parse_move(state, text)
    except IllegalMove as error:
        raise IllegalMove(f"ply {number}: {error}") from None
