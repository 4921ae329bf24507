"""Setting a match up, handing its games to workers, and saving and counting what comes back."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from time import time as now
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.formats.match_record import MatchRecord, RecordedGame
from plywise.matches.openings import Book, Openings, was_read_whole
from plywise.matches.players import FUNCTION, GTP, RANDOM, UCI, Player
from plywise.matches.referee import Fixture, Terms, play_batch
from plywise.matches.repeats import Repeats
from plywise.matches.result import MatchResult
from plywise.matches.saved_games import GamesFile
from plywise.matches.schedule import Schedule
from plywise.matches.statistics import Sprt
from plywise.matches.tally import Tally
from plywise.notation.positions import format_position
from plywise.parallel import Pace, Pool
from plywise.parallel.sources import code_digest
from plywise.runtime.profile import traits_of

USUAL_GAMES = 100
OPEN_ENDED_GAMES = 100_000
USUAL_MAX_PLIES = 1000
MAX_PLIES_WITH_CHANCE = 100_000
"""A good game of 2048 lasts tens of thousands."""

File = str | os.PathLike[str]
Progress = Callable[[MatchResult], object]


class Organiser:
    """One match. Its arguments are those of `match`, and a `time.time()` to stop at."""

    def __init__(
        self,
        start: Game,
        players: list[Player],
        *,
        games: int | None,
        seed: int | None,
        openings: Openings | None = None,
        max_plies: int | None = None,
        adjudicate: bool = False,
        sprt: Sequence[float] | None = None,
        deadline: float | None = None,
        record: File | None = None,
    ) -> None:
        traits, seed = traits_of(type(start)), checked_seed(seed)
        if len(players) == 1 and traits.players > 1:
            raise PlywiseError("A match needs two players or more, as in: pvs:depth=3 random.")
        if sprt is not None and len(players) != 2:
            raise PlywiseError(f"sprt compares two players, and this match has {len(players)}.")
        if adjudicate and not (traits.players == 2 and traits.is_plain()):
            nature = traits.describe() or "one player"
            raise PlywiseError(f"{type(start).__name__} has {nature}, so it cannot be adjudicated.")
        if games is None:
            games = USUAL_GAMES if sprt is None and deadline is None else OPEN_ENDED_GAMES
        games = whole_number("games", games, least=1)
        test = None if sprt is None else Sprt.of(sprt)
        self._names = _names(players)
        self._schedule = Schedule(len(players), traits.players, games)
        repeats = Repeats([traits.chance or may_gamble(one, type(start)) for one in players])
        self._tally = Tally(self._names, traits, self._schedule, test, repeats)
        self._book = Book(start, openings, seed, whole=was_read_whole(record))
        self._terms = Terms(
            start,
            players,
            seed,
            self._book.plies,
            usual_max_plies(type(start), max_plies),
            math.inf if deadline is None else deadline,
            bool(adjudicate),
        )
        self._savers: list[Callable[[list[RecordedGame]], None]] = []

    def open_files(
        self, stack: ExitStack, record: File | None, pgn: File | None, sgf: File | None, force: bool
    ) -> None:
        """Count the games that are on record already, and get ready to save the rest."""
        record_file, exports = None, []
        if record is not None:
            record_file = stack.enter_context(closing(MatchRecord(record, self._settings(), force)))
        for path, kind in _exports(pgn, sgf):
            exports.append(kind(path, self._terms.start, self._terms.players, self._names, force))
            stack.callback(exports[-1].close)
            if record is not None and os.path.samefile(record, path):
                raise PlywiseError(f"record and {kind.option} must be different files.")
        for saved in record_file.saved(self._tally.check) if record_file else ():
            self._tally.add(saved)
            self._tally.resumed += 1
            for export in exports:
                export.restore(saved)
        self._savers = [file.append for file in (record_file, *exports) if file]

    def play(self, pool: Pool, progress: Progress | None = None) -> None:
        """Play the games that the tally lacks, saving each before it is counted."""
        tally, pace = self._tally, Pace(pool)
        if progress is not None:
            progress(tally.result())
        tasks = ((self._terms, batch) for batch in pace.batches(self._fixtures()))
        with closing(pool.run(play_batch, tasks)) as batches:
            for batch in batches:
                for save in self._savers:
                    save(batch.games)
                for game in batch.games:
                    tally.add(game)
                pace.observe(len(batch.games), batch.seconds)
                if progress is not None:
                    progress(tally.result())
                if tally.has_stopped:
                    break

    def result(self, *, interrupted: bool = False) -> MatchResult:
        self._tally.count_stragglers()
        return self._tally.result(interrupted=interrupted)

    def _fixtures(self) -> Iterator[Fixture]:
        tally, schedule, deadline = self._tally, self._schedule, self._terms.deadline
        for game in tally.missing():
            if tally.has_stopped or now() >= deadline:
                return
            position = self._book.position(schedule.round(game))
            yield Fixture(game, game // schedule.set_size, schedule.players(game), position)

    def _settings(self) -> dict[str, Any]:
        """All that decides each game. How many are played, and where, may change on resuming."""
        terms, game = self._terms, type(self._terms.start)
        _, options = vars(game).get("_variant_of") or (game, {})
        return {
            "game": game.__name__,
            "options": {name: repr(value) for name, value in options.items()},
            "code": code_digest(game.__mro__),
            "weights": getattr(game, "weights", None),
            "start": format_position(terms.start),
            "names": self._names,
            "players": [player.description() for player in terms.players],
            "seed": terms.seed,
            "openings": self._book.description(),
            "max_plies": terms.max_plies,
        } | ({"adjudicate": True} if terms.adjudicate else {})


def _exports(pgn: File | None, sgf: File | None) -> Iterator[tuple[File, type[GamesFile]]]:
    """Each path that was given, and its kind of file. Each kind needs an extra."""
    if pgn is not None:
        from plywise.matches.pgn import PgnFile

        yield pgn, PgnFile
    if sgf is not None:
        from plywise.matches.sgf import SgfFile

        yield sgf, SgfFile


def usual_max_plies(game: type[Game], given: int | None) -> int:
    if given is None:
        return MAX_PLIES_WITH_CHANCE if traits_of(game).chance else USUAL_MAX_PLIES
    return whole_number("max_plies", given, least=1)


def checked_seed(seed: int | None) -> int:
    if seed is not None and not hasattr(seed, "__index__"):
        raise PlywiseError(f"seed must be a whole number, not {seed!r}.")
    return int(seed or 0)


def may_gamble(player: Player, game: type[Game]) -> bool:
    """Whether it may choose its moves at random. Breaking ties by a seed is too little."""
    if player.name in (RANDOM, FUNCTION, UCI, GTP):
        return player.name in (RANDOM, FUNCTION)
    return "level" in player.options or "book" in player.options or player.samples(game)


def _names(players: list[Player]) -> list[str]:
    labels = [str(player) for player in players]
    return [
        f"{label} #{place}" if labels.count(label) > 1 else label
        for place, label in enumerate(labels, start=1)
    ]
