"""`plywise analyse` on a test suite."""

from collections import Counter
from collections.abc import Iterator

import typer

from plywise.analysis.mistakes import mate_in
from plywise.analysis.suites import Score, score
from plywise.cli import output
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.formats.epd import Problem, read_epd
from plywise.games.loading import load
from plywise.notation.moves import display_move, parse_move
from plywise.storage.text import FilePath

_VERDICTS = {True: "solved", False: "MISSED", None: ""}


def score_suite(path: FilePath, engine: Engine, json: bool) -> int:
    """Gives the exit status. Ctrl-C gives the total so far."""
    verdicts: Counter[bool | None] = Counter()
    false_mates = slow_mates = status = 0
    with output.json_output(json) as write:
        try:
            for item in _positions(path):
                if isinstance(item, PlywiseError):
                    output.complain(item)
                    status = output.BAD_INPUT
                    continue
                problem, state = item
                engine.clear()
                result = engine.search(state)
                mark = score(problem, state, result)
                verdicts[mark.solved] += 1
                false_mates += mark.false_mate is not None
                slow_mates += mark.slow_mate
                if json:
                    known = {"bm": problem.best, "am": problem.avoid, "dm": problem.mate}
                    found = output.result_fields(state, result) | {"mate": mate_in(result)}
                    name = {"id": problem.name, "position": problem.fen}
                    total = {"total_solved": verdicts[True], "total": verdicts.total()}
                    write(name | found | known | mark._asdict() | total)
                else:
                    typer.echo(_row(problem, state, result, mark))
        except KeyboardInterrupt:
            status = output.INTERRUPTED
        if not verdicts and not status:
            raise PlywiseError(f"{path} has no positions.")
        # Under --json this goes to standard error, so that each line of output is a position.
        print(_total(verdicts, slow_mates, false_mates))
    return status or (output.FAULTS_FOUND if false_mates else 0)


def _positions(path: FilePath) -> Iterator[tuple[Problem, Game] | PlywiseError]:
    for problem in read_epd(path):
        if isinstance(problem, PlywiseError):
            yield problem
            continue
        try:
            yield problem, load("chess", problem.fen)
        except PlywiseError as error:
            yield PlywiseError(f"{path}:{problem.line}: {error}")


def _row(problem: Problem, state: Game, result: Result, mark: Score) -> str:
    move, mate = output.move_text(state, result, display_move), mate_in(result)
    known = [
        f"{name} {' '.join(display_move(state, parse_move(state, text)) for text in moves)}"
        for name, moves in (("bm", problem.best), ("am", problem.avoid))
        if moves and move
    ]
    if problem.mate is not None:
        known.append(f"dm {problem.mate}")
    if mark.false_mate is not None:
        known.append(f"FALSE MATE, {mark.false_mate}")
    value = f"{result.value:+.2f}" if mate is None else f"#{mate}"
    return (
        f"{problem.name or f'line {problem.line}':<12} {_VERDICTS[mark.solved]:<6} "
        f"{move or 'none':<7} {value:>6}  depth {result.depth:<3} {'; '.join(known)}"
    ).rstrip()


def _total(verdicts: Counter[bool | None], slow_mates: int, false_mates: int) -> str:
    parts = [f"Solved {verdicts[True]:,} of {verdicts[True] + verdicts[False]:,}."]
    if slow_mates:
        parts.append(f"It found {output.count(slow_mates, 'slower mate')} besides.")
    if verdicts[None]:
        parts.append(f"{output.count(verdicts[None], 'position')} had no known answer.")
    if false_mates:
        parts.append(f"It claimed {output.count(false_mates, 'mate')} that the suite rules out.")
    return " ".join(parts)
