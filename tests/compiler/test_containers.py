"""Compiled lists, tuples, sets, dicts and deques behave as Python's do."""

import copy
import heapq
import random
from bisect import bisect_left, insort
from collections import Counter, defaultdict, deque
from itertools import product, zip_longest

import pytest

from tests.compiler.harness import Cases, assert_same

cases = Cases()
LISTS = ([], [3], [2, 1, 2], [5, -1, 4, 4, 0, 9, 7, 1, 1, 8, 3, 2, 6, 0, 5, 7, 3, 9])
GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
RAGGED = [(1,), (), (2, 3, 4), (5, 6)]
STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1), "stay": (0, 0)}
CELLS = {(r, c): 3 * r + c for r in range(3) for c in range(3)}
SPARSE = {n**7: n for n in range(9)}
LINKS = {0: {1, 2}, 1: {0}, 2: {0, 1}}
CORNERS = frozenset({0, 2, 6, 8})
NAMED_ROWS = [{"a": n, "b": -n} for n in range(12)]
SLICES = [slice(1, None), slice(0, 3, 2)]
MAZE = ["#..", ".#.", "..#"]


def scripts(count):
    dice = random.Random(0)
    return [
        [(dice.randrange(9), dice.randrange(-40, 200)) for _ in range(60)] for _ in range(count)
    ]


@cases(*product(LISTS, (-4, -1, 0, 2, 30)))
def list_methods(items, n):
    items = list(items)
    items.insert(n, 7)
    items.extend(items)
    items += (n,)
    items.remove(7)
    items.reverse()
    return [items.count(2), items.index(7), n in items, items.pop(), items.pop(n), *items]


@cases(*product(LISTS, (-4, 0, 2, 30)))
def a_positions_own_list_grows_and_shrinks(items, n):
    items.append(n)
    items.insert(0, 1)
    items.pop(1)
    del items[-1]
    items.sort()
    return items


@cases(*product(LISTS[2:], (None, -2, 1, 40), (None, -1, 3), (None, -2, -1, 2)))
def slices(items, start, stop, step):
    rest = list(items)
    del rest[start:stop:step]
    spliced = list(items)
    spliced[start:stop] = [0, 0]
    return [items[start:stop:step], rest, spliced, list(range(9)[start:stop:step])]


@cases(*product(LISTS, repeat=2))
def list_operators(a, b):
    return [a + b == b + a, a < b, a >= b, a != b, tuple(a) <= tuple(b), len(a * 2), a == tuple(b)]


@cases(*LISTS)
def ordering(items):
    by_parity = sorted(items, key=lambda n: n % 2, reverse=True)
    pairs = sorted((n % 3, -n) for n in items)
    extremes = [min(items, default=0), max(items, key=lambda n: n % 5, default=0), max(3, 1, 2)]
    return [sorted(items), by_parity, [b for _, b in pairs], extremes, list(reversed(items))]


@cases(*LISTS)
def heaps_and_bisection(items):
    heap, ordered = list(items), []
    heapq.heapify(heap)
    heapq.heappush(heap, 4)
    least = heapq.heappop(heap)
    for n in items:
        insort(ordered, n)
    return [heap, ordered, [least, bisect_left(ordered, 4)]]


@cases(*LISTS)
def unpacking(items):
    first, *middle, last = items
    (a, b), c = (first, last), middle
    return [b, *c, a]


@cases(0, 1, 3)
def tuples_grow(count):
    path = ()
    for n in range(count):
        path += (n, "x")
    return path, path[::-1], path == (0, "x")


@cases(GRID)
def an_old_reference_keeps_the_old_row(grid):
    old = grid[0]
    grid[0] = [0, 0, 0]
    return [old, grid[0]]


@cases(GRID)
def a_stored_list_is_still_the_same_list(grid):
    row = [0, 0, 0]
    grid[1] = grid[2] = row
    row[0] = 5
    grid[2][1] = 6
    result = copy.copy(grid[1])
    return [result, grid[2]]


@cases(GRID)
def rows_swap(grid):
    grid[0], grid[2] = grid[2], grid[0]
    grid.reverse()
    return grid


@cases(GRID)
def grids_turn_and_copy(grid):
    twin = copy.deepcopy(grid)
    twin[0][0] = 0
    turned = [list(row) for row in zip(*twin[::-1])]
    shared = [[0] * 3] * 2
    shared[0][1] = 1
    return turned + [list(column) for column in zip(*grid)] + shared


@cases(-5, -1, 0, 1, 2, 4)
def constant_tables(n):
    return [GRID[n][-1], len(RAGGED[n]), sum(RAGGED[n]), NAMED_ROWS[n]["b"], MAZE[n][n]]


@cases(*product(("N", "stay", "Q"), (0, 2, 128)))
def constant_dicts_and_sets(key, n):
    found = [CELLS.get((n, 1)), SPARSE.get(n, -1), n in CORNERS, key in STEPS, (n, n) in CELLS]
    return [*found, *STEPS[key], *LINKS[n], len(LINKS[n] & CORNERS), *STEPS, *CELLS.values()]


@cases(*scripts(150))
def sets_keep_cpythons_order(script):
    one, other = set(), set()
    for action, n in script:
        if action < 3:
            one.add(n)
        elif action == 3:
            other.add(n % 50)
        elif action == 4 and one:
            other.add(one.pop())
        elif action == 5:
            one.discard(n % 50)
        elif action == 6 and n % 4 == 0:
            one |= other
        elif action == 7 and n % 4 == 0:
            one -= other
        elif action == 8 and n % 5 == 0:
            other = (other | one, other - one, other & one, set(one))[n % 4]
    return [list(one), list(other), [n for _, n in {(n % 7, n) for _, n in script}]]


@cases(*product(LISTS, repeat=2))
def set_relations(a, b):
    one, other = set(a), frozenset(b)
    words = {"a", "b" if a else "c"}
    return [one == other, one < other, one.isdisjoint(b), *sorted(one ^ other), *sorted(words)]


@cases(*scripts(5))
def dicts_keep_their_order(script):
    seen = {}
    for action, n in script:
        if action < 6:
            seen[n % 23, "k"] = seen.get((n % 23, "k"), 0) + 1
        else:
            seen.pop((n % 23, "k"), None)
    values = seen.values()
    return [[n for n, _ in seen], [*values, *values], list({v: k[0] for k, v in seen.items()})]


@cases(*LISTS)
def counters_and_defaults(items):
    groups = defaultdict(list)
    for n in items:
        groups[n % 3].append(n)
    counts = Counter(items)
    return [*groups.values(), [n for n, _ in counts.most_common(3)], [counts[99], len(counts)]]


@cases(*LISTS)
def deques(items):
    queue = deque(items)
    queue.appendleft(1)
    queue.rotate(2)
    order = []
    while queue:
        n = queue.popleft()
        order.append(n)
        if n > 6:
            queue.append(n - 5)
    return order


@cases([], ["X", "X", "X"], ["O", "X", "X", ".", "X", "X"], ["ab", "", "c"], ["X", 1])
def lines_are_found_in_joined_strings(cells):
    line = "".join(cells)
    found = [line == "XXX", "XX" in line, line in ("abc", ""), line != "".join(reversed(cells))]
    return [*found, line.count("X"), line.count(""), "-".join(cells).find("-X"), bool(line), *line]


@cases([8, 0, 16, 24, 3])
def a_set_joined_with_itself_keeps_its_order(items):
    numbers = set(items)
    return list(numbers | numbers)


@cases([3, 1, 2], [1, 2])
def an_intersection_stops_reading_once_it_is_full(items):
    read = []
    common = {3}.intersection(n for n in items if not read.append(n))
    return [list(common), read, [items.index(2, -1)]]


@cases(0, 1, 2)
def what_python_rejects_is_not_given_a_value(which):
    numbers, queue = {which}, deque([1, 2])
    if which == 0:
        numbers.insert(3)
    for _ in queue:
        if which == 1:
            queue.rotate(1)
    return len(numbers)


@cases(*LISTS[:3])
def other_ways_to_make_dicts(items):
    distances = defaultdict(lambda: 99)
    for n in items:
        distances[n] -= n
    merged = {**distances, 2: 0, **dict(N=1, E=len(items))}  # noqa: C408
    tests = [lambda n: n + 1, lambda n: -n]
    padded = [a + b for a, b in zip_longest(items, (1, 2), fillvalue=50)]
    return [*merged, *merged.values(), *(test(3) for test in tests), *padded]


@cases(*LISTS[1:3])
def counters_combine(items):
    counts, pair = Counter(items), Counter({2: 2, 3: -1})
    return [*(counts - pair).elements(), *(counts & pair).values(), counts <= pair]


@cases(*product(LISTS[:3], (0, 2)))
def starred_arguments_of_any_length(items, n):
    rows = [*product(items, repeat=n), *product(*[range(item) for item in items])]
    common = set.intersection(*[{*items, n}, {0, 2}])
    return [[sum(row) for row in rows], sorted(common), [max(n, -1, *items)]]


@cases(*product([bytearray(b"\0\7\xff")], (-1, 3, 256)))
def bytearrays(cells, n):
    cells[0] = n
    other = bytearray(2)
    other.append(cells.count(7))
    return [
        *cells[::-1],
        *other,
        7 in cells,
        cells == bytes([3, 7, 255]),
        sum(cells[SLICES[n % 2]]),
    ]


@cases(*product((deque(maxlen=3), deque([5, 1, 2], 3)), (1, 4)))
def deques_with_a_maxlen(recent, n):
    recent.append(n)
    latest = deque(range(n), maxlen=2)
    latest += recent
    recent.extend(recent)
    return recent, latest, recent.count(n), recent.maxlen


@cases(0, 1)
def a_union_widens_without_losing_its_tag(n):
    held = [None, (n,)]
    move = "pass" if n else (n, n, n)
    held.append(move)
    return held[-1]


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "inputs"), cases)
def test_containers_match_python(function, inputs):
    assert_same(function, inputs)
