"""Finding a position's exact value: which questions to put to the prover, and what to do if it
gives up."""

from contextlib import closing
from typing import Any

from plywise.algorithms.job import Job, Search
from plywise.algorithms.proof.prover import (
    INFINITE,
    MAX_UTILITY,
    Prover,
    grade,
    least_grade,
    plies_of,
    utility_of,
)
from plywise.algorithms.pvs.driver import PvsSearch
from plywise.algorithms.retrograde.exploration import Exploration
from plywise.core.errors import RulesError
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result
from plywise.runtime.faults import unending_game_error
from plywise.runtime.worker import NO_NODE_LIMIT

_FIRST_BUDGET = 4096  # nodes
_QUICK_SHARE = 8  # One node in so many goes to looking for a quick end.
_QUICK_MARGIN_SHARE = 64  # A quick end settles a margin only if it is a rout.
_GUESS_SHARE = 256  # Scouting for a guess goes a ply deeper while it has had less than this.
_EXTRAS_SHARE = 32  # And one in so many to what was not asked for: the distance, and the line.
_DEEPEST_GUESS = 32  # plies
_SHARING_BUDGET = 50_000  # Less work than this does not repay starting threads.
_COMPILED_SPEED = 100
_PLUNGE_SHARE = 4  # Most games with awkward utilities have no cycles.
_GRAPH_MEMORY = 2048  # megabytes
_INTERPRETED_GRAPH_MEMORY = 16
_PATIENCE = 200_000  # interpreted nodes: a few seconds


class ProofSearch(Search):
    """Narrows the root's grade, from `lower` to `upper`, with one null-window probe at a time."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.crew = job.crew(Prover, job.memory)
        self.leader = self.crew[0]

    def run(self) -> Result:
        self._begin()
        result = self._prove(self.job.fastest)
        if result:
            return result
        job = self.job
        usual = _GRAPH_MEMORY if job.runner.compiled else _INTERPRETED_GRAPH_MEMORY
        memory = job.options.memory if "memory" in job.options.named else usual
        with closing(Exploration(job.runner, job.state, memory)) as listing:
            return _solve_any_graph(job, listing, self.deepest() >= MAX_PLY)

    def _begin(self) -> None:
        self.job.memory.hold(self.leader)
        for worker in self.crew:
            worker.begin(self.job.state)
        self.lower, self.upper = self.job.runner.call(self.leader.root_bounds)
        self.extremes = utility_of(self.lower), utility_of(self.upper)
        self.move: list[Any] = []
        """The best move so far, if there is one. It attains `attained`."""
        self.attained = -INFINITE
        self.streak = 0
        """How many probes in a row have succeeded, or if negative, failed."""
        self.guess: int | None = None
        """The utility that scouting expects, having gone `guess_depth` deep in `guess_nodes`."""
        self.guess_depth = self.guess_nodes = 0

    def _prove(self, fastest: bool) -> Result | None:
        """The result, or None if the game does not suit the prover."""
        job = self.job
        is_known = self.lower == self.upper and plies_of(self.lower) == 0
        if is_known and (glance := job.at_a_glance("pvs", averages=False)).proven:
            return glance
        budget, quick = _FIRST_BUDGET, 0
        share = _QUICK_MARGIN_SHARE if self.leader.scouts else _QUICK_SHARE
        while not self._is_settled(fastest) and not self._must_end():
            # Going straight for the end of the game could miss a short win for ever.
            before, target = job.spent, self._quick_target()
            if target is not None and quick < budget // share:
                self._probe(target, budget // share - quick)
                quick += job.spent - before + 1
            elif not self._probe(self._target(), budget):
                budget *= 2
                if self.leader.scouts and not self._is_settled(fastest=False):
                    self._improve_guess(budget // _GUESS_SHARE)
                job.report(self._result(self.move, proven=False))
        if self.leader.unsuited:
            return None
        if not self._is_settled(fastest):
            return self._result(self.move, proven=False)
        return self._conclude()

    def deepest(self) -> int:
        return max(worker.deepest for worker in self.crew)

    def _conclude(self) -> Result | None:
        """With the value in hand, spend a little on the quickest way there, and on the line."""
        job, leader = self.job, self.leader
        end = job.spent + _FIRST_BUDGET + job.spent // _EXTRAS_SHARE
        while not self._is_settled(fastest=True) and job.spent < end and not self._must_end():
            self._probe(self._target(), end - job.spent)
        alone = job.state.players == 1
        before = leader.nodes
        budget = NO_NODE_LIMIT if alone else _FIRST_BUDGET // 4 + job.spent // _EXTRAS_SHARE
        leader.node_limit = before + min(budget, job.nodes_left())
        leader.table.begin(job.age, 1, True)
        length, ended = job.runner.call(leader.trace, self.attained, self.upper)
        job.spent += leader.nodes - before
        if alone and not ended and leader.unsuited:
            return None
        line = [leader.line[ply] for ply in range(length)] or self.move
        plies = None
        if self.attained == self.upper != 0:
            plies = plies_of(self.upper)
        elif ended and self.upper == 0:
            plies = length
        result = self._result(line, proven=True, plies=plies)
        job.report(result)
        return result

    def _improve_guess(self, budget: int) -> None:
        job, leader = self.job, self.leader
        while self.guess_nodes < budget and not self._must_end():
            before = leader.nodes
            leader.node_limit = before + min(16 * budget, job.nodes_left())
            value = job.runner.call(leader.scout_root, self.guess_depth + 1)
            job.spent += leader.nodes - before
            self.guess_nodes += leader.nodes - before + 1
            if leader.stopped or abs(value) > MAX_UTILITY or self.guess_depth == _DEEPEST_GUESS:
                return
            self.guess, self.guess_depth = round(value), self.guess_depth + 1

    def _is_settled(self, fastest: bool) -> bool:
        if fastest:
            return bool(self.attained == self.upper)
        return utility_of(self.attained) == utility_of(self.upper)

    def _must_end(self) -> bool:
        return self.job.is_over() or self.leader.unsuited

    def _quick_target(self) -> int | None:
        """Ask for the greatest win, or else loss, at the shortest distance not yet ruled out."""
        least, most = self.extremes
        targets = []
        if utility_of(self.lower) != utility_of(self.upper):
            if 0 < utility_of(self.upper) == most <= MAX_UTILITY:
                targets.append((plies_of(self.upper), self.upper))
            if 0 > utility_of(self.lower) == least >= -MAX_UTILITY:
                targets.append((plies_of(self.lower), self.lower + 1))
        return min(targets)[1] if targets else None

    def _target(self) -> int:
        """Settle the utility first, then the distance, and last find a move if none is known."""
        low, high = utility_of(self.lower), utility_of(self.upper)
        if low < high:
            # Start at the guess, or a draw, and go where the answers point, in ever longer strides.
            stride = 1 << max(0, abs(self.streak) - 4)
            middle = (low + high + 1) // 2
            if self.guess is not None and low < self.guess <= high:
                utility = self.guess
            elif self.streak == 0:
                utility = max(low + 1, min(1, high))
            elif self.streak > 0:
                utility = min(low + stride, middle)
            else:
                utility = max(high + 1 - stride, middle)
            return least_grade(utility)
        if utility_of(self.attained) != low:
            return int(self.lower)
        if self.lower < self.upper:
            soonest, latest = sorted((plies_of(self.lower), plies_of(self.upper)))
            plies = min((soonest + latest) // 2, 2 * soonest + 8)
            return max(grade(low, plies) + (low < 0), int(self.lower) + 1)
        return int(self.lower)

    def _probe(self, target: int, budget: int) -> bool:
        """Ask whether the root reaches a grade. False if the answer took too many nodes.

        Little is lost then, because what the search had finished stays in the table.
        """
        job, leader = self.job, self.leader
        crew = self.crew if budget >= _SHARING_BUDGET else self.crew[:1]
        share = -(-min(budget, job.nodes_left()) // len(crew))
        for worker in crew:
            worker.node_limit = worker.nodes + share
            worker.table.begin(job.age, len(crew), worker is leader)
        bounds = job.runner.race([worker.prove_root for worker in crew], 0, target)
        job.spent = sum(worker.nodes for worker in self.crew)
        winner = next((worker for worker in crew if not worker.stopped), None)
        if winner is None:
            leader.unsuited = any(worker.unsuited for worker in crew)
            return False
        bound = bounds[crew.index(winner)] or 0
        before = utility_of(self.lower), utility_of(self.upper)
        if bound >= target:
            self.attained, self.move = bound, [winner.rules.moves[winner.chosen]]
            self.lower = max(self.lower, bound)
        else:
            self.upper = bound
        if before != (utility_of(self.lower), utility_of(self.upper)):
            self.streak = max(self.streak, 0) + 1 if bound >= target else min(self.streak, 0) - 1
        if self.lower > self.upper:
            raise RulesError(
                f"{type(job.state).__name__}'s search hints contradict its rules in {job.state!r}. "
                "Check value_bounds(), plies_to_win(), proof_moves() and table_key()."
            )
        return True

    def _result(self, line: list[Any], *, proven: bool, plies: int | None = None) -> Result:
        """Unproven, the value is the one nearest a draw that the proof has not ruled out."""
        job = self.job
        return job.result(
            "pvs",
            max(utility_of(self.lower), min(0, utility_of(self.upper))),
            line or job.at_a_glance("pvs", averages=False).line,
            depth=self.deepest(),
            proven=proven,
            plies=plies,
        )


def _solve_any_graph(job: Job, listing: Exploration, bottomless: bool) -> Result:
    """For games with cycles or very long lines (`bottomless`), or with awkward utilities.

    A plunge proves what always ends, deepening what ends soon, and listing every position what is
    small, endless play included. Nobody knows which will finish, so they take turns with growing
    budgets.
    """
    speed = _COMPILED_SPEED if job.runner.compiled else 1
    last_try = _PATIENCE * speed if bottomless and not job.limits else NO_NODE_LIMIT
    budget, best = _FIRST_BUDGET, None
    while True:
        if not bottomless and (proof := PvsSearch(job, _PLUNGE_SHARE * budget * speed).plunge()):
            job.report(proof)
            return proof
        job.spent += listing.explore(min(budget * speed, job.nodes_left()))
        if listing.is_complete():
            listing.graph.solve(heed=lambda: None)
            value, line, plies = listing.perfect_play()
            return job.result("retrograde", value, line, depth=len(line), proven=True, plies=plies)
        is_last = listing.is_full and (bottomless or (best is not None and best.depth == MAX_PLY))
        result = PvsSearch(job, last_try if is_last else min(budget * speed, last_try // 8)).run()
        if best is None or result.proven or result.depth >= best.depth:
            best = result
        if best.proven or job.is_over() or (is_last and job.limits):
            return job.with_effort(best)
        if is_last:
            raise unending_game_error(job.state, MAX_PLY)
        budget *= 4
