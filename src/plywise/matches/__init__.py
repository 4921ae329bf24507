"""`match`: which of some players is the stronger, and by how much."""

import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import Limits
from plywise.core.playing import legal_moves
from plywise.core.simultaneous import sequenced
from plywise.games.loading import Subject, start_of
from plywise.matches.openings import Openings
from plywise.matches.organiser import Organiser
from plywise.matches.players import PlayerLike, TimeControl, as_player
from plywise.matches.result import MatchResult
from plywise.parallel import open_pool
from plywise.runtime.runner import check_position
from plywise.storage.writing import check_output

__all__ = ["MatchResult", "MatchWarning", "match"]


class MatchWarning(UserWarning):
    """Something that makes a match's result mean less than it seems to."""


def match(
    game: Subject,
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
    record: str | os.PathLike[str] | None = None,
    pgn: str | os.PathLike[str] | None = None,
    sgf: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Callable[[MatchResult], object] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> MatchResult:
    """Play games between some players, who take each seat in turn, with the same luck.

    If they outnumber the game's seats, every line-up plays. If there are seats to spare, the last
    player fills them. In a one-player game each plays alone, and one player is enough.
    Ctrl-C ends the match, and gives the result so far.

    Args:
        game: A position, a class, or text that names a game.
        first, second, more: Text such as "pvs:depth=3", "random" or "uci:stockfish", an `Engine`,
            or a function that gives a move: of a position, or of an observation and the legal
            moves. The result is from the side of `first`.
        games: For each line-up, rounded up to a multiple of the seats. By default 100, or with
            `sprt`, 100,000.
        seed: Decides the openings, the dice and each player's random choices.
        time, depth, nodes, clock, compiled: For players that do not set them. `clock` is seconds
            for the game plus seconds a move: "5+0.05". With no limit a move takes 0.1 s.
        openings: A number of random plies, a file, or a list of positions or move lists.
        max_plies: A game is stopped this long after its opening: 1,000, or 100,000 with chance.
        adjudicate: End a game when both players have long seen it as won, or as level.
        sprt: `(elo0, elo1)`: stop when it is clear which is nearer the truth.
        record: A file to save each game in. If it has games already, the match resumes.
        pgn: A file to add the games of a chess match to, those from `record` among them.
        sgf: The same for Go.
        force: Begin `record`, `pgn` and `sgf` anew, whatever they hold.
        progress: Called with the result so far, as games end.
        workers: How many games run at once. By default, enough to fill the cores.
        scheduler: The address of a Dask scheduler, to play on its workers.
    """
    start = starting_position(game)
    Limits(time, depth, nodes)
    if progress is not None and not callable(progress):
        raise PlywiseError(f"progress must be a function, not {progress!r}.")
    inputs = [openings] if isinstance(openings, str | os.PathLike) else []
    for path in record, pgn, sgf:
        if isinstance(path, str | os.PathLike) and os.path.isfile(path):
            check_output(path, lambda _: None, force=force, inputs=inputs)
    named = [first, *more] if second is None else [first, second, *more]
    control = None if clock is None else TimeControl.of(clock)
    given: dict[str, Any] = {"time": time, "depth": depth, "nodes": nodes, "clock": control}
    given["compiled"] = None if compiled else False
    defaults = {name: value for name, value in given.items() if value is not None}
    players = [as_player(one).prepared(type(start), defaults) for one in named]
    organiser = Organiser(
        start,
        players,
        games=games,
        seed=seed,
        openings=openings,
        max_plies=max_plies,
        adjudicate=adjudicate,
        sprt=sprt,
        record=record,
    )
    interrupted = False
    try:
        with ExitStack() as stack:
            organiser.open_files(stack, record, pgn, sgf, force)
            threads = max(player.threads() for player in players)
            timed = any({"time", "clock"} & player.options.keys() for player in players)
            with open_pool(
                start, workers, scheduler, also=players, threads=threads, timed=timed
            ) as pool:
                organiser.play(pool, progress)
    except KeyboardInterrupt:
        interrupted = True
    result = organiser.result(interrupted=interrupted)
    for warning in result.warnings:
        warnings.warn(warning, MatchWarning, stacklevel=2)
    return result


def starting_position(game: Subject) -> Game:
    start: Game = sequenced(start_of(game))
    check_position(start)
    if not legal_moves(start) and (hasattr(start, "stuck") or start.outcome() is not None):
        raise PlywiseError("The game is already over in this position, so there is no match.")
    return start
