"""An explanation as one SVG picture: the summary, the tree, a key, and the reasons for the cuts.

Every style is an attribute, since a style sheet would leak into a page that holds the picture.
"""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Final

from plywise.explanations import palette
from plywise.explanations.diagram import Diagram, Kind, Node
from plywise.explanations.layout import (
    BESIDE,
    HALF_HEIGHT,
    HALF_LEAF,
    HALF_WIDTH,
    LABEL_RISE,
    fold_text,
    leaf_width,
    text_width,
)
from plywise.explanations.wording import ALPHA, BETA
from plywise.notation.words import count

_NARROWEST: Final = 640
_MARGIN: Final = 24
_LINE: Final = 19
_LETTER: Final = 6.9  # The mean width of a letter of prose.
_LONGEST_LINE: Final = 130
_REASONS_LISTED: Final = 12
_FONT: Final = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_BOLD: Final = 'font-weight="600"'
_CENTRED: Final = 'text-anchor="middle"'
_FAINT: Final = f'fill="{palette.FAINT}"'
_DASHED: Final = 'stroke-dasharray="4 3"'
_HALO: Final = f'stroke="{palette.PAPER}" stroke-width="3" paint-order="stroke"'

Point = tuple[float, float]


def draw_svg(diagram: Diagram) -> str:
    nodes = diagram.nodes
    width = max(diagram.width, _NARROWEST)
    columns = min(int((width - 2 * _MARGIN) / _LETTER), _LONGEST_LINE)
    cuts = [nodes[step.node] for step in diagram.steps if step.kind == "cut"]
    parts = [_text(diagram.title, _MARGIN, 36, 17, _BOLD)]

    y: float = 42
    for line in (line for text in diagram.summary for line in textwrap.wrap(text, columns)):
        parts.append(_text(line, _MARGIN, y := y + _LINE, 13))
    parts += _key(diagram, y := y + 30)

    parts.append(f'<g transform="translate({(width - diagram.width) / 2:g} {y + 16:g})">')
    parts += (_edge(diagram, node) for node in sorted(nodes[1:], key=lambda node: node.chosen))
    parts += (_node(diagram, node) for node in nodes)
    parts += (_cut(diagram, node, number) for number, node in enumerate(cuts, 1))
    parts.append("</g>")

    y += diagram.height + 4
    for number, node in enumerate(cuts[:_REASONS_LISTED], 1):
        y += 4
        parts.append(_badge(number, _MARGIN + 8, y + _LINE - 4))
        for line in textwrap.wrap(node.reason, columns - 4):
            parts.append(_text(line, _MARGIN + 24, y := y + _LINE, 13))
    if (more := len(cuts) - _REASONS_LISTED) > 0:
        note = f"For the reason for {count(more, 'more cut')}, point at the mark."
        parts.append(_text(note, _MARGIN + 24, y := y + _LINE + 4, 13, _FAINT))

    height, alternative = y + _MARGIN, escape(f"{diagram.title}. {diagram.summary[0]}")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
            f'width="{width:.0f}" height="{height:.0f}" role="img" font-family="{_FONT}" '
            f'fill="{palette.INK}" aria-label="{alternative}">',
            f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>',
            *parts,
            "</svg>",
        ]
    )


def _key(diagram: Diagram, y: float) -> Iterator[str]:
    kinds = {node.kind for node in diagram.nodes}
    names: dict[Kind, str] = {
        "max": "MAX",
        "min": "MIN",
        "chance": "chance",
        "player": "a player chooses",
    }
    marks = {
        name: f'<g transform="scale(0.45)">{_shape(replace(diagram.nodes[0], kind=kind))}</g>'
        for kind, name in names.items()
        if kind in kinds
    }
    for name, example in (
        ("chosen line", next((node for node in diagram.nodes[1:] if node.chosen), None)),
        ("pruned", next((node for node in diagram.nodes if node.pruned), None)),
    ):
        if example:
            marks[name] = f'<path d="M-10 0H10" {_stroke(example)}/>'
    if any(node.folded for node in diagram.nodes):
        marks["nodes folded"] = _text("+n", -4, 4, 11, _FAINT)
    x = _MARGIN + 10.0
    for name, mark in marks.items():
        yield f'<g transform="translate({x:g} {y:g})">{mark}</g>'
        yield _text(name, x + 16, y + 4, 11, _FAINT)
        x += text_width(name, 11) + 40


def _ends(diagram: Diagram, node: Node) -> tuple[Point, Point]:
    """Where the edge to a node starts, and where it stops: above its label, if it has one."""
    parent = diagram.nodes[node.parent or 0]
    drop = BESIDE + diagram.board_size if diagram.board_size else HALF_HEIGHT
    rise = LABEL_RISE + 9 if node.label else HALF_LEAF if node.kind == "leaf" else HALF_HEIGHT
    return (parent.x, parent.y + drop), (node.x, node.y - rise)


def _edge(diagram: Diagram, node: Node) -> str:
    (x1, y1), (x2, y2) = _ends(diagram, node)
    return f'<path d="M{x1:.1f} {y1:g}L{x2:.1f} {y2:g}" {_stroke(node)}/>'


def _stroke(node: Node) -> str:
    if node.chosen:
        return f'stroke="{palette.CHOSEN}" stroke-width="3.5" stroke-linecap="round"'
    if node.pruned:
        return f'stroke="{palette.PRUNED}" stroke-width="1.2" {_DASHED}'
    return f'stroke="{palette.EDGE}" stroke-width="1.2"'


def _shape(node: Node) -> str:
    fill, outline = (palette.PAPER, palette.PRUNED) if node.pruned else palette.SHAPES[node.kind]
    paint = f'fill="{fill}" stroke="{outline}" stroke-width="1.5" stroke-linejoin="round"'
    if node.pruned:
        paint += f" {_DASHED}"
    if node.kind == "chance":
        return f'<circle r="{HALF_HEIGHT}" {paint}/>'
    if node.kind in ("max", "min"):
        tip = -HALF_HEIGHT if node.kind == "max" else HALF_HEIGHT
        return f'<path d="M0 {tip}L{HALF_WIDTH} {-tip}H{-HALF_WIDTH}Z" {paint}/>'
    if node.kind == "player":
        corners = f"0 {-HALF_HEIGHT}L{HALF_WIDTH} 0L0 {HALF_HEIGHT}L{-HALF_WIDTH} 0"
        return f'<path d="M{corners}Z" {paint}/>'
    x, y = leaf_width(node) / 2, HALF_LEAF
    return f'<rect x="{-x:g}" y="{-y}" width="{2 * x:g}" height="{2 * y}" rx="5" {paint}/>'


def _node(diagram: Diagram, node: Node) -> str:
    centred = f"{_CENTRED} {_FAINT}" if node.pruned else _CENTRED
    bold = "" if node.pruned else _BOLD
    parts = [_shape(node)]
    if node.kind == "leaf":
        parts.append(_text(node.text, 0, 4.5, 13, f"{centred} {bold}"))
    else:
        parts.append(_text(node.tag, 0, {"max": 11, "min": -2}.get(node.kind, 4), 11, centred))
        parts.append(_text(node.text, BESIDE, -7 if node.alpha else 4.5, 13, f"{bold} {_HALO}"))
    if node.alpha:
        parts.append(_text(f"{ALPHA} {node.alpha}", BESIDE, 5, 10, f"{_FAINT} {_HALO}"))
        parts.append(_text(f"{BETA} {node.beta}", BESIDE, 16, 10, f"{_FAINT} {_HALO}"))
    parts.append(_text(node.label, 0, 4 - LABEL_RISE, 11, f"{centred} {_HALO}"))
    size = diagram.board_size
    if node.board is not None:
        faded = ' opacity="0.4"' if node.pruned else ""
        place = f'x="{-size / 2:g}" y="{BESIDE}" width="{size}" height="{size}"'
        parts.append(f"<g{faded}><svg {place}>{diagram.boards[node.board]}</svg></g>")
    if node.folded:
        faint = f"{_CENTRED} {_FAINT} {_HALO}"
        parts.append(_text(fold_text(node), 0, BESIDE + size + 12, 10, faint))
    return f'<g transform="translate({node.x:.1f} {node.y:g})">{"".join(parts)}</g>'


def _cut(diagram: Diagram, node: Node, number: int) -> str:
    """A bar across the pruned edges, with the number of its reason."""
    pruned = [diagram.nodes[child] for child in node.children if diagram.nodes[child].pruned]
    start, _ = _ends(diagram, pruned[0])
    y = start[1] + 26
    left, right = (
        start[0] + (x - start[0]) * (y - start[1]) / (end - start[1])
        for _, (x, end) in (_ends(diagram, child) for child in (pruned[0], pruned[-1]))
    )
    return (
        f"<g><title>{escape(node.reason)}</title>"
        f'<path d="M{left - 7:.1f} {y:g}H{right + 9:.1f}" stroke="{palette.CUT}" '
        f'stroke-width="2.5" stroke-linecap="round"/>{_badge(number, right + 16, y)}</g>'
    )


def _badge(number: int, x: float, y: float) -> str:
    white = f'{_CENTRED} {_BOLD} fill="{palette.PAPER}"'
    digits = _text(str(number), x, y + 3.3, 10 if number < 100 else 7, white)
    return f'<circle cx="{x:.1f}" cy="{y:g}" r="8" fill="{palette.CUT}"/>{digits}'


def _text(text: str, x: float, y: float, size: int, style: str = "") -> str:
    return text and f'<text x="{x:.1f}" y="{y:g}" font-size="{size}" {style}>{escape(text)}</text>'
