"""Making game trees, adding to them, and writing them out."""

from collections.abc import Iterable, Mapping
from typing import Any

from sgfmill import sgf, sgf_grammar

from plywise.formats.records import GameRecord
from plywise.formats.sgf.reading import SgfGame
from plywise.games.go import Go


def format_game(record: GameRecord) -> str:
    """A game that was read, or that `new_game` made, as SGF that ends a line."""
    assert isinstance(record, SgfGame)
    text: str = record.tree.serialise().decode()
    return text


def new_game(start: Go, moves: Iterable[int], properties: Mapping[str, str]) -> SgfGame:
    """`properties` go in the first node, by SGF's names."""
    tree = sgf.Sgf_game(start.size)
    root = tree.get_root()
    for name, text in {"KM": f"{start.komi:g}", "RU": "Chinese", **properties}.items():
        root.set_raw(name, sgf_grammar.escape_text(text.encode(errors="replace")))
    black, white = ([_place(start, at) for at in start.stones(side)] for side in (0, 1))
    root.set_setup_stones(black, white)
    if start.player == 1:
        root.set("PL", "w")
        if len(black) > 1 and not white:
            root.set("HA", len(black))
    add_line(root, start, moves)
    return SgfGame(tree=tree)


def add_line(parent: Any, state: Go, moves: Iterable[int]) -> list[Any]:
    """Add moves, played in turn from `state`, as a node's last variation. Gives their nodes."""
    nodes = [parent]
    for turn, move in enumerate(moves, start=state.player):
        nodes.append(nodes[-1].new_child())
        if state.format_move(move) == "pass":
            nodes[-1].set_raw("BW"[turn % 2], b"")  # sgfmill would write the older `tt`.
        else:
            nodes[-1].set_move("bw"[turn % 2], _place(state, move))
    return nodes[1:]


def _place(state: Go, point: int) -> tuple[int, int]:
    column, row = state.coordinates(point)
    return row, column
