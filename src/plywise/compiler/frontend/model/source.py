"""From a live function to its syntax tree and scope."""

from __future__ import annotations

import ast
import linecache
import types
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from plywise.compiler.errors import Location, NotCompilable
from plywise.reflection.syntax import FunctionNode, syntax_of

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
PRELUDE = "plywise.compiler.prelude"
FIRST_ITERABLE = ".0"


class Definition:
    """A function's syntax, and the live function that it is or is nested in."""

    def __init__(self, node: FunctionNode, home: types.FunctionType, owner: str | None) -> None:
        self.node = node
        self.home = home
        self.owner = owner
        """The class that it was written in, which decides how `__private` names are spelled."""
        self.name = getattr(node, "name", "lambda")
        self.file = home.__code__.co_filename
        self.is_prelude = str(home.__globals__.get("__name__")).startswith(PRELUDE)
        self.body: list[ast.stmt] = (
            [ast.copy_location(ast.Return(node.body), node.body)]
            if isinstance(node, ast.Lambda)
            else node.body
        )
        signature = node.args
        self.positional = [p.arg for p in (*signature.posonlyargs, *signature.args)]
        self.keyword_only = [p.arg for p in signature.kwonlyargs]
        self.rest = signature.vararg.arg if signature.vararg else None
        self.other_keywords = signature.kwarg.arg if signature.kwarg else None
        self.parameters = [
            *self.positional,
            *self.keyword_only,
            *filter(None, [self.rest, self.other_keywords]),
        ]
        defaults = [
            *zip(self.positional[::-1], signature.defaults[::-1]),
            *zip(self.keyword_only, signature.kw_defaults),
        ]
        self.defaults = {name: default for name, default in defaults if default}
        self._nested: dict[ast.AST, Definition] = {}

        own = [child for statement in self.body for child in _own_nodes(statement)]
        self.is_generator = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in own)
        self.nonlocals = {name for n in own if isinstance(n, ast.Nonlocal) for name in n.names}
        declared = {name for n in own if isinstance(n, ast.Global) for name in n.names}
        self.bindings = Counter([*self.parameters, *(name for n in own for name in _bound(n))])
        self.locals = self.bindings.keys() - self.nonlocals - declared

    @cached_property
    def free_names(self) -> list[str]:
        """Names, used here or in a nested function, that may be an enclosing function's."""
        names = (n.id for s in self.body for n in ast.walk(s) if isinstance(n, ast.Name))
        return sorted(set(names) - self.locals)

    @cached_property
    def outer_assignments(self) -> set[str]:
        """The free names that it, or a function nested in it, may assign."""
        declarations = (n for s in self.body for n in ast.walk(s) if isinstance(n, ast.Nonlocal))
        return {name for n in declarations for name in n.names} - self.locals

    def nested(self, node: FunctionNode | Comprehension) -> Definition:
        if node not in self._nested:
            function = node if isinstance(node, FunctionNode) else _as_generator(node)
            self._nested[node] = Definition(function, self.home, self.owner)
        return self._nested[node]

    def spelling(self, attribute: str) -> str:
        is_private = attribute.startswith("__") and not attribute.endswith("__")
        return f"_{self.owner.lstrip('_')}{attribute}" if self.owner and is_private else attribute

    def location(self, node: Any) -> Location:
        end = node.end_col_offset if node.end_lineno == node.lineno else 0
        return Location(self.file, node.lineno, node.col_offset, end)


def define(function: types.FunctionType) -> Definition:
    """Find a function's source, and make sure that it is the source of what Python runs."""
    code = function.__code__
    name = function.__qualname__
    if found := syntax_of(function):
        return Definition(found.node, function, found.owner)
    place = Location(code.co_filename, code.co_firstlineno)
    if not linecache.getlines(code.co_filename):
        raise NotCompilable(f"{name}() has no source file and cannot be compiled", place)
    raise NotCompilable(
        f"{name}() has been edited since it was loaded and cannot be compiled", place
    )


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """A node and those below it that are in the same scope."""
    yield node
    if isinstance(node, Comprehension):
        yield from (n.target for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
    elif not isinstance(node, FunctionNode | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            yield from _own_nodes(child)


def _bound(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return [node.id]
    if isinstance(
        node, ast.FunctionDef | ast.ClassDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler
    ):
        return [node.name] if node.name else []
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    return []


def _as_generator(node: Comprehension) -> ast.FunctionDef:
    """The generator function that Python makes of a comprehension. A dict's yields pairs."""
    is_dict = isinstance(node, ast.DictComp)
    element = ast.Tuple([node.key, node.value], ast.Load()) if is_dict else node.elt  # type: ignore[union-attr]
    body: ast.stmt = ast.Expr(ast.Yield(element))
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            body = ast.If(test, [body], [])
        source = (
            ast.Name(FIRST_ITERABLE, ast.Load()) if clause is node.generators[0] else clause.iter
        )
        body = ast.For(clause.target, source, [body], [])
    walruses = [n.target.id for n in ast.walk(node) if isinstance(n, ast.NamedExpr)]
    function: Any = ast.parse("def comprehension(source): pass").body[0]
    function.args.args[0].arg = FIRST_ITERABLE
    function.body = [ast.Nonlocal(walruses), body]
    ast.fix_missing_locations(ast.copy_location(function, node))
    return function  # type: ignore[no-any-return]
