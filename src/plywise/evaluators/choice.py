"""Which evaluator a search uses."""

from collections.abc import Callable
from typing import Any

from plywise.core.game import Game
from plywise.core.inheritance import own_estimate
from plywise.evaluators.evaluator import Evaluator
from plywise.evaluators.handwritten import Handwritten
from plywise.evaluators.linear import Linear
from plywise.evaluators.methods import NONE, estimator
from plywise.evaluators.weights import Weights


def evaluator_for(
    game: type[Game],
    evaluate: Callable[[Any], Any] | str | None = None,
    weights: Weights | None = None,
) -> Evaluator:
    """The one that an engine's options ask for, or else the game's own."""
    if evaluate == NONE:
        return Evaluator(game)
    if evaluate is not None:
        return Handwritten(
            game, estimator(game, evaluate) if isinstance(evaluate, str) else evaluate
        )
    if weights is not None or own_estimate(game) == "features":
        return Linear(game, weights)
    return Handwritten(game) if own_estimate(game) else Evaluator(game)
