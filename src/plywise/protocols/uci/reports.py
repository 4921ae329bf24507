"""A search's findings as UCI lines."""

from plywise.core.result import Result
from plywise.games.chess import Chess

_LARGEST_CENTIPAWNS = 20_000
_LEVEL_DRAWS = 0.4  # The share of draws from a level position. It is a rule of thumb.


def info_lines(state: Chess, result: Result, seconds: float, with_odds: bool) -> list[str]:
    """One for each line of play, the best first."""
    rate = round(result.nodes / max(result.seconds, 0.001))
    work = f"nodes {result.nodes} nps {rate} time {round(1000 * seconds)}"
    return [
        f"info depth {one.depth} multipv {rank} score {_score(one)}{_odds(state, one) * with_odds} "
        f"{work} "
        f"pv {' '.join(map(state.format_move, one.line))}"  # UCI's moves need no position.
        for rank, one in enumerate([result, *result.alternatives], start=1)
    ]


def answer_line(state: Chess, result: Result) -> str:
    best, *reply = map(state.format_move, result.line[:2])
    return " ponder ".join([f"bestmove {best}", *reply])


def unsearched_lines(state: Chess | None, moves: list[int]) -> list[str]:
    """The answer where there is nothing to search: the first of some moves, or none."""
    if state is not None and moves:
        move = state.format_move(moves[0])
        return [f"info depth 0 score cp 0 pv {move}", f"bestmove {move}"]
    is_mated = state is not None and state.must_respond()
    return [f"info depth 0 score {'mate' if is_mated else 'cp'} 0", "bestmove 0000"]


def _score(result: Result) -> str:
    if not (result.proven and result.value):
        centipawns = max(-_LARGEST_CENTIPAWNS, min(100 * result.value, _LARGEST_CENTIPAWNS))
        return f"cp {round(centipawns)}"
    if result.plies is None:
        return f"cp {round(result.value * _LARGEST_CENTIPAWNS)}"
    return f"mate {(result.plies + 1) // 2 if result.value > 0 else -(result.plies // 2)}"


def _odds(state: Chess, result: Result) -> str:
    """Wins, draws and losses in a thousand games, which give the estimate's expected score."""
    expected = result.value if result.proven else state.expected_utility(result.value)
    draws = (1.0 if result.proven else _LEVEL_DRAWS) * (1 - expected**2)
    wins, losses = (round(500 * (1 + sign * expected - draws)) for sign in (1, -1))
    return f" wdl {wins} {1000 - wins - losses} {losses}"
