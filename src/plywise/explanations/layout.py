"""Where each node goes: a tidy drawing, after Reingold and Tilford.

Each subtree is laid out alone. It is then pushed left until, on some level, it comes up against
its elder siblings, and the parent is centred over the first child and the last.
"""

from typing import Final
from unicodedata import east_asian_width

from plywise.explanations.diagram import Diagram, Node, Step

HALF_WIDTH: Final = 20
HALF_HEIGHT: Final = 17
HALF_LEAF: Final = 13
BESIDE: Final = 24
"""From a node's centre to the text on its right, and to the board under it."""
LABEL_RISE: Final = 28

_ROW: Final = 96
_GAP: Final = 8
_BETWEEN_FAMILIES: Final = 18
_MARGIN: Final = 24

_Contour = list[tuple[float, float]]
"""A subtree's left and right edge on each level, measured from its root."""


def text_width(text: str, size: float) -> float:
    """A generous guess, as the reader's font is unknown."""
    return size * sum(1 if east_asian_width(c) in "WF" or c in "MW∞…" else 0.6 for c in text)


def leaf_width(node: Node) -> float:
    return max(28, 8 * len(node.text) + 12)


def fold_text(node: Node) -> str:
    return f"+{node.folded:,}"


def lay_out(diagram: Diagram) -> None:
    """Set every node's place and the diagram's size."""
    nodes, board = diagram.nodes, diagram.board_size
    beside = [0.0] * len(nodes)
    for step in diagram.steps:
        beside[step.node] = max(beside[step.node], _width_beside(step))
    contours: dict[int, _Contour] = {}
    for node in reversed(nodes):
        below = _join([(nodes[child], contours.pop(child)) for child in node.children])
        contours[node.id] = [_extent(node, beside[node.id], board), *below]

    row = _ROW + (board + 8 if board else 0) + (16 if any(node.folded for node in nodes) else 0)
    lefts, rights = zip(*contours[0])
    nodes[0].x = _MARGIN - min(lefts)
    nodes[0].y = _MARGIN + HALF_HEIGHT + (16 if nodes[0].label else 0)
    for node in nodes:
        if node.parent is not None:
            node.x, node.y = node.x + nodes[node.parent].x, nodes[node.parent].y + row
        node.x = round(node.x, 1)
    diagram.width = round(max(rights) - min(lefts) + 2 * _MARGIN)
    lowest = max(node.y + (20 if node.folded else 0) for node in nodes)
    diagram.height = lowest + BESIDE + board + _MARGIN


def _width_beside(step: Step) -> float:
    edges = [text_width(f"_ {edge}", 10) for edge in (step.alpha, step.beta) if edge]
    return max([text_width(step.text, 13), *edges])


def _extent(node: Node, beside: float, board: int) -> tuple[float, float]:
    half = max(
        leaf_width(node) / 2 if node.kind == "leaf" else HALF_WIDTH,
        text_width(node.label, 11) / 2,
        text_width(fold_text(node), 10) / 2 if node.folded else 0,
        board / 2,
    )
    return -half, max(half, BESIDE + beside + _GAP) if beside and node.kind != "leaf" else half


def _join(children: list[tuple[Node, _Contour]]) -> _Contour:
    """Set each child's `x` from its parent, and give the contour of them all."""
    joined: _Contour = []
    shift = 0.0
    for child, contour in children:
        clearances = (
            right - left + (_BETWEEN_FAMILIES if level else _GAP)
            for level, ((_, right), (left, _)) in enumerate(zip(joined, contour))
        )
        child.x = shift = max(clearances, default=0.0)
        for level, (left, right) in enumerate(contour):
            if level < len(joined):
                joined[level] = joined[level][0], right + shift
            else:
                joined.append((left + shift, right + shift))
    for child, _ in children:
        child.x -= shift / 2
    return [(left - shift / 2, right - shift / 2) for left, right in joined]
