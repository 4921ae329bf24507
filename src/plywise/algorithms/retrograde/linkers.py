"""The workers that turn a game's positions and moves into batches for a `Graph`."""

from typing import Any, Final

from plywise.algorithms.retrograde.graph import Batch
from plywise.algorithms.retrograde.numbering import Numbering
from plywise.compiler import Array, Slots, boundary, inline, shape_of
from plywise.core.bits import Bits
from plywise.core.contract import Breach
from plywise.core.game import Game
from plywise.core.limits import MAX_MOVES
from plywise.runtime.endgames.fields import Fields, fields_of
from plywise.runtime.endgames.lookup import Lookup
from plywise.runtime.endgames.tables import MISSING, Directory, Tables
from plywise.runtime.rules import side
from plywise.runtime.setup import Setup
from plywise.runtime.worker import NO_NODE_LIMIT, Worker

# Places in `rules.states`.
PARENT: Final = 0
CHILD: Final = 1
START: Final = 2

ROUND: Final = 1 << 15
"""The moves that an explorer makes before their positions are numbered."""
_AHEAD: Final = 16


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
    """Finds every position that `states[START]` leads to, breadth first.

    Several may `expand` at once. They share a numbering, so they `admit` one at a time.
    """

    entry_points = ("explore", "expand", "admit", "number")
    fields: Final[Fields]
    is_for_a_file: Final[bool]
    """If so, keys are those that files keep, and draw rules are left out."""

    def __init__(self, setup: Setup, halt: Array[int], is_for_a_file: bool) -> None:
        super().__init__(setup, halt)
        self.is_for_a_file = is_for_a_file
        self.fields = (is_for_a_file and self.lookup.fields) or fields_of(setup.game)
        shape: Any = setup.position_shape
        self.children: Slots[Any] = Slots(shape and self.fields.shape(shape), ROUND + MAX_MOVES)
        """The `fields` of the positions that moves have led to, until they are admitted."""
        self.keys: Array[Bits] = Array("bits", ROUND + MAX_MOVES)
        self.unnumbered = 0
        self.share(Numbering(0), Slots(self.children.shape, 0))

    def share(self, numbering: Numbering, waiting: Slots[Any]) -> None:
        """Start afresh. Not for compiled code."""
        self.numbering = numbering
        self.waiting = waiting
        """A ring of the positions that are numbered and not yet linked, as their `fields`."""
        self.nodes = self.unnumbered = 0
        self.stopped = False

    def explore(self, linked: int, budget: int) -> int:
        """Expand and admit alone, for about so many moves. Gives how many positions are linked."""
        if self.numbering.count == 0:
            self._store(self.rules.states[START], 0)
            self.waiting[self.numbering.number(self.keys[0])] = self.children[0]
        self.node_limit = self.nodes + budget
        while linked < self.numbering.count and self._has_room() and not self.stopped:
            linked = self.expand(linked, self.numbering.count)
            self.admit(linked)
        self.node_limit = NO_NODE_LIMIT
        return linked

    def expand(self, number: int, end: int) -> int:
        """Add positions to the batch from this one on, and give how far it got."""
        states = self.rules.states
        while number < end and self.unnumbered < ROUND and self._has_room():
            states[PARENT] = states[START]
            self._restore(states[START], states[PARENT], number % len(self.waiting))
            self.batch.add_position()
            self._link_parent()
            number += 1
        return number

    def admit(self, oldest: int) -> None:
        """Number the children. It stops if there is no room, with the ring in use from `oldest`."""
        numbering, first = self.numbering, self.batch.moves - self.unnumbered
        numbering.refill()
        for child in range(self.unnumbered):
            numbering.prefetch(self.keys[min(child + _AHEAD, self.unnumbered - 1)])
            count = numbering.count
            if count == len(numbering.keys) or count - oldest == len(self.waiting):
                self.stopped = True
                break
            number = numbering.number(self.keys[child])
            if number == count:
                self.waiting[number % len(self.waiting)] = self.children[child]
            self.batch.edges[first + child] += 2 * number
        self.unnumbered = 0

    def number(self) -> int:
        """That of `states[CHILD]`, which has been found."""
        return self.numbering.number(self._key(self.rules.states[CHILD]))

    def _has_room(self) -> bool:
        return self.batch.has_room() and self.nodes < self.node_limit and not self.halt[0]

    @inline
    def _follow(self, child: Game, mover: int) -> None:
        self._store(child, self.unnumbered)
        self.unnumbered += 1
        self.batch.add_edge(0, side(child) != mover)

    @inline
    def _key(self, state: Game) -> Bits:
        return self.lookup.key(state) if self.is_for_a_file else Bits(self.rules.key(state))

    @boundary
    def _store(self, state: Game, slot: int) -> None:
        self.children[slot], self.keys[slot] = self.fields.values(state), self._key(state)

    @boundary
    def _restore(self, start: Game, state: Game, slot: int) -> None:
        _assign(state, self.fields, self.waiting[slot])


def _assign(state: Game, fields: Fields, values: tuple[Any, ...]) -> None:
    """Taking the position first, it compiles as the rules do, which may replace a list."""
    fields.restore(state, values)
