import math
import random

import pytest

from plywise import load
from plywise.evaluators.choice import evaluator_for
from plywise.evaluators.network.inputs import NO_PARENT
from plywise.evaluators.network.model import GAIN
from plywise.learning.network import training
from plywise.learning.network.symmetry import Symmetry
from plywise.learning.network.training import Trainer
from tests.learning.network.zoo import noisy_network

WIDE = "mnk:m=7,n=7,k=4"


def one_lesson(spec):
    start = load(spec)
    state = start.after(next(iter(start.moves())))
    state = state.after(list(state.chances() if state.player < 0 else zip(state.moves()))[-1][0])
    evaluator = evaluator_for(type(start), network=noisy_network(start))
    design = evaluator.design
    identity = Symmetry(tuple(range(design.inputs.size)), tuple(range(design.move_codes)), False)
    trainer = Trainer(design, evaluator.layers.numbers, [identity])
    replay = trainer.replay
    evaluator.look_at(state)
    replay.movers[0] = state.player
    for word in range(replay.words):
        replay.marks[word] = evaluator.marks[word]
    for output in range(replay.outputs):
        replay.estimates[output], replay.targets[output] = evaluator.estimates[output], 0.9 - output
    for code in range(replay.move_codes):
        replay.choices[code] = code % 4
    return state, evaluator, replay, trainer


@pytest.mark.parametrize("spec", ["kalah", "connect-four", "pig:players=3,goal=20", WIDE])
def test_slopes_match_finite_differences(spec):
    state, evaluator, replay, trainer = one_lesson(spec)
    layers, head = evaluator.layers, evaluator.layers.head(state.player)
    assert (replay.move_codes > 0) == (spec == WIDE)

    def loss():
        layers.reset()
        hidden, total = layers.hidden(evaluator.look_at(state)), 0
        for output in range(replay.outputs):
            lead = layers.lead(head, hidden, output, replay.estimates[output])
            area = math.hypot(1, lead) if layers.is_bounded else lead * lead / 2
            total += area - replay.targets[output] * lead
        layers.weigh_moves(head)
        legal = [(logit, c - 1) for logit, c in zip(layers.logits.items, replay.choices.items) if c]
        if legal:
            mean = sum(logit * share for logit, share in legal) / sum(share for _, share in legal)
            cross_entropy = math.log(sum(math.exp(logit) for logit, _ in legal)) - mean
            total += training._PRIORS_WEIGHT * cross_entropy
        return total

    trainer.study(0, 0)
    dice, slopes = random.Random(0), trainer.slopes
    moving = [at for at in range(len(slopes)) if slopes[at]]
    first_layer = [at for at in moving if at < layers.first_head]
    chosen = [*dice.sample(first_layer, 15), *dice.sample(moving, 15), *moving[-5:]]
    for at in [*chosen, head + layers.output_biases + GAIN, *dice.sample(range(len(slopes)), 10)]:
        weight, losses, step = layers.numbers[at], [], 2**-13
        for change in step, -step:
            layers.numbers[at] = weight + change
            losses.append(loss())
        layers.numbers[at] = weight
        assert slopes[at] == pytest.approx((losses[0] - losses[1]) / (2 * step), rel=0.02, abs=2e-4)


def test_what_is_learned_of_a_count_carries_over_to_greater_ones():
    _, evaluator, _, trainer = one_lesson("kalah:pits=3,seeds=2")
    numbers, parents = evaluator.layers.numbers, evaluator.design.inputs.parents(0)
    units = evaluator.design.units
    before, on = list(numbers.items), int.from_bytes(evaluator.marks.block.bytes, "little")
    trainer.study(0, 0)
    trainer.step(0.01)

    def change(row):
        return [numbers[at] - before[at] for at in range(row * units, (row + 1) * units)]

    heirs = [row for row, parent in enumerate(parents) if parent != NO_PARENT and on >> parent & 1]
    assert heirs and any(change(heirs[0]))
    for row in heirs:
        assert change(row) == pytest.approx(change(parents[row]), abs=2e-4)
