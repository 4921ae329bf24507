"""An explanation in Graphviz's DOT language."""

from typing import Final

from plywise.explanations import palette
from plywise.explanations.diagram import Diagram, Node
from plywise.explanations.wording import ALPHA, BETA
from plywise.notation.words import count

_SHAPES: Final = {
    "max": "triangle",
    "min": "invtriangle",
    "chance": "circle",
    "player": "diamond",
    "leaf": "box",
}


def draw_dot(diagram: Diagram) -> str:
    heading = _quoted(diagram.title, *diagram.summary, " ")
    lines = [
        "digraph search {",
        f'  graph [label={heading}, labelloc=t, ordering=out, fontname="Helvetica", nodesep=0.4];',
        '  node [fontname="Helvetica", fontsize=11, style=filled, width=0.4, height=0.35];',
        '  edge [fontname="Helvetica", fontsize=10, arrowhead=none];',
    ]
    for node in diagram.nodes:
        lines.append(f"  n{node.id} [{_listed(_node(node))}];")
        if node.parent is not None:
            lines.append(f"  n{node.parent} -> n{node.id} [{_listed(_edge(node))}];")
    return "\n".join([*lines, "}", ""])


def _node(node: Node) -> dict[str, str]:
    fill, outline = palette.SHAPES[node.kind]
    found = {"shape": _SHAPES[node.kind], "color": _quoted(outline), "fillcolor": _quoted(fill)}
    if node.kind == "leaf":
        found["label"] = _quoted(node.text)
    else:
        window = node.alpha and f"{ALPHA} {node.alpha}, {BETA} {node.beta}"
        folded = node.folded and f"{count(node.folded, 'node')} folded"
        beside = [node.label if node.parent is None else "", node.text, window, folded]
        found |= {"label": _quoted(node.tag), "fixedsize": "shape", "width": "0.6"}
        found |= {"height": "0.55", "xlabel": _quoted(*(text for text in beside if text))}
    if node.pruned:
        found |= {"style": "dashed", "fontcolor": _quoted(palette.FAINT)}
        found["color"] = _quoted(palette.PRUNED)
    if node.reason:
        found["tooltip"] = _quoted(node.reason)
    return found


def _edge(node: Node) -> dict[str, str]:
    found = {"label": _quoted(f" {node.label}"), "color": _quoted(palette.EDGE)}
    if node.pruned:
        found |= {"style": "dashed", "color": _quoted(palette.PRUNED)}
    if node.chosen:
        found |= {"penwidth": "3", "color": _quoted(palette.CHOSEN)}
    return found


def _listed(attributes: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in attributes.items())


def _quoted(*lines: str) -> str:
    r"""In a label, Graphviz acts on `\N` and the like, and on HTML's entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
