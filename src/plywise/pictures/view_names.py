"""Names for the parts of an observation that is a plain tuple, from the source of `observe`."""

import ast
import inspect
import textwrap
from contextlib import suppress

from plywise.core.game import Game


def names_in_view(game: type[Game], length: int) -> list[str]:
    """`return self.pot, tuple(seat.hand)` gives `pot` and `hand`."""
    names = [f"view[{index}]" for index in range(length)]
    with suppress(OSError, TypeError, SyntaxError):
        tree = ast.parse(textwrap.dedent(inspect.getsource(game.observe)))
        results = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return)]
        match results:
            case [ast.Tuple(parts)] if len(parts) == length:
                found = list(map(_name_of, parts))
                return [n if n and found.count(n) == 1 else other for n, other in zip(found, names)]
    return names


def _name_of(part: ast.expr) -> str | None:
    match part:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Call(ast.Name("len"), [inner]):
            return (name := _name_of(inner) or "") and f"{name} count"
        case ast.Call(ast.Attribute(ast.Name("self"), name)):
            return name
        case ast.Call(ast.Attribute(inner)) | ast.Call(args=[inner]):
            return _name_of(inner)
        case ast.Subscript(inner) | ast.IfExp(body=inner):
            return _name_of(inner)
    return None
