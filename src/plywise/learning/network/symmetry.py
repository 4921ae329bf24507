"""Finding a game's symmetries. They give more lessons, and serve no proof.

A candidate turns one board, and may swap the sides. It stands if random games can be played in
that mirror. Those games then show what becomes of every input, on that board or elsewhere.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain, product
from statistics import linear_regression
from typing import Any, Final, NamedTuple

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, branches, utilities_of
from plywise.evaluators.network.coders import NO_CODE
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
from plywise.evaluators.network.model import Design

NO_IMAGE: Final = -1

_LONGEST_SIDE, _LONGEST_RING = 21, 32
_BOARDS_TRIED = 3
_LONG_COUNT = 12  # levels
_MOST_SYMMETRIES = 16  # A square's, with and without a swap of sides.
_PLIES_MIRRORED, _FEWEST_GAMES, _LONGEST_GAME = 300, 6, 300
_SPARE_CELLS = 16  # A bitboard may have more inputs than cells.

Turn = dict[int, int]
"""Where each cell goes."""
Inputs = frozenset[int]
History = dict[int, list[tuple[int, int]]]
"""For each place within a grid's cells, the plies at which it was on, and in which cell."""
PlaceMap = Callable[[int], int | None]
Key = tuple[tuple[int, ...], bool]


class Symmetry(NamedTuple):
    images: tuple[int, ...]
    """What each input becomes."""
    moves: tuple[int, ...]
    """What each move's code becomes."""
    swaps_sides: bool


class Grid(NamedTuple):
    """A run of like cells among the inputs. A lone value is a grid of one cell."""

    first: int
    cells: int
    cell_size: int

    def inputs(self) -> Iterator[tuple[int, int]]:
        """Each, after its cell."""
        return ((n // self.cell_size, self.first + n) for n in range(self.cells * self.cell_size))

    def history(self, positions: Iterable[Inputs]) -> History:
        history, own = defaultdict(list), Inputs(on for _, on in self.inputs())
        for ply, inputs in enumerate(positions):
            for on in inputs & own:
                cell, place = divmod(on - self.first, self.cell_size)
                history[place].append((ply, cell))
        return history


def symmetries(start: Game, design: Design) -> list[Symmetry]:
    """The identity comes first."""
    grids, games = list(_grids(design.inputs, 0)), _random_games(_Seen(start, design.inputs))
    is_duel = start.players == 2 and design.outputs == 1
    alternates = all(
        seen.child(m).state.player == 1 - seen.state.player for seen, m in games[0][:-1]
    )
    identity = Symmetry(tuple(range(design.inputs.size)), tuple(range(design.move_codes)), False)
    most = [identity]
    for board in _boards(grids, games):
        # Where a swap merely changes colours, as in Connect Four, it hides who has the tempo.
        hides_tempo = is_duel and alternates and _Mirror(board, {}, True).play(games)
        sides = (False, True) if is_duel and not hides_tempo else (False,)
        for cells in board.layouts():
            # Each is known by where the cells go. A product of two needs no test.
            found = {(tuple(cells), False): identity}
            for turn, swaps in product(_turns(cells), sides):
                key, mirror = (tuple(turn.values()), swaps), _Mirror(board, turn, swaps)
                pairs = [] if key in found else mirror.play(games)
                if pairs and (images := _images(grids, turn, pairs)):
                    new = Symmetry(images, mirror.move_images(design), swaps)
                    found = _with_products(found, cells, key, new)
            most = max(most, list(found.values()), key=len)
            if any(not symmetry.swaps_sides for symmetry in most[1:]):
                return most
    return most


def _with_products(
    known: dict[Key, Symmetry], layout: Sequence[int], key: Key, new: Symmetry
) -> dict[Key, Symmetry]:
    """A shift may pass a few games by luck, and then shows itself by its many products."""
    found, waiting = known.copy(), [(key, new)]
    while waiting and len(found) <= _MOST_SYMMETRIES:
        key, new = waiting.pop(0)
        if key not in found:
            found[key], turn = new, dict(zip(layout, key[0]))
            for (cells, swaps), old in found.items():
                images, moves = _after(old.images, new.images), _after(old.moves, new.moves)
                both = tuple(turn[cell] for cell in cells), swaps != new.swaps_sides
                waiting.append((both, Symmetry(images, moves, both[1])))
    return found if len(found) <= _MOST_SYMMETRIES else known


def _after(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    return tuple(NO_IMAGE if image == NO_IMAGE else second[image] for image in first)


class _Seen:
    """A position, with what has been worked out about it."""

    def __init__(self, state: Game, reader: Reader) -> None:
        self.state, self.reader = state, reader
        self.ending = utilities_of(state)
        self.child = cache(lambda place: _Seen(after(state, self.moves[place]), reader))
        marks: Marks = Array("bits", reader.words + 1)
        reader.read(state, 0, marks)
        words = enumerate(marks.items)
        self.inputs = Inputs(64 * word + bit for word, on in words for bit in Bits(on).indices())

    @cached_property
    def moves(self) -> list[Any]:
        return list(branches(self.state)[0])


Steps = list[tuple[_Seen, int]]
"""A game's positions, each with the place of the move that was made there."""


def _random_games(start: _Seen) -> list[Steps]:
    games, dice = list[Steps](), random.Random(0)
    while len(games) < _FEWEST_GAMES or sum(map(len, games)) < _PLIES_MIRRORED:
        seen, steps = start, Steps()
        while len(steps) < _LONGEST_GAME and seen.ending is None:
            steps.append((seen, place := dice.randrange(len(seen.moves))))
            seen = seen.child(place)
        games.append(steps)
    return games


class _Board:
    """Grids that may have the same cells, as each side's bitboards do."""

    def __init__(self, grids: list[Grid], games: list[Steps]) -> None:
        self._grids = grids
        self._cells = {on: cell for grid in grids for cell, on in grid.inputs()}
        self._last_changes: dict[str, set[int]] = {}
        self.live = sorted({cell for step in chain(*games) for cell in self.changes(*step)})
        """The cells that play changes, which leaves out any rim."""

    def changes(self, seen: _Seen, place: int) -> set[int]:
        changed = seen.inputs ^ seen.child(place).inputs
        cells = {self._cells[on] for on in changed if on in self._cells}
        self._last_changes[repr(seen.moves[place])] = cells
        return cells

    def likely_moves(self, seen: _Seen, cells: set[int]) -> list[int]:
        """Reading a position is slow, and most moves change the same cells every time."""
        known = (self._last_changes.get(repr(move), cells) for move in seen.moves)
        return [place for place, changes in enumerate(known) if changes == cells or not cells]

    def layouts(self) -> list[Sequence[int]]:
        """The cells that may make up the board: all of them, or those that play changes."""
        most = max(grid.cells for grid in self._grids)
        spare = _SPARE_CELLS if self._grids[0].cell_size == 1 else 0
        sizes = range(max(most - spare, self.live[-1] + 1), most + 1)
        return [*map(range, sizes), *[self.live] * (len(self.live) < sizes[0])]


def _boards(grids: list[Grid], games: list[Steps]) -> list[_Board]:
    alike = defaultdict(list)
    for grid in grids:
        if grid.cells > 2:
            alike[grid.cells if grid.cell_size > 1 else 0].append(grid)
    # Of many bitboards, the later ones are often worked out from the first two.
    groups = [*alike.values(), *(group[:2] for group in alike.values() if len(group) > 2)]
    boards = [board for group in groups if (board := _Board(group, games)).live]
    return sorted(boards, key=lambda board: -len(board.live))[:_BOARDS_TRIED]


class _Mirror:
    def __init__(self, board: _Board, turn: Turn, swaps_sides: bool) -> None:
        self._board, self._turn, self._swaps_sides = board, turn, swaps_sides
        self._last_images: dict[Any, Any] = {}
        """What each move became the last time, which is tried first."""

    def play(self, games: list[Steps]) -> list[tuple[Inputs, Inputs]]:
        """Each position's inputs, with its image's. Empty if the games cannot be mirrored."""
        start, pairs = games[0][0][0], []
        first = start.state.copy()
        first.player = self._mover(start)
        with suppress(Exception):  # With the other side to start, the rules may make no sense.
            for steps in games:
                image = _Seen(first, start.reader)
                for seen, place in steps:
                    if (found := self._image_of(seen, place, image)) is None:
                        return []
                    self._last_images[seen.moves[place]] = image.moves[found]
                    image = image.child(found)
                    pairs.append((seen.child(place).inputs, image.inputs))
            return pairs
        return []

    def move_images(self, design: Design) -> tuple[int, ...]:
        images = [NO_IMAGE] * design.move_codes
        for pair in self._last_images.items():
            if design.moves and NO_CODE not in (codes := [*map(design.moves.code, pair)]):
                images[codes[0]] = codes[1]
        return tuple(images)

    def _image_of(self, seen: _Seen, place: int, image: _Seen) -> int | None:
        """The place of the image's move that changes the right cells, and ends the game alike."""
        board, child, places = self._board, seen.child(place), range(len(seen.moves))
        changes = board.changes(seen, place)
        cells = {self._turn.get(cell, cell) for cell in changes}
        ending = child.ending and child.ending[:: -1 if self._swaps_sides else 1]

        def fits(other: int) -> bool:
            new = image.child(other)
            is_alike = new.ending == ending and (ending or new.state.player == self._mover(child))
            return bool(is_alike) and board.changes(image, other) == cells

        if len(image.moves) != len(places):
            return None
        move = seen.moves[place]
        guess = self._last_images.get(move, places) if changes else move  # A roll stays as it is.
        if guess in image.moves and fits(found := image.moves.index(guess)):
            return found
        fitting = [*filter(fits, board.likely_moves(image, cells))] or [*filter(fits, places)]
        if len(fitting) < 2:
            return next(iter(fitting), None)
        # Such as rolls, or promotions: one that has the same effect, or else the same rank.
        earlier = (other for other in range(place) if board.changes(seen, other) == changes)
        rank = sum(seen.child(o).state.player == child.state.player for o in earlier) % len(fitting)
        news, fitting = child.inputs - seen.inputs, fitting[rank:] + fitting[:rank]
        return max(fitting, key=lambda other: len(image.child(other).inputs & news))

    def _mover(self, seen: _Seen) -> int:
        player = seen.state.player
        return 1 - player if self._swaps_sides and player != CHANCE else player


def _images(
    grids: list[Grid], turn: Turn, pairs: list[tuple[Inputs, Inputs]]
) -> tuple[int, ...] | None:
    """None unless each grid, turned in some way, is always what some grid of the image shows."""
    before = {grid: grid.history(own for own, _ in pairs) for grid in grids}
    shown = {grid: grid.history(image for _, image in pairs) for grid in grids}
    images: list[int] = []
    for grid in grids:
        ways = [turn] * (grid.cells > 2) + list(_turns(range(grid.cells)))
        matches = (
            (way, target, places)
            for match, way, target in product((_exact_match, _rough_match), ways, (grid, *grids))
            if (places := match(before[grid], shown[target], way))
        )
        if not (found := next(matches, None)):
            return None
        way, target, place_of = found
        for cell, place in product(range(grid.cells), range(grid.cell_size)):
            to_cell, to_place = way.get(cell, target.cells), place_of(place)
            is_lost = to_cell >= target.cells or to_place is None
            to_place = min(max(to_place or 0, 0), target.cell_size - 1)
            images += [
                NO_IMAGE if is_lost else target.first + to_cell * target.cell_size + to_place
            ]
    return tuple(images)


def _exact_match(own: History, shown: History, way: Turn) -> PlaceMap | None:
    """Places within a cell that were on at just the same times. Cells off the board don't count."""
    if len(own) != len(shown):
        return None
    targets = set(way.values())
    known = {
        frozenset(mark for mark in marks if mark[1] in targets): place
        for place, marks in shown.items()
    }
    places = {}
    for place, marks in own.items():
        turned = frozenset((ply, way[cell]) for ply, cell in marks if cell in way)
        if not turned or turned not in known:
            return None
        places[place] = known[turned]
    # Random games reach few of a count's levels, so a shift or a negation covers the rest.
    if len(shifts := {to - place for place, to in places.items()} or {0}) == 1:
        return lambda place: place + min(shifts)
    if len(sums := {to + place for place, to in places.items()}) == 1:
        return lambda place: min(sums) - place
    return places.get


def _rough_match(own: History, shown: History, way: Turn) -> PlaceMap | None:
    """Of two long counts, which may be read in steps of different sizes."""
    if len(way) > 1 or min(len(own), len(shown)) < _LONG_COUNT:
        return None
    xs, ys = ({ply: place for place in h for ply, _ in h[place]} for h in (own, shown))
    if xs.keys() != ys.keys():
        return None
    slope, shift = linear_regression(list(xs.values()), [ys[ply] for ply in xs])
    is_close = all(abs(slope * xs[ply] + shift - ys[ply]) < 1 + abs(slope) / 2 for ply in xs)
    return (lambda place: round(slope * place + shift)) if is_close else None


def _grids(reader: Reader, first: int) -> Iterator[Grid]:
    if isinstance(reader, Both):
        yield from _grids(reader.one, first)
        yield from _grids(reader.other, first + reader.one.size)
    elif isinstance(reader, Field):
        yield from _grids(reader.reader, first)
    elif isinstance(reader, Bitboard):
        yield Grid(first, reader.size, 1)
    elif isinstance(reader, Bag | Entries):
        cells = reader.coder.size if isinstance(reader, Bag) else reader.key.size
        yield Grid(first, cells, reader.size // cells)
    elif isinstance(reader, Places):
        item = reader.item
        if reader.count == 2 or isinstance(item, Bitboard):  # one for each side, or kind of piece
            for place in range(reader.count):
                yield from _grids(item, first + place * item.size)
        else:
            cells = reader.count * (item.count if isinstance(item, Places) else 1)
            yield Grid(first, cells, reader.size // cells)
    elif reader.size:
        yield Grid(first, 1, reader.size)


def _turns(cells: Sequence[int]) -> Iterator[Turn]:
    """Of these cells as a ring, as a rectangle of any shape, or as a square of squares."""
    count, side = len(cells), math.isqrt(math.isqrt(len(cells)))
    orders = [[*range(count)], [*range(count)][::-1]]
    if count <= _LONGEST_RING and count % 2 == 0:
        orders.append([*range(count // 2, count), *range(count // 2)])
    for rows in range(2, _LONGEST_SIDE + 1):
        orders += _orders(rows, count // rows) if count % rows == 0 else []
    if side**4 == count:
        orders += ([a * side**2 + b for a in o for b in o] for o in _orders(side, side))
    for order in dict.fromkeys(map(tuple, orders)):
        yield {cell: cells[place] for cell, place in zip(cells, order)}


def _orders(rows: int, columns: int) -> Iterator[list[int]]:
    for down, across, transposed in product((1, -1), (1, -1), {False, rows == columns}):
        places = product(range(rows)[::down], range(columns)[::across])
        yield [c * columns + r if transposed else r * columns + c for r, c in places]
