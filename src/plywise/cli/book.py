"""`plywise book`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plywise.cli import options, output, tables
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.notation.moves import display_move
from plywise.notation.positions import format_position
from plywise.pictures.terminal import draw, player_name

if TYPE_CHECKING:
    from plywise.analysis.book_building import BookBuilder
    from plywise.books import BookMove, Example

book = typer.Typer(
    no_args_is_help=True, help="Build an opening book, or look a position up in one."
)

_GAMES_SHOWN = 8


@book.command()
def build(
    game: options.GameSpec,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="PGN, PDN, SGF, match records, or a game a line."),
    ],
    out: Annotated[Path, typer.Option(metavar="BOOK", help="Write it here; .bin is Polyglot.")],
    plies: Annotated[int, typer.Option(metavar="N", min=1, help="Keep so much of each game.")] = 20,
    min_games: Annotated[
        int, typer.Option(metavar="N", min=1, help="Keep only moves played in so many games.")
    ] = 1,
    force: options.Force = False,
    json: options.Json = False,
) -> None:
    """Count the openings of recorded games into a book."""
    from plywise.analysis.book_building import BookBuilder
    from plywise.books import check_book_output, save_book
    from plywise.games.loading import load_rules

    with output.json_output(json) as write:
        rules = load_rules(game)
        check_book_output(out, rules, force=force, inputs=files)
        builder, faults = BookBuilder(rules, plies), 0
        for file in files:
            with output.working(f"Reading {file}"):
                for problem in _add_games(builder, file, rules):
                    output.complain(PlywiseError(problem))
                    faults += 1
        library = builder.library(min_games)
        if not library.positions:
            raise PlywiseError(
                f"No move was played in {output.count(min_games, 'game')} of the "
                f"{library.games:,} that could be read, so {out} was not written."
            )
        save_book(out, library, force=force)
        positions, moves = len(library.positions), library.count_moves()
        if json:
            write(
                {"games": library.games, "positions": positions, "moves": moves, "faults": faults}
            )
        else:
            size = f"{output.count(moves, 'move')} in {output.count(positions, 'position')}"
            typer.echo(f"Wrote {out}: {size}, from {output.count(library.games, 'game')}.")
    raise typer.Exit(output.BAD_INPUT if faults else 0)


@book.command()
def show(
    game: options.GameSpec,
    book: Annotated[Path, typer.Argument(metavar="BOOK", help="A library, or a Polyglot .bin.")],
    position: options.Position = None,
    moves: options.Moves = "",
    json: options.Json = False,
) -> None:
    """Show what was played in a position, and how it scored."""
    from plywise.books import open_book

    with output.json_output(json) as write:
        state = options.position_from(game, position, moves)
        known = open_book(book, type(state)).lookup(state)
        if json:
            listed = [_move_fields(entry) for _, entry in known]
            write({"position": format_position(state), "moves": listed})
        else:
            _print_moves(state, [(display_move(state, move), entry) for move, entry in known])


def _add_games(builder: BookBuilder, path: Path, game: type[Game]) -> Iterator[str]:
    """Add a file's games, and yield the problem with each that is left out."""
    from plywise.formats.detection import read_any
    from plywise.formats.records import BadGame, GameRecord

    found = False
    for entry in read_any(path, game):
        found = found or isinstance(entry, BadGame | GameRecord)
        if isinstance(entry, BadGame):
            yield entry.problem
        elif isinstance(entry, GameRecord):
            try:
                builder.add(entry)
            except RulesError:
                raise
            except PlywiseError as error:
                yield f"{path}: game {entry.number}: {error}"
    if not found:
        yield f"{path} has no games."


def _move_fields(entry: BookMove) -> dict[str, Any]:
    examples = [example._asdict() for example in entry.examples]
    return entry._asdict() | {"score": entry.score, "examples": examples}


def _print_moves(state: Game, known: list[tuple[str, BookMove]]) -> None:
    typer.echo(f"{draw(state)}\n")
    if not known:
        tables.say("The book has no move here.")
        return
    total = sum(entry.weight for _, entry in known) or 1
    if not any(entry.games for _, entry in known):
        rows = [[name, f"{each.weight:,}", f"{each.weight / total:.0%}"] for name, each in known]
        tables.table(["move", "weight", "chosen"], rows)
        return
    rows = [
        [
            name,
            *(f"{count:,}" for count in (each.games, each.wins, each.draws, each.losses)),
            "" if each.score is None else f"{each.score:.0%}",
            f"{each.weight / total:.0%}",
        ]
        for name, each in known
    ]
    side = player_name(state, state.player)
    tables.table(["move", "games", "won", "drawn", "lost", f"score for {side}", "chosen"], rows)
    # Each move's first game is preferred to any move's second.
    games = [
        (rank, order, name, example)
        for order, (name, entry) in enumerate(known)
        for rank, example in enumerate(entry.examples)
    ]
    width = max(len(name) for name, _ in known)
    for _, _, name, example in sorted(sorted(games)[:_GAMES_SHOWN], key=lambda game: game[1]):
        typer.echo(f"{name:<{width}}  {_described(example)}")


def _described(example: Example) -> str:
    from plywise.formats.portable_writing import RESULTS

    year = "" if str(example.year) in example.event else example.year or ""
    occasion = f"{example.event} {year}".strip()
    players = " - ".join(name or "?" for name in example.players)
    return ", ".join(filter(None, [players, occasion, RESULTS[example.score]]))
