"""What the page is told of a table. What the person may not see is left out here."""

from typing import Any

from plywise.core.blame import running_rules
from plywise.core.game import Game
from plywise.core.inheritance import offers, own_estimate
from plywise.core.playing import utilities_of
from plywise.evaluators.terms import estimate_terms, term_fields
from plywise.evaluators.weights import is_weighted
from plywise.notation.json_data import as_json
from plywise.notation.moves import display_move, format_move
from plywise.notation.positions import format_position
from plywise.parallel import kept_engine
from plywise.pictures import board_svg, gestures
from plywise.pictures.secrecy import moves_to_offer
from plywise.pictures.terminal import describe_ending, player_name
from plywise.web.saving import format_name
from plywise.web.table import Table, Turn

_TURNS_LISTED = 400


def view_of(table: Table) -> dict[str, Any]:
    state, scores = table.state, utilities_of(table.state)
    viewer = min(table.people) if table.is_hidden else None
    is_open = not table.is_hidden
    recent = table.turns[-_TURNS_LISTED:]
    last = recent[-1].move if recent and not recent[-1].is_secret else None
    return {
        "game": table.game,
        "players": [player_name(state, seat) for seat in range(state.players)],
        "people": sorted(table.people),
        "is_hidden": table.is_hidden,
        "has_chance": hasattr(state, "chances"),
        "mover": state.player if scores is None else None,
        "ending": None if scores is None else describe_ending(state, scores, table.people),
        "board": board_svg(state, viewer=viewer, last_move=last, flipped=table.people == {1}),
        "moves": _moves(state) if table.awaits_person else [],
        "log": [_entry(turn) for turn in recent],
        "plies": len(table.turns),
        "can_undo": table.undo_point() is not None,
        "position": format_position(state) if is_open else None,
        "estimate": _estimate(state, table.estimate) if is_open and scores is None else None,
        "format": format_name(table),
    }


def _moves(state: Game) -> list[dict[str, Any]]:
    spots, moves = gestures(state), []
    for move in moves_to_offer(state):
        text = format_move(state, move)
        moves.append({"text": text, "shown": display_move(state, move), "spots": spots[text]})
    return moves


def _entry(turn: Turn) -> dict[str, Any]:
    return {"player": turn.before.player, "shown": None if turn.is_secret else turn.shown}


def _estimate(state: Game, options: dict[str, Any]) -> dict[str, Any] | None:
    """Player 0's estimate with no search, and its terms if it has them."""
    weights = options.get("weights")
    has_only_network = offers(state, "network_file") and not own_estimate(type(state))
    if weights is None and ("network" in options or has_only_network):
        return {"total": kept_engine(type(state), options).estimate(state), "terms": []}
    with running_rules(state):
        if weights is None and own_estimate(type(state)) == "evaluate":
            value: Any = state.copy().evaluate()
            total, terms = value[0] if isinstance(value, tuple | list) else value, {}
        elif weights is not None or is_weighted(type(state)):
            fields = term_fields(state, estimate_terms(state, weights))
            total, terms = fields["estimate"], fields["terms"]
        else:
            return None
        return {"total": as_json(total), "terms": as_json(list(terms.items()))}
