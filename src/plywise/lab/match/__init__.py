"""`match`: which of some players is the stronger, and by how much."""

import math
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import takewhile
from time import time as now
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import Limits, amount, whole_number
from plywise.core.notation import format_position, legal_moves
from plywise.formats.match_record import MatchRecord, RecordedGame
from plywise.games.loading import load
from plywise.lab.match.referee import Fixture, Terms, play_batch
from plywise.lab.match.result import MatchResult
from plywise.lab.match.saved_games import GamesFile
from plywise.lab.match.schedule import Schedule
from plywise.lab.match.tally import Tally
from plywise.lab.openings import Book, Openings
from plywise.lab.players import Player, PlayerLike, TimeControl, as_player
from plywise.lab.pool import Pace, Pool, open_pool
from plywise.lab.sources import code_digest
from plywise.lab.statistics import Sprt
from plywise.search.runner import check_position
from plywise.search.traits import traits_of

__all__ = ["MatchResult", "MatchWarning", "match"]

USUAL_GAMES = 100
OPEN_ENDED_GAMES = 100_000
USUAL_MAX_PLIES = 1000
MAX_PLIES_WITH_CHANCE = 100_000
"""A good game of 2048 lasts tens of thousands."""

_Saver = Callable[[list[RecordedGame]], None]


class MatchWarning(UserWarning):
    """Something that makes a match's result mean less than it seems to."""


def match(
    game: Game | str | os.PathLike[str],
    first: PlayerLike,
    second: PlayerLike | None = None,
    *more: PlayerLike,
    games: int | None = None,
    seed: int | None = 0,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: str | float | tuple[float, float] | None = None,
    compiled: bool = True,
    openings: Openings | None = None,
    max_plies: int | None = None,
    adjudicate: bool = False,
    sprt: Sequence[float] | None = None,
    deadline: float | None = None,
    record: str | os.PathLike[str] | None = None,
    pgn: str | os.PathLike[str] | None = None,
    sgf: str | os.PathLike[str] | None = None,
    progress: Callable[[MatchResult], object] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    pool: Pool | None = None,
) -> MatchResult:
    """Play games between some players, who take each seat in turn, with the same luck.

    If they outnumber the game's seats, every line-up plays. If there are seats to spare, the last
    player fills them. In a one-player game each plays alone, and one player is enough.
    Ctrl-C ends the match, and gives the result so far.

    Args:
        game: A position, or text that names a game.
        first, second, more: Text such as "pvs:depth=3", "random" or "uci:stockfish", an `Engine`,
            or a function from a position to a move. The result is from the side of `first`.
        games: For each line-up, rounded up to a multiple of the seats. By default 100, or with
            `sprt` or `deadline`, 100,000.
        seed: Decides the openings, the dice and each player's random choices.
        time, depth, nodes, clock, compiled: For players that do not set them. `clock` is seconds
            for the game plus seconds a move: "5+0.05". With no limit a move takes 0.1 s.
        openings: A number of random plies, a file, or a list of positions or move lists.
        max_plies: A game is stopped this long after its opening: 1,000, or 100,000 with chance.
        adjudicate: End a game when both players have long seen it as won, or as level.
        sprt: `(elo0, elo1)`: stop when it is clear which is nearer the truth.
        deadline: Stop at this `time.time()`.
        record: A file to save each game in. If it has games already, the match resumes.
        pgn: A file to add the games of a chess match to, those from `record` among them.
        sgf: The same for Go.
        progress: Called with the result so far, as games end.
        workers: How many games run at once. By default, enough to fill the cores.
        scheduler: The address of a Dask scheduler, to play on its workers.
        pool: Workers that are already open, for a match that is one step of a longer job. That job
            then gets Ctrl-C, and decides what to do with the result's `warnings`.
    """
    start = _starting_position(game)
    seed = _checked_seed(seed)
    Limits(time, depth, nodes)
    given = {"time": time, "depth": depth, "nodes": nodes, "compiled": None if compiled else False}
    defaults: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if clock is not None:
        defaults["clock"] = TimeControl.of(clock)
    named = [first, *more] if second is None else [first, second, *more]
    players = [as_player(one).prepared(type(start), defaults) for one in named]
    traits = traits_of(type(start))
    if len(players) == 1 < traits.players:
        raise PlywiseError("A match needs two players or more, as in: pvs:depth=3 random.")
    if sprt is not None and len(players) != 2:
        raise PlywiseError(f"sprt compares two players, and this match has {len(players)}.")
    if adjudicate and not (traits.players == 2 and traits.is_plain()):
        nature = traits.describe() or "one player"
        raise PlywiseError(f"{type(start).__name__} has {nature}, so it cannot be adjudicated.")
    if progress is not None and not callable(progress):
        raise PlywiseError(f"progress must be a function, not {progress!r}.")
    if games is None:
        games = USUAL_GAMES if sprt is None and deadline is None else OPEN_ENDED_GAMES
    schedule = Schedule(len(players), traits.players, whole_number("games", games, least=1))
    tally = Tally(_names(players), traits, schedule, None if sprt is None else Sprt.of(sprt))
    book = Book(start, openings, seed)
    if max_plies is None:
        max_plies = MAX_PLIES_WITH_CHANCE if traits.chance else USUAL_MAX_PLIES
    max_plies = whole_number("max_plies", max_plies, least=1)
    deadline = math.inf if deadline is None else amount("deadline", deadline, "seconds")
    terms = Terms(start, players, seed, book.plies, max_plies, deadline, bool(adjudicate))

    alone, interrupted = pool is None, False
    try:
        with ExitStack() as stack:
            savers = _open_files(stack, record, pgn, sgf, terms, book, tally)
            if pool is None:
                threads = max(player.threads() for player in players)
                pool = stack.enter_context(
                    open_pool(start, workers, scheduler, also=players, threads=threads)
                )
            _play(pool, terms, book, schedule, tally, savers, progress)
    except KeyboardInterrupt:
        if not alone:
            raise
        interrupted = True
    tally.count_stragglers()
    result = tally.result(interrupted=interrupted)
    for warning in result.warnings if alone else ():
        warnings.warn(warning, MatchWarning, stacklevel=2)
    return result


def _open_files(
    stack: ExitStack,
    record: str | os.PathLike[str] | None,
    pgn: str | os.PathLike[str] | None,
    sgf: str | os.PathLike[str] | None,
    terms: Terms,
    book: Book,
    tally: Tally,
) -> list[_Saver]:
    """Count the games that are on record already, and give what saves the rest."""
    record_file, exports = None, []
    if record is not None:
        record_file = stack.enter_context(closing(MatchRecord(record, _settings(terms, book))))
    for path, kind in _exports(pgn, sgf):
        exports.append(kind(path, terms.start, terms.players, _names(terms.players)))
        stack.callback(exports[-1].close)
        if record is not None and os.path.samefile(record, path):
            raise PlywiseError(f"record and {kind.option} must be different files.")
    for saved in record_file.saved(tally.check) if record_file else ():
        tally.add(saved)
        tally.resumed += 1
        for export in exports:
            export.restore(saved)
    return [file.append for file in (record_file, *exports) if file]


def _exports(pgn: Any, sgf: Any) -> Iterator[tuple[Any, type[GamesFile]]]:
    """Each path that was given, and its kind of file. Each kind needs an extra."""
    if pgn is not None:
        from plywise.lab.match.pgn import PgnFile

        yield pgn, PgnFile
    if sgf is not None:
        from plywise.lab.match.sgf import SgfFile

        yield sgf, SgfFile


def _play(
    pool: Pool,
    terms: Terms,
    book: Book,
    schedule: Schedule,
    tally: Tally,
    savers: list[_Saver],
    progress: Callable[[MatchResult], object] | None,
) -> None:
    """Play the games that the tally lacks, saving each before it is counted."""
    wanted = takewhile(lambda _: not tally.verdict and now() < terms.deadline, tally.missing())
    fixtures = (
        Fixture(
            game,
            game // schedule.set_size,
            schedule.players(game),
            book.position(schedule.round(game)),
        )
        for game in wanted
    )
    pace = Pace(pool)
    if progress is not None:
        progress(tally.result())
    tasks = ((terms, batch) for batch in pace.batches(fixtures))
    with closing(pool.run(play_batch, tasks)) as batches:
        for batch in batches:
            for save in savers:
                save(batch.games)
            for game in batch.games:
                tally.add(game)
            pace.observe(len(batch.games), batch.seconds)
            if progress is not None:
                progress(tally.result())
            if tally.verdict:
                break


def _starting_position(game: Game | str | os.PathLike[str]) -> Game:
    start = load(game) if isinstance(game, str | os.PathLike) else game
    check_position(start)
    if not legal_moves(start) and (hasattr(start, "stuck") or start.outcome() is not None):
        raise PlywiseError("The game is already over in this position, so there is no match.")
    return start


def _checked_seed(seed: int | None) -> int:
    if seed is not None and not hasattr(seed, "__index__"):
        raise PlywiseError(f"seed must be a whole number, not {seed!r}.")
    return int(seed or 0)


def _names(players: list[Player]) -> list[str]:
    labels = [str(player) for player in players]
    return [
        f"{label} #{place}" if labels.count(label) > 1 else label
        for place, label in enumerate(labels, start=1)
    ]


def _settings(terms: Terms, book: Book) -> dict[str, Any]:
    """All that decides each game. How many are played, and where, may change on resuming."""
    game = type(terms.start)
    _, options = vars(game).get("_variant_of") or (game, {})
    return {
        "game": game.__name__,
        "options": {name: repr(value) for name, value in options.items()},
        "code": code_digest(game.__mro__),
        "weights": getattr(game, "weights", None),
        "start": format_position(terms.start),
        "names": _names(terms.players),
        "players": [player.description() for player in terms.players],
        "seed": terms.seed,
        "openings": book.description(),
        "max_plies": terms.max_plies,
    } | ({"adjudicate": True} if terms.adjudicate else {})
