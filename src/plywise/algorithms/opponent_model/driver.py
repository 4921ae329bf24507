"""Running the search against a model of the opponent on a job."""

from plywise.algorithms.job import Job
from plywise.algorithms.opponent_model.model import Model
from plywise.algorithms.opponent_model.search import DECIDED, AgainstModel
from plywise.algorithms.textbook.driver import MaxNSearch
from plywise.compiler import Fault
from plywise.core.game import CHANCE, Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result


class ModelSearch(MaxNSearch):
    name = "expectimax"
    keeps_its_move = True
    worker: AgainstModel

    def __init__(self, job: Job) -> None:
        super().__init__(job, job.worker(AgainstModel, job.memory))

    def begin(self) -> None:
        super().begin()
        job, worker, opponent = self.job, self.worker, self.job.options.opponent
        mistakes = opponent if isinstance(opponent, float) else 1.0
        worker.face(mistakes, safe=job.options.safe, plain=job.traits.is_plain())
        # A function may be one that learns, so what it said in an earlier search is not kept.
        model = job.age if callable(opponent) else None, mistakes
        job.memory.hold((worker, worker.hero, model, worker.safe, worker.plain))
        worker.table.begin(job.age, 1, True)

    def run(self) -> Result:
        try:
            return super().run()
        except Fault as fault:
            state = fault.subject
            if not fault.endless and isinstance(state, Game) and state.player != self.worker.hero:
                self._consult_in_python(state)
            raise

    def is_proven(self) -> bool:
        """Only if the opponent's mistakes add nothing: it makes none, or it is lost anyway."""
        job, worker = self.job, self.worker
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

    def _consult_in_python(self, state: Game) -> None:
        """If a guard tripped because the model is wrong, this raises the error that says how."""
        rules = self.job.runner.interpreted_rules()
        if not rules.judge_all(state) and state.player != CHANCE:
            model = Model(self.job.runner.setup.opponent, rules)
            model.consult(state, state.copy(), 0, rules.expand(state, 0))
