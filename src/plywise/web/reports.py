"""A search's result, as the page shows it."""

from typing import Any

from plywise.core.game import Game
from plywise.core.result import Result
from plywise.notation.json_data import as_json
from plywise.notation.moves import display_move, display_moves, format_move

_PLIES_SHOWN = 16


def report_of(state: Game, result: Result) -> dict[str, Any]:
    return {
        "move": format_move(state, result.move),
        "shown": display_move(state, result.move),
        "mover": state.player,
        **_verdict(result),
        "candidates": _candidates(state, result),
        "depth": result.depth,
        "nodes": result.nodes,
        "seconds": result.seconds,
        "algorithm": result.algorithm,
        "compiled": result.compiled,
    }


def _verdict(result: Result) -> dict[str, Any]:
    return {"values": as_json(result.values), "proven": result.proven, "plies": result.plies}


def _candidates(state: Game, result: Result) -> list[dict[str, Any]]:
    if result.probabilities:
        return [
            {"move": format_move(state, move), "line": [display_move(state, move)], "share": share}
            for move, share in sorted(result.probabilities, key=lambda pair: -pair[1])
        ]
    # Which replies are possible, and how they are spelled, may depend on hidden cards.
    plies = 1 if hasattr(state, "observe") else _PLIES_SHOWN
    return [
        {
            "move": format_move(state, each.move),
            "line": display_moves(state, each.line[:plies] or [each.move]),
            **_verdict(each),
        }
        for each in (result, *result.alternatives)
    ]
