"""Which nodes a picture shows, when the tree is too large to show whole."""

from plywise.explanations.tracing import Trace, Visit

Path = tuple[int, ...]
"""The children that lead from the root to a node."""


def opened_nodes(trace: Trace, most: int) -> set[Path] | None:
    """The nodes whose children are shown, or None for all.

    The chosen line opens first. Then the searched nodes do, a whole level at a time, so that
    siblings look alike.
    """
    if trace.root.tree.size <= most:
        return None
    opened: set[Path] = set()
    room = most - 1

    def open_all(nodes: list[tuple[Path, Visit]]) -> bool:
        nonlocal room
        closed = [(path, visit) for path, visit in nodes if path not in opened]
        needed = sum(len(visit.tree.children) for _, visit in closed)
        if needed > room:
            return False
        room -= needed
        opened.update(path for path, _ in closed)
        return True

    line, visit = trace.line(), trace.root
    for ply, index in enumerate(line):
        if not open_all([(tuple(line[:ply]), visit)]):
            break
        visit = visit.children[index]
    level: list[tuple[Path, Visit]] = [((), trace.root)]
    while level and open_all(level):
        level = [
            ((*path, index), child)
            for path, visit in level
            for index, child in enumerate(visit.children)
        ]
    return opened
