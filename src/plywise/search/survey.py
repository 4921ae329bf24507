"""Learning about a game by playing it: how its positions are laid out, and where it keeps state."""

import contextlib
import random
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Any
from weakref import WeakKeyDictionary

from plywise.compiler import Fault, NotCompilable, Shape, shape_of
from plywise.compiler.abi import OVERFLOW
from plywise.compiler.shaping import with_long_integers
from plywise.core.errors import RulesError
from plywise.core.game import CHANCE, Game
from plywise.core.patience import Overdue, Patience
from plywise.core.values import duplicate, freeze
from plywise.search import faults
from plywise.search.rules import MAX_MOVES
from plywise.search.traits import note_utility

Shapes = tuple[Shape, Shape]
"""The layouts of a game's positions and of its moves."""

_PLAYOUTS = 4
_PLAYOUT_PLIES = 60
_MOVES_KEPT = 8

_shapes: WeakKeyDictionary[type[Game], Shapes] = WeakKeyDictionary()


def shapes_for(state: Game) -> Shapes | None:
    """Layouts that hold this position and what is likely to follow; None if no move was seen.

    They come from the game's own start where they can, so that all positions share one program.
    """
    game = type(state)
    if game not in _shapes:
        shape_of([state])  # Free-form state is refused here, without the cost of playouts.
    if game not in _shapes and (start := _start_of(game)) is not None:
        positions, moves = sample(start)
        if moves:
            with contextlib.suppress(NotCompilable):  # This position may still have a layout.
                widen(game, None, positions, moves)
    known = _shapes.get(game)
    if known and known[0].fits(state):
        return known
    positions, moves = sample(state)
    if known:
        with contextlib.suppress(NotCompilable):
            return widen(game, known, positions, moves)
    return widen(game, None, positions, moves) if moves else None


def widen(
    game: type[Game],
    shapes: Shapes | None,
    states: list[Game],
    moves: list[Any],
    fault: Fault | None = None,
) -> Shapes:
    """Layouts that hold these positions and moves as well, and avoid the fault if they can."""

    def holding(values: list[Any], shape: Shape | None) -> Shape:
        if shape is not None and all(map(shape.fits, values)):
            return shape
        return shape_of(values, at_least=shape, roomy=True, maker=game)

    position_shape, move_shape = shapes or (None, None)
    if position_shape and fault and fault.reason == OVERFLOW:
        position_shape = with_long_integers(position_shape)
    _shapes[game] = holding(states, position_shape), holding(moves, move_shape)
    return _shapes[game]


def sample(start: Game) -> tuple[list[Game], list[Any]]:
    """Positions and moves from a few seeded playouts."""
    chooser = random.Random(0)
    positions, seen = [start], []
    constants = Constants(type(start))
    with Patience() as patience:
        for _ in range(_PLAYOUTS):
            last = start
            try:
                for _ in range(_PLAYOUT_PLIES):
                    patience.renew()
                    state = last.copy()
                    if (utility := state.outcome()) is not None:
                        note_utility(type(start), utility)
                        break
                    if not (moves := legal_moves(state)):
                        break
                    seen += [*moves[:: len(moves) // _MOVES_KEPT + 1], moves[-1]]
                    state.play(chooser.choice(moves))
                    positions.append(last := state)
            except Overdue:
                calls = dropwhile(lambda frame: frame.filename != __file__, patience.stuck_in)
                raise faults.endless_error(faults.users_line(calls), last) from None
            except Exception:
                pass  # Any other mistake is the search's to report, and only if it gets there.
            constants.check()
    for position in positions:
        check_fields(position)
    return positions, seen


def legal_moves(state: Game) -> list[Any]:
    if state.player == CHANCE and hasattr(state, "chances"):
        return [move for move, _ in islice(state.chances(), MAX_MOVES)]
    return list(islice(state.moves(), MAX_MOVES))


def check_fields(state: Game) -> None:
    """Refuse a position with state outside its fields, which tables and compiled code ignore."""
    if len(vars(state)) > len(state._fields):
        name = next(name for name in vars(state) if name not in state._fields)
        raise _undeclared(type(state), name, getattr(state, name))


class Constants:
    """A copy of a game's mutable class attributes, to catch rules that keep state in them."""

    def __init__(self, game: type[Game]) -> None:
        self.game = game
        self.saved = [(name, value, duplicate(value)) for name, value in _constants(game)]

    def check(self) -> None:
        """If any has changed, put them all back and say so."""
        changed = [entry for entry in self.saved if _differ(entry[1], entry[2])]
        for _, value, original in changed:
            if isinstance(value, dict | set | deque):
                value.clear()
                (value.extend if isinstance(value, deque) else value.update)(duplicate(original))
            else:
                value[:] = duplicate(original)
        if changed:
            raise _undeclared(self.game, *changed[0][:2])


def _constants(game: type[Game]) -> Iterator[tuple[str, Any]]:
    for base in game.__mro__:
        for name, value in vars(base).items():
            if name not in game._fields and not name.startswith("__"):
                yield from ((name, container) for container in _containers(value))


def _containers(value: object) -> Iterator[Any]:
    """The outermost parts of a value that can change: collections, and arrays of any library."""
    if isinstance(value, tuple):
        for item in value:
            yield from _containers(item)
    elif isinstance(value, list | dict | set | deque | bytearray) or (
        hasattr(type(value), "tolist") and hasattr(type(value), "__setitem__")
    ):
        yield value


def _differ(value: Any, original: Any) -> bool:
    with contextlib.suppress(ValueError):  # NumPy's arrays refuse to be compared this way.
        if value == original:
            return False
    return bool(freeze(value) != freeze(original))


def _start_of(game: type[Game]) -> Game | None:
    try:
        return game()
    except Exception:  # Not every game has a default start.
        return None


def _undeclared(game: type[Game], name: str, value: object) -> RulesError:
    memo = " If it only saves work, use functools.cache instead." if isinstance(value, dict) else ""
    return RulesError(
        f"{game.__name__} keeps state in {name!r}, which is not a field, so positions would share "
        f"or lose it. Annotate it in the class: `{name}: {type(value).__name__} = ...`.{memo}"
    )
