"""From a live function to its syntax tree, checked against the bytecode that Python runs."""

import ast
import dis
import inspect
import linecache
import sys
import types
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from plywise.reflection.reach import nested_code

FunctionNode = ast.FunctionDef | ast.Lambda


class Syntax(NamedTuple):
    node: FunctionNode
    owner: str | None
    """The name of the class that the function was written in."""


def syntax_of(function: types.FunctionType) -> Syntax | None:
    """None if the function has no source, or its file was edited after it was loaded."""
    code = function.__code__
    for text in _texts(function):
        for node, owner, twin in _functions(text, code.co_filename).get(_identity(code), ()):
            if _same_code(code, twin):
                return Syntax(node, owner)
    return None


def _texts(function: types.FunctionType) -> Iterator[str]:
    """Each text that a function may have come from, the likeliest first."""
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file, function.__globals__))
    with suppress(OSError):  # From Python 3.13, this also knows what was typed at the prompt.
        yield "".join(inspect.findsource(function)[0])
    if get_shell := function.__globals__.get("get_ipython"):
        # A cell that starts with a magic such as %%time is kept only in IPython's history.
        shell = get_shell()
        for cell in reversed(shell.history_manager.input_hist_raw):
            magic, _, body = cell.lstrip().partition("\n")
            if magic.startswith("%%"):
                yield shell.transform_cell(body)


def _identity(code: types.CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


_Found = tuple[FunctionNode, str | None, types.CodeType]


@lru_cache(maxsize=64)
def _functions(text: str, file: str) -> dict[tuple[str, int], list[_Found]]:
    """Each function in a file with its class and bytecode, by name and first line."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, file)
            module = compile(tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    except (SyntaxError, ValueError):
        return {}
    codes: dict[tuple[str, int], list[types.CodeType]] = {}
    for code in nested_code(module):
        codes.setdefault(_identity(code), []).append(code)
    found: dict[tuple[str, int], list[_Found]] = {}
    for node, owner in _function_nodes(tree, None):
        first = [*getattr(node, "decorator_list", ()), node][0]
        identity = getattr(node, "name", "<lambda>"), first.lineno
        for code in codes.get(identity, ()):
            if isinstance(node, ast.FunctionDef) or _is_code_of(code, node):
                found.setdefault(identity, []).append((node, owner, code))
    for candidates in found.values():
        candidates.reverse()  # A lambda inside another lies within both, and is the inner one.
    return found


def _function_nodes(tree: ast.AST, owner: str | None) -> Iterator[tuple[FunctionNode, str | None]]:
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, FunctionNode):
            yield node, owner
        yield from _function_nodes(node, node.name if isinstance(node, ast.ClassDef) else owner)


def _is_code_of(code: types.CodeType, node: Any) -> bool:
    """Whether bytecode lies within a lambda's body, since a line may hold several lambdas."""
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [
        ((p.lineno, p.col_offset), (p.end_lineno, p.end_col_offset))
        for instruction in dis.get_instructions(code)
        if (p := instruction.positions)
        and p.end_col_offset
        and instruction.opname != "RETURN_VALUE"
    ]
    return all(start <= first and last <= end for first, last in spans)


def _same_code(live: types.CodeType, twin: types.CodeType) -> bool:
    if live == twin:
        return True
    if "_pytest.assertion.rewrite" in sys.modules and "@pytest_ar" in _all_names(live):
        return True  # pytest has rewritten its assertions
    return _essence(live) == _essence(twin)


def _all_names(code: types.CodeType) -> set[str]:
    return {name for each in (code, *nested_code(code)) for name in each.co_names}


_CALL_PLUMBING = frozenset({"PUSH_NULL", "EXTENDED_ARG", "NOP"})


def _essence(code: types.CodeType) -> list[object]:
    """Bytecode, less the choices that depend on the rest of the file: a notebook compiles each
    statement of a cell alone, and so calls an imported module's functions in another way."""
    essence: list[object] = [code.co_varnames, code.co_flags & inspect.CO_VARARGS]
    for instruction in dis.get_instructions(code):
        operand = instruction.argval
        if isinstance(operand, types.CodeType):
            operand = _essence(operand)
        elif instruction.opcode in dis.hasjrel:
            operand = None
        if instruction.opname not in _CALL_PLUMBING:
            name = instruction.opname.replace("LOAD_METHOD", "LOAD_ATTR")
            span = instruction.positions
            essence.append((name, type(operand), operand, span and span.col_offset))
    return essence
