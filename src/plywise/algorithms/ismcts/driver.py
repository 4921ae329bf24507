"""Driving information-set MCTS within a job's limits."""

import math
import random
from collections.abc import Hashable
from dataclasses import replace
from itertools import accumulate
from typing import Any, Final

from plywise.algorithms.hidden.answers import finished, refuse_options, unsearched
from plywise.algorithms.hidden.starts import start_for
from plywise.algorithms.hidden.views import Referee
from plywise.algorithms.ismcts.search import ROOT_NODE, Forest, Sampler
from plywise.algorithms.ismcts.worlds import Worlds, worlds_for
from plywise.algorithms.job import Job
from plywise.algorithms.mcts.playouts import HERE, blaming, playout_plies
from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.core.result import Result
from plywise.core.values import freeze

EXPLORATION: Final = 0.7
"""UCB1's constant, in units of the range of utilities that has been seen."""

_SIMULATIONS_A_PLY: Final = 2000  # The budget, where `depth` is the only limit.
_SIMULATIONS_AN_ENTRY: Final = 2000
_FIRST_REPORT: Final = 1000  # simulations


def run_ismcts(job: Job) -> Result:
    """Simulate until a limit. The true position is used only for what the mover observes of it."""
    refuse_options(job, "ismcts")
    if ending := finished(job, "ismcts"):
        return ending
    options, limits, clock = job.options, job.limits, job.runner.clock
    if options.game_clock:
        clock.allow(min(options.game_clock.usual(), limits.time or 0))
    dice = random.Random(None if options.level and options.seed is None else int(options.seed or 0))
    # If the game is declined, the job starts again: better now than after finding the worlds.
    _workers(job)
    if not (worlds := worlds_for(job, dice)):
        return unsearched(job, "ismcts")
    budget = job.nodes_left()
    if limits.depth and limits.time is None and limits.nodes is None:
        budget = _SIMULATIONS_A_PLY * limits.depth

    if job.runner.setup.has_estimate:
        job.runner.calibrate(start_for(job) or next(iter(worlds)))
    crew = _crew(job, worlds, budget, dice)
    report_at = _FIRST_REPORT if options.progress else budget
    enough = budget
    while job.spent < budget and not clock.is_over():
        if limits.time is not None and not clock.pondering:
            # More time would only let noise choose among equal moves, in a tree so well known.
            enough = _SIMULATIONS_AN_ENTRY * sum(worker.forest.top for worker in crew)
            if job.spent >= enough:
                break
        _simulate(job, crew, min(report_at, budget, enough) - job.spent)
        if report_at <= job.spent < budget:
            job.report(_result(job, crew))
            report_at *= 4
    result = _result(job, crew) if job.spent else unsearched(job, "ismcts")
    job.report(result)
    return result


def _workers(job: Job) -> list[Sampler]:
    runner = job.runner
    return runner.workers(Sampler, job.threads(), lambda: Sampler(runner.setup, runner.clock.halt))


def _crew(job: Job, worlds: Worlds, budget: int, dice: random.Random) -> list[Sampler]:
    """A worker for each thread, with trees of its own."""
    runner, options, game = job.runner, job.options, type(job.state)
    for world in worlds:
        runner.admit(world)
    crew = _workers(job)
    total = sum(worlds.values())
    for worker in crew:
        for index, (world, so_far) in enumerate(zip(worlds, accumulate(worlds.values()))):
            worker.worlds[index], worker.cumulative_odds[index] = world, so_far / total
        worker.world_count, worker.dice = len(worlds), Bits(dice.getrandbits(64))
        worker.forest = Forest(options.memory / len(crew), min(budget, 1 << 20))
        worker.root_totals = Array("float64", MAX_MOVES * game.players)
        worker.nodes = worker.deepest = 0
        worker.least, worker.most, worker.has_clash = math.inf, -math.inf, False
        worker.zero_sum, worker.playout_plies = False, playout_plies(job)
        worker.exploration = (
            EXPLORATION if options.exploration is None else float(options.exploration)
        )
        worker.depth_limit = min(job.limits.depth or MAX_PLY, MAX_PLY)
    return crew


def _simulate(job: Job, crew: list[Sampler], simulations: int) -> None:
    """The first thread to fill its share ends the round, so the last few are left to one."""
    working = crew if simulations >= 64 * len(crew) else crew[:1]
    with blaming(job, working):
        job.runner.call_together(working, "sample", simulations // len(working))
    job.spent = sum(worker.nodes for worker in crew)
    for worker in working:
        if worker.has_clash:
            state = worker.rules.states[HERE]
            raise RulesError(
                f"observe({state.player}) gives {state.observe(state.player)!r:.200} in positions "
                "whose legal moves differ. It must show all that decides the player's moves.\n"
                f"Position: {Game.__repr__(state):.2000}\n"
                f"Moves: {Referee(type(state)).moves(state)!r:.500}"
            )


def _result(job: Job, crew: list[Sampler]) -> Result:
    """The most visited move. The line stops there: what follows depends on what is hidden."""
    players = job.state.players
    tallies: dict[Hashable, tuple[list[Any], list[float]]] = {}
    for worker in (worker for worker in crew if worker.nodes):
        is_dealing = job.state.player == CHANCE
        for place in range(1 if is_dealing else worker.forest.widths[ROOT_NODE]):
            line = [] if is_dealing else [worker.root_moves[place]]
            visits = worker.nodes if is_dealing else worker.forest.visits[ROOT_NODE + 1 + place]
            totals = worker.root_totals.items[place * players : (place + 1) * players]
            _, sums = tallies.setdefault(freeze(line), (line, [0.0] * (players + 1)))
            sums[:] = [old + new for old, new in zip(sums, [visits, *totals])]
    mover = 1 + max(job.state.player, 0)
    line, (visits, *totals) = max(
        tallies.values(), key=lambda entry: (entry[1][0], entry[1][mover])
    )
    depth = max(worker.deepest for worker in crew)
    values = [total / visits for total in totals]
    return replace(
        job.result_for_all("ismcts", values, line, depth=depth, proven=False), plies=None
    )
