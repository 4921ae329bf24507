"""What a library's game can be seen to do, from its code alone."""

import ast
import dis
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any


def class_members(game: object) -> dict[str, Any]:
    """What a game's classes define."""
    return {
        name: member
        for base in reversed(type(game).__mro__[:-1])
        for name, member in vars(base).items()
        if not name.startswith(("__", "_abc"))
    }


def instructions(functions: Iterable[Any]) -> Iterator[dis.Instruction]:
    """All that these functions do, with their inner functions and the global ones they name."""
    waiting = [(f.__code__, f.__globals__) for f in functions if isinstance(f, FunctionType)]
    seen = {code for code, _ in waiting}
    while waiting:
        code, names = waiting.pop()
        yield from dis.get_instructions(code)
        called = [names.get(name) for name in code.co_names]
        inner = [c for c in code.co_consts if isinstance(c, CodeType)]
        inner += [f.__code__ for f in called if getattr(f, "__globals__", None) is names]  # type: ignore[union-attr]
        waiting += [(other, names) for other in inner if other not in seen]
        seen.update(inner)


def ignores_last_argument(method: Any) -> bool:
    code = getattr(method, "__code__", None)
    if code is None or code.co_flags & inspect.CO_VARARGS or not code.co_argcount:
        return False
    name = code.co_varnames[code.co_argcount - 1]
    uses = (step.argval for step in dis.get_instructions(code))
    return not any(name in (use if isinstance(use, tuple) else (use,)) for use in uses)


def sole_expression(function: Any) -> str | None:
    """What a function returns, if it does nothing else."""
    return _sole_expression(function.__code__) if isinstance(function, FunctionType) else None


@lru_cache(maxsize=64)
def _sole_expression(code: CodeType) -> str | None:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
    except (OSError, SyntaxError):
        return None
    if not isinstance(tree, ast.FunctionDef) or tree.name != code.co_name:
        return None
    match tree.body[ast.get_docstring(tree) is not None :]:
        case [ast.Return(value)] if value:
            return ast.unparse(value)
    return None
