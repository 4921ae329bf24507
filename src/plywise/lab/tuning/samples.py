"""Positions as rows of features, each labelled with how its game ended."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, Self

from plywise.core.blame import running_rules
from plywise.core.game import Game
from plywise.core.notation import after
from plywise.core.weights import feature_pairs
from plywise.lab.selfplay import PlayedGame, self_play


class Row(NamedTuple):
    """A position's features that are not zero."""

    indices: Sequence[int]
    amounts: Sequence[float]


@dataclass(frozen=True)
class Sample:
    """One game's positions in the order of play, as the arrays of a sparse matrix.

    They are the standard library's, so that a worker starts quickly and needs no NumPy.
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
        return cls(number, utility, indices, amounts, lengths)


class Batch(NamedTuple):
    """Some games of self-play, for one worker."""

    numbers: range
    seed: int
    opening: int
    deadline: float
    options: dict[str, Any]

    def play(self, start: Game) -> Iterator[PlayedGame]:
        numbers, seed, opening, deadline, options = self
        return self_play(start, numbers, seed=seed, opening=opening, deadline=deadline, **options)


def play_batch(start: Game, batch: Batch) -> list[Sample]:
    return [
        Sample.of(number, game.utility, map(row_of, _leaves(game)))
        for game, number in zip(batch.play(start), batch.numbers)
    ]


def _leaves(game: PlayedGame) -> Iterable[Game]:
    """The position at the end of each expected line: the one whose estimate chose the move.

    Where the search saw the end of the game, the estimate had no say and has nothing to learn.
    """
    for state, result in game.turns:
        if not result.proven:
            yield reduce(after, result.line, state)


def row_of(state: Game) -> Row | None:
    """None for a finished game, whose features no search asks for."""
    with running_rules(state):
        if state.outcome() is not None or (hasattr(state, "stuck") and not list(state.moves())):
            return None
    pairs = [pair for pair in feature_pairs(state) if pair[1]]
    return Row(array("i", [index for index, _ in pairs]), array("d", [size for _, size in pairs]))
