"""Marking a student's values and cuts against the trace of the real search."""

import math
import re
from typing import Any, NamedTuple

from plywise.core.errors import PlywiseError

Node = dict[str, Any]
"""A node, or a step, of an explanation's JSON form."""

ROUNDING = 0.00501
"""An average may be given to two decimal places."""

_FLOAT_ERROR = 1e-12  # A game is averaged in floats, so its 0 may come out as 2e-16.
_SIGNS = {"<=": "upper", "≤": "upper", ">=": "lower", "≥": "lower", "=": "exact"}
_ANSWER = re.compile(r"(<=|≤|>=|≥|=)?\s*[(\[]?(.*?)[)\]]?", re.S)
_OUTCOME = re.compile(r"\b(win|loss)(\s+by\s+\S+)?$")
_RULES = {
    "max": "is a MAX node, so it takes the largest of the values that its children give back",
    "min": "is a MIN node, so it takes the smallest of the values that its children give back",
    "chance": "is a chance node: multiply each child's value by its probability, and add them up",
    "player": "takes the whole tuple of the first child that is best for the player who moves",
}


class Verdict(NamedTuple):
    right: bool
    remark: str = ""


def mark(trace: dict[str, Any], values: dict[str, Any], cuts: list[Any]) -> dict[str, Any]:
    """A verdict on each mark and on each cut that was missed, in the order of the search."""
    nodes: list[Node] = trace["nodes"]
    ids = {str(node["id"]) for node in nodes}
    if not (
        all(type(cut) is int and 0 < cut < len(nodes) for cut in cuts)
        and all(key in ids and isinstance(text, str) for key, text in values.items())
    ):
        raise PlywiseError("The marks do not fit this tree.")
    answers = {int(key): text.strip() for key, text in values.items() if text.strip()}
    verdicts = _judge_cuts(trace, set(cuts), set(answers))
    blank = 0
    for node in nodes:
        if node["id"] in verdicts or not node["children"]:
            continue
        if node["id"] in answers:
            verdicts[node["id"]] = _judge_value(node, nodes, answers[node["id"]])
        elif not node["pruned"]:
            blank += 1
    last_step = {step["node"]: number for number, step in enumerate(trace["steps"])}

    def settled(id: int) -> float:
        return last_step[id] if id in last_step else settled(nodes[id]["parent"]) - 0.5

    right = sum(verdict.right for verdict in verdicts.values())
    return {
        "verdicts": [
            {"node": id, **verdicts[id]._asdict()} for id in sorted(verdicts, key=settled)
        ],
        "solved": right == len(verdicts) and not blank,
        "summary": _summary(right, len(verdicts) - right, blank),
    }


def _summary(right: int, wrong: int, blank: int) -> str:
    if not wrong and not blank:
        return "All correct: that is just what the search does."
    unvalued = f", {blank:,} still without a value" if blank else ""
    return f"{right:,} right, {wrong:,} to look at again{unvalued}."


def _judge_cuts(trace: dict[str, Any], cuts: set[int], answered: set[int]) -> dict[int, Verdict]:
    """A cut may be marked at its top, or on every leaf below it.

    One that is not marked is given away only once the student has valued the node that makes it.
    """
    nodes: list[Node] = trace["nodes"]
    covered = set(cuts)
    for node in reversed(nodes):
        if node["children"] and covered.issuperset(node["children"]):
            covered.add(node["id"])
    verdicts, under_a_mark = {}, set()
    for node in nodes[1:]:
        id, parent = node["id"], nodes[node["parent"]]
        if parent["id"] in cuts or parent["id"] in under_a_mark:
            under_a_mark.add(id)
        elif id in cuts and not node["pruned"]:
            verdicts[id] = Verdict(False, _why_searched(trace, node))
        elif node["pruned"] and not parent["pruned"]:
            if id in covered:
                verdicts[id] = Verdict(True)
            elif parent["id"] in answered:
                missed = f"The search never reaches {node['name']}. {parent['reason']}"
                verdicts[id] = Verdict(False, missed)
    return verdicts


def _why_searched(trace: dict[str, Any], node: Node) -> str:
    opening = f"The search does reach {node['name']}"
    if trace["algorithm"] != "alphabeta":
        return f"{opening}: this algorithm prunes nothing."
    parent = trace["nodes"][node["parent"]]
    if node["index"] == 0:
        return f"{opening}: a cut can only come after the first child of {parent['name']}."
    window = [step for step in trace["steps"] if step["node"] == parent["id"]][node["index"]]
    return (
        f"{opening}: by then {parent['name']} has \N{GREEK SMALL LETTER ALPHA} = {window['alpha']} "
        f"and β = {window['beta']}, and a cut needs \N{GREEK SMALL LETTER ALPHA} ≥ β."
    )


def _judge_value(node: Node, nodes: list[Node], answer: str) -> Verdict:
    name = node["name"]
    if node["pruned"]:
        return Verdict(False, f"The search never reaches {name}, so it gives it no value.")
    if answer == node["text"]:
        return Verdict(True)
    bound, numbers = _read(answer)
    if outcome := _OUTCOME.search(answer.lower()):
        if " ".join(outcome[0].split()) != node["text"].lstrip("≤≥"):
            return Verdict(False, _hint(node, nodes))
    elif not numbers:
        forms = "such as (1, 2, 6)" if isinstance(node["value"], list) else "such as 3, 1/2 or <=2"
        return Verdict(False, f"The mark on {name} is not a value, {forms}.")
    elif not _agrees(numbers, node):
        return Verdict(False, _hint(node, nodes))
    if bound == node["bound"] or (bound is None and node["bound"] == "exact"):
        return Verdict(True)
    if node["bound"] == "exact":
        return Verdict(False, f"The number is right, but the search knows {name} exactly.")
    only = f"The search only learns a bound on {name}: {node['text']}."
    return Verdict(True, f"The number is right. {only}") if bound is None else Verdict(False, only)


def _hint(node: Node, nodes: list[Node]) -> str:
    children = [nodes[id] for id in node["children"]]
    hint = f"Look again at {node['name']}. It {_RULES[node['kind']]}."
    if any(child["pruned"] for child in children):
        return f"{hint} Leave out those that are pruned: the search never sees them."
    if any(child["bound"] != "exact" for child in children):
        return f"{hint} A child that was cut short gives back its bound, not its true value."
    return hint


def _read(answer: str) -> tuple[str | None, list[float]]:
    """The bound that an answer claims, if any, and its numbers: none if it cannot be read."""
    found = _ANSWER.fullmatch(answer.replace("\N{MINUS SIGN}", "-").replace("∞", "inf"))
    assert found
    try:
        parts = [part.partition("/") for part in found[2].split(",")]
        return _SIGNS.get(found[1]), [float(over) / float(under or 1) for over, _, under in parts]
    except (ValueError, ZeroDivisionError):
        return _SIGNS.get(found[1]), []


def _agrees(numbers: list[float], node: Node) -> bool:
    value = node["value"]
    wanted = [float(each) for each in (value if isinstance(value, list) else [value])]
    return len(numbers) == len(wanted) and all(
        math.isclose(given, true, abs_tol=min(ROUNDING, abs(true) / 20) + _FLOAT_ERROR)
        for given, true in zip(numbers, wanted)
    )
