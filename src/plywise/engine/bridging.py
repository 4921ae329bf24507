"""A request about another library's game: its options on the way in, its result on the way out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from plywise.algorithms.job import Job
from plywise.core.errors import IllegalMove, PlywiseError
from plywise.core.foreign import Bridge, Misjudged, Wrapper
from plywise.core.game import Game
from plywise.core.limits import Limits
from plywise.core.result import Result
from plywise.engine.options import Options
from plywise.engine.plan import plan_search
from plywise.evaluators.methods import NONE
from plywise.runtime.profile import profile_of

Driver = Callable[[Job], Result]


@dataclass(frozen=True)
class _Callback:
    """A caller's function of their own positions. Equal ones let an engine keep its table."""

    bridge: Bridge
    function: Callable[..., Any]

    def __call__(self, state: Game, *rest: Any) -> Any:
        return self.function(self.bridge.their_position(state), *rest)


class _Model(_Callback):
    """A model of the opponent answers with a move, or with moves and their odds."""

    def __call__(self, state: Game, *rest: Any) -> Any:
        answer = super().__call__(state)
        pairs = answer.items() if isinstance(answer, Mapping) else answer
        if not isinstance(answer, Mapping):
            try:
                return self.bridge.our_move(state, answer)
            except IllegalMove:
                pairs = list(answer) if isinstance(answer, Iterable) else []
                if not pairs or not all(isinstance(p, tuple | list) and len(p) == 2 for p in pairs):
                    raise
        return [(self.bridge.our_move(state, move), odds) for move, odds in pairs]


def our_options(bridge: Bridge, state: Game, options: Options) -> Options:
    if (
        isinstance(state, Wrapper)
        and isinstance(options.evaluate, str)
        and options.evaluate != NONE
    ):
        raise PlywiseError(
            f"For another library's game, evaluate is {NONE!r} or a function that scores its "
            f"position for player 0, not {options.evaluate!r}."
        )
    changes: dict[str, Any] = {}
    for name, kind in ("evaluate", _Callback), ("cutoff", _Callback), ("opponent", _Model):
        if callable(function := getattr(options, name)):
            changes[name] = kind(bridge, function)
            changes["compiled"] = False
    if options.among and state.outcome() is None:
        changes["among"] = [bridge.our_move(state, move) for move in options.among]
    if report := options.progress:
        changes["progress"] = lambda result: report(their_result(bridge, state, result))
    return replace(options, **changes) if changes else options


def their_result(bridge: Bridge, state: Game, result: Result) -> Result:
    line = [bridge.their_move(move) for move in result.line]
    return replace(
        result,
        move=line[0] if line else None,
        line=line,
        alternatives=tuple(their_result(bridge, state, other) for other in result.alternatives),
        probabilities=tuple((bridge.their_move(m), odds) for m, odds in result.probabilities),
        compiled=result.compiled and not isinstance(state, Wrapper),
    )


def as_searched(bridge: Bridge, state: Game, options: Options) -> Game:
    """An estimate that says nothing of the future must not take the place of playouts."""
    if options.algorithm not in ("auto", "mcts") or options.playout is not None:
        return state
    bare = bridge.for_playouts(state)
    return bare if plan_search(profile_of(type(bare)), options).samples else state


def run_across(
    bridge: Bridge,
    run: Callable[[Driver, Game, Options, Limits], Result],
    driver: Driver,
    state: Game,
    options: Options,
    limits: Limits,
) -> Result:
    """Run a driver, check what it assumed of the library's rules, and answer in their terms."""
    seconds = 0.0

    def checked(job: Job) -> Result:
        nonlocal seconds

        def gives_up(ply: int) -> bool:
            job.spent += 1
            return job.is_over() or ply > (job.limits.depth or ply)

        try:
            return bridge.confirmed(job.state, driver(job), gives_up)
        finally:
            seconds = job.runner.clock.elapsed()

    try:
        result = run(checked, state, options, limits)
    except Misjudged:
        left = None if limits.time is None else max(limits.time - seconds, 0)
        result = run(checked, bridge.afresh(state), options, replace(limits, time=left))
    return their_result(bridge, state, result)
