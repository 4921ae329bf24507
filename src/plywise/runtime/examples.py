"""The positions and moves that a game's layouts are made to hold, so that whole games fit."""

import ast
import pickle
from collections.abc import Iterator
from contextlib import suppress
from heapq import nlargest
from types import FunctionType
from typing import Any

from plywise.compiler import cache, digest, shape_of
from plywise.compiler.fingerprint import fingerprint
from plywise.core.game import Game
from plywise.core.inheritance import is_built_in
from plywise.reflection.syntax import syntax_of
from plywise.runtime.survey import Survey, survey

_GAMES, _LONGEST_GAME = 16, 1000
_MOVES_LISTED = 20_000  # A measure of the work that does not depend on the machine.
_FIRST_TESTED = 120


def examples_for(found: Survey) -> tuple[list[Game], list[Any]]:
    """From a short survey. Whole games are slow to play, so the few that matter are cached."""
    start, game = found.positions[0], type(found.positions[0])
    if is_built_in(game, "play"):
        return found.positions, found.moves
    shapes = shape_of(found.positions[-1:], maker=game), shape_of(found.moves[-1:], maker=game)
    key = fingerprint(shapes, digest(found.positions[-1]), game.moves, game.play)
    with suppress(Exception):  # Its classes may have been renamed, or may not pickle.
        fields, moves = pickle.loads(cache.load(key) or b"")
        return [_with_fields(start, each) for each in fields], moves

    whole = survey(start, _GAMES, _LONGEST_GAME, seed=1, most_moves=_MOVES_LISTED)
    assigned = [_with_fields(start, {name: value}) for name, value in _assigned_constants(game)]
    positions = _witnesses([*found.positions, *whole.positions], game) + assigned
    moves = _witnesses([*found.moves, *whole.moves], game) + list(_constant_moves(game))
    with suppress(Exception):
        cache.save(key, pickle.dumps(([vars(position) for position in positions], moves)))
    return positions, moves


def _with_fields(start: Game, fields: dict[str, Any]) -> Game:
    vars(twin := start.copy()).update(fields)
    return twin


def _witnesses(values: list[Any], game: type[Game]) -> list[Any]:
    """A few that need as wide a layout as all do."""
    by_text = {f"{type(value)}{getattr(value, '__dict__', value)}": value for value in values}
    distinct, stride = list(by_text.values()), len(by_text) // _FIRST_TESTED + 1
    longest = [by_text[text] for text in nlargest(_FIRST_TESTED // 8, by_text, key=len)]
    kept, shape = [values[0]], shape_of(values[:1], maker=game)
    whole = shape_of(distinct, maker=game, copied=False)
    for value in (*longest, *distinct[::-stride], *distinct):
        if shape == whole:
            break
        if not shape.fits(value):
            kept.append(value)
            shape = shape_of(kept, maker=game, copied=False)
    return kept


def _assigned_constants(game: type[Game]) -> Iterator[tuple[str, Any]]:
    """As in `self.phase = "bidding"`, which random games may never reach."""
    for function, node in _nodes(game):
        match node:
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], value) if name in game._fields:
                yield from ((name, constant) for constant in _constant(value, function))


def _constant_moves(game: type[Game]) -> Iterator[Any]:
    """As in `return moves or ["pass"]`."""
    for function, node in _nodes(game):
        match node:
            case (
                ast.Yield(value)
                | ast.Return(ast.List([value]))
                | ast.Return(ast.BoolOp(ast.Or(), [*_, ast.List([value])]))
                | ast.Return(ast.IfExp(orelse=ast.List([value])))
            ) if function.__name__ == "moves":
                yield from _constant(value, function)


def _nodes(game: type[Game]) -> Iterator[tuple[FunctionType, ast.AST]]:
    for name in dir(game):
        function: Any = getattr(game, name, None)
        is_own = name in ("moves", "play") or not hasattr(Game, name)
        if is_own and isinstance(function, FunctionType) and (syntax := syntax_of(function)):
            yield from ((function, node) for node in ast.walk(syntax.node))


def _constant(node: ast.AST | None, function: FunctionType) -> list[Any]:
    """The None or the string that an expression stands for, if it does."""
    value = getattr(node, "value", ...) if isinstance(node, ast.Constant) else ...
    if isinstance(node, ast.Name) and node.id not in function.__code__.co_varnames:
        value = function.__globals__.get(node.id, ...)
    return [value] if value is None or type(value) is str else []
