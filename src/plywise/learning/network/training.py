"""Fitting a network to recent positions by Adam. This is compiled."""

import math
import random
from array import array
from itertools import chain
from typing import Final

from plywise.compiler import Array, inline
from plywise.compiler.vectors import (
    LANES,
    Vector,
    load,
    splat,
    square_root,
    store,
    total,
    where_positive,
)
from plywise.core.bits import Bits
from plywise.evaluators.network.evaluator import Layers
from plywise.evaluators.network.inputs import NO_PARENT
from plywise.evaluators.network.model import (
    GAIN,
    HIDDEN_BIASES,
    OUTPUT_BIASES,
    OUTPUTS,
    UNITS,
    Design,
)
from plywise.learning.network.symmetry import Permutation

_REPLAY_BYTES: Final = 128 << 20
_MOST_SAMPLES: Final = 1 << 21

_FULL_PACE: Final = 4
_MOMENTUM: Final = 0.9
_MEMORY: Final = 0.999
# Adam's epsilon, squared. These also keep the moments from becoming subnormal, which is very slow.
_LEAST_SQUARE: Final = 1e-12
_LEAST_SLOPE: Final = 1e-20


def first_weights(design: Design, seed: int) -> bytes:
    """Random, but for the outputs. So it begins by knowing nothing, or just the game's estimate."""
    dice, inputs = random.Random(seed), design.inputs

    def noise(count: int, reach: float) -> list[float]:
        return [reach * (2 * dice.random() - 1) for _ in range(count)]

    numbers = array("f")
    for parent in inputs.parents(0):
        numbers.extend(noise(UNITS, 0.05) if parent == NO_PARENT else [0.0] * UNITS)
    numbers.extend(noise(UNITS, 0.05))
    for _ in range(design.players + 1):
        numbers.extend(noise(HIDDEN_BIASES, math.sqrt(3 / UNITS)) + [0.05] * LANES)
        numbers.extend([0.0] * GAIN + [1.0 if design.estimate_unit else 0.0])
        numbers.extend(noise(design.outputs * LANES, 0.01))
    return numbers.tobytes()


class Replay:
    """The latest positions, each as its inputs, its head, its estimates and its targets."""

    words: Final[int]
    outputs: Final[int]

    def __init__(self, design: Design) -> None:
        self.words, self.outputs = design.inputs.words, design.outputs
        self.room = min(_REPLAY_BYTES // (8 * self.words + 8 * self.outputs + 4), _MOST_SAMPLES)
        self.marks: Array[Bits] = Array("bits", self.room * self.words)
        self.heads: Array[int] = Array("int32", self.room)
        self.estimates: Array[float] = Array("float32", self.room * self.outputs)
        self.targets: Array[float] = Array("float32", self.room * self.outputs)
        self.count = 0
        """How many there have ever been. Each lies at its number modulo `room`."""
        self.estimated = 0
        """How many positions were estimated to make them."""


class Trainer:
    """An input's weights move with its parent's, so that a count learns as "at least so many"."""

    inputs: Final[int]

    def __init__(
        self, design: Design, numbers: Array[float], symmetries: list[Permutation]
    ) -> None:
        self.layers = Layers(design, numbers)
        self.slopes: Array[float] = Array("float32", design.size)
        self.means: Array[float] = Array("float32", design.size)
        self.squares: Array[float] = Array("float32", design.size)
        self.unit_slopes: Array[float] = Array("float32", UNITS)
        self.steps = 0

        parents = design.inputs.parents(0)
        self.inputs = len(parents)
        self.parents: Array[int] = Array("int32", self.inputs + 1)
        self.parents.items[: self.inputs] = array("i", parents)
        self.order: Array[int] = Array("int32", self.inputs + 1)
        """The inputs, each after its parent."""
        lineages = [_lineage(row, parents) for row in range(self.inputs)]
        ranked = sorted(range(self.inputs), key=lambda row: len(lineages[row]))
        self.order.items[: self.inputs] = array("i", ranked)
        self.paces: Array[float] = Array("float32", self.inputs + 1)
        """The steps along a count add up, so those of a long one are shortened."""
        longest = {lineages[row][-1]: len(lineages[row]) for row in ranked}
        for row, lineage in enumerate(lineages):
            is_near = len(lineage) <= _FULL_PACE
            self.paces[row] = 1.0 if is_near else _FULL_PACE / longest[lineage[-1]]

        self.views = len(symmetries)
        self.images: Array[int] = Array("int32", self.views * self.inputs)
        """What each symmetry makes of each input."""
        self.images.items[:] = array("i", chain(*symmetries))
        self.rows: Array[int] = Array("int32", self.inputs + 1)
        """Where the weights begin of the biases, and of each input that is on."""

    def study(self, replay: Replay, sample: int, view: int) -> float:
        """Add to `slopes` those of a sample's loss, seen in a symmetry. Gives its squared error."""
        layers, head = self.layers, replay.heads[sample]
        count = self._list_rows(replay, sample, view)
        self._sum_rows(count)
        hidden, hidden_slopes, loss = layers.hidden(head), splat(0.0), 0.0
        for output in range(replay.outputs):
            estimate = replay.estimates[sample * replay.outputs + output]
            guess = layers.squashed(layers.lead(head, hidden, output, estimate))
            # The loss that matches the squashing, as cross-entropy matches the logistic function.
            error = guess - replay.targets[sample * replay.outputs + output]
            loss += error * error
            self.slopes[head + OUTPUT_BIASES + output] += error
            self.slopes[head + OUTPUT_BIASES + GAIN] += error * estimate
            self._add_slope(head + OUTPUTS + output * LANES, hidden * error)
            hidden_slopes += load(layers.numbers, head + OUTPUTS + output * LANES) * error
        self._study_hidden(head, where_positive(hidden, hidden_slopes))
        for row in range(count):
            for unit in range(0, UNITS, LANES):
                self._add_slope(self.rows[row] + unit, load(self.unit_slopes, unit))
        return loss

    def step(self, rate: float) -> None:
        """Move the weights against the slopes, and clear those."""
        self.steps += 1
        rate *= math.sqrt(1 - _MEMORY**self.steps) / (1 - _MOMENTUM**self.steps)
        numbers, slopes = self.layers.numbers, self.slopes
        for place in range(self.inputs - 1, -1, -1):
            self._pass_on(self.order[place], self.parents[self.order[place]])
        for at in range(0, len(numbers), LANES):
            slope = load(slopes, at) + _LEAST_SLOPE
            mean = load(self.means, at) * _MOMENTUM + slope * (1 - _MOMENTUM)
            square = (slope * slope + _LEAST_SQUARE) * (1 - _MEMORY)
            square += load(self.squares, at) * _MEMORY
            store(self.means, at, mean)
            store(self.squares, at, square)
            store(slopes, at, mean * rate / square_root(square))
        for place in range(self.inputs):
            row = self.order[place]
            for at in range(row * UNITS, (row + 1) * UNITS, LANES):
                store(slopes, at, load(slopes, at) * self.paces[row])
            self._pass_on(self.parents[row], row)
        for at in range(0, len(numbers), LANES):
            store(numbers, at, load(numbers, at) - load(slopes, at))
            store(slopes, at, splat(0.0))

    def _list_rows(self, replay: Replay, sample: int, view: int) -> int:
        self.rows[0], count = self.inputs * UNITS, 1
        for word in range(replay.words):
            for bit in replay.marks[sample * replay.words + word].indices():
                self.rows[count] = self.images[view * self.inputs + 64 * word + bit] * UNITS
                count += 1
        return count

    def _sum_rows(self, count: int) -> None:
        layers = self.layers
        for unit in range(0, UNITS, 2 * LANES):
            low = high = splat(0.0)
            for row in range(count):
                low += load(layers.numbers, self.rows[row] + unit)
                high += load(layers.numbers, self.rows[row] + unit + LANES)
            store(layers.sums, unit, low)
            store(layers.sums, unit + LANES, high)

    @inline
    def _study_hidden(self, head: int, slopes: Vector) -> None:
        layers = self.layers
        self._add_slope(head + HIDDEN_BIASES, slopes)
        for unit in range(0, UNITS, LANES):
            store(self.unit_slopes, unit, splat(0.0))
        for start in range(0, UNITS, 64):
            for bit in layers.active(start).indices():
                unit = start + bit
                self.unit_slopes[unit] = total(load(layers.numbers, head + unit * LANES) * slopes)
                self._add_slope(head + unit * LANES, slopes * layers.sums[unit])

    def _pass_on(self, source: int, target: int) -> None:
        if source != NO_PARENT and target != NO_PARENT:
            for unit in range(0, UNITS, LANES):
                self._add_slope(target * UNITS + unit, load(self.slopes, source * UNITS + unit))

    @inline
    def _add_slope(self, at: int, slope: Vector) -> None:
        store(self.slopes, at, load(self.slopes, at) + slope)


def _lineage(row: int, parents: list[int]) -> list[int]:
    lineage = [row]
    while parents[lineage[-1]] != NO_PARENT:
        lineage.append(parents[lineage[-1]])
    return lineage
