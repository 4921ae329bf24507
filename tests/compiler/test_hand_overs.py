"""What the compiler leaves to Python, when it compiles or when a guard trips."""

import copy
import random

import pytest

from plywise.compiler import Fault, NotCompilable
from tests.compiler.harness import outcomes
from tests.compiler.test_language import Purse, four, rays

HISTORY = []


def builds_text(n):
    return len(str([n]))


def rolls(n):
    return random.randrange(n + 1)


def changes_a_global(n):
    HISTORY.append(n)


def changes_what_is_cached(n):
    if n > 100:  # Otherwise Python's own run would change it first, which is refused sooner.
        rays(n)[1].append(n)


def backtracks(path, n):
    if n == 0:
        yield path
    for step in range(n):
        path.append(step)
        yield from backtracks(path, step)
        path.pop()


def reads_what_a_recursive_generator_changes(n):
    return [len(path) for path in backtracks([], n)]


@pytest.mark.parametrize(
    ("function", "reason", "culprit"),
    [
        (builds_text, "a string of a list cannot be compiled", "str([n])"),
        (rolls, "randrange() cannot be compiled", "random.randrange(n + 1)"),
        (changes_a_global, "shared between positions", "HISTORY.append(n)"),
        (changes_what_is_cached, "cached function", "rays(n)"),
        (reads_what_a_recursive_generator_changes, "recursive generator", "backtracks("),
    ],
)
def test_code_outside_the_subset_is_declined_at_its_line(function, reason, culprit):
    rays.cache_clear()
    with pytest.raises(NotCompilable) as refusal:
        outcomes(function, [(2,)])
    assert reason in refusal.value.reason
    assert culprit in refusal.value.location.excerpt()


def resumes_a_generator(n):
    numbers = four(n)
    return next(numbers) + next(numbers)


def pairs_from_one_iterator(n):
    numbers = four(n)
    return list(zip(numbers, numbers))


def finds_nan(n):
    nan = float("nan") * n
    return nan in [nan]


def descends(n):
    return 1 + descends(n + 1)


def names_what_was_not_foreseen(n):
    return getattr(Purse(), "wo" * (n // 2) + "od", 0)


def copies_one_object_twice(n):
    return len(copy.deepcopy([[Purse()], [Purse()] * n]))


ONE_ROW_THRICE = [[0] * 3] * 3


def copies_a_constant_grid(n):
    return copy.deepcopy(ONE_ROW_THRICE)[n][0]


def hoards(n):
    return len([0] * 10_000_000 * n)


@pytest.mark.parametrize(
    "function",
    [
        resumes_a_generator,
        pairs_from_one_iterator,
        finds_nan,
        descends,
        hoards,
        copies_a_constant_grid,
        copies_one_object_twice,
        names_what_was_not_foreseen,
    ],
)
def test_what_only_python_can_finish_trips_a_guard(function):
    [(_, actual)] = outcomes(function, [(2,)])
    assert isinstance(actual, Fault)
    assert actual.subject.values == (2,)
