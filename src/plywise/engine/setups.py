"""Settling which estimate a search uses, and with which weights."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from plywise.core.game import Game
from plywise.core.values import duplicate
from plywise.engine.options import Options
from plywise.evaluators.methods import estimator
from plywise.evaluators.weights import Weights, flatten, is_weighted, layout
from plywise.evaluators.weights_file import read_weights
from plywise.runtime.profile import profile_of
from plywise.runtime.rules import Setup


class SetupMaker:
    """Makes an engine's setups. It is asked on every move, so it remembers its last answer."""

    def __init__(self, own_weights: object = None) -> None:
        """If `own_weights` is a file, it is read once: an edit cannot change a game in progress."""
        self._own_weights = own_weights
        self._read: dict[type[Game], Weights] = {}
        self._last: tuple[object, Setup] | None = None

    def make(self, game: type[Game], options: Options) -> Setup:
        profile, weights = profile_of(game), options.weights
        if isinstance(weights, str | os.PathLike):
            weights = self._from_file(weights, game)
        model = options.opponent if callable(options.opponent) else None
        hooks = options.evaluate, options.cutoff, model
        # Contents are compared, since a learner may change one dict in place. A table that is a
        # tuple is known by its identity, which is far quicker. The game's own weights, if they
        # are replaced, give only the layout.
        own = getattr(game, "weights", None)
        tables = weights, own if weights is None else layout(game)
        with suppress(ValueError):  # NumPy's arrays refuse to be compared this way.
            if self._last is not None and self._last[0] == (profile, hooks, tables):
                return self._last[1]
        evaluate = options.evaluate
        if isinstance(evaluate, str):
            evaluate = estimator(game, evaluate)
        setup = Setup(profile, evaluate=evaluate, cutoff=options.cutoff, opponent=model)
        if weights is not None or (options.evaluate is None and is_weighted(game)):
            sizes = tuple(layout(game).values())
            setup = replace(setup, coefficients=flatten(game, weights), table_sizes=sizes)
        copies = tuple(duplicate(dict(t)) if isinstance(t, Mapping) else t for t in tables)
        self._last = (profile, hooks, copies), setup
        return setup

    def _from_file(self, path: str | os.PathLike[str], game: type[Game]) -> Weights:
        if path is not self._own_weights:
            return read_weights(path, game)
        if game not in self._read:
            self._read[game] = read_weights(path, game)
        return self._read[game]
