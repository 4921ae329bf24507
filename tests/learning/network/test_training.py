import math
import random

import pytest

from plywise import load
from plywise.evaluators.choice import evaluator_for
from plywise.evaluators.network.inputs import NO_PARENT
from plywise.evaluators.network.model import GAIN, OUTPUT_BIASES, UNITS
from plywise.learning.network.training import Replay, Trainer
from tests.learning.network.zoo import noisy_network


def one_lesson(spec):
    start = load(spec)
    state = start.after(next(iter(start.moves())))
    state = state.after(list(state.chances() if state.player < 0 else zip(state.moves()))[-1][0])
    network = noisy_network(start)
    evaluator, replay = evaluator_for(type(start), network=network), Replay(network.design)
    replay.heads[0] = evaluator.look_at(state)
    for word in range(replay.words):
        replay.marks[word] = evaluator.marks[word]
    for output in range(replay.outputs):
        replay.estimates[output], replay.targets[output] = evaluator.estimates[output], 0.9 - output
    identity = [tuple(range(network.design.inputs.size))]
    return state, evaluator, replay, Trainer(network.design, evaluator.layers.numbers, identity)


@pytest.mark.parametrize("spec", ["kalah", "connect-four", "pig:players=3,goal=20"])
def test_slopes_match_finite_differences(spec):
    state, evaluator, replay, trainer = one_lesson(spec)
    layers, head = evaluator.layers, replay.heads[0]

    def loss():
        layers.reset()
        hidden, total = layers.hidden(evaluator.look_at(state)), 0
        for output in range(replay.outputs):
            lead = layers.lead(head, hidden, output, replay.estimates[output])
            area = math.hypot(1, lead) if layers.is_bounded else lead * lead / 2
            total += area - replay.targets[output] * lead
        return total

    trainer.study(replay, 0, 0)
    dice, slopes = random.Random(0), trainer.slopes
    moving = [at for at in range(len(slopes)) if slopes[at]]
    first_layer = [at for at in moving if at < layers.first_head]
    chosen = [*dice.sample(first_layer, 15), *dice.sample(moving, 15), *moving[-5:]]
    for at in [*chosen, head + OUTPUT_BIASES + GAIN, *dice.sample(range(len(slopes)), 10)]:
        weight, losses, step = layers.numbers[at], [], 2**-13
        for change in step, -step:
            layers.numbers[at] = weight + change
            losses.append(loss())
        layers.numbers[at] = weight
        assert slopes[at] == pytest.approx((losses[0] - losses[1]) / (2 * step), rel=0.02, abs=1e-5)


def test_what_is_learned_of_a_count_carries_over_to_greater_ones():
    _, evaluator, replay, trainer = one_lesson("kalah:pits=3,seeds=2")
    numbers, parents = evaluator.layers.numbers, evaluator.design.inputs.parents(0)
    before, on = list(numbers.items), int.from_bytes(evaluator.marks.block.bytes, "little")
    trainer.study(replay, 0, 0)
    trainer.step(0.01)

    def change(row):
        return [numbers[at] - before[at] for at in range(row * UNITS, (row + 1) * UNITS)]

    heirs = [row for row, parent in enumerate(parents) if parent != NO_PARENT and on >> parent & 1]
    assert heirs and any(change(heirs[0]))
    for row in heirs:
        assert change(row) == pytest.approx(change(parents[row]), abs=1e-6)
