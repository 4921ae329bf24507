"""Solving a file of positions on a pool of workers."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.formats.positions import Entry, read_positions
from plywise.games.loading import load_rules
from plywise.parallel import Pace, kept_engine, open_pool, stopping

Answer = tuple[Entry, Result] | PlywiseError


def solve_file(
    spec: str,
    path: str,
    options: dict[str, Any],
    fastest: bool,
    workers: int | None,
    scheduler: str | None,
) -> Generator[Answer, None, None]:
    """Each position with its result, or a bad line's error, in the file's order."""
    entries = read_positions(path, load_rules(spec))
    for first in entries:
        if isinstance(first, Entry):
            break
        yield first
    else:
        return
    if workers is None and scheduler is None:
        workers = 1
    unreported: dict[int, Entry | PlywiseError] = {}
    results: dict[int, Result | None] = {}

    def numbered() -> Iterator[tuple[int, Game | None]]:
        for number, entry in enumerate(chain([first], entries)):
            unreported[number] = entry
            yield number, entry.state if isinstance(entry, Entry) else None

    with open_pool(first.state, workers, scheduler) as pool:
        pace, turn = Pace(pool), 0
        batches = pace.batches(numbered()) if workers != 1 else ([one] for one in numbered())
        tasks = ((options, fastest, batch) for batch in batches)
        with closing(pool.run(_solve_batch, tasks)) as finished:
            for solved, seconds in finished:
                pace.observe(len(solved), seconds)
                results |= solved
                while turn in results:
                    entry, result = unreported.pop(turn), results.pop(turn)
                    if isinstance(entry, PlywiseError):
                        yield entry
                    elif result is not None:
                        yield entry, result
                    turn += 1


def _solve_batch(
    sample: Game, task: tuple[dict[str, Any], bool, list[tuple[int, Game | None]]]
) -> tuple[dict[int, Result | None], float]:
    """None stands for a bad line, which keeps its place in the order."""
    options, fastest, states = task
    began, engine = perf_counter(), kept_engine(type(sample), options)
    with stopping() as control:
        solve = partial(engine.solve, fastest=fastest, _control=control)
        solved = {number: None if state is None else solve(state) for number, state in states}
    return solved, perf_counter() - began
