"""Reading a result from the threads' trees. `family` and `ranked` can also be compiled."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from plywise.algorithms.job import Job
from plywise.algorithms.mcts.simulator import Simulator
from plywise.algorithms.mcts.tree import Tree
from plywise.core.game import CHANCE
from plywise.core.limits import MAX_PLY
from plywise.core.result import Result


class Candidate(NamedTuple):
    """What all the trees know of one move."""

    visits: int
    means: list[float]
    proof: int
    prior: float
    thread: int
    """Whose tree knows most. There the move is `node`."""
    node: int


def root_moves(crew: Sequence[Simulator], player: int) -> list[Candidate]:
    """The root's moves, best first."""
    families = [family(w.tree, w.tree.root, thread) for thread, w in enumerate(crew)]
    pooled = families[0] if len(crew) == 1 else [_pooled(views) for views in zip(*families)]
    return ranked(pooled, player, crew[0])


def result_of(name: str, job: Job, crew: Sequence[Simulator]) -> Result:
    leader, player = crew[0], job.state.player
    moves = root_moves(crew, player)
    depth = max(1, *(worker.deepest for worker in crew))
    if player == CHANCE:
        known = [move for move in moves if move.visits or move.proof] or moves
        values = _average(known, [move.prior for move in known])
        return job.result_for_all(
            name, values, [], depth=depth, proven=all(move.proof for move in moves)
        )

    def result(move: Candidate, proven: bool) -> Result:
        # A proof shows a way to the end. Only the shortest of all is sure to be perfect play.
        plies = 1 if proven and move.proof == 1 else None
        line = _line(job, crew[move.thread], move.node)
        found = job.result_for_all(name, move.means, line, depth=depth, proven=proven, plies=plies)
        return replace(found, visits=move.visits)

    best = moves[0]
    proven = is_proven(moves, player, leader)
    others = tuple(result(move, move.proof > 0) for move in moves[1 : job.options.lines])
    return replace(result(best, proven), alternatives=others)


def is_proven(moves: list[Candidate], player: int, worker: Simulator) -> bool:
    """Whether the first of some ranked moves is."""
    is_unbeatable = moves[0].proof > 0 and moves[0].means[player] >= worker.unbeatable(player)
    return is_unbeatable or all(move.proof for move in moves)


def family(tree: Tree, node: int, thread: int = 0) -> list[Candidate]:
    return [
        Candidate(
            tree.visits[child],
            [tree.mean(child, player) for player in range(tree.players)],
            tree.proof[child],
            tree.prior[child] if tree.has_priors else 0.0,
            thread,
            child,
        )
        for child in tree.children(node)
    ]


def _pooled(views: Sequence[Candidate]) -> Candidate:
    visits = sum(view.visits for view in views)
    if proofs := [view for view in views if view.proof]:
        return min(proofs, key=lambda view: view.proof)._replace(visits=visits)
    means = _average(views, [view.visits for view in views]) if visits else views[0].means
    return max(views, key=lambda view: view.visits)._replace(visits=visits, means=means)


def _average(moves: Sequence[Candidate], weights: Sequence[float]) -> list[float]:
    columns = zip(*(move.means for move in moves))
    total = math.fsum(weights)
    return [math.fsum(m * w for m, w in zip(means, weights)) / total for means in columns]


def ranked(moves: list[Candidate], player: int, worker: Simulator) -> list[Candidate]:
    """Open moves go by their visits. A proven one goes before the first that it is as good as."""
    if player == CHANCE:
        return moves
    unsure = [move for move in moves if not move.proof]
    unsure.sort(key=lambda move: (move.visits, move.means[player], move.prior), reverse=True)
    sure = _ranked_proofs([move for move in moves if move.proof], player)
    worst = -worker.unbeatable(1 - player)
    ordered = []
    for move in unsure:
        while sure and worst < sure[0].means[player] >= move.means[player]:
            ordered.append(sure.pop(0))
        ordered.append(move)
    return ordered + sure


def _ranked_proofs(moves: list[Candidate], player: int) -> list[Candidate]:
    """In the order that `Tree.settle` chooses by."""
    results = [move.means for move in moves]

    def order(move: Candidate) -> tuple[float, int, float]:
        return -move.means[player], results.index(move.means), move.means[player] * move.proof

    return sorted(moves, key=order)


def _line(job: Job, worker: Simulator, node: int) -> list[Any]:
    """The most visited path, or the proof, up to the first move of chance."""
    tree = worker.tree
    line, longest = [tree.moves[node]], job.limits.depth or MAX_PLY
    while tree.count[node] and tree.mover[node] != CHANCE and len(line) < longest:
        children = tree.children(node)
        if any(tree.proof.items[children.start : children.stop]):
            node = ranked(family(tree, node), tree.mover[node], worker)[0].node
        else:
            node = max(children, key=tree.visits.items.__getitem__)
        if not (tree.visits[node] or tree.proof[node]):
            break
        line.append(tree.moves[node])
    return line
