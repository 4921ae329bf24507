"""The range of a game's utilities, as it declares it or as its source shows it.

A forced win is the value of a position only if no greater win is possible. Most games return one
of a few constants, so reading `outcome` settles that without the author's help. Whatever the
reading is not sure of leaves the range unbounded, which costs time and never correctness.
"""

import ast
import dis
import inspect
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, product
from numbers import Real
from types import FunctionType
from typing import Any, NamedTuple

from plywise.core.contract import declared_range
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.core.simultaneous import Sequenced
from plywise.reflection.syntax import syntax_of
from plywise.runtime.profile import GameProfile

_MOST_VALUES = 4096
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


_ANYTHING = math.nan
_ANY_PAIR = (_ANYTHING, _ANYTHING)


class UtilityRange(NamedTuple):
    extremes: tuple[float, float] = (-math.inf, math.inf)
    fields: tuple[tuple[str, list[Any]], ...] = ()
    """The fields that the range rests on, each with the values that it allows for."""

    def holds_from(self, state: Game) -> bool:
        return all(getattr(state, name) in values for name, values in self.fields)


def utility_range(state: Game) -> UtilityRange:
    """Bounds on player 0's utility in every game that goes on from this position."""
    game = type(state)
    if isinstance(state, Sequenced) and not (found := utility_range(state.position)).fields:
        return found
    if offers(game, "utility_range"):
        return UtilityRange(declared_range(game, "utility_range"))
    reader = _Reader(state)
    try:
        results = reader.utilities()
        if reader.fields and offers(game, "observe"):
            return UtilityRange()  # It would rest on what a player may not see.
        firsts = [value[0] if isinstance(value, tuple | list) else value for value in results]
        utilities = [float(value) for value in firsts if value is not None]
        if not all(map(math.isfinite, utilities)):
            return UtilityRange()
        return UtilityRange((min(utilities), max(utilities)), tuple(reader.fields.items()))
    except _FAILURES:
        return UtilityRange()


def presumes_zero_sum(profile: GameProfile, state: Game) -> bool:
    """Whether a game of two gives pairs of utilities, which nothing shows always to cancel."""
    traits = profile.traits
    is_duel = traits.players == 2 and traits.zero_sum and not traits.hidden
    if not is_duel or "zero_sum" in profile.hooks or profile.purity is None:
        return False
    results = _PairReader(state).utilities()
    pairs = [result for result in results if isinstance(result, tuple | list) and len(result) == 2]
    if any(not isinstance(one, Real) or one != -other for one, other in pairs):
        return True
    met = profile.survey_from(state).utilities
    return _ANYTHING in results and any(isinstance(utility, tuple | list) for utility in met)


def possible_returns(owner: Any, method: str) -> list[float] | None:
    """The numbers that a method of any object can return, if its source shows them all."""
    try:
        values = _Reader(owner).returns(getattr(type(owner), method), is_method=True)
        return [float(value) for value in values if value is not None]
    except _FAILURES:
        return None


class _Unsure(Exception):
    """The source does not show every value that something can have."""


_FAILURES = _Unsure, ArithmeticError, AttributeError, LookupError, TypeError, ValueError


class _Scope(NamedTuple):
    function: Any
    tree: ast.FunctionDef
    self_name: str | None

    def is_self(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == self.self_name


class _Reader:
    """Lists the values that an expression can have, ignoring which branches are taken."""

    def __init__(self, state: Game) -> None:
        self.state = state
        self.game = type(state)
        self.fields: dict[str, list[Any]] = {}
        self._reading: set[ast.AST] = set()

    def utilities(self) -> list[Any]:
        hooks = [
            getattr(self.game, name) for name in ("outcome", "stuck") if hasattr(self.game, name)
        ]
        return [value for hook in hooks for value in self.returns(hook, is_method=True)]

    def returns(self, function: object, *, is_method: bool) -> list[Any]:
        scope = _scope(function, is_method)
        nodes = list(ast.walk(scope.tree))
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
            raise _Unsure
        results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
        falls_off = not isinstance(scope.tree.body[-1], ast.Return)
        return self._union(results, scope) + [None] * falls_off

    def _union(self, nodes: Iterable[ast.expr], scope: _Scope) -> list[Any]:
        values = []
        for node in nodes:
            if node in self._reading:
                raise _Unsure
            self._reading.add(node)
            values += self._values(node, scope)
            self._reading.remove(node)
        return values

    def _combine(self, how: Callable[..., Any], nodes: list[ast.expr], scope: _Scope) -> list[Any]:
        choices = [self._union([node], scope) for node in nodes]
        if math.prod(map(len, choices)) > _MOST_VALUES:
            raise _Unsure
        return [how(*values) for values in product(*choices)]

    def _values(self, node: ast.expr, scope: _Scope) -> list[Any]:
        match node:
            case ast.Constant(value):
                return [value]
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return [False, True]
            case ast.IfExp(_, body, orelse):
                return self._union([body, orelse], scope)
            case ast.BoolOp(_, operands):
                return self._union(operands, scope)
            case ast.UnaryOp(sign, operand):
                return self._combine(_OPERATORS[type(sign)], [operand], scope)
            case ast.BinOp(left, sign, right):
                return self._combine(_OPERATORS[type(sign)], [left, right], scope)
            case ast.Tuple(items) | ast.List(items):
                return self._combine(lambda *values: values, items, scope)
            case ast.Dict(keys, items) if all(keys):
                return self._combine(lambda *values: dict(enumerate(values)), items, scope)
            case ast.Subscript(container, index) if not isinstance(index, ast.Slice):
                return self._items(container, scope)
            case ast.Name(name):
                return self._variable(name, scope)
            case ast.Attribute(owner, name) if scope.is_self(owner):
                return self._member(name)
            case ast.Attribute(owner, name):
                return self._combine(operator.attrgetter(name), [owner], scope)
            case ast.Call(ast.Attribute(owner, name)) if scope.is_self(owner):
                method = inspect.getattr_static(self.game, name)
                if isinstance(method, staticmethod):
                    return self.returns(method.__func__, is_method=False)
                return self.returns(method, is_method=True)
            case ast.Call(ast.Attribute(container, "get"), [_, *default], []):
                return self._items(container, scope) + (self._union(default, scope) or [None])
            case ast.Call(ast.Name(name), arguments):
                (function,) = self._variable(name, scope)
                if function in (int, float):
                    return self._combine(function, arguments, scope)
                return self.returns(function, is_method=False)
        raise _Unsure

    def _items(self, container: ast.expr, scope: _Scope, *, iterated: bool = False) -> list[Any]:
        items: list[Any] = []
        for value in self._union([container], scope):
            if type(value) is dict and not iterated:
                items += value.values()
            elif type(value) in (tuple, list):
                items += value
            else:
                raise _Unsure
        return items

    def _variable(self, name: str, scope: _Scope) -> list[Any]:
        function, code = scope.function, scope.function.__code__
        if name in code.co_freevars:
            return [(function.__closure__ or ())[code.co_freevars.index(name)].cell_contents]
        nodes = list(ast.walk(scope.tree))
        if name not in code.co_varnames + code.co_cellvars:
            if any(isinstance(node, ast.Global) for node in nodes):
                raise _Unsure
            return [{"int": int, "float": float, **function.__globals__}[name]]
        # Parameters, captures and imports bind a name without an `ast.Name`.
        if any(name in (getattr(node, "arg", 0), getattr(node, "name", 0)) for node in nodes):
            raise _Unsure
        return self._assigned(lambda node: isinstance(node, ast.Name) and node.id == name, scope)

    def _member(self, name: str) -> list[Any]:
        if name == "player":
            return list(range(self.game.players))
        if name not in self.game._fields:
            constant = inspect.getattr_static(self.game, name)
            if isinstance(constant, property):
                return self.returns(constant.fget, is_method=True)
            return [constant]
        values = self._stored([getattr(self.state, name)])
        for scope in self._methods():
            values += self._assigned(lambda node: getattr(node, "attr", None) == name, scope)
        self.fields[name] = values
        return values

    def _methods(self) -> Iterator[_Scope]:
        """All the game's methods, provided that none hands `self` to code that could change it."""
        for base in self.game.__mro__:
            members = {} if base in Game.__mro__ else vars(base)
            # A picture is drawn from a copy, and Python 3.14 keeps annotations in a function.
            harmless = "sketch_board", "__annotate_func__"
            for member in (members[name] for name in members if name not in harmless):
                accessors = (member.fget, member.fset) if isinstance(member, property) else [member]
                for method in filter(inspect.isfunction, accessors):
                    scope = _scope(method, is_method=True)
                    nodes = list(ast.walk(scope.tree))
                    owners = [node.value for node in nodes if isinstance(node, ast.Attribute)]
                    if sum(map(scope.is_self, nodes)) != sum(map(scope.is_self, owners)):
                        self._doubt()
                    yield scope

    def _assigned(self, is_target: Callable[[ast.AST], bool], scope: _Scope) -> list[Any]:
        """Every value that a function stores in a variable or field."""
        values, unexplained = [], 0
        for node in ast.walk(scope.tree):
            match node:
                case ast.Assign(targets, value) if any(map(is_target, targets)):
                    values += self._union([value], scope)
                    unexplained -= sum(map(is_target, targets))
                case ast.NamedExpr(target, value) if is_target(target):
                    values += self._union([value], scope)
                    unexplained -= 1
                case ast.For(target, iterable) if is_target(target):
                    values += self._items(iterable, scope, iterated=True)
                    unexplained -= 1
                case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) if is_target(node):
                    unexplained += 1
        if unexplained:
            self._doubt()
        return self._stored(values)

    def _doubt(self) -> None:
        """There may be more values than the source shows."""
        raise _Unsure

    def _stored(self, values: list[Any]) -> list[Any]:
        """Only numbers are safe in a variable: a container might be changed after it was stored."""
        if not all(value is None or isinstance(value, Real) for value in values):
            raise _Unsure
        return values


class _PairReader(_Reader):
    """Reads on past what it cannot know, to find out whether an answer may be a pair."""

    def returns(self, function: object, *, is_method: bool) -> list[Any]:
        try:
            return super().returns(function, is_method=is_method)
        except _Unsure:
            return [_ANY_PAIR if _builds_pairs(function) else _ANYTHING]

    def _values(self, node: ast.expr, scope: _Scope) -> list[Any]:
        match node:
            case ast.Tuple([one, other]) | ast.List([one, other]) if _are_opposite(one, other):
                return [(0, 0)]
            case ast.ListComp() | ast.Call(ast.Name("tuple" | "list")):
                return [_ANY_PAIR]
        try:
            return super()._values(node, scope)
        except _FAILURES:
            return [_ANY_PAIR if isinstance(node, ast.Tuple | ast.List) else _ANYTHING]

    def _doubt(self) -> None:
        pass

    def _stored(self, values: list[Any]) -> list[Any]:
        return list(map(_blanked, values))


def _blanked(value: Any) -> Any:
    """The same nest of containers, since a variable's may later hold any numbers."""
    if isinstance(value, dict):
        return {key: _blanked(item) for key, item in value.items()}
    return list(map(_blanked, value)) if isinstance(value, tuple | list) else _ANYTHING


def _are_opposite(one: ast.expr, other: ast.expr) -> bool:
    """Whether two expressions are `x` and `-x`, or `x - y` and `y - x`."""
    match one, other:
        case (ast.UnaryOp(ast.USub(), first), second) | (second, ast.UnaryOp(ast.USub(), first)):
            return ast.dump(first) == ast.dump(second)
        case ast.BinOp(a, ast.Sub(), b), ast.BinOp(c, ast.Sub(), d):
            return (ast.dump(a), ast.dump(b)) == (ast.dump(d), ast.dump(c))
    return False


def _builds_pairs(function: object) -> bool:
    """For a function whose source cannot be read: whether its bytecode returns one that it made."""
    if not isinstance(function, FunctionType):
        return False
    return any(
        isinstance(step.argval, tuple) or step.opname in ("BUILD_TUPLE", "BUILD_LIST")
        for step, following in pairwise(dis.get_instructions(function))
        if step.opname == "RETURN_CONST" or following.opname == "RETURN_VALUE"
    )


def _scope(function: object, is_method: bool) -> _Scope:
    """A function's syntax, unless it has inner functions, whose names and returns are their own."""
    if not isinstance(function, FunctionType) or (syntax := syntax_of(function)) is None:
        raise _Unsure
    tree = syntax.node
    if [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)] != [tree]:
        raise _Unsure
    assert isinstance(tree, ast.FunctionDef)
    return _Scope(function, tree, function.__code__.co_varnames[0] if is_method else None)
