"""Mistakes that no one position proves, but that show over many games."""

import math
from collections.abc import Iterator
from contextlib import suppress
from statistics import StatisticsError, correlation
from typing import Any, NamedTuple

from plywise.checks.contract import score_for_first
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.playing import after, legal_moves
from plywise.evaluators.weights import is_weighted, terms
from plywise.runtime.profile import traits_of

_SAMPLES = 200
_FEWEST_SAMPLES = 5
_SURE = 4.0
"""Standard errors beyond which a correlation is not put down to luck."""

_FROM_THE_FIRST = "An estimate is always from player 0's side, whoever is to move."

_ALWAYS_CANCEL = (
    "The utilities cancelled in every game, yet zero_sum is False or the estimates do not cancel. "
    "That rules out pvs, the strongest search."
)


class Playout(NamedTuple):
    """The positions and moves of one random game, and its utility if it ended."""

    states: list[Game]
    moves: list[Any]
    utility: Any


def suspicions(playouts: list[Playout]) -> Iterator[tuple[str, str]]:
    """The kind and message of each warning that some games give rise to."""
    start = playouts[0].states[0]
    turns = [state for playout in playouts for state in playout.states[:-1]]
    if not turns:
        yield "over", "The game is over before it starts: outcome() should be None there."
        return
    if message := idle_player([playout.states for playout in playouts]):
        yield "player-never-set", message
    elif start.players == 2 and not traits_of(type(start)).zero_sum:
        ends = [playout.utility for playout in playouts if playout.utility is not None]
        if ends and not any(isinstance(end, tuple | list) and sum(end) for end in ends):
            yield "zero-sum", _ALWAYS_CANCEL
    elif start.players == 2 and (
        offers(type(start), "evaluate") or offers(type(start), "features")
    ):
        live = [state for state in turns if state.player != CHANCE]
        if message := _wrong_side(playouts, live[:: len(live) // _SAMPLES + 1]):
            hook = "features()" if is_weighted(type(start)) else "evaluate()"
            yield "estimate-side", f"{message.replace('evaluate()', hook)} {_FROM_THE_FIRST}"


def idle_player(games: list[list[Game]]) -> str | None:
    """A warning if some player had no turn in these games, although they went on long enough."""
    players = games[0][0].players
    idle = set(range(players)) - {state.player for states in games for state in states[:-1]}
    if not idle or max(map(len, games)) <= players:
        return None
    example = "self.player = 1 - self.player" if players == 2 else "self.player = ..."
    return f"Player {min(idle)} never had a turn. play() must set `player`, as in `{example}`."


def _wrong_side(playouts: list[Playout], sample: list[Game]) -> str | None:
    first, second = (_agreement(playouts, mover) for mover in (0, 1))
    pairs = []
    for state in sample:
        with suppress(Exception):  # Handing the turn over may make a position that cannot occur.
            if estimate := _estimate(state):
                pairs.append((estimate, _estimate(_other_to_move(state))))
    if len(pairs) >= _FEWEST_SAMPLES and second < _SURE:
        flips = sum(math.isclose(one, -other) for one, other in pairs) >= 0.9 * len(pairs)
        keeps = all(one == other for one, other in pairs)
        # In a game like Nim only `player` tells the sides apart, so there the sign has to flip.
        if flips and not _impartial(playouts, sample):
            return "evaluate() changes sign with `player`, so it seems to take the mover's side."
        if keeps and _impartial(playouts, sample):
            return "Only `player` tells the sides apart in this game, yet evaluate() ignores it."
    if second < -_SURE and first > 0:
        return "evaluate() favours the loser when player 1 is to move: it takes the mover's side."
    if max(first, second) < -_SURE:
        return "evaluate() tends to favour whoever goes on to lose, so its sign may be wrong."
    return None


def _estimate(state: Game) -> float:
    if is_weighted(type(state)):
        return sum(terms(state).values())
    return score_for_first(state.evaluate())


def _agreement(playouts: list[Playout], mover: int) -> float:
    """How well the last estimate on a player's turn foretells the result, in standard errors."""
    estimates, results = [], []
    for states, _, utility in playouts:
        last = next((state for state in reversed(states[:-1]) if state.player == mover), None)
        if last is not None and utility is not None:
            estimates.append(_estimate(last))
            results.append(score_for_first(utility))
    try:
        return correlation(estimates, results) * math.sqrt(len(results))
    except StatisticsError:
        return 0.0


def _impartial(playouts: list[Playout], sample: list[Game]) -> bool:
    """Whether swapping `player` alone swaps the sides: the same moves, and the opposite result."""
    try:
        for state in sample:
            legal, swapped = legal_moves(state), _other_to_move(state)
            if legal != legal_moves(swapped):
                return False
            if after(swapped, legal[0]) != _other_to_move(after(state, legal[0])):
                return False
        for states, _, utility in playouts:
            if utility is not None:
                end = _other_to_move(states[-1])
                result = end.stuck() if end.outcome() is None else end.outcome()
                if score_for_first(result) != -score_for_first(utility):
                    return False
    except Exception:
        return False
    return True


def _other_to_move(state: Game) -> Game:
    twin = state.copy()
    twin.player = 1 - state.player
    return twin
