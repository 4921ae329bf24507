"""Building endgame databases."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from plywise.algorithms.retrograde.exploration import Exploration
from plywise.algorithms.retrograde.graph import BATCH_MOVES, BYTES_A_MOVE
from plywise.algorithms.retrograde.packing import Recorder
from plywise.analysis.endgames.atlas import Atlas, Slice, read_by_rules
from plywise.analysis.endgames.draft import Draft
from plywise.analysis.endgames.solving import (
    GroupSolver,
    Stray,
    Task,
    heed_interrupt,
    running,
    solve_on_a_cluster,
)
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.core.playing import utilities_of
from plywise.engine.options import MAX_THREADS, OPTIONS
from plywise.parallel import open_pool
from plywise.runtime.endgames.file import Summary, check_suits
from plywise.runtime.endgames.lookup import NUMBERING
from plywise.runtime.profile import profile_of
from plywise.runtime.runner import check_position
from plywise.storage.text import FilePath
from plywise.system.machine import cores

DEFAULT_MEMORY = 2048  # megabytes

_EXAMPLES = 4  # Of each slice, for the compiled layout.


class Size(NamedTuple):
    """Of the work that is left. Not every number of a slice need be a position."""

    slices: int
    positions: int
    memory: float
    disk: float
    """Both in megabytes, at the most."""


@dataclass
class Listener:
    on_size: Callable[[Size], object] = lambda size: None
    on_progress: Callable[[str], object] = lambda status: None
    on_table: Callable[[Summary], object] = lambda summary: None


def build_endgames(
    state: Game,
    out: FilePath,
    *,
    pieces: int | None = None,
    memory: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> list[Summary]:
    """All endings with up to so many `pieces`, or else all that `state` leads to.

    It adds to a database for the same rules that is already there, and gives all its tables.
    """
    check_position(state)
    game, profile = type(state), profile_of(type(state))
    check_suits(game)
    _check_hooks(game, pieces)
    if scheduler is not None and workers is not None:
        raise PlywiseError("Give workers or scheduler, not both: a cluster has its own workers.")
    threads = whole_number(
        "workers", cores() if workers is None else workers, least=1, most=MAX_THREADS
    )
    megabytes = DEFAULT_MEMORY if memory is None else OPTIONS["memory"].check("memory", memory)  # type: ignore[misc]
    if pieces is None and utilities_of(state) is not None:
        raise PlywiseError("The game is already over in that position, so it leads to no ending.")
    start = profile.start or state
    try:
        build = _Build(Draft(out, game, force), megabytes, listener or Listener())
        for summary in build.draft.summaries():
            build.listener.on_table(summary)
        if profile.hooks >= NUMBERING:
            build.slices(start, state, pieces, threads, scheduler)
        else:
            build.reachable(_without_history(state, start), threads)
        build.draft.finish()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PlywiseError(f"Cannot build {out}: {error.strerror or error}.") from None
    return build.draft.summaries()


@dataclass
class _Build:
    draft: Draft
    megabytes: float
    listener: Listener

    def reachable(self, root: Game, threads: int) -> None:
        name = f"from {root.format_position() if hasattr(root, 'format_position') else repr(root)}"
        if name in self.draft.records:
            return
        with running(type(root)) as runner:

            def job() -> bytes:
                with closing(
                    Exploration(
                        runner,
                        root,
                        self.megabytes,
                        is_for_a_file=True,
                        folder=self.draft.folder,
                        threads=threads,
                    )
                ) as listing:
                    while not listing.is_complete():
                        listing.explore(BATCH_MOVES if runner.compiled else BATCH_MOVES // 100)
                        heed_interrupt(runner)
                        self.listener.on_progress(f"{listing.positions:,} positions found")
                        if listing.is_full:
                            raise PlywiseError(
                                f"That position leads to more than the {listing.positions:,} "
                                f"that fit in {self.megabytes:,g} MB. Give more --memory, or a "
                                "--position that is nearer the end."
                            )
                    keys, count = listing.numbering.keys, listing.positions
                    listing.close_explorer()
                    self.listener.on_progress(f"solving {count:,} positions")
                    listing.graph.solve(lambda: heed_interrupt(runner))
                    return Recorder(listing.graph, has_distances=True).keyed(name, keys, count)

            self._keep(runner.run(root, job))

    def slices(
        self, start: Game, state: Game, pieces: int | None, threads: int, scheduler: str | None
    ) -> None:
        atlas = Atlas(start, self.megabytes, self.draft.records)
        if pieces is not None:
            atlas.include(type(start).endgame_slices(whole_number("pieces", pieces, least=1)))
            if not atlas.charts:
                raise PlywiseError(f"{type(start).__name__} has no endings with so few pieces.")
        elif (slice := atlas.slice_of(state)) is not None:
            atlas.include([slice])
        else:
            raise PlywiseError(
                f"That position is in none of {type(start).__name__}'s endings. Give --pieces, or "
                "a --position that is nearer the end."
            )
        size = self._measure(atlas)
        self.listener.on_size(size)
        linked = 0

        def advance(positions: int) -> None:
            nonlocal linked
            linked += positions
            self.listener.on_progress(
                f"{min(linked, size.positions):,} of {size.positions:,} positions"
            )

        if scheduler is None:
            with running(type(start)) as runner:
                solver = GroupSolver(runner, start, threads, self.draft.folder, advance)
                while (task := next(self._ready(atlas), None)) is not None:
                    self._take(solver.solve(task), atlas)
        else:
            with open_pool(start, scheduler=scheduler) as pool:
                while atlas.groups():
                    for answer in pool.run(solve_on_a_cluster, self._ready(atlas)):
                        self._take(answer, atlas)

    def _measure(self, atlas: Atlas) -> Size:
        groups = atlas.groups()
        for group in groups:
            atlas.check_room(group, atlas.megabytes_for(group))
        positions = sum(map(atlas.positions, groups))
        spools = [(atlas.positions(group) + atlas.moves(group)) * BYTES_A_MOVE for group in groups]
        self.draft.check_disk(disk := positions + max(spools, default=0))
        memory = max(map(atlas.megabytes_for, groups), default=0)
        return Size(sum(map(len, groups)), positions, memory, disk / 2**20)

    def _ready(self, atlas: Atlas) -> Iterator[Task]:
        """The groups that lead only to what is built."""
        examples = [
            state for chart in atlas.charts.values() for state in chart.examples[:_EXAMPLES]
        ]
        for group in atlas.groups():
            needed: set[Slice] = atlas.below(group).difference(group)
            if needed <= self.draft.records.keys():
                atlas.check_room(group, atlas.megabytes_for(group))
                names, sizes = [*map(atlas.name, group)], [atlas.charts[s].size for s in group]
                yield Task(group, names, sizes, self.draft.read(needed), examples, self.megabytes)

    def _take(self, answer: bytes | Stray, atlas: Atlas) -> None:
        if isinstance(answer, Stray):
            atlas.add_move(*answer)
        else:
            self._keep(answer)

    def _keep(self, records: bytes) -> None:
        for summary in self.draft.add(records):
            self.listener.on_table(summary)


def _check_hooks(game: type[Game], pieces: int | None) -> None:
    hooks, name = profile_of(game).hooks, game.__name__
    wanted = NUMBERING | {"endgame_slices"} if pieces is not None else NUMBERING
    if (pieces is not None or hooks & NUMBERING) and (lacking := sorted(wanted - hooks)):
        raise PlywiseError(
            f"To number its endings, {name} needs {', '.join(lacking)} for its own rules. With "
            "none of these hooks, --position lists all that one position leads to."
        )
    counters = sorted(read_by_rules(game).intersection(getattr(game, "history_fields", ())))
    if counters and not hooks & {"plies_to_draw", "repeats", "safe_plies"}:
        raise RulesError(
            f"{name}'s rules read {counters[0]}, which is in history_fields. Define "
            "plies_to_draw(), so that no win is counted on that a draw would stop."
        )


def _without_history(state: Game, start: Game) -> Game:
    root, start = state.copy(), start.copy()
    for name in getattr(state, "history_fields", ()):
        setattr(root, name, getattr(start, name))
    return root
