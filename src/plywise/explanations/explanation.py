"""What `explain` returns: the answer, and every way to look at it."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from html import escape
from typing import Any, Final

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.playing import after, branches
from plywise.explanations import summary
from plywise.explanations.diagram import VERSION, Counts, Diagram, Value
from plywise.explanations.dot import draw_dot
from plywise.explanations.layout import lay_out
from plywise.explanations.minimal_tree import fewest_visits
from plywise.explanations.narration import narrate
from plywise.explanations.outline import Outline, outline
from plywise.explanations.subjects import Subject
from plywise.explanations.svg import draw_svg
from plywise.explanations.terminal import draw_text
from plywise.explanations.tracing import GAME_WINDOW, NUMBER_WINDOW, trace
from plywise.explanations.tree import tidy
from plywise.explanations.wording import Scale, printable
from plywise.notation.json_data import as_json
from plywise.notation.moves import display_moves, format_moves
from plywise.notation.words import count
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output, unless_marked, write_atomically

_SYNONYMS: Final = {".htm": ".html", ".gv": ".dot"}
_BOARD_SIZE: Final = 64
_TITLE: Final = rb"[\w -]+ on (a tree of [\d,]+ node|\S+, to depth \d)"
_BEGINNINGS: Final = {
    ".svg": rb'<svg [^>]* aria-label="' + _TITLE,
    ".html": rb"<!doctype html>\s*<html[^>]*>\s*<head>(\s*<(meta|link)[^>]*>)*\s*<title>" + _TITLE,
    ".dot": rb'digraph search \{\s*graph \[label="' + _TITLE,
    ".json": rb'\{"version": \d+, "algorithm": "\w+", "value": ',
    ".txt": _TITLE,
}
"""How a saved explanation is told from any other file."""

SUFFIXES: Final = tuple(_BEGINNINGS)


class Explanation:
    """A traced search. Pictures and `leaves_read` take MAX's side, who is player 0."""

    value: float
    """As in a `Result`: for the player to move, or for player 0 where chance is to move."""
    values: tuple[float, ...]
    """The same for each player."""
    move: Any
    """The chosen move; in a typed tree, the child's index from 0. None if no player is to move."""
    line: list[Any]
    """The chosen moves, as far as a leaf or a chance node."""
    leaves_read: list[Value]
    """Leaf values in the order read: MAX's, or one a player if utilities do not cancel."""
    nodes: int
    """Nodes visited, the root among them."""
    counts: Counts
    algorithm: str
    depth: int

    def __init__(self, subject: Subject, show: int, boards: bool, check: Callable[[], None]):
        self._subject, self._show, self._boards = subject, show, boards
        tree, players = subject.tree, subject.traits.players
        window = NUMBER_WINDOW if subject.state is None else GAME_WINDOW
        pruning = window if subject.algorithm == "alphabeta" else None
        self._trace = trace(subject, pruning, check)
        root = self._trace.root

        self.algorithm, self.depth, self.nodes = subject.algorithm, tree.height, root.size
        value = Scale(subject).number(root.value)
        self.values = value if isinstance(value, tuple) else (value, tidy(-value))[:players]
        self.value = self.values[subject.player if 0 < subject.player < players else 0]
        self.line = self._line = self._moves(self._trace.line())
        if subject.bridge is not None:
            self.line = list(map(subject.bridge.their_move, self._line))
        self.move = self.line[0] if self.line else None
        self.leaves_read = [leaf.value for leaf in self._trace.leaves if leaf.value is not None]
        whole = tree.size, tree.leaves
        best = whole if subject.averaged else fewest_visits(tree, root.value, window)
        self.counts = Counts(root.size, len(self.leaves_read), *whole, *best)

    def text(
        self, *, colour: bool = False, ascii: bool = False, tree: bool = True, steps: bool = False
    ) -> str:
        """For a terminal: the tree and each step in a sentence, as asked, and then the summary."""
        return draw_text(self._diagram, colour=colour, ascii=ascii, tree=tree, steps=steps)

    def svg(self) -> str:
        """A picture of the finished search."""
        return draw_svg(self._picture)

    def html(self) -> str:
        """One self-contained page that steps through the search, forwards and back."""
        from plywise.explanations.viewer import page

        return page(self.to_json())

    def dot(self) -> str:
        """The tree in Graphviz's language."""
        return draw_dot(self._diagram)

    def to_json(self, *, picture: bool = True) -> dict[str, Any]:
        """Plain data, with a game's moves as text. The `picture` is the nodes, steps and boards."""
        state = self._subject.state
        line = self.line if state is None else format_moves(state, self._line)
        answer = {
            "version": VERSION,
            "algorithm": self.algorithm,
            "value": self.value,
            "values": self.values,
            "move": line[0] if line else None,
            "line": line,
            "leaves_read": self.leaves_read,
            "depth": self.depth,
            "counts": self.counts,
        }
        return dict(as_json(answer) | (as_json(self._picture) if picture else {}))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the form that the suffix names: .svg, .html, .dot, .json or .txt.

        Without `force`, it replaces only a saved explanation.
        """
        check_explanation_output(path, force)
        writers: dict[str, Callable[[], str]] = {
            ".svg": self.svg,
            ".html": self.html,
            ".dot": self.dot,
            ".json": lambda: json.dumps(self.to_json()),
            ".txt": self.text,
        }
        content = writers[_suffix_of(path)]()
        with write_atomically(path) as file:
            file.write(content.rstrip("\n") + "\n")

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return (
            f"Explanation(value={self.value!r}, move={self.move!r}, nodes={self.nodes}, "
            f"algorithm={self.algorithm!r})"
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_html_(self) -> str:
        """The stepper in a frame, so that its styles and the notebook's leave each other alone."""
        height = min(max(self._picture.height + 300, 520), 800)
        return (
            f'<iframe title="{escape(self._diagram.title)}" sandbox="allow-scripts" '
            f'style="width:100%;height:{height}px;border:0" srcdoc="{escape(self.html())}">'
            "</iframe>"
        )

    def _moves(self, line: list[int]) -> list[Any]:
        if (state := self._subject.state) is None:
            return line
        moves = []
        for index in line:
            with running_rules(state):
                moves.append(branches(state)[0][index])
            state = after(state, moves[-1])
        return moves

    @cached_property
    def _outline(self) -> Outline:
        return outline(self._subject, self._trace, self._show)

    @cached_property
    def _diagram(self) -> Diagram:
        subject, nodes = self._subject, self._outline.nodes
        if subject.state is None:
            shown = [node.name for node in nodes[1:] if node.chosen]
            line = shown + [f"branch {index + 1}" for index in self.line[len(shown) :]]
        else:
            line = [printable(text) for text in display_moves(subject.state, self._line)]
        sentences = summary.summary(subject, self._trace, self.counts, line)
        if folded := subject.tree.size - len(nodes):
            sentences.append(f"Folded out of sight, but counted: {count(folded, 'node')}.")
        steps = narrate(subject, self._trace.root, nodes)
        players = [printable(role) for role in subject.roles]
        return Diagram(summary.title(subject), sentences, players, nodes, steps)

    @cached_property
    def _picture(self) -> Diagram:
        """The diagram with its boards and its layout, which text does not need."""
        picture = replace(self._diagram)
        if self._boards and self._subject.state is not None:
            from plywise.pictures import board_svg

            distinct: dict[str, int] = {}
            for node, (state, move) in zip(picture.nodes, self._outline.positions):
                board = board_svg(state, last_move=move, small=True)
                node.board = distinct.setdefault(board, len(distinct))
            picture.boards, picture.board_size = list(distinct), _BOARD_SIZE
        lay_out(picture)
        return picture


def check_explanation_output(
    path: FilePath, force: bool, inputs: Iterable[FilePath | None] = ()
) -> None:
    objection = unless_marked(rb"\A" + _BEGINNINGS[_suffix_of(path)], "a saved explanation")
    check_output(path, objection, force=force, inputs=inputs)


def _suffix_of(path: str | os.PathLike[str]) -> str:
    """Which of `SUFFIXES` a file's name asks for."""
    suffix = os.path.splitext(path)[1].lower()
    if (suffix := _SYNONYMS.get(suffix, suffix)) not in SUFFIXES:
        raise PlywiseError(
            f"Cannot tell what to write to {os.fspath(path)}. "
            f"End its name with {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}."
        )
    return suffix
