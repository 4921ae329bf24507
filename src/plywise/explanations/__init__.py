"""A search traced step by step, and its text and pictures.

A typed tree is read, or a game is unfolded, into a `Tree`. The engine's textbook searches run on
that, watched by `tracing`. The trace becomes a `Diagram`, from which every output is drawn.
"""

import math
import os
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.foreign import cross, subject_of
from plywise.core.game import Game
from plywise.core.limits import Limits, whole_number
from plywise.engine.bridging import our_options
from plywise.engine.options import Options
from plywise.evaluators.weights import Weights
from plywise.explanations import algorithms, subjects
from plywise.explanations.explanation import Explanation

__all__ = ["Explanation", "explain"]

SHOWN = 2000
_MOST_SHOWN = 20_000


def explain(
    subject: object,
    *rest: object,
    depth: int | None = None,
    algorithm: str = "auto",
    first: str | int | None = None,
    show: int = SHOWN,
    boards: bool = True,
    evaluate: Callable[[Any], Any] | str | None = None,
    weights: Weights | str | os.PathLike[str] | None = None,
    network: str | os.PathLike[str] | None = None,
    time: float | None = None,
    stop: Callable[[], object] = lambda: False,
) -> Explanation:
    """Trace minimax, alpha-beta, expectiminimax or max-n on a position or a tree.

    A position may be another library's, as in `search`.
    A tree is nested lists, text, or the `Path` of a file, and `first` says who starts in it.
    A game is searched to `depth`, or by default as deep as makes a readable picture; `evaluate`,
    `weights` and `network` are as in `search`. Over `show` nodes are drawn folded.
    The work ends with a `PlywiseError` after `time` seconds, or once `stop()` is true.
    """
    subject = subject_of(subject, rest)
    limits, algorithm = Limits(time, depth), algorithms.canonical(algorithm)
    show = whole_number("show", show, least=1, most=_MOST_SHOWN)
    deadline = math.inf if limits.time is None else monotonic() + limits.time

    def check() -> None:
        if monotonic() > deadline:
            raise PlywiseError(f"This takes over {time:g} s to explain. Use a smaller depth.")
        if stop():
            raise PlywiseError("The explanation was stopped.")

    bridge, state = cross(subject) or (None, subject)
    if isinstance(state, Game | type):
        if first is not None:
            raise PlywiseError("first is for typed trees. A position says who is to move.")
        options = Options.of({"evaluate": evaluate, "weights": weights, "network": network})
        if bridge is not None and isinstance(state, Game):
            options = our_options(bridge, state, options)
        ready = subjects.position(state, algorithm, limits.depth, options, check)
        ready = replace(ready, bridge=bridge)
    elif (evaluate, weights, network) != (None, None, None):
        raise PlywiseError(
            "evaluate, weights and network are for games. A typed tree has its own values."
        )
    else:
        ready = subjects.typed_tree(subject, algorithm, first, limits.depth)
    return Explanation(ready, show, boards, check)
