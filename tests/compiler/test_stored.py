"""Sets and dicts as a position's fields."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import pytest

from plywise.compiler import Fault, NotCompilable, compile_methods, digest, shape_of
from tests.compiler.harness import Arguments, Bench, Cases, outcomes

cases = Cases()
STONES = ({8, 0, 3}, set(), {5})
NEIGHBOURS = {n: {n - 1, n + 1} for n in range(12)}


@dataclass(frozen=True)
class Wall:
    row: int
    across: bool


@cases(({(0, 1), (2, 2)}, (1, 1)), ({(0, 1), "pass"}, (0, 1)), (set(), (2, 1)))
def a_set_changes_in_place(cells, cell):
    before = [len(cells), cell in cells, (9, 9) in cells, (0, True) in cells]
    cells ^= {cell}
    cells -= {"pass"}
    cells.add((2, 2))
    return before, cells


@cases(({frozenset({0, 1}), frozenset({2, 3})}, {Wall(0, True), Wall(2, False)}, 2))
def keys_may_be_frozensets_and_dataclasses(edges, walls, n):
    edges.add(frozenset((n, 0)))
    walls.remove(Wall(n, False))
    return edges, [frozenset((1, 0)) in edges, n in edges, Wall(n - 2, True) in walls, len(walls)]


@cases(({"b": [1], "a": [], "c": [2, 3]}, "a"), ({"c": [4]}, "b"), ({}, "c"))
def a_dict_keeps_its_order(hands, name):
    old = hands.pop(name, [0])
    hands["b"] = hands[name] = old
    hands[name].append(7)
    return hands, list(hands)


@cases((Counter("abb"), defaultdict(int, {3: 1, 0: 2}), 1))
def counters_and_defaults(letters, scores, n):
    letters.subtract("ba")
    scores[n] += letters["b"] + letters["z"]
    return letters, scores, list(scores)


@cases(*STONES)
def loops_whose_order_cannot_matter(stones):
    total = 0
    for stone in stones:
        near = NEIGHBOURS[stone] & {4, 9}
        total += len(near)
    doubled = {2 * stone for stone in stones if stone}
    least = min((stone % 3 for stone in stones), default=None)
    by_key = [*sorted(stones, key=lambda n: -n), max(stones, key=abs, default=0), sum(stones)]
    return [*by_key, total, least, any(n > 6 for n in doubled), *sorted([-n for n in doubled])]


@pytest.mark.parametrize(("function", "inputs"), cases)
def test_fields_match_python(function, inputs):
    for expected, actual in outcomes(function, inputs):
        assert actual == expected


def depends_on_order(stones, way):
    seen = []
    if way == 0:
        return [*{stone + 8 for stone in stones}]
    if way == 1:
        return sum(stone / 10 for stone in stones)
    if way == 2:
        return all(not seen.append(stone) for stone in stones) and seen
    if way == 3:
        for stone in stones:
            last = stone
        return last
    if way == 4:
        return max(stone == 3 or stone % 2 + 1 for stone in stones)
    if way == 5:
        seen.extend(stones)
        return seen
    if way == 6:
        return sorted(stones, key=lambda stone: stone % 8)
    if way == 7:
        return min(stones, key=lambda stone: stone % 8)
    for stone in stones:
        if stone:
            return stone
    return None


def test_a_program_knows_where_a_sets_order_may_show():
    def in_every_way(stones):
        return depends_on_order(stones, len(stones))

    def harmless(stones):
        return len(stones), sorted(stones), min(stones), any(stones), 3 in stones

    assert len({place.line for place in set_loops(in_every_way, STONES[0])}) == 9
    assert not set_loops(harmless, STONES[0])


def set_loops(function, stones):
    bench = Bench(function, shape_of([Arguments(values=(stones,))]), shape_of([None]))
    return compile_methods(bench, "run").set_loops


def meddles(stones, marks, way):
    if way == 0:
        stones.add(True)  # It would come back as 1.
    elif way == 1:
        stones.add(99)
    else:
        for key in marks:
            marks[key] = marks.pop(key)


def test_what_flat_memory_cannot_keep_trips_a_guard():
    results = outcomes(meddles, [({0, 2}, {1: 1, 2: 2}, way) for way in range(3)])
    assert [type(actual) for _, actual in results] == [Fault] * 3


@dataclass
class Board:
    marks: dict


def hashed(board):
    return digest(board), digest(board.marks)


def test_the_order_of_a_dict_is_no_part_of_its_digest():
    boards = [(Board(marks),) for marks in ({1: "x", 2: "o"}, {2: "o", 1: "x"}, {1: "o", 2: "x"})]
    first, same, other = (actual for _, actual in outcomes(hashed, boards))
    assert first == same
    assert first[0] != other[0]
    assert first[1] != other[1]


def test_keys_that_cannot_be_ranked_or_listed_are_declined():
    with pytest.raises(NotCompilable, match="a set whose keys are floats or objects"):
        shape_of([{0.5, 1e9}])
