"""Random programs give Python's result when compiled, or are declined, or trip a guard."""

from collections import Counter
from contextlib import suppress
from functools import partial

import pytest

from plywise.compiler import Fault, NotCompilable, Slots, boundary, compile_methods, shape_of
from tests.compiler import generator
from tests.compiler.harness import outcomes

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


class Table:
    """Plays the move that a position holds, on the position itself, as a search does."""

    def __init__(self, positions, results):
        self.positions = Slots(shape_of(positions, roomy=True), 1)
        self.results = Slots(shape_of([None, *results], roomy=True), 1)

    def run(self):
        self.play(self.positions[0])

    @boundary
    def play(self, position):
        result = position.play(position.move)
        self.results[0] = result


def play(position):
    return position.play(position.move), position


def play_outcomes(positions):
    """As `outcomes`, for what `play` returns and the position that it leaves."""
    expected, storable = [], []
    for position in positions:
        try:
            expected.append(play(position.copy()))
        except Exception as error:
            expected.append(error)
            continue
        with suppress(NotCompilable):
            shape_of(expected[-1])
            storable.append(expected[-1])
    table = Table(positions, [result for result, _ in storable])
    program = compile_methods(table, "run")
    actual = []
    for position in positions:
        table.positions[0] = position
        try:
            program.call(table, "run")
            actual.append((table.results[0], table.positions[0]))
        except Fault as fault:
            actual.append(fault)
    return list(zip(expected, actual))


def compare(run_both_ways, inputs, source):
    """Count the calls that Python answers, and those that compiled code answers too."""
    try:
        pairs = run_both_ways(inputs) if inputs else []
    except NotCompilable as refusal:
        assert refusal.__cause__ is None, "the compiler crashed"
        return Counter()
    tally = Counter(compiled=bool(pairs))
    for values, (expected, actual) in zip(inputs, pairs):
        tally["answered by Python"] += not isinstance(expected, Exception)
        if not isinstance(actual, Fault):
            assert repr(actual) == repr(expected), f"{values}\n{source[len(generator.LIBRARY) :]}"
            tally["answered by both"] += 1
    return tally


def assert_mostly_compiled(tally, programs):
    """Declining everything, or tripping a guard on every call, would also never differ."""
    assert tally["compiled"] >= 0.75 * programs
    assert tally["answered by both"] >= 0.6 * tally["answered by Python"]
    assert tally["answered by both"] >= 4 * programs


@pytest.mark.slow
def test_random_functions_never_differ_from_python(tmp_path):
    seeds, tally = range(12), Counter()
    for seed in seeds:
        source = generator.function_source(seed)
        function = generator.load(tmp_path / f"function_{seed}.py", source).program
        inputs = [row for row in generator.inputs(seed) if generator.is_brief(function, *row)]
        tally += compare(partial(outcomes, function), inputs, source)
    assert_mostly_compiled(tally, len(seeds))


@pytest.mark.slow
def test_random_moves_that_rebind_fields_never_differ_from_python(tmp_path):
    seeds, tally = range(8), Counter()
    for seed in seeds:
        source = generator.game_source(seed)
        game = generator.load(tmp_path / f"game_{seed}.py", source).Generated
        positions = [p for p in generator.game_inputs(game, seed) if generator.is_brief(play, p)]
        tally += compare(play_outcomes, positions, source)
    assert_mostly_compiled(tally, len(seeds))
