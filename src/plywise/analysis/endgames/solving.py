"""Solving a group of slices, on one machine."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import accumulate
from typing import NamedTuple

from plywise.algorithms.retrograde.graph import BATCH, BYTES_A_MOVE, BYTES_A_POSITION, Graph
from plywise.algorithms.retrograde.linkers import CHILD, PARENT, START, SliceLinker
from plywise.algorithms.retrograde.packing import Recorder
from plywise.analysis.endgames.atlas import Slice
from plywise.compiler import Array
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.evaluators.evaluator import Evaluator
from plywise.runtime.clock import Clock
from plywise.runtime.endgames.file import tables_in
from plywise.runtime.endgames.lookup import key_of_slice
from plywise.runtime.endgames.tables import Directory
from plywise.runtime.profile import profile_of
from plywise.runtime.runner import Runner
from plywise.runtime.setup import Setup


class Task(NamedTuple):
    slices: list[Slice]
    names: list[str]
    sizes: list[int]
    known: bytearray
    """The records of the slices that these lead to."""
    examples: list[Game]
    """Positions that the compiled layout must hold."""
    megabytes: float


class Stray(NamedTuple):
    """A move to a slice that was not known."""

    parent: Game
    child: Game


@contextmanager
def running(game: type[Game]) -> Iterator[Runner]:
    clock = Clock()
    clock.start(None)
    try:
        yield Runner(Setup(profile_of(game), Evaluator(game)), clock, compiled=True)
    finally:
        clock.finish()


def heed_interrupt(runner: Runner) -> None:
    if runner.clock.halt[0]:
        raise KeyboardInterrupt


def solve_on_a_cluster(start: Game, task: Task) -> bytes | Stray:
    with running(type(start)) as runner:
        return GroupSolver(runner, start).solve(task)


class GroupSolver:
    def __init__(
        self,
        runner: Runner,
        start: Game,
        threads: int = 1,
        folder: str | None = None,
        on_linked: Callable[[int], None] = lambda positions: None,
    ) -> None:
        self._runner, self._start, self._threads = runner, start, threads
        self._folder, self._on_linked = folder, on_linked

    def solve(self, task: Task) -> bytes | Stray:
        """Gives the slices' records."""

        def job() -> bytes | Stray:
            for state in (self._start, *task.examples):
                self._runner.admit(state)
            with closing(Graph(sum(task.sizes), self._folder)) as graph:
                return self._solve(task, graph)

        return self._runner.run(self._start, job)

    def _solve(self, task: Task, graph: Graph) -> bytes | Stray:
        runner, firsts = self._runner, [0, *accumulate(task.sizes)]
        crew = runner.workers(SliceLinker, self._threads if runner.compiled else 1, task.slices[0])
        tables = tables_in(task.known)
        for linker in crew:
            linker.rules.states[START], linker.stopped = self._start, False
            linker.lookup.tables = tables
            linker.members = Directory({key_of_slice(s): n for n, s in enumerate(task.slices)})
            linker.firsts = Array("int64", len(firsts))
            for place, first in enumerate(firsts):
                linker.firsts[place] = first
        self._link(task, crew, graph)
        for linker in crew:
            if linker.stopped:
                return Stray(linker.rules.states[PARENT], linker.rules.states[CHILD])
        if (hole := graph.solve(lambda: heed_interrupt(runner))) is not None:
            slice, first = max(
                zip(task.slices, firsts), key=lambda pair: (pair[1] <= hole, pair[1])
            )
            raise RulesError(
                f"Play reaches the index {hole - first} of the slice {slice}, but "
                f"{type(self._start).__name__}.set_endgame() does not make a position with it."
            )
        recorder = Recorder(graph, crew[0].lookup.has_distances)
        return b"".join(map(recorder.record, task.slices, task.names, firsts, task.sizes))

    def _link(self, task: Task, crew: list[SliceLinker], graph: Graph) -> None:
        shares = [
            (member, index, min(index + BATCH, size))
            for member, size in enumerate(task.sizes)
            for index in range(0, size, BATCH)
        ]
        shares.reverse()
        lock = threading.Lock()
        room = task.megabytes * 2**20 - sum(task.sizes) * BYTES_A_POSITION - len(task.known)

        def work(linker: SliceLinker) -> None:
            try:
                while not linker.stopped:
                    with lock:
                        if not shares:
                            return
                        member, index, end = shares.pop()
                    linker.slice[0] = task.slices[member]
                    key = key_of_slice(task.slices[member])
                    while index < end and not linker.stopped:
                        index = self._runner.call(linker.link, member, key, index, end)
                        with lock:
                            graph.add(linker.batch)
                            self._on_linked(linker.batch.count)
                    heed_interrupt(self._runner)
                    if graph.moves * BYTES_A_MOVE > room:
                        raise PlywiseError(
                            f"The slice {task.names[member]} has more moves than its samples "
                            "showed. Give more --memory: the slices that are done are kept."
                        )
            finally:
                with lock:
                    shares.clear()

        with ThreadPoolExecutor(len(crew)) as threads:
            helpers = [threads.submit(work, linker) for linker in crew[1:]]
            work(crew[0])
            for helper in helpers:
                helper.result()
