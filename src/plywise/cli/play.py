"""`plywise play`."""

from __future__ import annotations

import random
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any

import typer

from plywise.cli import options, output
from plywise.cli.engine_flags import engine_flags
from plywise.core.errors import IllegalMove, PlywiseError, RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after
from plywise.core.simultaneous import Sequenced, sequenced
from plywise.engine.engine import Engine
from plywise.evaluators.weights_file import read_weights
from plywise.notation.literals import without_comments
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import display_move, parse_move
from plywise.notation.positions import format_position
from plywise.pictures.endings import describe_ending, final_scores, reason_for_ending
from plywise.pictures.secrecy import choices_for, display_move_for, moves_to_offer
from plywise.pictures.terminal import draw, draw_for, player_name
from plywise.storage.text import STANDARD_INPUT, read_lines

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
_UNSEEN = "?"
_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # and what has scrolled off it
_MARK_COLOURS = {"X": "red", "O": "yellow"}


@engine_flags()
def play(
    game: options.GameSpec,
    side: Annotated[
        str | None,
        typer.Option(
            "--side",
            metavar="SIDE",
            help="Whom you play: first, second, a name, a number, several (0,2), all or none.",
        ),
    ] = None,
    position: options.Position = None,
    moves: options.Moves = "",
    **settings: Any,
) -> None:
    """Play against the engine, with undo and hints."""
    from plywise.games.loading import load

    if "player" in settings:
        raise PlywiseError("Choose whom you play with --side.")
    start = sequenced(load(game, position))
    if "weights" in settings:
        settings["weights"] = read_weights(settings["weights"], type(start))
    table = Table(start, Engine(**settings), random.Random(settings.get("seed")))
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
    except PlywiseError as error:
        raise (_without_secrets(error) if table.has_secrets else error) from None
    finally:
        if table.moves and not table.has_secrets:
            typer.echo(f"To come back here: --moves {shlex.quote(table.told())}")


def _without_secrets(error: PlywiseError) -> PlywiseError:
    if isinstance(error, RulesError):
        return RulesError(
            "The rules failed. The details could show hidden cards, so to see them run "
            "`plywise check` on the game, or play it with --side none."
        )
    return PlywiseError(str(error).partition("\nPosition: ")[0])


class Table:
    """One game at the terminal: its history, and who sits where."""

    def __init__(self, start: Game, engine: Engine, dice: random.Random) -> None:
        self.history = [start]
        self.moves: list[Any] = []
        self.people: set[int] = set()
        self.engine = engine
        self.dice = dice
        self._viewer: int | None = None
        self._script = _piped_lines()

    @property
    def state(self) -> Game:
        return self.history[-1]

    @property
    def has_secrets(self) -> bool:
        """Whether anything is kept from the screen. Someone who only watches may see all."""
        return hasattr(self.state, "observe") and bool(self.people)

    def make(self, move: Any) -> None:
        self.history.append(after(self.state, move))
        self.moves.append(move)

    def told(self, since: int = 0, viewers: Iterable[int] = ()) -> str:
        """The moves from a ply on, less those that any of the viewers may not see."""
        texts = []
        for state, move in zip(self.history[since:], self.moves[since:]):
            seen = all(display_move_for(state, move, viewer) is not None for viewer in viewers)
            texts.append(display_move(state, move) if seen else _UNSEEN)
        return " ".join(texts)

    def run(self) -> None:
        """Play until the person quits, or the game ends and they do not take a move back."""
        from plywise.matches.openings import random_move

        self._greet()
        while True:
            if (scores := final_scores(self.state)) is not None:
                self._show_ending()
                if reason := reason_for_ending(self.state):
                    typer.echo(reason)
                typer.secho(describe_ending(self.state, scores, self.people), bold=True)
                may_undo = sys.stdin.isatty() and self._own_turns() and not self.has_secrets
                if not (may_undo and self._wants_undo()):
                    return
                self._undo()
            elif self.state.player == CHANCE:
                self.make(random_move(self.state, self.dice))
                self._announce("Chance gives", "Chance deals unseen", ".")
            elif self.state.player not in self.people:
                self._show(None)
                self._let_engine_move()
            else:
                self._hand_over(self.state.player)
                self._show(self.state.player)
                if not self._let_person_act():
                    return

    def _greet(self) -> None:
        if len(self.people) == 1 and self.state.players > 1:
            typer.echo(f"You are {player_name(self.state, min(self.people))}.")
        legal = moves_to_offer(self.state)
        if self.people and legal:
            is_theirs = self.state.player in self.people or not (
                self.state.player == CHANCE or self.has_secrets
            )
            example = f" such as {display_move(self.state, legal[0])}" * is_theirs
            typer.echo(f"Type a move{example}, or: {', '.join(COMMANDS)}.")

    def _show(self, viewer: int | None) -> None:
        """The board, or if it has secrets, what this player sees of it."""
        if not self.has_secrets:
            typer.echo(f"\n{_coloured(draw(self.state))}\n")
        elif viewer is not None:
            typer.echo(f"\n{_coloured(draw_for(self.state, viewer))}\n")

    def _show_ending(self) -> None:
        """Each different view in turn, since a folded hand is secret still."""
        viewers = {draw_for(self.state, seat): seat for seat in sorted(self.people)}
        if len(viewers) <= 1:
            self._show(min(self.people, default=None))
            return
        for viewer in viewers.values():
            self._hand_over(viewer)
            self._show(viewer)
            if sys.stdin.isatty():
                input("Press Enter when you have seen this> ")

    def _hand_over(self, viewer: int) -> None:
        """People who share a terminal must not see each other's cards."""
        last, self._viewer = self._viewer, viewer
        if self.has_secrets and last not in (None, viewer) and sys.stdin.isatty():
            typer.echo(_CLEAR_SCREEN, nl=False)
            input(f"Hand over to {player_name(self.state, viewer)}, and press Enter> ")

    def _legal(self) -> str:
        return " ".join(display_move(self.state, move) for move in moves_to_offer(self.state))

    def _announce(self, seen: str, unseen: str, remark: str) -> None:
        text = self.told(len(self.moves) - 1, self.people)
        before = self.history[-2]
        if isinstance(before, Sequenced) and before.is_choice():
            self._reveal()
        elif text == _UNSEEN and self.has_secrets:
            typer.echo(f"{unseen}.")
        else:
            typer.echo(f"{seen} {typer.style(text, bold=True)}{remark}")

    def _reveal(self) -> None:
        """What all chose at once, as soon as the last has chosen."""
        shown = choices_for(self.history[-2], self.moves[-1], self.people)
        parts = (
            f"{player_name(self.state, seat)} plays {text or 'unseen'}" for seat, text in shown
        )
        if shown:
            typer.secho(f"{', '.join(parts)}.", bold=True)

    def _think(self) -> tuple[Any, str]:
        """The level and the model are the opponent's: advice to a person is the soundest."""
        overrides: dict[str, Any] = {}
        if self.state.player in self.people:
            overrides = {"level": None, "opponent": None, "safe": None}
        with output.working("Thinking"):
            result = self.engine.search(self.state, **overrides)
        if self.has_secrets:  # A value would give the engine's cards away.
            return result.move, ""
        remark = f" ({output.verdict(self.state, result)}; depth {result.depth})"
        return result.move, typer.style(remark, dim=True)

    def _let_engine_move(self) -> None:
        mover = player_name(self.state, self.state.player)
        move, remark = self._think()
        self.make(move)
        self._announce(f"{mover} plays", f"{mover} makes a hidden move", remark)

    def _let_person_act(self) -> bool:
        """Answer the person until the position changes. False if they quit."""
        while True:
            text = self._ask(f"{player_name(self.state, self.state.player)} to move> ").strip()
            try:
                # Moves come first, since a game may have one called "u" or "go".
                self.make(parse_move(self.state, text))
                self._reveal()
                return True
            except IllegalMove as error:
                refusal = str(error)
                if self.has_secrets:  # A game's own reason may rest on a hidden card.
                    refusal = f"{text!r} is not a legal move. Legal moves: {self._legal()}"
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
                    typer.echo(f"Hint: {text}{remark}")
                case "moves" | "":
                    typer.echo(self._legal())
                case "position":
                    if self.has_secrets:
                        self._show(self.state.player)
                    else:
                        typer.echo(f"Position: {format_position(self.state)}")
                    typer.echo(f"Moves: {self.told(0, [self.state.player]) or 'none yet'}")
                case "help":
                    for command, meaning in COMMANDS.items():
                        typer.echo(f"  {command:<9} {meaning}")
                case _:
                    typer.secho(refusal, fg="red")

    def _ask(self, prompt: str) -> str:
        if self._script is None:
            return input(prompt)
        typer.echo(prompt, nl=False)
        if (line := next(self._script, None)) is None:
            raise EOFError
        typer.echo(line)  # As a terminal would, so that the output reads as a dialogue.
        return line

    def _own_turns(self) -> list[int]:
        return [ply for ply, state in enumerate(self.history[:-1]) if state.player in self.people]

    def _wants_undo(self) -> bool:
        return input("Type undo to go back, or Enter to leave> ").strip().lower() in ("undo", "u")

    def _undo(self) -> None:
        ply = self._own_turns()[-1]
        typer.echo(f"Took back {self.told(ply, self.people)}.")
        del self.history[ply + 1 :], self.moves[ply:]


def _piped_lines() -> Iterator[str] | None:
    """What a file or a pipe says, less its comments and blank lines. None for a person."""
    if sys.stdin.isatty() or sys.stdin is not sys.__stdin__:
        return None
    return filter(str.strip, map(without_comments, read_lines(STANDARD_INPUT)))


def _seats(state: Game, side: str | None) -> set[int]:
    """The players whom people move for."""
    if side is None:
        return {0 if state.player == CHANCE else state.player}
    seats = range(state.players)
    choices = {word: {seat} for word, seat in zip(("first", "second", "third", "fourth"), seats)}
    choices |= {player_name(state, seat).lower(): {seat} for seat in seats}
    choices |= {str(seat): {seat} for seat in seats}
    choices |= {"both": set(seats), "all": set(seats), "none": set()}
    words = [word.strip() for word in side.lower().split(",")]
    if not all(word in choices for word in words):
        raise PlywiseError(f"There is no side {side!r}. Choose from: {', '.join(choices)}.")
    return {seat for word in words for seat in choices[word]}


def _coloured(board: str) -> str:
    return re.sub(r"\b[XO]\b", lambda m: typer.style(m[0], _MARK_COLOURS[m[0]], bold=True), board)
