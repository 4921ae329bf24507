"""Settling which estimate a search uses, and with which weights."""

import os
from collections.abc import Mapping
from contextlib import nullcontext, suppress

from plywise.core.game import Game
from plywise.core.values import duplicate
from plywise.engine.options import Options
from plywise.engine.plan import network_for
from plywise.evaluators.choice import evaluator_for
from plywise.evaluators.weights import Weights, layout
from plywise.evaluators.weights_file import read_weights
from plywise.runtime.clock import Clock
from plywise.runtime.profile import profile_of
from plywise.runtime.setup import Setup


class SetupMaker:
    """Makes an engine's setups. It is asked on every move, so it remembers its last answer."""

    def __init__(self, own_weights: object = None, clock: Clock | None = None) -> None:
        """If `own_weights` is a file, it is read once: an edit cannot change a game in progress."""
        self.reweighings = 0
        """How often new weights have been put into the last setup, which spares a new one."""
        self._own_weights = own_weights
        self._off_the_clock = clock.paused if clock else nullcontext
        self._read: dict[type[Game], Weights] = {}
        self._setup: Setup | None = None
        self._purpose: object = None
        self._tables: object = None

    def make(self, game: type[Game], options: Options, *, to_play: bool = False) -> Setup:
        profile, weights = profile_of(game), options.weights
        if isinstance(weights, str | os.PathLike):
            weights = self._from_file(weights, game)
        model = options.opponent if callable(options.opponent) else None
        network = options.network
        if "network_file" in profile.hooks:
            with self._off_the_clock():
                network = network_for(profile, options, to_play)
        endgames = None if options.level else options.endgames  # A level is meant to make mistakes.
        purpose = profile, options.evaluate, options.cutoff, model, network, endgames
        last = self._setup if purpose == self._purpose else None
        # Contents are compared, since a learner may change one dict in place. A table that is a
        # tuple is known by its identity, which is far quicker. The game's own weights, if they
        # are replaced, give only the layout.
        tables = weights, getattr(game, "weights", None) if weights is None else layout(game)
        with suppress(ValueError):  # NumPy's arrays refuse to be compared this way.
            if last is not None and tables == self._tables:
                return last
        with self._off_the_clock():
            if options.network:
                from plywise.evaluators.network.file import check_fits

                check_fits(options.network, game)
            if options.endgames:
                options.endgames.check_fits(game)
            evaluator = evaluator_for(game, options.evaluate, weights, network)
        self._purpose = purpose
        self._tables = tuple(duplicate(dict(t)) if isinstance(t, Mapping) else t for t in tables)
        if last is not None and last.evaluator.is_like(evaluator):
            if last.evaluator.coefficients.items != evaluator.coefficients.items:
                last.evaluator.coefficients.items[:] = evaluator.coefficients.items
                self.reweighings += 1
            return last
        self._setup = Setup(profile, evaluator, options.cutoff, model, endgames and endgames.tables)
        return self._setup

    def _from_file(self, path: str | os.PathLike[str], game: type[Game]) -> Weights:
        if path is not self._own_weights:
            return read_weights(path, game)
        if game not in self._read:
            self._read[game] = read_weights(path, game)
        return self._read[game]
