"""Fitting a network to recent positions by Adam. This is compiled."""

import math
import random
from array import array
from itertools import chain
from typing import Final

from plywise.algorithms.mcts.selection import fraction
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
from plywise.core.game import CHANCE
from plywise.core.keys import MIXER
from plywise.evaluators.network.evaluator import Layers, odds_of
from plywise.evaluators.network.inputs import NO_PARENT
from plywise.evaluators.network.model import GAIN, Design
from plywise.learning.network.replay import Replay
from plywise.learning.network.symmetry import NO_IMAGE, Symmetry

_FULL_PACE: Final = 4
_SHRINKAGE: Final = 0.01
"""The share of a step by which an input's weights are drawn to 0. Most are only noise."""
_PRIORS_WEIGHT: Final = 0.2
_MOMENTUM: Final = 0.9
_MEMORY: Final = 0.999
# Adam's epsilon, squared. These also keep the moments from becoming subnormal, which is very slow.
_LEAST_SQUARE: Final = 1e-12
_LEAST_SLOPE: Final = 1e-20


def first_weights(design: Design, seed: int) -> bytes:
    """Random, but for the outputs. So it begins by knowing nothing, or just the game's estimate."""
    dice, inputs, units = random.Random(seed), design.inputs, design.units

    def noise(count: int, reach: float) -> list[float]:
        return [reach * (2 * dice.random() - 1) for _ in range(count)]

    numbers = array("f")
    for parent in inputs.parents(0):
        numbers.extend(noise(units, 0.05) if parent == NO_PARENT else [0.0] * units)
    numbers.extend(noise(units, 0.05))
    for _ in range(design.players + 1):
        numbers.extend(noise(units * LANES, math.sqrt(3 / units)) + [0.05] * LANES)
        numbers.extend([0.0] * (units + 1) * design.move_codes)
        numbers.extend([0.0] * GAIN + [1.0 if design.estimate_unit else 0.0])
        numbers.extend(noise(design.outputs * LANES, 0.01))
    return numbers.tobytes()


class Trainer:
    """An input's weights move with its parent's, so that a count learns as "at least so many"."""

    inputs: Final[int]
    units: Final[int]

    def __init__(self, design: Design, numbers: Array[float], symmetries: list[Symmetry]) -> None:
        self.replay = Replay(design)
        self.dice = Bits(0)
        self.move_slopes: Array[float] = Array("float32", design.move_codes)
        self.layers, self.units = Layers(design, numbers), design.units
        self.slopes: Array[float] = Array("float32", design.size)
        self.means: Array[float] = Array("float32", design.size)
        self.squares: Array[float] = Array("float32", design.size)
        self.unit_slopes: Array[float] = Array("float32", self.units)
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
        self.images.items[:] = array("i", chain(*(view.images for view in symmetries)))
        self.move_images: Array[int] = Array("int32", self.views * design.move_codes)
        self.move_images.items[:] = array("i", chain(*(view.moves for view in symmetries)))
        self.swaps_sides: Array[int] = Array("int8", self.views)
        self.swaps_sides.items[:] = array("b", (view.swaps_sides for view in symmetries))
        self.rows: Array[int] = Array("int32", self.inputs + 1)
        """Where the weights begin of the biases, and of each input that is on."""

    def train(self, batches: int, size: int, window: int, rate: float) -> float:
        """Learn from samples of the latest `window` lessons. Gives their mean squared error."""
        loss, window = 0.0, min(window, self.replay.count, self.replay.room)
        upcoming = self._draw(window)
        for _ in range(batches):
            for turn in range(size):
                sample, upcoming = upcoming, self._draw(window)
                loss += self.study(sample, turn % self.views)
            self.step(rate)
        return loss / max(1, batches * size)

    def _draw(self, window: int) -> int:
        self.dice = self.dice * MIXER + 1
        sample = (self.replay.count - 1 - int(fraction(self.dice) * window)) % self.replay.room
        self.replay.prefetch(sample)
        return sample

    def study(self, sample: int, view: int) -> float:
        """Add to `slopes` those of a sample's loss, seen in a symmetry. Gives its squared error."""
        layers, replay = self.layers, self.replay
        mover, sign = replay.movers[sample], 1 - 2 * self.swaps_sides[view]
        head = layers.head(1 - mover if sign < 0 and mover != CHANCE else mover)
        count, biases = self._list_rows(replay, sample, view), head + layers.output_biases
        self._sum_rows(count)
        hidden, hidden_slopes, loss = layers.hidden(head), splat(0.0), 0.0
        for output in range(replay.outputs):
            estimate = sign * replay.estimates[sample * replay.outputs + output]
            guess = layers.squashed(layers.lead(head, hidden, output, estimate))
            # The loss that matches the squashing, as cross-entropy matches the logistic function.
            error = guess - sign * replay.targets[sample * replay.outputs + output]
            loss += error * error
            self.slopes[biases + output] += error
            self.slopes[biases + GAIN] += error * estimate
            self._add_slope(biases + (1 + output) * LANES, hidden * error)
            hidden_slopes += load(layers.numbers, biases + (1 + output) * LANES) * error
        for unit in range(0, self.units, LANES):
            store(self.unit_slopes, unit, splat(0.0))
        self._study_block(head, where_positive(hidden, hidden_slopes))
        if replay.move_codes:
            self._study_moves(head, sample, view)
        for row in range(count):
            for unit in range(0, self.units, LANES):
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
            for at in range(row * self.units, (row + 1) * self.units, LANES):
                store(slopes, at, load(slopes, at) * self.paces[row])
            self._pass_on(self.parents[row], row)
        for at in range(0, len(numbers), LANES):
            weights = load(numbers, at) - load(slopes, at)
            if at < self.inputs * self.units:
                above, below = weights - rate * _SHRINKAGE, weights + rate * _SHRINKAGE
                weights = where_positive(above, above) + where_positive(below * -1.0, below)
            store(numbers, at, weights)
            store(slopes, at, splat(0.0))

    def _list_rows(self, replay: Replay, sample: int, view: int) -> int:
        self.rows[0], count = self.inputs * self.units, 1
        for word in range(replay.words):
            for bit in replay.marks[sample * replay.words + word].indices():
                image = self.images[view * self.inputs + 64 * word + bit]
                self.rows[count] = image * self.units
                count += image != NO_IMAGE
        return count

    def _sum_rows(self, count: int) -> None:
        layers = self.layers
        for unit in range(0, self.units, 2 * LANES):
            low = high = splat(0.0)
            for row in range(count):
                low += load(layers.numbers, self.rows[row] + unit)
                high += load(layers.numbers, self.rows[row] + unit + LANES)
            store(layers.sums, unit, low)
            store(layers.sums, unit + LANES, high)

    def _study_moves(self, head: int, sample: int, view: int) -> None:
        """The cross-entropy of the priors, over the legal moves."""
        layers, codes, choices = self.layers, self.replay.move_codes, self.replay.choices
        layers.weigh_moves(head)
        odds = wanted = 1e-30
        for code in range(codes):
            image, choice = self.move_images[view * codes + code], choices[sample * codes + code]
            if choice and image != NO_IMAGE:
                layers.logits[image] = odds_of(layers.logits[image])
                odds, wanted = odds + layers.logits[image], wanted + (choice - 1)
        for code in range(codes):
            image, choice = self.move_images[view * codes + code], choices[sample * codes + code]
            if choice and image != NO_IMAGE:
                self.move_slopes[image] = layers.logits[image] / odds - (choice - 1) / wanted
        for code in range(0, codes, LANES):
            slopes = load(self.move_slopes, code) * _PRIORS_WEIGHT
            self._study_block(layers.move_block(head, code), slopes)
            store(self.move_slopes, code, splat(0.0))

    @inline
    def _study_block(self, block: int, slopes: Vector) -> None:
        layers = self.layers
        self._add_slope(block + self.units * LANES, slopes)
        for start in range(0, self.units, 64):
            for bit in layers.active(start).indices():
                unit = start + bit
                row = block + unit * LANES
                self.unit_slopes[unit] += total(load(layers.numbers, row) * slopes)
                self._add_slope(row, slopes * layers.sums[unit])

    def _pass_on(self, source: int, target: int) -> None:
        if source != NO_PARENT and target != NO_PARENT:
            for unit in range(0, self.units, LANES):
                self._add_slope(
                    target * self.units + unit, load(self.slopes, source * self.units + unit)
                )

    @inline
    def _add_slope(self, at: int, slope: Vector) -> None:
        store(self.slopes, at, load(self.slopes, at) + slope)


def _lineage(row: int, parents: list[int]) -> list[int]:
    lineage = [row]
    while parents[lineage[-1]] != NO_PARENT:
        lineage.append(parents[lineage[-1]])
    return lineage
