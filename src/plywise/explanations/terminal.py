"""An explanation as an indented tree of text."""

from typing import Final

from plywise.explanations.diagram import Diagram, Node
from plywise.explanations.wording import ALPHA, BETA, TIMES
from plywise.notation.words import count

_SHAPES: Final = {"max": "▲", "min": "▼", "chance": "○", "player": "◆"}
_STYLES: Final = {"max": "34", "min": "33", "chance": "35", "player": "36"}
_BOLD, _DIM, _RED, _CHOSEN = "1", "2", "31", "1;32"
_ASCII: Final = str.maketrans(
    {"├": "|", "└": "`", "─": "-", "│": "|", "▲": "^", "▼": "v", "○": "o", "◆": "#", "←": "<-"}
    | {"≤": "<=", "≥": ">=", "∞": "inf", "…": "...", "→": "->"}
    | {ALPHA: "alpha", BETA: "beta", TIMES: "x"}
)


def draw_text(diagram: Diagram, *, colour: bool, ascii: bool, tree: bool, steps: bool) -> str:
    """Colour only repeats what the words say."""

    def styled(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and text and style else text

    lines = [styled(diagram.title, _BOLD), ""]

    def add(node: Node, branch: str, indent: str) -> None:
        parts = _parts(node, diagram.players)
        words = (styled(text, _DIM if node.pruned else style) for text, style in parts if text)
        lines.append(styled(branch, _DIM) + " ".join(words))
        reason = node.reason
        for child in (diagram.nodes[child] for child in node.children):
            if child.pruned and reason:
                lines.append(styled(f"{indent}│   ", _DIM) + styled(f"cut: {reason}", _RED))
                reason = ""
            fork, stem = ("└── ", "    ") if child.id == node.children[-1] else ("├── ", "│   ")
            add(child, indent + fork, indent + stem)

    if tree:
        add(diagram.nodes[0], "", "")
        lines.append("")
    if steps:
        lines += [*(f"{n:4}. {step.sentence}" for n, step in enumerate(diagram.steps, 1)), ""]
    text = "\n".join([*lines, styled(diagram.summary[0], _BOLD), *diagram.summary[1:]])
    return text.translate(_ASCII).encode("ascii", "replace").decode() if ascii else text


def _parts(node: Node, players: list[str]) -> list[tuple[str, str]]:
    """The words of a node's line, each with its style."""
    parts = [(f"{node.label}:" if node.label else "", "")]
    if node.kind == "leaf":
        parts.append((node.text, _BOLD))
    else:
        role = "chance" if node.kind == "chance" else players[node.player]
        parts.append((f"{_SHAPES[node.kind]} {role}", _STYLES[node.kind]))
        parts.append((node.tag if node.kind != "player" else "", ""))
        if node.text:
            sign, number = (
                ("=", node.text) if node.bound == "exact" else (node.text[0], node.text[1:])
            )
            parts.append((f"{sign} {number}", _BOLD))
    if node.alpha:
        parts.append((f" [{ALPHA} {node.alpha}, {BETA} {node.beta}]", _DIM))
    if node.folded:
        parts.append((f" ({count(node.folded, 'node')} folded)", _DIM))
    if node.pruned:
        parts.append((" pruned", _DIM))
    if node.chosen and node.parent is not None:
        parts.append((" ← chosen", _CHOSEN))
    return parts
