"""`plywise play`."""

from __future__ import annotations

import random
import re
import shlex
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plywise.cli import options, output
from plywise.core.blame import running_rules
from plywise.core.drawing import draw, player_name
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.notation import (
    after,
    display_move,
    format_position,
    legal_moves,
    parse_move,
    parse_moves,
)
from plywise.core.weights_file import read_weights

if TYPE_CHECKING:
    from plywise.search import Engine

COMMANDS = {
    "hint": "ask the engine for a move",
    "undo": "take back your last move",
    "moves": "list the legal moves",
    "go": "let the engine make this move for you",
    "position": "print the position and the moves so far, to copy",
    "help": "show this list",
    "quit": "leave the game",
}
_SHORT_FORMS = {"h": "hint", "u": "undo", "m": "moves", "?": "help", "q": "quit", "exit": "quit"}
_MARK_COLOURS = {"X": "red", "O": "yellow"}


def play(
    game: options.GameSpec,
    side: Annotated[
        str | None,
        typer.Option(
            "--side",
            metavar="SIDE",
            help="Whom you play: first, second, a name, a number, both or none.",
        ),
    ] = None,
    position: options.Position = None,
    moves: options.Moves = "",
    level: options.Level = None,
    weights: options.Weights = None,
    book: options.Book = None,
    time: options.Time = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    algorithm: options.Algorithm = "auto",
    threads: options.Threads = 1,
    seed: options.Seed = None,
    interpret: options.Interpret = False,
) -> None:
    """Play against the engine, with undo and hints."""
    from plywise.games.loading import load
    from plywise.search import Engine

    limits = options.engine_options(interpret, time=time, depth=depth, nodes=nodes, seed=seed)
    start = load(game, position)
    chosen = None if weights is None else read_weights(weights, type(start))
    engine = Engine(
        algorithm=algorithm, threads=threads, level=level, weights=chosen, book=book, **limits
    )
    table = Table(start, engine, random.Random(seed))
    for move in parse_moves(table.state, moves):
        table.make(move)
    table.people = _seats(table.state, side)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() editing and history)
    try:
        table.run()
    except (EOFError, KeyboardInterrupt) as interruption:
        typer.echo()
        if isinstance(interruption, KeyboardInterrupt):
            raise typer.Exit(output.INTERRUPTED) from None
    finally:
        if table.record:
            typer.echo(f"To come back here: --moves {shlex.quote(' '.join(table.record))}")


class Table:
    """One game at the terminal: its history, and who sits where."""

    def __init__(self, start: Game, engine: Engine, dice: random.Random) -> None:
        self.history = [start]
        self.record: list[str] = []
        self.people: set[int] = set()
        self.engine = engine
        self.dice = dice

    @property
    def state(self) -> Game:
        return self.history[-1]

    def make(self, move: Any) -> None:
        text, child = display_move(self.state, move), after(self.state, move)
        self.record.append(text)
        self.history.append(child)

    def run(self) -> None:
        """Play until the person quits, or the game ends and they do not take a move back."""
        self._greet()
        while True:
            typer.echo(f"\n{_coloured(draw(self.state))}\n")
            if not legal_moves(self.state):
                typer.secho(self._ending(), bold=True)
                if not (sys.stdin.isatty() and self._own_turns() and self._wants_undo()):
                    return
                self._undo()
            elif self.state.player == CHANCE:
                self._roll()
            elif self.state.player not in self.people:
                self._let_engine_move()
            elif not self._let_person_act():
                return

    def _greet(self) -> None:
        if len(self.people) == 1 and self.state.players > 1:
            typer.echo(f"You are {player_name(self.state, min(self.people))}.")
        legal = legal_moves(self.state)
        if self.people and legal:
            example = display_move(self.state, legal[0])
            typer.echo(f"Type a move such as {example}, or: {', '.join(COMMANDS)}.")

    def _roll(self) -> None:
        with running_rules(self.state):
            outcomes, probabilities = zip(*self.state.chances())
            self.make(self.dice.choices(outcomes, probabilities)[0])
        typer.echo(f"Chance gives {typer.style(self.record[-1], bold=True)}.")

    def _think(self) -> tuple[Any, str]:
        """The level is the opponent's alone: advice to a person comes at full strength."""
        overrides: dict[str, Any] = {"level": None} if self.state.player in self.people else {}
        with output.working("Thinking"):
            result = self.engine.search(self.state, **overrides)
        remark = f"({output.verdict(self.state, result)}; depth {result.depth})"
        return result.move, typer.style(remark, dim=True)

    def _let_engine_move(self) -> None:
        mover = player_name(self.state, self.state.player)
        move, remark = self._think()
        self.make(move)
        typer.echo(f"{mover} plays {typer.style(self.record[-1], bold=True)} {remark}")

    def _let_person_act(self) -> bool:
        """Answer the person until the position changes. False if they quit."""
        while True:
            text = input(f"{player_name(self.state, self.state.player)} to move> ").strip()
            try:
                # Moves come first, since a game may have one called "u" or "go".
                self.make(parse_move(self.state, text))
                return True
            except IllegalMove as error:
                refusal = str(error)
            match _SHORT_FORMS.get(text.lower(), text.lower()):
                case "quit":
                    return False
                case "undo" if self._own_turns():
                    self._undo()
                    return True
                case "undo":
                    typer.echo("There is no move of yours to take back.")
                case "go":
                    self._let_engine_move()
                    return True
                case "hint":
                    move, remark = self._think()
                    text = typer.style(display_move(self.state, move), bold=True)
                    typer.echo(f"Hint: {text} {remark}")
                case "moves" | "":
                    legal = legal_moves(self.state)
                    typer.echo(" ".join(display_move(self.state, move) for move in legal))
                case "position":
                    typer.echo(f"Position: {format_position(self.state)}")
                    typer.echo(f"Moves: {' '.join(self.record) or 'none yet'}")
                case "help":
                    for command, meaning in COMMANDS.items():
                        typer.echo(f"  {command:<9} {meaning}")
                case _:
                    typer.secho(refusal, fg="red")

    def _own_turns(self) -> list[int]:
        return [ply for ply, state in enumerate(self.history[:-1]) if state.player in self.people]

    def _wants_undo(self) -> bool:
        return input("Type undo to go back, or Enter to leave> ").strip().lower() in ("undo", "u")

    def _undo(self) -> None:
        ply = self._own_turns()[-1]
        typer.echo(f"Took back {' '.join(self.record[ply:])}.")
        del self.history[ply + 1 :], self.record[ply:]

    def _ending(self) -> str:
        state = self.state
        with running_rules(state):
            utility: Any = state.outcome()
            if utility is None and not hasattr(state, "stuck"):
                raise RulesError(f"There is no legal move, yet outcome() is None, in {state!r}.")
            utility = state.stuck() if utility is None else utility
            scores = list(utility) if isinstance(utility, tuple | list) else [utility, -utility]
        if state.players == 1:
            return f"Game over. The score is {scores[0]:g}."
        leaders = [seat for seat, score in enumerate(scores) if score == max(scores)]
        if scores in ([0, 0], [1, -1], [-1, 1]):
            detail = ""
        elif len(scores) == 2 and sum(scores) == 0:
            detail = f" by {max(scores):g}"
        else:
            detail = f" (scores: {', '.join(f'{score:g}' for score in scores)})"
        if len(leaders) > 1:
            return f"Game over: a draw{detail}."
        if self.people == set(leaders):
            return f"Game over: you win{detail}."
        return f"Game over: {player_name(state, leaders[0])} wins{detail}."


def _seats(state: Game, side: str | None) -> set[int]:
    """The players whom people move for."""
    if side is None:
        return {0 if state.player == CHANCE else state.player}
    seats = range(state.players)
    choices = {word: {seat} for word, seat in zip(("first", "second", "third", "fourth"), seats)}
    choices |= {player_name(state, seat).lower(): {seat} for seat in seats}
    choices |= {str(seat): {seat} for seat in seats}
    choices |= {"both": set(seats), "all": set(seats), "none": set()}
    if side.strip().lower() not in choices:
        raise PlywiseError(f"There is no side {side!r}. Choose one of: {', '.join(choices)}.")
    return choices[side.strip().lower()]


def _coloured(board: str) -> str:
    return re.sub(r"\b[XO]\b", lambda m: typer.style(m[0], _MARK_COLOURS[m[0]], bold=True), board)
