"""The compiled rules beside the interpreted ones."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from plywise.checks.contract import feature_calls, listed_features
from plywise.checks.guidance import ROLLS
from plywise.checks.probe import PROBED, CompiledRules
from plywise.checks.report import Mistake, Report
from plywise.compiler import Fault, NotCompilable
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.hooks import HOOKS
from plywise.core.inheritance import offers
from plywise.core.playing import legal_moves
from plywise.core.values import freeze
from plywise.runtime.faults import why_interpreted
from plywise.runtime.rehearsal import is_close

_FORMS: dict[str | None, Any] = {"features": listed_features, "key": Bits, "truth": bool}


class Lockstep:
    """Compares each answer of the compiled game with Python's, if the game compiles."""

    def __init__(self, start: Game, report: Report) -> None:
        self.report = report
        self.rules: CompiledRules | None = None
        self._hooks = [hook for hook in PROBED if offers(start, hook)]
        self._hashes: dict[object, int] = {}
        self._views: dict[object, object] = {}
        try:
            self.rules = CompiledRules(start)
        except NotCompilable as refusal:
            report.warn("not-compiled", why_interpreted(report.game, refusal))
        report.compiled = self.rules is not None

    def compare(self, state: Game, step: tuple[Any, Game] | None, line: list[str]) -> None:
        """Check the position after `line`, and the move and child that followed it, if any."""
        if self.rules is None:
            return
        try:
            for hook, arguments in _calls(state, step and step[0], self._hooks, step is None):
                compiled = self.rules.ask(hook, state, *arguments)
                if hook == "play" and step:
                    self._agree(hook, compiled, step[1])
                elif HOOKS[hook].gives == "view":
                    self._compare_view(hook, compiled, freeze(getattr(state, hook)(*arguments)))
                else:
                    self._agree(hook, compiled, python_answer(hook, state, *arguments))
        except (Fault, NotCompilable) as stop:
            message = f"{stop}. Python copes, but a search that gets here runs in the interpreter."
            self.report.warn("leaves-compiled-code", message, " ".join(line))
            self.rules, self.report.compiled = None, False

    def _compare_view(self, hook: str, compiled: tuple[object, int], seen: object) -> None:
        """Compiled code only hashes observations, so it must tell apart just what Python does."""
        layouts, hashed = compiled
        self._agree(hook, self._views.setdefault((layouts, hashed), seen), seen)
        self._agree(hook, self._hashes.setdefault((layouts, seen), hashed), hashed)

    def _agree(self, hook: str, compiled: Any, interpreted: Any) -> None:
        if freeze(compiled) == freeze(interpreted) or compiled == interpreted:
            return
        if not (self.rules and self.rules.set_loops):
            raise Mistake(
                "compiled-differs",
                f"{hook}() gives {compiled!r} compiled, but {interpreted!r} in Python. "
                "That is a fault in Plywise: please report it, and use --interpret meanwhile.",
            )
        if not _is_alike(HOOKS[hook].gives, compiled, interpreted):
            lines = ", ".join(dict.fromkeys(map(str, self.rules.set_loops)))
            raise Mistake(
                "set-order",
                f"{hook}() depends on the order of a set, which Python does not promise. It gives "
                f"{interpreted!r} in one order, and {compiled!r} in another. "
                f"Use sorted() on the set. The order may show at {lines}.",
            )


def python_answer(hook: str, state: Game, *arguments: Any) -> Any:
    """In the form that `CompiledRules.ask` gives."""
    label = HOOKS[hook].gives
    if label == "change":
        getattr(twin := state.copy(), hook)(*arguments)
        return twin
    answer = getattr(state, hook)(*arguments)
    if label in _FORMS:
        return _FORMS[label](answer)
    return list(answer) if isinstance(answer, Iterable) and label != "move" else answer


def _calls(
    state: Game, move: Any, hooks: list[str], is_last: bool
) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each hook that a search may call in a position, with its arguments."""
    if is_last:
        is_stuck = state.outcome() is None and not legal_moves(state)
        called = {"outcome", "stuck"} if is_stuck else {"outcome"}
    elif state.player == CHANCE:
        called = {"outcome", "chances", "play", "evaluate", "features"}
    else:
        called = set(hooks) - {"stuck", "chances"}
        if "must_respond" in hooks and state.must_respond():
            called -= {"noisy_moves", "pass_turn"}
    given = {"move": move, "player": state.player, "dice": ROLLS[1], "estimate": 0.75}
    for hook in filter(called.__contains__, hooks):
        if hook == "features":
            yield from ((hook, arguments) for arguments in feature_calls(state))
        else:
            yield hook, tuple(given[name] for name in HOOKS[hook].takes)


def _is_alike(label: str | None, one: Any, other: Any) -> bool:
    """But for what another order of a set may fairly change."""
    if label in ("moves", "odds"):
        return Counter(map(freeze, one)) == Counter(map(freeze, other))
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(_is_alike(label, *pair) for pair in zip(one, other))
    are_numbers = isinstance(one, float) and hasattr(other, "__float__")
    return label == "move" or (are_numbers and is_close(one, other))
