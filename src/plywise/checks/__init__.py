"""Finding mistakes in a game's rules by playing random games."""

import random
import time
from contextlib import suppress
from typing import Any

from plywise.algorithms.mccfr.poker import poker_of
from plywise.checks.contract import check_weights, checked_play, inspect_position
from plywise.checks.guidance import check_cashing_in, check_guidance, check_scale
from plywise.checks.habits import Playout, idle_player, suspicions
from plywise.checks.hints import check_hints, makes_promises
from plywise.checks.lockstep import Lockstep
from plywise.checks.pictures import Pictures
from plywise.checks.report import Finding, Mistake, Report
from plywise.checks.spelling import check_notation
from plywise.checks.stray_state import (
    ClassAttributes,
    check_attributes,
    check_purity,
    check_set_order,
)
from plywise.checks.views import Views, redeal_advice
from plywise.core.blame import running_rules, whereabouts
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.inheritance import hooks_of, offers
from plywise.core.simultaneous import sequenced, unsequenced
from plywise.core.values import freeze
from plywise.games.loading import Subject, start_of
from plywise.notation.move_lists import parse_moves
from plywise.notation.moves import format_move
from plywise.runtime.hint_oracle import FalseHint, Oracle, TooLarge
from plywise.system.patience import Patience

__all__ = ["Finding", "Report", "check"]

LONGEST_GAME = 2000
SOLVED_POSITIONS = 5000
# With no number of games given, stop at whichever comes first.
USUAL_GAMES, USUAL_POSITIONS, USUAL_SECONDS = 200, 5000, 5.0
# Notation and hints can be slow, so they are checked in the first positions and then in a sample.
THOROUGH_POSITIONS, SAMPLE_INTERVAL = 500, 7


def check(
    game: Subject,
    *,
    games: int | None = None,
    seed: int = 0,
    moves: str = "",
    compiled: bool = True,
) -> Report:
    """Play seeded random games from a position, a class or a named game, and report mistakes.

    Every game opens with `moves`. With `compiled`, it also compares compiled rules with Python's.
    """
    if games is not None and (not isinstance(games, int) or games < 1):
        raise PlywiseError(f"games must be a whole number of at least 1, not {games!r}.")
    checker = _Checker(sequenced(start_of(game)), random.Random(seed))
    try:
        checker.run(games, moves, compiled)
    except RulesError as error:
        checker.record_error(error)
    finally:
        checker.constants.restore()
    return checker.report


class _Checker:
    """Stops at the first error, since later ones tend to follow from it."""

    def __init__(self, start: Game, dice: random.Random) -> None:
        self.start = start
        self.dice = dice
        self.report = Report(type(start).__name__)
        self.constants = ClassAttributes(type(unsequenced(start)))
        self.views = Views()
        self.pictures = Pictures(self.report)
        self.playouts: list[Playout] = []
        self.records: list[list[str]] = []
        self.states = [start]
        """The positions of the game in progress."""
        self.line: list[str] | None = []
        """The moves to the position that is being checked, as text."""

    def record_error(self, error: RulesError) -> None:
        kind = "hint" if isinstance(error, FalseHint) else getattr(error, "kind", "exception")
        moves = None if self.line is None else " ".join(self.line)
        self.report.findings.insert(0, Finding("error", kind, str(error), moves))
        # A turn that never passes tends to show first as some other error.
        if message := idle_player([self.states, *(playout.states for playout in self.playouts)]):
            self.report.warn("player-never-set", message)

    def run(self, games: int | None, moves: str, compiled: bool) -> None:
        self.line = moves.split()
        opening = parse_moves(self.start, moves)
        self.constants.check()
        check_weights(type(self.start))
        with Patience() as self.patience:
            with running_rules(self.start):
                check_scale(self.start)
            deadline = time.process_time() + USUAL_SECONDS
            while self._wants_more(games, deadline):
                self.report.games += 1
                self._play_one(opening)
        self.line = None
        check_purity(self.start)
        if makes_promises(self.start):
            with Patience() as self.patience:
                self._check_promises()
        self.line = None
        self._judge_all_games()
        if compiled:
            self._compare_compiled()

    def _wants_more(self, games: int | None, deadline: float) -> bool:
        if games is not None:
            return self.report.games < games
        enough = self.report.games >= USUAL_GAMES or self.report.positions >= USUAL_POSITIONS
        return not enough and time.process_time() < deadline

    def _play_one(self, opening: list[Any]) -> None:
        states, utility = [self.start], None
        played: list[Any] = []
        self.states, self.line = states, []
        for ply in range(LONGEST_GAME):
            state = states[-1]
            self.patience.renew()
            self.report.positions += 1
            with running_rules(state):
                count = self.report.positions
                thorough = count <= THOROUGH_POSITIONS + len(opening) or not count % SAMPLE_INTERVAL
                legal, utility = self._inspect(state, played[-1] if played else None, thorough)
                if not legal:
                    break
                played.append(opening[ply] if ply < len(opening) else self.dice.choice(legal))
                self.line.append(format_move(state, played[-1]))
            with running_rules(state, played[-1]):
                states.append(self._play(state, played[-1]))
        self.playouts.append(Playout(states, played, utility))
        self.records.append(self.line)

    def _inspect(self, state: Game, last_move: Any, thorough: bool) -> tuple[list[Any], Any]:
        try:
            legal, utility = inspect_position(state)
            if thorough or not legal:
                check_notation(state, legal)
                check_hints(state, legal, utility)
                check_guidance(state, legal)
                check_cashing_in(state, legal, self.dice)
            if hasattr(state, "observe"):
                self.views.check(state, legal, thorough)
            if offers(own := unsequenced(state), "sketch_board"):
                self.pictures.check(own, last_move if own is state else None, is_over=not legal)
        except Mistake as mistake:
            self.constants.check()  # Shared state would be the cause, so it is named first.
            raise Mistake(mistake.kind, f"{mistake}{whereabouts(state)}") from mistake
        return legal, utility

    def _play(self, state: Game, move: Any) -> Game:
        try:
            child = checked_play(state, move)
        finally:
            self.constants.check()
        check_attributes(state, child)
        return child

    def _check_promises(self) -> None:
        """Solve backwards from the end of each game, as far as its share of the effort goes."""
        oracle = Oracle(hooks_of(type(self.start)), strict=True)
        share = min(self.report.positions, SOLVED_POSITIONS) // len(self.playouts) + 1
        for playout, record in zip(self.playouts, self.records):
            oracle.allowance = max(oracle.allowance, 0) + share
            with suppress(TooLarge):
                for ply in reversed(range(len(playout.states))):
                    self.patience.renew()
                    self.line = record[:ply]
                    oracle.solve(playout.states[ply], self.line)

    def _judge_all_games(self) -> None:
        check_set_order(state for playout in self.playouts for state in playout.states)
        for kind, message in suspicions(self.playouts):
            self.report.warn(kind, message)
        if hasattr(self.start, "observe"):
            poker_of(self.start)
        if advice := redeal_advice(self.playouts):
            self.report.warn("redeal", advice)
        if all(playout.utility is None for playout in self.playouts):
            message = f"No game ended within {LONGEST_GAME:,} moves. Does outcome() see every end?"
            states = self.playouts[0].states
            if len(set(map(freeze, states))) == len(states):
                raise Mistake("endless", message)
            # Random play may well go round in circles where a search finds the way out.
            self.report.warn("endless", message)

    def _compare_compiled(self) -> None:
        lockstep = Lockstep(self.start, self.report)
        for (states, played, _), record in zip(self.playouts, self.records):
            for ply, state in enumerate(states):
                self.line = record[:ply]
                step = (played[ply], states[ply + 1]) if ply < len(played) else None
                lockstep.compare(state, step, self.line)
