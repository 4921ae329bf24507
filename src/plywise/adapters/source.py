"""What a library's game can be seen to do, from its code alone."""

import ast
import dis
import inspect
from types import FunctionType
from typing import Any

from plywise.reflection.syntax import syntax_of


def class_members(game: object) -> dict[str, Any]:
    """What a game's classes define."""
    return {
        name: member
        for base in reversed(type(game).__mro__[:-1])
        for name, member in vars(base).items()
        if not name.startswith(("__", "_abc"))
    }


def promise(game: object, name: str) -> Any:
    """What a game declares of its rules. A subclass that changes them inherits no such promise."""
    if name in getattr(game, "__dict__", ()):
        return getattr(game, name)
    bases = type(game).__mro__
    for place, base in enumerate(bases):
        if name in vars(base):
            return getattr(game, name)
        inherited = {member for later in bases[place + 1 :] for member in vars(later)}
        if any(not member.startswith(("__", "_abc")) for member in inherited & vars(base).keys()):
            return None
    return None


def ignores_last_argument(method: Any) -> bool:
    code = getattr(method, "__code__", None)
    if code is None or code.co_flags & inspect.CO_VARARGS or not code.co_argcount:
        return False
    name = code.co_varnames[code.co_argcount - 1]
    uses = (step.argval for step in dis.get_instructions(code))
    return not any(name in (use if isinstance(use, tuple) else (use,)) for use in uses)


def sole_expression(function: Any) -> str | None:
    """What a function returns, if it does nothing else."""
    match _body(function):
        case [ast.Return(value)] if value:
            return ast.unparse(value)
    return None


def cancels(utility: Any, labels: list[Any]) -> bool:
    """Whether `utility(state, player)` plainly gives one of two players what the other loses.

    It is enough that the two never sum to more than 0. Where minimax shows each player sure of
    their share of a zero sum, neither can then get more.
    """
    if (body := _body(getattr(utility, "__func__", None))) is None:
        return False
    player = utility.__code__.co_varnames[utility.__code__.co_argcount - 1]

    def is_impartial(node: ast.AST) -> bool:
        return not any(getattr(part, "id", None) == player for part in ast.walk(node))

    def result(steps: list[ast.stmt], *, is_shared: bool = True) -> ast.expr:
        """The statements as one expression, or the player's name if they are not that simple."""
        match steps:
            case [ast.Return(value), *_] if value:
                return value
            case [ast.If(test, yes, no), *rest] if isinstance(yes[-1], ast.Return):
                is_shared = is_shared and is_impartial(test)  # Whether both players get here.
                branches = (result(branch, is_shared=is_shared) for branch in (yes, no + rest))
                return ast.IfExp(test, *branches)
            case [ast.Assign() as step, *rest] if is_shared and is_impartial(step):
                return result(rest)
        return ast.Name(player)

    def is_balanced(value: ast.expr) -> bool:
        match value:
            case ast.Constant(0):
                return True
            case ast.IfExp(test, yes, no) if is_impartial(test):
                return is_balanced(yes) and is_balanced(no)
            case ast.IfExp(ast.Compare(left, [ast.Eq()], [right]), yes, no):
                other, own = (left, right) if is_impartial(left) else (right, left)
                if ast.unparse(own) != player or not all(map(is_impartial, (other, yes, no))):
                    return False
                is_label = isinstance(other, ast.Constant) and other.value in labels
                is_gain = isinstance(yes, ast.Constant)  # A negative number is no constant.
                return (is_label or is_gain) and (_negates(yes, no) or _negates(no, yes))
        return False

    return is_balanced(result(body))


def _negates(one: ast.expr, other: ast.expr) -> bool:
    return ast.dump(one) == ast.dump(ast.UnaryOp(ast.USub(), other))


def _body(function: Any) -> list[ast.stmt] | None:
    """A function's statements, less its docstring. None if its source cannot be had."""
    syntax = syntax_of(function) if isinstance(function, FunctionType) else None
    if syntax is None or not isinstance(node := syntax.node, ast.FunctionDef):
        return None
    return node.body[1:] if ast.get_docstring(node) is not None else node.body
