"""Rounds of learning, on games of self-play or on a file of positions."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import Any

import numpy as np

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.evaluators.weights import flatten, unflatten
from plywise.formats.labelled import read_labelled
from plywise.learning.budget import Budget
from plywise.learning.feature_reader import FeatureReader, Row
from plywise.learning.selfplay import opening_length
from plywise.learning.tuning import fitting
from plywise.learning.tuning.curve import Round
from plywise.learning.tuning.links import Ranking, Vector, link_for
from plywise.learning.tuning.samples import Batch, Sample, frozen, play_batch, sides_of
from plywise.learning.tuning.settings import Settings
from plywise.parallel import Pool

_HOOKS_WITH_UNITS = ("quiet_margin", "move_gain")  # They tie the estimate to its present scale.
_HOLD_OUT_ONE_IN = 10
_TD_LAMBDA = 0.7
_FIRST_ROUND, _LARGEST_ROUND = 16, 10_000  # games
_LARGEST_BATCH = 25
_MOST_GAMES_KEPT = 40_000
_MOST_AMOUNTS_KEPT = 100_000_000  # Each takes 18 bytes during a fit.
_GATHERING_SHARE, _LEARNING_SHARE = 0.55, 0.68  # of the time; validation has the rest


class Learner:
    """The weights so far, and the curve of how they got there."""

    def __init__(
        self,
        position: Game,
        start: Sequence[float],
        settings: Settings,
        progress: Callable[[Round], object],
    ) -> None:
        self.position, self.game = position, type(position)
        self.settings, self.progress = settings, progress
        self.method = settings.method or ("td" if settings.data is None else "results")
        self.start = self.vector = np.array(start, np.float64)
        self.curve: list[Round] = []
        self._vectors: list[Vector] = []
        self._test: fitting.Data | None = None
        self._unit = 1.0

    @property
    def weights(self) -> dict[str, Any]:
        return unflatten(self.game, fitting.rounded(self.vector / self._unit).tolist())

    @fitting.on_one_thread()
    def fit(self, samples: Sequence[Sample], games: int, deadline: float) -> None:
        """Learn from these games, but for a tenth that are held out whole.

        A game's positions share its result, so to split one would leak the answer into the test.
        """
        samples = [sample for sample in samples if sample.lengths]
        held = [sample for sample in samples if _is_held_out(sample)]
        kept = [sample for sample in samples if not _is_held_out(sample)]
        if not kept:
            return
        link = link_for(self.position, [sample.utility for sample in kept])
        training, test = (fitting.Data.of(part, len(self.start), link) for part in (kept, held))
        prior = fitting.rescaled(training, self.start)
        guess, ridge = self.vector if self.curve else prior, self.settings.ridge
        if self.method == "td":
            fitted = fitting.fit_td(training, guess, prior, ridge, _TD_LAMBDA, deadline)
        else:
            fitted = fitting.fit_results(training, guess, prior, ridge, deadline)
        if not np.isfinite(fitted).all():
            raise PlywiseError(f"{self.game.__name__}.features() gives amounts too large to fit.")
        self.vector, self._test = fitting.rounded(fitted), test
        self._vectors.append(self.vector)
        is_log_odds = isinstance(link, Ranking) and not link.has_margins
        if is_log_odds and any(hasattr(self.game, hook) for hook in _HOOKS_WITH_UNITS):
            self._unit = fitting.unit_of(training, np.array(flatten(self.game)), self.vector)
        self.curve.append(
            Round(
                games=games,
                positions=len(training),
                held_out_positions=len(test),
                training_loss=training.loss(self.vector),
                held_out_loss=test.loss(self.vector) if held else None,
                starting_loss=test.loss(prior) if held else None,
                weights={name: w for name, w in self.weights.items() if not isinstance(w, list)},
            )
        )
        self.progress(self.curve[-1])

    def finish(self) -> None:
        """Test every round's weights on the last held-out games, from which none has learned."""
        if self._test:
            self.curve = [
                replace(fit, final_test_loss=self._test.loss(vector))
                for fit, vector in zip(self.curve, self._vectors)
            ]


def learn_from_play(
    learner: Learner, start: Game, pool: Pool, budget: Budget, options: dict[str, Any]
) -> None:
    """Play with the newest weights and fit again, in rounds that grow as the weights settle."""
    settings, opening = learner.settings, opening_length(start)
    stop_playing, stop_fitting = budget.deadline(_GATHERING_SHARE), budget.deadline(_LEARNING_SHARE)
    samples: list[Sample] = []
    played, sides = 0, sides_of(start)
    for numbers in _rounds(settings.games or math.inf):
        size = max(1, min(len(numbers) // 16, _LARGEST_BATCH))
        player = options | {"weights": frozen(learner.weights)}
        batches = (
            Batch(numbers[first : first + size], settings.seed, opening, stop_playing, player)
            for first in range(0, len(numbers), size)
        )
        in_time = takewhile(lambda _: time.time() < stop_playing, batches)
        fresh = [sample for batch in pool.run(play_batch, in_time) for sample in batch]
        if not fresh:
            break
        played += len(fresh) // sides
        # The first games were played with the worst weights, so they are let go.
        samples += sorted(fresh, key=lambda sample: sample.number)
        samples = _latest(samples, sides * min(played - played // 4, _MOST_GAMES_KEPT))
        learner.fit(samples, played, stop_fitting)

    if not played:
        raise PlywiseError(
            f"No game of self-play at {settings.effort()} ended in time. "
            "Give more time or a smaller search."
        )
    if not learner.curve:
        raise PlywiseError(
            f"At {settings.effort()} the search saw the end of {learner.game.__name__} from "
            "every position, so there is no estimate to learn. Give a smaller search."
        )


def learn_from_file(learner: Learner, path: str, reader: FeatureReader, budget: Budget) -> None:
    """Fit to ever more of the file, so that the curve shows whether more data would help."""
    stop_reading, stop_fitting = budget.deadline(_GATHERING_SHARE), budget.deadline(_LEARNING_SHARE)
    samples = _read_samples(learner, path, reader, stop_reading)
    games = 1 + max(sample.number for sample in samples)
    sizes = {math.ceil(games / 2**halvings) for halvings in range(7)}
    for size in sorted(size for size in sizes if size >= min(_FIRST_ROUND, games)):
        if size == games or time.time() < stop_reading:
            # The test games stay the same, so that the points can be compared.
            chosen = [s for s in samples if s.number < size or _is_held_out(s)]
            learner.fit(chosen, size, stop_fitting)
    if not learner.curve:
        raise PlywiseError(
            f"In every position in {path} the game is over or the mover must respond, "
            "so there is no estimate to learn."
        )


def _read_samples(
    learner: Learner, path: str, reader: FeatureReader, deadline: float
) -> list[Sample]:
    """The file's games, in an order that the seed picks."""
    settings = learner.settings
    file = read_labelled(
        path, learner.game, for_mover=settings.for_mover, digest=reader.read, deadline=deadline
    )
    if settings.method == "td" and not file.names_games:
        raise PlywiseError(
            f"{path} has no game column, and td learns from each game's positions in order. "
            "Add a header and that column, or leave the method out."
        )
    count = 1 + max(labelled.game for labelled in file.positions)
    shuffled = random.Random(settings.seed).sample(range(count), count)
    # A game's positions may differ in result, as when each has been solved.
    rows: dict[tuple[int, float], list[Row | None]] = defaultdict(list)
    for labelled in file.positions:
        rows[shuffled[labelled.game], labelled.utility].append(labelled.position)
    return [Sample.of(number, utility, part) for (number, utility), part in rows.items()]


def _latest(samples: list[Sample], games: int) -> list[Sample]:
    """The last so many games, or fewer if they would take too much memory."""
    totals = accumulate(len(sample.amounts) for sample in reversed(samples[-games:]))
    return samples[-sum(total <= _MOST_AMOUNTS_KEPT for total in totals) :]


def _rounds(games: float) -> Iterator[range]:
    """The numbers of each round's games. The last round takes in what would be left over."""
    first, size = 0, _FIRST_ROUND
    while first < games:
        last = first + size if first + 2 * size <= games else int(games)
        yield range(first, last)
        first, size = last, min(size * 3 // 2, _LARGEST_ROUND)


def _is_held_out(sample: Sample) -> bool:
    return sample.number % _HOLD_OUT_ONE_IN == 1
