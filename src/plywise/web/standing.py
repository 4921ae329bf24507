"""Any game's values on one scale, from 0 to 1, for the bar, the graph and naming mistakes."""

import math
import random
import statistics
from functools import cached_property
from time import perf_counter

from plywise.core.game import Game
from plywise.core.inheritance import offers, own_estimate
from plywise.core.playing import after, utilities_of
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.matches.openings import random_move
from plywise.runtime.profile import traits_of

_GAMES, _MOST_PLIES, _SECONDS = 8, 400, 0.5
_ESTIMATES_SAMPLED = 24
_GIVE_ESTIMATES = ("pvs", "alphabeta", "minimax")


class Standing:
    """Where there are only wins, draws and losses, it is the expected score."""

    def __init__(self, start: Game, engine: Engine) -> None:
        self._start, self._engine = start, engine
        self._is_plain = traits_of(type(start)).is_plain() and start.players == 2
        self._first_value = 0.0

    def of(self, result: Result, player: int) -> float:
        value = result.values[player]
        if result.proven and self._is_plain:
            return 0.5 + math.copysign(0.5, value) * bool(value)
        if (
            result.algorithm in _GIVE_ESTIMATES
            and not result.proven
            and own_estimate(type(self._start))
        ):
            if not offers(self._start, "expected_utility"):
                return _squashed(value / self._typical_estimate)
            value = math.copysign(self._start.expected_utility(abs(value)), value)
        if self._start.players == 1:  # Good play may score a thousand times what random play does.
            self._first_value = self._first_value or abs(value)
            return _squashed(value / (self._first_value or 1))
        if max(map(abs, [value, *self._utilities])) > 1:
            return _squashed(value / _typical(self._utilities))
        are_shares = min([*result.values, *self._utilities]) >= 0 and any(self._utilities)
        return value if are_shares else (1 + value) / 2

    @cached_property
    def _utilities(self) -> list[float]:
        return [each for state in self._positions for each in utilities_of(state) or ()]

    @cached_property
    def _typical_estimate(self) -> float:
        live = [state for state in self._positions if utilities_of(state) is None]
        return _typical(
            list(map(self._engine.estimate, live[:: len(live) // _ESTIMATES_SAMPLED + 1]))
        )

    @cached_property
    def _positions(self) -> list[Game]:
        """Those of a few random games, or of as much as there is time for."""
        positions, dice, deadline = [self._start], random.Random(0), perf_counter() + _SECONDS
        for _ in range(_GAMES):
            state = self._start
            for _ in range(_MOST_PLIES):
                if utilities_of(state) is not None or perf_counter() > deadline:
                    break
                positions.append(state := after(state, random_move(state, dice)))
        return positions


def _typical(values: list[float]) -> float:
    sizes = [abs(value) for value in values if 0 < abs(value) < math.inf]
    return statistics.median(sizes) if sizes else 1.0


def _squashed(ratio: float) -> float:
    return (1 + math.tanh(ratio / 2)) / 2
