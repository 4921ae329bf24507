"""Judging a game of Go by simulations, and writing that into its SGF tree.

A move's comment gains a last line such as `Plywise: Black 38%. Mistake: D4 gives 55%.`
"""

import math
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from plywise.analysis.annotation import checksum
from plywise.analysis.mistakes import MISTAKES, Judgement
from plywise.core.limits import Limits
from plywise.core.playing import after
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.formats.sgf import SgfGame, add_line
from plywise.games.go import Go
from plywise.games.go.counting import final_count

_SIMULATIONS_A_PLY = 200
_SHARE_OF_BEST = 0.25  # Roughly how many of a search's simulations its value rests on.
_MARKS = {"blunder": ("BM", b"2"), "mistake": ("BM", b"1"), "inaccuracy": ("DO", b"")}
_MOVE_MARKS = ("BM", "DO", "IT", "TE")
# A private property, which names the mark that we added, or holds a best line's checksum.
_OUR_MARK = "PLYWISE"
_OUR_LIMITS = "PLYWISELIMITS"
_OUR_COMMENT = re.compile(
    rb"(?:\n\n|^)Plywise: (?:Best line\. )?Black \d+%\."
    rb"(?: (?:Blunder|Mistake|Inaccuracy): \w+ gives \d+%\.| Best move: \w+\.)?",
    re.MULTILINE,
)
_BEST = "Best line. "
_LONGEST_LINE = 8


def simulations(depth: int | None, nodes: int | None) -> int | None:
    """The limit that stands for both of these. A search of fixed depth sees nothing in Go."""
    Limits(None, depth, nodes)
    return nodes if depth is None else min(depth * _SIMULATIONS_A_PLY, nodes or sys.maxsize)


def judge_game(record: SgfGame, engine: Engine) -> list[Judgement]:
    """A move is worth what the position after it is worth, so most need only one search."""
    engine.clear()  # So that a game's values do not depend on the games before it.
    last: dict[Go, Result] = {}

    def search(state: Go) -> Result:
        # A pass is not held against a player: our rules would let the other win with dead stones.
        state = state.resumed()
        if state not in last:
            last.clear()
            last[state] = engine.search(state)
        return last[state]

    judgements = []
    for _, state, move in record.steps():
        if move is None:
            continue
        best = search(state)
        played = _result_of_move(state, move, search)
        if move != best.move and _loss(best, played) >= min(MISTAKES.values()):
            # A search flatters its own choice, so the two are compared from the same side.
            best = _result_of_move(state, best.move, lambda child: engine.search(child.resumed()))
        if move == best.move or played.value >= best.value:
            best = played
        judgements.append(Judgement(state, move, played, best, _loss(best, played)))
    return judgements


def annotate(record: SgfGame, judgements: list[Judgement], limits: str) -> None:
    """Replace any earlier annotations of ours. All else stays."""
    remove_ours(record)
    record.tree.get_root().set_raw(_OUR_LIMITS, limits.encode())
    nodes = [node for node in record.tree.get_main_sequence() if node.get_raw_move()[0]]
    for node, judgement in zip(nodes, judgements, strict=True):
        state, best, mistake = cast(Go, judgement.state), judgement.best, judgement.mistake
        remark = f"Black {_black_chance(judgement.played, state)}."
        if mistake:
            better = f"{state.format_move(best.move)} gives {_black_chance(best, state)}"
            remark += f" {mistake.capitalize()}: {better}."
            if not any(map(node.has_property, _MOVE_MARKS)):
                node.set_raw(*_MARKS[mistake])
                node.set_raw(_OUR_MARK, _MARKS[mistake][0].encode())
            # A variation starts from the node before, which lacks any stones set up in this one.
            if node.parent is not None and not node.has_setup_stones():
                line = add_line(node.parent, state, best.line[:_LONGEST_LINE])
                _add_comment(line[0], f"{_BEST}Black {_black_chance(best, state)}.")
                line[0].set_raw(_OUR_MARK, _line_checksum(line))
        _add_comment(node, remark)


def annotate_problem(record: SgfGame, state: Go, best: Result, limits: str) -> None:
    """Give the best move of a record that is only a position."""
    remove_ours(record)
    record.tree.get_root().set_raw(_OUR_LIMITS, limits.encode())
    remark = f"Black {_black_chance(best, state)}. Best move: {state.format_move(best.move)}."
    _add_comment(record.tree.get_last_node(), remark)


def remove_ours(record: SgfGame) -> str | None:
    """Take out our annotations, and give the limits under which they were made."""
    for node in record.tree.get_main_sequence():
        _remove_from(node)
    limits = record.tree.get_root().get_raw_property_map().pop(_OUR_LIMITS, None)
    return None if limits is None else str(limits[0].decode())


def _result_of_move(state: Go, move: int, search: Callable[[Go], Result]) -> Result:
    """For the mover."""
    child = after(state, move)
    reply = search(child)
    if child.outcome() is not None:  # Those who pass leave dead stones on the board.
        lead = final_count(child).margin * (1 - 2 * state.player)
        value = (lead > 0) - (lead < 0)
        return replace(reply, move=move, value=value, proven=False, plies=None, line=[move])
    plies = None if reply.plies is None else reply.plies + 1
    return replace(reply, move=move, value=-reply.value, plies=plies, line=[move, *reply.line])


def _loss(best: Result, played: Result) -> float:
    """Expected score lost, beyond two standard errors of the simulations."""
    samples = (max(1, _SHARE_OF_BEST * each.nodes) for each in (best, played) if not each.proven)
    error = math.sqrt(sum(0.25 / count for count in samples))
    return max(0.0, (best.value - played.value) / 2 - 2 * error)


def _black_chance(result: Result, state: Go) -> str:
    """Black's chance of winning."""
    return f"{(1 + result.value * (1 - 2 * state.player)) / 2:.0%}"


def _add_comment(node: Any, remark: str) -> None:
    *others, last = node.get_raw_list("C") if node.has_property("C") else [b""]
    gap = b"\n\n" if last else b""
    node.set_raw_list("C", [*others, last + gap + f"Plywise: {remark}".encode()])


def _remove_from(node: Any) -> None:
    for sibling in list(node.parent or ())[1:]:
        if sibling.has_property("C") and f"Plywise: {_BEST}".encode() in sibling.get_raw("C"):
            line = _first_line(sibling)
            stored = sibling.get_raw_property_map().pop(_OUR_MARK, None)
            is_unchanged = stored == [_line_checksum(line)]
            _remove_comment(sibling)
            # A line that someone has since changed, or written about, is theirs.
            if is_unchanged and all(map(_is_bare, line)):
                sibling.delete()
    if node.has_property(_OUR_MARK):
        for name in {node.get_raw(_OUR_MARK).decode()} & set(_MOVE_MARKS) & set(node.properties()):
            node.unset(name)
        node.unset(_OUR_MARK)
    _remove_comment(node)


def _remove_comment(node: Any) -> None:
    if node.has_property("C") and any(map(_OUR_COMMENT.search, node.get_raw_list("C"))):
        kept = [_OUR_COMMENT.sub(b"", text) for text in node.get_raw_list("C")]
        if any(kept):
            node.set_raw_list("C", kept)
        else:
            node.unset("C")


def _first_line(node: Any) -> list[Any]:
    line = [node]
    while len(line[-1]):
        line.append(line[-1][0])
    return line


def _line_checksum(line: list[Any]) -> bytes:
    return checksum(node.get_raw_move() for node in line).encode()


def _is_bare(node: Any) -> bool:
    """Whether it is a move and nothing more."""
    return len(node) <= 1 and len(node.properties()) == 1
