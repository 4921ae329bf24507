import random

import pytest

from plywise.compiler import Array, Fault, compile_methods
from plywise.compiler.vectors import (
    LANES,
    load,
    positive_lanes,
    splat,
    square_root,
    store,
    total,
    where_positive,
)


class Kernels:
    def __init__(self):
        dice = random.Random(1)
        self.numbers = Array("float32", 3 * LANES)
        for index in range(2 * LANES):
            self.numbers[index] = dice.uniform(-2, 2)

    def mix(self, start: int):
        one, other = load(self.numbers, 0), load(self.numbers, start)
        blend = splat(0.5)
        for _ in range(3):
            blend += where_positive(one, other) * 3 - one / square_root(other * other + 1.0)
        store(self.numbers, 2 * LANES, blend)
        return total(blend), positive_lanes(blend), self.numbers[2 * LANES + 5]


@pytest.mark.parametrize("start", [0, 7, LANES])
def test_compiled_vectors_agree_with_the_interpreters(start):
    compiled, interpreted = Kernels(), Kernels()
    answer, expected = (
        compile_methods(compiled, "mix").call(compiled, "mix", start),
        interpreted.mix(start),
    )
    assert answer[1] == expected[1] and answer[::2] == pytest.approx(expected[::2], rel=1e-4)
    assert list(compiled.numbers.items) == pytest.approx(list(interpreted.numbers.items), abs=1e-5)


@pytest.mark.parametrize("start", [-1, 2 * LANES + 1])
def test_a_vector_must_lie_within_its_array(start):
    kernels = Kernels()
    with pytest.raises(IndexError):
        kernels.mix(start)
    with pytest.raises(Fault):
        compile_methods(kernels, "mix").call(kernels, "mix", start)
