"""Estimating with a network. Like the algorithms, this can also be compiled."""

import copy
import math
from typing import Any, Final, Self

from plywise.compiler import Array, Slots, inline
from plywise.compiler.vectors import (
    LANES,
    Vector,
    load,
    positive_lanes,
    store,
    total,
    where_positive,
)
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.evaluators.evaluator import Evaluator
from plywise.evaluators.network.coders import NO_CODE, Coder
from plywise.evaluators.network.inputs import Reader
from plywise.evaluators.network.model import GAIN, Design

_LEAST_GAIN: Final = 0.25
_MOST_ESTIMATE: Final = 8.0  # units
_MOST_LOGIT: Final = 40.0


@inline
def odds_of(logit: float) -> float:
    return math.exp(min(max(logit, -_MOST_LOGIT), _MOST_LOGIT))


class Layers:
    """A network's weights, and the sums that one thread keeps for its first layer."""

    units: Final[int]
    output_biases: Final[int]
    first_head: Final[int]
    head_size: Final[int]
    words: Final[int]
    is_bounded: Final[bool]

    def __init__(self, design: Design, numbers: Array[float]) -> None:
        self.numbers, self.units = numbers, design.units
        self.output_biases = (design.units + 1) * (LANES + design.move_codes)
        """Where they lie in a head."""
        self.first_head, self.head_size = design.first_head, design.head_size
        self.words, self.is_bounded = design.inputs.words, design.is_bounded
        self.sums: Array[float] = Array("float32", self.units)
        self.summed: Array[Bits] = Array("bits", self.words)
        """The inputs that are on in `sums`."""
        self.logits: Array[float] = Array("float32", design.move_codes)
        self.reset()

    def reset(self) -> None:
        """Sum no input. This must follow any change to the weights."""
        for word in range(self.words):
            self.summed[word] = Bits(0)
        for unit in range(0, self.units, LANES):
            store(self.sums, unit, load(self.numbers, self.first_head - self.units + unit))

    def update(self, marks: Array[Bits]) -> None:
        """Add and take away the inputs that differ from the last position's, which are few."""
        for word in range(self.words):
            now = marks[word]
            for bit in (now ^ self.summed[word]).indices():
                sign, row = 2.0 * int(now >> bit & 1) - 1.0, (64 * word + bit) * self.units
                for unit in range(0, self.units, LANES):
                    change = load(self.numbers, row + unit) * sign
                    store(self.sums, unit, load(self.sums, unit) + change)
            self.summed[word] = now

    def head(self, player: int) -> int:
        return self.first_head + (player - CHANCE) * self.head_size

    @inline
    def active(self, unit: int) -> Bits:
        """Which of 64 units are above 0. Most are not, and cost nothing."""
        return (
            positive_lanes(load(self.sums, unit))
            | positive_lanes(load(self.sums, unit + LANES)) << LANES
        )

    @inline
    def hidden(self, head: int) -> Vector:
        """The second layer."""
        sums = self.weighed(head)
        return where_positive(sums, sums)

    @inline
    def weighed(self, block: int) -> Vector:
        sums = load(self.numbers, block + self.units * LANES)
        for start in range(0, self.units, 64):
            for bit in self.active(start).indices():
                sums += load(self.numbers, block + (start + bit) * LANES) * self.sums[start + bit]
        return sums

    @inline
    def move_block(self, head: int, code: int) -> int:
        """For the moves from a multiple of `LANES` on."""
        return head + (self.units + 1) * (LANES + code)

    def weigh_moves(self, head: int) -> None:
        for code in range(0, len(self.logits), LANES):
            store(self.logits, code, self.weighed(self.move_block(head, code)))

    @inline
    def lead(self, head: int, hidden: Vector, output: int, estimate: float) -> float:
        """An output before it is squashed. `estimate` is the game's own, in its units."""
        biases = head + self.output_biases
        weighed = total(hidden * load(self.numbers, biases + (1 + output) * LANES))
        return weighed + self.numbers[biases + output] + self.numbers[biases + GAIN] * estimate

    def squashed(self, lead: float) -> float:
        return lead / math.sqrt(1 + lead * lead) if self.is_bounded else lead


class NetworkEvaluator(Evaluator):
    is_blind = is_games_own = needs_scale = False
    design: Final[Design]
    inputs: Final[Reader]
    outputs: Final[int]
    estimate_unit: Final[float]
    move_coder: Final[Coder]

    def __init__(self, game: type[Game], design: Design, weights: bytes, base: Evaluator) -> None:
        """`base` gives the game's own estimate."""
        super().__init__(game)
        self.design, self.move_coder = design, design.moves or Coder()
        self.has_policy = design.moves is not None  # type: ignore[misc]
        self.inputs, self.outputs, self.base = design.inputs, design.outputs, base
        self.centre, self.spread = float(design.centre), float(design.spread)
        self.estimate_unit = float(design.estimate_unit)
        reach = design.spread if design.is_bounded else math.inf
        self.least, self.most = design.centre - reach, design.centre + reach  # type: ignore[misc]
        numbers: Array[float] = Array("float32", design.size)
        numbers.block.bytes[:] = weights
        self._make_room(numbers)

    def for_one_thread(self) -> Self:
        twin = copy.copy(self)
        twin._make_room(self.layers.numbers)
        return twin

    def is_like(self, other: Evaluator) -> bool:
        return False

    def value(self, state: Game) -> float:
        """Built on a game's estimate, it keeps that one's scale, which the game's margins suit."""
        if not self.estimate_unit:
            return self.expectation(state)
        head = self.look_at(state)
        lead = self.layers.lead(head, self.layers.hidden(head), 0, self.estimates[0])
        return lead * self._unit()

    def utility_of(self, value: float) -> float:
        """What a `value` stands for, where the network builds on a game's estimate."""
        lead = value / self._unit()
        return self.centre + self.spread * self.layers.squashed(lead)

    def values(self, state: Game, shares: Array[float]) -> None:
        head = self.look_at(state)
        hidden = self.layers.hidden(head)
        for player in range(self.outputs):
            shares[player] = self._utility(head, hidden, player)
        if self.outputs < state.players:
            shares[1] = -shares[0]

    def expectation(self, state: Game) -> float:
        head = self.look_at(state)
        return self._utility(head, self.layers.hidden(head), 0)

    def expectations(self, state: Game, shares: Array[float], is_duel: bool) -> None:
        self.values(state, shares)

    def priors(self, state: Game, moves: Slots[Any], odds: Array[float], span: range) -> None:
        if not self.has_policy:
            super().priors(state, moves, odds, span)
            return
        self.layers.weigh_moves(self.look_at(state))
        for index in span:
            code = self.move_coder.code(moves[index])
            odds[index] = 1.0 if code == NO_CODE else odds_of(self.layers.logits[code])

    def look_at(self, state: Game) -> int:
        """Bring the first layer and `estimates` up to date. Gives the mover's head."""
        for word in range(self.layers.words):
            self.marks[word] = Bits(0)
        self.inputs.read(state, 0, self.marks)
        self.layers.update(self.marks)
        if self.estimate_unit:
            self.base.values(state, self.estimates)
            for player in range(self.outputs):
                units = self.estimates[player] / self.estimate_unit
                self.estimates[player] = min(max(units, -_MOST_ESTIMATE), _MOST_ESTIMATE)
        return self.layers.head(state.player)

    @inline
    def _utility(self, head: int, hidden: Vector, player: int) -> float:
        lead = self.layers.lead(head, hidden, player, self.estimates[player])
        return self.centre + self.spread * self.layers.squashed(lead)

    def _unit(self) -> float:
        """One gain serves every mover, so that a search can compare their positions."""
        gain = self.layers.numbers[self.layers.head(0) + self.layers.output_biases + GAIN]
        return self.estimate_unit / max(gain, _LEAST_GAIN)

    def _make_room(self, numbers: Array[float]) -> None:
        design = self.design
        self.layers = Layers(design, numbers)
        self.marks: Array[Bits] = Array("bits", self.layers.words + 1)
        self.estimates: Array[float] = Array("float64", design.players)
