"""Every call from a search into a game, with the checks that hold the game to its contract.

Like the algorithms, this runs both interpreted and compiled. Compiled, a `raise` only signals a
fault: the call is then replayed in the interpreter, which raises it with its message.
"""

import math
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

from plywise.compiler import Array, Shape, Slots, boundary, digest, inline
from plywise.core.bits import Bits
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES, MAX_PLY
from plywise.evaluators.scale import AS_GIVEN, Scale

if TYPE_CHECKING:
    from plywise.runtime.profile import GameProfile

MOVE_STACK: Final = 1 << 20
"""Room for the moves of all the positions on one path."""

_NO_TABLE: Final = -1
_NEVER: Final = 1 << 62
_EXACT_FLOATS: Final = 2.0**53
MIXER: Final = Bits(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio; odd, so it loses nothing


class Breach(Exception):
    """A hook's answer breaks the contract. It reaches the user as a `RulesError`."""

    def __init__(self, hook: str, problem: str) -> None:
        super().__init__(f"{hook}() {problem}")
        self.hook = hook


class NotZeroSum(PlywiseError):
    """Two players' utilities do not cancel, so the search must start again as another kind."""

    def __init__(self, utility: Any) -> None:
        super().__init__(f"The game gave {utility}, where one number or a zero sum is needed.")


@dataclass(frozen=True)
class Setup:
    """What a search is specialised for. The shapes are None in the interpreter."""

    profile: "GameProfile"
    position_shape: Shape | None = None
    move_shape: Shape | None = None
    evaluate: Callable[[Any], Any] | None = None
    cutoff: Callable[[Any, int], bool] | None = None
    coefficients: tuple[float, ...] | None = None
    """The flat weights. Compiled code must not use the name `weights`, or the cache would follow
    the game's attribute of that name, and rebuild whenever it changed."""
    utility_range: tuple[float, float] = (-math.inf, math.inf)
    table_sizes: tuple[int | None, ...] = ()
    """For each feature, the length of its table, or None if it is a plain number."""
    opponent: Callable[[Any], Any] | None = None
    scale: Scale = AS_GIVEN

    @property
    def game(self) -> type[Game]:
        return self.profile.game

    @property
    def hooks(self) -> frozenset[str]:
        return self.profile.hooks

    @property
    def has_estimate(self) -> bool:
        return (
            self.evaluate is not None or self.coefficients is not None or "evaluate" in self.hooks
        )


class Rules:
    """One thread's stacks of positions and moves, and the game's hooks to use on them."""

    hooks: Final[frozenset[str]]
    weighted: Final[bool]
    table_sizes: Final[tuple[int, ...]]

    def __init__(self, setup: Setup, positions: int = MAX_PLY + 2) -> None:
        self.states: Slots[Game] = Slots(setup.position_shape, positions)
        self.moves: Slots[Any] = Slots(setup.move_shape, MOVE_STACK)
        self.hooks = setup.hooks
        self.evaluate = setup.evaluate
        self.cutoff = setup.cutoff
        self.lowest, self.highest = setup.utility_range
        self.floor, self.ceiling = rounded_down(self.lowest), -rounded_down(-self.highest)
        self.weighted = setup.coefficients is not None
        self.coefficients: Array[float] = Array("float64", len(setup.coefficients or ()))
        self.reweigh(setup)
        self.table_sizes = tuple(_NO_TABLE if size is None else size for size in setup.table_sizes)

    def reweigh(self, setup: Setup) -> None:
        """Take new weights, as many as before. Not for compiled code."""
        self.coefficients.items[:] = array("d", setup.coefficients or ())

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
            if hasattr(state, "plies_to_draw") and state.plies_to_draw() == 0:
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
        if hasattr(state, "stuck") and state.player != CHANCE:
            for _ in state.moves():
                return False, 0.0
            return True, self._in_range(first_value(state.stuck(), state.players, "stuck"))
        return False, 0.0

    @boundary
    def expand(self, state: Game, start: int) -> int:
        """List a live position's moves from `moves[start]` on, and return where they end."""
        if hasattr(state, "chances") and state.player == CHANCE:
            end = self.push((move for move, _ in state.chances()), start)
        else:
            end = self.push(state.moves(), start)
        if end == start and not hasattr(state, "stuck"):
            raise Breach(
                "moves",
                "gave no move, yet outcome() says that the game goes on. "
                "Add a pass move, end the game in outcome(), or define stuck()",
            )
        return end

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
    def estimate(self, state: Game) -> float:
        """The estimate for player 0, which is 0 in a game that has none."""
        if self.evaluate is not None:
            value = first_value(self.evaluate(state), state.players, "evaluate")
        elif self.weighted:
            value = self._weigh(state, 0)
        elif "evaluate" in self.hooks:
            value = first_value(state.evaluate(), state.players, "evaluate")
        else:
            value = 0.0
        return value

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
        if "repeats" in self.hooks or "plies_to_draw" in self.hooks or self.evaluate is not None:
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
        return hasattr(state, "repeats") and bool(state.repeats())

    @boundary
    def plies_to_draw(self, state: Game) -> int:
        return int(state.plies_to_draw()) if hasattr(state, "plies_to_draw") else _NEVER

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

    def _weigh(self, state: Any, player: int) -> float:
        """The weighted sum. `core.weights` puts any breach into words, with the feature's name."""
        total, count, start = 0.0, 0, 0
        for feature in state.features(player) if state.players > 2 else state.features():
            size = self.table_sizes[count]
            if isinstance(feature, (int, float)) or hasattr(feature, "__float__"):
                if size != _NO_TABLE:
                    raise Breach("features", "gave a number for a table")
                total += self.coefficients[start] * float(feature)
                start += 1
            else:
                if size == _NO_TABLE:
                    raise Breach("features", "gave a table for a number")
                for index, amount in feature:
                    if not 0 <= index < size:
                        raise Breach("features", "gave an index outside its table")
                    total += self.coefficients[start + index] * amount
                start += size
            count += 1
        if count != len(self.table_sizes) or not math.isfinite(total):
            raise Breach("features", f"gave {count} entries, whose weighted sum is {total}")
        return total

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
    return math.floor(max(-_EXACT_FLOATS, min(bound, _EXACT_FLOATS)))


def check_player(state: Game) -> None:
    first = CHANCE if hasattr(state, "chances") else 0
    if not first <= state.player < state.players:
        raise Breach(
            "play",
            f"left player at {state.player!r}. It must be from 0 to {state.players - 1}, "
            "or CHANCE in a game with chances()",
        )


def first_value(utility: Any, players: int, hook: str) -> float:
    """Player 0's share of a utility or an estimate, in a one-player or zero-sum game."""
    if isinstance(utility, (tuple, list)):
        if len(utility) != players:
            raise Breach(hook, f"gave {len(utility)} numbers for {players} players")
        value = number(utility[0], hook)
        if len(utility) == 2 and number(utility[-1], hook) != -value:
            raise NotZeroSum(utility)
    else:
        value = number(utility, hook)
    return value


def number(value: Any, hook: str) -> float:
    """A hook's answer as a float that keeps its order."""
    if value is None:
        raise Breach(hook, "gave None where a number is needed")
    if not isinstance(value, (int, float)) and not hasattr(value, "__float__"):
        raise Breach(hook, f"gave {value!r} where a number is needed")
    converted = float(value)
    if not abs(converted) < _EXACT_FLOATS:
        if math.isnan(converted):
            raise Breach(hook, "gave NaN, which cannot be ranked")
        if converted != value:
            raise Breach(hook, f"gave {value}, which has too many digits to rank exactly")
    return converted
