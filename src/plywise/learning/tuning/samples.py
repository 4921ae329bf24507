"""Positions as rows of features, each labelled with how its game ended."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self
from weakref import WeakKeyDictionary

from plywise.core.game import Game
from plywise.engine.engine import Engine
from plywise.evaluators.weights import Weights
from plywise.learning.feature_reader import FeatureReader, Row
from plywise.learning.selfplay import PlayedGame, self_play, shared_engine

_readers: WeakKeyDictionary[Engine, dict[bool, FeatureReader]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Sample:
    """One game's positions in the order of play and from one side, as a sparse matrix's arrays.

    They are the standard library's, so that a worker starts quickly and needs no NumPy. Their
    items are narrow, since a million positions may have a hundred million between them.
    """

    number: int
    utility: float
    indices: Sequence[int]
    amounts: Sequence[float]
    lengths: Sequence[int]
    """How many of the indices and amounts belong to each position."""

    @classmethod
    def of(cls, number: int, utility: float, rows: Iterable[Row | None]) -> Self:
        indices, amounts, lengths = array("i"), array("d"), array("i")
        for row in filter(None, rows):
            indices.extend(row.indices)
            amounts.extend(row.amounts)
            lengths.append(len(row.indices))
        with suppress(OverflowError):
            indices = array("H", indices)
        return cls(number, utility, indices, array("f", amounts), lengths)


class Batch(NamedTuple):
    """Some games of self-play, for one worker."""

    numbers: range
    seed: int
    opening: int
    deadline: float
    options: dict[str, Any]


def frozen(weights: Weights) -> Weights:
    """With tuples for tables, which an engine need not check for changes before every move."""
    return {name: tuple(w) if isinstance(w, list) else w for name, w in weights.items()}


def play_batch(start: Game, batch: Batch) -> list[Sample]:
    reader = shared_reader(start, batch.options["compiled"])
    numbers, seed, opening, deadline, options = batch
    games = self_play(
        start, numbers, seed=seed, opening=opening, deadline=deadline, until_proven=True, **options
    )
    return [
        Sample.of(number, game.utilities[side], _leaves(game, reader, side))
        for game, number in zip(games, numbers)
        for side in range(sides_of(start))
    ]


def sides_of(start: Game) -> int:
    """How many estimates a position has."""
    return start.players if start.players > 2 else 1


def shared_reader(start: Game, compiled: bool) -> FeatureReader:
    """This thread's reader, which lasts as long as its engine."""
    readers = _readers.setdefault(shared_engine(start), {})
    if compiled not in readers:
        readers[compiled] = FeatureReader(type(start), compiled=compiled)
    return readers[compiled]


def _leaves(game: PlayedGame, reader: FeatureReader, side: int) -> Iterator[Row | None]:
    """For each search, the position at the end of its line: the one whose estimate chose the move.

    No one line goes past a die, so there the game itself shows what lay at the search's depth.
    """
    for ply, (state, result) in enumerate(game.turns):
        if result is not None and not hasattr(state, "chances"):
            yield reader.read(state, result.line, side)
        elif result is not None and ply + result.depth < len(game.turns):
            yield reader.read(game.turns[ply + result.depth][0], (), side)
