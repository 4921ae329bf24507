"""A game's compiled hooks, one call at a time, so that they can be compared with Python's."""

from collections.abc import Callable
from typing import Any, Final

from plywise.compiler import Array, Fault, NotCompilable, boundary, compile_methods, digest, inline
from plywise.core.bits import Bits
from plywise.core.errors import RulesError
from plywise.core.game import Game
from plywise.core.hooks import HOOKS, SEARCH_HOOKS
from plywise.core.limits import MAX_MOVES
from plywise.core.playing import after, legal_moves
from plywise.evaluators.evaluator import Evaluator
from plywise.runtime.profile import Layouts, profile_of
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup

_NONE: Final = -1
_SCALAR: Final = -2

PROBED = [name for name in SEARCH_HOOKS if HOOKS[name].gives]


def parameters(hook: str, players: int) -> tuple[str, ...]:
    return ("player",) if hook == "features" and players > 2 else HOOKS[hook].takes


class Probe:
    """Has a method for each hook, which calls it on `states[0]`.

    The answer is left where Python can read it, and the method gives its length or its hash.
    """

    reverses_sets = True

    def __init__(self, setup: Setup) -> None:
        self.rules = Rules(setup, 2)
        self.numbers: Array[float] = Array("float64", MAX_MOVES)
        self.player = self.dice = 0
        self.estimate = 0.0

    @inline
    def argument(self, name: str) -> Any:
        if name == "move":
            return self.rules.moves[0]
        return Bits(self.dice) if name == "dice" else getattr(self, name)

    @inline
    def keep(self, answer: Any, label: str | None) -> int:
        if label == "moves":
            return self.rules.push(answer, 0)
        if label == "move":
            return self.rules.push([answer], 0)
        if label == "odds":
            count = 0
            for move, chance in answer:
                self.rules.moves[count], self.numbers[count] = move, float(chance)
                count += 1
            return count
        if label == "key" or label == "view":
            return (Bits(answer) if label == "key" else digest(answer)).signed()
        if label == "change":
            return 0
        return self._write(_spread(answer) if label == "features" else answer)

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


def _entry_point(name: str) -> Callable[[Probe], int]:
    label, takes = HOOKS[name].gives, HOOKS[name].takes

    @boundary
    def ask(probe: Probe, state: Game, twin: Game) -> int:
        hook = getattr(twin if label == "change" else state, name)
        if name == "features" and state.players > 2:
            return probe.keep(hook(probe.player), label)
        if len(takes) == 0:
            answer = hook()
        elif len(takes) == 1:
            answer = hook(probe.argument(takes[0]))
        else:
            answer = hook(probe.argument(takes[0]), probe.argument(takes[1]))
        return probe.keep(bool(answer) if label == "truth" else answer, label)

    def enter(probe: Probe) -> int:
        states = probe.rules.states
        states[1] = states[0]
        return ask(probe, states[0], states[1])

    return enter


for _name in PROBED:
    setattr(Probe, _name, _entry_point(_name))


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


def _gathered(spread: list[float]) -> tuple[Any, ...]:
    numbers, entries = iter(spread), []
    for size in numbers:
        pairs = [(next(numbers), next(numbers)) for _ in range(int(size))]
        entries.append(next(numbers) if size == _SCALAR else pairs)
    return tuple(entries)


class CompiledRules:
    """Raises `NotCompilable` for a game outside the subset, and `Fault` when a guard trips."""

    def __init__(self, state: Game) -> None:
        self._profile = profile_of(type(state))
        shapes = self._profile.layouts_for(state)
        if shapes is None:
            raise NotCompilable("no move could be played")
        self._build(shapes)

    def ask(self, hook: str, state: Game, *arguments: Any) -> Any:
        """A hook's answer, with lists for iterables and floats for numbers.

        One that changes the position gives the new one. A view comes as its hash, after the
        layouts that the hash holds for.
        """
        given = dict(zip(parameters(hook, state.players), arguments, strict=True))
        count = self._call(hook, state, given)
        rules, numbers = self._probe.rules, self._probe.numbers.items
        match HOOKS[hook].gives:
            case "change":
                return rules.states[1]
            case "key":
                return Bits(count)
            case "view":
                return self._shapes, count
            case "move":
                return rules.moves[0]
            case "moves":
                return [rules.moves[index] for index in range(count)]
            case "odds":
                return [(rules.moves[index], numbers[index]) for index in range(count)]
            case "features":
                return _gathered(list(numbers[:count]))
        return (
            None if count == _NONE else numbers[0] if count == _SCALAR else tuple(numbers[:count])
        )

    def _call(self, hook: str, state: Game, given: dict[str, Any]) -> int:
        moves = [given["move"]] if "move" in given else []
        self._widen([state], moves)
        while True:
            probe = self._probe
            probe.rules.states[0] = state
            probe.player, probe.estimate = given.get("player", 0), given.get("estimate", 0.0)
            probe.dice = Bits(given.get("dice", 0)).signed()
            for move in moves:
                probe.rules.moves[0] = move
            try:
                return int(self._program.call(probe, hook))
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
        profile, (position_shape, move_shape) = self._profile, shapes
        blind = Evaluator(profile.game)
        probe = Probe(Setup(profile, blind, position_shape=position_shape, move_shape=move_shape))
        self._program = compile_methods(probe, *(name for name in PROBED if name in profile.hooks))
        self._probe, self._shapes = probe, shapes
        self.set_loops = self._program.set_loops


def _successors(state: Game, played: list[Any]) -> tuple[list[Game], list[Any]]:
    """What a call may have failed to store. Nothing, if the interpreter fails as well."""
    try:
        return [after(state, move) for move in played], legal_moves(state.copy())
    except RulesError:
        return [], []
