"""Whether code can tell in what order a dict's keys came."""

import ast
from collections.abc import Iterable
from types import FunctionType

from plywise.reflection.reach import names_in
from plywise.reflection.syntax import syntax_of

_LOOKUPS = frozenset({"get", "pop", "setdefault", "update", "clear", "total"})
_VIEWS = frozenset({"keys", "values", "items"})
_BLIND_TO_ORDER = frozenset(
    {"len", "bool", "sorted", "set", "frozenset", "sum", "any", "all", "min", "max"}
)


def may_see_order(functions: Iterable[FunctionType], attribute: str) -> bool:
    """False only if their source shows that they use the attribute, a dict, as a mapping alone."""
    for function in functions:
        if attribute not in names_in(function.__code__):
            continue
        if (syntax := syntax_of(function)) is None:
            return True
        nodes = list(ast.walk(syntax.node))
        parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        for node in nodes:
            match node:
                case ast.Constant(value) if value == attribute:  # It may be for `getattr`.
                    return True
                case ast.Attribute(_, name, ast.Load()) if name == attribute:
                    if not _ignores_order(node, parents):
                        return True
    return False


def _ignores_order(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    """Whether the use of an expression, a dict or a series made from one, is blind to its order."""
    match parent := parents[node]:
        case ast.Subscript() if isinstance(node, ast.Attribute):
            return True
        case ast.Compare(_, [ast.In() | ast.NotIn()]) | ast.UnaryOp(ast.Not()):
            return True
        case ast.If(test) | ast.IfExp(test) | ast.While(test):
            return test is node
        case ast.Attribute(_, name) if isinstance(node, ast.Attribute):
            return name in _LOOKUPS or (name in _VIEWS and _ignores_order(parents[parent], parents))
        case ast.Call(ast.Name(name), [_], []):
            return name in _BLIND_TO_ORDER
        case ast.comprehension():
            series = parents[parent]
            assigns = any(isinstance(part, ast.NamedExpr) for part in ast.walk(series))
            return not assigns and (
                isinstance(series, ast.SetComp) or _ignores_order(series, parents)
            )
    return False
