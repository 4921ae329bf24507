"""The ways in which a network plays itself. They are compiled."""

from plywise.evaluators.network.model import Design
from plywise.learning.network.selfplay.base import SelfPlay
from plywise.learning.network.selfplay.deepening import Deepening
from plywise.learning.network.selfplay.descent import LONGEST_DESCENT, Descent
from plywise.learning.network.selfplay.guessing import Guessing
from plywise.learning.network.selfplay.gumbel import Gumbel
from plywise.learning.network.selfplay.turns import Turns
from plywise.runtime.profile import GameProfile


def method_for(profile: GameProfile, design: Design) -> type[SelfPlay]:
    if profile.traits.hidden:
        return Guessing
    if profile.traits.chance:
        return Turns
    if "noisy_moves" in profile.hooks and design.estimate_unit and design.outputs == 1:
        return Deepening
    return Gumbel if design.moves and design.plies > 2 * LONGEST_DESCENT else Descent
