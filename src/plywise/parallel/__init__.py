"""Running many small tasks on one game: here, on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.parallel.base import Pace, Pool
from plywise.parallel.engines import kept_engine, kept_program, release_engines
from plywise.parallel.processes import ProcessPool
from plywise.parallel.shipping import Unshippable, pack, refuse_while_unpacking
from plywise.parallel.threads import ThreadPool, stopping
from plywise.system.machine import cores

__all__ = ["Pace", "Pool", "kept_engine", "kept_program", "open_pool", "stopping"]

MAX_WORKERS = 1024


@contextmanager
def open_pool(
    state: Game,
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    also: object = None,
    threads: int = 1,
    timed: bool = False,
) -> Iterator[Pool]:
    """Workers that each hold `state`. By default they fill the cores, at `threads` a worker.

    `also` holds any of the user's own functions that the tasks will mention. Where they or the game
    exist only in this process, as in a notebook, the workers are threads. Those take turns in
    the interpreter, so `timed` tasks then get one worker by default.
    """
    refuse_while_unpacking()
    if scheduler is not None and workers is not None:
        raise PlywiseError("Give workers or scheduler, not both: a cluster has its own workers.")
    may_use_threads = workers is not None or not timed
    if workers is None:
        workers = max(1, min(cores(), MAX_WORKERS) // threads)
    workers = whole_number("workers", workers, least=1, most=MAX_WORKERS)
    try:
        with closing(_pool_for(state, workers, scheduler, also, may_use_threads)) as pool:
            yield pool
    finally:
        release_engines()


def _pool_for(
    state: Game, workers: int, scheduler: str | None, also: object, may_use_threads: bool
) -> Pool:
    if scheduler is not None:
        from plywise.parallel.cluster import ClusterPool

        return ClusterPool(state, pack(state, also), scheduler)
    if workers == 1:
        return Pool(state)
    try:
        return ProcessPool(state, pack(state, also), workers)
    except Unshippable:
        return ThreadPool(state, workers) if may_use_threads else Pool(state)
