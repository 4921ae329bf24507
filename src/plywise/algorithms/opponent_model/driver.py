"""Searching for the best expected result against opponents who make mistakes."""

from plywise.algorithms.job import Job
from plywise.algorithms.opponent_model.model import ModelRules
from plywise.algorithms.opponent_model.search import DECIDED, AgainstModel
from plywise.algorithms.textbook.driver import deepen_tuples, ready_worker
from plywise.compiler import Fault
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result
from plywise.runtime.rules import Setup


def run_against_model(job: Job) -> Result:
    runner, opponent, traits = job.runner, job.options.opponent, job.traits
    if traits.players == 1:
        raise PlywiseError(f"{type(job.state).__name__} has one player, and so no opponent.")
    worker = ready_worker(
        job, AgainstModel, lambda: AgainstModel(runner.setup, runner.clock.halt, job.memory)
    )
    worker.mistakes = opponent if isinstance(opponent, float) else 1.0
    worker.safe, worker.plain = job.options.safe, traits.is_plain()
    # A function may be one that learns, so what it said in an earlier search is not kept.
    model = job.age if callable(opponent) else None, worker.mistakes
    job.memory.hold((worker, worker.hero, model, worker.safe, worker.plain))
    worker.table.begin(job.age, 1, True)
    try:
        return deepen_tuples(job, "expectimax", worker, lambda: _is_proven(job, worker), loyal=True)
    except Fault as fault:
        state = fault.subject
        if not fault.endless and isinstance(state, Game) and state.player != worker.hero:
            _consult_in_python(state, Setup(runner.setup.profile, opponent=runner.setup.opponent))
        raise


def _is_proven(job: Job, worker: AgainstModel) -> bool:
    """Only if the opponent's mistakes add nothing: it makes none, or it is lost anyway."""
    if not legal_moves(job.state):
        return True
    if callable(job.options.opponent) and not worker.safe:
        return False  # The replies that it rules out were never looked at.
    if worker.mistakes == 0 and not worker.guessed and worker.zero_sum:
        return True
    most = -worker.rules.lowest if worker.hero else worker.rules.highest
    if worker.plain and most > 0 and worker.perfect.share(0, worker.hero) == most * DECIDED:
        for player in 0, 1:  # This takes away the rounding of the averages.
            worker.values.put(0, player, worker.perfect.share(0, player) / DECIDED)
        return True
    return False


def _consult_in_python(state: Game, setup: Setup) -> None:
    """If a guard tripped because the model is wrong, this raises the error that says how."""
    rules = ModelRules(setup, positions=0)
    if not rules.judge_all(state) and state.player != CHANCE:
        rules.consult(state, state.copy(), 0, rules.expand(state, 0))
