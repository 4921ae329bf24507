"""`balance`: whether a design favours a seat, how its games run, and how much skill tells."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from plywise.analysis.balancing.report import Balance, Played, balance_of, compared
from plywise.books.library import rules_of
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.limits import whole_number
from plywise.formats.match_record import FORFEIT
from plywise.games.loading import Subject
from plywise.matches import starting_position
from plywise.matches.organiser import checked_seed, may_gamble, usual_max_plies
from plywise.matches.players import FUNCTION, GTP, RANDOM, UCI, Player, PlayerLike, as_player
from plywise.matches.referee import Fixture, Terms, play_batch
from plywise.parallel import Pace, Pool, open_pool
from plywise.pictures.terminal import player_name
from plywise.storage.text import FilePath

__all__ = ["Balance", "balance"]

USUAL_PLAYER = "auto:level=5"
USUAL_GAMES = 400
_MOST_GAMES = 10_000_000


def balance(
    *designs: Subject | Iterable[Subject],
    player: PlayerLike = USUAL_PLAYER,
    games: int = USUAL_GAMES,
    seed: int | None = 0,
    weaker: PlayerLike | None = RANDOM,
    openings: int = 0,
    max_plies: int | None = None,
    plot: FilePath | None = None,
    force: bool = False,
    progress: Callable[[str, int], object] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Balance]:
    """Have one player take every seat, in independent games of each design.

    Args:
        designs: Games or variants, each a position, a class or text such as "kalah:seeds=3".
            Each after the first is also compared with the first.
        player: As in `match`.
        games: Of each design. Half as many again measure skill.
        weaker: For skill, `player` takes each seat in turn against this one. None leaves it out.
        openings: Begin each game with so many random plies.
        max_plies: A game is stopped this long after its opening, and counts as a draw.
        plot, force: Save a picture, and replace whatever the file holds.
        progress: Called with a design's name and the games so far.
        workers, scheduler: Local processes, or the address of a Dask scheduler.
    """
    subjects: list[Any] = [
        one for d in designs for one in (d if isinstance(d, list | tuple) else [d])
    ]
    if not subjects:
        raise PlywiseError("balance needs a game, or several variants of one.")
    games, seed = whole_number("games", games, least=1, most=_MOST_GAMES), checked_seed(seed)
    openings = whole_number("openings", openings, least=0)
    if plot is not None:
        from plywise.pictures.plots import check_path

        check_path(plot, "balance", force)
    rivals = [_varied(as_player(one)) for one in (player, weaker) if one is not None]
    rivals = rivals[:1] if rivals[0] == rivals[-1] else rivals
    designs_terms = []
    for number, start in enumerate(map(starting_position, subjects)):
        players = [one.prepared(type(start), {}) for one in rivals]
        limit = usual_max_plies(type(start), max_plies)
        # Each has dice of its own, since the interval of a difference takes them as independent.
        luck = seed * len(subjects) + number
        designs_terms.append(Terms(start, players, luck, openings, limit, math.inf, False))

    found: list[Balance] = []
    for subject, terms in zip(subjects, designs_terms):
        is_text = isinstance(subject, str | os.PathLike)
        name = os.fspath(subject) if is_text else rules_of(type(terms.start))
        threads = max(one.threads() for one in terms.players)
        timed = any({"time", "clock"} & one.options.keys() for one in terms.players)
        with open_pool(
            terms.start, workers, scheduler, also=terms.players, threads=threads, timed=timed
        ) as pool:
            result = _measure(pool, name, terms, games, progress or (lambda *_: None))
        found.append(compared(result, found[0]) if found else result)
    if plot is not None:
        from plywise.analysis.balancing.plot import plot_balance

        plot_balance(found, plot, force)
    return found


def _varied(player: Player) -> Player:
    """With a seed, an engine breaks ties between its best moves at random."""
    if player.name in (RANDOM, FUNCTION, UCI, GTP) or "seed" in player.options:
        return player
    return replace(player, options={**player.options, "seed": 0}, label=str(player))


def _measure(
    pool: Pool, name: str, terms: Terms, games: int, progress: Callable[[str, int], object]
) -> Balance:
    start: Game = terms.start
    seats, own = range(start.players), terms.players[0]

    def play(terms: Terms, lineups: Iterable[list[int]], first: int) -> Iterator[Played]:
        fixtures = (Fixture(n, n, lineup, None) for n, lineup in enumerate(lineups, first))
        pace, done = Pace(pool), first
        with closing(pool.run(play_batch, ((terms, b) for b in pace.batches(fixtures)))) as batches:
            for batch in batches:
                pace.observe(len(batch.games), batch.seconds)
                progress(name, done := done + len(batch.games))
                for game in batch.games:
                    if game.ending == FORFEIT:
                        loser = terms.players[game.players[game.forfeiter()]]
                        raise PlywiseError(f"In a game of {name}, {loser} {game.reason}")
                    yield Played.of(game)

    alike = sorted(play(replace(terms, players=[own]), ([0] * len(seats) for _ in range(games)), 0))
    unlike: list[Played] = []
    if len(terms.players) > 1 and len(seats) > 1:
        rounds = range(math.ceil(games / 2 / len(seats)))
        lineups = ([int(seat != strong) for seat in seats] for _ in rounds for strong in seats)
        unlike = sorted(play(terms, lineups, games))
    is_random = hasattr(start, "chances") or may_gamble(own, type(start)) or terms.opening_plies > 0
    names = [player_name(start, seat) for seat in seats]
    return balance_of(name, names, list(map(str, terms.players)), alike, unlike, is_random)
