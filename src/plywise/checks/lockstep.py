"""The compiled rules beside the interpreted ones."""

from collections.abc import Iterable, Iterator
from typing import Any

from plywise.checks.contract import feature_calls, listed_features
from plywise.checks.guidance import ROLLS
from plywise.checks.probe import CompiledRules
from plywise.checks.report import Mistake, Report
from plywise.compiler import Fault, NotCompilable
from plywise.core.bits import Bits
from plywise.core.game import CHANCE, Game
from plywise.core.inheritance import offers
from plywise.core.playing import legal_moves
from plywise.core.values import freeze


class Lockstep:
    """Compares each answer of the compiled game with Python's, if the game compiles."""

    def __init__(self, start: Game, report: Report) -> None:
        self.report = report
        self.rules: CompiledRules | None = None
        self._hashes: dict[object, int] = {}
        self._views: dict[object, object] = {}
        try:
            self.rules = CompiledRules(start)
        except NotCompilable as refusal:
            excerpt = refusal.location.excerpt() if refusal.location else ""
            consequence = f"so {report.game} runs in the interpreter (much slower)."
            report.warn("not-compiled", f"{refusal}, {consequence}\n{excerpt}".rstrip())
        report.compiled = self.rules is not None

    def compare(self, state: Game, step: tuple[Any, Game] | None, line: list[str]) -> None:
        """Check the position after `line`, and the move and child that followed it, if any."""
        if self.rules is None:
            return
        try:
            for hook, arguments in _calls(state, step):
                answer = getattr(state, hook)(*arguments)
                if hook == "features":
                    answer = listed_features(answer)
                elif isinstance(answer, Iterable) and hook != "playout_move":
                    answer = list(answer)
                elif hook == "table_key":
                    answer = Bits(answer)
                elif hook in ("must_respond", "repeats"):
                    answer = bool(answer)
                _agree(hook, getattr(self.rules, hook)(state, *arguments), answer)
            if step is not None:
                _agree("play", self.rules.after(state, step[0]), step[1])
                if hasattr(state, "observe") and state.player != CHANCE:
                    self._compare_hidden(self.rules, state)
        except (Fault, NotCompilable) as stop:
            message = f"{stop}. Python copes, but a search that gets here runs in the interpreter."
            self.report.warn("leaves-compiled-code", message, " ".join(line))
            self.rules, self.report.compiled = None, False

    def _compare_hidden(self, rules: CompiledRules, state: Game) -> None:
        """Compiled code only hashes observations, so it must tell apart just what Python does."""
        seen = freeze(state.observe(state.player))
        layouts, hashed = rules.view(state, state.player)
        _agree("observe", self._views.setdefault((layouts, hashed), seen), seen)
        _agree("observe", self._hashes.setdefault((layouts, seen), hashed), hashed)
        if offers(type(state), "redeal"):
            (dealt := state.copy()).redeal(state.player, ROLLS[1])
            _agree("redeal", rules.redealt(state, state.player, ROLLS[1]), dealt)


def _calls(state: Game, step: tuple[Any, Game] | None) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each hook that a search may call in a position, with its arguments."""
    yield "outcome", ()
    if step is None:
        if state.outcome() is None and not legal_moves(state):
            yield "stuck", ()
    elif state.player == CHANCE:
        yield "chances", ()
    else:
        plain = ("moves", "proof_moves", "value_bounds", "table_key")
        calls = [(hook, ()) for hook in (*plain, "must_respond", "repeats", "plies_to_draw")]
        if not (offers(type(state), "must_respond") and state.must_respond()):
            calls.append(("noisy_moves", ()))
        others = [
            ("move_priority", (step[0],)),
            ("move_gain", (step[0],)),
            ("move_prior", (step[0],)),
            ("playout_move", (ROLLS[1],)),
            ("expected_utility", (0.75,)),
            ("plies_to_win", (state.player,)),
        ]
        yield from (call for call in [*calls, *others] if offers(type(state), call[0]))
    if step is not None and offers(type(state), "evaluate"):
        yield "evaluate", ()
    if step is not None and offers(type(state), "features"):
        yield from (("features", arguments) for arguments in feature_calls(state))


def _agree(hook: str, compiled: Any, interpreted: Any) -> None:
    same = freeze(compiled) == freeze(interpreted) or compiled == interpreted
    if not same:
        raise Mistake(
            "compiled-differs",
            f"{hook}() gives {compiled!r} compiled, but {interpreted!r} in Python. "
            "That is a fault in Plywise: please report it, and use --interpret meanwhile.",
        )
