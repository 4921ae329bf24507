"""The nodes of a picture: which there are, what they are called, and how each one ended."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase

from plywise.core.blame import running_rules
from plywise.core.game import CHANCE, Game
from plywise.core.playing import after, branches
from plywise.explanations.diagram import Kind, Node
from plywise.explanations.folding import Path, opened_nodes
from plywise.explanations.subjects import Subject
from plywise.explanations.tracing import Trace, Visit
from plywise.explanations.tree import Tree
from plywise.explanations.wording import Scale, odds, printable
from plywise.notation.moves import display_move

_MOVES_IN_A_NAME = 4


@dataclass
class Outline:
    nodes: list[Node] = field(default_factory=list)
    positions: list[tuple[Game, object]] = field(default_factory=list)
    """In a game, each node's position and the move that led to it."""


def outline(subject: Subject, trace: Trace, most: int) -> Outline:
    found, scale = Outline(), Scale(subject)
    opened, line = opened_nodes(trace, most), tuple(trace.line())

    def add(tree: Tree, visit: Visit | None, path: Path, parent: int | None) -> Node:
        node = Node(len(found.nodes), parent, path[-1] if path else 0, "leaf", tree.player or 0)
        found.nodes.append(node)
        node.kind, node.name = _kind(tree, subject), printable(tree.name)
        node.probability, node.pruned = tree.probability, visit is None
        node.chosen = path == line[: len(path)]
        if visit is not None:
            node.value, node.bound = scale.number(visit.value), visit.bound
            node.text = scale.text(visit.value, visit.bound)
        elif not tree.children:
            result = scale.of_leaf(tree)
            node.value, node.text = scale.number(result), scale.text(result)
        if opened is not None and path not in opened:
            node.folded = tree.size - 1
            return node
        visits = visit.children if visit else []
        for index, child in enumerate(tree.children):
            searched = visits[index] if index < len(visits) else None
            node.children.append(add(child, searched, (*path, index), node.id).id)
        return node

    add(subject.tree, trace.root, (), None)
    if subject.state is None:
        _name_by_letters(found.nodes)
    else:
        found.positions = _name_by_moves(found.nodes, subject.state)
    for node in found.nodes:
        if node.kind == "player":
            node.tag = f"P{node.player}"[-2:]
        if node.probability is not None:
            chance = odds(node.probability)
            node.label = f"{node.label} ({chance})" if node.label else chance
    return found


def _kind(tree: Tree, subject: Subject) -> Kind:
    if not tree.children:
        return "leaf"
    if tree.player == CHANCE:
        return "chance"
    return "player" if not subject.traits.zero_sum else "min" if tree.player else "max"


def _name_by_letters(nodes: list[Node]) -> None:
    """Inner nodes with no name get A, B, C, level by level, as in the books."""
    taken = {node.name for node in nodes}
    letters = (name for name in _letters() if name not in taken)
    level = nodes[:1]
    while level:
        for node in level:
            if node.kind != "leaf":
                node.name = node.name or next(letters)
            if node.kind in ("max", "min", "chance") and len(node.name) <= 2:
                node.tag = node.name
            else:
                node.label = node.name
            if not node.name:
                place = "" if node.parent is None else nodes[node.parent].name
                node.name = f"leaf {node.index + 1} of {place}" if place else "the root"
        level = [nodes[child] for node in level for child in node.children]


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def _name_by_moves(nodes: list[Node], root: Game) -> list[tuple[Game, object]]:
    positions: dict[int, tuple[Game, object]] = {0: (root, None)}
    lines: dict[int, list[str]] = {0: []}
    nodes[0].name = "the root"
    for node in nodes:
        if not node.children:
            continue
        state = positions[node.id][0]
        with running_rules(state):
            moves, _ = branches(state)
        for child, move in zip(node.children, moves):
            positions[child] = after(state, move), move
            nodes[child].label = printable(display_move(state, move))
            line = lines[child] = [*lines[node.id], nodes[child].label]
            shortened = ["…", *line[-_MOVES_IN_A_NAME:]] if len(line) > _MOVES_IN_A_NAME else line
            nodes[child].name = f"[{' '.join(shortened)}]"
    return [positions[node.id] for node in nodes]
