"""Running a function both ways, to compare what it returns."""

import linecache

import pytest

from plywise.compiler import Fault, NotCompilable, Slots, boundary, compile_methods, shape_of
from plywise.core.game import Game


class Arguments(Game):
    """A position, since code that is handed one is compiled as a user's rules are."""

    values: tuple = ()


class Bench:
    def __init__(self, function, argument_shape, result_shape):
        self.function = function
        self.arguments = Slots(argument_shape, 1)
        self.results = Slots(result_shape, 1)

    def run(self):
        self.apply(self.arguments[0])

    @boundary
    def apply(self, arguments):
        self.results[0] = _call(arguments, self.function)


def _call(arguments, function):
    return function(*arguments.values)


def outcomes(function, inputs):
    """For each tuple of arguments: what Python gives or raises, and what compiled code does.

    Raises NotCompilable if the function is declined.
    """
    positions = [Arguments(values=tuple(values)) for values in inputs]
    expected = []
    for position in positions:
        try:
            expected.append(function(*position.copy().values))
        except Exception as error:
            expected.append(error)
    results = [result for result in expected if not isinstance(result, Exception)]
    bench = Bench(function, shape_of(positions, roomy=True), _result_shape(results))
    try:
        program = compile_methods(bench, "run")
    except NotCompilable as refusal:
        raise refusal.__cause__ or refusal from None  # A crash must not pass for a refusal.
    actual = []
    for position in positions:
        bench.arguments[0] = position
        try:
            program.call(bench, "run")
            actual.append(bench.results[0])
        except Fault as fault:
            actual.append(fault)
    return list(zip(expected, actual))


def _result_shape(results):
    # With room for every number, a wrong one shows as a difference and not as a fault.
    return shape_of([*filter(_is_storable, results), 2**62, 0.5, True, None], roomy=True)


def _is_storable(result):
    try:
        shape_of([result])
    except Exception:
        return False
    return True


def assert_same(function, inputs):
    """Compiled code gives Python's very result, and trips a guard just where Python raises."""
    for values, (expected, actual) in zip(inputs, outcomes(function, inputs)):
        if isinstance(expected, Exception):
            assert isinstance(actual, Fault), f"{values}: Python raised {expected!r}"
        else:
            assert repr(actual) == repr(expected), f"{values}: {actual!r} is not {expected!r}"


def function_from(parameters, lines, **names):
    """A function with this body, whose source the compiler can find."""
    source = f"def generated({parameters}):\n" + "".join(f"    {line}\n" for line in lines)
    file = f"<generated {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names["generated"]


class Cases(list):
    """Functions to compare, each with its inputs. `@cases(1, 2)` gives one argument each time."""

    def __call__(self, *inputs):
        def register(function):
            single = function.__code__.co_argcount == 1
            rows = [(value,) for value in inputs] if single else list(inputs)
            self.append(pytest.param(function, rows, id=function.__name__))
            return function

        return register
