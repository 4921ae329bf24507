"""Finding a board's reflections and rotations. They give more lessons, and serve no proof.

A candidate permutes the network's inputs. It stands if random games can be played in the mirror.
"""

import random
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.game import Game
from plywise.core.playing import after, branches, utilities_of
from plywise.evaluators.network.inputs import (
    Bag,
    Bitboard,
    Both,
    Entries,
    Field,
    Marks,
    Places,
    Reader,
)

Permutation = tuple[int, ...]

_LONGEST_SIDE = 21
_PLIES_MIRRORED = 150
_SPARE_BITS = 16


def symmetries(start: Game, inputs: Reader) -> list[Permutation]:
    """The identity comes first."""

    @cache
    def inputs_on(state: Game) -> frozenset[int]:
        marks: Marks = Array("bits", inputs.words + 1)
        inputs.read(state, 0, marks)
        return frozenset(
            64 * word + bit for word, bits in enumerate(marks.items) for bit in Bits(bits).indices()
        )

    @cache
    def children(state: Game) -> list[Game]:
        return [after(state, move) for move in branches(state)[0]]

    identity = tuple(range(inputs.size))
    candidates = dict.fromkeys(_candidates(inputs))
    held = (c for c in candidates if c != identity and _holds(c, start, inputs_on, children))
    return [identity, *held]


def _holds(
    permutation: Permutation,
    start: Game,
    inputs_on: Callable[[Game], frozenset[int]],
    children: Callable[[Game], list[Game]],
) -> bool:
    dice, plies, changes = random.Random(0), 0, False
    while plies < _PLIES_MIRRORED:
        state, images = start, [start]
        while plies < 4 * _PLIES_MIRRORED:
            wanted = {permutation[number] for number in inputs_on(state)}
            changes |= wanted != inputs_on(state)
            image = next((image for image in images if inputs_on(image) == wanted), None)
            if image is None or utilities_of(image) != utilities_of(state):
                return False
            if utilities_of(state) is not None:
                break
            if len(images := children(image)) != len(children(state)):
                return False
            state, plies = dice.choice(children(state)), plies + 1
    return changes


def _candidates(inputs: Reader) -> Iterator[Permutation]:
    """Each way to turn a grid of each size, applied to every field that may be such a grid."""
    grids = list(_grids(inputs, 0))
    for rows, columns in product(range(1, _LONGEST_SIDE + 1), range(2, _LONGEST_SIDE + 1)):
        cells = rows * columns
        fitting = [(first, size) for first, size, counts in grids if cells in counts]
        for turned in _turns(rows, columns) if fitting else ():
            permutation = list(range(inputs.size))
            for (first, size), (cell, target) in product(fitting, enumerate(turned)):
                places = range(first + target * size, first + (target + 1) * size)
                permutation[first + cell * size : first + (cell + 1) * size] = places
            yield tuple(permutation)


def _grids(reader: Reader, first: int) -> Iterator[tuple[int, int, range]]:
    """Each run of like cells: its first input, a cell's inputs, and how many cells it may have."""
    if isinstance(reader, Both):
        yield from _grids(reader.one, first)
        yield from _grids(reader.other, first + reader.one.size)
    elif isinstance(reader, Field):
        yield from _grids(reader.reader, first)
    elif isinstance(reader, Bitboard):
        yield first, 1, range(reader.width - _SPARE_BITS, reader.width + 1)
    elif isinstance(reader, Bag | Entries):
        cells = reader.coder.size if isinstance(reader, Bag) else reader.key.size
        yield first, reader.size // cells, range(cells, cells + 1)
    elif isinstance(reader, Places):
        item = reader.item
        if isinstance(item, Bitboard):  # one for each side, or for each kind of piece
            for place in range(reader.count):
                yield from _grids(item, first + place * item.size)
        else:
            cells = reader.count * (item.count if isinstance(item, Places) else 1)
            yield first, reader.size // cells, range(cells, cells + 1)


def _turns(rows: int, columns: int) -> Iterator[list[int]]:
    """Where each cell goes."""
    for down, across, transposed in product((1, -1), (1, -1), {False, rows == columns}):
        places = product(range(rows)[::down], range(columns)[::across])
        yield [c * columns + r if transposed else r * columns + c for r, c in places]
