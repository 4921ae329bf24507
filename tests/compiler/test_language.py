"""Functions, generators, classes and control flow compile to what Python does."""

import copy
import functools
import itertools
import operator
import statistics
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple, TypedDict

import pytest

from plywise.core.keys import stable_key
from tests.compiler.harness import Cases, assert_same

cases = Cases()
NUMBERS = (0, 1, 2, 5)


class Step(NamedTuple):
    row: int
    column: int = 0

    def flipped(self):
        return Step(self.column, self.row)


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "S"

    @property
    def points(self):
        return min(self.rank, 3)


@dataclass
class Tally:
    total: int = 0
    items: list = field(default_factory=list)


class Forest:
    merges = 0

    def __init__(self, size):
        self.__parent = list(range(size))

    def find(self, node):
        if self.__parent[node] != node:
            self.__parent[node] = self.find(self.__parent[node])
        return self.__parent[node]

    def join(self, a, b):
        self.__parent[self.find(a)] = self.find(b)
        self.merges += 1

    @staticmethod
    def twice(n):
        return 2 * n


class NoisyForest(Forest):
    def join(self, a, b):
        super().join(b, a)


def scale(value, factor=2, *more, offset=0):
    return value * factor + sum(more) + offset


def neighbours(n):
    yield n - 1
    if n:
        yield n + 1
    yield from range(n)


def paths(n, prefix=()):
    if n == 0:
        yield prefix
    for step in (1, 2):
        if step <= n:
            yield from paths(n - step, (*prefix, step))


def four(n):
    yield n
    yield n + 1
    yield n * 2
    yield n - 3


def evens(n):
    return (i for i in range(n) if i % 2 == 0)


def adder(n):
    return lambda x: x + n


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


@functools.cache
def ring(n):
    return [(n + 1) % 6, (n - 1) % 6]


@cases(*NUMBERS)
def arguments(n):
    pair = [n, 3][: n + 2]
    tripled = functools.partial(scale, factor=3)
    return [
        scale(n),
        scale(n, offset=1),
        scale(n, 3, 4, 5),
        scale(*(n, 1)),
        tripled(n),
        Step(*pair),
    ]


@cases(*NUMBERS)
def loops_with_else(n):
    trail = []
    for i in range(n, -1, -1):
        if i == 3:
            break
        if i % 2:
            continue
        trail.append(i)
    else:
        trail.append(-1)
    while n < 4:
        n += 3
    else:
        trail.append(n)
    return trail


@cases(*NUMBERS)
def a_name_changes_type(n):
    x = n
    x = [x, x]
    if n > 1:
        x = None
    for _ in range(n):
        last = x
    return last


@cases(*NUMBERS)
def closures(n):
    calls = 0
    seen = []

    def visit(k, depth=0):
        nonlocal calls
        calls += 1
        seen.append(depth)
        return 1 if k < 2 else visit(k - 1, depth + 1) + visit(k - 2, depth + 1)

    late = lambda: n  # noqa: E731
    n += 1
    return [visit(n), calls, late(), adder(n)(1), *seen, is_even(n), *ring(n)]


@cases(*NUMBERS)
def generators(n):
    once = neighbours(n)
    total = sum(once)
    first = next((i for i in neighbours(n) if i > 2), None)
    direction = range(n) if n % 2 else reversed(range(n))
    return [total, sum(once), first, *evens(n), *direction, any((y := i) > 1 for i in four(n)), y]


@cases(*NUMBERS)
def a_generator_sees_changes_made_by_its_consumer(n):
    cells = [n, 0, 0, 0]
    for index in (i for i in range(3) if cells[i]):
        cells[index + 1] = cells[index] - 1
    return cells


@cases(*NUMBERS)
def recursive_generators(n):
    return list(paths(n))


@cases(1, 7)
def nested_generators(n):
    total = 0
    for a in four(n):
        for b in four(a):
            for c in four(b):
                for d in four(c):
                    for e in four(d):
                        total = (total * 3 + e) % 1009
    return total


@cases(*NUMBERS)
def iterators(n):
    numbers = list(range(n))
    return [
        [a * b for a, b in zip(numbers, reversed(numbers))],
        [i + a + b for i, (a, b) in enumerate(zip(evens(n), four(n)), start=1)],
        list(map(operator.sub, numbers, filter(None, numbers))),
        [a - b for a, b in itertools.product(numbers, repeat=2)],
        [10 * a + b for a, b in itertools.combinations(numbers, 2)],
        [a + 5 * b + 25 * c for a, b, c in itertools.permutations(numbers, 3)],
        list(itertools.chain(numbers, evens(n), (9,))),
        list(itertools.islice(itertools.count(n), 1, 6, 2)),
        list(itertools.takewhile(lambda i: i < 4, itertools.accumulate(numbers))),
        [b - a for a, b in itertools.pairwise(four(n))],
        [functools.reduce(operator.or_, numbers, 8)],
    ]


@cases(*NUMBERS)
def value_classes(n):
    step, card = Step(n)._replace(column=2), replace(Card(n), suit="H")
    best = max([Card(2), card], key=operator.attrgetter("points"))
    return [step.flipped(), step == (n, 2), card < Card(2), best, card in {Card(1, "H")}]


@cases(*NUMBERS)
def objects(n):
    forest, tally = NoisyForest(6), Tally()
    for i in range(n):
        forest.join(i, i + 1)
        tally.items.append(forest.find(i))
        tally.total += Forest.twice(i)
    return [forest.merges, tally.total, tally == Tally(), isinstance(forest, Forest), *tally.items]


@cases(None, "pass", 3, 7, (1, 2), (0, 2), ("drop", 1, 2), Step(4, 5), Card(9), 2.5)
def matching(move):
    match move:
        case None | "pass":
            return 0
        case int(n) if n > 5:
            return n
        case Step(row, column=5) | Card(rank=row):
            return -row
        case (0, n):
            return n
        case ("drop", *rest):
            return sum(rest)
        case (a, b):
            return a + b
    return "other"


@cases(*NUMBERS)
def assertions_and_raises(n):
    assert n != 1, f"not {n}"
    if n == 2:
        raise ValueError(str(n))
    try:
        return n + 1
    except TypeError:
        return 0


@cases(0, 1, 2, 5)
def handlers(n):
    trail = []
    try:
        trail.append([10, 20, 30][n] // n)
        trail.append({2: 7}[n])
    except (IndexError, ZeroDivisionError):
        trail.append(-1)
    except KeyError:
        trail.append(-2)
    else:
        trail.append(0)
    return trail


@cases(*NUMBERS)
def cleanups(n):
    trail = []
    for i in range(3):
        try:
            if i == n:
                continue
            if i > n:
                return trail
        finally:
            trail.append(i)
    return trail


def forwarded(*values, **named):
    return scale(*values, **named)


@cases(*NUMBERS)
def keywords_are_passed_on(n):
    return forwarded(n), forwarded(n, offset=4), operator.sub(*four(n)) if n > 9 else 0


@cases([], [1, 1, 2, 4, 4, 1])
def runs(items):
    kept = list(itertools.groupby(items))
    lengths = [len(list(run)) for _, run in itertools.groupby(items, key=lambda i: i % 2)]
    return [*lengths, *(key + sum(run) for key, run in kept)]


@cases([3, 1, 1])
def a_list_looks_empty_while_it_is_sorted(items):
    items.sort(key=lambda n: items.count(n))
    return items


class Illegal(ValueError):
    pass


def checked(n):
    if n > 1:
        raise Illegal(f"{n} is too far")
    return [4][n]


@cases(*NUMBERS)
def exceptions_cross_calls(n):
    with suppress(IndexError):
        try:
            return checked(n)
        except ValueError:
            return -1
    return -2


@functools.cache
def rays(n):
    return {step: [n + step, n + 2 * step] for step in (-1, 1)}


@cases(*NUMBERS)
def cached_tables(n):
    return [*rays(n)[1], *rays(3)[-1]]


@cases(*NUMBERS)
def shallow_copies(n):
    tally = Tally(n)
    twin, other = copy.copy(tally), replace(tally, total=7)
    twin.total += 1
    return [tally.total, twin.total, other.total, twin.items is tally.items, Step._make([n, 1])]


@dataclass(frozen=True)
class Tile:
    pips: int

    def __str__(self):
        return f"[{10 - self.pips}]"


@cases(*NUMBERS)
def a_value_is_formatted_by_its_own_str(n):
    return [tile.pips for tile in sorted([Tile(n), Tile(3)], key=str)], f"{Tile(n)}" == "[9]"


@cases(*NUMBERS)
def deep_copies_of_objects(n):
    table = {"row": [Purse() if cell < n else None for cell in range(3)], "spare": [Purse()]}
    twin = copy.deepcopy(table)
    for purse in filter(None, twin["row"]):
        purse.on_buy()
    return [[purse and purse.wood for purse in each["row"]] for each in (table, twin)]


class Colour(Enum):
    RED, BLUE = 1, 2


HAND = [Card(1, None), Card("skip", Colour.RED), Card(2, Colour.BLUE)]


@cases((HAND, HAND[0], [3, 4], 0), (HAND[1:], HAND[1], [1], 1))
def a_descent_into_mixed_data(hand, top, counts, turn):
    view = hand, top, list(counts), turn
    return stable_key(view), stable_key(
        (view, (top, Step(turn)), [hand], {turn: (top, 0.5)}, [view])
    )


class Rook:
    def reach(self):
        return 8


class Queen(Rook):
    def reach(self):
        return super().reach() * 2


class Pawn(TypedDict):
    rank: int


@cases(*NUMBERS)
def an_override_among_its_siblings(n):
    return (Queen() if n % 2 else Rook()).reach(), Pawn(rank=n)["rank"]


@cases(*NUMBERS)
def getters_medians_and_signs_of_counts(n):
    counts = Counter({1: n - 2, 2: 1 - n})
    got = operator.attrgetter("points", "suit.__class__")(Card(n))[0]
    return got, statistics.median(range(n)), list(+counts), list((-counts).items())


class Purse:
    def __init__(self):
        self.wood, self.clay, self.hand1, self.hand2 = 1, 2, 3, 4

    def on_buy(self):
        self.wood += 10

    def on_sell(self):
        self.clay += 20

    def describe(self):
        print(self)


@cases(*NUMBERS)
def attributes_by_computed_names(n):
    purse, good = Purse(), ("wood", "clay", "gold")[n % 3]
    getattr(purse, f"on_{('buy', 'sell')[n % 2]}")()
    if hasattr(purse, good):
        setattr(purse, good, getattr(purse, good) + 100)
    return purse.wood, purse.clay, getattr(purse, good, -1), getattr(purse, f"hand{n}")


@pytest.mark.parametrize(("function", "inputs"), cases)
def test_language_matches_python(function, inputs):
    assert_same(function, inputs)


def asks_what_things_have(n):
    squares, double = (i * i for i in range(n)), lambda i: 2 * n
    names = ("__iter__", "__call__", "__dataclass_fields__")
    return (
        (hasattr(squares, names[0]), hasattr(squares, names[1]), hasattr(squares, names[2])),
        (hasattr(double, names[0]), hasattr(double, names[1]), hasattr(double, names[2])),
    )


def test_generators_and_closures_have_pythons_attributes():
    assert_same(asks_what_things_have, [(2,)])
