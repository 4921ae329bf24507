"""One worker's share of learning: it plays, trains its own copy of the weights, and returns it."""

import random
import time
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple, TypeVar

from plywise.compiler import Array, compile_methods
from plywise.compiler.vectors import LANES, load, store
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.evaluators.choice import own_evaluator
from plywise.evaluators.network.evaluator import NetworkEvaluator
from plywise.evaluators.network.model import Design
from plywise.learning.network.selfplay import method_for
from plywise.learning.network.selfplay.base import START, SelfPlay
from plywise.learning.network.symmetry import Symmetry
from plywise.learning.network.training import Trainer
from plywise.learning.network.trial import MOST_NODES, Trial
from plywise.parallel import kept_program
from plywise.runtime.clock import Clock
from plywise.runtime.profile import profile_of
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup
from plywise.runtime.utility_range import utility_range
from plywise.runtime.worker import Worker

T = TypeVar("T")
W = TypeVar("W", bound=Worker)
# How often a lesson is studied: the more so the more moves it took to make.
_MOVES_A_STUDY: Final = 5
_SMALLEST_BATCH: Final = 512
_SMALLEST_WINDOW: Final = 40_000
_WINDOW_SHARE: Final = 3  # Old lessons came from a worse network, so only the latest are studied.
_TRIAL_GAMES: Final = 400

# Adding this in single precision rounds a weight to a multiple of 1/4096. Sums of those are exact.
_ROUNDER: Final = 3072.0


class Shift(NamedTuple):
    """Self-play until a `time.time()`, or for so many games."""

    syllabus: "Syllabus"
    weights: bytes
    rate: float
    seed: str
    deadline: float
    games: int


class Syllabus(NamedTuple):
    """What holds for a whole run."""

    run: str
    """Tells a worker whether the lessons that it holds are from this run."""
    design: Design
    symmetries: list[Symmetry]
    longest_opening: int


class Report(NamedTuple):
    seed: str
    weights: bytes
    games: int
    plies: int
    lessons: int
    loss: float


def get_ready(start: Game, syllabus: Syllabus) -> None:
    _coach(start, syllabus)


def work_shift(start: Game, shift: Shift) -> Report:
    return _coach(start, shift.syllabus).work(shift)


def _coach(start: Game, syllabus: Syllabus) -> "Coach":
    return kept_program(syllabus.run, lambda: Coach(start, syllabus))


class Coach:
    def __init__(self, start: Game, syllabus: Syllabus) -> None:
        game, design = type(start), syllabus.design
        network = NetworkEvaluator(game, design, bytes(4 * design.size), own_evaluator(game))
        setup = Setup(profile_of(game), network, utility_range=utility_range(start).extremes)
        self._start, self._weights = start, network.layers.numbers.block.bytes
        self._runner = Runner(setup, Clock(), compiled=True)
        self._trainer = Trainer(design, network.layers.numbers, syllabus.symmetries)
        self._program = compile_methods(self._trainer, "train")
        self._replay, self._method = self._trainer.replay, method_for(setup.profile, design)
        # A step costs as much as studying half as many samples as there are inputs.
        self._batch = max(_SMALLEST_BATCH, design.inputs.size // 2)
        self._studied = 0
        self._with(self._method, lambda _: None, self._replay)

    def close(self) -> None:
        """It holds only memory."""

    def work(self, shift: Shift) -> Report:
        self._weights[:] = shift.weights
        dice, replay, call = random.Random(shift.seed), self._replay, self._runner.call
        first, games, plies, losses = replay.count, 0, 0, []

        def one_game(player: SelfPlay) -> int:
            opening = dice.randint(0, shift.syllabus.longest_opening)
            played = call(player.play, Bits(dice.getrandbits(64)), opening)
            fewest, most = (times * replay.count for times in player.studies)
            due = min(max(replay.estimated / _MOVES_A_STUDY, fewest), most)
            if (batches := int(due - self._studied) // self._batch) > 0:
                window = max(_SMALLEST_WINDOW, replay.count // _WINDOW_SHARE)
                course = batches, self._batch, window, shift.rate
                losses.append(self._program.call(self._trainer, "train", *course))
                self._studied += batches * self._batch
            return played

        while not games or (games < shift.games and time.time() < shift.deadline):
            games, plies = games + 1, plies + self._with(self._method, one_game, replay)
        loss = sum(losses) / max(1, len(losses))
        return Report(shift.seed, bytes(self._weights), games, plies, replay.count - first, loss)

    def prepare_trials(self) -> None:
        self._with(Trial, lambda _: None)

    def try_against(self, weights: bytes, rival: bytes) -> float:
        """The share of the points that some weights take at one ply. Alone, their mean utility."""
        players = self._start.players

        def play(trial: Trial) -> float:
            self._weights[:], trial.rival.layers.numbers.block.bytes[:] = weights, rival
            trial.nodes, points = 0, list[float]()
            while len(points) < _TRIAL_GAMES and trial.nodes < MOST_NODES:
                seed = Bits(random.Random(len(points)).getrandbits(64))
                for seat in range(players):
                    self._runner.call(trial.play, seed, seat)
                    points.append(_points(list(trial.rules.shares.items), seat))
            return sum(points) / len(points)

        return self._with(Trial, play)

    def _with(self, kind: type[W], job: Callable[[W], T], *extras: object) -> T:
        """The worker is made anew whenever the game outgrows its layout."""

        def run() -> T:
            if not self._runner.compiled:
                raise PlywiseError(
                    f"{type(self._start).__name__} does not compile, and learning in the "
                    "interpreter would take days. `plywise check` shows the line to change."
                )
            (worker,) = self._runner.workers(kind, 1, *extras)
            worker.rules.states[START] = self._start
            return job(worker)

        return self._runner.run(self._start, run)


def _points(utilities: list[float], seat: int) -> float:
    """A point for each player that it beats, out of one in all."""
    own = utilities.pop(seat)
    points = [(own > other) + (own == other) / 2 for other in utilities]
    return sum(points) / len(points) if points else own


class Blender:
    """Averages the workers' weights. Its `add` is compiled."""

    def __init__(self, design: Design) -> None:
        self.total: Array[float] = Array("float32", design.size)
        self.part: Array[float] = Array("float32", design.size)

    def add(self, share: float, rounder: float) -> None:
        for at in range(0, len(self.total), LANES):
            blend = load(self.total, at) + load(self.part, at) * share
            store(self.total, at, blend + rounder - rounder)


def blender(design: Design) -> Callable[[Sequence[bytes], bool], bytes]:
    """Gives a function of some weights, and of whether their mean is to be rounded for saving."""
    mixer = Blender(design)
    program = compile_methods(mixer, "add")

    def mean(parts: Sequence[bytes], rounded: bool) -> bytes:
        mixer.total.clear()
        for part in parts:
            mixer.part.block.bytes[:] = part
            program.call(mixer, "add", 1 / len(parts), _ROUNDER if rounded else 0.0)
        return bytes(mixer.total.block.bytes)

    return mean
