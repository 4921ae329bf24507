"""Measuring a blueprint: by an exact best response where that is feasible, or else a local one."""

import math
from statistics import fmean, stdev
from typing import Final

from plywise.algorithms.job import Job
from plywise.algorithms.mccfr.blueprint import Appraisal, Blueprint
from plywise.algorithms.mccfr.ranges import RangeTrainer
from plywise.algorithms.mccfr.response import LocalResponder, Responder
from plywise.algorithms.mccfr.sizes import Sizes
from plywise.core.keys import stable_key
from plywise.runtime.worker import NO_NODE_LIMIT

# Rough costs, in seconds, which only decide what is tried.
_POSITION_SECONDS, _HAND_SECONDS, _SLOWNESS = 4e-7, 2e-8, 300
_RESPONSE_SHARE: Final = 0.5  # of the memory, besides the table's
_FEWEST_GAMES, _MOST_GAMES = 30, 20_000
_Z: Final = 1.645  # The bound holds 95 times in 100.


def exact_seconds(job: Job, sizes: Sizes) -> float:
    """About how long an exact best response takes."""
    if poker := sizes.poker:
        seconds = 1.5 * poker.positions * len(poker.deck.hands) * _HAND_SECONDS
    else:
        seconds = sizes.positions * _POSITION_SECONDS
    return seconds * job.state.players * (1 if job.runner.compiled else _SLOWNESS)


def appraise_exactly(job: Job, blueprint: Blueprint, sizes: Sizes) -> bool:
    """False if the clock or the memory ran out."""
    players, call = range(job.state.players), job.runner.call
    if poker := sizes.poker:
        ranges = job.worker(RangeTrainer, poker.deck)
        ranges.start_on(poker.start, NO_NODE_LIMIT)
        ranges.table, best = blueprint.table, []
        for player, is_best in (0, True), (1, True), (0, False):
            best.append(call(ranges.respond, player, is_best))
            if ranges.stopped:
                return False
        values = [value := best.pop(), -value]
    else:
        responder, best, values = job.worker(Responder), [], []
        for player in players:
            responder.start_on(blueprint.start, NO_NODE_LIMIT)
            room = _RESPONSE_SHARE * max(blueprint.megabytes, job.options.memory) * 2**20 / 14
            responder.make_room(int(min(room, 6 * sizes.positions + 1000, 2**31 - 3)))
            responder.table = blueprint.table
            most, value = call(responder.respond, player)
            responder.make_room(0)
            if responder.stopped:
                return False
            best, values = [*best, most], [*values, value]
    gain = max(0.0, fmean(best[player] - values[player] for player in players))
    blueprint.appraisal = Appraisal(blueprint.iterations, gain)
    blueprint.totals = [share * (blueprint.totals[0] or 1) for share in (1, *values)]
    return True


def appraise_locally(job: Job, blueprint: Blueprint, games: int = _MOST_GAMES) -> None:
    """From so many games in each seat, or as many as the clock allows."""
    responder, gains = job.worker(LocalResponder), list[float]()
    responder.start_on(blueprint.start, NO_NODE_LIMIT)
    responder.table, responder.dice = blueprint.table, stable_key(job.options.seed)
    while len(gains) < games:
        gain = fmean(job.runner.call(responder.respond, seat) for seat in range(job.state.players))
        if responder.stopped:
            break
        gains.append(gain)
    bound = 0.0
    if len(gains) >= _FEWEST_GAMES:
        bound = max(0.0, fmean(gains) - _Z * stdev(gains) / math.sqrt(len(gains)))
    blueprint.appraisal = Appraisal(blueprint.iterations, None, bound)
