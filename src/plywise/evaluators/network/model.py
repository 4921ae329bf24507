"""A network as plain data: its inputs, the meaning of its outputs, and its weights."""

import zlib
from dataclasses import dataclass, field
from typing import Any, Final

from plywise.compiler.vectors import LANES
from plywise.evaluators.network.inputs import Reader

UNITS: Final = 4 * LANES
"""In the first layer. The second has `LANES`."""
GAIN: Final = LANES - 1
"""The lane, among the outputs' biases, that weighs the game's own estimate."""
MOST_PLAYERS: Final = GAIN

# Where things lie in a head, which has the last two layers for one mover.
HIDDEN_BIASES: Final = UNITS * LANES
OUTPUT_BIASES: Final = HIDDEN_BIASES + LANES
OUTPUTS: Final = OUTPUT_BIASES + LANES


@dataclass(frozen=True)
class Design:
    """All that is settled before training begins.

    The weights are `UNITS` for each input, then as many biases, then a head for each mover.
    """

    inputs: Reader
    players: int
    outputs: int
    """One for each player, or only player 0's where utilities cancel."""
    centre: float
    spread: float
    """An output of 1 stands for the utility `centre + spread`."""
    is_bounded: bool
    """Whether outputs are squashed to between -1 and 1."""
    estimate_unit: float
    """A large lead, by the game's own estimate. 0 if the network does not build on that."""

    @property
    def first_head(self) -> int:
        return (self.inputs.size + 1) * UNITS

    @property
    def head_size(self) -> int:
        return OUTPUTS + self.outputs * LANES

    @property
    def size(self) -> int:
        return self.first_head + (self.players + 1) * self.head_size


@dataclass(frozen=True, repr=False)
class Network:
    game: str
    rules: str
    """A digest of how the game plays, from `rules_digest`."""
    design: Design = field(compare=False)
    weights: bytes
    """float32, in this machine's byte order."""
    search: str
    """The algorithm that plays best with it."""
    about: dict[str, Any] = field(default_factory=dict, compare=False)

    def __repr__(self) -> str:
        return f"<{self.game} network {zlib.crc32(self.weights):08x} for {self.search}>"
