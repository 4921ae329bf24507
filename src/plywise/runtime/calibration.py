"""Finding the scale of an estimate, by comparing it with the utilities of random games."""

import math
from contextlib import suppress
from typing import Any

from plywise.core.game import Game
from plywise.evaluators.scale import AS_GIVEN, Scale, fitted
from plywise.runtime.rules import Rules
from plywise.runtime.survey import Survey, survey
from plywise.runtime.traits import Traits

_GAMES = 12
_LONGEST_GAME = 400
_ENOUGH_PLIES = 1500
_POSITIONS = 200


def calibrate(rules: Rules, start: Game, traits: Traits) -> None:
    """Give the rules' evaluator the scale that suits games from `start`."""
    rules.evaluator.rescale(AS_GIVEN)
    if rules.evaluator.needs_scale and not rules.evaluator.is_blind:
        rules.evaluator.rescale(_scale(rules, start, traits))


def _scale(rules: Rules, start: Game, traits: Traits) -> Scale:
    low, high, evaluator = rules.lowest, rules.highest, rules.evaluator
    is_known = traits.zero_sum and -math.inf < low < high < math.inf
    is_bounded = low <= evaluator.least and evaluator.most <= high < math.inf
    if is_bounded or "expected_utility" in rules.hooks:
        return Scale(low, high) if is_known else AS_GIVEN
    games = [survey(start)] if is_known else _whole_games(start)
    estimates = _estimates(rules, [state for game in games for state in game.positions])
    if not is_known:
        results = {share for game in games for u in game.utilities for share in _shares(u, start)}
        results |= {bound for bound in (low, high) if math.isfinite(bound)}
        is_known = _are_wins_and_losses(results, start) or (
            math.isfinite(high - low) and all(low <= result <= high for result in results)
        )
        if not results or (start.players == 1 and not is_known):
            return AS_GIVEN  # A good player alone scores far more than random play shows.
        low, high = min(results), max(results)
    return fitted(estimates, low, high, is_sure=is_known)


def _are_wins_and_losses(results: set[float], start: Game) -> bool:
    """Such results are taken to be all that there are, unlike margins or scores."""
    return results <= {-1, 0, 1} or (start.players > 1 and len(results - {0}) <= 2)


def _whole_games(start: Game) -> list[Survey]:
    games: list[Survey] = []
    while len(games) < _GAMES and sum(len(game.positions) for game in games) < _ENOUGH_PLIES:
        games.append(survey(start, 1, _LONGEST_GAME, seed=len(games)))
    return games


def _estimates(rules: Rules, states: list[Game]) -> list[float]:
    """Each player's, or only player 0's where that tells all."""
    estimates: list[float] = []
    for state in states[:: len(states) // _POSITIONS + 1]:
        with suppress(Exception):  # A mistake is the search's to report, if it gets there.
            if not rules.judge_all(state):
                rules.estimate_all(state.copy())
                estimates += rules.shares.items[: 1 if rules.is_duel else None]
    return estimates


def _shares(utility: Any, start: Game) -> list[float]:
    with suppress(TypeError, ValueError):
        if isinstance(utility, tuple | list):
            return [float(share) for share in utility]
        return [float(utility), -float(utility)][: start.players]
    return []
