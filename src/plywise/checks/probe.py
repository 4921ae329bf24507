"""A game's compiled hooks, one call at a time, so that they can be compared with Python's."""

from typing import Any, Final

from plywise.compiler import Array, Fault, NotCompilable, boundary, compile_methods, digest
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.limits import MAX_MOVES
from plywise.runtime import survey
from plywise.runtime.profile import Layouts, profile_of
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

_NONE: Final = -1
_SCALAR: Final = -2

_OUTCOME, _STUCK, _EVALUATE, _FEATURES, _CHANCES, _BOUNDS, _PLIES, _PRIORITY = range(8)
_GAIN, _RESPOND, _REPEATS, _DRAW, _PRIOR, _EXPECTED = range(8, 14)
_LEGAL, _FOR_PROOF, _NOISY = range(3)


class Probe:
    """Runs hooks on `states[0]` and leaves their answers in memory that Python can read."""

    def __init__(self, setup: Setup) -> None:
        self.rules = Rules(setup, 2)
        self.numbers: Array[float] = Array("float64", MAX_MOVES)

    def list_moves(self, kind: int) -> int:
        return self._list_moves(self.rules.states[0], kind)

    def play(self) -> None:
        self.rules.make(0, 0, 1)

    def key(self) -> Bits:
        return self._key(self.rules.states[0])

    def view(self, player: int) -> Bits:
        return self._view(self.rules.states[0], player)

    def sample(self, player: int, dice: int) -> None:
        """Leave the playout's move in `moves[0]`, or for a player, a new deal in `states[1]`."""
        self.rules.states[1] = self.rules.states[0]
        self._sample(self.rules.states[0], self.rules.states[1], player, Bits(dice))

    def ask(self, hook: int, player: int) -> int:
        """How many `numbers` the answer has, or else `_NONE` or `_SCALAR`."""
        return self._ask(self.rules.states[0], hook, player)

    @boundary
    def _list_moves(self, state: Game, kind: int) -> int:
        if "proof_moves" in self.rules.hooks and kind == _FOR_PROOF:
            return self.rules.push(state.proof_moves(), 0)
        if "noisy_moves" in self.rules.hooks and kind == _NOISY:
            return self.rules.push(state.noisy_moves(), 0)
        if hasattr(state, "chances") and state.player == CHANCE:
            return self.rules.push([move for move, _ in state.chances()], 0)
        return self.rules.push(state.moves(), 0)

    @boundary
    def _key(self, state: Game) -> Bits:
        return Bits(state.table_key() if "table_key" in self.rules.hooks else 0)

    @boundary
    def _view(self, state: Game, player: int) -> Bits:
        return digest(state.observe(player)) if hasattr(state, "observe") else Bits(0)

    @boundary
    def _sample(self, state: Game, twin: Game, player: int, dice: Bits) -> None:
        if "playout_move" in self.rules.hooks and player == _NONE:
            self.rules.moves[0] = state.playout_move(dice)
        elif "redeal" in self.rules.hooks:
            twin.redeal(player, dice)

    @boundary
    def _ask(self, state: Any, hook: int, player: int) -> int:
        if hasattr(state, "stuck") and hook == _STUCK:
            return self._write(state.stuck())
        if "evaluate" in self.rules.hooks and hook == _EVALUATE:
            return self._write(state.evaluate())
        if "features" in self.rules.hooks and hook == _FEATURES:
            entries = state.features(player) if state.players > 2 else state.features()
            return self._write(_spread(entries))
        if hasattr(state, "chances") and hook == _CHANCES:
            return self._write([float(chance) for _, chance in state.chances()])
        if "value_bounds" in self.rules.hooks and hook == _BOUNDS:
            return self._write(state.value_bounds())
        if "plies_to_win" in self.rules.hooks and hook == _PLIES:
            return self._write(state.plies_to_win(player))
        if "move_priority" in self.rules.hooks and hook == _PRIORITY:
            return self._write(state.move_priority(self.rules.moves[0]))
        if "move_gain" in self.rules.hooks and hook == _GAIN:
            return self._write(state.move_gain(self.rules.moves[0]))
        if "must_respond" in self.rules.hooks and hook == _RESPOND:
            return self._write(bool(state.must_respond()))
        if hasattr(state, "repeats") and hook == _REPEATS:
            return self._write(bool(state.repeats()))
        if hasattr(state, "plies_to_draw") and hook == _DRAW:
            return self._write(state.plies_to_draw())
        if "move_prior" in self.rules.hooks and hook == _PRIOR:
            return self._write(state.move_prior(self.rules.moves[0]))
        if "expected_utility" in self.rules.hooks and hook == _EXPECTED:
            return self._write(state.expected_utility(float(self.numbers[0])))
        return self._write(state.outcome())

    def _write(self, answer: Any) -> int:
        if answer is None:
            return _NONE
        if isinstance(answer, (tuple, list)):
            for index, item in enumerate(answer):
                self.numbers[index] = float(item)
            count = len(answer)
        else:
            self.numbers[0] = float(answer)
            count = _SCALAR
        return count


def _spread(features: Any) -> list[float]:
    """For each entry `_SCALAR` and its number, or else a count and that many pairs."""
    numbers: list[float] = []
    for feature in features:
        start = len(numbers)
        numbers.append(float(_SCALAR))
        if isinstance(feature, (int, float)) or hasattr(feature, "__float__"):
            numbers.append(float(feature))
        else:
            numbers[start] = 0.0
            for index, amount in feature:
                numbers[start] += 1
                numbers.append(float(index))
                numbers.append(float(amount))
    return numbers


class CompiledRules:
    """Each method runs the compiled hook of its name. Numbers come back as floats.

    Raises `NotCompilable` for a game outside the subset, and `Fault` when a guard trips.
    """

    def __init__(self, state: Game) -> None:
        self._profile = profile_of(type(state))
        shapes = self._profile.layouts_for(state)
        if shapes is None:
            raise NotCompilable("no move could be played")
        self._build(shapes)

    def moves(self, state: Game) -> list[Any]:
        """The legal moves, or at a chance node its outcomes."""
        return self._moves(state, _LEGAL)

    def proof_moves(self, state: Game) -> list[Any]:
        return self._moves(state, _FOR_PROOF)

    def noisy_moves(self, state: Game) -> list[Any]:
        return self._moves(state, _NOISY)

    def after(self, state: Game, move: Any) -> Game:
        self._call(state, [move], "play")
        return self._probe.rules.states[1]

    def outcome(self, state: Game) -> Any:
        return self._ask(state, _OUTCOME)

    def stuck(self, state: Game) -> Any:
        return self._ask(state, _STUCK)

    def evaluate(self, state: Game) -> Any:
        return self._ask(state, _EVALUATE)

    def features(self, state: Game, player: int = 0) -> Any:
        """Each entry as a number, or for a table as a list of pairs."""
        numbers, entries = iter(self._ask(state, _FEATURES, player=player)), []
        for size in numbers:
            pairs = [(next(numbers), next(numbers)) for _ in range(int(size))]
            entries.append(next(numbers) if size == _SCALAR else pairs)
        return tuple(entries)

    def chances(self, state: Game) -> list[tuple[Any, float]]:
        return list(zip(self.moves(state), self._ask(state, _CHANCES)))

    def value_bounds(self, state: Game) -> Any:
        return self._ask(state, _BOUNDS)

    def plies_to_win(self, state: Game, player: int) -> Any:
        return self._ask(state, _PLIES, player=player)

    def move_priority(self, state: Game, move: Any) -> Any:
        return self._ask(state, _PRIORITY, move)

    def move_gain(self, state: Game, move: Any) -> Any:
        return self._ask(state, _GAIN, move)

    def must_respond(self, state: Game) -> Any:
        return self._ask(state, _RESPOND)

    def repeats(self, state: Game) -> Any:
        return self._ask(state, _REPEATS)

    def plies_to_draw(self, state: Game) -> Any:
        return self._ask(state, _DRAW)

    def move_prior(self, state: Game, move: Any) -> Any:
        return self._ask(state, _PRIOR, move)

    def expected_utility(self, state: Game, estimate: float) -> Any:
        self._widen([state], [])
        self._probe.numbers[0] = estimate
        return self._ask(state, _EXPECTED)

    def playout_move(self, state: Game, dice: Bits) -> Any:
        self._call(state, [], "sample", _NONE, dice.signed())
        return self._probe.rules.moves[0]

    def redealt(self, state: Game, player: int, dice: Bits) -> Game:
        self._call(state, [], "sample", player, dice.signed())
        return self._probe.rules.states[1]

    def view(self, state: Game, player: int) -> tuple[Layouts, int]:
        """A hash of what the player observes, with the layouts that it holds for."""
        hashed = self._call(state, [], "view", player)
        return self._shapes, hashed

    def table_key(self, state: Game) -> Bits:
        return Bits(self._call(state, [], "key"))

    def _moves(self, state: Game, kind: int) -> list[Any]:
        count = self._call(state, [], "list_moves", kind)
        return [self._probe.rules.moves[index] for index in range(count)]

    def _ask(self, state: Game, hook: int, *moves: Any, player: int = 0) -> Any:
        count = self._call(state, list(moves), "ask", hook, player)
        if count == _NONE:
            return None
        numbers = self._probe.numbers
        return numbers[0] if count == _SCALAR else tuple(numbers[index] for index in range(count))

    def _call(self, state: Game, moves: list[Any], method: str, *arguments: int) -> Any:
        self._widen([state], moves)
        while True:
            self._probe.rules.states[0] = state
            for move in moves:
                self._probe.rules.moves[0] = move
            try:
                return self._program.call(self._probe, method, *arguments)
            except Fault as fault:
                if fault.endless or not self._widen(*_successors(state, moves), fault):
                    raise

    def _widen(self, states: list[Game], moves: list[Any], fault: Fault | None = None) -> bool:
        shapes = self._profile.widen(self._shapes, states, moves, fault)
        if shapes == self._shapes:
            return False
        self._build(shapes)
        return True

    def _build(self, shapes: Layouts) -> None:
        probe = Probe(Setup(self._profile, *shapes))
        self._program = compile_methods(probe, "list_moves", "play", "key", "view", "sample", "ask")
        self._probe, self._shapes = probe, shapes


def _successors(state: Game, played: list[Any]) -> tuple[list[Game], list[Any]]:
    """What a call may have failed to store. Nothing, if the interpreter fails as well."""
    try:
        children = [state.copy() for _ in played]
        for child, move in zip(children, played):
            child.play(move)
        return children, survey.legal_moves(state.copy())
    except Exception:
        return [], []
