"""A network as plain data: its inputs, the meaning of its outputs, and its weights."""

import zlib
from dataclasses import dataclass, field
from typing import Any, Final

from plywise.compiler.vectors import LANES
from plywise.evaluators.network.coders import Coder
from plywise.evaluators.network.inputs import Reader

GAIN: Final = LANES - 1
"""The lane, among the outputs' biases, that weighs the game's own estimate."""
MOST_PLAYERS: Final = GAIN


@dataclass(frozen=True)
class Design:
    """All that is settled before training begins.

    The weights are `units` for each input, then as many biases, then a head for each mover.
    A head has rows of `LANES`. First comes a block for the second layer, and one for every `LANES`
    moves: a row for each unit, then the biases. Last come the outputs' biases, and a row for each.
    """

    inputs: Reader
    units: int
    """In the first layer, a multiple of 64. The second has `LANES`."""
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
    moves: Coder | None
    """Numbers the moves, if the network gives priors."""
    plies: int
    """The length of a random game."""

    @property
    def move_codes(self) -> int:
        """Rounded up to whole vectors."""
        return -(-self.moves.size // LANES) * LANES if self.moves else 0

    @property
    def first_head(self) -> int:
        return (self.inputs.size + 1) * self.units

    @property
    def head_size(self) -> int:
        return (self.units + 1) * (LANES + self.move_codes) + (1 + self.outputs) * LANES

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
