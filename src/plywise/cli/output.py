"""Results as words for people, and as JSON for programs."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Any

import typer

from plywise.core.game import CHANCE, Game
from plywise.core.playing import legal_moves
from plywise.notation.moves import display_move, display_moves, format_move, format_moves
from plywise.notation.words import count as count
from plywise.pictures.terminal import player_name

if TYPE_CHECKING:
    from rich.console import Console

    from plywise.core.result import Result

FAULTS_FOUND, BAD_INPUT, INTERRUPTED = 1, 2, 130  # exit statuses

_LOG_SECONDS = 5.0


def complain(error: Exception) -> None:
    typer.echo(f"{typer.style('Error:', fg='red', bold=True)} {error}", err=True)


@contextmanager
def json_output(wanted: bool) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives a writer of JSON lines. If they are wanted, other prints go to standard error."""
    stream = sys.stdout

    def write(fields: dict[str, Any]) -> None:
        print(json.dumps(fields, default=float), file=stream, flush=True)

    with redirect_stdout(sys.stderr) if wanted else nullcontext():
        yield write


def console(*, stderr: bool = False) -> Console:
    """The only way to Rich. It reads no markup, since a user's paths and names may hold any."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def working(label: str) -> Iterator[Callable[[str], None]]:
    """A spinner on standard error if a person is watching. Gives a way to say how far the work is.

    A log gets that now and then.
    """
    if not sys.stderr.isatty():
        due = time.monotonic() + _LOG_SECONDS

        def log(status: str) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + _LOG_SECONDS
                typer.echo(status, err=True)

        yield log
        return
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots", Text(label))  # A spinner reads a string as markup on any console.
    with Live(spinner, console=console(stderr=True), transient=True, redirect_stdout=False):
        yield lambda status: spinner.update(text=Text(f"{label}: {status}"))


def result_fields(state: Game, result: Result) -> dict[str, Any]:
    """The fields of a `Result`, with its moves as text."""
    others = [result_fields(state, other) for other in result.alternatives]
    mix = {format_move(state, move): share for move, share in result.probabilities}
    extras: dict[str, Any] = {"alternatives": others or None, "probabilities": mix or None}
    extras["visits"] = result.visits
    extras["exploitability_lower_bound"] = result.exploitability_lower_bound
    return {
        "move": move_text(state, result),
        "value": result.value,
        "values": result.values,
        "proven": result.proven,
        "plies": result.plies,
        "line": format_moves(state, result.line),
        "depth": result.depth,
        "nodes": result.nodes,
        "seconds": result.seconds,
        "algorithm": result.algorithm,
        "compiled": result.compiled,
        **({"exploitability": result.exploitability} if hasattr(state, "observe") else {}),
    } | {name: extra for name, extra in extras.items() if extra is not None}


def move_text(
    state: Game, result: Result, spell: Callable[[Game, Any], str] = format_move
) -> str | None:
    if result.move is None and None not in legal_moves(state):
        return None
    return spell(state, result.move)


def format_value(value: float, digits: int = 4) -> str:
    if not value:
        return "0"
    return f"{value:+.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:+.{digits}g}"


def verdict(state: Game, result: Result) -> str:
    """The value in words: `+1 for X, a proven win in 5 plies`."""
    from plywise.runtime.profile import traits_of

    side = player_name(state, 0 if state.player == CHANCE else state.player)
    digits = 6 if result.proven else 4
    value = format_value(result.value, digits)
    if state.players > 1:
        value += f" for {side}"
    if state.players > 2 or (state.players == 2 and not traits_of(type(state)).zero_sum):
        value += f" [{', '.join(format_value(each, digits) for each in result.values)}]"
    if result.exploitability is not None:
        return f"{value}, with exploitability {result.exploitability:.2g}"
    if (bound := result.exploitability_lower_bound) is not None:
        method = "a lower bound by local best response"
        return f"{value}, with exploitability at least {bound:.2g}, {method}"
    if not result.proven:
        return f"{value}, an estimate"
    distance = f" in {count(result.plies, 'ply', 'plies')}" if result.plies else ""
    is_mean = hasattr(state, "chances") or hasattr(state, "observe")
    if state.players != 2 or sum(result.values) != 0 or is_mean:
        return f"{value}, proven{distance}"
    kind = "win" if result.value > 0 else "loss" if result.value < 0 else "draw"
    return f"{value}, a proven {kind}{distance}"


def effort(nodes: int, seconds: float) -> str:
    rate = f" ({nodes / seconds:,.0f} a second)" if seconds >= 0.01 else ""
    return f"{count(nodes, 'node')} in {seconds:.2f} s{rate}"


def print_result(state: Game, result: Result, *, with_depth: bool = True) -> None:
    depth = f"depth {result.depth}, " if with_depth else ""
    mode = "compiled" if result.compiled else "interpreted"
    no_move = "none: chance moves next" if legal_moves(state) else "none: the game is over"
    rows = {
        "Best move": typer.style(move_text(state, result, display_move) or no_move, bold=True),
        "Mix": ", ".join(f"{display_move(state, m)} {p:.1%}" for m, p in result.probabilities),
        "Value": verdict(state, result),
        "Line": " ".join(display_moves(state, result.line)),
        **{
            f"Choice {rank}": f"{' '.join(display_moves(state, other.line))}: "
            + verdict(state, other)
            for rank, other in enumerate(result.alternatives, 2)
        },
        "Search": f"{depth}{effort(result.nodes, result.seconds)}, {result.algorithm}, {mode}",
    }
    print_labelled(rows)


def print_labelled(rows: dict[str, str]) -> None:
    for label, text in rows.items():
        if text:
            typer.echo(f"{label:<10} {text}")
