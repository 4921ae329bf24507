"""The workers that turn a game's positions and moves into batches for a `Graph`."""

from typing import Any, Final

from plywise.algorithms.retrograde.graph import BATCH_MOVES, Batch
from plywise.algorithms.retrograde.numbering import Numbering
from plywise.compiler import Array, Shape, Slots, boundary, inline, shape_of
from plywise.core.bits import Bits
from plywise.core.contract import Breach
from plywise.core.game import Game
from plywise.core.limits import MAX_MOVES
from plywise.runtime.endgames.fields import Fields, fields_of
from plywise.runtime.endgames.lookup import Lookup
from plywise.runtime.endgames.tables import MISSING, Directory, Tables
from plywise.runtime.rules import side
from plywise.runtime.setup import Setup
from plywise.runtime.worker import Worker

# Places in `rules.states`.
PARENT: Final = 0
CHILD: Final = 1
START: Final = 2


class Linker(Worker):
    estimates = False

    def __init__(self, setup: Setup, halt: Array[int]) -> None:
        super().__init__(setup, halt, START + 1)
        self.batch = Batch()
        no_tables = Tables(Array("bits", 0), {}, ())
        self.lookup = Lookup(setup.game, setup.hooks, setup.position_shape, no_tables)

    @inline
    def _link_parent(self) -> None:
        """Add the moves of `states[PARENT]` to the batch's last position."""
        rules, parent = self.rules, self.rules.states[PARENT]
        over, utility = rules.judge(parent)
        if over:
            self.batch.add_exit(side(parent) * utility, 0)
            return
        for move in range(rules.expand(parent, 0)):
            rules.make(PARENT, move, CHILD)
            self.nodes += 1
            over, utility = rules.judge(rules.states[CHILD])
            if over:
                self.batch.add_exit(side(parent) * utility, 1)
            else:
                self._follow(rules.states[CHILD], side(parent))
                if self.stopped:
                    return

    def _follow(self, child: Game, mover: int) -> None:
        """Add the edge or the exit of a move to a live position."""
        raise NotImplementedError


class SliceLinker(Linker):
    """For a group of slices that lead only to each other, and to those in `lookup`.

    It stops at a move that leads elsewhere, and leaves its position in `states[CHILD]`.
    """

    entry_points = ("link",)

    def __init__(self, setup: Setup, halt: Array[int], example: Any) -> None:
        super().__init__(setup, halt)
        wide = tuple(1 << 40 for _ in example) if isinstance(example, tuple) else 1 << 40
        self.slice: Slots[Any] = Slots(shape_of([wide]) if setup.position_shape else None, 1)
        self.members = Directory({})
        """Each slice's place in the group."""
        self.firsts: Array[int] = Array("int64", 0)
        """By place, the number in the graph of a slice's first position. Then their total."""

    def link(self, member: int, key: Bits, index: int, end: int) -> int:
        """Fill the batch from one index of `slice[0]` towards another. Gives how far it got."""
        states = self.rules.states
        self.batch.begin(self.firsts[member] + index)
        while index < end and self.batch.has_room() and not self.stopped:
            self.batch.add_position()
            states[PARENT] = states[START]
            if self._set_up(states[START], states[PARENT], key, index):
                self._link_parent()
            index += 1
        return index

    @boundary
    def _set_up(self, start: Game, state: Game, key: Bits, index: int) -> bool:
        """Of the numbers that give one position, only its own is used."""
        exists = state.set_endgame(self.slice[0], index)
        if exists is not None and not exists:
            return False
        return self.lookup.slice_key(state) == key and state.endgame_index() == index

    @inline
    def _follow(self, child: Game, mover: int) -> None:
        member = self.members.find(self.lookup.slice_key(child))
        if member == MISSING:
            utility, plies = self.lookup.verdict(child)
            self.stopped = plies == MISSING
            self.batch.add_exit(mover * utility, plies + 1 if self.lookup.has_distances else 1)
        else:
            self._check_unpaid(self.rules.states[PARENT], child)
            first = self.firsts[member]
            index = self.lookup.index(child, self.firsts[member + 1] - first)
            self.batch.add_edge(first + index, side(child) != mover)

    @boundary
    def _check_unpaid(self, state: Game, child: Game) -> None:
        if self.rules.cash_in(child):
            raise Breach(
                "endgame_slice", "must change for good with any move that cash_in() pays for"
            )


class Explorer(Linker):
    """Finds every position that `states[START]` leads to, breadth first."""

    entry_points = ("explore", "number")
    fields: Final[Fields]
    is_for_a_file: Final[bool]
    """If so, keys are those that files keep, and draw rules are left out."""

    def __init__(self, setup: Setup, halt: Array[int], is_for_a_file: bool) -> None:
        super().__init__(setup, halt)
        self.is_for_a_file = is_for_a_file
        self.fields = (is_for_a_file and self.lookup.fields) or fields_of(setup.game)
        self.make_room(0, 0)

    def make_room(self, positions: int, waiting: int) -> None:
        """Start afresh. Not for compiled code."""
        self.numbering = Numbering(positions + 1)
        self.waiting: Slots[Any] = Slots(self.waiting_shape(), waiting)
        """A ring of the positions that are numbered and not yet linked, as their `fields`."""
        self.linked = self.nodes = 0
        self.stopped = False

    def waiting_shape(self) -> Shape | None:
        """Not for compiled code."""
        shape: Any = self.rules.states.shape
        return shape and self.fields.shape(shape)

    def prepare_batch(self) -> None:
        """Not for compiled code."""
        self.numbering.reserve(min(BATCH_MOVES + MAX_MOVES, len(self.numbering.keys)))

    def explore(self, budget: int) -> None:
        """Fill the batch, with about so many moves at most. It stops if there is no more room."""
        states, end = self.rules.states, self.nodes + budget
        self.numbering.refill()
        if self.numbering.count == 0:
            self._admit(states[START])
        self.batch.begin(self.linked)
        while self.linked < self.numbering.count and self.batch.has_room() and self.nodes < end:
            states[PARENT] = states[START]
            self._restore(states[START], states[PARENT])
            self.batch.add_position()
            self._link_parent()
            self.linked += 1
            if self.stopped or self.halt[0]:
                return

    def number(self) -> int:
        """That of `states[CHILD]`, which has been found."""
        return self.numbering.number(self._key(self.rules.states[CHILD]))

    @inline
    def _follow(self, child: Game, mover: int) -> None:
        self.batch.add_edge(self._admit(child), side(child) != mover)

    @inline
    def _admit(self, state: Game) -> int:
        count = self.numbering.count
        number = self.numbering.number(self._key(state))
        if number == count:
            self._store(state, number % len(self.waiting))
            is_full = count + 1 == len(self.numbering.keys)
            self.stopped = is_full or count + 1 - self.linked == len(self.waiting)
        return number

    @inline
    def _key(self, state: Game) -> Bits:
        return self.lookup.key(state) if self.is_for_a_file else Bits(self.rules.key(state))

    @boundary
    def _store(self, state: Game, slot: int) -> None:
        self.waiting[slot] = self.fields.values(state)

    @boundary
    def _restore(self, start: Game, state: Game) -> None:
        _assign(state, self.fields, self.waiting[self.linked % len(self.waiting)])


def _assign(state: Game, fields: Fields, values: tuple[Any, ...]) -> None:
    """Taking the position first, it compiles as the rules do, which may replace a list."""
    fields.restore(state, values)
