"""Rounds of learning. The workers start each from the same weights: the mean of their last."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from statistics import fmean
from typing import Final

from plywise.core.game import Game
from plywise.evaluators.network.model import Network
from plywise.learning.network.coach import (
    Coach,
    Report,
    Shift,
    Syllabus,
    blender,
    get_ready,
    work_shift,
)
from plywise.learning.network.curve import Checkpoint
from plywise.learning.network.symmetry import symmetries
from plywise.learning.selfplay import opening_length
from plywise.matches.statistics import elo_of
from plywise.parallel import Pool

_RATE: Final = 3e-3
_LESSONS_AT_FULL_RATE: Final = 8_000_000
_LAST_RATE_SHARE: Final = 0.01
_FEWEST_ROUNDS: Final = 24
_ROUND_SECONDS: Final = 0.4
_ROUND_GAMES: Final = 50
_CHECKPOINTS: Final = 12
_CHECKPOINT_SECONDS: Final = 55.0  # at most, between two
_SUREST_SCORE: Final = 0.99


class Course:
    """`network` is the latest checkpoint's."""

    def __init__(self, start: Game, network: Network) -> None:
        self.network = network
        self.curve: list[Checkpoint] = []
        self.games = self._lessons = 0
        self.game_length = 0.0
        """In plies, of late."""
        self._start = start
        mirrors, opening = symmetries(start, network.design), opening_length(start) * 4 // 3
        self._syllabus = Syllabus(os.urandom(8).hex(), network.design, mirrors, opening)
        self._examiner = Coach(start, self._syllabus)
        self._examiner.prepare_trials()
        self._mean = blender(network.design)

    def prepare(self, pool: Pool) -> None:
        """Have the workers load the code that was compiled here."""
        list(pool.run(get_ready, [self._syllabus] * pool.size))

    def run(
        self, pool: Pool, seed: int, deadline: Callable[[], float], games: int | None
    ) -> Iterator[Checkpoint]:
        """Learn until a `time.time()`, which may move, or from so many games."""
        began = saved_at = time.time()
        weights, done = self.network.weights, 0.0
        usual = max(_ROUND_SECONDS, 8 * pool.batch_seconds)
        seconds = min(usual, (deadline() - began) / _FEWEST_ROUNDS) if games is None else math.inf
        for number in count():
            # Long runs need finer steps. At the end the rate falls away, and the weights settle.
            rate = _RATE / math.sqrt(1 + self._lessons / _LESSONS_AT_FULL_RATE)
            rate *= min(1.0, 1.5 * (1 - done) + _LAST_RATE_SHARE)
            until = min(deadline(), time.time() + seconds)
            shifts = [
                Shift(self._syllabus, weights, rate, f"{seed}/{number}/{place}", until, quota)
                for place, quota in enumerate(self._quotas(games, pool.size))
            ]
            reports = sorted(pool.run(work_shift, shifts))
            weights = self._mean([report.weights for report in reports], False)
            self._count(reports)

            now, before = time.time(), done
            time_share = (now - began) / max(deadline() - began, 1e-9)
            done = min(1.0, max(done, time_share, self.games / (games or math.inf)))
            is_due = int(done * _CHECKPOINTS) > int(before * _CHECKPOINTS)
            if is_due or now - saved_at > _CHECKPOINT_SECONDS:
                saved_at, loss = now, fmean(report.loss for report in reports)
                yield self._checkpoint(self._mean([weights], True), now - began, loss)
            if done == 1:
                return

    def _count(self, reports: list[Report]) -> None:
        games = sum(report.games for report in reports)
        self.games += games
        self._lessons += sum(report.lessons for report in reports)
        latest = sum(report.plies for report in reports) / games
        self.game_length += (latest - self.game_length) * (0.25 if self.game_length else 1)

    def _quotas(self, games: int | None, workers: int) -> list[int]:
        if games is None:
            return [sys.maxsize] * workers
        total = min(
            games - self.games, workers * min(_ROUND_GAMES, 1 + games // _FEWEST_ROUNDS // workers)
        )
        return [len(range(place, total, workers)) for place in range(min(workers, total))]

    def _checkpoint(self, weights: bytes, seconds: float, loss: float) -> Checkpoint:
        strength = self._examiner.try_against(weights, self.network.weights)
        if self._start.players > 1:
            gain = elo_of(min(max(strength, 1 - _SUREST_SCORE), _SUREST_SCORE))
            strength = gain + (self.curve[-1].strength if self.curve else 0)
        self.network = replace(self.network, weights=weights)
        self.curve.append(Checkpoint(seconds, self.games, self._lessons, loss, strength))
        return self.curve[-1]
