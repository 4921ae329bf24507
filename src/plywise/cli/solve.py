"""`plywise solve`."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import PlywiseError
from plywise.core.simultaneous import sequenced
from plywise.engine.engine import Engine
from plywise.pictures.terminal import draw

if TYPE_CHECKING:
    from plywise.core.result import Result
    from plywise.formats.positions import Entry

_UNPROVED = "Not solved: the search ended before a proof, so the value is an estimate."
_FOR_FILES = (
    "--workers and --scheduler share out the positions of --file. For one position, use --threads."
)
_EXPECTED = "Not proven: the value is what to expect if all players follow this strategy."


@engine_flags(
    "time",
    "depth",
    "nodes",
    "algorithm",
    "threads",
    "memory",
    "seed",
    "compiled",
    "strategy",
    "endgames",
    "player",
)
def solve(
    game: options.GameSpec,
    position: options.Position = None,
    moves: options.Moves = "",
    file: Annotated[
        str | None,
        typer.Option(
            "--file", metavar="FILE", help="Solve each position of this file, one a line."
        ),
    ] = None,
    fastest: Annotated[
        bool, typer.Option("--fastest", help="Also find the length of perfect play.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option("--out", metavar="FILE", help="With hidden information, save the strategy."),
    ] = None,
    force: options.Force = False,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help="With --file, or for mccfr, use this many cores."),
    ] = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    **settings: Any,
) -> None:
    """Find the exact value and a best move."""

    if file is not None and (position is not None or moves):
        raise PlywiseError("--file gives the positions, so leave out --position and --moves.")
    if file is not None and out is not None:
        raise PlywiseError("--out saves the strategy of one game, so leave out --file.")
    if file is None and scheduler is not None:
        raise PlywiseError(_FOR_FILES)
    engine = Engine(**settings)
    if file is not None:
        from plywise.analysis.bulk_solving import solve_file

        _report_file(
            solve_file(game, file, settings, fastest, workers, scheduler),
            file,
            json,
            settings.get("player"),
        )
        return

    with output.json_output(json) as write:
        state = options.position_from(game, position, moves, settings.get("player"))
        if workers is not None and not hasattr(state, "observe"):
            raise PlywiseError(_FOR_FILES)
        checkpoint = None
        shared: dict[str, Any] = {} if workers is None else {"threads": workers}
        if out is not None:
            from plywise.algorithms.cfr.strategy_file import check_strategy_output
            from plywise.algorithms.mccfr.checkpoints import checkpoint_for

            if not hasattr(state, "observe"):
                raise PlywiseError(
                    f"{type(state).__name__} hides nothing, so it has no mixed strategy for --out."
                )
            check_strategy_output(out, type(state), settings.get("nodes"), force)
            checkpoint = None if "strategy" in settings else checkpoint_for(out, state, force)
        with output.working("Solving") as show:
            if hasattr(state, "observe"):
                shared["progress"] = lambda so_far: show(output.count(so_far.nodes, "iteration"))
            is_listed = settings.get("algorithm") == "cfr"
            result = engine.solve(
                state, fastest=fastest, checkpoint=None if is_listed else checkpoint, **shared
            )
        if json:
            write(output.result_fields(state, result))
        else:
            typer.echo(f"{draw(state)}\n")
            # A solver's depth is only the furthest that it happened to go.
            output.print_result(state, result, with_depth="depth" in settings)
        if not result.proven:
            has_strategy = (result.exploitability, result.exploitability_lower_bound) != (
                None,
                None,
            )
            typer.echo(_EXPECTED if has_strategy else _UNPROVED, err=json)
        if out is not None:
            engine.save_strategy(out, force=force)
            if checkpoint and checkpoint != out:
                Path(checkpoint).unlink(missing_ok=True)
            typer.echo(f"Saved the strategy in {out}.", err=json)


def _report_file(
    answers: Generator[tuple[Entry, Result] | PlywiseError, None, None],
    file: str,
    json: bool,
    player: int | None,
) -> None:
    """Report each bad line and go on, so that one typing mistake does not cost a long run."""
    searched = proven = refused = nodes = 0
    seconds = 0.0
    with output.json_output(json) as write, closing(answers):
        for answer in answers:
            if isinstance(answer, PlywiseError):
                output.complain(answer)
                refused += 1
                continue
            entry, result = answer
            state = sequenced(entry.state, player)
            searched, proven = searched + 1, proven + result.proven
            nodes, seconds = nodes + result.nodes, seconds + result.seconds
            if json:
                fields = output.result_fields(state, result)
                write(fields | {"position": entry.text, "file_score": entry.score})
            else:
                move = output.move_text(state, result)
                advice = "the game is over" if move is None else f"play {move}"
                typer.echo(f"{entry.text}  {advice}: {output.verdict(state, result)}")
    if not searched and not refused:
        raise PlywiseError(f"{file} has no positions in it.")
    if not json or proven < searched:
        total = output.count(searched, "position")
        typer.echo(f"Solved {proven:,} of {total}: {output.effort(nodes, seconds)}.", err=json)
    if refused:
        raise PlywiseError(f"{output.count(refused, 'line')} of {file} could not be read.")
