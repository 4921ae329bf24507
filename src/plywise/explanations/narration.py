"""A trace retold as steps, each with a sentence."""

from dataclasses import dataclass, replace
from typing import Any

from plywise.explanations.diagram import Bound, Node, Step
from plywise.explanations.subjects import Subject
from plywise.explanations.tracing import Visit
from plywise.explanations.tree import exact
from plywise.explanations.wording import ALPHA, BETA, TIMES, Scale, odds, printable
from plywise.notation.words import count

_TERMS_SHOWN = 6


@dataclass(frozen=True)
class _Guarantee:
    """Alpha or beta, and the node on the path at which its player can get it."""

    score: Any
    holder: Node | None = None


_Window = tuple[_Guarantee, _Guarantee]


def narrate(subject: Subject, root: Visit, nodes: list[Node]) -> list[Step]:
    """The steps. Each node also gets its last alpha and beta, and the reason for its cut."""
    narrator = _Narrator(subject, nodes)
    window = root.window and (_Guarantee(root.window[0]), _Guarantee(root.window[1]))
    narrator.tell(root, nodes[0], window)
    return narrator.steps


class _Narrator:
    def __init__(self, subject: Subject, nodes: list[Node]) -> None:
        self.subject, self.nodes, self.scale = subject, nodes, Scale(subject)
        self.roles = [printable(role) for role in subject.roles]
        self.steps: list[Step] = []

    def tell(self, visit: Visit, node: Node, window: _Window | None) -> None:
        worth = self.scale.words(visit.value, visit.bound)
        last = Step("exit", node.id, "", node.value, node.bound, node.text)
        if node.kind == "leaf":
            self.add(replace(last, kind="leaf"), self.reading(visit, node), window)
        elif node.folded:
            searched = f"{visit.size - 1:,} of the {count(node.folded, 'node')} folded under it"
            sentence = f"{_opening(node)} is worth {worth}. The search visits {searched}."
            self.add(replace(last, kind="fold"), sentence, window)
        elif node.kind == "chance":
            self.add(last, self.average(visit, node), None)
        else:
            window = self.choose(visit, node, window)
            if window and (skipped := node.children[len(visit.children) :]):
                node.reason = self.reason(visit, node, window)
                self.add(replace(last, kind="cut", pruned=skipped), node.reason, window)
            last.child = node.children[visit.best() or 0]
            self.add(last, self.conclusion(visit, node, self.nodes[last.child]), window)
            node.alpha, node.beta = last.alpha, last.beta

    def add(self, step: Step, sentence: str, window: _Window | None) -> None:
        step.sentence = sentence
        if window:
            step.alpha, step.beta = (self.scale.text(edge.score) for edge in window)
        self.steps.append(step)

    def choose(self, visit: Visit, node: Node, window: _Window | None) -> _Window | None:
        """Tell of a player's node up to its last child, and give the window as it then stands."""
        edges = f", with {self.edge(window, 0)} and {self.edge(window, 1)}" if window else ""
        role = self.roles[node.player]
        self.add(Step("enter", node.id, ""), f"{role} is to move at {node.name}{edges}.", window)
        best, is_sure = visit.children[0], False
        for child, child_id in zip(visit.children, node.children):
            self.tell(child, self.nodes[child_id], window)
            if child.improved:
                best, is_sure = child, False
            is_sure |= child.value == best.value and child.bound != _against(node)
            sentence = self.comparison(node, child, self.nodes[child_id], best)
            if window and (narrower := _narrowed(window, node, best.value)) is not window:
                window = narrower
                change = (f"{ALPHA} rises", f"{BETA} falls")[node.player]
                sentence += f", and {change} to {self.scale.text(best.value)}"
            elif window and child.bound == _against(node) and child.improved:
                gives = f"{self.scale.words(child.value, child.bound)} from {self.name(child_id)}"
                sentence = f"{role} gets {gives}, which is no better than "
                sentence += self.edge(window, node.player)
            step = Step("update", node.id, "", self.scale.number(best.value), None, "…")
            step.child, step.improved = child_id, child.improved
            if node.kind == "player":
                step.text = self.scale.text(best.value)
            elif is_sure:
                step.bound = "lower" if node.kind == "max" else "upper"
                step.text = self.scale.text(best.value, step.bound)
            self.add(step, sentence + ".", window)
        return window

    def comparison(self, node: Node, child: Visit, shown: Node, best: Visit) -> str:
        role, offer = self.roles[node.player], self.gain(node, child)
        start = f"{role} gets {offer} from {shown.name}"
        if child.improved:
            return start + (", the best so far" if shown.index else ", the first choice")
        return f"{start}, which does not beat {self.gain(node, replace(best, bound='exact'))}"

    def gain(self, node: Node, child: Visit) -> str:
        if node.kind == "player":
            return self.scale.plain(child.value[node.player])
        return self.scale.words(child.value, child.bound)

    def average(self, visit: Visit, node: Node) -> str:
        """Tell of a chance node up to its last child, and give the sum that ends it."""
        outcomes = count(len(node.children), "outcome")
        self.add(Step("enter", node.id, ""), f"Chance has {outcomes} at {node.name}.", None)
        terms, total = [], [0] * len(visit.value)
        for child, child_id in zip(visit.children, node.children):
            self.tell(child, self.nodes[child_id], None)
            probability, text = child.tree.probability or 0, self.scale.text(child.value)
            weight = exact(probability) if self.subject.state is None else probability
            total = [part + weight * share for part, share in zip(total, child.value)]
            terms.append(f"{odds(probability)} {TIMES} {f'({text})' if text[0] == '-' else text}")
            so_far = self.scale.text(tuple(total))
            step = Step("update", node.id, "", self.scale.number(tuple(total)), None, f"{so_far}…")
            step.child = child_id
            self.add(step, f"{_opening(node)} adds {terms[-1]}, which makes {so_far}.", None)
        shown = terms if len(terms) <= _TERMS_SHOWN else [*terms[:2], "…", terms[-1]]
        return f"{_opening(node)} is worth the average: {' + '.join(shown)} = {node.text}."

    def reading(self, visit: Visit, node: Node) -> str:
        worth = self.scale.words(visit.value)
        if self.subject.state is None:
            return f"Read {node.name}: {worth}."
        if not visit.tree.estimated:
            return f"The game is over at {node.name}, and its result is {worth}."
        if self.subject.has_estimate:
            return f"The search stops at {node.name}, where the estimate is {worth}."
        return f"The search stops at {node.name}. With no estimate, it counts as {worth}."

    def reason(self, visit: Visit, node: Node, window: _Window) -> str:
        other = 1 - node.player
        left = len(node.children) - len(visit.children)
        skipped = f"its other {left:,} branches" if left > 1 else "its last branch"
        skipped += f" cannot matter and {'are' if left > 1 else 'is'}"
        start = f"{_opening(node)} is worth {self.scale.words(visit.value, visit.bound)}"
        edges = f"({self.edge(window, 0)} ≥ {self.edge(window, 1)})"
        if (holder := window[other].holder) is None:
            return f"{start}, which nothing can beat {edges}, so {skipped} pruned."
        promise = ("MAX can already get", "MIN already has a choice worth")[other]
        sure = f"{promise} {self.scale.words(window[other].score)} at {holder.name}"
        return f"{start}, and {sure} {edges}, so {skipped} pruned."

    def conclusion(self, visit: Visit, node: Node, best: Node) -> str:
        start = f"{_opening(node)} is worth {self.scale.words(visit.value, visit.bound)}"
        if visit.bound != "exact":
            return f"{start}. Its exact value is unknown, and cannot change the choice above it."
        return f"{start}: {self.roles[node.player]} chooses {best.name}."

    def edge(self, window: _Window, side: int) -> str:
        return f"{(ALPHA, BETA)[side]} = {self.scale.text(window[side].score)}"

    def name(self, node: int) -> str:
        return self.nodes[node].name


def _against(node: Node) -> Bound:
    """The bound on a child that promises this node's player nothing."""
    return "upper" if node.player == 0 else "lower"


def _narrowed(window: _Window, node: Node, best: Any) -> _Window:
    """The search's window is seen only as it enters a child, so its last change is worked out."""
    alpha, beta = window
    if node.player == 0:
        return (_Guarantee(best, node), beta) if best > alpha.score else window
    return (alpha, _Guarantee(best, node)) if best < beta.score else window


def _opening(node: Node) -> str:
    return "The root" if node.name == "the root" else node.name
