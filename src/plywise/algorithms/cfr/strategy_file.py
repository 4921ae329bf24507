"""A strategy as a JSON file: for each view, the probability of each move."""

import json
import math
import os
from collections.abc import Callable, Sequence
from typing import Any, Final

from plywise.algorithms.cfr.tree import Decision, Tree
from plywise.algorithms.hidden.views import view_text
from plywise.algorithms.mccfr.file import FORMAT, read_compact
from plywise.books.library import rules_of
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.notation.literals import format_literal, name_meant, plain
from plywise.notation.moves import format_move, respelt
from plywise.storage.documents import Kind, parse_document
from plywise.storage.text import FilePath, read_text
from plywise.storage.writing import check_output, write_atomically

VERSION: Final = 1
"""Version 2 is the compact file of `mccfr`."""
_KIND: Final = Kind(FORMAT, VERSION, "strategy", "this strategy is", "each view to its moves")
_ROUNDING: Final = 0.01  # How far from 1 a view's probabilities may sum, as people write 0.333.


def check_strategy_output(
    path: FilePath, game: type[Game], iterations: int | None, force: bool
) -> None:
    """Refuse what can be told before solving: `iterations` is the most that there will be."""

    def objection(path: FilePath) -> str | None:
        saved = read_compact(path, whole=False)
        document: Any = saved._asdict() if saved else _read(path, game)
        about = document.get("about")
        if not isinstance(about, dict) or type(done := about.get("iterations")) is not int:
            return "holds a strategy that was written by hand"
        if document["game"] != game.__name__ or about.get("rules") not in (rules_of(game), None):
            return f"holds a strategy for {about.get('rules', document['game'])}"
        if iterations is not None and done > iterations:
            return f"holds a strategy from {done:,} iterations, and this allows {iterations:,}"
        return None

    check_output(path, objection, force=force)


def write_strategy(
    path: str | os.PathLike[str], tree: Tree, mix: Sequence[float], about: dict[str, Any]
) -> None:
    """Save a strategy, whole or not at all, with one view a line."""
    header = {"format": FORMAT, "version": VERSION, "game": type(tree.start).__name__}
    about = {"rules": rules_of(type(tree.start))} | about
    lines = [f"  {json.dumps(k)}: {json.dumps(v)}," for k, v in (header | {"about": about}).items()]
    rows = []
    for name, decision in _named(tree).items():
        shares = mix[decision.first_choice : decision.first_choice + len(decision.moves)]
        rows.append(f"    {json.dumps(name)}: {json.dumps(dict(zip(_spelt(decision), shares)))}")
    with write_atomically(path) as file:
        file.write("\n".join(["{", *lines, '  "strategy": {', ",\n".join(rows), "  }", "}\n"]))


def read_strategy(path: str | os.PathLike[str], game: type) -> dict[str, Any]:
    """A file's strategy, checked as far as it can be without the game's tree."""
    return dict(_read(path, game)["strategy"])


def _read(path: FilePath, game: type) -> dict[str, Any]:
    text = read_text(path)
    try:
        return parse_document(text, _KIND, game, "`plywise solve --out` writes such a file.")
    except PlywiseError as error:
        raise PlywiseError(f"{os.fspath(path)}: {error}") from None


def mix_of(strategy: dict[str, Any], tree: Tree, path: str | os.PathLike[str]) -> list[float]:
    """The probability of each choice. The strategy must have the tree's views and no others."""
    decisions = _named(tree)
    strategy = _respelt(strategy, lambda name: name if name in decisions else plain(name))
    try:
        for name in [*strategy, *decisions]:
            if name not in decisions or name not in strategy:
                problem = "is missing" if name in decisions else "is not one of this game's"
                raise PlywiseError(
                    f'The view "{name}" {problem}. If the rules or their options have changed, '
                    "solve the game again."
                )
        return [p for name in decisions for p in _shares(name, strategy[name], decisions[name])]
    except PlywiseError as error:
        raise PlywiseError(f"{os.fspath(path)}: {error}") from None


def _shares(name: str, entry: Any, decision: Decision) -> list[float]:
    """A move that is left out is never played."""
    moves = _spelt(decision)
    if not isinstance(entry, dict):
        raise PlywiseError(f'The view "{name}" must map each move to its probability.')
    entry = _respelt(entry, lambda move: name_meant(move, moves))
    entry = _respelt(entry, lambda move: move if move in moves else respelt(decision.example, move))
    for move, share in entry.items():
        if move not in moves:
            raise PlywiseError(f'"{move}" is no move in the view "{name}": {" ".join(moves)} are.')
        if type(share) not in (int, float) or not 0 <= share <= 1:
            raise PlywiseError(
                f'The probability of "{move}" in the view "{name}" must be a number from 0 to 1, '
                f"not {json.dumps(share):.80}."
            )
    if abs((total := math.fsum(entry.values())) - 1) > _ROUNDING:
        raise PlywiseError(f'The probabilities in the view "{name}" sum to {total:g}, not to 1.')
    return [float(entry.get(move, 0)) for move in moves]


def _respelt(entries: dict[str, Any], respell: Callable[[str], str]) -> dict[str, Any]:
    """Names as the game writes them, unless two would become one."""
    tidy = {respell(name): value for name, value in entries.items()}
    return tidy if len(tidy) == len(entries) else entries


def _named(tree: Tree) -> dict[str, Decision]:
    return {view_text(view): entry for view, entry in tree.decisions.items() if entry.moves}


def _spelt(decision: Decision) -> list[str]:
    texts = [format_move(decision.example, move) for move in decision.moves]
    return texts if len(set(texts)) == len(texts) else list(map(format_literal, decision.moves))
