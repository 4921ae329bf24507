"""Which evaluator a search uses."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from plywise.core.game import Game
from plywise.core.inheritance import own_estimate
from plywise.evaluators.evaluator import Evaluator
from plywise.evaluators.handwritten import Handwritten
from plywise.evaluators.linear import Linear
from plywise.evaluators.methods import NONE, estimator
from plywise.evaluators.weights import Weights

if TYPE_CHECKING:
    from plywise.evaluators.network.model import Network


def evaluator_for(
    game: type[Game],
    evaluate: Callable[[Any], Any] | str | None = None,
    weights: Weights | None = None,
    network: "Network | None" = None,
) -> Evaluator:
    """The one that an engine's options ask for, or else the game's own."""
    if evaluate == NONE:
        return Evaluator(game)
    if evaluate is not None:
        function = estimator(game, evaluate) if isinstance(evaluate, str) else evaluate
        return Handwritten(game, function)
    if weights is not None:
        return Linear(game, weights)
    if network is None:
        return own_evaluator(game)
    from plywise.evaluators.network.evaluator import NetworkEvaluator

    return NetworkEvaluator(game, network.design, network.weights, own_evaluator(game))


def own_evaluator(game: type[Game]) -> Evaluator:
    """The estimate in the game's own code."""
    hook = own_estimate(game)
    return Linear(game) if hook == "features" else Handwritten(game) if hook else Evaluator(game)
