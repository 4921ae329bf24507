"""The second test: what does the estimate cost a call?"""

import random
from dataclasses import dataclass
from itertools import accumulate

from plywise.analysis.audit.samples import Sample
from plywise.analysis.audit.timing import Costs, measure_costs
from plywise.analysis.audit.verdict import Grade, Verdict
from plywise.core.game import Game
from plywise.core.playing import after
from plywise.runtime.setup import Setup

_GAMES, _POSITIONS = 24, 256

_COSTLY = 0.9
"""The share of a position's cost from which the estimate alone sets the search's pace."""


@dataclass(frozen=True)
class Cost:
    verdict: Verdict
    positions: int
    compiled: Costs | None
    interpreted: Costs


def assess_cost(setup: Setup, start: Game, samples: list[Sample], compiled: bool) -> Cost:
    lines = [sample.moves for sample in samples[:_GAMES]]
    steps = [step for line in lines for step in zip(accumulate(line, after, initial=start), line)]
    # Shuffled, because a position's neighbour in a game would flatter the branch predictor.
    steps = random.Random(0).sample(steps, min(len(steps), _POSITIONS))
    native = measure_costs(setup, steps, compiled=True) if compiled else None
    interpreted = measure_costs(setup, steps, compiled=False)
    assert interpreted is not None
    verdict = cost_verdict(native or interpreted, declined=compiled and native is None)
    return Cost(verdict, len(steps), native, interpreted)


def cost_verdict(costs: Costs, *, declined: bool) -> Verdict:
    share = costs.estimate / (costs.estimate + costs.move + costs.outcome + costs.listing)
    moves = costs.estimate / costs.move
    message = (
        f"It costs {moves:,.{0 if moves >= 10 else 1 if moves >= 1 else 2}f} times as much as a "
        f"move, and {share:.0%} of all four calls together."
    )
    if declined:
        advice = "It runs in the interpreter, because it or the rules cannot be compiled."
        return Verdict(Grade.WARN, "interpreted", f"{message} {advice}")
    if share >= _COSTLY:
        advice = "It sets the search's pace: `plywise tradeoff` shows whether that pays."
        return Verdict(Grade.WARN, "costly", f"{message} {advice}")
    return Verdict(Grade.PASS, "cheap", message)
