"""The heading of an explanation, and its result and cost in a few sentences."""

from typing import Final

from plywise.core.game import CHANCE
from plywise.explanations.algorithms import TITLES
from plywise.explanations.diagram import Counts
from plywise.explanations.subjects import Subject
from plywise.explanations.tracing import Trace
from plywise.explanations.wording import Scale, printable
from plywise.notation.words import count

_LEAVES_LISTED: Final = 24


def title(subject: Subject) -> str:
    if subject.state is None:
        return f"{TITLES[subject.algorithm]} on a tree of {count(subject.tree.size, 'node')}"
    game = printable(type(subject.state).__name__)
    return f"{TITLES[subject.algorithm]} on {game}, to depth {subject.tree.height}"


def summary(subject: Subject, trace: Trace, counts: Counts, line: list[str]) -> list[str]:
    """`line` names the chosen moves or nodes."""
    scale, tree = Scale(subject), subject.tree
    names = [printable(name) for name in subject.names]
    value = scale.words(trace.root.value).removesuffix(" for MAX")
    if subject.traits.zero_sum and len(names) == 2:
        value += " for MAX" if subject.state is None else f" for {names[0]}, who is MAX"
    elif not subject.traits.zero_sum:
        value += f" for {', '.join(names[:-1])} and {names[-1]}"
    if not tree.children:
        choice = "There is no move to make."
    elif tree.player == CHANCE:
        choice = "Chance moves first."
    else:
        choice = f"{names[subject.player]} chooses {line[0]}."
        if len(line) > 1:
            choice += f" The line is {' → '.join(line)}."
    listed = [scale.text(scale.of_leaf(leaf)) for leaf in trace.leaves[:_LEAVES_LISTED]]
    more = counts.leaves - len(listed)
    sentences = [
        f"The value is {value}. {choice}",
        f"Leaves read: {', '.join(listed)}" + (f" and {more:,} more." if more else "."),
        *_comparison(subject, counts),
    ]
    if not subject.has_estimate and any(leaf.estimated for leaf in trace.leaves):
        sentences.append("This game has no estimate, so every unfinished position counts as 0.")
    return sentences


def _comparison(subject: Subject, counts: Counts) -> list[str]:
    leaves = count(counts.leaves, "leaf", "leaves")
    effort = f"It visits {count(counts.visited, 'node')} and reads {leaves}"
    best = f"would visit {counts.best:,} and read {counts.best_leaves:,}"
    if subject.algorithm == "alphabeta":
        return [
            f"{effort}. Plain minimax visits {counts.minimax:,} and reads "
            f"{counts.minimax_leaves:,}.",
            f"In the best possible move order it {best}.",
        ]
    if subject.averaged:
        return [f"{effort}: the whole tree, in any move order."]
    return [f"{effort}: the whole tree.", f"Alpha-beta in the best possible move order {best}."]
