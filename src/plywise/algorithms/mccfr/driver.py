"""Training a blueprint within a job's limits, and playing from it."""

import math
import os
from dataclasses import replace
from typing import Final

from plywise.algorithms.hidden.answers import drawn, finished
from plywise.algorithms.hidden.starts import no_start, start_for
from plywise.algorithms.job import Job, Search
from plywise.algorithms.mccfr.appraisal import appraise_exactly, appraise_locally, exact_seconds
from plywise.algorithms.mccfr.blueprint import Appraisal, Blueprint, capacity, check_fits
from plywise.algorithms.mccfr.checkpoints import can_resume
from plywise.algorithms.mccfr.external import Trainer
from plywise.algorithms.mccfr.file import read_compact
from plywise.algorithms.mccfr.follower import Follower
from plywise.algorithms.mccfr.ranges import RangeTrainer
from plywise.algorithms.mccfr.response import Responder
from plywise.algorithms.mccfr.sizes import LARGEST_TRAVERSAL, Sizes, sizes_for
from plywise.algorithms.mcts.playouts import blaming
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE
from plywise.core.result import Result
from plywise.runtime.faults import warn_caller
from plywise.runtime.worker import NO_NODE_LIMIT
from plywise.storage.text import FilePath
from plywise.system.machine import cores

SOLVING_MEMORY: Final = 1024
SOLVING_SECONDS: Final = 60.0
"""What `solve` takes where it is given no `memory`, and no limit."""

_CENSUS: Final = 300_000  # decisions
_INTERPRETED_CENSUS: Final = 3000
_DOUBT: Final = 2  # How far past the memory an estimate must be for it to be believed.
_DOUBT_IN_PLAY: Final = 20  # A search goes by the strategy only where it is well trodden.
_TRUSTED_VISITS: Final = 20
_TRAINING_SHARE: Final = 0.75  # of a search's time
_EXACT_SHARE, _LOCAL_SHARE = 0.25, 0.1  # The most of the time of `solve` that measuring takes.
_UNTIMED_EXACT_SECONDS, _UNTIMED_GAMES = 60.0, 1000
_TRIFLE: Final = 0.05  # A search measures its strategy only if that takes so few seconds.
_GOOD_ENOUGH: Final = 2e-4  # of the stake, where there is no limit
_ROUND_SECONDS: Final = 0.25
_FIRST_CHECKPOINT, _CHECKPOINT_SECONDS = 2.0, 60.0


class MccfrSearch(Search):
    """Like `cfr`, it works from the game's start, and its `nodes` are the iterations so far."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._file = strategy_file(job)
        start = job.profile.start if self._file else start_for(job)
        self._sizes = None if start is None else sizes_for(job, start)

    def suits(self) -> bool:
        """Whether `auto` should try it."""
        job, sizes = self.job, self._sizes
        if self._file or self._kept():
            return True
        if not sizes or not job.runner.compiled or job.limits.depth or job.options.level:
            return False
        return self._excess(sizes, job.options.memory) <= _DOUBT_IN_PLAY

    def prepare(self) -> None:
        if self._file:
            self._blueprint(0)
        elif self._sizes and self._excess(self._sizes, self.job.options.memory) < math.inf:
            self._crew(self._sizes, self.job.threads())
            self._blueprint(self.job.options.memory, _DOUBT_IN_PLAY).prepare()
        if self._sizes and self._is_trifle(self._sizes) and not self._sizes.poker:
            self.job.worker(Responder)

    def run(self) -> Result | None:  # type: ignore[override]
        """None where the strategy has too little to go by."""
        job, is_chosen = self.job, self.job.options.algorithm == "mccfr"
        if ending := finished(job, "mccfr"):
            return ending
        blueprint = self._blueprint(job.options.memory, _DOUBT if is_chosen else _DOUBT_IN_PLAY)
        assert self._sizes is not None
        if not self._file:
            clock, seconds = job.options.game_clock, job.limits.time
            seconds = min(clock.usual(), seconds or 0) if clock else seconds
            self._train(blueprint, seconds and _TRAINING_SHARE * seconds, job.threads())
        if self._is_trifle(self._sizes) and not self._is_appraised(blueprint):
            appraise_exactly(job, blueprint, self._sizes)
        result = self._result(blueprint, 0 if is_chosen or self._file else _TRUSTED_VISITS)
        if result:
            job.report(result)
        return result

    def solve(self) -> Result | None:
        job, options = self.job, self.job.options
        if ending := finished(job, "mccfr"):
            return ending
        blueprint = self._blueprint(options.memory if "memory" in options.named else SOLVING_MEMORY)
        assert self._sizes is not None
        is_timed = job.limits.time is not None or job.limits.nodes is None
        seconds = SOLVING_SECONDS if job.limits.time is None else job.limits.time
        exact = 1.5 * exact_seconds(job, self._sizes) + _TRIFLE
        allowed = (
            seconds * (1 if self._file else _EXACT_SHARE) if is_timed else _UNTIMED_EXACT_SECONDS
        )
        is_exact = exact <= max(allowed, 2 * _TRIFLE)
        job.clock.allow(seconds if is_timed else None)
        if not self._file:
            is_alone = "threads" in options.named or not is_timed or not job.runner.compiled
            reserve = exact if is_exact else _LOCAL_SHARE * seconds
            until = max(seconds - reserve, seconds / 2) if is_timed else None
            self._train(blueprint, until, job.threads() if is_alone else cores())
        if is_exact and not job.clock.was_stopped():
            job.clock.allow(2 * seconds + 1 if is_timed else None)  # Half of one is worth nothing.
            is_exact = appraise_exactly(job, blueprint, self._sizes)
        if not is_exact:
            appraise_locally(job, blueprint, *[_UNTIMED_GAMES] * (not is_timed))
        return self._result(blueprint, 0)

    def _blueprint(self, megabytes: float, doubt: float = _DOUBT) -> Blueprint:
        job, sizes, checkpoint = self.job, self._sizes, self.job.options.checkpoint
        if sizes is None:
            raise no_start(job)
        if job.limits.depth and job.options.algorithm == "mccfr":
            raise PlywiseError(
                "mccfr looks to the end of the game. Limit its iterations with nodes."
            )
        if blueprint := self._kept():
            return blueprint
        job.kept.drop(Blueprint)
        with job.clock.paused():
            if self._file:
                blueprint = Blueprint.load(self._file, sizes.start, None, job.options.compiled)
                blueprint.source = _identity(self._file)
            elif self._excess(sizes, megabytes) > doubt:
                raise _too_large(sizes, megabytes)
            elif checkpoint and can_resume(checkpoint, sizes.start):
                blueprint = Blueprint.load(checkpoint, sizes.start, megabytes, job.options.compiled)
            else:
                blueprint = Blueprint(sizes.start, megabytes, job.options.compiled)
            blueprint.prepare()
        return job.kept.put(blueprint)

    def _kept(self) -> Blueprint | None:
        job, kept = self.job, self.job.kept.get(Blueprint)
        if kept is None or not self._sizes or kept.start != self._sizes.start:
            return None
        is_past_limit = not self._file and kept.iterations > (job.limits.nodes or math.inf)
        is_same = kept.source == (self._file and _identity(self._file))
        return kept if is_same and not is_past_limit else None

    def _excess(self, sizes: Sizes, megabytes: float) -> float:
        """How many times over the game would fill the memory."""
        job = self.job
        if sizes.traversal > LARGEST_TRAVERSAL:
            return math.inf
        if sizes.information_sets is None:
            (counter,) = self._crew(sizes, 1)
            counter.start_on(sizes.start, NO_NODE_LIMIT)
            counter.clear_census()
            with job.clock.paused(), blaming(job.runner, [counter]):
                decisions = _CENSUS if job.runner.compiled else _INTERPRETED_CENSUS
                sizes.information_sets = job.runner.call(counter.count, decisions)
            sizes.width = counter.mean_width
        return sizes.information_sets / max(capacity(megabytes, job.state.players, sizes.width), 1)

    def _crew(self, sizes: Sizes, threads: int) -> list[Trainer]:
        if sizes.poker:
            return [*self.job.runner.workers(RangeTrainer, threads, sizes.poker.deck)]
        return self.job.runner.workers(Trainer, threads)

    def _train(self, blueprint: Blueprint, seconds: float | None, threads: int) -> None:
        job, clock, sizes = self.job, self.job.clock, self._sizes
        assert sizes is not None
        crew, allowed = self._crew(sizes, threads), clock.allowed
        for trainer in crew:
            trainer.start_on(sizes.poker.start if sizes.poker else sizes.start, NO_NODE_LIMIT)
        clock.allow(seconds)
        began, before, quota = clock.elapsed(), blueprint.iterations, 1
        due = began + _FIRST_CHECKPOINT
        try:
            while (left := job.nodes_left() - blueprint.iterations) > 0 and not clock.is_over():
                blueprint.equip(crew, int(job.options.seed or 0))
                working = crew if left >= len(crew) else crew[:1]
                job.runner.race([t.iterate for t in working], min(quota, left // len(working)))
                blueprint.collect(working)
                rate = (blueprint.iterations - before) / (clock.elapsed() - began + 1e-6)
                quota = max(1, min(4 * quota, int(rate * _ROUND_SECONDS / len(crew))))
                if job.options.progress and quota > 4 and (result := self._result(blueprint, 0)):
                    job.report(result)
                if clock.elapsed() > due:
                    due += min(due - began, _CHECKPOINT_SECONDS)
                    if self._reaches_milestone(blueprint, sizes):
                        break
        finally:
            clock.allow(allowed)
            if job.options.checkpoint and blueprint.iterations > before:
                blueprint.write(job.options.checkpoint, is_checkpoint=True)

    def _reaches_milestone(self, blueprint: Blueprint, sizes: Sizes) -> bool:
        """Save the work so far. True if it is good enough, where no limit says how far to go."""
        if self.job.options.checkpoint:
            blueprint.write(self.job.options.checkpoint, is_checkpoint=True)
        if self.job.limits or not self._is_trifle(sizes):
            return False
        appraise_exactly(self.job, blueprint, sizes)
        found = blueprint.appraisal and blueprint.appraisal.exploitability
        return found is not None and found <= _GOOD_ENOUGH * blueprint.stake

    def _is_trifle(self, sizes: Sizes) -> bool:
        return exact_seconds(self.job, sizes) <= min(_TRIFLE, (self.job.limits.time or 1) / 4)

    def _is_appraised(self, blueprint: Blueprint) -> bool:
        return bool(blueprint.appraisal and blueprint.appraisal.iterations == blueprint.iterations)

    def _result(self, blueprint: Blueprint, least_visits: float) -> Result | None:
        job, state, table = self.job, self.job.state.copy(), blueprint.table
        values, mix = blueprint.values(), []
        if state.player != CHANCE:
            reader = job.kept.get(Follower) or job.kept.put(_reader(job))
            reader.table, count = table, reader.rules.expand(state, 0)
            entry = table.find(reader.key_of(state, 0, count))
            weight = table.numbers[entry]
            if not weight or weight < least_visits * blueprint.iterations / 2:
                return None
            values = [table.numbers[entry + 1 + seat] / weight for seat in range(state.players)]
            reader.list_odds(state, 0)
            mix = [(reader.rules.moves[move], reader.rules.odds[move]) for move in range(count)]
        elif state != blueprint.start:
            return None
        appraisal = blueprint.appraisal if self._is_appraised(blueprint) else None
        _, exploitability, bound = appraisal or Appraisal(0)
        return replace(
            drawn(job, job.result_for_all("mccfr", values, [], depth=0, proven=False), mix),
            plies=None,
            nodes=blueprint.iterations,
            exploitability=exploitability,
            exploitability_lower_bound=bound,
        )


def strategy_file(job: Job) -> FilePath | None:
    """The one that was given, or else the game's own, which is only for `auto` to play by."""
    options = job.options
    if options.strategy is not None or "strategy_file" not in job.profile.hooks:
        return options.strategy
    if job.is_solving or options.algorithm != "auto" or options.level or not job.profile.start:
        return None
    path = job.state.strategy_file
    if _OwnFile not in job.profile.facts:
        try:
            if not (saved := read_compact(path, whole=False)):
                raise PlywiseError(f"{os.fspath(path)} is not a strategy from mccfr.")
            check_fits(saved, job.profile.start, path)
            job.profile.facts.put(_OwnFile([path]))
        except PlywiseError as error:
            job.profile.facts.put(_OwnFile())
            warn_caller(f"{error} Meanwhile the game plays without its strategy_file.")
    return path if job.profile.facts.get(_OwnFile) else None


class _OwnFile(list[FilePath]):
    """Empty if it does not fit."""


def _reader(job: Job) -> Follower:
    """Keys are the same in the interpreter, so to play from a file nothing need be compiled."""
    setup = replace(job.runner.setup, position_shape=None, move_shape=None)
    return Follower(setup, job.clock.halt)


def _identity(path: FilePath) -> object:
    status = os.stat(path)
    return os.fspath(path), status.st_ino, status.st_mtime_ns, status.st_size


def _too_large(sizes: Sizes, megabytes: float) -> PlywiseError:
    game, count = type(sizes.start).__name__, sizes.information_sets
    if count is None:
        size = f"over {min(sizes.traversal, 1e15):,.0f} positions"
        return PlywiseError(
            f"{game} is too large to solve: one iteration of mccfr would visit {size}, in any "
            "memory. Search it with ismcts, or solve a smaller variant."
        )
    fitting = capacity(megabytes, sizes.start.players, sizes.width)
    needed = count / max(fitting, 1) * megabytes
    return PlywiseError(
        f"{game} is too large for mccfr. It has at least about {count:,.0f} information sets, and "
        f"memory={megabytes:g} holds {fitting:,}. Give it {needed:,.0f} MB or more, group "
        "observations with bucket(), solve a smaller variant, or use ismcts."
    )
