"""Leela Zero's requests for analysis, and its lines of it, which Sabaki and Lizzie read."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from plywise.core.result import Result
from plywise.games.go import Go
from plywise.notation.moves import format_moves
from plywise.protocols.gtp.syntax import Failure, parse_colour, parse_int, parse_vertex
from plywise.runtime.control import Control

Live = Callable[[Control], Iterator[str]]
"""A reply whose lines go on coming until it is stopped."""

_CERTAIN = 10_000  # Shares are in hundredths of a per cent.
_SHORTEST, _LONGEST = 0.05, 60.0  # seconds between lines


class AnalysisRequest(NamedTuple):
    player: int
    seconds: float
    limits: list[tuple[bool, set[str]]]
    """For the player's first move: whether some vertices are the only ones allowed, or barred."""

    def moves_in(self, state: Go) -> list[int] | None:
        if not self.limits:
            return None
        moves = [
            move
            for move in state.moves()
            if all((state.vertex(move).upper() in named) == only for only, named in self.limits)
        ]
        if not moves:
            raise Failure("no move is allowed")
        return moves


def parse_request(arguments: Sequence[str], state: Go) -> AnalysisRequest:
    """`[colour] [interval] N`, `minmoves N`, and `avoid` or `allow` `colour vertices plies`."""
    words, player, hundredths = [word.lower() for word in arguments], state.player, 100
    limits = []
    while words:
        match words:
            case ["allow" | "avoid" as kind, colour, vertices, plies, *words]:
                named = set(vertices.upper().split(",")) - {"", "RESIGN"}
                for vertex in named:
                    parse_vertex(vertex)
                parse_int(plies)
                limits.append((parse_colour(colour), kind == "allow", named))
            case ["minmoves", number, *words]:
                parse_int(number)
            case ["b" | "w" | "black" | "white" as colour, *words]:
                player = parse_colour(colour)
            case ["interval", number, *words] | [number, *words]:
                hundredths = parse_int(number)
    seconds = min(max(hundredths / 100, _SHORTEST), _LONGEST)
    own = [(only, named) for side, only, named in limits if side == player]
    return AnalysisRequest(player, seconds, own)


def info_line(state: Go, result: Result) -> str:
    """The moves that were tried, best first. `lcb` is two standard errors under `winrate`."""
    weight = sum(map(state.move_prior, state.moves())) or 1
    tried = [result, *(each for each in result.alternatives if each.visits != 0)]
    parts = []
    for order, each in enumerate(tried):
        visits, chance = each.visits or 1, min(max((1 + each.value) / 2, 0), 1)
        least = max(0, chance - (0 if each.proven else 1 / math.sqrt(visits)))
        prior = state.move_prior(each.move) / weight
        parts.append(
            f"info move {state.format_move(each.move)} visits {visits} "
            f"winrate {round(_CERTAIN * chance)} prior {round(_CERTAIN * prior)} "
            f"lcb {round(_CERTAIN * least)} order {order} "
            f"pv {' '.join(format_moves(state, each.line))}"
        )
    return " ".join(parts)
