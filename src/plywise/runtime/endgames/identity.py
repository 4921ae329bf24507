"""Telling whether a database was built for these rules."""

import ast
from types import FunctionType, ModuleType

from plywise.compiler import digest
from plywise.core.game import Game
from plywise.core.hooks import Part, hooks_defining
from plywise.evaluators.network.file import rules_digest
from plywise.reflection.reach import Globals, Reach, home_of
from plywise.reflection.syntax import syntax_of
from plywise.runtime.endgames.lookup import NUMBERING


def identity_of(game: type[Game]) -> str:
    """Random games miss a rule that only endings meet, so a user's own code counts as well.

    That of the built-in games does not, or no database would outlast a release.
    """
    reach = Reach(game, [*hooks_defining(Part.RULES), *NUMBERING, "cash_in", "history_fields"])
    code = sorted(_source(f) for f in reach.functions if not _is_ours(home_of(f)))
    base, options = game._variant_of or (game, {})
    constants = {name for name in options if getattr(base, name, None) != options[name]}
    values = {(name, digest(options[name])) for name in constants & reach.names}
    for owner, names in reach.variables.values():
        home = vars(owner).get("__name__", "") if isinstance(owner, Globals) else home_of(owner)
        is_variant = isinstance(owner, type) and "_variant_of" in vars(owner)
        for name in () if _is_ours(home) or is_variant else names:
            value = getattr(owner, name, None)
            if _is_data(value) and not name.startswith("__"):
                values.add((name, digest(value)))
    return f"{rules_digest(game)}{digest((code, sorted(values))):016x}"


def _is_ours(module: str) -> bool:
    return module.startswith("plywise.")


def _is_data(value: object) -> bool:
    """What prints with its address would differ from run to run. `Reach` looks inside it."""
    is_code = callable(value) or isinstance(value, ModuleType | property)
    return not is_code and " at 0x" not in repr(value)


def _source(function: FunctionType) -> str:
    """Without layout, comments or a docstring."""
    if (syntax := syntax_of(function)) is None:
        return repr((function.__code__.co_code, function.__code__.co_names))
    node = syntax.node
    body = node.body if isinstance(node, ast.FunctionDef) else [node.body]
    statements = body[isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None :]
    return "\n".join([function.__name__, *map(ast.unparse, [node.args, *statements])])
