"""A position's estimate, term by term."""

from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.evaluators.weights import Weights, feature_pairs, flatten, is_weighted, layout


class Term(NamedTuple):
    name: str
    place: int | None
    """The index, in a table."""
    amount: float
    weight: float

    @property
    def share(self) -> float:
        return self.amount * self.weight + 0.0  # Adding zero turns -0.0 into 0.0.


def estimate_terms(state: Game, weights: Weights | None) -> list[Term]:
    """A term for each plain feature, and for each entry of a table that the position has."""
    game = type(state)
    if weights is None and not is_weighted(game):
        raise PlywiseError(
            f"{game.__name__}'s estimate has no terms. "
            "For that it needs `weights` and features(), in place of evaluate()."
        )
    vector, amounts = flatten(game, weights), dict[int, float]()
    for place, amount in feature_pairs(state):
        amounts[place] = amounts.get(place, 0.0) + amount
    labels = [
        (name, index)
        for name, size in layout(game).items()
        for index in ([None] if size is None else range(size))
    ]
    return [
        Term(name, index, amounts[place], vector[place])
        for place, (name, index) in enumerate(labels)
        if index is None or amounts.get(place)
    ]


def term_fields(state: Game, terms: list[Term]) -> dict[str, Any]:
    """The estimate for player 0, and what each name adds to it."""
    shares = dict.fromkeys(state.weights, 0.0)
    for term in terms:
        shares[term.name] += term.share
    return {"estimate": sum(shares.values()), "terms": shares}
