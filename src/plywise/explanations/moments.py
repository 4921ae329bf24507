"""A search's diagram as it stood earlier: after some steps, or as an exercise."""

from dataclasses import replace

from plywise.explanations.diagram import Diagram, Node, Step


def after_steps(diagram: Diagram, count: int) -> Diagram:
    if count >= len(diagram.steps):
        return diagram
    steps = diagram.steps[:count]
    latest = {step.node: step for step in steps}
    pruned = {child for step in steps for child in step.pruned}
    nodes = []
    for node in diagram.nodes:
        if node.parent in pruned:
            pruned.add(node.id)
        has_cut = node.id not in pruned and not pruned.isdisjoint(node.children)
        then = _as_of(node, latest.get(node.id))
        nodes.append(replace(then, pruned=node.id in pruned, reason=node.reason * has_cut))
    sentence = steps[-1].sentence if steps else "Nothing is searched yet."
    summary = [f"Step {count} of {len(diagram.steps)}. {sentence}"]
    return replace(diagram, summary=summary, nodes=nodes, steps=steps)


def as_exercise(diagram: Diagram) -> Diagram:
    task = "Give each node the value that the search backs up to it, and mark what is pruned."
    return replace(after_steps(diagram, 0), summary=[task])


def _as_of(node: Node, step: Step | None) -> Node:
    if not node.children and not node.folded:
        return replace(node, chosen=False, bound=step.bound if step else None)
    seen = step or Step("enter", node.id, "")
    return replace(
        node,
        chosen=False,
        value=seen.value,
        bound=seen.bound,
        text=seen.text,
        alpha=seen.alpha,
        beta=seen.beta,
    )
