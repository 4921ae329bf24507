"""One thread's simulations: select, expand, play out, back up."""

import math
from collections.abc import Collection
from typing import ClassVar, Final

from plywise.algorithms.mcts.playouts import HERE, ROOT, Playouts
from plywise.algorithms.mcts.rave import Rave
from plywise.algorithms.mcts.selection import Selector, sample_outcome
from plywise.algorithms.mcts.tree import NO_NODE, Tree
from plywise.compiler import Array, boundary, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.runtime.setup import Setup

MOVES_A_VISIT: Final = 8
"""A leaf waits for one more playout for every so many siblings, before it gets children."""
LONGEST_WAIT: Final = 8

# More places in `rules.states`. From `_OLD_ROOT` on they hold a path down the last search's tree.
_NEXT: Final = HERE + 1
_OLD_ROOT: Final = HERE + 2

_EXPLORATION_FOR_LINES: Final = 0.3  # At the root, so that the runners-up get real samples too.
_REUSE_PLIES: Final = 12
_REUSE_NODES: Final = 5000
_QUICK_TO_PACK: Final = 100_000  # nodes, or visits to a subtree: a few milliseconds


class Simulator(Playouts):
    """Grows a tree of its own."""

    entry_points: ClassVar[tuple[str, ...]] = ("begin", "simulate")
    defers_ends: Final[bool]
    """A game with a policy is a long one. Its ends can wait until they are reached."""

    def __init__(self, setup: Setup, halt: Array[int], megabytes: float) -> None:
        super().__init__(setup, halt, _OLD_ROOT + _REUSE_PLIES + 1)
        self.tree = Tree(setup, megabytes)
        self.selector = Selector(setup)
        self.rave = Rave()
        self.defers_ends = "playout_move" in setup.hooks or setup.evaluator.has_policy
        self.salt = Bits(0)

        self.root_exploration = 0.0
        self.moves_a_visit, self.longest_wait = MOVES_A_VISIT, LONGEST_WAIT
        self.proves_every_move = False
        self.barred: Array[int] = Array("int8", MAX_MOVES)
        """The root's moves to leave out, by their places. `begin` takes the marks off."""
        self.is_narrowed = False
        self.crew_size = 1

        self.path: Array[int] = Array("int32", MAX_PLY + 1)
        self.sure_choices: Array[int] = Array("int32", MAX_PLY + 1)
        """At each ply, the proven child that the mover would rather have had, if any."""
        self.looks_left = 0

    def forget(self) -> None:
        self.tree.root = NO_NODE
        self.barred.clear()

    # Simulating

    def simulate(self, simulations: int) -> None:
        """Run so many, unless the root is proven or the search is halted first."""
        tree, start, end = self.tree, self.nodes, self.nodes + simulations
        while self.nodes < end and self._may_go_on(self.nodes > start):
            depth = self._descend()
            if tree.proof[self.path[depth]]:
                tree.read(self.path[depth], self.rules.shares)
            elif not self._play_out():
                break
            self._back_up(depth)
            self.nodes += 1

    def _may_go_on(self, has_begun: bool) -> bool:
        """Pruning cannot be halted, so a large tree is pruned only at the start of a call."""
        tree = self.tree
        if tree.proof[tree.root] or self.halt[0]:
            return False
        if tree.is_full():
            if tree.top > _QUICK_TO_PACK and has_begun:
                return False
            tree.prune()
        return True

    def _descend(self) -> int:
        """Follow the tree policy to a leaf or a proven node, and return its depth."""
        tree, states = self.tree, self.rules.states
        states[HERE] = states[ROOT]
        self.ply = 0
        node = self.path[0] = tree.root
        while not tree.proof[node] and self.ply < self.depth_limit:
            player = states[HERE].player
            if not tree.count[node]:
                if not self._is_ripe(node):
                    break
                if self._expand(node) and tree.settle(node, player, self.unbeatable(player)):
                    break
            if player == CHANCE:
                node, sure = sample_outcome(tree, node, self.salt), NO_NODE
            else:
                exploration = self.exploration if self.ply else self.root_exploration
                node, sure = self.selector.choose(tree, node, player, exploration)
            self.sure_choices[self.ply] = sure
            self._play(tree.moves[node])
            self.path[self.ply] = node
            if self.defers_ends and not tree.visits[node]:
                self._note_end(node, HERE)
        return self.ply

    def _is_ripe(self, leaf: int) -> bool:
        """Children cost time and room, so where moves are many a leaf waits for them."""
        wait = 1
        if self.playout_plies:
            wait += self.tree.count[self.path[self.ply - 1]] // self.moves_a_visit
        return self.tree.visits[leaf] >= min(wait, self.longest_wait)

    def _expand(self, node: int) -> bool:
        """Give a node its children. Returns whether any of them ends the game."""
        tree, rules, state = self.tree, self.rules, self.rules.states[HERE]
        if "chances" in rules.hooks and state.player == CHANCE:
            count = rules.expand_chance(state, 0)
        else:
            count = rules.expand(state, 0)
            if self.selector.is_guided:
                rules.weigh_moves(state, 0, count)
        first, any_over = tree.top, False
        for place in range(count):
            child = tree.add_node()
            tree.moves[child] = rules.moves[place]
            if tree.has_priors:
                tree.prior[child] = rules.odds[place]
            if tree.has_rave:
                tree.rave_key[child] = self.rave.key(rules.moves[place])
            if not self.defers_ends:
                rules.make(HERE, place, _NEXT)
                any_over |= self._note_end(child, _NEXT)
        tree.first[node], tree.count[node], tree.mover[node] = first, count, state.player
        return any_over

    def _note_end(self, node: int, slot: int) -> bool:
        """Mark a node if the game is over in its position, `states[slot]`."""
        is_over = self._is_over(self.rules.states[slot])
        if is_over:
            self.tree.finish(node, self.rules.shares)
            self.selector.observe(self.rules.shares, self.tree.players)
        return is_over

    def _back_up(self, depth: int) -> None:
        tree, utilities = self.tree, self.rules.shares
        self.deepest = max(self.deepest, depth)
        self.selector.observe(utilities, tree.players)
        if tree.has_rave:
            self.rave.begin(tree.players)
            for ply in range(self.ply - 1, depth - 1, -1):
                self.rave.note(self.trail[ply], self.movers[ply])
        tree.record(self.path[depth], utilities)
        is_proven = tree.proof[self.path[depth]] != 0
        for ply in range(depth - 1, -1, -1):
            node, player = self.path[ply], self.movers[ply]
            if tree.has_rave and player != CHANCE:
                self.rave.note(self.trail[ply], player)
                self.rave.credit(tree, node, player, utilities[player])
            # A proven move needs no more samples. The simulation went to an open one, to work
            # towards a proof, but those above must see what the mover would really have got.
            if self.sure_choices[ply] != NO_NODE:
                tree.read(self.sure_choices[ply], utilities)
            is_proven = is_proven and self._settle(node, player)
            tree.record(node, utilities)

    def _settle(self, node: int, player: int) -> bool:
        goes_on = node == self.tree.root and self.proves_every_move
        return self.tree.settle(node, player, math.inf if goes_on else self.unbeatable(player))

    def unbeatable(self, player: int) -> float:
        """The utility beyond which a player need look no further, where it settles everyone's."""
        if not self.zero_sum:
            return math.inf
        greatest = self.rules.highest if player == 0 else -self.rules.lowest
        return max(greatest, 0.0)  # Endless play gives 0.

    # Starting a search

    def set_root(self, state: Game, barred: Collection[int], *, proves_every_move: bool) -> None:
        self.rules.states[ROOT] = state
        for place in barred:
            self.barred[place] = 1
        self.proves_every_move = proves_every_move
        least = _EXPLORATION_FOR_LINES if proves_every_move else 0.0
        self.root_exploration = max(self.exploration, least)

    def begin(self, seed: Bits) -> None:
        """Root the tree at `states[ROOT]`, a live position, keeping what is known of it."""
        tree, states = self.tree, self.rules.states
        self.dice = self.salt = seed
        self.nodes = self.deepest = self.ply = 0
        tree.root = self._find_root()
        if tree.root == NO_NODE or not self._keeps_order(tree.root):
            tree.plant()
            self.selector.has_range = False
        elif tree.visits[tree.root] < _QUICK_TO_PACK:
            tree.pack(0)
        states[_OLD_ROOT] = states[ROOT]
        states[HERE] = states[ROOT]
        if not tree.count[tree.root]:
            self._expand(tree.root)
        if self.defers_ends:  # A win in one must not wait.
            for child in tree.children(tree.root):
                self.rules.moves[0] = tree.moves[child]
                self.rules.make(ROOT, 0, _NEXT)
                self._note_end(child, _NEXT)
        self._narrow()
        tree.proof[tree.root] = 0
        self._settle(tree.root, states[ROOT].player)

    def _keeps_order(self, node: int) -> bool:
        """Whether the root's moves have the places of a node's children, as `barred` assumes.

        An equal position may list its moves in another order, if they come from a dict or a set.
        """
        tree, rules, state = self.tree, self.rules, self.rules.states[ROOT]
        if state.player == CHANCE or not tree.count[node]:
            return True
        return rules.expand(state, 0) == tree.count[node] and all(
            digest(rules.moves[place]) == digest(tree.moves[tree.first[node] + place])
            for place in range(tree.count[node])
        )

    def _narrow(self) -> None:
        tree, kept = self.tree, 0
        first, count = tree.first[tree.root], tree.count[tree.root]
        for place in range(count):
            if not self.barred[place]:
                tree.copy_node(first + place, first + kept)
                kept += 1
            self.barred[place] = 0
        tree.count[tree.root], self.is_narrowed = kept, kept < count

    def _find_root(self) -> int:
        """The node for the new position, if it is a few plies below the last search's root."""
        if self.tree.root != NO_NODE:
            wanted = self._name(self.rules.states[ROOT])
            self.looks_left = _REUSE_NODES
            for plies in range(int(self.is_narrowed), _REUSE_PLIES + 1):
                found = self._find(self.tree.root, _OLD_ROOT, plies, wanted)
                if found != NO_NODE:
                    return found
        return NO_NODE

    def _find(self, node: int, slot: int, plies: int, wanted: Bits) -> int:
        tree, rules = self.tree, self.rules
        if plies == 0:
            return node if self._name(rules.states[slot]) == wanted else NO_NODE
        for child in tree.children(node):
            if tree.count[child] and self.looks_left > 0 and not self.halt[0]:
                self.looks_left -= 1
                rules.moves[0] = tree.moves[child]
                rules.make(slot, 0, slot + 1)
                found = self._find(child, slot + 1, plies - 1, wanted)
                if found != NO_NODE:
                    return found
        return NO_NODE

    @boundary
    def _name(self, state: Game) -> Bits:
        return digest(state)
