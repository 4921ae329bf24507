"""Every call from a search into a game. Like the algorithms, this can also be compiled."""

import math
from collections.abc import Iterable
from typing import Any, Final

from plywise.compiler import Array, Slots, boundary, digest, inline
from plywise.core.bits import Bits
from plywise.core.contract import (
    EXACT_FLOATS,
    ROUNDING,
    Breach,
    NotZeroSum,
    check_player,
    finite,
    first_value,
    number,
    share_out,
)
from plywise.core.game import CHANCE, Game
from plywise.core.keys import MIXER, chained, stable_key
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.runtime.endgames.lookup import Lookup
from plywise.runtime.endgames.tables import MISSING
from plywise.runtime.setup import Setup

MOVE_STACK: Final = 1 << 20
"""Room for the moves of all the positions on one path."""

# How surely a database gives a value. A draw rule might stop a win that is only likely.
UNKNOWN: Final = 0
LIKELY: Final = 1
SURE: Final = 2

_NEVER: Final = 1 << 62


class Rules:
    """One thread's stacks of positions and moves, and the game's hooks to use on them."""

    hooks: Final[frozenset[str]]
    is_duel: Final[bool]
    is_own_estimate: Final[bool]

    def __init__(self, setup: Setup, positions: int = MAX_PLY + 2) -> None:
        self.states: Slots[Game] = Slots(setup.position_shape, positions)
        self.moves: Slots[Any] = Slots(setup.move_shape, MOVE_STACK)
        self.odds: Array[float] = Array("float64", MOVE_STACK)
        """The probability of each chance outcome in `moves`."""
        self.shares: Array[float] = Array("float64", setup.game.players)
        """Where utilities and estimates are left, if there is one for each player."""
        self.hooks = setup.hooks
        self.evaluator = setup.evaluator.for_one_thread()
        self.is_own_estimate = setup.evaluator.is_games_own
        self.is_duel = setup.game.players == 2 and setup.profile.traits.zero_sum
        self.cutoff = setup.cutoff
        self.endgames = (
            Lookup(setup.game, setup.hooks, setup.position_shape, setup.endgames)
            if setup.endgames
            else None
        )
        self.lowest, self.highest = setup.utility_range
        self.floor, self.ceiling = rounded_down(self.lowest), -rounded_down(-self.highest)
        self.plies_to_check = self.check_interval = 0

    # Playing

    def make(self, parent: int, move: int, child: int) -> None:
        """Put in `states[child]` the position that `moves[move]` leads to."""
        self.states[child] = self.states[parent]
        self.advance(self.states[parent], self.states[child], self.moves[move])

    @boundary
    def advance(self, state: Game, child: Game, move: Any) -> None:
        """Play a move on `child`, a copy of `state`. The original is here for error reports."""
        child.play(move)

    @boundary
    def is_over(self, state: Game) -> bool:
        """For counting moves, which ignores draw rules as the published tables do."""
        if state.outcome() is not None:
            if "plies_to_draw" in self.hooks and state.plies_to_draw() == 0:
                for _ in state.moves():
                    return False
            return True
        check_player(state)
        return False

    @boundary
    def judge(self, state: Game) -> tuple[bool, float]:
        """Whether a one-player or zero-sum game is over, and if so player 0's utility."""
        outcome = state.outcome()
        if outcome is not None:
            return True, self._in_range(first_value(outcome, state.players, "outcome"))
        check_player(state)
        if "stuck" in self.hooks and state.player != CHANCE:
            for _ in state.moves():
                return False, 0.0
            return True, self._in_range(first_value(state.stuck(), state.players, "stuck"))
        return False, 0.0

    @boundary
    def judge_all(self, state: Game) -> bool:
        """Whether the game is over. If so, `shares` holds its utilities."""
        outcome = state.outcome()
        if outcome is not None:
            share_out(outcome, self.shares, state.players, "outcome")
            self._in_range(self.shares[0])
            return True
        check_player(state)
        if "stuck" in self.hooks and state.player >= 0:
            for _ in state.moves():
                return False
            share_out(state.stuck(), self.shares, state.players, "stuck")
            self._in_range(self.shares[0])
            return True
        return False

    @boundary
    def judge_zero_sum(self, state: Game) -> bool:
        """Like `judge_all`, for a search that goes by player 0's utility alone."""
        if not self.judge_all(state):
            return False
        if state.players == 2 and self.shares[0] != -self.shares[1]:
            raise NotZeroSum((self.shares[0], self.shares[1]))
        return True

    @boundary
    def expand(self, state: Game, start: int) -> int:
        """List a live position's moves from `moves[start]` on, and return where they end."""
        if "chances" in self.hooks and state.player == CHANCE:
            end = self.push((move for move, _ in state.chances()), start)
        else:
            end = self.push(state.moves(), start)
        if end == start and "stuck" not in self.hooks:
            raise Breach(
                "moves",
                "gave no move, yet outcome() says that the game goes on. "
                "Add a pass move, end the game in outcome(), or define stuck()",
            )
        return end

    @boundary
    def expand_chance(self, state: Game, start: int) -> int:
        """List the outcomes that can happen from `moves[start]` on, and return where they end."""
        end, total = start, 0.0
        for move, chance in state.chances():
            probability = number(chance, "chances")
            if probability < 0:
                raise Breach("chances", f"gave {move!r} the negative probability {probability:g}")
            if end - start == MAX_MOVES:
                raise Breach("chances", f"gave more than {MAX_MOVES:,} outcomes, the limit")
            if probability > 0:
                self.moves[end], self.odds[end] = move, probability
                end, total = end + 1, total + probability
        if not abs(total - 1) <= ROUNDING:
            raise Breach("chances", f"gave probabilities that sum to {total:g}, and not to 1")
        return end

    @boundary
    def expand_outcomes(self, state: Game, start: int) -> int:
        """`expand_chance` or `expand`, by whose turn it is."""
        if "chances" in self.hooks and state.player == CHANCE:
            return self.expand_chance(state, start)
        return self.expand(state, start)

    @boundary
    def view_key(self, state: Game) -> Bits:
        """A hash of who is to move and what they observe."""
        return digest(state.observe(state.player)) + MIXER * Bits(state.player + 1)

    @boundary
    def bucket_key(self, state: Game) -> Bits:
        """Like `view_key`, of the view's bucket if it has one, and fit to be saved."""
        view = state.observe(state.player)
        key = stable_key(type(state).bucket(view) if "bucket" in self.hooks else view)
        return chained(key, Bits(state.player))

    @boundary
    def cash_in(self, state: Game) -> float:
        return finite(state.cash_in(), "cash_in") if "cash_in" in self.hooks else 0.0

    @boundary
    def redeal(self, state: Game, world: Game, viewer: int, dice: Bits) -> None:
        """Redeal `world`, a copy of `state`. The original is here for error reports."""
        if "redeal" in self.hooks:
            world.redeal(viewer, dice)

    @inline
    def look_up(self, state: Game) -> tuple[int, float, int]:
        """What the endgame database says of a live position: how surely, player 0's utility, and
        the plies."""
        if self.endgames is not None:
            utility, plies = self.endgames.verdict(state)
            if plies != MISSING:
                return (
                    LIKELY if self.endgames.shortfall(state, utility, plies) else SURE,
                    utility,
                    plies,
                )
        return UNKNOWN, 0.0, 0

    @inline
    def has_distances(self) -> bool:
        return self.endgames is None or self.endgames.has_distances

    # Estimating

    @boundary
    def estimate(self, state: Game) -> float:
        if self.endgames is not None:
            is_known, estimate = self.endgames.estimate(state)
            if is_known:
                return estimate
        return self.evaluator.value(state)

    @boundary
    def estimate_each(self, state: Game) -> None:
        """Fill `shares` with estimates on their own scale."""
        self.evaluator.values(state, self.shares)

    @boundary
    def expectation(self, state: Game) -> float:
        return self.evaluator.expectation(state)

    @boundary
    def estimate_all(self, state: Game) -> None:
        """Fill `shares` with expected utilities."""
        self.evaluator.expectations(state, self.shares, self.is_duel)

    @boundary
    def weigh_moves(self, state: Game, start: int, end: int) -> None:
        """Put in `odds` each listed move's share of the priors. With no weight, all are equal."""
        self.evaluator.priors(state, self.moves, self.odds, range(start, end))
        total = 0.0
        for index in range(start, end):
            total += self.odds[index]
        for index in range(start, end):
            self.odds[index] = self.odds[index] / total if total else 1 / (end - start)

    # Hints and heuristics

    @boundary
    def expand_for_proof(self, state: Game, start: int) -> int:
        """Like `expand`, less the moves that the game says a proof may skip."""
        if "proof_moves" in self.hooks:
            end = self.push(state.proof_moves(), start, "proof_moves")
            if end == start:
                raise Breach("proof_moves", "gave no move. It must keep a best one")
        else:
            end = self.expand(state, start)
        return end

    @boundary
    def is_cut_off(self, state: Game, ply: int) -> bool:
        return self.cutoff is not None and bool(self.cutoff(state, ply))

    @boundary
    def key(self, state: Game) -> int:
        """A position's name in the table. Different `table_key`s always get different names."""
        if "table_key" in self.hooks:
            mixed = Bits(state.table_key()) * MIXER
            mixed ^= mixed >> 32
        else:
            mixed = digest(state)
        return mixed.signed()

    @inline
    def whole_key(self, state: Game) -> int:
        """Like `key`, but it tells apart what draw rules, or another estimate, tell apart."""
        if "repeats" in self.hooks or "plies_to_draw" in self.hooks or not self.is_own_estimate:
            return digest(state).signed()
        return self.key(state)

    @boundary
    def priority(self, state: Game, move: Any) -> float:
        if "move_priority" in self.hooks:
            return number(state.move_priority(move), "move_priority")
        return 0.0

    @boundary
    def expand_noisy(self, state: Game, start: int) -> int:
        if "noisy_moves" in self.hooks:
            return self.push(state.noisy_moves(), start, "noisy_moves")
        return start

    @boundary
    def gain(self, state: Game, move: Any) -> float:
        return number(state.move_gain(move), "move_gain")

    @boundary
    def must_respond(self, state: Game) -> bool:
        return "must_respond" in self.hooks and bool(state.must_respond())

    def make_pass(self, parent: int, child: int) -> bool:
        """Put in `states[child]` the position after a null move, if the game allows one here."""
        self.states[child] = self.states[parent]
        return self.pass_turn(self.states[parent], self.states[child])

    @boundary
    def pass_turn(self, state: Game, child: Game) -> bool:
        passed = child.pass_turn()
        if passed is None or (passed and child.player == state.player):
            raise Breach("pass_turn", "must set player and return True, or else return False")
        return bool(passed)

    @boundary
    def repeats(self, state: Game) -> bool:
        return "repeats" in self.hooks and bool(state.repeats())

    @boundary
    def plies_to_draw(self, state: Game) -> int:
        return int(state.plies_to_draw()) if "plies_to_draw" in self.hooks else _NEVER

    @boundary
    def value_bounds(self, state: Game) -> tuple[int, int]:
        """Whole numbers between which player 0's value in a live position lies."""
        if "value_bounds" in self.hooks:
            least, most = state.value_bounds()
            if not least <= most:
                raise Breach("value_bounds", f"gave {least} as the least and {most} as the most")
            low, high = rounded_down(least), -rounded_down(-most)
        else:
            low, high = self.floor, self.ceiling
        return low, high

    @boundary
    def plies_to_win(self, state: Game, player: int) -> tuple[int, int]:
        fewest, most = state.plies_to_win(player)
        return int(fewest), int(most)

    @inline
    def suggest(self, state: Game, dice: Bits, index: int) -> None:
        """Put the game's choice for a playout in `moves[index]`.

        Listing the legal moves is what the hook saves, so its choice is checked ever more seldom.
        """
        self._suggest(state, state, dice, index)
        self.plies_to_check -= 1
        if self.plies_to_check < 0:
            self.plies_to_check = self.check_interval = self.check_interval + 1
            self._check_suggestion(state, index)

    @boundary
    def _check_suggestion(self, state: Game, index: int) -> None:
        for place in range(index + 1, self.expand(state, index + 1)):
            if self.moves[place] == self.moves[index]:
                return
        raise Breach("playout_move", f"gave {self.moves[index]!r}, which is not a legal move")

    @boundary
    def _suggest(self, state: Game, _same: Game, dice: Bits, index: int) -> None:
        """Given one position, a boundary would back it up if the policy ever plays on a copy."""
        self.moves[index] = state.playout_move(dice)

    def push(self, moves: Iterable[Any] | None, start: int, hook: str = "moves") -> int:
        if moves is None:
            raise Breach(hook, "returned None. It must return or yield the legal moves")
        end = start
        for move in moves:
            if end - start == MAX_MOVES:
                raise Breach(hook, f"gave more than {MAX_MOVES:,} moves, which is the limit")
            self.moves[end] = move
            end += 1
        return end

    def _in_range(self, utility: float) -> float:
        if not self.lowest <= utility <= self.highest:
            raise Breach(
                "outcome",
                f"gave {utility:g}, outside the utility_range ({self.lowest:g}, {self.highest:g})",
            )
        return utility


def side(state: Game) -> int:
    """1 if player 0 is to move, else -1: what turns player 0's score into the mover's."""
    return 1 if state.player == 0 else -1


def rounded_down(bound: float) -> int:
    """A bound as a whole number. An infinite one becomes merely vast."""
    if isinstance(bound, int):
        return bound
    return math.floor(max(-EXACT_FLOATS, min(bound, EXACT_FLOATS)))
