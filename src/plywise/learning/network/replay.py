"""The lessons that self-play leaves for training."""

from typing import Final

from plywise.compiler import Array
from plywise.core.bits import Bits
from plywise.evaluators.network.model import Design

SUREST: Final = 255
"""In `choices`, the move that is always made. An illegal one has 0, and one never made 1."""

_REPLAY_BYTES: Final = 128 << 20
_MOST_LESSONS: Final = 1 << 22


class Replay:
    """The latest positions, each as its inputs, its mover, its estimates and its targets."""

    words: Final[int]
    outputs: Final[int]
    move_codes: Final[int]

    def __init__(self, design: Design) -> None:
        self.words, self.outputs = design.inputs.words, design.outputs
        self.move_codes = design.move_codes
        lesson_bytes = 8 * self.words + 8 * self.outputs + self.move_codes + 1
        self.room = min(_REPLAY_BYTES // lesson_bytes, _MOST_LESSONS)
        self.marks: Array[Bits] = Array("bits", self.room * self.words)
        self.movers: Array[int] = Array("int8", self.room)
        self.estimates: Array[float] = Array("float32", self.room * self.outputs)
        self.targets: Array[float] = Array("float32", self.room * self.outputs)
        self.choices: Array[int] = Array("uint8", self.room * self.move_codes)
        """The target for the priors, by each move's code."""
        self.count = 0
        """How many there have ever been. Each lies at its number modulo `room`."""
        self.estimated = 0
        """How many positions were estimated to make them."""

    def prefetch(self, place: int) -> None:
        self.marks.prefetch(place * self.words)
        self.movers.prefetch(place)
        self.targets.prefetch(place * self.outputs)
        self.estimates.prefetch(place * self.outputs)
