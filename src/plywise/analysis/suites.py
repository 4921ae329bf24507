"""Scoring a search against a test position's known answer."""

from typing import NamedTuple

from plywise.analysis.mistakes import mate_in
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result
from plywise.formats.epd import Problem
from plywise.notation.moves import format_move


class Score(NamedTuple):
    solved: bool | None
    """None if the position has no known answer."""
    slow_mate: bool = False
    false_mate: str | None = None
    """Why a claimed mate cannot be right, if the suite is."""


def score(problem: Problem, state: Game, result: Result) -> Score:
    """Every condition must hold. A mate must be proven, and as quick as the known one."""
    move = format_move(state, result.move) if legal_moves(state) else None
    conditions = []
    if problem.best:
        conditions.append(move in problem.best)
    if problem.avoid:
        conditions.append(move not in problem.avoid)
    if problem.mate is not None:
        conditions.append(mate_in(result) == problem.mate)
    solved = all(conditions) if conditions else None

    known, claimed = problem.mate, mate_in(result)
    if known is None or claimed is None:
        return Score(solved)
    if (claimed > 0) != (known > 0):
        return Score(solved, false_mate="for the wrong side")
    if abs(claimed) < abs(known):
        return Score(solved, false_mate="quicker than the known one")
    return Score(solved, slow_mate=claimed != known)
